//! The tick clock: 60 a second on every console, in step with the picture.
//!
//! NTSC and MPAL tick at each vertical blank. PAL ticks at every fifth, and the CPU's timer spaces
//! five more ticks evenly before the next.

use core::cell::Cell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use critical_section::{CriticalSection, Mutex};

use crate::interrupt::Counter;
use crate::video::signal::{PAL_CLOCK, PAL_FIELD_CLOCKS};
use crate::video::{self, Standard};
use crate::{cpu, pads};

const PAL_BLANKS: u32 = 5;
const PAL_TICKS: u32 = 6;

/// Counts from tick to tick on PAL. The other standards are within 0.2% of it.
const PERIOD: u32 = ((PAL_FIELD_CLOCKS * PAL_BLANKS / PAL_TICKS) as u64
    * cpu::COUNTS_PER_SECOND as u64
    / PAL_CLOCK as u64) as u32;

static TICKS: Counter = Counter::new();
/// When the latest tick was due.
static TICKED_AT: AtomicU32 = AtomicU32::new(0);
/// The ticks that the timer has yet to give in this round of five blanks.
static OWED: Mutex<Cell<u32>> = Mutex::new(Cell::new(0));

/// Ticks since boot.
pub fn ticks() -> u32 {
    TICKS.get()
}

/// How far it is from the latest tick to the next, from 0 to 1.
pub fn fraction() -> f32 {
    critical_section::with(|_| since_tick()).min(PERIOD) as f32 / PERIOD as f32
}

pub(crate) fn init() {
    TICKED_AT.store(cpu::count(), Relaxed);
    cancel_alarm();
}

pub(crate) fn on_blank(cs: CriticalSection<'_>) {
    if video::standard() != Standard::Pal {
        advance(cs, 1, cpu::count());
    } else if video::blanks() % PAL_BLANKS == 1 {
        let missed = OWED.borrow(cs).replace(PAL_TICKS - 1);
        advance(cs, missed + 1, cpu::count());
        cpu::set_alarm(TICKED_AT.load(Relaxed).wrapping_add(PERIOD));
    }
}

pub(crate) fn on_alarm(cs: CriticalSection<'_>) {
    let owed = OWED.borrow(cs);
    // An alarm set for a time that has passed never rings, so look again after setting it.
    while owed.get() > 0 {
        let due = TICKED_AT.load(Relaxed).wrapping_add(PERIOD);
        cpu::set_alarm(due);
        if since_tick() < PERIOD {
            return;
        }
        owed.update(|owed| owed - 1);
        advance(cs, 1, due);
    }
    cancel_alarm();
}

fn advance(cs: CriticalSection<'_>, ticks: u32, due: u32) {
    TICKED_AT.store(due, Relaxed);
    TICKS.add(cs, ticks);
    pads::poll(cs);
}

fn since_tick() -> u32 {
    cpu::count().wrapping_sub(TICKED_AT.load(Relaxed))
}

/// The timer cannot be stopped, only put off for a whole turn of the count.
fn cancel_alarm() {
    cpu::set_alarm(cpu::count().wrapping_sub(1));
}
