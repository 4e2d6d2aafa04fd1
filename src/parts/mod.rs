//! Keeps the parts of bundles that were used lately, on the console and the host alike.
//!
//! Time is counted in turns: a tick is one, and so is a picture. A part is pinned for the turn that
//! uses it, and for as long as a picture that may have used it is being drawn.
//!
//! Pinned parts cannot move, so the gaps between them may all be too small for a part that the budget
//! has room for. That one borrows from the heap, and the cache starts afresh after the turn. So what
//! fits does not depend on what came before.

mod ring;

use alloc::alloc::{alloc, dealloc, handle_alloc_error};
use alloc::boxed::Box;
use alloc::vec;
use core::alloc::Layout;
use core::cell::{Cell, RefCell};
use core::fmt::{self, Display, Formatter};
use core::ptr::NonNull;
use core::{mem, slice};

use diorama_formats::archive::{Damaged, File, LINE};
use diorama_formats::store::{Bundle, Store};
use ring::Ring;

/// The most pictures that are being drawn at once.
pub const PICTURES: usize = 2;
/// The most parts that are kept.
pub const MOST_PARTS: usize = 1280;
const SLOTS: usize = 2048;
/// The most that are unpacked together.
const ORDERS: usize = 32;
/// No bundle has the number that this would need.
const VACANT: u32 = u32::MAX;

/// Where parts come from, and who else reads them.
pub trait Source {
    /// The file that holds a part, if there is one.
    fn find(&self, bundle: Bundle, part: u16) -> Result<Option<File>, Damaged>;
    /// Fills each file's [room](File::room), which starts a cache line.
    fn unpack(&self, files: &mut [(File, &mut [u8])]) -> Result<(), Damaged>;
    /// How many of the latest pictures are still being drawn.
    fn drawing(&self) -> usize;
    /// Waits until none is.
    fn wait_for_pictures(&self);
    /// Ends the game.
    fn stop(&self, cause: &dyn Display) -> !;
}

/// The store of a running game.
pub struct Parts<S> {
    /// Open addressing: a part is in the first slot from its [`home`] that was vacant.
    slots: Box<[Cell<Slot>; SLOTS]>,
    turn: u32,
    /// The turns of the latest pictures, the newest first.
    pictures: [u32; PICTURES],
    count: Cell<usize>,
    /// How many have been read, since somebody last cleared it.
    pub reads: Cell<u32>,
    /// The bytes that the parts take, and the most that they may.
    used: Cell<usize>,
    budget: usize,
    arena: NonNull<u8>,
    ring: RefCell<Ring>,
    has_borrowed: Cell<bool>,
    /// Those whose rooms are yet to be filled.
    orders: RefCell<heapless::Vec<(File, &'static mut [u8]), ORDERS>>,
    source: S,
}

/// One line of the console's data cache.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Slot {
    key: u32,
    used_in: u32,
    bytes: NonNull<[u8]>,
}

impl Slot {
    const VACANT: Self = Self {
        key: VACANT,
        used_in: 0,
        bytes: NonNull::slice_from_raw_parts(NonNull::dangling(), 0),
    };
}

impl<S: Source> Parts<S> {
    /// Takes `bytes` of the heap for good.
    pub fn new(source: S, bytes: usize) -> Self {
        let slots = vec![Cell::new(Slot::VACANT); SLOTS].try_into().ok();
        // SAFETY: `layout` never gives a size of zero.
        let arena = NonNull::new(unsafe { alloc(layout(bytes)) });
        Self {
            slots: slots.expect("the lengths are equal"),
            turn: 0,
            pictures: [0; PICTURES],
            count: Cell::new(0),
            reads: Cell::new(0),
            used: Cell::new(0),
            budget: bytes,
            has_borrowed: Cell::new(false),
            orders: RefCell::default(),
            arena: arena.unwrap_or_else(|| handle_alloc_error(layout(bytes))),
            ring: Ring::new(bytes, MOST_PARTS).into(),
            source,
        }
    }

