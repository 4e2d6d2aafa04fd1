//! Device registers. Anything but an uncached 32-bit access can freeze the console.

use core::ptr::with_exposed_provenance_mut;

/// One word of a device.
#[derive(Clone, Copy)]
pub(crate) struct Register(u32);

impl Register {
    /// The word at `address`, which is in the uncached segment and past RDRAM.
    pub(crate) const fn at(address: u32) -> Self {
        assert!(matches!(address, 0xA400_0000..0xC000_0000) && address.is_multiple_of(4));
        Self(address)
    }

    /// The register `words` further on.
    pub(crate) const fn offset(self, words: usize) -> Self {
        Self::at(self.0 + 4 * words as u32)
    }

    pub(crate) fn read(self) -> u32 {
        // SAFETY: `at` has checked that this is an aligned word outside Rust's memory.
        unsafe { self.pointer().read_volatile() }
    }

    pub(crate) fn write(self, value: u32) {
        // SAFETY: as for `read`.
        unsafe { self.pointer().write_volatile(value) }
    }

    fn pointer(self) -> *mut u32 {
        with_exposed_provenance_mut(self.0 as usize)
    }
}
