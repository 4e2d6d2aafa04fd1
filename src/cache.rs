//! Cache maintenance. No device sees the CPU's caches.

use core::arch::asm;
use core::ptr::NonNull;

pub(crate) const DATA_LINE: usize = 16;
const DATA_SIZE: usize = 8 * 1024;
const INSTRUCTION_LINE: usize = 32;
const INSTRUCTION_SIZE: usize = 16 * 1024;

const INDEX_INVALIDATE_INSTRUCTION: u32 = 0x00;
const INDEX_WRITE_BACK_INVALIDATE_DATA: u32 = 0x01;
const HIT_INVALIDATE_INSTRUCTION: u32 = 0x10;
const HIT_WRITE_BACK_INVALIDATE_DATA: u32 = 0x15;
const HIT_WRITE_BACK_DATA: u32 = 0x19;

/// Puts what the CPU has written to `bytes` in RDRAM.
pub(crate) fn write_back(bytes: NonNull<[u8]>) {
    data::<HIT_WRITE_BACK_DATA>(bytes);
}

/// Writes `bytes` back and forgets them, so that the next read comes from RDRAM.
pub(crate) fn evict(bytes: NonNull<[u8]>) {
    data::<HIT_WRITE_BACK_INVALIDATE_DATA>(bytes);
}

/// Forgets the instructions fetched from `code`.
pub(crate) fn forget_instructions(code: NonNull<[u8]>) {
    each_line::<HIT_INVALIDATE_INSTRUCTION>(code.addr().get(), code.len(), INSTRUCTION_LINE);
}

/// Writes back and forgets all that both caches hold, to time code as it runs after other work.
#[inline(always)]
pub fn empty_caches() {
    each_line::<INDEX_WRITE_BACK_INVALIDATE_DATA>(0x8000_0000, DATA_SIZE, DATA_LINE);
    each_line::<INDEX_INVALIDATE_INSTRUCTION>(0x8000_0000, INSTRUCTION_SIZE, INSTRUCTION_LINE);
}

fn data<const OPERATION: u32>(bytes: NonNull<[u8]>) {
    // Emptying the cache and filling it again beats visiting a range many times its size.
    if bytes.len() > 8 * DATA_SIZE {
        each_line::<INDEX_WRITE_BACK_INVALIDATE_DATA>(0x8000_0000, DATA_SIZE, DATA_LINE);
    } else {
        each_line::<OPERATION>(bytes.addr().get(), bytes.len(), DATA_LINE);
    }
}

fn each_line<const OPERATION: u32>(start: usize, len: usize, line: usize) {
    for address in (start & !(line - 1)..start + len).step_by(line) {
        // SAFETY: none of these operations discards a write, so memory keeps its meaning. The
        // address is widened here because the CPU wants it sign-extended.
        unsafe {
            asm!(".set noat", "cache {}, 0({})", const OPERATION, in(reg) address as i32 as i64, options(nostack));
        }
    }
}
