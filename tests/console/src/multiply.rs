//! Multiplies that the build must part.

use core::arch::naked_asm;

/// `a * b * b * b`, with a pair of multiplies in a row and one in the return's delay slot.
#[unsafe(naked)]
extern "C" fn product(a: f32, b: f32) -> f32 {
    naked_asm!(
        ".set push",
        ".set noreorder",
        "mul.s $f0, $f12, $f13",
        "mul.s $f0, $f0, $f13",
        "jr $31",
        "mul.s $f0, $f0, $f13",
        ".set pop",
    )
}

pub fn mended_multiplies_still_multiply() {
    const JUMP: u32 = 2;

    // SAFETY: these are the function's four words.
    let words = unsafe { (product as *const [u32; 4]).read_volatile() };
    assert_eq!(words.map(|word| word >> 26), [JUMP, 0, JUMP, 0]);
    assert_eq!(product(0.5, 3.0), 13.5);
}
