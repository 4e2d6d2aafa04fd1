//! The RSP's instructions: their fixed bits, operands and hidden state.

use bitflags::bitflags;

/// Where the five-bit fields of an instruction start.
pub mod field {
    pub const RS: u32 = 21;
    /// Also a vector instruction's `vt`.
    pub const RT: u32 = 16;
    /// Also a vector instruction's `vs`.
    pub const RD: u32 = 11;
    /// Also a shift's amount.
    pub const VD: u32 = 6;
}
use field::{RD, RS, RT};

pub const COP0_REGISTERS: [&str; 16] = [
    "dma_dmem",
    "dma_rdram",
    "dma_read",
    "dma_write",
    "sp_status",
    "dma_full",
    "dma_busy",
    "semaphore",
    "dp_start",
    "dp_end",
    "dp_current",
    "dp_status",
    "dp_clock",
    "dp_busy",
    "dp_pipe_busy",
    "dp_tmem_busy",
];

bitflags! {
    /// State that vector instructions use without naming it.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Flags: u8 {
        const VCO = 1;
        const VCC = 2;
        const VCE = 4;
        /// The low third of the accumulator, which nearly every vector operation writes.
        const LOW = 8;
        /// The other two thirds, which only multiplies write.
        const HIGH = 16;
    }
}

/// Which way data goes between a register and memory, or a vector and a scalar register.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Load,
    Store,
}

/// How a vector load or store pairs bytes of memory with bytes of registers.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// In order, from the element on.
    Run,
    /// The part of an aligned quad that lies before the address.
    Rest,
    /// A byte for each lane.
    Packed,
    /// Spread over 16 bytes, wrapping round.
    Wrapped,
    /// One lane of each of eight registers.
    Transposed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    /// A scalar register in this field, which is read.
    In(u32),
    /// A scalar register in this field, which is written.
    Out(u32),
    Signed,
    Unsigned,
    Shift,
    /// A branch's target.
    Near,
    /// A jump's target.
    Far,
    /// `offset(base)` of a scalar access of so many bytes.
    Address(Direction, u32),
    /// `vt[element], offset(base)` of a vector access of so many bytes.
    Transfer(Direction, u32, Shape),
    Cop0,
    /// `vco`, `vcc` or `vce`.
    Control(Direction),
    /// The two bytes of a vector register that `mtc2` or `mfc2` moves.
    Moved(Direction),
    Vd,
    Vs,
    Vt,
    VdLane,
    VtLane,
    /// `high`, `mid` or `low`.
    Third,
    /// Whether rounding shifts `vt` up by 16 bits.
    RoundHigh,
}

/// What an instruction does beyond its operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Scalar,
    /// Has a delay slot. If it links, it writes `ra` without naming it.
    Branch {
        links: bool,
    },
    Break,
    Vector {
        reads: Flags,
        writes: Flags,
        /// Whether what it writes to VCO is always zero.
        clears_carry: bool,
    },
    /// A vector operation that uses the divide unit's state.
    Divide,
}

#[derive(Clone, Copy)]
pub struct Opcode {
    pub bits: u32,
    pub operands: &'static [Operand],
    pub kind: Kind,
}

/// An encoded instruction.
#[derive(Clone, Copy)]
pub struct Instruction {
    pub opcode: Opcode,
    pub word: u32,
    /// Whether its destination is `_`.
    pub discards: bool,
}

impl Instruction {
    pub const NOP: Self = Self::new(scalar(0, &[]));

    pub const fn new(opcode: Opcode) -> Self {
        Self {
            opcode,
            word: opcode.bits,
            discards: false,
        }
    }

    pub fn field(&self, start: u32) -> u32 {
        self.word >> start & 31
    }

    /// `vabs` leaves VCO alone, but pairs as if it did not.
    pub fn is_vabs(&self) -> bool {
        self.opcode.bits == VECTOR | 0x13
    }

    pub fn has_delay_slot(&self) -> bool {
        matches!(self.opcode.kind, Kind::Branch { .. })
    }

