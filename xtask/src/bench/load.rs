//! `load.*`: from the cartridge to usable memory.

use std::path::Path;

use anyhow::Result;

use super::Measurement;
use crate::console::Profile;
use crate::game::{Game, Start};
use crate::rig;

const CYCLES_PER_COUNT: f64 = 2.0;

/// Loads each of the game's overlays and assets with the kernel's loader.
pub fn cycles_per_byte(game: &Path) -> Result<Measurement> {
    let payload = Game::open(game, &Start::default())?
        .link(Profile::Release)?
        .payload;
    let counts = rig::load(&payload.bytes)?;
    let bytes: usize = payload.files.iter().map(|file| file.length).sum();
    let stored: usize = payload.files.iter().map(|file| file.stored).sum();
    let cycles = counts.iter().copied().map(f64::from).sum::<f64>() * CYCLES_PER_COUNT;
    Ok(Measurement {
        value: cycles / bytes as f64,
        note: format!(
            "{} files of {bytes} bytes are stored in {stored}: a ratio of {:.2} to 1",
            counts.len(),
            bytes as f64 / stored as f64
        ),
    })
}
