//! Finds textures and palettes. A picture uses a few many times, and the store is slower to ask.

use core::cell::Cell;

use diorama_formats::store::{Bundle, Store};

use crate::List;
use crate::list::Locator;

const SLOTS: usize = 64;

/// The [packages](diorama_formats::tmem::package) of one picture.
pub(crate) struct Packages<'a> {
    store: &'a dyn Store,
    locator: Locator<'a>,
    /// The key and the address of the last that fell in each slot.
    recent: [Cell<(u32, u32)>; SLOTS],
}

impl<'a> Packages<'a> {
    pub(crate) fn new<'list: 'a>(store: &'a dyn Store, list: &List<'list>) -> Self {
        Self {
            store,
            locator: list.locator,
            recent: [const { Cell::new((0, 0)) }; _],
        }
    }

    /// Where the RSP finds a part, if there is one.
    #[inline(always)]
    pub(crate) fn address(&self, bundle: Bundle, part: u16) -> Option<u32> {
        // It is never zero, as no bundle has the greatest number.
        let key = !(u32::from(bundle.0) << u16::BITS | u32::from(part));
        let slot = &self.recent[(usize::from(bundle.0) * 9 + usize::from(part)) % SLOTS];
        if slot.get().0 != key {
            slot.set((key, self.find(bundle, part)?));
        }
        Some(slot.get().1)
    }

    #[cold]
    #[inline(never)]
    fn find(&self, bundle: Bundle, part: u16) -> Option<u32> {
        Some(self.locator.locate(self.store.order(bundle, part)?))
    }
}
