//! `boot.ms`: from the kernel's entry to the game's first picture.

use std::path::Path;

use anyhow::{Context, Result};

use super::Measurement;
use crate::console::Profile;
use crate::emulator::{Launch, Plan, Session};
use crate::game::{Game, Start};

pub const COUNTS_PER_MILLISECOND: f64 = 46_875.0;
/// Long enough for any first picture.
const TICKS: u32 = 30;

pub fn measure(game: &Path) -> Result<Measurement> {
    let folder = tempfile::tempdir()?;
    let rom = folder.path().join("game.z64");
    Game::open(game, &Start::default())?
        .rom(Profile::Release)?
        .write(&rom)?;
    let launch = Launch {
        plan: Plan {
            ticks: TICKS,
            ..Plan::default()
        },
        ..Launch::new(&rom, rom.with_extension("elf"))
    };
    let outcome = Session::start(launch)?.finish()?;
    let counts = outcome
        .counts_to_first_picture
        .context("the game showed no picture")?;
    Ok(Measurement {
        value: f64::from(counts) / COUNTS_PER_MILLISECOND,
        note: "from the kernel's entry to the first picture on the television".into(),
    })
}
