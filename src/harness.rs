//! The console's half of a test run: it follows the runner's plan and hands back memory.
//!
//! The same ROM is played and tested. Without a plan, which only the runner's copy has, everything
//! here does nothing. Blocks leave through ares's extension instructions, each of which takes one
//! emulated cycle however much it moves.

use core::arch::asm;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use diorama_engine::Pad;
pub use diorama_formats::harness::Kind;
use diorama_formats::harness::{
    BLOCK_MARK, BlockHeader, Orders, PLAN_HEADER_SIZE, SAMPLE_COUNTS, TICK_SIZE, TIMES_PREFIX,
    Times,
};
use diorama_formats::save::{CHIP_BYTES, Chip, SLOT_BYTES};
use zerocopy::IntoBytes;

use crate::cartridge::{self, Extent};
use crate::{cpu, log, rsp};

// These two take an address in register 4 and a length in register 5.
const OPERANDS: u32 = 0x4200_0000 | 4 << 20 | 5 << 15;
const PRINT_BYTES: u32 = OPERANDS | 1 << 6 | 0x25;
/// Nine times as fast on the host as [`PRINT_BYTES`], which flushes every byte.
const PRINT_HEX: u32 = OPERANDS | 0x27;
const EXIT: u32 = 0x4200_006C;

static HAS_PLAN: AtomicBool = AtomicBool::new(false);
static ATTACHED: AtomicBool = AtomicBool::new(false);
/// The [`Orders`] of this tick.
static ORDERS: AtomicU32 = AtomicU32::new(0);

/// What to do in one tick.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The pad to use in place of the controller.
    pub pad: Option<Pad>,
    /// Whether to take every port for empty.
    pub unplugged: bool,
    /// Whether to draw. A long replay draws only its pictures.
    pub draw: bool,
    /// Whether to wait for the clock, as one who sees or hears the game expects.
    pub paced: bool,
    /// Whether this tick must be drawn, however late, and published as a [`Kind::Picture`].
    pub picture: bool,
    /// Whether this tick must be drawn, however late, and its times published.
    pub timed: bool,
    /// Whether the [`Kind::Report`] and [`finish`] come after this tick.
    pub last: bool,
}

/// Looks for a plan.
pub(crate) fn init() {
    let plan = Some(cartridge::attachment()).filter(|it| !it.is_empty());
    let is_alone =
        |it: Extent| it.word(0) > 0 && it.word(record(0) + 4) & Orders::ALONE.bits() != 0;
    HAS_PLAN.store(plan.is_some(), Relaxed);
    ATTACHED.store(plan.is_some_and(|it| !is_alone(it)), Relaxed);
}

/// Whether a runner is listening.
pub fn attached() -> bool {
    ATTACHED.load(Relaxed)
}

/// The orders for a tick, counted from zero. Asking tells the runner that the game is alive.
pub fn step(tick: u32) -> Step {
    publish(Kind::Tick, &cpu::count().to_be_bytes());
    let plan = HAS_PLAN.load(Relaxed).then(cartridge::attachment);
    let ticks = plan.map_or(0, |plan| plan.word(0));
    let (pad, orders) = match plan.filter(|_| tick < ticks) {
        Some(plan) => (
            plan.word(record(tick)),
            Orders::from_bits_retain(plan.word(record(tick) + 4)),
        ),
        None => (0, Orders::DRAW),
    };
    ORDERS.store(orders.bits(), Relaxed);
    if orders.contains(Orders::FREEZE) {
        rsp::freeze_rdp();
    }
    if orders.contains(Orders::SAMPLE) {
        cpu::set_alarm(cpu::count().wrapping_add(1000 + cpu::count() % SAMPLE_COUNTS));
    }
    Step {
        pad: orders
            .contains(Orders::REPLAY)
            .then(|| Pad::from_bytes(pad.to_be_bytes())),
        unplugged: orders.contains(Orders::UNPLUG),
        draw: orders.contains(Orders::DRAW),
        paced: orders.intersects(Orders::DRAW | Orders::LISTEN),
        picture: orders.contains(Orders::PICTURE),
        timed: orders.contains(Orders::TIME),
        last: attached() && ticks.checked_sub(1) == Some(tick),
    }
}

fn is_ordered(orders: Orders) -> bool {
    ORDERS.load(Relaxed) & orders.bits() != 0
}

