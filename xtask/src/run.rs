//! The `run` command: plays a game in ares.

use std::collections::BTreeSet;
use std::io::Write;
use std::iter::StepBy;
use std::num::NonZero;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::console::Profile;
use crate::emulator::{self, Launch, Live, Plan, Recording, Region, Session, Setting};
use crate::game::{Game, Start};
use crate::input::Replay;
use crate::output;

/// They are kept in memory until the run ends.
const MOST_PICTURES: usize = 4000;

/// The arguments of `run`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// Compiles quickly, with debug assertions and overflow checks
    #[arg(long)]
    dev: bool,
    /// The kind of console
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    region: Region,
    /// The save chip. One that is missing is blank [default: in a window, target/NAME.sav in the game's folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Writes what is played as an input file, which `test` plays again if it is in the game's `tests`
    #[arg(long, value_name = "FILE", conflicts_with = "save")]
    record: Option<PathBuf>,
    /// Plays without a window, and fails on a crash, a script's fault, a hang or any warning
    #[arg(long)]
    headless: bool,
    #[command(flatten)]
    unattended: Unattended,
}

#[derive(clap::Args)]
#[group(requires = "headless")]
#[command(next_help_heading = "With --headless")]
struct Unattended {
    /// How many ticks to play, at 60 a second [default: until the input file ends, or else 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Plan::MOST_TICKS.into()))]
    frames: Option<u32>,
    /// An input file, with lines such as `120 A x=80 y=0`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Writes the picture of the last tick
    #[arg(long, value_name = "PNG")]
    shot: Option<PathBuf>,
    /// Writes those of these ticks too, each beside that file with its tick in its name
    #[arg(long, value_name = "TICK,FROM..TO/STEP", value_delimiter = ',', requires = "shot", value_parser = parse_ticks)]
    at: Vec<StepBy<Range<u32>>>,
    /// Writes all that the console plays, from when it is switched on
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Writes the mode, map, player, state hash and log
    #[arg(long, value_name = "JSON")]
    report: Option<PathBuf>,
    /// Draws and validates only the pictures and the last tick, which is several times as fast
    #[arg(long)]
    fast: bool,
}

/// Runs the command.
pub fn run(folder: &Path, mut args: Args) -> Result<()> {
    let replay = args
        .unattended
        .input
        .as_deref()
        .map(Replay::read)
        .transpose()?
        .unwrap_or_default()
        .saving_to(args.save.clone())?;
    let Unattended {
        shot,
        wav,
        report,
        frames,
        ..
    } = &args.unattended;
    let frames = frames
        .or(Some(replay.ticks()).filter(|&it| it > 0))
        .unwrap_or(60);
    output::check([shot, wav, report, &args.record].into_iter().flatten())?;
    ensure!(
        wav.is_none() || frames <= Recording::MOST_TICKS,
        "--wav records at most {} ticks, which is an hour",
        Recording::MOST_TICKS
    );
    ensure!(
        args.record.is_none() || args.headless || emulator::has_display(),
        "there is no display, so nothing can be played\nhelp: to record from an input file, add --headless and --input"
    );
    let pictures = args.unattended.pictures(frames)?;
    if !replay.expectations.is_empty() {
        eprintln!("note: what the input file expects is checked by `sim` and `test`");
    }
    let start = args.start.or(&replay.start);
    let mut game = Game::open(folder, &start)?;
    // Before the build, so that a missing emulator is known at once.
    emulator::ARES.command()?;
    let mut linked = game.link(Profile::dev_if(args.dev))?;
    // A ROM that starts somewhere else must not pass for the game.
    if start.is_usual() {
        linked.pack(&game.header)?.write(game.rom_path())?;
        eprintln!("Built {}", game.rom_path().display());
    }
    game.prelude_mut().records = args.record.is_some();
    game.prelude_mut().mirrors_chip = !args.headless && emulator::has_display();
    linked.start_as(&game)?;
    let rom = linked.pack(&game.header)?;

    let record = |log: &[String]| {
        (args.record.iter()).try_for_each(|it| game.write_recording(it, &start, log))
    };
    if !args.headless {
        if emulator::has_display() {
            eprintln!("{}", emulator::KEYS);
            // A replay starts with a blank chip.
            let usual_save = args
                .record
                .is_none()
                .then(|| game.rom_path().with_extension("sav"));
            let setting = Setting {
                region: args.region,
                save: args.save.or(usual_save),
                ..Setting::default()
            };
            return record(&Live::start(&rom, &setting)?.wait()?);
        }
        eprintln!("There is no display, so the game runs headless");
        args.unattended.shot = Some(game.rom_path().with_extension("png"));
    }
    let scratch = tempfile::tempdir()?;
    let path = scratch.path().join("game.z64");
    rom.write(&path)?;
    let elf = path.with_extension("elf");
    let plan = Plan {
        ticks: frames,
        replay: Some(replay),
        pictures,
        draw_only_pictures: args.unattended.fast,
        listen: args.unattended.wav.is_some(),
        ..Plan::default()
    };
    let launch = Launch {
        plan,
        region: args.region,
        echo: true,
        ..Launch::new(path, elf)
    };
    record(&args.unattended.play(&game, launch)?)
}

fn parse_ticks(text: &str) -> Result<StepBy<Range<u32>>> {
    let (range, step) = text.split_once('/').unwrap_or((text, "1"));
    let range = match range.split_once("..") {
        Some((from, to)) => from.parse()?..to.parse()?,
        None => range.parse().map(|it: u32| it..it.saturating_add(1))?,
    };
    ensure!(!range.is_empty(), "that range has no tick");
    Ok(range.step_by(step.parse::<NonZero<_>>()?.get()))
}

impl Unattended {
    /// The ticks to take pictures of, in a run of so many `frames`.
    fn pictures(&self, frames: u32) -> Result<Vec<u32>> {
        let mut ticks = BTreeSet::from([frames - 1]);
        for tick in self.at.iter().cloned().flatten() {
            ensure!(
                tick < frames,
                "--at has tick {tick}, and the run's last is {}",
                frames - 1
            );
            ticks.insert(tick);
            ensure!(
                ticks.len() <= MOST_PICTURES,
                "--at asks for more than {MOST_PICTURES} pictures"
            );
        }
        Ok(Vec::from_iter(ticks))
    }

    /// Gives the lines that a recording has logged.
    fn play(&self, game: &Game, launch: Launch) -> Result<Vec<String>> {
        let mut out = std::io::stdout();
        let ticks = launch.plan.pictures.clone();
        let outcome = Session::start(launch)?.wait()?;
        // The picture of a run that failed is the most useful of all.
        if let (Some(file), Some(picture)) = (&self.shot, outcome.pictures.last()) {
            output::write_picture(file, picture)?;
            let earlier = ticks[..ticks.len() - 1].iter().zip(&outcome.pictures);
            for (tick, picture) in earlier {
                output::write_picture(&file.with_extension(format!("{tick:06}.png")), picture)?;
            }
            writeln!(out, "The picture is {}", file.display())?;
        }
        if let (Some(file), Some(sound)) = (&self.wav, &outcome.sound) {
            output::write_sound(file, &sound.samples, Recording::RATE)?;
            writeln!(out, "The sound is {}", file.display())?;
        }
        let verdict = outcome.check();
        let Some(state) = outcome.report else {
            verdict?;
            bail!("the game finished without a report");
        };
        let report = game.report(&state, outcome.log)?;
        if let Some(file) = &self.report {
            report.write(file)?;
        }
        writeln!(out, "{report}")?;
        verdict.map(|()| outcome.recorded)
    }
}
