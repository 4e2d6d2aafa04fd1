//! Takes compressed chunks from an earlier build, so that an edit costs only what it changed.

use std::collections::HashMap;

use diorama_formats::archive::{Chunk, LINE, checksum};
use twox_hash::XxHash3_128;

use crate::compress::compress;

/// It is a run of records: the hash of a chunk, the checksum and the length of its stored bytes, and
/// those bytes.
pub struct Memo<'a>(HashMap<u128, (u32, &'a [u8])>);

impl<'a> Memo<'a> {
    /// Reads what [`write`] gave. Any other bytes are merely of no help.
    pub fn read(bytes: &'a [u8]) -> Self {
        let mut rest = bytes.strip_prefix(&version()).unwrap_or_default();
        let records = std::iter::from_fn(|| {
            let (&hash, after) = rest.split_first_chunk()?;
            let (&sum, after) = after.split_first_chunk()?;
            let (&length, after) = after.split_first_chunk()?;
            let stored;
            (stored, rest) = after.split_at_checked(u16::from_be_bytes(length).into())?;
            Some((u128::from_be_bytes(hash), (u32::from_be_bytes(sum), stored)))
        });
        Self(records.collect())
    }

    /// The stored bytes of the chunk that has `hash`, if they are here and whole.
    pub fn get(&self, hash: u128) -> Option<&'a [u8]> {
        let &(sum, stored) = self.0.get(&hash)?;
        (stored.len().is_multiple_of(LINE) && checksum(stored) == sum).then_some(stored)
    }
}

/// The memo of `chunks`, whose `check` is their bare checksum.
pub fn write(chunks: &HashMap<u128, Chunk>, payload: &[u8]) -> Vec<u8> {
    let mut bytes = version().to_vec();
    for (hash, chunk) in chunks {
        bytes.extend(hash.to_be_bytes());
        bytes.extend(chunk.check.to_bytes());
        bytes.extend(chunk.stored.to_bytes());
        bytes.extend(&payload[chunk.offset.get() as usize..][..chunk.stored.into()]);
    }
    bytes
}

/// Changes with the compressor and the format, so that a ROM is the same with a memo and without.
fn version() -> [u8; 16] {
    let sample = compress(&b"the format's version, ".repeat(LINE));
    XxHash3_128::oneshot(&[include_bytes!("compress.rs"), sample.as_slice()].concat()).to_be_bytes()
}
