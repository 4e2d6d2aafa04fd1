//! The instruction format, shared by the compiler and the interpreter.
//!
//! An instruction is one 32-bit word: from the low end, an [`Op`] and three bytes *d*, *a* and *b*.
//! Registers are untyped; the compiler has already chosen the operation for the type.
//!
//! *d* and *a* name registers. *b* and each argument of a call are *operands*: a register, a small
//! integer, or [`WIDE`] for a constant in the next unread word. Arguments follow their instruction
//! four to a word, each word followed by its wide constants. Jumps use *a* and *b* together as a
//! word index, the *target*.

use zerocopy::TryFromBytes;

/// Named locals that a script may have in scope at once.
pub const LOCALS: usize = 16;
/// Registers of a script: its locals and the temporaries of an expression.
pub const REGISTERS: usize = 32;
/// The operand whose value is the next word.
pub const WIDE: u8 = 0xFF;
/// The operand that means zero. Those around it, down to the registers, count from it.
pub(crate) const ZERO: u8 = 48;

/// An operation. Each float form directly follows its integer form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u8)]
pub enum Op {
    /// Ends the script.
    Return,
    /// *d* = *b*
    Set,
    /// *d* = *a* + *b*, wrapping.
    Add,
    /// *d* = *a* + *b*
    AddF,
    /// *d* = *a* − *b*, wrapping.
    Sub,
    /// *d* = *a* − *b*
    SubF,
    /// *d* = *a* × *b*, wrapping.
    Mul,
    /// *d* = *a* × *b*
    MulF,
    /// *d* = *a* / *b*, rounded toward zero.
    Div,
    /// *d* = *a* / *b*
    DivF,
    /// *d* = *a* % *b*, with the sign of *a*.
    Mod,
    /// *d* = *a* % *b*, with the sign of *a*.
    ModF,
    /// *d* = −*b*, wrapping.
    Neg,
    /// *d* = −*b*
    NegF,
    /// *d* = *a* == *b*
    Eq,
    /// *d* = *a* == *b*
    EqF,
    /// *d* = *a* != *b*
    Ne,
    /// *d* = *a* != *b*
    NeF,
    /// *d* = *a* < *b*
    Lt,
    /// *d* = *a* < *b*
    LtF,
    /// *d* = *a* <= *b*
    Le,
    /// *d* = *a* <= *b*
    LeF,
    /// *d* = *a* > *b*
    Gt,
    /// *d* = *a* > *b*
    GtF,
    /// *d* = *a* >= *b*
    Ge,
    /// *d* = *a* >= *b*
    GeF,
    /// *d* = *b* seconds, to the nearest tick.
    Secs,
    /// *d* = *b* seconds, to the nearest tick.
    SecsF,
    /// *d* = *b* ticks.
    Ticks,
    /// *d* = *a* & *b*
    And,
    /// *d* = *a* | *b*
    Or,
    /// *d* = *a* ^ *b*
    Xor,
    /// *d* = !*b*, of a `bool`.
    Not,
    /// *d* = *b* as f32
    ToFloat,
    /// *d* = *b* as i32
    ToInt,
    /// Continues at the target.
    Jump,
    /// Continues at the target if *d* is true.
    JumpIf,
    /// Continues at the target if *d* is false.
    JumpUnless,
    /// Continues *b* ticks later.
    Wait,
    /// *d* = native number *a* of the script, called with *b* arguments.
    Call,
    /// Starts link *a* with *b* arguments. It first runs next tick.
    Exec,
    /// Starts link *a* with *b* arguments, and waits for it to end.
    ExecWait,
    /// Starts a script at the next instruction with a copy of the first *d* registers, and
    /// continues at the target.
    Thread,
}

/// Packs an instruction.
pub const fn instruction(op: Op, d: u8, a: u8, b: u8) -> u32 {
    u32::from_le_bytes([op as u8, d, a, b])
}

/// Packs an instruction that has a target.
pub const fn jump(op: Op, d: u8, target: u16) -> u32 {
    let [low, high] = target.to_le_bytes();
    instruction(op, d, low, high)
}

/// A byte of a word, counted from the low end. On the console, an array of all four would cost a
/// byte swap.
#[inline(always)]
pub(crate) fn field(word: u32, index: usize) -> u8 {
    (word >> (8 * index)) as u8
}

/// The operand that holds `value` itself, if it is small enough.
pub fn small(value: i32) -> Option<u8> {
    let operand = u8::try_from(value.checked_add(ZERO.into())?).ok()?;
    (usize::from(operand) >= REGISTERS && operand != WIDE).then_some(operand)
}
