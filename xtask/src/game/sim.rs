//! The `sim` command: plays a game on the host, without picture or sound.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail};

use super::goals::Pilot;
use super::{Game, Report, Start, payload};
use crate::console::Profile;
use crate::input::Replay;
use crate::{chip, faults, output};
use diorama_formats::dev::{PAD_PREFIX, Slot};
use diorama_formats::goals::Goals;

/// How many of the log's last lines come with a failure.
const LAST_LINES: usize = 10;

/// The arguments of `sim`.
#[derive(clap::Args)]
pub struct Args {
    /// How many ticks to play, at 60 a second [default: until the input file or the goals end]
    #[arg(long, value_name = "N", required_unless_present_any = ["input", "goals"], value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// An input file, with lines such as `120 A x=80 y=0`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The save chip, which is read before the run and written after it. One that is missing is blank
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    start: Start,
    /// Writes the mode, map, player, state hash and log
    #[arg(long, value_name = "JSON")]
    report: Option<PathBuf>,
    #[command(flatten)]
    pilot: Pilot,
}

/// Runs the command.
pub fn run(folder: &Path, args: &Args) -> Result<()> {
    let replay = args
        .input
        .as_deref()
        .map(Replay::read)
        .transpose()?
        .unwrap_or_default()
        .saving_to(args.save.clone())?;
    output::check(&args.report)?;
    output::check(&args.pilot.record)?;
    let start = args.start.clone().or(&replay.start);
    let game = Game::open(folder, &start)?;
    if let Some(goals) = args.pilot.read(&game, args.frames)? {
        let mut ending = game.play_with(0, &replay, Some(&goals))?;
        let verdict = args.pilot.conclude(&goals, &start, &mut ending);
        show(&ending.report, args)?;
        return faults::check(&ending.report.log).and(verdict);
    }
    let ticks = args.frames.unwrap_or(replay.ticks().max(1));
    let ending = game.play_to_end(ticks, &replay)?;
    show(&ending.report, args)?;
    // What a replay expects is of its end.
    match ticks < replay.ticks() {
        true => faults::check(&ending.report.log),
        false => ending.check(&replay),
    }
}

fn show(report: &Report, args: &Args) -> Result<()> {
    if let Some(file) = &args.report {
        report.write(file)?;
    }
    let mut out = std::io::stdout().lock();
    for line in &report.log {
        writeln!(out, "{line}")?;
    }
    Ok(writeln!(out, "{report}")?)
}

impl Game {
    /// Compiles the game for the host, and plays `ticks` of `replay`.
    pub fn simulate(&self, ticks: u32, replay: &Replay) -> Result<Report> {
        Ok(self
            .simulate_from(&self.files_for_host()?, ticks, replay, (&[], None))?
            .0)
    }

    pub(super) fn files_for_host(&self) -> Result<Vec<u8>> {
        // The host has all the code at once. It needs the overlays only to see when the pool is full.
        // The stock effects alone cannot fill it.
        let files = if (self.overlays.iter()).any(|it| it.kind.is_pooled() && !it.is_stock) {
            self.link(Profile::Dev)?.payload
        } else {
            payload::write(self, &self.start, &[])?
        };
        Ok(files.bytes)
    }

    /// With the report come the values that `slots` end with. A pilot who has `goals` plays in
    /// place of `replay`.
    pub(super) fn simulate_from(
        &self,
        files: &[u8],
        ticks: u32,
        replay: &Replay,
        (slots, goals): (&[Slot], Option<&Goals>),
    ) -> Result<(Report, Vec<i32>)> {
        let scratch = tempfile::tempdir()?;
        let [payload, report, saved] =
            ["payload", "report", "chip"].map(|name| scratch.path().join(name));
        fs::write(&payload, files)?;
        fs::write(&report, postcard::to_stdvec(&(slots, goals))?)?;
        let stored = (!replay.lacks_chip).then(|| chip::read(replay.save()));
        fs::write(&saved, stored.transpose()?.unwrap_or_default())?;
        let mut child = self.start_simulation(|command| {
            command
                .args([&payload, &report, &saved])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        })?;
        let mut pads = BufWriter::new(child.stdin.take().context("the simulation has no input")?);
        let output = std::thread::scope(|threads| {
            // Writing fails only when the game has stopped, which its status will say.
            threads.spawn(move || {
                (0..ticks).try_for_each(|tick| pads.write_all(&replay.pad(tick).to_bytes()))
            });
            child.wait_with_output()
        })?;
        let log: Vec<_> = String::from_utf8_lossy(&output.stdout)
            .lines()
            .map(str::to_owned)
            .collect();
        if !output.status.success() {
            let cause = String::from_utf8_lossy(&output.stderr);
            let log = Vec::from_iter(log.iter().filter(|it| !it.starts_with(PAD_PREFIX)));
            let tail = log[log.len().saturating_sub(LAST_LINES)..].iter();
            let tail: String = tail.map(|line| format!("\nlog: {line}")).collect();
            bail!(
                "the game stopped ({}):\n{}{tail}",
                output.status,
                cause.trim()
            );
        }
        chip::write(replay.save(), &fs::read(saved)?)?;
        let bytes = fs::read(report)?;
        let (report, values) = bytes.split_at(bytes.len().saturating_sub(4 * slots.len()));
        let values = values
            .as_chunks()
            .0
            .iter()
            .map(|&it| i32::from_ne_bytes(it));
        Ok((self.report(report, log)?, values.collect()))
    }
}