    /// Lets go of what only the tick has used.
    pub fn end_tick(&mut self) {
        self.deliver();
        self.turn = self.turn.wrapping_add(1);
        if self.has_borrowed.take() {
            self.clear();
        }
    }

    /// Notes that a picture has been handed over to be drawn.
    pub fn end_picture(&mut self) {
        self.pictures = [self.turn, self.pictures[0]];
        self.end_tick();
    }

    #[cold]
    fn clear(&mut self) {
        self.source.wait_for_pictures();
        for slot in self.slots.iter().map(|it| it.replace(Slot::VACANT)) {
            let start = slot.bytes.cast::<u8>();
            let offset = start.addr().get().wrapping_sub(self.arena.addr().get());
            if slot.key != VACANT && offset >= self.budget {
                // SAFETY: `borrow` gave these bytes, and neither a turn nor a picture has them now.
                unsafe { dealloc(start.as_ptr(), layout(slot.bytes.len())) };
            }
        }
        self.ring.get_mut().clear();
        (self.count, self.used) = Default::default();
    }

    /// The slot that has `key`, or else the vacant one where it belongs.
    #[inline(always)]
    fn index_of(&self, key: u32) -> usize {
        let mut index = home(key);
        while ![key, VACANT].contains(&self.slots[index].get().key) {
            index = (index + 1) % SLOTS;
        }
        index
    }

    #[inline(always)]
    fn place_of(&self, bundle: Bundle, part: u16) -> Option<NonNull<[u8]>> {
        let place = &self.slots[self.index_of(key(bundle, part))];
        if place.get().key == VACANT {
            return self.place_anew(bundle, part);
        }
        // SAFETY: nothing else refers to the slot. With that mark, its bytes stay for this turn.
        unsafe { (*place.as_ptr()).used_in = self.turn };
        Some(place.get().bytes)
    }

    #[cold]
    #[inline(never)]
    fn place_anew(&self, bundle: Bundle, part: u16) -> Option<NonNull<[u8]>> {
        let found = self.source.find(bundle, part);
        let file = found.unwrap_or_else(|damage| self.source.stop(&damage))?;
        let key = key(bundle, part);
        let start = self.make_room(key, layout(file.len())).unwrap_or_else(|| {
            self.source.stop(&Full {
                wanted: file.len(),
                parts: self.count.get(),
                used: self.used.get(),
                budget: self.budget,
            })
        });
        if self.orders.borrow().is_full() {
            self.deliver();
        }
        // SAFETY: this much has just been allocated. It is delivered before it is lent or the turn
        // ends, and `unpack` writes it before reading.
        let room = unsafe { slice::from_raw_parts_mut(start.as_ptr(), file.room()) };
        self.orders.borrow_mut().extend([(file, room)]);
        let bytes = NonNull::slice_from_raw_parts(start, file.len());
        self.slots[self.index_of(key)].set(Slot {
            key,
            used_in: self.turn,
            bytes,
        });
        self.count.update(|count| count + 1);
        self.reads.update(|reads| reads.wrapping_add(1));
        self.used.update(|used| used + layout(file.len()).size());
        Some(bytes)
    }

    #[cold]
    #[inline(never)]
    fn deliver_if_awaited(&self, start: *const u8) {
        if self.orders.borrow().iter().any(|it| it.1.as_ptr() == start) {
            self.deliver();
        }
    }

    fn make_room(&self, key: u32, room: Layout) -> Option<NonNull<u8>> {
        let oldest = self.pictures[..self.source.drawing()].last();
        let pinned = oldest.map_or(0, |&turn| self.age(turn));
        let after_pictures = || {
            self.source.wait_for_pictures();
            self.sweep(key, room, 0)
        };
        (self.sweep(key, room, pinned))
            .or_else(after_pictures)
            .or_else(|| self.borrow(room))
    }