    /// Whether it leaves the straight line whatever the registers hold.
    pub fn always_jumps(&self) -> bool {
        const BEQ_ZERO_ZERO: u32 = 0x1000;
        let conditional = self.opcode.operands.contains(&Operand::Near);
        self.has_delay_slot() && (!conditional || self.word >> 16 == BEQ_ZERO_ZERO)
    }

    /// Where it goes when it lies at `address`, unless that is a call or held in a register.
    pub fn target(&self, address: u32) -> Option<u32> {
        match (self.opcode.kind, self.opcode.operands.last()?) {
            (Kind::Branch { links: true }, _) => None,
            (_, Operand::Near) => address.checked_add_signed(4 + i32::from(self.word as i16) * 4),
            (_, Operand::Far) => Some(self.word << 2 & 0xFFF),
            _ => None,
        }
    }
}

const fn scalar(bits: u32, operands: &'static [Operand]) -> Opcode {
    Opcode {
        bits,
        operands,
        kind: Kind::Scalar,
    }
}

const fn branch(bits: u32, operands: &'static [Operand], links: bool) -> Opcode {
    Opcode {
        bits,
        operands,
        kind: Kind::Branch { links },
    }
}

const COP0: u32 = 0x10 << 26;
const COP2: u32 = 0x12 << 26;
const VECTOR: u32 = COP2 | 1 << 25;

pub fn lookup(mnemonic: &str) -> Option<Opcode> {
    scalar_opcode(mnemonic)
        .or_else(|| transfer_opcode(mnemonic))
        .or_else(|| vector_opcode(mnemonic))
}

#[rustfmt::skip]
fn scalar_opcode(mnemonic: &str) -> Option<Opcode> {
    use {Direction::*, Operand::*};
    let three = |code| scalar(code, &[Out(RD), In(RS), In(RT)]);
    let signed = |code: u32| scalar(code << 26, &[Out(RT), In(RS), Signed]);
    let unsigned = |code: u32| scalar(code << 26, &[Out(RT), In(RS), Unsigned]);
    let shift = |code| scalar(code, &[Out(RD), In(RT), Shift]);
    let shift_by = |code| scalar(code, &[Out(RD), In(RT), In(RS)]);
    let test = |bits, links| branch(bits, &[In(RS), Near], links);
    Some(match mnemonic {
        "nop"    => scalar(0, &[]),
        "sll"    => shift(0x00),
        "srl"    => shift(0x02),
        "sra"    => shift(0x03),
        "sllv"   => shift_by(0x04),
        "srlv"   => shift_by(0x06),
        "srav"   => shift_by(0x07),
        "add"    => three(0x20),
        "addu"   => three(0x21),
        "sub"    => three(0x22),
        "subu"   => three(0x23),
        "and"    => three(0x24),
        "or"     => three(0x25),
        "xor"    => three(0x26),
        "nor"    => three(0x27),
        "slt"    => three(0x2A),
        "sltu"   => three(0x2B),
        "move"   => scalar(0x25, &[Out(RD), In(RS)]),
        "addi"   => signed(0x08),
        "addiu"  => signed(0x09),
        "slti"   => signed(0x0A),
        "sltiu"  => signed(0x0B),
        "andi"   => unsigned(0x0C),
        "ori"    => unsigned(0x0D),
        "xori"   => unsigned(0x0E),
        "lui"    => scalar(0x0F << 26, &[Out(RT), Unsigned]),
        "lb"     => scalar(0x20 << 26, &[Out(RT), Address(Load, 1)]),
        "lh"     => scalar(0x21 << 26, &[Out(RT), Address(Load, 2)]),
        "lw"     => scalar(0x23 << 26, &[Out(RT), Address(Load, 4)]),
        "lbu"    => scalar(0x24 << 26, &[Out(RT), Address(Load, 1)]),
        "lhu"    => scalar(0x25 << 26, &[Out(RT), Address(Load, 2)]),
        "sb"     => scalar(0x28 << 26, &[In(RT), Address(Store, 1)]),
        "sh"     => scalar(0x29 << 26, &[In(RT), Address(Store, 2)]),
        "sw"     => scalar(0x2B << 26, &[In(RT), Address(Store, 4)]),
        "mfc0"   => scalar(COP0, &[Out(RT), Cop0]),
        "mtc0"   => scalar(COP0 | 4 << RS, &[In(RT), Cop0]),
        "mfc2"   => scalar(COP2, &[Out(RT), Moved(Store)]),
        "cfc2"   => scalar(COP2 | 2 << RS, &[Out(RT), Control(Store)]),
        "mtc2"   => scalar(COP2 | 4 << RS, &[In(RT), Moved(Load)]),
        "ctc2"   => scalar(COP2 | 6 << RS, &[In(RT), Control(Load)]),
        "jr"     => branch(0x08, &[In(RS)], false),
        "jalr"   => branch(0x09, &[Out(RD), In(RS)], false),
        "j"      => branch(0x02 << 26, &[Far], false),
        "jal"    => branch(0x03 << 26, &[Far], true),
        "b"      => branch(0x04 << 26, &[Near], false),
        "beq"    => branch(0x04 << 26, &[In(RS), In(RT), Near], false),
        "bne"    => branch(0x05 << 26, &[In(RS), In(RT), Near], false),
        "beqz"   => test(0x04 << 26, false),
        "bnez"   => test(0x05 << 26, false),
        "blez"   => test(0x06 << 26, false),
        "bgtz"   => test(0x07 << 26, false),
        "bltz"   => test(0x01 << 26, false),
        "bgez"   => test(0x01 << 26 | 0x01 << RT, false),
        "bltzal" => test(0x01 << 26 | 0x10 << RT, true),
        "bgezal" => test(0x01 << 26 | 0x11 << RT, true),
        "break"  => Opcode { bits: 0x0D, operands: &[], kind: Kind::Break },
        _ => return None,
    })
}

