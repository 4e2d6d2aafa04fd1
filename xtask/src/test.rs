//! The `test` command: every check, the quick ones first.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::console::{self, Profile, toolchain};
use crate::emulator::{ARES, CEN64, GDB, Launch, Plan, Session, XDOTOOL, XVFB};
use crate::game::{Game, Start, replays};
use crate::input::Replay;
use crate::{engine_root, gallery, hamlet, sample_game};

/// The arguments of `test`.
#[derive(clap::Args)]
pub struct Args {
    /// Adds the long runs that CI has no time for
    #[arg(long)]
    full: bool,
    /// Compiles the tests in this profile of cargo's
    #[arg(long, value_name = "NAME", default_value = "test")]
    profile: String,
}

/// Checks a game and, if it is the sample, all of Diorama with it.
pub fn run(folder: &Path, args: &Args) -> Result<()> {
    check_game(folder, args)?;
    if folder == sample_game() {
        check_game(&gallery(), args)?;
        check_game(&hamlet(), args)?;
        check_engine(args)
    } else {
        run_tests(&folder.join("Cargo.toml"), args)
    }
}

fn check_game(folder: &Path, args: &Args) -> Result<()> {
    check_replays(folder, args)?;
    let game = Game::open(folder, &Start::default())?;
    let manifest = folder.join("Cargo.toml");
    check_format(&manifest)?;
    step(
        "Formatting of the overlays",
        toolchain::command("rustfmt")
            .args(["--check", "--edition=2024"])
            .args(game.overlay_sources()),
    )?;
    console::clippy(&manifest)
}

/// Plays each of a game's replays on the host, and with `--full` in ares too.
fn check_replays(folder: &Path, args: &Args) -> Result<()> {
    let check = |file: &Path| {
        let replay = Replay::read(file)?;
        let (game, ticks) = (Game::open(folder, &replay.start)?, replay.ticks().max(1));
        let ending = game.play_to_end(ticks, &replay)?;
        ending.check(&replay)?;
        let report = ending.report;
        if args.full {
            let rom = Game::output_path(folder, "test.z64");
            game.rom(Profile::Release)?.write(&rom)?;
            let plan = Plan {
                ticks,
                replay: Some(replay),
                pictures: vec![ticks - 1],
                draw_only_pictures: true,
                ..Plan::default()
            };
            let outcome = Session::start(Launch {
                plan,
                ..Launch::new(&rom, rom.with_extension("elf"))
            })?
            .finish()?;
            let emulated = game.report(&outcome.report.unwrap_or_default(), Vec::new())?;
            ensure!(
                emulated.state_hash == report.state_hash,
                "ares and the host differ:\n{emulated}\n{report}"
            );
        }
        Ok(report)
    };
    let mut failed = 0;
    for file in replays::find(folder)? {
        eprintln!("== {}", file.display());
        match check(&file) {
            Ok(report) => eprintln!("ok, {report}"),
            Err(error) => {
                eprintln!("FAILED: {error:#}");
                failed += 1;
            }
        }
    }
    ensure!(
        failed == 0,
        "{failed} of the replays failed\nhelp: the causes are above"
    );
    Ok(())
}

fn check_engine(args: &Args) -> Result<()> {
    let manifest = engine_root().join("Cargo.toml");
    check_format(&manifest)?;
    for program in test_programs()? {
        check_format(&program)?;
        console::clippy(&program)?;
    }
    if args.full {
        step(
            "Links in the documentation",
            cargo("doc", &manifest)
                .args(["--workspace", "--no-deps"])
                .env("RUSTDOCFLAGS", "--deny=warnings"),
        )?;
    }
    // Here, where the set-up's progress shows.
    for tool in [&ARES, &XVFB, &XDOTOOL, &CEN64, &GDB] {
        tool.command()?;
    }
    run_tests(&manifest, args)
}

/// The manifests of the console programs that tests use, each of which is its own workspace.
fn test_programs() -> Result<Vec<PathBuf>> {
    let mut manifests = vec![crate::rig::manifest()?];
    for entry in engine_root().join("tests").read_dir()? {
        manifests.push(entry?.path().join("Cargo.toml"));
    }
    manifests.retain(|manifest| manifest.is_file() && !manifest.starts_with(hamlet()));
    manifests.sort();
    Ok(manifests)
}

fn check_format(manifest: &Path) -> Result<()> {
    let mut command = cargo("fmt", manifest);
    // From any other workspace, `--all` would reach into the engine's.
    if manifest.parent() == Some(engine_root()) {
        command.arg("--all");
    }
    step(
        &format!("Formatting of {}", manifest.display()),
        command.arg("--check"),
    )
}

fn run_tests(manifest: &Path, args: &Args) -> Result<()> {
    let mut command = cargo("test", manifest);
    // Builds of games take turns. Spare threads keep the cores busy.
    let threads = std::thread::available_parallelism()?.get() + 4;
    command.env("RUST_TEST_THREADS", threads.to_string());
    // Clippy compiles them, which spares a second pass over every dependency.
    command
        .args(["--config", "build.rustc-workspace-wrapper='clippy-driver'"])
        .env("CLIPPY_ARGS", "--deny=warnings")
        .args(["--workspace", "--no-fail-fast", "--profile", &args.profile]);
    if args.full {
        command.env("DIORAMA_FULL", "1");
        command.args(["--", "--include-ignored"]);
    }
    step("Lints for the host, and tests", &mut command)
}

fn cargo(subcommand: &str, manifest: &Path) -> Command {
    let mut command = toolchain::command("cargo");
    command.args([subcommand, "--manifest-path"]).arg(manifest);
    command
}

fn step(name: &str, command: &mut Command) -> Result<()> {
    eprintln!("== {name}");
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(
        status.success(),
        "{name}: {program} failed\nhelp: its messages are above"
    );
    Ok(())
}
