//! The memory that holds the loaded map, and the transfers that fill it.

use core::ptr::NonNull;

use diorama_engine::{LoadedMap, MapCode};
use diorama_formats::Malformed;
use diorama_formats::layout::Layout;
use diorama_formats::rom::{self, Directory, File};

use crate::cartridge::{self, Extent, Transfer};
use crate::dma::Buffer;
use crate::overlay;

/// Where `file` is on the cartridge.
pub fn extent(file: &File) -> Extent {
    cartridge::payload().slice(file.offset.get(), file.length.get())
}

/// The bytes of the game's [`Directory`].
pub fn load_directory() -> Result<Buffer, Malformed> {
    let start = |length: usize| cartridge::load(cartridge::payload().slice(0, length as u32));
    Ok(start(Directory::length(&start(size_of::<rom::Header>()))?))
}

/// Memory for the assets of any map of `directory`.
pub fn map_memory(directory: &Directory) -> Buffer {
    let lengths = directory.maps.iter().map(|map| map.assets.range().len());
    Buffer::new(lengths.max().unwrap_or(0))
}

/// A map on its way in.
pub struct Loading {
    files: rom::Map,
    code: overlay::Loading,
    assets: Transfer,
}

impl Loading {
    /// Starts loading the map that has `files`, with its assets going to `memory`.
    ///
    /// # Safety
    /// Nothing of the last map's overlay may be used again.
    pub unsafe fn start(files: rom::Map, memory: Buffer) -> Self {
        // SAFETY: the caller has left the old overlay, and `memory` is in no other `Loading`.
        let code = unsafe { overlay::load(extent(&files.overlay)) };
        let assets = cartridge::read(extent(&files.assets), memory);
        Self {
            files,
            code,
            assets,
        }
    }

    /// The map, once it is all there.
    pub fn wait(self) -> Loaded {
        Loaded {
            files: self.files,
            code: self.code.wait().cast(),
            assets: self.assets.wait(),
        }
    }
}

/// A map in memory.
pub struct Loaded {
    files: rom::Map,
    code: NonNull<MapCode>,
    assets: Buffer,
}

impl Loaded {
    /// What the engine needs of it, and its scenery.
    pub fn parts(&self) -> Result<(LoadedMap<'_>, &[u8]), Malformed> {
        let (layout, scenery) = self.files.split(&self.assets)?;
        // SAFETY: the build puts a `MapCode` first in every map's overlay. It stays until the next
        // `Loading::start`, whose caller vouches that this reference is no longer used.
        let code = unsafe { self.code.as_ref() };
        Ok((
            LoadedMap {
                code,
                layout: Layout::read(layout)?,
            },
            scenery,
        ))
    }

    /// Gives up the map, for its memory.
    pub fn into_memory(self) -> Buffer {
        self.assets
    }
}