/// `jalr` with `ra` left out.
pub const CALL_REGISTER: Opcode = branch(0x09 | 31 << RD, &[Operand::In(RS)], true);

#[rustfmt::skip]
fn transfer_opcode(mnemonic: &str) -> Option<Opcode> {
    use {Direction::*, Operand::Transfer, Shape::*};
    let load = |code: u32, operands| scalar(0x32 << 26 | code << RD, operands);
    let store = |code: u32, operands| scalar(0x3A << 26 | code << RD, operands);
    Some(match mnemonic {
        "lbv" => load(0, &[Transfer(Load, 1, Run)]),
        "lsv" => load(1, &[Transfer(Load, 2, Run)]),
        "llv" => load(2, &[Transfer(Load, 4, Run)]),
        "ldv" => load(3, &[Transfer(Load, 8, Run)]),
        "lqv" => load(4, &[Transfer(Load, 16, Run)]),
        "lrv" => load(5, &[Transfer(Load, 16, Rest)]),
        "lpv" => load(6, &[Transfer(Load, 8, Packed)]),
        "luv" => load(7, &[Transfer(Load, 8, Packed)]),
        "lhv" => load(8, &[Transfer(Load, 16, Wrapped)]),
        "lfv" => load(9, &[Transfer(Load, 16, Wrapped)]),
        "ltv" => load(11, &[Transfer(Load, 16, Transposed)]),
        "sbv" => store(0, &[Transfer(Store, 1, Run)]),
        "ssv" => store(1, &[Transfer(Store, 2, Run)]),
        "slv" => store(2, &[Transfer(Store, 4, Run)]),
        "sdv" => store(3, &[Transfer(Store, 8, Run)]),
        "sqv" => store(4, &[Transfer(Store, 16, Run)]),
        "srv" => store(5, &[Transfer(Store, 16, Rest)]),
        "spv" => store(6, &[Transfer(Store, 8, Packed)]),
        "suv" => store(7, &[Transfer(Store, 8, Packed)]),
        "shv" => store(8, &[Transfer(Store, 16, Wrapped)]),
        "sfv" => store(9, &[Transfer(Store, 16, Wrapped)]),
        "swv" => store(10, &[Transfer(Store, 16, Wrapped)]),
        "stv" => store(11, &[Transfer(Store, 16, Transposed)]),
        _ => return None,
    })
}

