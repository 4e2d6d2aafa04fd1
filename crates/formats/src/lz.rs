//! The compression of a chunk: LZ77, shaped for a 64-bit CPU with slow memory.
//!
//! The stored bytes are [`Sequence`]s, each followed by its literals; then padding; then the last
//! [`WORD`] of the chunk as it is. Everything is copied a whole word at a time, and that last word
//! is the room that a copy may overrun, on both sides.

use crate::Malformed;

/// How many bytes are copied at a time.
pub const WORD: usize = 8;

/// Some new bytes, and then some that have been seen. It is stored in 6, 6 and 12 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sequence {
    /// How many bytes follow, to be copied as they are.
    pub literals: usize,
    /// How many bytes are then repeated.
    pub repeated: usize,
    /// How far back those are: at least `repeated` or a [`WORD`], whichever is less.
    pub distance: usize,
}

impl Sequence {
    /// Its length when stored.
    pub const SIZE: usize = 3;
    /// The most `literals`, and the most `repeated`.
    pub const LONGEST: usize = 63;
    /// The greatest `distance`.
    pub const FARTHEST: usize = 4095;

    /// As it is stored.
    pub fn to_bytes(self) -> [u8; Self::SIZE] {
        let bits = self.literals << 18 | self.repeated << 12 | self.distance;
        let [_, bytes @ ..] = (bits as u32).to_be_bytes();
        bytes
    }

    fn from_bytes([high, middle, low]: [u8; Self::SIZE]) -> Self {
        let bits = u32::from_be_bytes([0, high, middle, low]) as usize;
        Self {
            literals: bits >> 18,
            repeated: bits >> 12 & Self::LONGEST,
            distance: bits & Self::FARTHEST,
        }
    }
}

/// Fills `to` from `stored`, which is not compressed if it is as long. This is the definition, and
/// what the host uses; the kernel has the same in assembly.
pub fn decompress(stored: &[u8], to: &mut [u8]) -> Result<(), Malformed> {
    if stored.len() == to.len() {
        to.copy_from_slice(stored);
        return Ok(());
    }
    let (mut rest, last) = stored.split_last_chunk::<WORD>().ok_or(Malformed)?;
    let end = to.len().checked_sub(WORD).ok_or(Malformed)?;
    let mut at = 0;
    while at < end {
        let (&bytes, after) = rest.split_first_chunk().ok_or(Malformed)?;
        let sequence = Sequence::from_bytes(bytes);
        let literals;
        (literals, rest) = after.split_at_checked(sequence.literals).ok_or(Malformed)?;
        let middle = at + literals.len();
        let next = middle + sequence.repeated;
        if next > end || !(sequence.repeated.min(WORD)..=middle).contains(&sequence.distance) {
            return Err(Malformed);
        }
        to[at..middle].copy_from_slice(literals);
        for word in (middle..next).step_by(WORD) {
            let earlier = word - sequence.distance;
            to.copy_within(earlier..earlier + WORD, word);
        }
        at = next;
    }
    to[end..].copy_from_slice(last);
    Ok(())
}
