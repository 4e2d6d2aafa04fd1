//! `sim --goals`: a pilot plays the game, in place of an input file.

mod file;

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use diorama_formats::dev::PAD_PREFIX;
use diorama_formats::goals::{Goals, Manner, STUCK_PREFIX, Test};

use super::replays::Ending;
use super::{Game, Start};
use crate::input::Replay;
use crate::{output, text};

/// Over four hours: far more than any goals take that can be met.
const MOST_TICKS: u32 = 1_000_000;

/// The arguments of `sim` that are for the pilot.
#[derive(clap::Args)]
#[command(next_help_heading = "The pilot")]
pub struct Pilot {
    /// Has a pilot play until the last of this file's goals holds
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    goals: Option<PathBuf>,
    /// Writes its play as an input file
    #[arg(long, value_name = "FILE", requires = "goals")]
    pub record: Option<PathBuf>,
    /// How many of the action commands it misses
    #[arg(long, value_name = "PERCENT", default_value_t = 0, requires = "goals", value_parser = clap::value_parser!(u8).range(..=100))]
    miss: u8,
    /// In battles it presses nothing but A
    #[arg(long, requires = "goals")]
    only_a: bool,
    /// How long it plays at random before each goal
    #[arg(long, value_name = "TICKS", default_value_t = 0, requires = "goals")]
    wander: u32,
    /// It switches off after so many `save` steps
    #[arg(long, value_name = "N", requires = "goals", value_parser = clap::value_parser!(u32).range(1..))]
    saves: Option<u32>,
    /// That of its own dice
    #[arg(long, value_name = "N", default_value_t = 0, requires = "goals")]
    seed: u64,
}

impl Pilot {
    /// The goals, if there are any, for at most `ticks`.
    pub fn read(&self, game: &Game, ticks: Option<u32>) -> Result<Option<Goals>> {
        let Some(path) = &self.goals else {
            return Ok(None);
        };
        let manner = Manner {
            seed: self.seed,
            misses: self.miss,
            is_only_a: self.only_a,
            wander_ticks: self.wander,
            most_ticks: ticks.unwrap_or(MOST_TICKS),
            most_saves: self.saves,
        };
        let goals = file::parse(game, path, &text::read(path, "file of goals")?)?;
        Ok(Some(Goals { manner, ..goals }))
    }

    /// Moves the pads from the log to the recording, and fails if the pilot has given up.
    pub fn conclude(&self, goals: &Goals, start: &Start, ending: &mut Ending) -> Result<()> {
        let replay = Replay::recorded(start.clone(), &ending.report.log);
        let log = &mut ending.report.log;
        log.retain(|it| !it.starts_with(PAD_PREFIX));
        let stuck = log.pop_if(|it| it.starts_with(STUCK_PREFIX));
        if let Some(file) = &self.record {
            let mut text = format!("{replay}\n{}", ending.expectations()?);
            for goal in &goals.goals {
                if let Test::Logged(line) = &goal.test
                    && ending.report.log.iter().any(|it| it.contains(line))
                {
                    writeln!(text, "expect log = {line}")?;
                }
            }
            output::write(file, text)?;
        }
        let file = self.goals.clone().unwrap_or_default();
        if let Some(cause) = stuck.as_ref().and_then(|it| it.strip_prefix(STUCK_PREFIX)) {
            bail!(
                "{}:{cause}\nhelp: to see that, add `--record FILE`, and play the file with `run --headless --input FILE --fast --shot PNG`",
                file.display()
            );
        } else if replay.ticks() == MOST_TICKS {
            bail!(
                "{}: the goals do not hold after {MOST_TICKS} ticks",
                file.display()
            );
        }
        Ok(())
    }
}
