//! Where a branch goes, for resuming after an instruction in its delay slot.

use super::Context;

/// Takes the branch or jump `word` at the context's resume address, and gives the next address.
///
/// The slot held arithmetic on floats, which changes nothing that a branch tests. The CPU wrote a
/// call's return address before it reached the slot.
pub(super) fn follow(word: u32, context: &Context) -> Option<u32> {
    const FLOAT_CONDITION: u32 = 1 << 23;

    let slot = context.resume_at + 4;
    let register = |shift: u32| context.integer[(word >> shift & 31) as usize] as i64;
    let (first, second) = (register(21), register(16));
    let sense = word >> 16 & 1 != 0;
    // Opcodes 20 to 23 are the "likely" forms of 4 to 7.
    let taken = match word >> 26 {
        0 => return Some(first as u32),
        1 => (first >= 0) == sense,
        2 | 3 => return Some(slot & 0xF000_0000 | (word & 0x03FF_FFFF) << 2),
        4 | 20 => first == second,
        5 | 21 => first != second,
        6 | 22 => first <= 0,
        7 | 23 => first > 0,
        17 => (context.float_status & FLOAT_CONDITION != 0) == sense,
        _ => return None,
    };
    let words = if taken { i32::from(word as i16) } else { 1 };
    Some(slot.wrapping_add_signed(4 * words))
}
