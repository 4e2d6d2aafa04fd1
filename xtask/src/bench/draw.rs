//! `draw.*`: what a full load of sprites, effects, HUD elements or text adds to a frame.

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use diorama_formats::harness::Times;
use diorama_formats::microcode::{Command, Op, Particles};
use diorama_formats::rdp::{self, op};
use zerocopy::FromBytes;
use zerocopy::big_endian::U32;

use super::boot::COUNTS_PER_MILLISECOND;
use super::{Benchmark, Measurement, once};
use crate::console::Profile;
use crate::emulator::{Launch, Plan, Session};
use crate::game::{Compiled, Start};
use crate::input::Replay;

/// The ticks in which a map fades in, builds its load and has its parts read.
const WARM_UP: usize = 120;
const MEASURED: usize = 60;
pub(super) const COUNTS_PER_PERCENT: f64 = COUNTS_PER_MILLISECOND * 1000.0 / 60.0 / 100.0;

/// One map of the gallery, and what it must draw besides the bare stage.
struct Load {
    map: &'static str,
    /// Those of the CPU's figure and of the RSP's.
    names: [&'static str; 2],
    least: usize,
    piece: Piece,
}

const LOADS: [Load; 4] = [
    Load {
        map: "bench_sprites",
        names: ["draw.sprites_cpu_percent", "draw.sprites_rsp_percent"],
        least: 64 * 4,
        piece: Piece::Card,
    },
    Load {
        map: "bench_effects",
        names: ["draw.effects_cpu_percent", "draw.effects_rsp_percent"],
        least: 96 * 8,
        piece: Piece::Particle,
    },
    Load {
        map: "bench_hud",
        names: ["draw.hud_cpu_percent", "draw.hud_rsp_percent"],
        least: 320,
        piece: Piece::Rectangle,
    },
    Load {
        map: "bench_message",
        names: ["draw.message_cpu_percent", "draw.message_rsp_percent"],
        least: 332,
        piece: Piece::Rectangle,
    },
];

#[derive(Clone, Copy)]
enum Piece {
    Card,
    Particle,
    Rectangle,
}

impl Piece {
    fn plural(self) -> &'static str {
        match self {
            Self::Card => "cards",
            Self::Particle => "particles",
            Self::Rectangle => "rectangles",
        }
    }

    /// How many a list of the RSP's asks for.
    fn asked_by(self, mut list: &[u8]) -> usize {
        let mut count = 0;
        while let Ok((command, rest)) = Command::read_from_prefix(list)
            && command.op != Op::End as u8
        {
            let is = |op: Op| command.op == op as u8;
            count += match self {
                Self::Card => is(Op::Card).into(),
                Self::Rectangle => is(Op::Rectangle).into(),
                Self::Particle => match Particles::read_from_prefix(rest) {
                    Ok((particles, _)) if is(Op::Particles) => particles.count.into(),
                    _ => 0,
                },
            };
            list = rest.get(command.payload_bytes()..).unwrap_or_default();
        }
        count
    }

    /// How many the RDP's commands draw.
    fn drawn_by(self, mut words: &[u64]) -> usize {
        let (mut triangles, mut rectangles) = (0, 0);
        while let Some(opcode) = words.first().copied().map(rdp::opcode) {
            triangles += usize::from(opcode & !7 == op::TRIANGLE);
            rectangles += usize::from(opcode == op::TEXTURE_RECTANGLE);
            words = words.get(rdp::word_count(opcode)..).unwrap_or_default();
        }
        match self {
            Self::Card => triangles / 2,
            Self::Particle | Self::Rectangle => rectangles,
        }
    }
}

/// One visit to a map.
pub(super) struct Visit {
    /// The RSP's list and the times of each measured frame.
    pub frames: Vec<(Vec<u8>, Times)>,
    /// The RDP's commands for the frame after those.
    rdp: Vec<u64>,
    pub log: Vec<String>,
}

pub fn benchmarks() -> impl Iterator<Item = Benchmark> {
    let names = LOADS.into_iter().flat_map(|load| load.names);
    names.map(|name| Benchmark {
        name,
        unit: "% of a 60 Hz frame",
        baseline: None,
        target: 15.0,
        measure: |_, row| measure(row.name),
    })
}

