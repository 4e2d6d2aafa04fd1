//! The instruction format, shared by the compiler and the interpreter.
//!
//! An instruction is one 32-bit word: from the low end, the bytes *a*, *d* and *b*, and the code of
//! its [`Encoding`]. So the commonest fields take one mask or one shift. A byte names
//! a register by its number times four. Registers are untyped: the compiler has already chosen the
//! operation for the type. Some operations use *a* and *d* together as a 16-bit *n*.
//! A jump gives its distance in words from the word after it.

mod encoding;
mod reciprocal;

use zerocopy::TryFromBytes;

pub use encoding::{Encoding, Ending, Form};
pub use reciprocal::Reciprocal;

/// Registers of a script: its locals, its loops' counters and the temporaries of an expression.
pub const REGISTERS: usize = 64;
/// Most values that a native or a script can give.
pub const MAX_RESULTS: usize = 4;
/// Most arguments of a call, so that their words can be counted in a byte.
pub const MAX_ARGUMENTS: usize = 200;
/// Bits of a variable's index.
pub const VARIABLE_BITS: u32 = 12;
/// A declared variable's descriptor is its index times this, plus a number for what it can hold.
pub const STRIDE: u16 = 4;

/// An operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[expect(missing_docs, reason = "each group is described at its first")]
pub enum Op {
    /// *d* = *a* op *B*. Integers wrap, and a comparison gives 0 or 1.
    Add,
    Sub,
    Mul,
    BitwiseAnd,
    BitwiseOr,
    AddF,
    SubF,
    MulF,
    Div,
    Mod,
    BitwiseXor,
    ShiftLeft,
    ShiftRight,
    DivF,
    ModF,
    SetEq,
    SetNe,
    /// *d* = *B*
    Set,
    /// Goes *d* words on if *a* op *B*. Each is next to its opposite.
    IfEq,
    IfNe,
    IfLt,
    IfGe,
    IfGt,
    IfLe,
    IfFlag,
    IfNotFlag,
    IfEqF,
    IfNeF,
    IfLtF,
    IfGeF,
    IfGtF,
    IfLeF,
    /// Goes *d* words on if *B* is zero, or is not.
    IfZero,
    IfNotZero,
    /// *d* = *B* converted.
    ToFloat,
    ToInt,
    ToBool,
    /// Calls native *a* with the argument *B*. Results go to *d*.
    CallOne,
    /// Continues *B* turns later.
    Wait,
    /// Variable *n* = *B*
    Store,
    /// Variable *n* += *B*
    AddTo,
    AddToF,

    /// *d* = *a* / a constant, whose [`Reciprocal`] is the next word shifted by *b*.
    DivBy,
    /// The remainder of that. The constant is in a third word.
    ModBy,
    /// *b* = variable *n*
    Load,
    /// *d* = the variable that *b* describes
    LoadAt,
    /// The variable that *b* describes = *d*
    StoreAt,
    /// Faults unless 0 <= *b* < *n*.
    Bound,
    /// *d* = the register *b* after *a*
    Peek,
    /// The register *b* after *a* = *d*
    Poke,
    /// *d* = item *b* of the table that is link *a*
    Element,
    /// *d* = the duration of *b* seconds or ticks
    Secs,
    Ticks,
    /// *b* = its place between the next two registers, at the time in the third of the length in
    /// the fourth, by the [`Easing`](crate::Easing) *a*.
    Lerp,

    /// Goes *n* words on, or back.
    Goto,
    /// Leaves out *b* turns, and then goes *n* on.
    WaitGoto,
    /// *b* -= 1, and goes *n* on while it is above zero.
    EndLoop,
    /// *b* += 1, and goes *n* on while it is below the next register.
    Next,
    /// *n* distances from their own end follow, an even number, two to a word. Goes by number *b*, if
    /// there is one.
    Switch,
    /// Makes the code *n* words on run when the script ends.
    Finally,
    /// Faults, as a computed `Goto` has found no label *b*.
    NoLabel,
    /// Faults. It stands in for a script whose overlay is gone.
    Gone,
    /// Halts in the debugger, if there is one.
    BreakPoint,
    /// As `CallOne`, with no argument.
    CallNone,
    /// The same, with up to four registers: *b*, and the *a*, *d* and *b* of the next word, whose
    /// code counts them.
    CallFour,
    /// The same, with the *b* words of [arguments](argument) that follow.
    Call,
    /// The same, but the first word is how far to go back if the native blocks.
    Poll,

    /// *b* = the classic [`Place`] *n*, as an integer, a float, or itself and whether it is a float.
    Get,
    GetF,
    GetAny,
    /// The classic [`Place`] *n* = *b*, likewise.
    Put,
    PutF,
    PutAny,
    /// *b* = the pointer to link *a*
    Address,
    /// *d* = the pointer to *b* new words
    MallocArray,
    /// Prints the text that is link *a*.
    DebugLog,
    /// Prints *b*, which the next register says is a float or not.
    DebugPrintVar,