    /// Allocates in place of parts that are unused since the hand last passed, and for more than
    /// `pinned` turns. So a second lap spares only those that are pinned.
    fn sweep(&self, key: u32, room: Layout, pinned: u32) -> Option<NonNull<u8>> {
        let mut ring = self.ring.borrow_mut();
        for _ in 0..=2 * ring.lap() {
            if self.can_afford(room)
                && let Some(start) = ring.take(key, room.size(), self.turn)
            {
                // SAFETY: the ring is as large as the arena.
                return Some(unsafe { self.arena.add(start) });
            }
            ring.step(self.turn, |tenant| {
                let idle = self.age(self.slots[self.index_of(tenant.key)].get().used_in);
                let leaves = idle > pinned && idle >= self.age(tenant.passed_in);
                if leaves {
                    self.evict(tenant.key);
                }
                leaves
            });
        }
        None
    }

    fn age(&self, turn: u32) -> u32 {
        self.turn.wrapping_sub(turn)
    }

    fn can_afford(&self, room: Layout) -> bool {
        self.count.get() < MOST_PARTS && self.used.get() + room.size() <= self.budget
    }

    fn borrow(&self, room: Layout) -> Option<NonNull<u8>> {
        self.can_afford(room).then_some(())?;
        self.has_borrowed.set(true);
        // SAFETY: `layout` never gives a size of zero.
        NonNull::new(unsafe { alloc(room) })
    }

    /// Forgets a part of the arena. It was last lent in a turn that has ended, which takes
    /// `&mut self`, and no picture that is being drawn is that old.
    fn evict(&self, key: u32) {
        let mut gap = self.index_of(key);
        let room = layout(self.slots[gap].get().bytes.len());
        self.count.update(|count| count - 1);
        self.used.update(|used| used - room.size());
        // Those that had to pass this slot move up, or a search would stop short of them.
        let mut index = gap;
        loop {
            index = (index + 1) % SLOTS;
            let slot = self.slots[index].get();
            if slot.key == VACANT {
                return self.slots[gap].set(slot);
            }
            if index.wrapping_sub(home(slot.key)) % SLOTS >= index.wrapping_sub(gap) % SLOTS {
                self.slots[mem::replace(&mut gap, index)].set(slot);
            }
        }
    }
}

impl<S: Source> Store for Parts<S> {
    fn get(&self, bundle: Bundle, part: u16) -> Option<&[u8]> {
        let bytes = self.place_of(bundle, part)?;
        if !self.orders.borrow().is_empty() {
            self.deliver_if_awaited(bytes.as_ptr().cast());
        }
        // SAFETY: they have been delivered, and stay for this turn.
        Some(unsafe { bytes.as_ref() })
    }

    fn order(&self, bundle: Bundle, part: u16) -> Option<*const [u8]> {
        Some(self.place_of(bundle, part)?.as_ptr())
    }

    fn deliver(&self) {
        let mut orders = self.orders.borrow_mut();
        if !orders.is_empty() {
            (self.source.unpack(&mut orders)).unwrap_or_else(|damage| self.source.stop(&damage));
            orders.clear();
        }
    }
}

fn key(bundle: Bundle, part: u16) -> u32 {
    u32::from(bundle.0) << 16 | u32::from(part)
}

fn home(key: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B9) >> (u32::BITS - SLOTS.ilog2())) as usize
}

fn layout(len: usize) -> Layout {
    let lines = Layout::from_size_align(len.max(1), LINE);
    lines.expect("a part is small").pad_to_align()
}

/// One tick or one picture uses more than there is room for.
struct Full {
    wanted: usize,
    parts: usize,
    used: usize,
    budget: usize,
}

impl Display for Full {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "too much is shown at once: the cache of sprites, images and messages has no room for \
             {} more bytes. This frame already uses {} KiB of its {}, in {} parts of at most \
             {MOST_PARTS}. Show fewer different ones together, or make them smaller",
            self.wanted,
            self.used.div_ceil(1024),
            self.budget / 1024,
            self.parts,
        )
    }
}

#[cfg(test)]
mod tests;