fn measure(name: &str) -> Result<Measurement> {
    static EMPTY: OnceLock<Result<Visit>> = OnceLock::new();
    static VISITS: [OnceLock<Result<Visit>>; LOADS.len()] = [const { OnceLock::new() }; _];
    let mut loads = LOADS.iter().zip(&VISITS);
    let (load, kept) = loads
        .find(|(load, _)| load.names.contains(&name))
        .context("it has no map")?;
    let full = once(kept, || visit(load.map))?;
    let empty = once(&EMPTY, || visit("bench_empty"))?;
    let drawn = check(load, full, empty)?;

    // Frame is set against frame, so that what the player's own animation costs drops out.
    let added = |counts: &[fn(&Times) -> U32]| {
        let sum = |times| f64::from(counts.iter().map(|of| of(times).get()).sum::<u32>());
        let pairs = full.frames.iter().zip(&empty.frames);
        let pairs = pairs.map(|((_, full), (_, empty))| sum(full) - sum(empty));
        let mut percents = Vec::from_iter(pairs.map(|counts| counts / COUNTS_PER_PERCENT));
        percents.sort_by(f64::total_cmp);
        (percents[MEASURED - 1], percents[MEASURED / 2])
    };
    let ((value, median), details) = if name == load.names[0] {
        let steps: [fn(&Times) -> U32; _] = [|it| it.tick, |it| it.draw, |it| it.render];
        let [tick, draw, render] = steps.map(|step| added(&[step]).1);
        let details = format!("tick {tick:.1}, draw {draw:.1}, render {render:.1}");
        (added(&steps), details)
    } else {
        let details = format!(
            "{} bytes of list in, and {} of RDP commands out",
            full.frames[0]
                .0
                .len()
                .saturating_sub(empty.frames[0].0.len()),
            size_of_val(&*full.rdp).saturating_sub(size_of_val(&*empty.rdp)),
        );
        (added(&[|it| it.rsp]), details)
    };
    let pieces = load.piece.plural();
    let note = format!(
        "the worst of {MEASURED} frames of {drawn} {pieces}; the median is {median:.1}: {details}"
    );
    Ok(Measurement { value, note })
}

/// Fails unless the whole load is in every list and reaches the screen. Gives how many pieces do.
fn check(load: &Load, full: &Visit, empty: &Visit) -> Result<usize> {
    let Load {
        map, least, piece, ..
    } = *load;
    let pieces = piece.plural();
    for (tick, ((full, _), (empty, _))) in (WARM_UP..).zip(full.frames.iter().zip(&empty.frames)) {
        let asked = piece.asked_by(full).saturating_sub(piece.asked_by(empty));
        ensure!(
            asked >= least,
            "at tick {tick}, `{map}` gives the RSP {asked} {pieces}, and the load is {least}"
        );
    }
    let drawn = (piece.drawn_by(&full.rdp)).saturating_sub(piece.drawn_by(&empty.rdp));
    ensure!(
        drawn >= least,
        "{drawn} {pieces} of `{map}` reach the screen, and the load is {least}"
    );
    Ok(drawn)
}

/// The gallery, compiled for release.
pub(super) fn gallery() -> Result<&'static Compiled> {
    static GALLERY: OnceLock<Result<Compiled>> = OnceLock::new();
    once(&GALLERY, || {
        Compiled::new(&crate::gallery(), Profile::Release)
    })
}

pub(super) fn visit(map: &str) -> Result<Visit> {
    play(&Start::on(map), Replay::default(), MEASURED)
}

/// Plays `replay`, and times so many `frames` after the warm-up.
pub(super) fn play(start: &Start, replay: Replay, frames: usize) -> Result<Visit> {
    let folder = tempfile::tempdir()?;
    let rom = folder.path().join("gallery.z64");
    gallery()?.rom(start)?.write(&rom)?;
    let (wanted, timed) = (frames, (WARM_UP + frames) as u32);
    let launch = Launch {
        plan: Plan {
            ticks: timed + 1,
            replay: Some(replay),
            pictures: vec![timed],
            timed: true,
            ..Plan::default()
        },
        keep_rdp: true,
        ..Launch::new(&rom, rom.with_extension("elf"))
    };
    let mut outcome = Session::start(launch)?.finish()?;
    let times = outcome.times.iter().map(|it| it.0);
    let frames = Vec::from_iter(outcome.data.into_iter().zip(times).skip(WARM_UP));
    ensure!(
        frames.len() == wanted,
        "the gallery timed {} frames",
        frames.len()
    );
    let rdp = outcome.rdp_lists.pop().context("nothing was drawn")?;
    Ok(Visit {
        frames,
        rdp,
        log: outcome.log,
    })
}
