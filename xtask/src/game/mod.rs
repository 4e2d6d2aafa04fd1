//! A game's folder, and the `build` and `sim` commands that make it run.
//!
//! ```text
//! game.toml   assets/maps/NAME.glb   assets/sprites/NAME.png   src/lib.rs   src/maps/NAME.rs
//! ```
//!
//! Name constants, the list of maps and the launcher crates are generated under `target/diorama`.

mod assets;
pub mod build;
mod files;
mod launcher;
mod manifest;
mod names;
mod payload;
mod report;
pub mod sim;
mod start;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use diorama_engine::Destination;

use assets::Assets;
pub use manifest::MANIFEST;
use manifest::Manifest;
pub use report::{Position, Report};
pub use start::Start;

/// A game whose assets have been imported and whose generated code is up to date.
pub struct Game {
    folder: PathBuf,
    title: String,
    assets: Assets,
    start: Destination,
}

impl Game {
    /// Reads the game in `folder`, which is an absolute path. Notes go to standard error.
    pub fn open(folder: &Path, start: &Start) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        let assets = Assets::import(folder)?;
        let place = |key| format!("{}: `{key}`", folder.join(MANIFEST).display());
        crate::console::check_title(&manifest.title).with_context(|| place("title"))?;
        let usual = start::find(&assets, &manifest.start).with_context(|| place("start"))?;
        let player = assets
            .player(&manifest.player.sprite)
            .with_context(|| place("player.sprite"))?;
        let game = Self {
            folder: folder.to_owned(),
            title: manifest.title,
            start: start.find(&assets)?.unwrap_or(usual),
            assets,
        };
        files::update(
            &game.generated().join("game.rs"),
            &names::source(&game.assets, player)?,
        )?;
        Ok(game)
    }

    /// The files of its maps' code, which `cargo fmt` cannot find by itself.
    pub fn map_sources(&self) -> impl Iterator<Item = &Path> {
        self.assets.maps.iter().map(|map| map.source.as_path())
    }

    fn generated(&self) -> PathBuf {
        self.folder.join("target/diorama")
    }
}
