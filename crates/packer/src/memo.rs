//! Takes compressed chunks from an earlier build, so that an edit costs only what it changed.

use std::collections::HashMap;

use diorama_formats::archive::{Chunk, LINE};
use diorama_formats::lz;
use twox_hash::XxHash3_128;

/// What a [`Packer`](crate::Packer) can reuse. It is a run of records: the hash of a chunk, the length
/// of its stored bytes, and those. Nothing in it is trusted.
#[derive(Default)]
pub struct Memo<'a>(HashMap<u128, &'a [u8]>);

impl<'a> Memo<'a> {
    /// Reads what [`Packer::memo`](crate::Packer::memo) gave. Any other bytes are merely of no help.
    pub fn read(bytes: &'a [u8]) -> Self {
        let mut rest = bytes.strip_prefix(&version()).unwrap_or_default();
        let records = std::iter::from_fn(|| {
            let (&hash, after) = rest.split_first_chunk()?;
            let (&length, after) = after.split_first_chunk()?;
            let stored;
            (stored, rest) = after.split_at_checked(u16::from_be_bytes(length).into())?;
            Some((u128::from_be_bytes(hash), stored))
        });
        Self(records.collect())
    }

    /// The stored bytes of `chunk`, which has `hash`.
    pub(crate) fn get(&self, hash: u128, chunk: &[u8]) -> Option<&'a [u8]> {
        let stored = *self.0.get(&hash)?;
        let mut unpacked = vec![0; chunk.len()];
        lz::decompress(stored, &mut unpacked).ok()?;
        let fits = stored.len() <= chunk.len() && stored.len().is_multiple_of(LINE);
        (fits && unpacked == chunk).then_some(stored)
    }
}

pub(crate) fn write(chunks: &HashMap<u128, Chunk>, payload: &[u8]) -> Vec<u8> {
    let mut bytes = version().to_vec();
    for (hash, chunk) in chunks {
        bytes.extend(hash.to_be_bytes());
        bytes.extend(chunk.stored.to_bytes());
        bytes.extend(&payload[chunk.offset.get() as usize..][..chunk.stored.into()]);
    }
    bytes
}

/// Changes with the compressor, so that a ROM is the same with a memo and without.
fn version() -> [u8; 16] {
    XxHash3_128::oneshot(include_bytes!("compress.rs")).to_be_bytes()
}
