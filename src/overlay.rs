//! Loading code from the cartridge into the map overlay region.

use core::ptr::NonNull;

use crate::cache;
use crate::cartridge::{self, Extent, Transfer};
use crate::dma::Buffer;

unsafe extern "C" {
    static __map_start: u8;
    static __map_end: u8;
}

/// An overlay on its way in.
#[must_use]
pub struct Loading(Transfer);

/// Starts loading `image` over whichever overlay is in the region.
///
/// # Safety
/// Nothing of the old overlay may be used again, and no other [`Loading`] may exist.
///
/// # Panics
/// If the image is larger than the region.
#[track_caller]
pub unsafe fn load(image: Extent) -> Loading {
    let room = (&raw const __map_end).addr() - region().addr().get();
    // SAFETY: the linker script keeps the region for overlays, and the caller has left it.
    let buffer = unsafe { Buffer::from_raw(region(), image.len().min(room)) };
    Loading(cartridge::read(image, buffer))
}

impl Loading {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    /// The overlay's first byte, which is its header, once its code can run.
    pub fn wait(self) -> NonNull<u8> {
        cache::forget_instructions(NonNull::from(&*self.0.wait()));
        region()
    }
}

fn region() -> NonNull<u8> {
    let start = (&raw const __map_start).addr();
    NonNull::new(core::ptr::with_exposed_provenance_mut(start)).expect("the region is in RDRAM")
}
