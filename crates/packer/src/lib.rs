//! Writes the [archive](diorama_formats::archive) of a ROM.

#![forbid(unsafe_code)]

mod compress;
mod memo;

use std::borrow::Cow;
use std::collections::HashMap;

use diorama_formats::archive::{Chunk, File, LINE, MAX_CHUNK, checksum};
use twox_hash::XxHash3_128;
use zerocopy::IntoBytes;

pub use compress::compress;
pub use memo::Memo;

/// A payload that is being written.
pub struct Packer<'a> {
    payload: Vec<u8>,
    /// The chunks so far, by the hash of their unpacked bytes. Their `check` is a bare checksum.
    chunks: HashMap<u128, Chunk>,
    memo: Memo<'a>,
}

impl<'a> Packer<'a> {
    /// A payload that starts with `reserved` zeros, for its directory.
    pub fn new(reserved: usize, memo: Memo<'a>) -> Self {
        Self {
            payload: vec![0; reserved.next_multiple_of(LINE)],
            chunks: HashMap::new(),
            memo,
        }
    }

    /// The length of the payload so far.
    pub fn size(&self) -> usize {
        self.payload.len()
    }

    /// Adds a file. A chunk starts at each of `cuts`, which are rising multiples of [`LINE`], so what
    /// lies between two cuts is stored once however many files hold it.
    pub fn add(&mut self, bytes: &[u8], cuts: &[usize]) -> File {
        let mut padded = bytes.to_vec();
        padded.resize(bytes.len().next_multiple_of(LINE), 0);
        let edges = [&[0], cuts, &[padded.len()]].concat();
        let pieces = edges
            .windows(2)
            .flat_map(|edge| padded[edge[0]..edge[1]].chunks(MAX_CHUNK));
        let chunks: Vec<_> = pieces.map(|piece| self.chunk(piece)).collect();

        let file = File {
            list: (self.size() as u32).into(),
            length: (bytes.len() as u32).into(),
            chunks: u16::try_from(chunks.len())
                .expect("a file fits the console's memory")
                .into(),
            key: (XxHash3_128::oneshot(bytes) as u16).into(),
        };
        let mut at = 0;
        for mut chunk in chunks {
            chunk.check = chunk.check_for(&file, at, chunk.check.get()).into();
            self.payload.extend(chunk.as_bytes());
            at += usize::from(chunk.length);
        }
        self.payload.resize(self.size().next_multiple_of(LINE), 0);
        file
    }

    /// The bytes of a [`Memo`] for the next build.
    pub fn memo(&self) -> Vec<u8> {
        memo::write(&self.chunks, &self.payload)
    }

    /// The payload.
    pub fn finish(self) -> Vec<u8> {
        self.payload
    }

    fn chunk(&mut self, bytes: &[u8]) -> Chunk {
        assert!(bytes.len().is_multiple_of(LINE), "a cut is inside a line");
        let hash = XxHash3_128::oneshot(bytes);
        *self.chunks.entry(hash).or_insert_with(|| {
            let known = self.memo.get(hash, bytes).map(Cow::Borrowed);
            let stored = &*known.unwrap_or_else(|| compress(bytes).into());
            let offset = self.payload.len() as u32;
            self.payload.extend(stored);
            Chunk {
                offset: offset.into(),
                stored: (stored.len() as u16).into(),
                length: (bytes.len() as u16).into(),
                check: checksum(stored).into(),
            }
        })
    }
}
