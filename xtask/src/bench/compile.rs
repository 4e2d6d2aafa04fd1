//! `evt.compile_s`: a whole game's scripts through the compiler, on the host.
//!
//! The workspace optimises the compiler as a game's build does. The time includes reading the text,
//! but not what rustc then does with the expansion.

use std::time::Instant;

use anyhow::{Result, anyhow};

use super::Measurement;
use crate::generate::scripts::{NATIVES, Writer};

/// Of the host's own clock.
pub const UNIT: &str = "s";
const SCRIPTS: usize = 9000;
/// The original has about this many for each map.
const SCRIPTS_A_FILE: usize = 20;

pub fn measure() -> Result<Measurement> {
    let mut writer = Writer::new(NATIVES);
    let files: Vec<_> = (0..SCRIPTS / SCRIPTS_A_FILE)
        .map(|_| writer.scripts(SCRIPTS_A_FILE))
        .collect();
    let start = Instant::now();
    for file in &files {
        diorama_evt_compiler::compile(file.parse().map_err(|error| anyhow!("{error}"))?)?;
    }
    let value = start.elapsed().as_secs_f64();

    let Writer {
        mut sizes, calls, ..
    } = writer;
    sizes.sort_unstable();
    let commands: usize = sizes.iter().sum();
    let note = format!(
        "{SCRIPTS} scripts, half of them classic: {commands} commands, median {}, largest {}, {}% calls",
        sizes[SCRIPTS / 2],
        sizes[SCRIPTS - 1],
        100 * calls / commands
    );
    Ok(Measurement { value, note })
}
