//! The directory, the source of parts, and the memory that holds maps' assets.

use alloc::boxed::Box;
use core::cell::RefCell;
use core::fmt::Display;
use core::ops::Range;
use core::ptr::NonNull;

use diorama_engine::{Bundle, Map};
use diorama_formats::layout::Layout;
use diorama_formats::rom::{self, Directory, Seal};

use crate::dma::Buffer;
use crate::load::{Damaged, File, Loader, Part, Reader};
use crate::parts::{self, Source};
use crate::{cartridge, crash, harness, interrupt, rsp};

/// Reads and checks the game's directory, which stays in memory for good.
pub fn load_directory() -> Result<Directory<'static>, Damaged> {
    let start = |length: usize| {
        let extent = cartridge::payload().get(0, length as u32);
        extent.map(cartridge::load).ok_or(Damaged { offset: 0 })
    };
    let bytes = start(Directory::length(&start(size_of::<Seal>())?)?)?;
    Directory::read(Box::leak(Box::new(bytes)))
}

/// The parts of bundles as the console has them: from the cartridge, and read by the RCP too.
pub struct Cartridge<'a> {
    directory: Directory<'a>,
    reader: RefCell<Reader>,
}

const _: () = assert!(rsp::CAPACITY <= parts::PICTURES);

impl<'a> Cartridge<'a> {
    /// Takes its buffers from the heap.
    pub fn new(directory: Directory<'a>) -> Self {
        let reader = RefCell::default();
        Self { directory, reader }
    }
}

impl Source for Cartridge<'_> {
    fn find(&self, bundle: Bundle, part: u16) -> Result<Option<File>, Damaged> {
        let record = self.directory.record(bundle, part);
        record
            .map(|at| self.reader.borrow_mut().find(at))
            .transpose()
    }

    fn unpack(&self, files: &mut [(File, &mut [u8])]) -> Result<(), Damaged> {
        self.reader.borrow_mut().unpack(files)?;
        files
            .iter()
            .for_each(|(_, room)| harness::note_loaded(room));
        Ok(())
    }

    fn drawing(&self) -> usize {
        rsp::pending()
    }

    fn wait_for_pictures(&self) {
        interrupt::wait_until(|| rsp::pending() == 0);
    }

    fn stop(&self, cause: &dyn Display) -> ! {
        crash::fault(format_args!("{cause}"))
    }
}

/// The assets of the current map, and as much of the next map's as fits beside them.
///
/// Consecutive maps lie at opposite ends of one arena, which is never freed.
pub struct MapAssets<'a> {
    maps: &'a [rom::Map],
    arena: NonNull<[u8]>,
    current: Option<Placed>,
    /// A map of which all is queued that does not overlap the current one.
    next: Option<Placed>,
}

#[derive(Clone)]
struct Placed {
    map: Map,
    /// Its part of the arena.
    bytes: Range<usize>,
}

impl<'a> MapAssets<'a> {
    /// Takes its arena from the heap.
    pub fn new(directory: &Directory<'a>) -> Self {
        Self {
            maps: directory.maps,
            arena: Buffer::new(directory.map_memory()).leak(),
            current: None,
            next: None,
        }
    }

    /// Queues all of `map` that leaves the current map whole. Asking again does nothing.
    pub fn prefetch(&mut self, map: Map, loader: &mut Loader) {
        let mut known = self.current.iter().chain(&self.next);
        if known.any(|placed| placed.map == map) {
            return;
        }
        let room = self.files(map).assets.room();
        let start = match &self.current {
            Some(current) if current.bytes.start == 0 => self.arena.len() - room,
            _ => 0,
        };
        let bytes = start..start + room;
        let next = Placed { map, bytes };
        self.queue(&next, Part::Outside(self.overlap(&next)), loader);
        self.next = Some(next);
    }

    /// Makes `map` the current one, and queues the rest of it. The RCP must have finished with the
    /// old map's scenery.
    pub fn load(&mut self, map: Map, loader: &mut Loader) {
        self.prefetch(map, loader);
        if let Some(next) = self.next.take_if(|next| next.map == map) {
            let overlap = self.overlap(&next);
            if !overlap.is_empty() {
                self.queue(&next, Part::Touching(overlap), loader);
            }
            // What is left of the old one stays, so the way back from a battle loads little or nothing.
            self.next = self.current.replace(next);
        }
    }

    /// The current map's. The loader must have finished since [`load`](Self::load).
    pub fn layout(&self) -> Layout<'_> {
        Layout::read(self.parts().0).expect("the checksums vouch for the map")
    }

    /// The same.
    pub fn scenery(&self) -> &[u8] {
        self.parts().1
    }

    fn parts(&self) -> (&[u8], &[u8]) {
        let current = self.current.as_ref().expect("a map has been loaded");
        let assets = NonNull::slice_from_raw_parts(self.start(current), current.bytes.len());
        // SAFETY: only `load` has these bytes written, and it cannot be called during this borrow.
        let parts = self.files(current.map).split(unsafe { assets.as_ref() });
        parts.expect("the checksums vouch for the map")
    }

    fn files(&self, map: Map) -> &rom::Map {
        &self.maps[usize::from(map.0)]
    }

    fn start(&self, placed: &Placed) -> NonNull<u8> {
        // SAFETY: the arena is as large as any map, and each is placed against one of its ends.
        unsafe { self.arena.cast().add(placed.bytes.start) }
    }

    /// The bytes of `next`'s file whose place the current map has.
    fn overlap(&self, next: &Placed) -> Range<usize> {
        let taken = self.current.as_ref().map_or(0..0, |it| it.bytes.clone());
        let in_file = |edge: usize| edge.clamp(next.bytes.start, next.bytes.end) - next.bytes.start;
        in_file(taken.start)..in_file(taken.end)
    }

    fn queue(&self, placed: &Placed, part: Part, loader: &mut Loader) {
        // SAFETY: the arena lasts for ever, and `parts` lends none of this part.
        unsafe { loader.queue_part(self.files(placed.map).assets, self.start(placed), part) }
    }
}
