//! The picture: three framebuffers that change places only in the vertical blank, and depth.

pub(crate) mod signal;

use core::cell::RefCell;
use core::mem::ManuallyDrop;
use core::ptr::with_exposed_provenance_mut;

use critical_section::{CriticalSection, Mutex};
use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
pub use signal::{Standard, standard};

use crate::interrupt::Counter;
use crate::{boot, dma};

/// A framebuffer's rows, top first, of RGBA 5551 pixels.
pub type Pixels = [[u16; SCREEN_WIDTH as usize]; SCREEN_HEIGHT as usize];

unsafe extern "C" {
    static __colour_start: u8;
    static __depth_start: u8;
}

struct Chain {
    free: [bool; 3],
    /// Finished, and waiting for the blank.
    next: Option<usize>,
    shown: Option<usize>,
}

static CHAIN: Mutex<RefCell<Chain>> = Mutex::new(RefCell::new(Chain {
    free: [true; 3],
    next: None,
    shown: None,
}));
static BLANKS: Counter = Counter::new();

/// A framebuffer to draw in. It holds an old picture. Dropping it gives it back unseen.
#[must_use]
pub struct Frame(usize);

/// A framebuffer that is neither shown, waiting to be, nor being drawn, if there is one.
pub fn acquire() -> Option<Frame> {
    critical_section::with(|cs| {
        let free = &mut CHAIN.borrow_ref_mut(cs).free;
        let index = free.iter().position(|&free| free)?;
        free[index] = false;
        Some(Frame(index))
    })
}

impl Frame {
    /// Its address for the RDP, a multiple of 64.
    pub fn physical(&self) -> u32 {
        colour(self.0)
    }

    /// Its pixels, for the CPU. They are not cached.
    pub fn pixels(&mut self) -> &mut Pixels {
        // SAFETY: a frame is the only owner of its buffer.
        unsafe { &mut *with_exposed_provenance_mut(0xA000_0000 | self.physical() as usize) }
    }

    /// Shows it from the next vertical blank, in place of any frame that is still waiting.
    /// An interrupt handler can call this.
    pub fn present(self) {
        let index = ManuallyDrop::new(self).0;
        let skipped = critical_section::with(|cs| CHAIN.borrow_ref_mut(cs).next.replace(index));
        drop(skipped.map(Frame));
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        critical_section::with(|cs| CHAIN.borrow_ref_mut(cs).free[self.0] = true);
    }
}

/// The depth buffer's address for the RDP, a multiple of 64.
pub fn depth() -> u32 {
    dma::physical(&raw const __depth_start)
}

/// The physical address of the picture on the television, once there is one.
pub fn shown() -> Option<u32> {
    critical_section::with(|cs| CHAIN.borrow_ref(cs).shown).map(colour)
}

/// Vertical blanks since boot.
pub fn blanks() -> u32 {
    BLANKS.get()
}

pub(crate) fn init() {
    signal::start();
}

pub(crate) fn on_blank(cs: CriticalSection<'_>) {
    BLANKS.add(cs, 1);
    let mut chain = CHAIN.borrow_ref_mut(cs);
    // A long critical section can delay this into the picture, where a flip would tear it.
    if let Some(next) = chain.next.take_if(|_| signal::in_blank()) {
        signal::show(colour(next));
        crate::harness::film(colour(next), size_of::<Pixels>());
        match chain.shown.replace(next) {
            Some(old) => chain.free[old] = true,
            None => boot::first_picture_shown(),
        }
    }
}

/// Shows a framebuffer at once, whatever state the video was in, and gives it to draw in.
///
/// # Safety
/// Nothing else may use a framebuffer ever again, and this one must not be given back.
pub(crate) unsafe fn seize() -> Frame {
    signal::start();
    signal::show(colour(0));
    Frame(0)
}

fn colour(index: usize) -> u32 {
    dma::physical(&raw const __colour_start) + (index * size_of::<Pixels>()) as u32
}
