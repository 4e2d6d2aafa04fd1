//! The `profile` command: what each frame of a replay costs the CPU, the RSP and the RDP.

mod frames;
mod functions;

use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub(crate) use self::frames::{Figure, Frame, Frames};
use crate::console::Profile;
use crate::emulator::{Launch, Outcome, Plan, Profiling, Session};
use crate::game::{Compiled, Start};
use crate::input::Replay;
use crate::output;

/// The RDP is modelled for about one tick in so many. Reading its commands takes longer than all else.
const MODELLED: usize = 10;
/// After a gap, so many ticks are drawn and not counted, for what they need to be in memory.
const WARM_UP: u32 = 1;

/// The arguments of `profile`.
#[derive(clap::Args)]
pub struct Args {
    /// An input file, with lines such as `120 A x=80 y=0`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    start: Start,
    /// How many ticks to play [default: until the input file ends, or else 300]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Plan::MOST_TICKS.into()))]
    frames: Option<u32>,
    /// The first tick to time
    #[arg(long, value_name = "TICK", default_value_t = 0)]
    from: u32,
    /// Times only one tick in so many, which is quicker
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZero<usize>,
    /// Shows where the CPU's time goes, in place of the frames
    #[arg(long)]
    functions: bool,
    /// Writes each timed tick's figures
    #[arg(long, value_name = "FILE", conflicts_with = "functions")]
    csv: Option<PathBuf>,
}

/// Runs the command.
pub fn run(folder: &Path, args: &Args) -> Result<()> {
    let replay = args.input.as_deref().map(Replay::read).transpose()?;
    let replay = replay.unwrap_or_default();
    let whole = Some(replay.ticks()).filter(|&it| it > 0);
    let end = args.frames.or(whole).unwrap_or(300);
    ensure!(
        args.from < end,
        "--from is tick {}, and the run's last is {}",
        args.from,
        end - 1
    );
    output::check(&args.csv)?;
    let compiled = Compiled::new(folder, Profile::Release)?;
    let start = args.start.clone().or(&replay.start);
    let profiler = Profiler::new(&compiled, &start, replay)?;
    let ticks = Vec::from_iter((args.from..end).step_by(args.every.get()));
    let mut out = std::io::stdout();
    if args.functions {
        let samples = profiler.play(&ticks, 1, true)?.1.samples;
        let table = functions::table(compiled.core_functions(), &samples);
        return Ok(write!(out, "{table}")?);
    }
    let frames = profiler.frames(&ticks, MODELLED.div_ceil(args.every.get()))?;
    if let Some(file) = &args.csv {
        output::write(file, frames.csv())?;
    }
    Ok(write!(out, "{frames}")?)
}

/// A ROM, and how to play it.
pub(crate) struct Profiler<'a> {
    compiled: &'a Compiled,
    replay: Replay,
    folder: tempfile::TempDir,
}

impl<'a> Profiler<'a> {
    pub fn new(compiled: &'a Compiled, start: &Start, replay: Replay) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        compiled.rom(start)?.write(folder.path().join("game.z64"))?;
        Ok(Self {
            compiled,
            replay,
            folder,
        })
    }

    /// Times every tick.
    pub fn all_frames(&self) -> Result<Frames> {
        self.frames(&Vec::from_iter(0..self.replay.ticks()), MODELLED)
    }

    /// Times `ticks`, and models the RDP for one in so many. A long run is shared among the cores.
    pub fn frames(&self, ticks: &[u32], modelled: usize) -> Result<Frames> {
        const LEAST_SHARE: usize = 3000;
        let cores = std::thread::available_parallelism()?.get();
        let shares = ticks.chunks(ticks.len().div_ceil(cores).max(LEAST_SHARE));
        let played = std::thread::scope(|threads| {
            let play = |share| threads.spawn(move || self.play(share, modelled, false));
            let running = Vec::from_iter(shares.map(play));
            Vec::from_iter(running.into_iter().flat_map(|it| it.join()))
        });
        let mut frames = Vec::new();
        for share in played {
            let (drawn, outcome) = share?;
            for (tick, (times, rdp)) in drawn.into_iter().zip(outcome.times) {
                if times.is_covered == 0 && ticks.binary_search(&tick).is_ok() {
                    let map = self.compiled.game.map_name(times.map.get())?;
                    frames.push(Frame::new(tick, map, times, rdp));
                }
            }
        }
        ensure!(!frames.is_empty(), "the screen is black in all those ticks");
        Ok(Frames(frames))
    }

    /// Gives the ticks that were drawn, too.
    fn play(&self, ticks: &[u32], modelled: usize, samples: bool) -> Result<(Vec<u32>, Outcome)> {
        let mut drawn =
            Vec::from_iter(ticks.iter().flat_map(|&it| it.saturating_sub(WARM_UP)..=it));
        drawn.dedup();
        let modelled = Vec::from_iter(ticks.iter().copied().step_by(modelled).filter(|_| !samples));
        let plan = Plan {
            ticks: ticks.last().map_or(0, |it| it + 1),
            replay: Some(self.replay.clone()),
            draw_only_pictures: true,
            profile: Some(Profiling {
                ticks: drawn.clone(),
                modelled,
                samples,
            }),
            ..Plan::default()
        };
        let rom = self.folder.path().join("game.z64");
        let launch = Launch::new(&rom, rom.with_extension("elf"));
        Ok((drawn, Session::start(Launch { plan, ..launch })?.finish()?))
    }
}
