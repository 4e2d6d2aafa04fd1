//! Times each workload, and logs its name, its median, best and worst cycles a frame, its bytes and
//! its checksum.

#![no_std]
#![no_main]

extern crate alloc;

mod host;
mod workloads;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hint::black_box;

use diorama::evt::assemble::{Bytecode, Program};
use diorama::evt::{Code, Machine, Overlays, Script, Start};
use diorama::{cpu, harness, log};
use host::{Bench, Here};
use workloads::{Main, WORKLOADS, Workload};

/// The data cache is direct-mapped, so each workload is timed with its data, stack and bytecode in several places.
const LAYOUTS: usize = 7;
/// Where the workloads that never end are stopped.
const LAST_FRAME: u32 = 61;

diorama::entry!(main);

fn main() -> ! {
    for workload in &WORKLOADS {
        let copies: [_; LAYOUTS] = core::array::from_fn(|_| moved(workload.main));
        let mut runs: [_; LAYOUTS] = core::array::from_fn(|layout| {
            deeper(layout, &|| measure(workload, copies[layout], layout))
        });
        assert!(
            runs.iter().all(|run| run.1 == runs[0].1),
            "the checksums differ"
        );
        runs.sort_unstable();
        let [(best, checksum), .., (worst, _)] = runs;
        let (median, _) = runs[LAYOUTS / 2];
        log::line(format_args!(
            "{} {median} {best} {worst} {} {checksum:08X}",
            workload.name,
            bytes(workload)
        ));
    }
    harness::finish()
}

/// Runs `inner` further down the stack.
#[inline(never)]
fn deeper<T>(steps: usize, inner: &dyn Fn() -> T) -> T {
    let padding = black_box([0_u8; 16 * 61]);
    let result = steps
        .checked_sub(1)
        .map_or_else(inner, |steps| deeper(steps, inner));
    black_box(&padding);
    result
}

/// The cycles a frame and the checksum, with the data moved along by `layout`.
fn measure(workload: &Workload, main: &'static &'static Main, layout: usize) -> (u32, u32) {
    let gap = |lines: usize| black_box(Vec::<u8>::with_capacity(16 + 16 * lines * layout));
    let _before = gap(73);
    let mut machine = Box::new(Machine::new());
    let _between = gap(29);
    let mut bench = Box::new(Bench::new());
    let mut overlays = Box::new(Overlays::new());
    let overlay = overlays.admit(main).expect("there is room");
    let main = overlay
        .script(&overlays, |main| *main)
        .expect("it is resident");
    for copy in 1..=workload.copies {
        let start = Start {
            priority: 1,
            ..Start::default()
        };
        machine
            .start(&overlays, main, (copy,), start)
            .expect("there is room");
    }

    let mut frame = |cold| timed_frame(&mut machine, &mut bench, &overlays, cold);
    frame(false);
    let frames = if workload.cold { 60 } else { 10 };
    let cycles = (0..frames).map(|_| frame(workload.cold)).sum::<u32>() / frames;
    while machine.alive() != 0 && !(workload.endless && bench.frame == LAST_FRAME) {
        timed_frame(&mut machine, &mut bench, &overlays, false);
    }
    (
        cycles,
        if workload.endless {
            bench.hash_of_places(workload.copies)
        } else {
            bench.total
        },
    )
}

/// A copy of `code` on the heap, as a load would put it wherever its overlay is.
fn moved(code: &Main) -> &'static &'static Main {
    black_box(Box::leak(Box::new([0_u8; 16 * 47])));
    let program = code.program();
    let (words, natives) = (
        program.code.words().to_vec(),
        program.code.natives().to_vec(),
    );
    let copy = Program {
        // SAFETY: they are the same words and natives.
        code: unsafe { Bytecode::new(words.leak(), natives.leak()) },
        ..*program
    };
    let script: &Script<Here, (i32,)> = Box::leak(Box::new(Script::new(copy)));
    Box::leak(Box::new(script.code()))
}

/// The CPU cycles of one pass of the scheduler.
#[inline(never)]
fn timed_frame(
    machine: &mut Machine<Bench>,
    bench: &mut Bench,
    overlays: &Overlays,
    cold: bool,
) -> u32 {
    bench.frame += 1;
    critical_section::with(|_| {
        if cold {
            cpu::empty_caches();
        }
        let before = cpu::count();
        machine.tick(bench, overlays);
        2 * cpu::count().wrapping_sub(before)
    })
}

/// Instructions, and the tables of natives and scripts that they index.
fn bytes(workload: &Workload) -> usize {
    fn of<A>(code: &Code<Bench, A>) -> usize {
        let program = code.program();
        size_of_val(program.code.words())
            + size_of_val(program.code.natives())
            + size_of_val(program.links)
    }
    of(workload.main) + workload.child.map_or(0, of)
}
