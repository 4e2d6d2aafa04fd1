//! The directory of a game's assets and overlays, which starts the ROM's payload.

use core::ops::Range;

use zerocopy::big_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Malformed, Table};

/// Every file starts at a multiple of this: one line of the console's cache.
pub const ALIGNMENT: usize = 16;
/// The memory for the scenery and layout of the loaded map, in bytes.
pub const MAP_MEMORY: usize = 768 * 1024;
/// The memory for all sprites, in bytes.
pub const SPRITE_MEMORY: usize = 384 * 1024;

/// The start of the payload.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Header {
    /// The length of the directory: this header and its tables.
    pub length: U32,
    /// Index of the map on which the game starts.
    pub start_map: U16,
    /// Index of the entry of that map.
    pub start_entry: U16,
    /// In the order of the game's maps.
    pub maps: Table<Map>,
    /// In the order of the game's sprites.
    pub sprites: Table<File>,
}

/// The files of one map.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Map {
    /// Its scripts and natives.
    pub overlay: File,
    /// Its [layout](crate::layout) and then its [scenery](crate::scenery), which load as one.
    pub assets: File,
    /// The length of the layout.
    pub layout_length: U32,
}

impl Map {
    /// The layout and the scenery in `assets`, which may have spare bytes at its end.
    pub fn split<'a>(&self, assets: &'a [u8]) -> Result<(&'a [u8], &'a [u8]), Malformed> {
        let assets = assets.get(..self.assets.length.get() as usize);
        let parts = assets.and_then(|it| it.split_at_checked(self.layout_length.get() as usize));
        parts.ok_or(Malformed)
    }
}

/// A stretch of the payload.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct File {
    /// Bytes from the start of the payload.
    pub offset: U32,
    /// Its length in bytes.
    pub length: U32,
}

impl File {
    /// Its bytes' indices in the payload.
    pub fn range(&self) -> Range<usize> {
        let start = self.offset.get() as usize;
        start..start + self.length.get() as usize
    }
}

/// The directory, read in place.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the tables of `Header`")]
pub struct Directory<'a> {
    pub header: &'a Header,
    pub maps: &'a [Map],
    pub sprites: &'a [File],
}

impl<'a> Directory<'a> {
    /// How much of the payload [`Self::read`] needs, given at least its [`Header`].
    pub fn length(payload: &[u8]) -> Result<usize, Malformed> {
        let (header, _) = Header::ref_from_prefix(payload).map_err(|_| Malformed)?;
        Ok(header.length.get() as usize)
    }

    /// Finds the tables at the start of `payload`.
    pub fn read(payload: &'a [u8]) -> Result<Self, Malformed> {
        let (header, _) = Header::ref_from_prefix(payload).map_err(|_| Malformed)?;
        Ok(Self {
            header,
            maps: header.maps.read(payload)?,
            sprites: header.sprites.read(payload)?,
        })
    }
}
