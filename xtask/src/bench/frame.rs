//! `frame.*`: the worst frame of the sample's playthrough, and of a crowd.

use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::{Benchmark, Measurement, once};
use crate::console::Profile;
use crate::game::{Compiled, Start};
use crate::input::Replay;
use crate::profile::{Figure, Frame, Frames, Profiler};
use crate::sample_game;

/// They take minutes, so they run only for a filter that starts with this.
pub const PREFIX: &str = "frame";
/// The name of the one that is modelled.
pub const RDP: &str = "frame.rdp_percent";

const fn row(
    name: &'static str,
    target: f64,
    measure: fn(&std::path::Path, &Benchmark) -> Result<Measurement>,
) -> Benchmark {
    Benchmark {
        name,
        unit: "% of a 60 Hz frame",
        baseline: None,
        target,
        measure,
    }
}

pub const BENCHMARKS: [Benchmark; 4] = [
    row("frame.cpu_percent", 50.0, |_, row| worst(Figure::Cpu, row)),
    row("frame.rsp_percent", 60.0, |_, row| worst(Figure::Rsp, row)),
    row(RDP, 85.0, |_, row| worst(Figure::Rdp, row)),
    row("frame.crowd_cpu_percent", 80.0, |_, row| crowd(row)),
];

fn worst(figure: Figure, row: &Benchmark) -> Result<Measurement> {
    static FRAMES: OnceLock<Result<Frames>> = OnceLock::new();
    let frames = once(&FRAMES, || {
        let sample = Compiled::new(&sample_game(), Profile::Release)?;
        let replay = Replay::read(&sample_game().join("playthrough.input"))?;
        Profiler::new(&sample, &Start::default(), replay)?.all_frames()
    })?;
    summary(frames, figure, row)
}

fn crowd(row: &Benchmark) -> Result<Measurement> {
    let start = Start::on("bench_world:crowd");
    let profiler = Profiler::new(super::draw::gallery()?, &start, Replay::default())?;
    let mut frames = profiler.frames(&Vec::from_iter(0..330), 10)?;
    // By then all is there.
    frames.0.retain(|it| it.tick >= 150);
    summary(&frames, Figure::Cpu, row)
}

fn summary(frames: &Frames, figure: Figure, row: &Benchmark) -> Result<Measurement> {
    let ranked = frames.ranked(figure);
    let &(value, frame @ Frame { tick, place, .. }) = ranked.last().context("it has no frame")?;
    let over = ranked.iter().filter(|it| it.0 > row.target).count();
    let reading = |it: &&(f64, &Frame)| it.1.parts_read() > 0;
    let calm = ranked
        .iter()
        .rfind(|it| !reading(it))
        .map_or(0.0, |it| it.0);
    let [median, high] = [50, 99].map(|share| ranked[ranked.len() * share / 100].0);
    Ok(Measurement {
        value,
        note: format!(
            "at tick {tick}, on {place}: {}; of {} frames, {over} are over the target, the median is {median:.1} and the 99th percentile {high:.1}; the worst that reads no part is {calm:.1}",
            frame.details(figure),
            ranked.len(),
        ),
    })
}
