//! Cache maintenance. No device sees the CPU's caches.

use core::arch::asm;
use core::ptr::NonNull;

pub(crate) const DATA_LINE: usize = 16;
pub(crate) const DATA_SIZE: usize = 8 * 1024;
const INSTRUCTION_LINE: usize = 32;
const INSTRUCTION_SIZE: usize = 16 * 1024;

const INDEX_INVALIDATE_INSTRUCTION: u32 = 0x00;
const INDEX_WRITE_BACK_INVALIDATE_DATA: u32 = 0x01;
const CREATE_DIRTY_EXCLUSIVE: u32 = 0x0D;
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

/// Puts the lines of `bytes` in the cache without reading them, for bytes that are about to be
/// overwritten. What they hold meanwhile is arbitrary.
///
/// # Safety
/// Nothing else lies in those lines.
pub(crate) unsafe fn claim(bytes: &mut [u8]) {
    each_line::<CREATE_DIRTY_EXCLUSIVE, DATA_LINE>(
        bytes.as_mut_ptr().expose_provenance(),
        bytes.len(),
    );
}

/// Forgets the instructions fetched from `code`.
pub(crate) fn forget_instructions(code: NonNull<[u8]>) {
    each_line::<HIT_INVALIDATE_INSTRUCTION, INSTRUCTION_LINE>(code.addr().get(), code.len());
}

/// Writes back and forgets all that both caches hold, to time code as it runs after other work.
#[inline(always)]
pub fn empty_caches() {
    each_line::<INDEX_WRITE_BACK_INVALIDATE_DATA, DATA_LINE>(0x8000_0000, DATA_SIZE);
    each_line::<INDEX_INVALIDATE_INSTRUCTION, INSTRUCTION_LINE>(0x8000_0000, INSTRUCTION_SIZE);
}

fn data<const OPERATION: u32>(bytes: NonNull<[u8]>) {
    // Emptying the cache and filling it again beats visiting a range many times its size.
    if bytes.len() > 8 * DATA_SIZE {
        each_line::<INDEX_WRITE_BACK_INVALIDATE_DATA, DATA_LINE>(0x8000_0000, DATA_SIZE);
    } else {
        each_line::<OPERATION, DATA_LINE>(bytes.addr().get(), bytes.len());
    }
}

fn each_line<const OPERATION: u32, const LINE: usize>(start: usize, len: usize) {
    let (first, end) = (start & !(LINE - 1), (start + len).next_multiple_of(LINE));
    // Eight at a time, as a turn of the loop costs more than an operation.
    let last_few = end - (end - first) % (8 * LINE);
    lines::<OPERATION, LINE, 8>(first, last_few);
    lines::<OPERATION, LINE, 1>(last_few, end);
}

#[inline(always)]
fn lines<const OPERATION: u32, const LINE: usize, const COUNT: usize>(
    mut address: usize,
    end: usize,
) {
    while address != end {
        // SAFETY: only `claim`, whose caller vouches for it, discards a write, so memory keeps its
        // meaning. The address is widened here because the CPU wants it sign-extended.
        unsafe {
            asm!(
                ".set noat",
                ".irp line, 0, 1, 2, 3, 4, 5, 6, 7",
                ".if \\line < {count}",
                "cache {operation}, \\line * {size}({address})",
                ".endif",
                ".endr",
                count = const COUNT,
                operation = const OPERATION,
                size = const LINE,
                address = in(reg) address as i32 as i64,
                options(nostack),
            );
        }
        address += COUNT * LINE;
    }
}
