//! A game's settings.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::files;

/// The file that makes a folder a game.
pub const MANIFEST: &str = "game.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// What the cartridge's header calls the game.
    pub title: String,
    /// `MAP` or `MAP:ENTRY`.
    pub start: String,
    pub player: Player,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Player {
    /// The name of a file in `assets/sprites`.
    pub sprite: String,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        files::read_toml(
            &folder.join(MANIFEST),
            "it holds `title = \"My Game\"`, `start = \"map:entry\"`, and `sprite = \"name\"` under `[player]`",
        )
    }
}
