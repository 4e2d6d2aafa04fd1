//! Floating-point operations in software, for the operands that the FPU refuses.
//!
//! It raises "unimplemented operation", which cannot be masked, for a denormal or signalling NaN
//! operand and for a conversion whose integer is out of its range. Safe Rust meets them all.

// The compiler's soft-float routines, which use integer arithmetic alone.
unsafe extern "C" {
    safe fn __addsf3(a: f32, b: f32) -> f32;
    safe fn __subsf3(a: f32, b: f32) -> f32;
    safe fn __mulsf3(a: f32, b: f32) -> f32;
    safe fn __divsf3(a: f32, b: f32) -> f32;
    safe fn __adddf3(a: f64, b: f64) -> f64;
    safe fn __subdf3(a: f64, b: f64) -> f64;
    safe fn __muldf3(a: f64, b: f64) -> f64;
    safe fn __divdf3(a: f64, b: f64) -> f64;
    safe fn __extendsfdf2(a: f32) -> f64;
    safe fn __truncdfsf2(a: f64) -> f32;
    safe fn __fixdfsi(a: f64) -> i32;
    safe fn __fixdfdi(a: f64) -> i64;
    safe fn __floatdisf(a: i64) -> f32;
    safe fn __floatdidf(a: i64) -> f64;
}

const SINGLE: u32 = 16;
const DOUBLE: u32 = 17;
const LONG: u32 = 21;

const ADD: u32 = 0;
const SUBTRACT: u32 = 1;
const MULTIPLY: u32 = 2;
const DIVIDE: u32 = 3;
const SQUARE_ROOT: u32 = 4;
const ABSOLUTE: u32 = 5;
const NEGATE: u32 = 7;
const TO_SINGLE: u32 = 32;
const TO_DOUBLE: u32 = 33;

const SINGLE_SIGN: u64 = 1 << 31;
const DOUBLE_SIGN: u64 = 1 << 63;

/// Runs the instruction `word` on `registers`. `None` if it is no arithmetic that the CPU has.
pub(super) fn complete(word: u32, registers: &mut [u64; 32]) -> Option<()> {
    let field = |shift: u32| word >> shift & 31;
    let (a, b) = (registers[field(11) as usize], registers[field(16) as usize]);
    let function = word & 63;
    registers[field(6) as usize] = match (field(21), function) {
        (SINGLE, ABSOLUTE) => a & (SINGLE_SIGN - 1),
        (DOUBLE, ABSOLUTE) => a & (DOUBLE_SIGN - 1),
        (SINGLE, NEGATE) => a ^ SINGLE_SIGN,
        (DOUBLE, NEGATE) => a ^ DOUBLE_SIGN,
        (SINGLE, _) => on_singles(function, f32::from_bits(a as u32), f32::from_bits(b as u32))?,
        (DOUBLE, _) => on_doubles(function, f64::from_bits(a), f64::from_bits(b))?,
        (LONG, TO_SINGLE) => single(__floatdisf(a as i64)),
        (LONG, TO_DOUBLE) => double(__floatdidf(a as i64)),
        _ => return None,
    };
    Some(())
}

fn on_singles(function: u32, a: f32, b: f32) -> Option<u64> {
    Some(match function {
        ADD => single(__addsf3(a, b)),
        SUBTRACT => single(__subsf3(a, b)),
        MULTIPLY => single(__mulsf3(a, b)),
        DIVIDE => single(__divsf3(a, b)),
        // A double has more than twice the digits, so rounding twice gives the same root.
        SQUARE_ROOT => single(__truncdfsf2(square_root(__extendsfdf2(a)))),
        TO_DOUBLE => double(__extendsfdf2(a)),
        _ => to_integer(function, __extendsfdf2(a))?,
    })
}

fn on_doubles(function: u32, a: f64, b: f64) -> Option<u64> {
    Some(match function {
        ADD => double(__adddf3(a, b)),
        SUBTRACT => double(__subdf3(a, b)),
        MULTIPLY => double(__muldf3(a, b)),
        DIVIDE => double(__divdf3(a, b)),
        SQUARE_ROOT => double(square_root(a)),
        TO_SINGLE => single(__truncdfsf2(a)),
        _ => to_integer(function, a)?,
    })
}

fn square_root(a: f64) -> f64 {
    // Comparisons never trap.
    if a >= 0.0 { libm::sqrt(a) } else { f64::NAN }
}

/// Saturates, and makes a NaN zero, as `as` does.
fn to_integer(function: u32, a: f64) -> Option<u64> {
    let whole = match function {
        // The `cvt` forms follow the rounding mode, which is always to nearest.
        8 | 12 | 36 | 37 => libm::roundeven(a),
        9 | 13 => a,
        10 | 14 => libm::ceil(a),
        11 | 15 => libm::floor(a),
        _ => return None,
    };
    Some(match function {
        8..=11 | 37 => __fixdfdi(whole) as u64,
        _ => u64::from(__fixdfsi(whole) as u32),
    })
}

/// A result's register, with a denormal flushed to zero as the FPU flushes its own.
fn single(result: f32) -> u64 {
    let bits = u64::from(result.to_bits());
    flush(bits, f32::INFINITY.to_bits().into(), SINGLE_SIGN)
}

fn double(result: f64) -> u64 {
    flush(result.to_bits(), f64::INFINITY.to_bits(), DOUBLE_SIGN)
}

fn flush(bits: u64, exponent: u64, sign: u64) -> u64 {
    if bits & exponent == 0 {
        bits & sign
    } else {
        bits
    }
}
