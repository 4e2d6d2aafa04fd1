//! `build.*`: how long a maker waits for a ROM, and a player for a map of the largest game.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::compile::UNIT;
use super::load::{black_spells, film};
use super::{Benchmark, Measurement};
use crate::console::Profile;
use crate::game::files::update;
use crate::game::{Game, Start};
use crate::generate::{Generated, generate};
use crate::{engine_root, sample_game};

/// The figure is the median of this many edits.
const EDITS: usize = 5;
/// The generated game's first fight, and the next few maps.
const FILMED_TICKS: u32 = 900;

pub const RATIO: &str = "times a quarter-size game's time for each script";

/// They take minutes, so they run only for a filter that starts with this.
pub const PREFIX: &str = "build";

pub const BENCHMARKS: [Benchmark; 4] = [
    Benchmark {
        name: "build.sample_s",
        unit: UNIT,
        baseline: None,
        target: 3.0,
        measure: |_, _| {
            let copy = engine_root().join("target/generated/sample");
            copy_sample(&copy)?;
            time_edits(&copy, "src/maps/village_green.rs")
        },
    },
    Benchmark {
        name: "build.full_s",
        unit: UNIT,
        baseline: None,
        target: 15.0,
        measure: |_, _| time_edits(&generate(100)?.folder, "src/maps/area0_0.rs"),
    },
    Benchmark {
        name: "build.growth",
        unit: RATIO,
        baseline: None,
        target: 1.0,
        measure: |_, _| measure_growth(),
    },
    Benchmark {
        name: "build.black_ms",
        unit: "ms",
        baseline: None,
        target: 100.0,
        measure: |_, _| measure_black(),
    },
];

/// Builds a release ROM from nothing but the compiled engine, at a quarter of the size and in full.
fn measure_growth() -> Result<Measurement> {
    Game::open(&generate(1)?.folder, &Start::default())?.rom(Profile::Release)?;
    let build = |percent| -> Result<_> {
        let Generated {
            folder, scripts, ..
        } = generate(percent)?;
        let library = File::options()
            .append(true)
            .open(folder.join("src/lib.rs"))?;
        library.set_modified(SystemTime::now())?;
        let start = Instant::now();
        let game = Game::open(&folder, &Start::default())?;
        let rom = game.rom(Profile::Release)?;
        rom.write(game.rom_path())?;
        let seconds = start.elapsed().as_secs_f64();
        let [core, rom] =
            [rom.memory.core.used as usize, rom.bytes.len()].map(|bytes| bytes / 1024);
        let note = format!("{scripts} scripts: {seconds:.0} s, core {core} KiB, ROM {rom} KiB");
        Ok((seconds / scripts as f64, note))
    };
    let (quarter, full) = (build(25)?, build(100)?);
    Ok(Measurement {
        value: full.0 / quarter.0,
        note: format!("{}; {}", quarter.1, full.1),
    })
}

/// Films the start of the full-size game, and finds the longest time for which the screen is black.
fn measure_black() -> Result<Measurement> {
    let Generated { folder, replay, .. } = generate(100)?;
    let game = Game::open(&folder, &Start::default())?;
    game.rom(Profile::Release)?.write(game.rom_path())?;
    let spells = black_spells(&film(&game.rom_path(), replay, FILMED_TICKS)?);
    let longest = spells.iter().copied().reduce(f64::max);
    Ok(Measurement {
        value: longest.context("the screen did not go black and light again")?,
        note: format!("into a fight, out of it, and then from map to map: {spells:.1?}"),
    })
}

fn copy_sample(to: &Path) -> Result<()> {
    let files = WalkDir::new(sample_game()).into_iter();
    for entry in files.filter_entry(|entry| entry.file_name() != "target") {
        let path = entry?.into_path();
        if path.is_file() {
            update(
                &to.join(path.strip_prefix(sample_game())?),
                fs::read(&path)?,
            )?;
        }
    }
    // The copy lies one folder deeper than the sample.
    let manifest = to.join("Cargo.toml");
    update(
        &manifest,
        fs::read_to_string(&manifest)?.replace("../..", "../../.."),
    )
    .map(drop)
}

/// Adds a command to the `main` of `source`, and times what `build --dev` then does.
fn time_edits(folder: &Path, source: &str) -> Result<Measurement> {
    const MAIN: &str = "pub script main() {";
    let build = || -> Result<f64> {
        let start = Instant::now();
        let game = Game::open(folder, &Start::default())?;
        game.rom(Profile::Dev)?.write(game.rom_path())?;
        Ok(start.elapsed().as_secs_f64())
    };
    let first = build()?;
    let file = folder.join(source);
    let text = fs::read_to_string(&file)?;
    let (before, after) = text.split_once(MAIN).context("the map has no `main`")?;
    let mut times = Vec::new();
    for _ in 0..EDITS {
        let novel = SystemTime::now();
        update(&file, format!("{before}{MAIN}\nlog(\"{novel:?}\");{after}"))?;
        times.push(build()?);
    }
    times.sort_by(f64::total_cmp);
    Ok(Measurement {
        value: times[EDITS / 2],
        note: format!(
            "from an edit of a map's script to a --dev ROM; {:.1} to {:.1} s in {EDITS} edits, after a first build of {first:.0} s",
            times[0],
            times[EDITS - 1]
        ),
    })
}
