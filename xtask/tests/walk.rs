//! The hamlet, from its ROM, in the emulators.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use diorama_cli::console::Profile;
use diorama_cli::emulator::{Cen64, Launch, Plan, Session};
use diorama_cli::game::{Game, Report, Start};
use diorama_cli::hamlet;
use diorama_cli::input::Replay;
use image::RgbImage;
use image::imageops::thumbnail;

use crate::support::{assert_exit, assert_golden, diorama, golden_path};

const WALK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/there-and-back.txt");
const TICKS: u32 = 700;
const CHECKPOINTS: [(u32, &str); 5] = [
    (60, "walk-start"),
    (140, "walk-jump"),
    (374, "walk-fade"),
    (430, "walk-woods"),
    (TICKS - 1, "walk-back"),
];
const MAPS_VISITED: [&str; 3] = ["village green", "woods path", "village green"];
const READY: &str = "diorama: ready";

static GAME: LazyLock<Game> =
    LazyLock::new(|| Game::open(&hamlet(), &Start::on("village_green")).unwrap());
static ROM: LazyLock<PathBuf> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("walk.z64");
    GAME.rom(Profile::Release).unwrap().write(&path).unwrap();
    path
});

fn start(plan: Plan) -> Result<Session> {
    Session::start(Launch {
        plan,
        ..Launch::new(&*ROM, ROM.with_extension("elf"))
    })
}

/// The simulation has no kernel, so its log lacks the kernel's line.
#[track_caller]
fn assert_agrees_with_sim(mut report: Report, replay: &Replay) {
    let ready = report.log.iter().position(|line| line == READY);
    report
        .log
        .remove(ready.expect("the kernel shows a picture"));
    assert_eq!(report, GAME.simulate(report.ticks, replay).unwrap());
}

#[test]
fn a_replay_walks_to_the_woods_and_back() -> Result<()> {
    let replay = Replay::read(WALK.as_ref())?;
    let plan = Plan {
        ticks: TICKS,
        replay: Some(replay.clone()),
        pictures: CHECKPOINTS.map(|(tick, _)| tick).into(),
        draw_only_pictures: true,
        ..Plan::default()
    };
    let outcome = start(plan)?.finish()?;
    assert_eq!(outcome.pictures.len(), CHECKPOINTS.len());
    for ((_, name), picture) in CHECKPOINTS.iter().zip(&outcome.pictures) {
        assert_golden(name, picture);
    }
    let report = GAME.report(&outcome.report.unwrap(), outcome.log)?;
    assert!(
        report
            .log
            .iter()
            .filter(|line| *line != READY)
            .eq(MAPS_VISITED),
        "{:?}",
        report.log
    );
    assert_eq!(report.ticks, TICKS);
    assert_agrees_with_sim(report, &replay);
    Ok(())
}

#[test]
fn the_rom_boots_through_the_logo_the_title_and_the_files() -> Result<()> {
    let game = Game::open(&hamlet(), &Start::default())?;
    let rom = Path::new(env!("CARGO_TARGET_TMPDIR")).join("boot.z64");
    game.rom(Profile::Release)?.write(&rom)?;
    let presses = "200 START\n205\n270 A\n275\n290 A\n295\n300 START\n305";
    let plan = Plan {
        ticks: 400,
        replay: Some(Replay::parse("the way in", presses)?),
        pictures: vec![60, 199, 269],
        draw_only_pictures: true,
        ..Plan::default()
    };
    let launch = Launch::new(&rom, rom.with_extension("elf"));
    let outcome = Session::start(Launch { plan, ..launch })?.finish()?;
    assert_eq!(outcome.pictures.len(), 3);
    for (name, picture) in ["boot-logo", "boot-title", "boot-files"]
        .iter()
        .zip(&outcome.pictures)
    {
        assert_golden(name, picture);
    }
    let report = game.report(&outcome.report.unwrap(), outcome.log)?;
    assert_eq!((&*report.mode, &*report.map), ("WORLD", "village_green"));
    Ok(())
}

#[test]
fn every_frame_of_the_walk_is_free_of_warnings_and_findings() -> Result<()> {
    /// By then the village has faded in again.
    const HOME: u32 = 580;
    let replay = Replay::read(WALK.as_ref())?;
    let plan = Plan {
        ticks: HOME,
        replay: Some(replay.clone()),
        ..Plan::default()
    };
    let outcome = start(plan)?.finish()?;
    let words = outcome.rdp_words;
    assert!(
        words > 1000 * HOME as usize,
        "the validator saw only {words} words"
    );
    let report = GAME.report(&outcome.report.unwrap(), outcome.log)?;
    assert_eq!((&*report.mode, &*report.map), ("WORLD", "village_green"));
    assert_agrees_with_sim(report, &replay);
    Ok(())
}

