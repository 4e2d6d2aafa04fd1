//! The `profile` command: what each frame of a replay costs the CPU, the RSP and the RDP.

mod frames;
mod functions;

use std::collections::BTreeSet;
use std::io::Write;
use std::num::NonZero;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use diorama_formats::harness::Times;
use diorama_rdp_cost::Cost;

pub(crate) use self::frames::{Figure, Frame, Frames};
use self::functions::Functions;
use crate::console::Profile;
use crate::emulator::{Cen64, Launch, Plan, Profiling, Session};
use crate::game::{Compiled, Start};
use crate::input::Replay;
use crate::{output, text};

/// The RDP is modelled for about one tick in so many. Reading its commands takes longer than all else.
const MODELLED: usize = 10;
/// After a gap, so many ticks are drawn and not counted, for what they need to be in memory.
const WARM_UP: u32 = 2;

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
    /// Adds the busy ones to this list, such as the engine's `linker/hot.txt`
    #[arg(long, value_name = "FILE", requires = "functions")]
    order: Option<PathBuf>,
    /// Plays in cen64, which is slow, but charges for uncached memory
    #[arg(long, conflicts_with = "functions")]
    cen64: bool,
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
    output::check(args.csv.iter().chain(&args.order))?;
    let compiled = Compiled::new(folder, Profile::Release)?;
    let start = args.start.clone().or(&replay.start);
    let profiler = Profiler::new(&compiled, &start, replay)?;
    let ticks = Vec::from_iter((args.from..end).step_by(args.every.get()));
    let mut out = std::io::stdout();
    if args.functions {
        let samples = profiler.play(&ticks, Vec::new(), true)?.1;
        let functions = Functions::new(compiled.core_functions(), &samples);
        if let Some(file) = &args.order {
            let known = file.exists().then(|| text::read(file, "order"));
            output::write(
                file,
                functions.order(&known.transpose()?.unwrap_or_default()),
            )?;
        }
        return Ok(write!(out, "{functions}")?);
    }
    let frames = match args.cen64 {
        true => profiler.frames_in_cen64(&ticks)?,
        false => profiler.frames(&ticks, MODELLED.div_ceil(args.every.get()))?,
    };
    if let Some(file) = &args.csv {
        output::write(file, frames.csv())?;
    }
    Ok(write!(out, "{frames}")?)
}

/// A tick, with its times and perhaps the RDP's cost.
type Timed = (u32, (Times, Option<Cost>));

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
    pub fn frames<'b>(&self, ticks: &'b [u32], modelled: usize) -> Result<Frames> {
        const LEAST_SHARE: usize = 3000;
        let cores = std::thread::available_parallelism()?.get();
        // The same ticks are modelled, however many cores there are.
        let share = ticks.len().div_ceil(cores).max(LEAST_SHARE);
        let shares = ticks.chunks(share.next_multiple_of(modelled));
        let played = std::thread::scope(|threads| {
            let play = |share: &'b [u32]| {
                let modelled = Vec::from_iter(share.iter().copied().step_by(modelled));
                threads.spawn(move || self.play(share, modelled, false))
            };
            let running = Vec::from_iter(shares.map(play));
            Vec::from_iter(
                running
                    .into_iter()
                    .map(|it| it.join().unwrap_or_else(|it| resume_unwind(it))),
            )
        });
        let times = played.into_iter().map(|share| Ok(share?.0));
        self.counted(ticks, times.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The same in cen64, which charges for uncached memory. It has no model of the RDP.
    fn frames_in_cen64(&self, ticks: &[u32]) -> Result<Frames> {
        let (drawn, mut plan) = self.plan(ticks, Vec::new(), false);
        // A tick's times come out in the next that is timed.
        plan.ticks += 1;
        plan.profile
            .iter_mut()
            .for_each(|it| it.ticks.push(plan.ticks - 1));
        let times = Cen64::time(
            &self.rom(),
            &self.rom().with_extension("elf"),
            plan,
            drawn.len(),
        )?;
        self.counted(
            ticks,
            Vec::from_iter(
                drawn
                    .into_iter()
                    .zip(times.into_iter().map(|it| (it, None))),
            ),
        )
    }

    fn counted(&self, ticks: &[u32], timed: Vec<Timed>) -> Result<Frames> {
        let mut frames = Vec::<Frame>::new();
        let mut was_covered = false;
        for (tick, (times, rdp)) in timed {
            // A share warms up on the last tick of the one before.
            let is_new = frames.last().is_none_or(|it| it.tick < tick);
            // A load lasts until its first picture has been shown.
            let is_covered = times.is_covered != 0;
            let is_loading = std::mem::replace(&mut was_covered, is_covered) || is_covered;
            if is_new && !is_loading && ticks.binary_search(&tick).is_ok() {
                let map = self.compiled.game.map_name(times.map.get())?;
                frames.push(Frame::new(tick, map, times, rdp));
            }
        }
        ensure!(!frames.is_empty(), "the screen is black in all those ticks");
        Ok(Frames(frames))
    }

    /// Gives each tick that was drawn, and the samples.
    fn play(
        &self,
        ticks: &[u32],
        modelled: Vec<u32>,
        samples: bool,
    ) -> Result<(Vec<Timed>, Vec<u32>)> {
        let (drawn, plan) = self.plan(ticks, modelled, samples);
        let launch = Launch::new(self.rom(), self.rom().with_extension("elf"));
        let outcome = Session::start(Launch { plan, ..launch })?.finish()?;
        let (timed, wanted) = (outcome.times.len(), drawn.len());
        ensure!(timed == wanted, "the game timed {timed} ticks of {wanted}");
        Ok((
            Vec::from_iter(drawn.into_iter().zip(outcome.times)),
            outcome.samples,
        ))
    }

    /// Gives the ticks that it draws, too.
    fn plan(&self, ticks: &[u32], modelled: Vec<u32>, samples: bool) -> (Vec<u32>, Plan) {
        let drawn =
            BTreeSet::from_iter(ticks.iter().flat_map(|&it| it.saturating_sub(WARM_UP)..=it));
        let drawn = Vec::from_iter(drawn);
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
        (drawn, plan)
    }

    fn rom(&self) -> PathBuf {
        self.folder.path().join("game.z64")
    }
}
