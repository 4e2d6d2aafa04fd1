//! [`diorama_formats::lz::decompress`], scheduled for the VR4300.

use core::arch::asm;

use diorama_formats::Malformed;
use diorama_formats::lz::WORD;

/// Fills `to` from `stored`, which has passed its check. Even if it is not what the packer wrote,
/// nothing outside `to` is written.
pub fn decompress(stored: &[u8], to: &mut [u8]) -> Result<(), Malformed> {
    if stored.len() == to.len() {
        to.copy_from_slice(stored);
        return Ok(());
    }
    let last = stored.last_chunk::<WORD>().ok_or(Malformed)?;
    let length = to.len().checked_sub(WORD).ok_or(Malformed)?;
    // The CPU wants addresses sign-extended.
    let register = |address: usize| i64::from(address as i32);
    let start = to.as_mut_ptr().expose_provenance();
    let (mut output, end) = (register(start), register(start + length));
    // SAFETY: a sequence is copied only if it ends by `end`, and its copies overrun by a word at
    // most, which `to` has after that. The check vouches for the places that are read.
    unsafe {
        asm!(
            ".set push",
            ".set noreorder",
            ".set noat",
            "2: lwl {bits}, 0({input})",
            "   lwr {bits}, 3({input})",
            "   srl {left}, {bits}, 26",
            "   addu {middle}, {output}, {left}",
            "   srl {repeated}, {bits}, 20",
            "   andi {repeated}, {repeated}, 63",
            "   addu {next}, {middle}, {repeated}",
            "   sltu {word}, {end}, {next}",
            "   bnez {word}, 6f",
            "    srl {bits}, {bits}, 8",
            "   beqz {left}, 4f",
            "    addiu {input}, {input}, 3",
            // The literals. `input` goes a word at a time, and then back by the excess.
            "3: ldl {word}, 0({input})",
            "   ldr {word}, 7({input})",
            "   addiu {left}, {left}, -8",
            "   addiu {input}, {input}, 8",
            "   sdl {word}, 0({output})",
            "   sdr {word}, 7({output})",
            "   bgtzl {left}, 3b",
            "    addiu {output}, {output}, 8",
            "   addu {input}, {input}, {left}",
            // The repeat.
            "4: andi {bits}, {bits}, 4095",
            "5: subu {left}, {middle}, {bits}",
            "   ldl {word}, 0({left})",
            "   ldr {word}, 7({left})",
            "   addiu {repeated}, {repeated}, -8",
            "   sdl {word}, 0({middle})",
            "   sdr {word}, 7({middle})",
            "   bgtz {repeated}, 5b",
            "    addiu {middle}, {middle}, 8",
            "   bne {next}, {end}, 2b",
            "    move {output}, {next}",
            "6:",
            ".set pop",
            input = inout(reg) register(stored.as_ptr().expose_provenance()) => _,
            output = inout(reg) output,
            end = in(reg) end,
            bits = out(reg) _,
            left = out(reg) _,
            repeated = out(reg) _,
            middle = out(reg) _,
            next = out(reg) _,
            word = out(reg) _,
            options(nostack),
        );
    }
    to[length..].copy_from_slice(last);
    (output == end).then_some(()).ok_or(Malformed)
}
