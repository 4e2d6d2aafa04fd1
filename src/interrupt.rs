//! Interrupts: who handles each, critical sections, and waiting.
//!
//! Handlers do not nest. Each runs in a critical section, its interrupt already acknowledged.

use core::cell::Cell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub use critical_section::CriticalSection;
use critical_section::Mutex;

use crate::mmio::Register;
use crate::watchdog::{self, Part};
use crate::{cartridge, clock, cpu, harness, log, pads, reset, video};

const MI_INTERRUPT: Register = Register::at(0xA430_0008);
const MI_MASK: Register = Register::at(0xA430_000C);

const CAUSE_RCP: u32 = 1 << 10;
const CAUSE_RESET: u32 = 1 << 12;
const CAUSE_TIMER: u32 = 1 << 15;

/// A part of the RCP whose interrupt the kernel leaves to another module.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The RSP has raised its interrupt, or met a `break`.
    Sp = 0,
    /// The audio interface has begun a buffer.
    Ai = 2,
    /// The RDP has passed a full sync.
    Dp = 5,
}

const SERIAL: usize = 1;
const VIDEO: usize = 3;
const PERIPHERAL: usize = 4;

/// The write that withdraws each source's interrupt, in the order of the mask's bits.
const ACKNOWLEDGE: [(Register, u32); 6] = [
    (Register::at(0xA404_0010), 1 << 3),
    (Register::at(0xA480_0018), 0),
    (Register::at(0xA450_000C), 0),
    (Register::at(0xA440_0010), 0),
    (Register::at(0xA460_0010), 1 << 1),
    (Register::at(0xA430_0000), 1 << 11),
];

/// What runs at an interrupt.
pub type Handler = fn(CriticalSection<'_>);

static HANDLERS: Mutex<[Cell<Option<Handler>>; 6]> = Mutex::new([const { Cell::new(None) }; 6]);

/// Runs `handler` at each interrupt that `source` raises from now on.
pub fn set_handler(source: Source, handler: Handler) {
    install(source as usize, handler);
}

/// Idles until `poll` gives something.
///
/// # Panics
/// In a handler or a critical section, if it has to wait: no interrupt could end the wait.
#[track_caller]
pub fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    loop {
        if let Some(result) = poll() {
            return result;
        }
        assert!(
            cpu::status() & cpu::INTERRUPTS_ENABLED != 0,
            "waiting for an interrupt while interrupts are off"
        );
    }
}

/// Idles until `condition` holds. See [`wait_for`].
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    wait_for(|| condition().then_some(()));
}

/// A number that handlers advance and anyone reads. It does without `ll` and `sc`, which cen64 lacks.
pub(crate) struct Counter(AtomicU32);

impl Counter {
    pub(crate) const fn new() -> Self {
        Self(AtomicU32::new(0))
    }

    pub(crate) fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    pub(crate) fn add(&self, _: CriticalSection<'_>, amount: u32) {
        self.0.store(self.get().wrapping_add(amount), Relaxed);
    }
}

pub(crate) fn init() {
    watchdog::watch(Part::Joybus);
    install(SERIAL, |cs| {
        watchdog::watch(Part::Joybus);
        pads::on_transfer(cs);
    });
    install(PERIPHERAL, cartridge::on_transfer);
    install(VIDEO, |cs| {
        video::on_blank(cs);
        clock::on_blank(cs);
        watchdog::on_blank(cs);
        log::on_blank(cs);
    });
}

fn install(source: usize, handler: Handler) {
    critical_section::with(|cs| {
        HANDLERS.borrow(cs)[source].set(Some(handler));
        acknowledge(source);
        MI_MASK.write(2 << (2 * source));
    });
}

fn acknowledge(source: usize) {
    let (register, value) = ACKNOWLEDGE[source];
    register.write(value);
}

pub(crate) fn dispatch(cs: CriticalSection<'_>, cause: u32) {
    if cause & CAUSE_RESET != 0 {
        reset::prepare();
    }
    if cause & CAUSE_TIMER != 0 {
        clock::on_alarm(cs);
        harness::sample(cpu::interrupted_at());
    }
    if cause & CAUSE_RCP != 0 {
        let relayed = u32::from(cartridge::urgent::is_relaying()) << PERIPHERAL;
        let pending = MI_INTERRUPT.read() & !relayed;
        for (source, handler) in HANDLERS.borrow(cs).iter().enumerate() {
            if let Some(handler) = handler.get().filter(|_| pending >> source & 1 != 0) {
                acknowledge(source);
                handler(cs);
            }
        }
    }
}

struct SingleCore;
critical_section::set_impl!(SingleCore);

// SAFETY: there is one core, so nothing else runs while interrupts are off.
unsafe impl critical_section::Impl for SingleCore {
    unsafe fn acquire() -> bool {
        cpu::disable_interrupts()
    }

    unsafe fn release(were_enabled: bool) {
        if were_enabled {
            // SAFETY: the section that is ending is the outermost.
            unsafe { cpu::enable_interrupts() }
        }
    }
}
