//! Interrupts, raised at will through the RSP's status register.

use core::arch::naked_asm;
use core::hint::black_box;
use core::sync::atomic::{AtomicI32, AtomicU32, Ordering::Relaxed};

use diorama::interrupt::{self, Handler, Source};

const SP_STATUS: u32 = 0xA404_0010;
const RAISE: u32 = 1 << 4;

static HANDLED: AtomicU32 = AtomicU32::new(0);

/// Has `handler` run, as soon as interrupts allow.
pub fn raise(handler: Handler) {
    interrupt::set_handler(Source::Sp, handler);
    // SAFETY: this register write only raises the interrupt.
    unsafe { (SP_STATUS as *mut u32).write_volatile(RAISE) };
}

/// The registers that a function, and so a handler, may change. The rest run the test.
macro_rules! each_scratch_register {
    ($integer:literal, $float:literal) => {
        concat!(
            ".irp n, 1,2,3,8,9,10,11,12,13,14,15,24,25\n",
            $integer,
            "\n.endr\n.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,21,23,25,27,29,31\n",
            $float,
            "\n.endr"
        )
    };
}

#[unsafe(naked)]
extern "C" fn spoil_registers() {
    naked_asm!(
        ".set push",
        ".set noat",
        each_scratch_register!("move $\\n, $0", "dmtc1 $0, $f\\n"),
        "mthi $0",
        "mtlo $0",
        "c.f.s $f0, $f0",
        "jr $31",
        ".set pop",
    )
}

/// Loads the integer, float, `hi` and `lo` registers from `values`, sets the float condition, takes
/// an interrupt, and stores them back. Gives FCR31.
#[unsafe(naked)]
extern "C" fn hold_registers(values: &mut [u64; 66], handled: &AtomicU32) -> u32 {
    naked_asm!(
        ".set push",
        ".set noat",
        "mtc1 $0, $f0",
        "c.eq.s $f0, $f0",
        "ld $2, 512($4)",
        "ld $3, 520($4)",
        "mthi $2",
        "mtlo $3",
        each_scratch_register!("ld $\\n, 8*\\n($4)", "ldc1 $f\\n, 256+8*\\n($4)"),
        "li $6, {raise}",
        "lui $7, {sp_status} >> 16",
        "sw $6, {sp_status} & 0xFFFF($7)",
        "2: lw $6, 0($5)",
        "beqz $6, 2b",
        each_scratch_register!("sd $\\n, 8*\\n($4)", "sdc1 $f\\n, 256+8*\\n($4)"),
        "mfhi $2",
        "mflo $3",
        "sd $2, 512($4)",
        "sd $3, 520($4)",
        "cfc1 $2, $31",
        "jr $31",
        ".set pop",
        raise = const RAISE,
        sp_status = const SP_STATUS,
    )
}

pub fn whole_registers_survive() {
    HANDLED.store(0, Relaxed);
    interrupt::set_handler(Source::Sp, |_| {
        spoil_registers();
        HANDLED.store(1, Relaxed);
    });
    let before = core::array::from_fn(|n| 0x0123_4567_89AB_CDEF * (n as u64 + 1));
    let mut after = before;
    let float_status = hold_registers(&mut after, &HANDLED);
    assert_eq!(after, before);
    assert!(float_status & 1 << 23 != 0, "the float condition was lost");
}

pub fn critical_sections_nest() {
    HANDLED.store(0, Relaxed);
    critical_section::with(|_| {
        critical_section::with(|_| raise(|_| HANDLED.store(1, Relaxed)));
        assert!((0..1000).all(|_| HANDLED.load(Relaxed) == 0));
    });
    interrupt::wait_until(|| HANDLED.load(Relaxed) == 1);
}

pub fn a_handler_can_trap() {
    static RESULT: AtomicI32 = AtomicI32::new(0);

    raise(|_| RESULT.store(black_box(3e10_f32) as i32, Relaxed));
    interrupt::wait_until(|| RESULT.load(Relaxed) != 0);
    assert_eq!(RESULT.load(Relaxed), i32::MAX);
}
