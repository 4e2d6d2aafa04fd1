//! The directory of a game's assets and overlays, which starts the ROM's payload.

use zerocopy::big_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

pub use crate::archive::File;
use crate::archive::{Damaged, LINE, checksum};
use crate::sound::{Catalogue, Patch, Song, Sound};
use crate::store::{Bundle, Record};
use crate::{Malformed, Table};

/// The memory for the scenery and layout of the loaded map, in bytes.
pub const MAP_MEMORY: usize = 768 * 1024;
/// The most that the heap holds besides assets, in bytes: the engine's tables and the queues.
/// `xtask/tests/cast.rs` measures them on the console.
pub const ENGINE_MEMORY: usize = 832 * 1024;
/// The same for sound: the mixer's memory, and 16 KiB for the conductor and the songs that it puts aside.
pub const SOUND_MEMORY: usize = size_of::<crate::mixer::Memory>() + 16 * 1024;

const DAMAGED: Damaged = Damaged { offset: 0 };

/// The first [`LINE`] of the payload, which vouches for the rest of the directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Seal {
    /// The length of the directory in whole lines' bytes: this seal, the [`Header`] and its tables.
    length: U32,
    /// The checksum of all that follows the seal.
    check: U32,
    /// The complements of both, so that the length is known to be good before it is used.
    complements: [U32; 2],
}

impl Seal {
    /// The seal that belongs in the first line of `directory`.
    pub fn of(directory: &[u8]) -> Self {
        Self::new(directory.len() as u32, checksum(&directory[LINE..]))
    }

    fn new(length: u32, check: u32) -> Self {
        Self {
            length: length.into(),
            check: check.into(),
            complements: [!length, !check].map(U32::new),
        }
    }
}

/// The start of the payload.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Header {
    /// Checks the rest.
    pub seal: Seal,
    /// Index of the map on which the game starts.
    pub start_map: U16,
    /// Index of the entry of that map.
    pub start_entry: U16,
    /// The fight that comes before that map is seen, or zero.
    pub start_fight: U32,
    /// Index of the overlay of the screen that comes before that map, or zero.
    pub start_screen: U32,
    /// Its [`Prelude`](crate::dev::Prelude), if it has one.
    pub prelude: Table<u8>,
    /// In the order of the game's overlays.
    pub overlays: Table<Overlay>,
    /// In the order of the game's maps, and then of its stages.
    pub maps: Table<Map>,
    /// Where the [`Record`]s of each bundle begin in the payload, and then where the last end.
    pub bundles: Table<U32>,
    /// The first table of the [`Catalogue`].
    pub sounds: Table<Sound>,
    /// The second.
    pub songs: Table<Song>,
    /// The third.
    pub patches: Table<Patch>,
    /// Where the [reels](crate::sound::Reel) begin in the payload, which they end.
    pub reels: U32,
}

/// Code, scripts and constants that are loaded together.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Overlay {
    /// Its bytes.
    pub file: File,
    /// Where they run.
    pub address: U32,
}

/// The assets of one map.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Map {
    /// Its [layout](crate::layout) and then its [scenery](crate::scenery), which load as one.
    pub assets: File,
    /// The length of the layout.
    pub layout_length: U32,
}

impl Map {
    /// The layout and the scenery in `assets`, which may have spare bytes at its end.
    pub fn split<'a>(&self, assets: &'a [u8]) -> Result<(&'a [u8], &'a [u8]), Malformed> {
        let assets = assets.get(..self.assets.len());
        let parts = assets.and_then(|it| it.split_at_checked(self.layout_length.get() as usize));
        parts.ok_or(Malformed)
    }
}

/// The directory, read in place.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the tables of `Header`")]
pub struct Directory<'a> {
    pub header: &'a Header,
    pub prelude: &'a [u8],
    pub overlays: &'a [Overlay],
    pub maps: &'a [Map],
    pub bundles: &'a [U32],
    pub catalogue: Catalogue<'a>,
}

impl<'a> Directory<'a> {
    /// How much of the payload [`Self::read`] needs, given at least its [`Seal`].
    pub fn length(payload: &[u8]) -> Result<usize, Damaged> {
        let (seal, _) = Seal::read_from_prefix(payload).map_err(|_| DAMAGED)?;
        let whole = seal == Seal::new(seal.length.get(), seal.check.get());
        whole.then_some(seal.length.get() as usize).ok_or(DAMAGED)
    }

    /// The memory for maps' assets: room for the two largest, or the whole budget if that is less.
    pub fn map_memory(&self) -> usize {
        let rooms = self.maps.iter().map(|map| map.assets.room());
        let (largest, second) = rooms.fold((0, 0), |(largest, second), room| {
            (room.max(largest), room.min(largest).max(second))
        });
        (largest + second).min(MAP_MEMORY)
    }

    /// Where in the payload the [`Record`] of a part is, if there is such a part.
    pub fn record(&self, bundle: Bundle, part: u16) -> Option<u32> {
        let [start, end] = self.bundles.get(bundle.0.into()..)?.first_chunk()?;
        let offset = start.get() + u32::from(part) * size_of::<Record>() as u32;
        (offset < end.get()).then_some(offset)
    }

    /// Every file that it lists itself: the overlays, then the maps.
    pub fn files(&self) -> impl Iterator<Item = File> + use<'a> {
        let overlays = self.overlays.iter().map(|overlay| overlay.file);
        let maps = self.maps.iter().map(|map| map.assets);
        overlays.chain(maps)
    }

    /// Where each [`Record`] is, bundle by bundle.
    pub fn records(&self) -> impl Iterator<Item = u32> + use<> {
        let ends = [self.bundles.first(), self.bundles.last()];
        let [start, end] = ends.map(|end| end.map_or(0, |end| end.get()));
        (start..end).step_by(size_of::<Record>())
    }

    /// Checks the directory at the start of `payload`, and finds its tables.
    pub fn read(payload: &'a [u8]) -> Result<Self, Damaged> {
        let bytes = payload.get(..Self::length(payload)?).ok_or(DAMAGED)?;
        let (header, _) = Header::ref_from_prefix(bytes).map_err(|_| DAMAGED)?;
        if header.seal != Seal::of(bytes) {
            return Err(DAMAGED);
        }
        Ok(Self {
            header,
            prelude: header.prelude.read(bytes).or(Err(DAMAGED))?,
            overlays: header.overlays.read(bytes).or(Err(DAMAGED))?,
            maps: header.maps.read(bytes).or(Err(DAMAGED))?,
            bundles: header.bundles.read(bytes).or(Err(DAMAGED))?,
            catalogue: Catalogue {
                sounds: header.sounds.read(bytes).or(Err(DAMAGED))?,
                songs: header.songs.read(bytes).or(Err(DAMAGED))?,
                patches: header.patches.read(bytes).or(Err(DAMAGED))?,
            },
        })
    }
}
