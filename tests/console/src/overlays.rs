//! Two overlays at one address, each a header and a function.

use core::arch::{global_asm, naked_asm};

use diorama::overlay;

use crate::payload;

type Code = extern "C" fn(f32, f32) -> f32;

/// Each function runs through most of the instruction cache, so that the kernel's own code cannot
/// push all of it out between two calls.
const STEPS: usize = 3000;

#[used]
#[unsafe(link_section = ".overlay.first.header")]
static FIRST: Code = sum;

/// `a + STEPS * b`.
#[unsafe(naked)]
#[unsafe(link_section = ".overlay.first.text")]
extern "C" fn sum(a: f32, b: f32) -> f32 {
    naked_asm!(
        "mov.s $f0, $f12",
        ".rept {steps}",
        "add.s $f0, $f0, $f13",
        ".endr",
        ".set push",
        ".set noreorder",
        "jr $31",
        "nop",
        ".set pop",
        steps = const STEPS,
    )
}

#[used]
#[unsafe(link_section = ".overlay.second.header")]
static SECOND: Code = product;

/// `a * b * b * b`, with a pair of multiplies in a row and one in the return's delay slot.
#[unsafe(naked)]
#[unsafe(link_section = ".overlay.second.text")]
extern "C" fn product(a: f32, b: f32) -> f32 {
    naked_asm!(
        ".set push",
        ".set noreorder",
        ".fill {steps}, 4, 0",
        "mul.s $f0, $f12, $f13",
        "mul.s $f0, $f0, $f13",
        "jr $31",
        "mul.s $f0, $f0, $f13",
        ".set pop",
        steps = const STEPS,
    )
}

// Linked only by the host's test of the budget.
global_asm!(
    ".pushsection .overlay.huge.header, \"a\"",
    ".space 512 * 1024 + 4",
    ".popsection",
);

fn load(index: u32) -> Code {
    // SAFETY: no overlay's code is kept past the next load, and each header is a `Code`.
    unsafe { overlay::load(payload::overlay(index)).wait().cast().read() }
}

pub fn new_code_replaces_old() {
    for _ in 0..3 {
        assert_eq!(load(0)(5.0, 2.0), 6005.0);
        assert_eq!(load(1)(5.0, 2.0), 40.0);
    }
}

pub fn mended_multiplies_still_multiply() {
    const JUMP: u32 = 2;

    let product = load(1);
    // SAFETY: these are the function's last four words.
    let words = unsafe { (product as *const u32).add(STEPS).cast::<[u32; 4]>().read() };
    assert_eq!(words.map(|word| word >> 26), [JUMP, 0, JUMP, 0]);
    assert_eq!(product(0.5, 3.0), 13.5);
}
