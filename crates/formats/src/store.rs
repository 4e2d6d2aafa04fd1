//! Assets that stay in the cartridge until a piece of one is needed.

use zerocopy::big_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, transmute};

use crate::archive::{Damaged, File, LINE, checksum};

/// The most bytes in a part.
pub const MAX_PART: usize = 32 * 1024;

/// One such asset, such as a sprite. All of a game's are numbered together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Bundle(pub u16);

/// Says where a part is. These stay in the cartridge, so each has a check of its own.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Record {
    file: File,
    check: U32,
}

impl Record {
    /// The record of `file` that belongs `offset` bytes into the payload.
    pub fn new(file: File, offset: u32) -> Self {
        let check = offset.into();
        let line: [u8; LINE] = transmute!(Self { file, check });
        let check = checksum(&line).into();
        Self { file, check }
    }

    /// The file of the record at `offset`, on the host.
    pub fn find(payload: &[u8], offset: u32) -> Result<File, Damaged> {
        Self::read(payload.get(offset as usize..).unwrap_or_default(), offset)
    }

    /// The file of the record that starts `bytes`, which came from `offset`.
    pub fn read(bytes: &[u8], offset: u32) -> Result<File, Damaged> {
        let (Self { file, check }, _) =
            Self::read_from_prefix(bytes).or(Err(Damaged { offset }))?;
        let intact = check == Self::new(file, offset).check;
        intact.then_some(file).ok_or(Damaged { offset })
    }
}

/// Gives the parts of bundles. What it gives never depends on what it has in memory.
pub trait Store {
    /// Part number `part` of `bundle`, if there is one. It may wait for the cartridge.
    ///
    /// On the console the bytes start a cache line, and stay in RDRAM for the picture being made.
    fn get(&self, bundle: Bundle, part: u16) -> Option<&[u8]>;

    /// Where that part will be after the next [delivery](Self::deliver). Parts that are ordered
    /// together take less time, as one is unpacked while the next is read.
    fn order(&self, bundle: Bundle, part: u16) -> Option<*const [u8]> {
        self.get(bundle, part).map(core::ptr::from_ref)
    }

    /// Waits for all that have been ordered.
    fn deliver(&self) {}
}

/// Bundles that are all in memory, for previews and tests.
impl<Part: AsRef<[u8]>> Store for alloc::vec::Vec<alloc::vec::Vec<Part>> {
    fn get(&self, bundle: Bundle, part: u16) -> Option<&[u8]> {
        let parts = self.as_slice().get(usize::from(bundle.0))?;
        Some(parts.as_slice().get(usize::from(part))?.as_ref())
    }
}

/// A store with nothing in it.
impl Store for () {
    fn get(&self, _: Bundle, _: u16) -> Option<&[u8]> {
        None
    }
}
