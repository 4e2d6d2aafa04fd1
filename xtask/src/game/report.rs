//! The report that `sim` and `run --headless` write.

use std::fmt::{self, Display};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use zerocopy::TryFromBytes;

use super::Game;
use crate::output;

/// Where a game got to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// How many ticks were played.
    pub ticks: u32,
    /// `WORLD`, `CHANGE_MAP`, `BATTLE`, `END_BATTLE`, or the name of a screen in capitals.
    pub mode: String,
    /// The map that is loaded, or is being loaded.
    pub map: String,
    /// Where the player's feet are.
    pub player: Position,
    /// Sixteen hexadecimal digits. Many readers of JSON would round it if it were a number.
    pub state_hash: String,
    /// The lines that were logged.
    pub log: Vec<String>,
}

/// A point, in world units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the axes' own names")]
pub struct Position {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

const DAMAGED: &str = "the game's report is damaged";

impl Game {
    /// That of the map which the console knows by this `index`.
    pub(crate) fn map_name(&self, index: u16) -> Result<&str> {
        let map = self.assets.maps.get(usize::from(index));
        Ok(&map.context(DAMAGED)?.name.text)
    }

    /// Reads the bytes of the engine's report, as the console or the simulation hands them over.
    pub fn report(&self, bytes: &[u8], log: Vec<String>) -> Result<Report> {
        let state = diorama_engine::Report::try_read_from_bytes(bytes)
            .ok()
            .context(DAMAGED)?;
        let [x, y, z] = state.player.map(f32::from);
        let mode = match (
            state.mode,
            self.overlays.get(usize::from(state.screen.get())),
        ) {
            (diorama_engine::Mode::Own, screen) => &screen.context(DAMAGED)?.name.constant,
            (mode, _) => mode.name(),
        };
        Ok(Report {
            ticks: state.ticks.get(),
            mode: mode.to_owned(),
            map: self.map_name(state.map.get())?.to_owned(),
            player: Position { x, y, z },
            state_hash: format!("{:016x}", state.state_hash.get()),
            log,
        })
    }
}

impl Report {
    /// Saves it as JSON.
    pub fn write(&self, file: &Path) -> Result<()> {
        output::write(file, serde_json::to_string_pretty(self)? + "\n")
    }
}

/// All but the log, on one line.
impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            ticks,
            mode,
            map,
            player: Position { x, y, z },
            state_hash,
            ..
        } = self;
        write!(
            f,
            "after {ticks} ticks: {mode} on {map}, player at {x:.1} {y:.1} {z:.1}, state {state_hash}"
        )
    }
}
