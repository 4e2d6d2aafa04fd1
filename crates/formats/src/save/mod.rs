//! Saved games: how they lie in the [chip](Chip), and what one [holds](Body).
//!
//! Each file has two slots, which hold the same record once it has been saved. They are written in
//! turn, the better one last, so one of them is whole at every moment.

mod body;

use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;

pub use body::{Body, Options, Position};
use crc::{CRC_32_ISO_HDLC, Crc};
use zerocopy::big_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// Bytes of battery RAM.
pub const CHIP_BYTES: usize = 32 * 1024;
/// How many games can be saved.
pub const FILES: usize = 4;
/// Bytes for one copy of a file.
pub const SLOT_BYTES: usize = CHIP_BYTES / FILES / 2;
/// The most bytes of an encoded [`Body`].
pub const MAX_BODY: usize = SLOT_BYTES - size_of::<Header>() - PROBE.len();
/// That of [`Body`]. Whatever the version, a record has the same header.
pub const VERSION: u16 = 1;

const MAGIC: [u8; 4] = *b"DSav";
/// It is written to the end of the last slot, where no record reaches, to see whether there is a chip.
const PROBE: [u8; 8] = *b"\x5A\xA5\x0F\xF0chip";
static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// Battery RAM, if there is any. Offsets and lengths are multiples of 8.
pub trait Chip {
    /// Fills `bytes` from `offset` on. Without a chip they are arbitrary.
    fn read(&self, offset: usize, bytes: &mut [u8]);
    /// Stores `bytes` there, from first to last.
    fn write(&self, offset: usize, bytes: &[u8]);
}

/// A chip of [`CHIP_BYTES`] on the host. An empty one is no chip.
impl Chip for RefCell<Vec<u8>> {
    fn read(&self, offset: usize, bytes: &mut [u8]) {
        if let Some(stored) = self.borrow().get(offset..offset + bytes.len()) {
            bytes.copy_from_slice(stored);
        }
    }

    fn write(&self, offset: usize, bytes: &[u8]) {
        if let Some(stored) = self.borrow_mut().get_mut(offset..offset + bytes.len()) {
            stored.copy_from_slice(bytes);
        }
    }
}

/// Which game a record is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner {
    /// The number that heads its file of IDs.
    pub game: u32,
    /// How many IDs that has.
    pub ids: u16,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    /// The CRC-32 of the rest of the header, and the body.
    check: U32,
    game: U32,
    /// One more than that of the record before.
    count: U32,
    version: U16,
    ids: U16,
    /// Zero for a file that has been erased.
    length: U16,
}

/// What is in a file.
#[derive(Clone, Debug, PartialEq)]
pub enum File {
    /// Nothing.
    Empty,
    /// A saved game.
    Good(Body),
    /// The same, though its other copy is damaged.
    Mended(Body),
    /// Both copies are.
    Damaged,
    /// A game that a later version has saved.
    Newer,
    /// Something of another game's.
    Foreign,
}

/// What is in a slot.
enum Slot {
    Blank,
    Alien,
    Broken,
    Whole(Header, Vec<u8>),
}

impl Slot {
    /// The chip is slow, so this reads no more of it than it must.
    fn read(chip: &dyn Chip, index: usize) -> Self {
        const USED: usize = SLOT_BYTES - PROBE.len();
        let first = |len: usize| {
            let mut bytes = vec![0; len.next_multiple_of(8).min(USED)];
            chip.read(index * SLOT_BYTES, &mut bytes);
            bytes
        };
        let header = Header::read_from_prefix(&first(size_of::<Header>()))
            .map(|it| it.0)
            .ok();
        let Some(header) = header.filter(|it| it.magic == MAGIC) else {
            // The power may have failed in the middle of the magic.
            let rest = &first(USED)[MAGIC.len()..];
            let is_blank = rest.iter().all(|it| *it == rest[0]);
            return if is_blank { Self::Blank } else { Self::Alien };
        };
        let end = size_of::<Header>() + usize::from(header.length);
        match first(end).get(size_of::<Header>()..end) {
            Some(body) if header.check == checksum(&header, body) => {
                Self::Whole(header, body.into())
            }
            _ => Self::Broken,
        }
    }

    /// Of a file's two, the greater has what it holds.
    fn rank(&self) -> Option<u32> {
        match self {
            Self::Whole(header, _) => Some(header.count.get()),
            _ => None,
        }
    }
}

