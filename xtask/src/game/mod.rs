//! A game's folder, and the `build` and `sim` commands that make it run.
//!
//! ```text
//! game.toml   assets/maps/NAME.glb   assets/sprites/NAME.svg   src/lib.rs   src/KIND/NAME.rs
//! ```
//!
//! Name constants are generated in `.generated`, and the overlays' crates and the launchers under `target/diorama`.

mod assets;
mod audio;
mod battles;
pub mod build;
mod bundles;
mod cache;
mod cast;
mod code;
mod crates;
mod effects;
pub(crate) mod files;
mod goals;
mod hud;
mod images;
mod launcher;
mod manifest;
mod names;
pub mod new;
mod outline;
mod parallel;
mod payload;
mod proof;
pub(crate) mod replays;
mod report;
mod saves;
pub mod sim;
pub mod size;
mod sprites;
mod start;
pub(crate) mod state;
mod stock;
mod text;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use diorama_engine::Tables;

use assets::Assets;
pub use build::Compiled;
use cache::Cache;
use code::Overlay;
use crates::Library;
pub use manifest::MANIFEST;
use manifest::Manifest;
pub use manifest::sound_font_for;
pub use proof::Proof;
pub use report::{Position, Report};
pub use start::Start;

/// Where in a game's folder the build keeps what it makes.
const GENERATED: &str = "target/diorama";
/// Where it keeps what `game!` includes, as rust-analyzer reads nothing under `target`.
const INCLUDED: &str = ".generated";

/// A game whose assets have been imported and whose generated code is up to date.
pub struct Game {
    folder: PathBuf,
    pub(crate) header: crate::console::Header,
    library: Library,
    assets: Assets,
    /// In the order of their indices. The maps come first, as in the assets.
    overlays: Vec<Overlay>,
    /// Those of the Rust files that are no overlay's.
    shared: Vec<outline::Outline>,
    start: start::Outset,
    tables: Tables,
    /// The program that `sim` runs, once it has been compiled.
    simulation: OnceLock<PathBuf>,
}

impl Game {
    /// Reads the game in `folder`, which is an absolute path. Notes go to standard error.
    pub fn open(folder: &Path, start: &Start) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        let library = Library::read(folder)?;
        let cache = Cache::new(folder, folder.join(GENERATED).join("cache"))?;
        let mut assets = Assets::import(folder, &manifest, &cache)?;
        let (overlays, shared) = code::read(folder, manifest.first_screen(), &assets, &cache)?;
        let images = Vec::from_iter(&assets.images.names);
        let art = stock::images(&code::outlines(&overlays, &shared), &images)?;
        assets.images.extend(art, &cache, &mut assets.bundles)?;
        let place = |key| format!("{}: `{key}`", folder.join(MANIFEST).display());
        let header = manifest.header(place)?;
        let screen = (manifest.first_screen()).map(|it| start::find_screen(&overlays, it));
        let usual = start::Outset {
            place: start::find(&assets, &manifest.start).with_context(|| place("start"))?,
            fight: None,
            prelude: Default::default(),
            preset: String::new(),
            screen: screen.transpose().with_context(|| place("first_screen"))?,
        };
        let player = sprites::player(&assets.sprites, &manifest.player.sprite)
            .with_context(|| place("player.sprite"))?;
        let tables = manifest.tables().with_context(|| place("tables"))?;
        let mut game = Self {
            folder: folder.to_owned(),
            header,
            start: usual.clone(),
            library,
            overlays,
            shared,
            assets,
            tables,
            simulation: OnceLock::new(),
        };
        let all = Vec::from_iter(0..game.overlays.len());
        for (file, source) in [
            (
                "names.rs",
                names::shared(&game, player, &saves::ledger(&game, usual.place)?)?,
            ),
            ("overlays.rs", names::modules(&game, &all)?),
        ] {
            files::update(
                &folder.join(INCLUDED).join(file),
                names::BANNER.to_owned() + &source,
            )?;
        }
        files::update(&folder.join(INCLUDED).join(".gitignore"), "*\n")?;
        game.start = start.find(&game, usual)?;
        Ok(game)
    }

    /// Its absolute path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The files of its overlays, which `cargo fmt` cannot find by itself.
    pub fn overlay_sources(&self) -> impl Iterator<Item = &Path> {
        self.overlays.iter().map(|overlay| overlay.source.as_path())
    }

    fn generated(&self) -> PathBuf {
        self.folder.join(GENERATED)
    }
}
