//! The files of a ROM.
//!
//! A [`File`] is a list of [`Chunk`]s. The list stays in the cartridge. Each chunk is compressed
//! and checked on its own, so its bytes are stored once however many files hold them.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use zerocopy::big_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::lz;

/// One line of the console's data cache. Chunks are whole lines, stored and unpacked.
pub const LINE: usize = 16;
/// The most that a chunk unpacks to: half of that cache, which leaves half for its stored bytes.
pub const MAX_CHUNK: usize = 4 * 1024;

/// The cartridge does not hold what the build put there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damaged {
    /// Where the bad bytes begin or are listed, counted from the start of the payload.
    pub offset: u32,
}

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the ROM is damaged: the data at {:#x} fails its checksum. \
             Clean the cartridge's contacts, or copy the ROM again",
            self.offset
        )
    }
}

impl core::error::Error for Damaged {}

/// An overlay or an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct File {
    /// Where its [`Chunk`]s are listed, in bytes from the start of the payload.
    pub list: U32,
    /// Its length once unpacked.
    pub length: U32,
    /// How many chunks it has.
    pub chunks: U16,
    /// A hash of its contents. It is part of each chunk's check, so no other file's list passes.
    pub key: U16,
}

impl File {
    /// Its length once unpacked.
    pub fn len(&self) -> usize {
        self.length.get() as usize
    }

    /// Whether it has no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The memory that it unpacks into: its length, and zeros to the end of the last [`LINE`].
    pub fn room(&self) -> usize {
        self.len().next_multiple_of(LINE)
    }
}

/// A stretch of a file.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Chunk {
    /// Where its bytes are, from the start of the payload.
    pub offset: U32,
    /// How many bytes are there. They are [compressed](lz) if that is less than `length`.
    pub stored: U16,
    /// Its length once unpacked.
    pub length: U16,
    /// See [`Self::check_for`].
    pub check: U32,
}

impl Chunk {
    /// The part of `file` that it fills if it comes `at` bytes in, unless its lengths are impossible.
    pub fn place(&self, file: &File, at: usize) -> Option<Range<usize>> {
        let (stored, length) = (usize::from(self.stored), usize::from(self.length));
        let possible = (stored | length).is_multiple_of(LINE)
            && (LINE..=length).contains(&stored)
            && length <= MAX_CHUNK
            && at + length <= file.room();
        possible.then_some(at..at + length)
    }

    /// Fails unless `stored` are the bytes of the chunk that belongs `at` bytes into `file`.
    #[inline(always)]
    pub fn verify(&self, file: &File, at: usize, stored: &[u8]) -> Result<(), Damaged> {
        let intact = self.check == self.check_for(file, at, checksum(stored));
        intact.then_some(()).ok_or(self.damaged())
    }

    /// The error of a chunk whose bytes are wrong.
    pub fn damaged(&self) -> Damaged {
        Damaged {
            offset: self.offset.get(),
        }
    }

    /// The right `check` for a chunk `at` bytes into `file` whose stored bytes have the [`checksum`]
    /// `sum`. It covers the lengths and the place too, so a list needs no check of its own.
    pub fn check_for(&self, file: &File, at: usize, sum: u32) -> u32 {
        let lengths = u32::from(self.stored) << 16 | u32::from(self.length);
        let place = u64::from(file.key) << 32 | at as u64;
        fold(place, u64::from(lengths)) ^ sum
    }
}

/// A checksum of whole [`LINE`]s, for a CPU on which a CRC would cost more than decompressing.
///
/// It is Fletcher's over 64-bit words, with a shift and a factor that keep errors from cancelling.
#[inline(always)]
pub fn checksum(bytes: &[u8]) -> u32 {
    let (mut sum, mut total) = (1_u64, 0_u64);
    for line in bytes.as_chunks::<LINE>().0 {
        for &word in line.as_chunks().0 {
            sum = sum.wrapping_add(u64::from_be_bytes(word));
            sum ^= sum >> 29;
            total = total.wrapping_mul(33).wrapping_add(sum);
        }
    }
    fold(sum, total)
}

fn fold(first: u64, second: u64) -> u32 {
    let mix = |word: u64| (word ^ word >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(first) ^ second) >> 32) as u32
}

/// The bytes of `file`, on the host. The console has the kernel's loader.
pub fn unpack(payload: &[u8], file: File) -> Result<Vec<u8>, Damaged> {
    let bad_list = Damaged {
        offset: file.list.get(),
    };
    let list = payload.get(file.list.get() as usize..).ok_or(bad_list)?;
    let mut records = list.chunks_exact(size_of::<Chunk>());
    let mut bytes = Vec::new();
    for _ in 0..file.chunks.get() {
        let chunk = records
            .next()
            .and_then(|it| Chunk::read_from_bytes(it).ok());
        let chunk = chunk.ok_or(bad_list)?;
        let place = chunk.place(&file, bytes.len()).ok_or(bad_list)?;
        let stored = payload.get(chunk.offset.get() as usize..);
        let stored = stored.and_then(|rest| rest.get(..chunk.stored.into()));
        let stored = stored.ok_or(bad_list)?;
        chunk.verify(&file, place.start, stored)?;
        bytes.resize(place.end, 0);
        lz::decompress(stored, &mut bytes[place]).or(Err(chunk.damaged()))?;
    }
    bytes.truncate(file.len());
    Ok(bytes)
}