#[test]
#[ignore = "its sound is recorded in real time; run by --full"]
fn the_command_plays_the_same_walk_on_a_pal_console() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let output = diorama(&[
        "run",
        "--headless",
        "--region=pal",
        "--fast",
        "--map=village_green",
        "--input",
        WALK,
    ])
    .args([
        &format!("--frames={TICKS}"),
        "--shot=end.png",
        "--wav=walk.wav",
        "--report=end.json",
    ])
    .arg("--game")
    .arg(hamlet())
    .current_dir(&scratch)
    .output()?;
    assert_exit(&output, 0, &["woods path", "WORLD on village_green"]);
    assert_golden(
        "walk-back",
        &image::open(scratch.path().join("end.png"))?.to_rgb8(),
    );
    let wav = hound::WavReader::open(scratch.path().join("walk.wav"))?;
    let seconds = wav.duration() as f32 / wav.spec().sample_rate as f32;
    // The console's start and its loads add a little to the game's own time.
    assert!(
        (0.0..1.5).contains(&(seconds - TICKS as f32 / 60.0)),
        "{seconds} s"
    );
    let samples: Vec<i16> = wav.into_samples().collect::<Result<_, _>>()?;
    let peak = samples.iter().map(|it| it.unsigned_abs()).max();
    assert!(matches!(peak, Some(4000..32_000)), "{peak:?}");
    let report = serde_json::from_slice(&std::fs::read(scratch.path().join("end.json"))?)?;
    assert_agrees_with_sim(report, &Replay::read(WALK.as_ref())?);
    Ok(())
}

#[test]
fn real_keys_walk_there_and_back() -> Result<()> {
    let mut session = start(Plan {
        ticks: 10_000,
        draw_only_pictures: true,
        ..Plan::default()
    })?;
    session.wait_for_line(MAPS_VISITED[0])?;
    for (key, map) in [("Right", MAPS_VISITED[1]), ("Left", MAPS_VISITED[2])] {
        session.press(key)?;
        session.wait_for_line(map)?;
        session.release(key)?;
    }
    Ok(())
}

#[test]
fn cen64_boots_the_rom_and_shows_the_village() -> Result<()> {
    // Its video interface scales and filters, and the sails turn, so compare broad patches.
    let patches = |picture: &RgbImage| thumbnail(picture, 16, 12).into_raw();
    let expected = patches(&image::open(golden_path("walk-start"))?.to_rgb8());
    let mut cen64 = Cen64::start(&ROM, &ROM.with_extension("elf"))?;
    cen64.wait_for_line(READY)?;
    let picture = cen64.wait_for_picture(|picture| {
        let errors = patches(picture)
            .into_iter()
            .zip(&expected)
            .map(|(a, &b)| usize::from(a.abs_diff(b)));
        errors.sum::<usize>() < 6 * expected.len()
    })?;
    Ok(picture.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cen64.png"))?)
}

#[test]
fn a_long_wander_agrees_with_the_simulation() -> Result<()> {
    let full = std::env::var_os("DIORAMA_FULL").is_some();
    let ticks = if full { 36_000 } else { 1200 };
    let mut random = fastrand::Rng::with_seed(2);
    let line = |tick| {
        let jump = if random.bool() { "A" } else { "" };
        format!(
            "{tick} {jump} x={} y={}\n",
            random.i8(-60..=127),
            random.i8(..)
        )
    };
    let replay = Replay::parse(
        "wander",
        &(0..ticks).step_by(20).map(line).collect::<String>(),
    )?;
    let plan = Plan {
        ticks,
        replay: Some(replay.clone()),
        pictures: (0..ticks).step_by(50).collect(),
        draw_only_pictures: true,
        ..Plan::default()
    };
    let outcome = start(plan)?.finish()?;
    assert_agrees_with_sim(GAME.report(&outcome.report.unwrap(), outcome.log)?, &replay);
    Ok(())
}

#[test]
fn with_no_display_run_says_where_the_picture_is() -> Result<()> {
    let output = diorama(&["run", "--map", "woods_path"])
        .current_dir(hamlet())
        .env_remove("DISPLAY")
        .output()?;
    let picture = GAME.rom_path().with_extension("png");
    assert_exit(
        &output,
        0,
        &[
            "no display",
            "WORLD on woods_path",
            &picture.display().to_string(),
        ],
    );
    assert_eq!(image::image_dimensions(picture)?, (320, 240));
    Ok(())
}

#[test]
fn a_missing_emulator_gives_the_cause_and_the_fix() -> Result<()> {
    let fix = "help: install ares 148 or later";
    let empty = tempfile::tempdir()?;
    let nothing_installed = diorama(&["run"])
        .env_remove("DIORAMA_ARES")
        .envs(["PATH", "HOME", "XDG_CACHE_HOME"].map(|name| (name, empty.path())))
        .output()?;
    assert_exit(
        &nothing_installed,
        1,
        &[
            "no usable ares is on PATH",
            "only on Debian and Ubuntu",
            fix,
        ],
    );
    for (program, cause) in [
        ("no-such-ares", "no such program"),
        ("true", "no Nintendo 64 core"),
    ] {
        let output = diorama(&["run"]).env("DIORAMA_ARES", program).output()?;
        assert_exit(&output, 1, &["DIORAMA_ARES names", cause, fix]);
    }
    Ok(())
}

#[test]
fn a_mistake_on_the_command_line_is_status_one() -> Result<()> {
    for (arguments, cause) in [
        (&["fly"][..], "unrecognized subcommand"),
        (&["run", "--shot=end.png"], "--headless"),
        (&["run", "--headless", "--frames=0"], "0 is not in 1..="),
        (
            &["run", "--headless", "--input=absent.txt"],
            "cannot read the input file absent.txt",
        ),
        (
            &["run", "--headless", "--frames=300000", "--wav=/dev/null"],
            "which is an hour",
        ),
        (&["run", "--game=src"], "src is not a game"),
    ] {
        assert_exit(&diorama(arguments).output()?, 1, &[cause]);
    }
    assert_exit(&diorama(&["run", "--help"]).output()?, 0, &["--region"]);
    Ok(())
}
