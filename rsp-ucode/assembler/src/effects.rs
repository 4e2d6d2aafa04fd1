//! What an instruction reads and writes.

use crate::DMEM_SIZE;
use crate::isa::field::{RD, RS, RT, VD};
use crate::isa::{Direction, Flags, Instruction, Kind, Operand, Shape};

const ALL_BYTES: u16 = u16::MAX;

/// A set of registers, or parts of them.
#[derive(Clone, Copy, Default)]
pub struct Places {
    /// A bit for each scalar register.
    pub scalars: u32,
    /// A bit for each byte of each vector register.
    bytes: [u16; 32],
    pub flags: Flags,
}

impl Places {
    /// A bit for each vector register that has any byte in the set.
    pub fn vectors(&self) -> u32 {
        let used = (0..32).filter(|&register| self.bytes[register] != 0);
        used.map(|register| 1 << register).sum()
    }

    fn shares_register(&self, other: &Self) -> bool {
        let mut pairs = self.bytes.iter().zip(&other.bytes);
        self.scalars & other.scalars & !1 != 0 || pairs.any(|(a, b)| a & b != 0)
    }

    fn add(&mut self, register: u32, bytes: u16) {
        self.bytes[register as usize] |= bytes;
    }
}

/// The bytes of DMEM that an instruction may touch, counted from its base register.
#[derive(Clone, Copy)]
pub struct Access {
    pub direction: Direction,
    base: u32,
    start: i32,
    length: i32,
}

impl Access {
    fn conflicts(&self, other: &Self) -> bool {
        let starts_in =
            |a: &Self, b: &Self| (a.start - b.start).rem_euclid(DMEM_SIZE as i32) < b.length;
        [self.direction, other.direction].contains(&Direction::Store)
            && self.base == other.base
            && (starts_in(self, other) || starts_in(other, self))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub reads: Places,
    pub writes: Places,
    pub clears_carry: bool,
    pub access: Option<Access>,
    /// Whether it uses COP0, and so may start or wait for a DMA.
    device: bool,
    divides: bool,
    discards: bool,
}

/// `count` bytes from `first`. A load stops at the register's end, and a store wraps round.
fn run(direction: Direction, first: u32, count: u32) -> u16 {
    let bytes = ALL_BYTES >> (16 - count);
    match direction {
        Direction::Load => bytes << first,
        Direction::Store => bytes.rotate_left(first),
    }
}

/// The bytes of `vt` that a broadcast code selects.
fn broadcast(code: u32) -> u16 {
    match code {
        0..2 => ALL_BYTES,
        2..4 => 0x3333 << (2 * (code - 2)),
        4..8 => 0x0303 << (2 * (code - 4)),
        _ => 3 << (2 * (code - 8)),
    }
}

impl Effects {
    pub fn of(instruction: &Instruction) -> Self {
        let mut effects = Self {
            discards: instruction.discards,
            ..Self::default()
        };
        match instruction.opcode.kind {
            Kind::Branch { links: true } => effects.writes.scalars = 1 << 31,
            Kind::Vector {
                reads,
                writes,
                clears_carry,
            } => {
                (effects.reads.flags, effects.writes.flags) = (reads, writes);
                effects.clears_carry = clears_carry;
            }
            Kind::Divide => (effects.divides, effects.writes.flags) = (true, Flags::LOW),
            _ => {}
        }
        for &operand in instruction.opcode.operands {
            effects.add(operand, instruction);
        }
        effects
    }

    /// The set that holds the register that a load fills or a store empties.
    fn side(&mut self, direction: Direction) -> &mut Places {
        match direction {
            Direction::Load => &mut self.writes,
            Direction::Store => &mut self.reads,
        }
    }

    fn add(&mut self, operand: Operand, instruction: &Instruction) {
        use Operand::*;
        let [rs, rt, rd, vd] = [RS, RT, RD, VD].map(|start| instruction.field(start));
        let element = instruction.field(7) & 15;
        match operand {
            In(field) => self.reads.scalars |= 1 << instruction.field(field),
            Out(field) => self.writes.scalars |= 1 << instruction.field(field),
            Address(direction, size) => {
                self.touch(direction, rs, (instruction.word as i16).into(), size as i32);
            }
            Transfer(direction, size, shape) => {
                let registers = self.side(direction);
                match shape {
                    Shape::Run => registers.add(rt, run(direction, element, size)),
                    Shape::Transposed => (0..8).for_each(|lane| {
                        registers.add(rt & !7 | (element / 2 + lane) & 7, 3 << (2 * lane));
                    }),
                    _ => registers.add(rt, ALL_BYTES),
                }
                let (size, offset) = (size as i32, (instruction.word as i32) << 25 >> 25);
                // A wrapping access starts at a multiple of 8, and the base may not be one.
                let slack = if rs == 0 { 0 } else { 7 };
                let (before, after) = match shape {
                    Shape::Run => (0, size),
                    Shape::Packed if direction == Direction::Store || element == 0 => (0, size),
                    Shape::Rest => (15, 0),
                    _ => (slack, 16),
                };
                self.touch(direction, rs, offset * size - before, before + after);
            }
            Cop0 => self.device = true,
            Control(direction) => self.side(direction).flags |= Flags::from_bits_retain(1 << rd),
            Moved(direction) => self.side(direction).add(rd, run(direction, element, 2)),
            Vd => self.writes.add(vd, ALL_BYTES),
            VdLane => self.writes.add(vd, 3 << (2 * (rd & 7))),
            Vs => self.reads.add(rd, ALL_BYTES),
            Vt | VtLane => self.reads.add(rt, broadcast(rs & 15)),
            Third if rs & 3 == 2 => self.reads.flags |= Flags::LOW,
            Third => self.reads.flags |= Flags::HIGH,
            Signed | Unsigned | Shift | Near | Far | RoundHigh => {}
        }
    }

    fn touch(&mut self, direction: Direction, base: u32, start: i32, length: i32) {
        self.reads.scalars |= 1 << base;
        self.access = Some(Access {
            direction,
            base,
            start,
            length,
        });
    }

    pub fn uses_memory(&self) -> bool {
        self.device || self.access.is_some()
    }

    /// Whether the two must keep their order, leaving flags and the accumulator aside.
    pub fn conflicts(&self, other: &Self) -> bool {
        let memory = match (&self.access, &other.access) {
            (Some(a), Some(b)) => a.conflicts(b),
            _ => self.uses_memory() && other.uses_memory(),
        };
        memory
            || self.divides && other.divides
            || self.writes.shares_register(&other.reads)
            || self.reads.shares_register(&other.writes)
            || self.writes.shares_register(&other.writes) && !(self.discards && other.discards)
    }
}
