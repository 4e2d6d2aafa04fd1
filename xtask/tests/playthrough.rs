//! The sample, from power-on to its credits.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::LazyLock;

use anyhow::Result;
use diorama_cli::console::Profile;
use diorama_cli::emulator::{Launch, Outcome, Plan, Session};
use diorama_cli::game::{Compiled, Report, Start};
use diorama_cli::input::Replay;
use diorama_cli::sample_game;

use crate::support::{assert_all_golden, assert_exit, diorama};

const MINUTE: u32 = 3600;
/// The maps that have a save block, in the order in which the goals save there.
const SAVE_BLOCKS: [&str; 4] = ["village_green", "woods_gate", "works_hall", "works_stair"];
const CHECKPOINTS: [(u32, &str); 10] = [
    (1200, "green"),
    (5200, "lesson"),
    (10_400, "lane"),
    (23_700, "brook"),
    (29_500, "glade"),
    (33_900, "gate"),
    (46_900, "vats"),
    (53_400, "cellar"),
    (59_000, "boss"),
    (76_000, "credits"),
];

static SAMPLE: LazyLock<Compiled> =
    LazyLock::new(|| Compiled::new(&sample_game(), Profile::Release).unwrap());
static ROM: LazyLock<PathBuf> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sample.z64");
    SAMPLE.rom(&Start::default()).unwrap().write(&path).unwrap();
    path
});

fn playthrough() -> PathBuf {
    sample_game().join("playthrough.input")
}

/// Has the pilot play the sample, with its files in `folder`.
fn pilot(folder: &Path, options: &str) -> Result<Output> {
    let mut command = diorama(&["sim", "--goals"]);
    command.arg(sample_game().join("playthrough.goals"));
    command.args(options.split(' ')).current_dir(folder);
    Ok(command.output()?)
}

/// The chip of a game that has been played from power-on to its `nth` save block.
fn chip_at(nth: usize, folder: &Path) -> Result<Vec<u8>> {
    let output = pilot(folder, &format!("--save=first.sav --saves={}", nth + 1))?;
    assert_exit(&output, 0, &[&format!("WORLD on {}", SAVE_BLOCKS[nth])]);
    Ok(fs::read(folder.join("first.sav"))?)
}

/// Plays in ares, as a stock 4 MiB console, and wants the host to agree.
fn emulate(replay: &Replay, ticks: u32, pictures: Vec<u32>) -> Result<(Report, Outcome)> {
    let chip = replay.save().map(fs::read).transpose()?;
    let simulated = SAMPLE.simulate(&Start::default(), ticks, replay)?;
    if let Some((file, chip)) = replay.save().zip(chip) {
        fs::write(file, chip)?;
    }
    let plan = Plan {
        ticks,
        replay: Some(replay.clone()),
        pictures,
        draw_only_pictures: true,
        ..Plan::default()
    };
    let launch = Launch::new(&*ROM, ROM.with_extension("elf"));
    let outcome = Session::start(Launch { plan, ..launch })?.finish()?;
    let mut log = outcome.log.clone();
    log.retain(|it| it != "diorama: ready");
    let report = SAMPLE.game.report(outcome.report.as_ref().unwrap(), log)?;
    assert_eq!(report, simulated);
    Ok((report, outcome))
}

/// Plays the first minute of `replay` in ares, and draws each second of it.
fn emulate_a_minute(replay: &Replay) -> Result<Report> {
    Ok(emulate(replay, MINUTE, (0..MINUTE).step_by(60).collect())?.0)
}

#[test]
fn the_playthrough_reaches_the_end_with_nothing_but_the_pad() -> Result<()> {
    let replay = Replay::read(&playthrough())?;
    assert!(replay.start.is_usual());
    let output = diorama(&["sim", "--input"]).arg(playthrough()).output()?;
    assert_exit(&output, 0, &["THE END", "CREDITS"]);
    Ok(())
}

#[test]
fn the_pilot_records_it_again_and_is_busy_for_over_12_minutes() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let output = pilot(folder.path(), "--record=again.input")?;
    assert_exit(&output, 0, &["missed 0 of", "lost 0 battles"]);
    assert!(
        fs::read(folder.path().join("again.input"))? == fs::read(playthrough())?,
        "the playthrough is out of date\nhelp: record it afresh, as the top of playthrough.goals says"
    );
    let log = String::from_utf8(output.stdout)?;
    let spent = log.lines().find_map(|it| it.strip_prefix("pilot: ticks: "));
    let spent = spent.unwrap().split(", ").flat_map(|it| it.split_once(' '));
    let busy = spent.filter(|it| ["walking", "reading", "fighting"].contains(&it.1));
    let busy: u32 = busy.flat_map(|it| it.0.parse::<u32>()).sum();
    assert!(busy >= 12 * MINUTE, "{busy} ticks");
    Ok(())
}

