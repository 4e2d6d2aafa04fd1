//! `rsp.*`: what the microcode spends on a triangle.

mod grid;
mod scene;

use std::ops::{Div, Sub};
use std::path::Path;

use anyhow::Result;
use diorama_formats::microcode::Command;
use diorama_formats::rdp::{self, op};
use diorama_render::{Error, List};
use zerocopy::{FromBytes, IntoBytes};

use super::{Benchmark, Measurement};
use crate::rig::{LIST_WORDS, Rig};

pub const BENCHMARKS: [Benchmark; 4] = [
    row("rsp.grid", (182.6, "Tiny3D"), 91.0, |_, _| grid::drawn()),
    row("rsp.backface", (36.0, "F3DEX3"), 18.0, |_, _| {
        grid::facing_away()
    }),
    row("rsp.offscreen", (25.0, "F3DEX3"), 12.0, |_, _| {
        grid::off_screen()
    }),
    row("rsp.scene", (237.0, "Tiny3D about"), 118.0, |game, _| {
        scene::measure(game)
    }),
];

const fn row(
    name: &'static str,
    baseline: (f64, &'static str),
    target: f64,
    measure: fn(&Path, &Benchmark) -> Result<Measurement>,
) -> Benchmark {
    Benchmark {
        name,
        unit: "RSP cycles a triangle",
        baseline: Some(baseline),
        target,
        measure,
    }
}

/// What some work takes.
#[derive(Clone, Copy)]
struct Cost {
    cycles: f64,
    /// Of the list and its clusters.
    bytes_in: f64,
    bytes_out: f64,
    /// The triangles that reach the RDP.
    drawn: f64,
}

impl Cost {
    fn dma(&self) -> String {
        format!(
            "DMA moves {:.1} bytes a triangle in and {:.1} out",
            self.bytes_in, self.bytes_out
        )
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            cycles: self.cycles - other.cycles,
            bytes_in: self.bytes_in - other.bytes_in,
            bytes_out: self.bytes_out - other.bytes_out,
            drawn: self.drawn - other.drawn,
        }
    }
}

impl Div<usize> for Cost {
    type Output = Self;

    fn div(self, count: usize) -> Self {
        let count = count as f64;
        Self {
            cycles: self.cycles / count,
            bytes_in: self.bytes_in / count,
            bytes_out: self.bytes_out / count,
            drawn: self.drawn / count,
        }
    }
}

/// For each case, what the list that `write` makes with `true` costs more than that with `false`.
fn extra_costs<T>(
    mut rig: Rig,
    cases: &[T],
    write: impl Fn(&T, bool, &mut List) -> Result<(), Error>,
) -> Result<Vec<Cost>> {
    let mut bytes_in = Vec::new();
    for case in cases {
        for more in [true, false] {
            let write = |list: &mut List| write(case, more, list);
            // This also loads the overlays, which the timed list then finds in place.
            rig.draw(write)?;
            rig.time(write)?;
            bytes_in.push(bytes_read(write)?);
        }
    }
    let results = rig.run()?;
    let cost = |index: usize| Cost {
        cycles: results.cycles[index],
        bytes_in: bytes_in[index] as f64,
        bytes_out: size_of_val(&*results.rdp_lists[index]) as f64,
        drawn: count_triangles(&results.rdp_lists[index]) as f64,
    };
    let extra = |case| cost(2 * case) - cost(2 * case + 1);
    Ok((0..cases.len()).map(extra).collect())
}

/// The size of a list and of its clusters and materials.
fn bytes_read(write: impl Fn(&mut List) -> Result<(), Error>) -> Result<usize> {
    let mut words = vec![0; LIST_WORDS];
    let mut list = List::new(&mut words, &|_| 0);
    write(&mut list)?;
    let mut bytes = list.finish()?;
    let mut rest = &words.as_bytes()[..bytes];
    while let Ok((command, after)) = Command::read_from_prefix(rest) {
        bytes += command.fetched_bytes().unwrap_or(0);
        rest = &after[command.payload_bytes()..];
    }
    Ok(bytes)
}

fn count_triangles(mut words: &[u64]) -> usize {
    let opcodes = std::iter::from_fn(|| {
        let opcode = rdp::opcode(*words.first()?);
        words.split_off(..rdp::word_count(opcode)).map(|_| opcode)
    });
    opcodes.filter(|opcode| opcode & !7 == op::TRIANGLE).count()
}

/// The least and the most of some figures, in words.
fn range(figures: impl IntoIterator<Item = f64>) -> String {
    let widen = |(least, most): (f64, f64), figure: f64| (least.min(figure), most.max(figure));
    let (least, most) = figures.into_iter().fold((f64::MAX, f64::MIN), widen);
    format!("{least:.1} to {most:.1}")
}
