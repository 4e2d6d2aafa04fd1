//! The operations on which the FPU traps. The compiler works out each right answer.

use core::arch::{asm, naked_asm};
use core::hint::black_box;

/// Checks `$result`, a `u64`, for each pair of `$values`, against `$expected` as the compiler has it.
macro_rules! sweep {
    ($values:ident, |$a:ident, $b:tt| $result:expr, $expected:expr) => {{
        const N: usize = $values.len();
        static EXPECTED: [u64; N * N] = {
            let mut table = [0; N * N];
            let mut index = 0;
            while index < N * N {
                let ($a, $b) = ($values[index / N], $values[index % N]);
                table[index] = $expected;
                index += 1;
            }
            table
        };
        for (index, &expected) in EXPECTED.iter().enumerate() {
            let operands = ($values[index / N], $values[index % N]);
            let ($a, $b) = black_box(operands);
            assert_eq!($result, expected, "{} of {operands:?}", stringify!($result));
        }
    }};
}

/// A test of every operation on `$values`.
macro_rules! operations {
    ($test:ident, $values:ident, $bits:ident, $flushed:ident, $other:ty, $other_bits:ident, $other_flushed:ident) => {
        pub fn $test() {
            sweep!($values, |a, b| $bits(a + b), $flushed(a + b));
            sweep!($values, |a, b| $bits(a - b), $flushed(a - b));
            sweep!($values, |a, b| $bits(a * b), $flushed(a * b));
            sweep!($values, |a, b| $bits(a / b), $flushed(a / b));
            sweep!($values, |a, b| (a < b) as u64, (a < b) as u64);
            sweep!($values, |a, _| $bits(-a), $bits(-a));
            sweep!($values, |a, _| $bits(a.abs()), $bits(a.abs()));
            sweep!(
                $values,
                |a, _| $other_bits(a as $other),
                $other_flushed(a as $other)
            );
            sweep!($values, |a, _| a as u8 as u64, a as u8 as u64);
            sweep!($values, |a, _| a as i32 as u64, a as i32 as u64);
            sweep!($values, |a, _| a as u32 as u64, a as u32 as u64);
            sweep!($values, |a, _| a as i64 as u64, a as i64 as u64);
            sweep!($values, |a, _| a as u64, a as u64);
        }
    };
}

/// Functions that give a float's bits, with all NaNs alike: as it is, and with a denormal flushed.
macro_rules! encodings {
    ($float:ty, $bits:ident, $flushed:ident) => {
        const fn $bits(x: $float) -> u64 {
            if x.is_nan() {
                u64::MAX
            } else {
                x.to_bits() as u64
            }
        }

        const fn $flushed(x: $float) -> u64 {
            $bits(if x.is_subnormal() { x * 0.0 } else { x })
        }
    };
}

encodings!(f32, single, flushed_single);
encodings!(f64, double, flushed_double);

const SINGLES: [f32; 16] = [
    0.0,
    -0.0,
    1.5,
    -0.3,
    3e10,
    -3e10,
    3e9,
    1e18,
    1e19,
    f32::MAX,
    f32::MIN_POSITIVE,
    1e-38,
    -1e-45,
    f32::INFINITY,
    f32::NAN,
    // The NaN that the FPU itself makes, as of 0.0 / 0.0.
    f32::from_bits(0x7FBF_FFFF),
];

const DOUBLES: [f64; 16] = [
    0.0,
    1.5,
    -0.3,
    3e9,
    -3e10,
    2_147_483_647.5,
    1e18,
    1e19,
    1e-40,
    f64::MAX,
    f64::MIN_POSITIVE,
    2e-308,
    -5e-324,
    f64::NEG_INFINITY,
    f64::NAN,
    f64::from_bits(0x7FF7_FFFF_FFFF_FFFF),
];

operations!(
    singles_give_rusts_results,
    SINGLES,
    single,
    flushed_single,
    f64,
    double,
    flushed_double
);
operations!(
    doubles_give_rusts_results,
    DOUBLES,
    double,
    flushed_double,
    f32,
    single,
    flushed_single
);

pub fn long_integers_convert() {
    const LONGS: [i64; 7] = [
        -1,
        1 << 54,
        1 << 55,
        (1 << 60) + (1 << 36) + 1,
        -(1 << 60),
        i64::MIN,
        i64::MAX,
    ];

    sweep!(LONGS, |a, _| single(a as f32), single(a as f32));
    sweep!(LONGS, |a, _| double(a as f64), double(a as f64));
    sweep!(
        LONGS,
        |a, _| single(a as u64 as f32),
        single(a as u64 as f32)
    );
    sweep!(
        LONGS,
        |a, _| double(a as u64 as f64),
        double(a as u64 as f64)
    );
}

