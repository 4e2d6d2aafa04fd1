//! The `bench` command: emulated costs, beside their baselines and targets.

mod audio;
mod battle;
mod boot;
mod build;
mod compile;
mod draw;
mod frame;
mod load;
mod rsp;
mod scripts;
mod sim;
mod world;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, json};

use crate::output;

/// The arguments of `bench`.
#[derive(clap::Args)]
pub struct Args {
    /// Runs only the benchmarks whose names contain this. The slow `build` and `frame` ones run only if it starts with that word
    filter: Option<String>,
    /// Writes the figures to this file as well
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

/// One figure. Less is better.
#[derive(Clone, Copy)]
struct Benchmark {
    name: &'static str,
    unit: &'static str,
    /// The best peer's figure, and its name.
    baseline: Option<(f64, &'static str)>,
    target: f64,
    /// Takes the game's folder, and this row.
    measure: fn(&Path, &Self) -> Result<Measurement>,
}

struct Measurement {
    value: f64,
    /// What a reader needs beside the figure.
    note: String,
}

/// Why a benchmark cannot run here. The others still do.
#[derive(Debug)]
struct Unmeasured(String);

impl fmt::Display for Unmeasured {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "not measured: {}", self.0)
    }
}

impl std::error::Error for Unmeasured {}

const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "boot.ms",
        unit: "ms",
        baseline: None,
        target: 250.0,
        measure: |game, _| boot::measure(game),
    },
    Benchmark {
        name: "load.cycles_per_byte",
        unit: "CPU cycles a byte",
        baseline: Some((28.8, "the original's way")),
        target: 14.0,
        measure: |game, _| load::cycles_per_byte(game),
    },
    Benchmark {
        name: "load.map_change_ms",
        unit: "ms",
        baseline: Some((300.0, "the original over")),
        target: 100.0,
        measure: |_, _| load::map_change(),
    },
    Benchmark {
        name: "load.battle_ms",
        unit: "ms",
        baseline: None,
        target: 100.0,
        measure: |_, _| load::battle(),
    },
    Benchmark {
        name: "battle.full_cpu_percent",
        unit: "% of a 60 Hz frame",
        baseline: None,
        target: 35.0,
        measure: |_, _| battle::measure(),
    },
    Benchmark {
        name: "world.full_cpu_percent",
        unit: "% of a 60 Hz frame",
        baseline: None,
        target: 35.0,
        measure: |_, _| world::measure(),
    },
    Benchmark {
        name: "evt.compile_s",
        unit: compile::UNIT,
        baseline: None,
        target: 5.0,
        measure: |_, _| compile::measure(),
    },
    Benchmark {
        name: "sim.tick_us",
        unit: sim::UNIT,
        baseline: None,
        target: 50.0,
        measure: |_, _| sim::measure(),
    },
];

/// What `make` gave at the first call, so that several rows can share one run.
fn once<T>(kept: &OnceLock<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    let made = kept.get_or_init(make).as_ref();
    made.map_err(|error| anyhow!("{error:#}"))
}

/// Runs the command.
pub fn run(game: &Path, args: &Args) -> Result<()> {
    let filter = args.filter.as_deref().unwrap_or_default();
    let all: Vec<_> = rsp::BENCHMARKS
        .into_iter()
        .chain(BENCHMARKS.iter().copied())
        .chain(draw::benchmarks())
        .chain(audio::BENCHMARKS)
        .chain(scripts::benchmarks())
        .chain(frame::BENCHMARKS)
        .chain(build::BENCHMARKS)
        .collect();
    let chosen: Vec<_> = all
        .iter()
        .filter(|benchmark| benchmark.name.contains(filter))
        .filter(|benchmark| {
            let is_wanted = |slow| !benchmark.name.starts_with(slow) || filter.starts_with(slow);
            is_wanted(build::PREFIX) && is_wanted(frame::PREFIX)
        })
        .collect();
    let names: Vec<_> = all.iter().map(|benchmark| benchmark.name).collect();
    ensure!(
        !chosen.is_empty(),
        "no benchmark's name contains `{filter}`\nhelp: they are {}",
        names.join(", ")
    );
    output::check(&args.json)?;

    let mut figures = Map::new();
    for benchmark @ &Benchmark {
        name,
        unit,
        baseline,
        target,
        measure,
    } in chosen
    {
        let Measurement { value, note } = match measure(game, benchmark) {
            Err(error) if error.is::<Unmeasured>() => {
                println!("{name:<13} {error}");
                continue;
            }
            result => result.with_context(|| format!("cannot measure {name}"))?,
        };
        let clock = if [compile::UNIT, build::RATIO, sim::UNIT].contains(&unit) {
            "on this computer"
        } else if name == frame::RDP {
            "modelled"
        } else {
            "emulated"
        };
        let verdict = if value <= target { "met" } else { "not met" };
        let peer = baseline
            .map(|(figure, peer)| format!("; {peer} {figure}, {:.2} times ours", figure / value));
        println!(
            "{name:<13} {value:>9.1} {unit}, {clock}; target {target}, {verdict}{}",
            peer.unwrap_or_default()
        );
        println!("{:<23} {note}", "");
        figures.insert(name.into(), json!({ "value": value, "unit": unit }));
    }
    if let Some(path) = &args.json {
        output::write(path, format!("{:#}\n", json!(figures)))?;
    }
    Ok(())
}
