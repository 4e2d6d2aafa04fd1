//! A map that is much like the attic, down to a native with the same code.

use super::*;

#[overlay(map = "cellar")]
static HEADER: Header = Header {
    entry: enter.code(),
    probe: zero,
};

evt! {
    script enter() {
        greet(0x0CE1_1A00).await;
        say("only the cellar says this", prime(5));
        say("never", 1 / 0);
    }
}

static PRIMES: [u16; 6] = [2, 3, 5, 7, 11, 13];

#[native]
fn prime(_: &Stage, index: i32) -> i32 {
    #[cfg(feature = "map-names-a-map")]
    core::hint::black_box(&attic::enter);
    #[cfg(feature = "oversized")]
    {
        static BARRELS: [u8; 600_000] = [1; _];
        core::hint::black_box(&BARRELS);
    }
    #[cfg(feature = "writable")]
    {
        static VISITS: core::sync::atomic::AtomicU32 = core::sync::atomic::AtomicU32::new(0);
        core::hint::black_box(&VISITS);
    }
    PRIMES[index as usize].into()
}
