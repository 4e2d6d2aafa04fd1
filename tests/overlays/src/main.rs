//! Loads the overlay that the host attached, and runs its script. Each feature adds one mistake.

#![no_std]
#![no_main]

extern crate alloc;

mod attic;
mod cellar;

use alloc::boxed::Box;

use diorama::evt::{Code, Fault, Host, Machine, Overlays, Shared, Start, Variables};
use diorama::prelude::{evt, native};
use diorama::{harness, log, overlay};

diorama::entry!(main);

struct Stage(Variables);

impl Host for Stage {
    const TICK_RATE: u32 = 60;

    fn report(&mut self, fault: &Fault<'_>) {
        self.print(format_args!("{fault}"));
    }

    fn variables(&mut self) -> &mut Variables {
        &mut self.0
    }

    fn print(&mut self, line: core::fmt::Arguments<'_>) {
        log::line(line);
    }
}

type Here = Shared<Stage>;

struct Header {
    entry: &'static Code<Stage>,
}

#[native]
fn say(_: &Stage, text: &str, number: i32) {
    log::line(format_args!("{text} {number}"));
}

evt! {
    script greet(number: i32) { say("both maps use this", number); }
}

fn main() -> ! {
    #[cfg(feature = "core-names-a-map")]
    core::hint::black_box(&attic::enter);

    // SAFETY: this is the only load, and an overlay begins with its header.
    let header: &Header = unsafe { overlay::load(harness::payload()).wait().cast().as_ref() };
    let mut overlays = Overlays::new();
    let map = overlays.admit(header).unwrap();
    let script = map.script(&overlays, |header| header.entry).unwrap();
    let mut machine = Box::new(Machine::new());
    machine
        .start(&overlays, script, (), Start::default())
        .unwrap();
    let mut stage = Box::new(Stage(Variables::new()));
    while machine.alive() > 0 {
        machine.tick(&mut *stage, &overlays);
    }
    harness::finish()
}