#[test]
fn its_first_minute_is_the_same_in_ares() -> Result<()> {
    let report = emulate_a_minute(&Replay::read(&playthrough())?)?;
    assert_eq!((&*report.mode, &*report.map), ("WORLD", "village_green"));
    Ok(())
}

#[test]
#[ignore = "over a minute of ares; run by --full"]
fn all_of_it_is_the_same_in_ares() -> Result<()> {
    let replay = Replay::read(&playthrough())?;
    let (ticks, names) = (CHECKPOINTS.map(|it| it.0), CHECKPOINTS.map(|it| it.1));
    let (report, outcome) = emulate(&replay, replay.ticks(), ticks.into())?;
    assert_eq!(report.log, ["THE END"]);
    assert_eq!(outcome.pictures.len(), names.len());
    let names = names.map(|it| format!("sample-{it}"));
    assert_all_golden(names.into_iter().zip(&outcome.pictures));
    Ok(())
}

/// Restarts from a save and finishes: straight, for a minute in ares too, and with random play.
fn finish_from(nth: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (folder, save) = (scratch.path(), scratch.path().join("game.sav"));
    let chip = chip_at(nth, folder)?;
    let restart = |options: &str| -> Result<Output> {
        fs::write(&save, &chip)?;
        pilot(folder, &format!("--save=game.sav {options}"))
    };
    assert_exit(&restart("--record=rest.input")?, 0, &["THE END"]);

    fs::write(&save, &chip)?;
    let rest = Replay::read(&folder.join("rest.input"))?.saving_to(Some(save.clone()))?;
    let resumed = SAMPLE.simulate(&Start::default(), 400, &rest)?;
    assert_eq!((&*resumed.mode, &*resumed.map), ("WORLD", SAVE_BLOCKS[nth]));
    emulate_a_minute(&rest)?;

    let is_full = std::env::var_os("DIORAMA_FULL").is_some();
    for seed in 0..if is_full { 25 } else { 1 } {
        let output = restart(&format!("--wander=12000 --seed={}", 100 * nth + seed))?;
        assert_exit(&output, 0, &["THE END"]);
    }
    Ok(())
}

#[test]
fn it_can_be_finished_from_the_green() -> Result<()> {
    finish_from(0)
}

#[test]
fn it_can_be_finished_from_the_gate() -> Result<()> {
    finish_from(1)
}

#[test]
fn it_can_be_finished_from_the_hall() -> Result<()> {
    finish_from(2)
}

#[test]
fn it_can_be_finished_from_the_stair() -> Result<()> {
    finish_from(3)
}

#[test]
fn those_are_all_the_save_blocks() -> Result<()> {
    let mut maps = Vec::new();
    for source in SAMPLE.game.overlay_sources() {
        if fs::read_to_string(source)?.contains("add_entity(entity::SAVE_BLOCK") {
            maps.extend(source.file_stem().and_then(|it| it.to_str()));
        }
    }
    assert_eq!(maps, SAVE_BLOCKS);
    Ok(())
}

#[test]
fn one_who_misses_half_the_commands_wins() -> Result<()> {
    let output = pilot(tempfile::tempdir()?.path(), "--miss=50 --seed=1")?;
    assert_exit(&output, 0, &["THE END"]);
    let log = String::from_utf8(output.stdout)?;
    let line = log.lines().find(|it| it.starts_with("pilot: missed"));
    let numbers = Vec::from_iter(line.unwrap().split(' ').flat_map(str::parse::<u32>));
    assert!(2 * numbers[0] >= numbers[1] && numbers[1] > 100, "{log}");
    Ok(())
}

#[test]
fn one_who_only_presses_a_loses_on_the_way_and_to_the_boss() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let lost = "the battle was lost, in the last of 4 tries";
    let output = pilot(folder.path(), "--only-a")?;
    assert_exit(&output, 1, &["GAME_OVER on woods_glade", lost]);

    chip_at(3, folder.path())?;
    let output = pilot(folder.path(), "--only-a --save=first.sav")?;
    assert_exit(&output, 1, &["GAME_OVER on works_loft", lost]);
    Ok(())
}
