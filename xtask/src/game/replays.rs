//! Replays as a game's own tests: recording one, and checking what it expects.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use diorama_formats::dev::Slot;
use diorama_formats::goals::Goals;

use super::state::{Glossary, equation};
use super::{Game, Report, Start, files};
use crate::input::Replay;
use crate::{faults, output};

/// The input files in a game's `tests`.
pub fn find(game: &Path) -> Result<Vec<PathBuf>> {
    let is_replay = |file: &Path| file.extension().is_some_and(|it| it == "input");
    let found = files::list(&game.join("tests"), "replays", is_replay)?;
    Ok(found.into_iter().map(|it| it.1).collect())
}

/// How a play on the host has ended.
pub struct Ending {
    pub report: Report,
    glossary: Glossary,
    values: BTreeMap<Slot, i32>,
}

impl Game {
    /// Plays `ticks` of `replay` on the host.
    pub(crate) fn play_to_end(&self, ticks: u32, replay: &Replay) -> Result<Ending> {
        self.play_with(ticks, replay, None)
    }

    /// The same, unless a pilot plays for `goals`.
    pub(super) fn play_with(
        &self,
        ticks: u32,
        replay: &Replay,
        goals: Option<&Goals>,
    ) -> Result<Ending> {
        let glossary = Glossary::new(self, None);
        let slots = Vec::from_iter(glossary.terms.iter().map(|it| it.slot));
        let (report, values) =
            self.simulate_from(&self.files_for_host()?, ticks, replay, (&slots, goals))?;
        let values = slots.into_iter().zip(values).collect();
        Ok(Ending {
            report,
            glossary,
            values,
        })
    }

    /// Writes an input file of the pads in `log`, which expects the game to end as it then does.
    pub(crate) fn write_recording(&self, file: &Path, start: &Start, log: &[String]) -> Result<()> {
        let replay = Replay::recorded(start.clone(), log);
        ensure!(
            replay.ticks() > 0,
            "the game played no tick, so there is nothing to record"
        );
        // Whatever happens next, the play is not lost.
        output::write(file, replay.to_string())?;
        eprintln!(
            "Recorded {} ticks in {}. Playing them on the host, to add what they expect",
            replay.ticks(),
            file.display()
        );
        let expectations = self.play_to_end(replay.ticks(), &replay)?.expectations()?;
        output::write(file, format!("{replay}\n{expectations}"))
    }
}

impl Ending {
    /// Fails with the faults in its log, or else with each thing that `replay` expects in vain.
    pub fn check(&self, replay: &Replay) -> Result<()> {
        faults::check(&self.report.log)?;
        let failure = |(place, line): &(String, String)| {
            Some(format!("{place}: {:#}", self.expect(line).err()?))
        };
        let failures = Vec::from_iter(replay.expectations.iter().filter_map(failure));
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(())
    }

    fn expect(&self, line: &str) -> Result<()> {
        let (name, wanted) = equation(line)?;
        if name.eq_ignore_ascii_case("log") {
            let is_logged = self.report.log.iter().any(|it| it.contains(wanted));
            ensure!(is_logged, "no line of the log has `{wanted}`");
            return Ok(());
        }
        let is_wanted = |found: &str| found.eq_ignore_ascii_case(wanted);
        let (found, holds) = if name.eq_ignore_ascii_case("mode") {
            (self.report.mode.clone(), is_wanted(&self.report.mode))
        } else {
            let term = self.glossary.find(name)?;
            let value = self.values[&term.slot];
            let found = term.values.show(value);
            let holds = match term.slot {
                // A map may be named without its entry, and a formation without its area.
                Slot::Place => is_wanted(&found) || found.split(':').take(1).any(is_wanted),
                Slot::Fight => is_wanted(&found) || found.split(':').skip(1).any(is_wanted),
                _ => self.glossary.setting(name, wanted)?.1 == value,
            };
            (found, holds)
        };
        ensure!(holds, "`{name}` is {found}, not {wanted}");
        Ok(())
    }

    /// Lines that expect what it says of the story. Stats change with every edit of the balance.
    pub(super) fn expectations(&self) -> Result<String> {
        let place = self
            .glossary
            .find("map")?
            .values
            .show(self.values[&Slot::Place]);
        let map = place.split(':').next().unwrap_or_default();
        let mut text = format!("expect mode = {}\nexpect map = {map}\n", self.report.mode);
        for term in &self.glossary.terms {
            let value = self.values[&term.slot];
            if value != 0 && matches!(term.slot, Slot::Word(_) | Slot::Held(_) | Slot::Rank(_)) {
                writeln!(text, "expect {} = {}", term.name, term.values.show(value))?;
            }
        }
        Ok(text)
    }
}
