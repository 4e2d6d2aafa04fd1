//! Reading small files at once, ahead of what the game's loader has queued.

use core::ptr::NonNull;

use diorama_formats::store::Record;

use super::{Damaged, File, Loader};
use crate::cartridge::{self, Class};
use crate::dma::Buffer;

/// Reads the parts of bundles. They go after audio's reads, and ahead of any [`Loader`]'s.
pub struct Reader {
    loader: Loader,
    record: Option<Buffer>,
}

impl Reader {
    /// Takes its buffers from the heap.
    pub fn new() -> Self {
        Self {
            // One chunk is read while another is unpacked.
            loader: Loader::of_class(Class::Prompt, 2),
            record: Some(Buffer::new(size_of::<Record>())),
        }
    }

    /// The file of the [`Record`] that is `offset` bytes into the payload.
    pub fn find(&mut self, offset: u32) -> Result<File, Damaged> {
        let extent = self.loader.payload.get(offset, size_of::<Record>() as u32);
        let extent = extent.ok_or(Damaged { offset })?;
        let buffer = self.record.take().expect("each read gives it back");
        let bytes = cartridge::read_to(Class::Prompt, extent, buffer, 0).wait();
        Record::read(self.record.insert(bytes), offset)
    }

    /// Unpacks files, and writes them back to RDRAM.
    ///
    /// # Panics
    /// Unless each goes to its room, which starts a cache line.
    pub fn unpack(&mut self, files: &mut [(File, &mut [u8])]) -> Result<(), Damaged> {
        for (file, to) in files {
            assert!(to.len() == file.room());
            // SAFETY: the room is borrowed until the queue is empty, as it is after damage too.
            unsafe { self.loader.queue(*file, NonNull::from(&mut **to).cast()) };
        }
        self.loader.finish()
    }
}

impl Default for Reader {
    fn default() -> Self {
        Self::new()
    }
}