/// The bits that the instruction makes of a register that holds `$operand`.
macro_rules! unary {
    ($instruction:literal, $operand:expr) => {{
        let mut bits = u64::from($operand.to_bits());
        // SAFETY: it changes only the registers that it names.
        unsafe {
            asm!(
                "dmtc1 $2, $f0",
                concat!($instruction, " $f0, $f0"),
                "dmfc1 $2, $f0",
                inout("$2") bits,
                out("$f0") _,
            );
        }
        bits
    }};
}

/// Instructions that `core` gives no way to reach.
pub fn roots_and_roundings_complete() {
    let tiny = f32::from_bits(2);
    assert_eq!(unary!("sqrt.s", tiny) as u32, (127 - 74) << 23);
    assert_eq!(unary!("sqrt.d", f64::from_bits(1)), (1023 - 537) << 52);
    assert!(f32::from_bits(unary!("sqrt.s", -tiny) as u32).is_nan());
    assert_eq!(unary!("abs.s", -tiny) as u32, 2);
    assert_eq!(unary!("neg.s", tiny) as u32, 0x8000_0002);
    assert_eq!(unary!("ceil.w.s", tiny) as i32, 1);
    assert_eq!(unary!("floor.l.s", -tiny) as i64, -1);
    assert_eq!(unary!("round.w.s", tiny) as i32, 0);
    assert_eq!(unary!("trunc.w.s", f32::NEG_INFINITY) as i32, i32::MIN);
    assert_eq!(unary!("cvt.w.d", 3e10_f64) as i32, i32::MAX);
    assert_eq!(unary!("cvt.l.d", 1e18_f64), 1_000_000_000_000_000_000);
    assert_eq!(unary!("round.l.d", f64::NAN), 0);
}

/// Runs `$branch` to the label 2, with `$a` in `$4` and a trap in its slot. Says if it was taken.
macro_rules! taken {
    ($branch:literal, $a:expr) => {{
        #[unsafe(naked)]
        extern "C" fn run(a: i64, converted: &mut i32) -> bool {
            naked_asm!(
                ".set push",
                ".set noreorder",
                "move $7, $31",
                "li $2, {traps}",
                "mtc1 $2, $f0",
                "dmtc1 $4, $f2",
                "c.eq.s $f2, $f0",
                "li $2, 1",
                "la $6, 2f",
                $branch,
                "trunc.w.s $f0, $f0",
                "li $2, 0",
                "2: jr $7",
                "swc1 $f0, 0($5)",
                ".set pop",
                traps = const TRAPS,
            )
        }
        let mut converted = 0;
        let taken = run($a, &mut converted);
        assert_eq!(converted, i32::MAX, "{}", $branch);
        taken
    }};
}

/// Too large for an `i32`.
const TRAPS: u32 = 3e10_f32.to_bits();

pub fn branches_go_on_after_their_slot() {
    // The last two are told from zero only by their upper halves.
    for a in [0, 1, -1, TRAPS.into(), 1 << 32, i64::MIN] {
        assert_eq!(taken!("beq $4, $0, 2f", a), a == 0);
        assert_eq!(taken!("bne $0, $4, 2f", a), a != 0);
        assert_eq!(taken!("blez $4, 2f", a), a <= 0);
        assert_eq!(taken!("bgtz $4, 2f", a), a > 0);
        assert_eq!(taken!("bltz $4, 2f", a), a < 0);
        assert_eq!(taken!("bgez $4, 2f", a), a >= 0);
        assert_eq!(taken!("bgezal $4, 2f", a), a >= 0);
        assert_eq!(taken!("bc1t 2f", a), a == TRAPS.into());
        assert_eq!(taken!("bc1f 2f", a), a != TRAPS.into());
    }
    assert!(taken!("bnel $4, $0, 2f", 1));
    assert!(taken!("j 2f", 0));
    assert!(taken!("jr $6", 0));
    // A call returns to just after its slot.
    assert!(!taken!("b 4f; nop; 3: jr $31; nop; 4: jal 3b", 0));
    assert!(!taken!(
        "la $6, 3f; b 4f; nop; 3: jr $31; nop; 4: jalr $6",
        0
    ));
}