fn checksum(header: &Header, body: &[u8]) -> u32 {
    let mut digest = CRC.digest();
    digest.update(&header.as_bytes()[core::mem::offset_of!(Header, game)..]);
    digest.update(body);
    digest.finalize()
}

/// One game's view of a chip.
#[derive(Clone, Copy)]
pub struct Bank<'a> {
    /// Where its files are.
    pub chip: &'a dyn Chip,
    /// The game.
    pub owner: Owner,
}

impl Bank<'_> {
    /// Every file, or `None` if there is no chip.
    pub fn survey(self) -> Option<[File; FILES]> {
        let pairs: [_; FILES] = core::array::from_fn(|file| self.slots(file));
        let slots = || pairs.iter().flatten();
        let has_record = slots().any(|it| it.rank().is_some());
        // Another game may mean something by its blank parts too.
        let is_foreign = !has_record && slots().any(|it| matches!(it, Slot::Alien));
        (has_record || self.probe()).then(|| {
            pairs.map(|pair| match self.judge(pair) {
                File::Empty if is_foreign => File::Foreign,
                file => file,
            })
        })
    }

    /// One file.
    pub fn read(self, file: usize) -> File {
        self.judge(self.slots(file))
    }

    /// Puts `body` in a file, or with `None` erases it. If this gives `false`, the file is as it was.
    pub fn write(self, file: usize, body: Option<&Body>) -> bool {
        let mut bytes = vec![0; MAX_BODY];
        let encoded = body.map_or(Ok(&mut [][..]), |it| postcard::to_slice(it, &mut bytes));
        let (Ok(body), [first, second]) = (encoded, self.slots(file).map(|it| it.rank())) else {
            return false;
        };
        let mut header = Header {
            magic: MAGIC,
            check: 0.into(),
            game: self.owner.game.into(),
            count: first
                .max(second)
                .map_or(0, |it| it.saturating_add(1))
                .into(),
            version: VERSION.into(),
            ids: self.owner.ids.into(),
            length: (body.len() as u16).into(),
        };
        header.check = checksum(&header, body).into();
        let mut record = [header.as_bytes(), body].concat();
        record.resize(record.len().next_multiple_of(8), 0);
        let worse = 2 * file + usize::from(second < first);
        let is_saved = self.store(worse * SLOT_BYTES, &record);
        if is_saved {
            self.store((worse ^ 1) * SLOT_BYTES, &record);
        }
        is_saved
    }

    fn slots(self, file: usize) -> [Slot; 2] {
        [0, 1].map(|copy| Slot::read(self.chip, 2 * file + copy))
    }

    fn judge(self, [first, second]: [Slot; 2]) -> File {
        let (better, worse) = match second.rank() > first.rank() {
            true => (second, first),
            false => (first, second),
        };
        let (header, bytes) = match (better, &worse) {
            (Slot::Whole(header, bytes), _) => (header, bytes),
            // The second slot is blank until the first save has been written whole.
            (Slot::Blank | Slot::Broken, Slot::Blank) => return File::Empty,
            (Slot::Broken, _) | (_, Slot::Broken) => return File::Damaged,
            _ => return File::Foreign,
        };
        if bytes.is_empty() {
            return File::Empty;
        } else if header.game != self.owner.game {
            return File::Foreign;
        } else if header.version > VERSION || header.ids > self.owner.ids {
            return File::Newer;
        }
        match (postcard::from_bytes(&bytes), worse) {
            (Ok(body), Slot::Whole(..) | Slot::Blank) => File::Good(body),
            (Ok(body), _) => File::Mended(body),
            (Err(_), _) => File::Damaged,
        }
    }

    /// Gives whether the chip then has the bytes.
    fn store(self, offset: usize, bytes: &[u8]) -> bool {
        self.chip.write(offset, bytes);
        let mut stored = vec![0; bytes.len()];
        self.chip.read(offset, &mut stored);
        stored == bytes
    }

    /// It leaves the chip as it was.
    fn probe(self) -> bool {
        let (offset, mut old) = (CHIP_BYTES - PROBE.len(), [0; PROBE.len()]);
        self.chip.read(offset, &mut old);
        let is_there = self.store(offset, &PROBE);
        self.chip.write(offset, &old);
        is_there
    }
}
