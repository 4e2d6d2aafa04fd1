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
    }
}

/// The cellar has its twin, which the optimiser is free to merge with it.
static PRIMES: [u16; 6] = [2, 3, 5, 7, 11, 13];

#[native]
fn prime(_: &Stage, index: i32) -> i32 {
    PRIMES[index as usize].into()
}
