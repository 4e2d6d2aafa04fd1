//! The VR4300's system registers.
//!
//! The compiler may choose `$at` for an operand, hence each `.set noat`.

use core::arch::asm;

pub use crate::cache::empty_caches;

/// How fast [`count`] runs: half of the CPU's clock.
pub const COUNTS_PER_SECOND: u32 = 46_875_000;

/// The Status bit that lets interrupts in.
pub(crate) const INTERRUPTS_ENABLED: u32 = 1;

/// The free-running timer. It wraps every 92 seconds, so subtract with `wrapping_sub`.
#[inline]
pub fn count() -> u32 {
    let count;
    // SAFETY: reading Count changes nothing.
    unsafe { asm!(".set noat", "mfc0 {}, $9", out(reg) count, options(nostack)) };
    count
}

/// Asks for a timer interrupt when [`count`] reaches `due`, and withdraws one that is pending.
pub(crate) fn set_alarm(due: u32) {
    // SAFETY: Compare only decides when the timer interrupt comes.
    unsafe { asm!(".set noat", "mtc0 {}, $11", in(reg) due, options(nostack)) };
}

/// In a handler, the address of the instruction that it came before.
pub(crate) fn interrupted_at() -> u32 {
    let address;
    // SAFETY: reading EPC changes nothing.
    unsafe { asm!(".set noat", "mfc0 {}, $14", out(reg) address, options(nostack)) };
    address
}

#[inline]
pub(crate) fn status() -> u32 {
    let status;
    // SAFETY: reading Status changes nothing.
    unsafe { asm!(".set noat", "mfc0 {}, $12", out(reg) status, options(nostack)) };
    status
}

/// Shuts interrupts out, and says whether they were let in before.
#[inline]
pub(crate) fn disable_interrupts() -> bool {
    let before = status();
    // SAFETY: only the enable bit changes. The new value takes two instructions to bite.
    unsafe {
        asm!(".set noat", "mtc0 {}, $12", "nop", "nop", in(reg) before & !INTERRUPTS_ENABLED, options(nostack));
    }
    before & INTERRUPTS_ENABLED != 0
}

/// Lets interrupts in.
///
/// # Safety
/// No critical section may be open.
#[inline]
pub(crate) unsafe fn enable_interrupts() {
    // SAFETY: only the enable bit changes.
    unsafe {
        asm!(".set noat", "mtc0 {}, $12", in(reg) status() | INTERRUPTS_ENABLED, options(nostack))
    };
}