/// Notes that `bytes`, which the RDP may read, have been loaded.
pub(crate) fn note_loaded(bytes: &[u8]) {
    if is_ordered(Orders::FREEZE) {
        let address = crate::dma::physical(bytes.as_ptr());
        publish(Kind::Address, &address.to_be_bytes());
        publish(Kind::Memory, bytes);
    }
}

/// Notes that the timer has interrupted the instruction at `address`.
pub(crate) fn sample(address: u32) {
    if is_ordered(Orders::SAMPLE) {
        publish(Kind::Sample, &address.to_be_bytes());
        cpu::set_alarm(cpu::count().wrapping_add(SAMPLE_COUNTS));
    }
}

/// Notes that the `len` bytes at `physical` have just become the picture on the television.
pub(crate) fn film(physical: u32, len: usize) {
    if is_ordered(Orders::FILM) {
        publish(Kind::Data, &cpu::count().to_be_bytes());
        publish_rdram(Kind::Picture, physical, len);
    }
}

/// Notes the RSP's list for this tick, and says whether its RDP commands are wanted.
pub(crate) fn note_list(physical: u32, len: usize) -> bool {
    if is_ordered(Orders::LIST) {
        publish_rdram(Kind::Data, physical, len);
    }
    attached() && (!is_ordered(Orders::TIME) || is_ordered(Orders::COMMANDS))
}

/// The bytes that the runner attached for a test program.
pub fn payload() -> Extent {
    let plan = cartridge::attachment();
    if plan.is_empty() {
        return plan;
    }
    plan.slice(record(plan.word(0)), plan.word(4))
}

/// Where a tick's words are in the plan.
fn record(tick: u32) -> u32 {
    PLAN_HEADER_SIZE + tick * TICK_SIZE
}

/// Hands the runner bytes as the CPU sees them.
pub fn publish(kind: Kind, bytes: &[u8]) {
    send(kind, bytes.as_ptr().expose_provenance(), bytes.len());
}

/// Hands the runner memory as the RSP, the RDP and the video interface see it: past the CPU's cache.
pub fn publish_rdram(kind: Kind, physical: u32, len: usize) {
    send(kind, crate::dma::UNCACHED_SEGMENT | physical as usize, len);
}

/// Hands the runner a tick's times, or else logs them.
pub(crate) fn publish_times(times: &Times) {
    match attached() {
        true => publish(Kind::Times, times.as_bytes()),
        false => log::line(format_args!("{TIMES_PREFIX}{:02x?}", times.as_bytes())),
    }
}

/// Hands the runner all that the save chip holds.
pub fn publish_chip(chip: &dyn Chip) {
    let mut slot = [0; SLOT_BYTES];
    for offset in (0..CHIP_BYTES).step_by(SLOT_BYTES) {
        chip.read(offset, &mut slot);
        publish(Kind::Chip, &slot);
    }
}

/// Ends the run. With no runner, the program just stops here.
pub fn finish() -> ! {
    crate::watchdog::feed(0);
    publish(Kind::Finished, &[]);
    if is_ordered(Orders::LISTEN) {
        close_emulator();
    }
    loop {
        core::hint::spin_loop();
    }
}

/// Only for when a host has asked, as then this is ares.
pub(crate) fn close_emulator() -> ! {
    // SAFETY: this instruction closes ares, and changes nothing meanwhile.
    unsafe { asm!(".word {exit}", exit = const EXIT, options(nostack, nomem)) };
    loop {
        core::hint::spin_loop();
    }
}

fn send(kind: Kind, address: usize, len: usize) {
    if !attached() {
        return;
    }
    let header = BlockHeader {
        kind,
        len: (len as u32).into(),
    };
    critical_section::with(|_| {
        for bytes in [&[BLOCK_MARK], header.as_bytes()] {
            print::<PRINT_BYTES>(bytes.as_ptr().expose_provenance(), bytes.len());
        }
        // ares takes a length of zero for 256.
        if len != 0 {
            print::<PRINT_HEX>(address, len);
        }
    });
}

fn print<const INSTRUCTION: u32>(address: usize, len: usize) {
    // SAFETY: only the runner attaches a plan, and it runs ares, where these instructions read
    // memory as a debugger does: with no exception and no effect on the console.
    unsafe {
        asm!(
            ".word {instruction}",
            instruction = const INSTRUCTION,
            // Addresses are sign-extended in a 64-bit register.
            in("$4") address.cast_signed() as i64,
            in("$5") len as u64,
            options(nostack, readonly),
        );
    }
}