    /// Gives the *a* registers from *b* on to the script that asked, and ends.
    Return,
    /// Starts link *a* with the *b* words of arguments that follow. Its identity goes to *d*.
    Exec,
    /// The same, but waits for it to end.
    ExecWait,
    /// The same, but waits for its results, which go to *d*.
    ExecAsk,
    /// `Exec`, `ExecWait` and `Jump` of the script that *b* points to, with the classic frame.
    /// `Jump` resets the time scale if *a* is zero.
    ExecFrame,
    ExecWaitFrame,
    Jump,
    /// Carries on as export *b* of overlay *n*.
    Import,
    /// Starts a script after the next word, with a copy of the registers before the one that this
    /// names. Then it puts the script's identity in *b*, and goes *n* on.
    Thread,
    ChildThread,
    /// These do to the script, the group or the setting *b* what their names say. *d* is a result.
    KillThread,
    IsThreadRunning,
    SuspendThread,
    ResumeThread,
    SuspendGroup,
    ResumeGroup,
    SuspendOthers,
    ResumeOthers,
    SetPriority,
    SetGroup,
    SetTimescale,
    SetGlobalRate,
    AwaitThread,
    AwaitChildren,
}

impl Op {
    const LAST: Self = Self::AwaitChildren;

    /// The operation that has this number.
    pub const fn numbered(number: u8) -> Option<Self> {
        if number > Self::LAST as u8 {
            return None;
        }
        // SAFETY: the variants count from zero to `LAST` without a gap. (zerocopy is not `const`.)
        Some(unsafe { core::mem::transmute::<u8, Self>(number) })
    }

    /// Whether its *b* is a count, and no register.
    pub const fn counts_in_b(self) -> bool {
        matches!(
            self,
            Self::DivBy
                | Self::ModBy
                | Self::Import
                | Self::WaitGoto
                | Self::Call
                | Self::Poll
                | Self::Exec
                | Self::ExecWait
                | Self::ExecAsk
        )
    }

    /// For a conditional jump, the one that is taken when this is not. No float is ever a NaN.
    pub fn opposite(self) -> Self {
        const { assert!((Op::IfEq as u8).is_multiple_of(2)) };
        Self::numbered(self as u8 ^ 1).unwrap_or(self)
    }
}

/// One word of bytecode that starts an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction(pub u32);

#[expect(missing_docs, reason = "the module describes the fields")]
impl Instruction {
    /// `op` in the form that every operation has.
    pub const fn new(op: Op, b: u8, a: u8, d: u8) -> Self {
        Self(u32::from_le_bytes([a, d, b, op as u8]))
    }

    pub const fn code(self) -> u8 {
        (self.0 >> 24) as u8
    }

    /// The operation, if it is in [`Form::Register`].
    pub const fn op(self) -> Option<Op> {
        Op::numbered(self.code())
    }

    pub const fn b(self) -> u8 {
        (self.0 >> 16) as u8
    }

    pub const fn a(self) -> u8 {
        self.0 as u8
    }

    pub const fn d(self) -> u8 {
        (self.0 >> 8) as u8
    }

    pub const fn n(self) -> u16 {
        self.0 as u16
    }
}

/// The arguments of a call or a start: a byte each, four to a word, each word followed by its wide
/// constants. A byte is a register, an odd number that is twice a small constant plus one, or one
/// of these two.
pub mod argument {
    /// The constant in the next unread word.
    pub const WIDE: u8 = 2;
    /// No argument: it fills the last word.
    pub const NONE: u8 = 6;

    /// The byte for `value`, if it is small enough.
    pub fn small(value: i32) -> Option<u8> {
        Some(
            i8::try_from(value.checked_mul(2)? | 1)
                .ok()?
                .cast_unsigned(),
        )
    }
}

/// The registers that a script with classic commands sets aside.
pub mod frame {
    /// `LVar0` to `LVarF` are the first.
    pub const LOCALS: u8 = 16;
    /// A bit for each of them that holds a float.
    pub const FLOATS: u8 = LOCALS;
    /// Three words of local flags. `ExecWait` copies back all up to here.
    pub const FLAGS: u8 = FLOATS + 1;
    /// The pointer to the array.
    pub const ARRAY: u8 = FLAGS + 3;
    /// The pointer to the flag array. A started script inherits all up to here.
    pub const FLAG_ARRAY: u8 = ARRAY + 1;
    /// The pointer to the buffer.
    pub const BUFFER: u8 = FLAG_ARRAY + 1;
    /// The index of the buffer's next word.
    pub const CURSOR: u8 = BUFFER + 1;
    /// How many there are.
    pub const SIZE: u8 = CURSOR + 1;
}

/// A kind of classic variable. Their numbers are apart from those of declared variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u8)]
#[expect(missing_docs, reason = "the classic names")]
pub enum Place {
    LocalVar,
    LocalFlag,
    MapVar,
    MapFlag,
    AreaByte,
    AreaFlag,
    GameByte,
    GameFlag,
    ArrayVar,
    ArrayFlag,
    /// The word of the buffer whose index is in the register that has this number.
    Buffer,
}

impl Place {
    /// How many there are of this kind.
    pub const fn count(self) -> u16 {
        match self {
            Self::LocalVar | Self::MapVar | Self::AreaByte => 16,
            Self::LocalFlag | Self::MapFlag => 96,
            Self::AreaFlag => 256,
            Self::GameByte => 512,
            Self::GameFlag => 2048,
            Self::ArrayVar | Self::ArrayFlag => 1 << VARIABLE_BITS,
            Self::Buffer => REGISTERS as u16,
        }
    }

    /// The *n* for the one at `index`.
    pub const fn encode(self, index: u16) -> u16 {
        (self as u16) << VARIABLE_BITS | index
    }

    /// The kind and the index that *n* stands for.
    pub fn decode(n: u16) -> Option<(Self, u16)> {
        let kind = Self::try_read_from_bytes(&[(n >> VARIABLE_BITS) as u8]).ok()?;
        let index = n % (1 << VARIABLE_BITS);
        (index < kind.count()).then_some((kind, index))
    }
}
