//! A map with a script, a string, a native and a table.

use super::*;

#[overlay(map = "attic")]
static HEADER: Header = Header {
    entry: enter.code(),
    probe: zero,
};

evt! {
    pub script enter() {
        greet(0x0A77_1C00).await;
        say("only the attic says this", prime(4));
        say("a match gives", toll(1));
    }
}

/// The cellar has its twin, which the optimiser is free to merge with it.
static PRIMES: [u16; 6] = [2, 3, 5, 7, 11, 13];

#[native]
fn prime(_: &Stage, index: i32) -> i32 {
    PRIMES[index as usize].into()
}

/// LLVM makes a table of this, and pools it as a string because it ends with a zero.
#[native]
fn toll(_: &Stage, gate: i32) -> i32 {
    match core::hint::black_box(gate) {
        0 => 300,
        1 => 170,
        2 => 55,
        3 => 7000,
        4 => 0,
        _ => -1,
    }
}
