//! `build.*`: how long a maker waits for a ROM, on the host's own clock.

use std::fs;
use std::path::Path;
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::compile::UNIT;
use super::{Benchmark, Measurement};
use crate::console::Profile;
use crate::game::files::update;
use crate::game::{Game, Start};
use crate::generate::generate;
use crate::{engine_root, sample_game};

/// The figure is the median of this many edits.
const EDITS: usize = 5;

/// They take minutes, so they run only for a filter that starts with this.
pub const PREFIX: &str = "build";

pub const BENCHMARKS: [Benchmark; 2] = [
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
];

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