#[rustfmt::skip]
fn vector_opcode(mnemonic: &str) -> Option<Opcode> {
    use Operand::*;
    let (none, low, accumulator) = (Flags::empty(), Flags::LOW, Flags::LOW | Flags::HIGH);
    let (vco, vcc, vce) = (Flags::VCO, Flags::VCC, Flags::VCE);
    let opcode = |code: u32, operands, kind| Opcode { bits: VECTOR | code, operands, kind };
    let uses = |reads, writes| Kind::Vector { reads, writes, clears_carry: false };
    let clears = |reads, writes| Kind::Vector { reads, writes: vco | writes, clears_carry: true };
    let three = |code, kind| opcode(code, &[Vd, Vs, Vt], kind);
    let lane = |code, kind| opcode(code, &[VdLane, VtLane], kind);
    let (multiply, accumulate) = (uses(none, accumulator), uses(accumulator, accumulator));
    let (logic, compare) = (uses(none, low), clears(vco, low | vcc));
    Some(match mnemonic {
        "vmulf" => three(0x00, multiply),
        "vmulu" => three(0x01, multiply),
        "vrndp" => opcode(0x02, &[Vd, RoundHigh, Vt], accumulate),
        "vmulq" => three(0x03, multiply),
        "vmudl" => three(0x04, multiply),
        "vmudm" => three(0x05, multiply),
        "vmudn" => three(0x06, multiply),
        "vmudh" => three(0x07, multiply),
        "vmacf" => three(0x08, accumulate),
        "vmacu" => three(0x09, accumulate),
        "vrndn" => opcode(0x0A, &[Vd, RoundHigh, Vt], accumulate),
        "vmacq" => opcode(0x0B, &[Vd], uses(Flags::HIGH, Flags::HIGH)),
        "vmadl" => three(0x0C, accumulate),
        "vmadm" => three(0x0D, accumulate),
        "vmadn" => three(0x0E, accumulate),
        "vmadh" => three(0x0F, accumulate),
        "vadd"  => three(0x10, clears(vco, low)),
        "vsub"  => three(0x11, clears(vco, low)),
        "vabs"  => three(0x13, logic),
        "vaddc" => three(0x14, uses(none, low | vco)),
        "vsubc" => three(0x15, uses(none, low | vco)),
        "vsar"  => opcode(0x1D, &[Vd, Third], uses(none, none)),
        "vlt"   => three(0x20, compare),
        "veq"   => three(0x21, compare),
        "vne"   => three(0x22, compare),
        "vge"   => three(0x23, compare),
        "vcl"   => three(0x24, clears(vco | vcc | vce, low | vcc | vce)),
        "vch"   => three(0x25, uses(none, low | vco | vcc | vce)),
        "vcr"   => three(0x26, clears(none, low | vcc | vce)),
        "vmrg"  => three(0x27, clears(vcc, low)),
        "vand"  => three(0x28, logic),
        "vnand" => three(0x29, logic),
        "vor"   => three(0x2A, logic),
        "vnor"  => three(0x2B, logic),
        "vxor"  => three(0x2C, logic),
        "vnxor" => three(0x2D, logic),
        "vrcp"  => lane(0x30, Kind::Divide),
        "vrcpl" => lane(0x31, Kind::Divide),
        "vrcph" => lane(0x32, Kind::Divide),
        "vmov"  => lane(0x33, logic),
        "vrsq"  => lane(0x34, Kind::Divide),
        "vrsql" => lane(0x35, Kind::Divide),
        "vrsqh" => lane(0x36, Kind::Divide),
        "vnop"  => opcode(0x37, &[], uses(none, none)),
        _ => return None,
    })
}
