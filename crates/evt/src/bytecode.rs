//! The instruction format, shared by the compiler and the interpreter.
//!
//! An instruction is one 32-bit word: from the low end, a code for an [`Op`] and a [`Form`], and
//! three bytes *b*, *a* and *d*. A byte names a register by its number times four. Registers are
//! untyped: the compiler has already chosen the operation for the type. Some operations use *a* and
//! *d* together as a 16-bit *n*.

use zerocopy::TryFromBytes;

/// Registers of a script: its locals, its loops' counters and the temporaries of an expression.
pub const REGISTERS: usize = 64;
/// Most values that a native or a script can give.
pub const MAX_RESULTS: usize = 4;
/// Bits of a variable's descriptor that are its index. The rest say what it can hold.
pub const VARIABLE_BITS: u32 = 12;

/// Where an operation finds its operand *B*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// In register *b*.
    Register,
    /// It is *b* itself, signed.
    Small,
    /// In the next word.
    Wide,
}

/// An operation. Those up to [`Op::AddToF`] have every [`Form`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[expect(missing_docs, reason = "each group is described at its first")]
pub enum Op {
    /// *d* = *B*
    Set,
    /// *d* = *a* op *B*. Integers wrap, and a comparison gives 0 or 1.
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    BitwiseAnd,
    BitwiseOr,
    BitwiseXor,
    ShiftLeft,
    ShiftRight,
    SetEq,
    SetNe,
    AddF,
    SubF,
    MulF,
    DivF,
    ModF,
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
    /// Continues *B* turns later.
    Wait,
    /// Variable *n* = *B*
    Store,
    /// Variable *n* += *B*
    AddTo,
    AddToF,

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
    /// *d* = *b* converted.
    ToFloat,
    ToInt,
    Secs,
    Ticks,
    /// *b* = its place between the next two registers, at the time in the third of the length in
    /// the fourth, by the [`Easing`](crate::Easing) *a*.
    Lerp,

    /// Continues at word *n*.
    Goto,
    /// Leaves out *b* turns, and then continues at *n*.
    WaitGoto,
    /// *b* -= 1, and continues at *n* while it is above zero.
    EndLoop,
    /// *b* += 1, and continues at *n* while it is below the next register.
    Next,
    /// *n* targets follow, an even number, two to a word. Continues at number *b*, or after them if there is none.
    Switch,
    /// Makes *n* the code to run when the script ends.
    Finally,
    /// Faults, as a computed `Goto` has found no label *b*.
    NoLabel,
    /// Halts in the debugger, if there is one.
    BreakPoint,
    /// Calls native *a* with the *b* words of [arguments](argument) that follow. Results go to *d*.
    Call,
    /// The same, but the first word is where to go back to if the native blocks.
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
    /// Starts a script at the next word with a copy of the registers before *b*, puts its identity
    /// in *b*, and continues at *n*.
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

/// How many operations have forms.
const WITH_FORMS: u8 = Op::AddToF as u8 + 1;
const LAST: u8 = Op::AwaitChildren as u8;

impl Op {
    /// The first byte of an instruction.
    pub const fn code(self, form: Form) -> u8 {
        match form {
            Form::Register => self as u8,
            Form::Small => self as u8 + LAST + 1,
            Form::Wide => self as u8 + LAST + 1 + WITH_FORMS,
        }
    }

    /// What the first byte of an instruction stands for.
    pub const fn decode(code: u8) -> Option<(Self, Form)> {
        let (number, form) = match code.checked_sub(LAST + 1) {
            None => (code, Form::Register),
            Some(small) if small < WITH_FORMS => (small, Form::Small),
            Some(wide) if wide < 2 * WITH_FORMS => (wide - WITH_FORMS, Form::Wide),
            Some(_) => return None,
        };
        // SAFETY: the variants count from zero to `LAST` without a gap. (zerocopy is not `const`.)
        Some((unsafe { core::mem::transmute::<u8, Self>(number) }, form))
    }

    /// Whether it can have other forms than [`Form::Register`].
    pub const fn has_forms(self) -> bool {
        (self as u8) < WITH_FORMS
    }

    /// For a conditional jump, the one that is taken when this is not. No float is ever a NaN.
    pub fn opposite(self) -> Self {
        const { assert!((Op::IfEq as u8).is_multiple_of(2)) };
        Self::decode(self as u8 ^ 1).map_or(self, |(opposite, _)| opposite)
    }
}

/// One word of bytecode that starts an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction(pub u32);

#[expect(missing_docs, reason = "the module describes the fields")]
impl Instruction {
    pub const fn new(op: Op, form: Form, b: u8, a: u8, d: u8) -> Self {
        Self(op.code(form) as u32 | (b as u32) << 8 | (a as u32) << 16 | (d as u32) << 24)
    }

    pub const fn code(self) -> u8 {
        self.0 as u8
    }

    pub const fn b(self) -> u8 {
        (self.0 >> 8) as u8
    }

    pub const fn a(self) -> u8 {
        (self.0 >> 16) as u8
    }

    pub const fn d(self) -> u8 {
        (self.0 >> 24) as u8
    }

    pub const fn n(self) -> u16 {
        (self.0 >> 16) as u16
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
