//! What the host packs after the program.

use diorama::cartridge::{self, Extent};
use diorama::dma::Buffer;

/// The room for the scenario's name.
const PART: u32 = 256;

/// The name of what to run, padded with spaces.
pub fn scenario() -> Buffer {
    cartridge::load(cartridge::payload().slice(0, PART))
}

/// Part of a long run of bytes that count up to 251 and begin again.
pub fn pattern(offset: u32, len: u32) -> Extent {
    cartridge::payload().slice(PART + offset, len)
}

/// Whether `bytes` are those of the pattern from `offset`.
pub fn is_pattern(bytes: &[u8], offset: u32) -> bool {
    let expected = (0..251).cycle().skip(offset as usize % 251);
    bytes
        .iter()
        .zip(expected)
        .all(|(&byte, wanted)| byte == wanted)
}
