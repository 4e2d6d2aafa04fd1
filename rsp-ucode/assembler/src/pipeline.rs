//! When the RSP issues each instruction: its stalls and its dual issue.

use std::fmt;

use crate::effects::Effects;
use crate::isa::field::{RD, VD};
use crate::isa::{Direction, Flags, Instruction, Kind, Operand, Shape};

/// Cycles from writing a vector register until it can be read.
pub const VECTOR_LATENCY: u32 = 4;
/// Cycles from loading a scalar register until it can be read.
pub const LOAD_LATENCY: u32 = 3;

/// The results of one cycle that later ones may have to wait for.
#[derive(Clone, Copy, Default, PartialEq)]
struct Results {
    vectors: u32,
    /// Only loaded ones: arithmetic results are forwarded.
    scalars: u32,
    loads: bool,
}

/// What the pipeline sees of an instruction, or of two that issue together. It knows registers
/// only as wholes.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Usage {
    results: Results,
    vectors: u32,
    scalars: u32,
    /// Vector registers that the pairing logic mistakes another field for.
    mistaken: u32,
    /// VCO, VCC and VCE, as far as pairing goes.
    flags_used: Flags,
    flags_written: Flags,
    stores: bool,
    branches: bool,
    pub is_vector: bool,
    /// Whether it reads the accumulator.
    pub accumulates: bool,
    /// Whether this is `vnop`, or one of the two instructions that it cannot always follow.
    vnop_quirk: bool,
}

impl Usage {
    pub fn of(instruction: &Instruction) -> Self {
        use Operand::*;
        let effects = Effects::of(instruction);
        let (kind, operands) = (instruction.opcode.kind, instruction.opcode.operands);
        let is_vector = matches!(kind, Kind::Vector { .. } | Kind::Divide);
        // A move to or from a coprocessor counts as both a load and a store.
        let moves = matches!(operands, [_, Cop0 | Control(_) | Moved(_)]);
        let goes = |direction| moves || effects.access.is_some_and(|a| a.direction == direction);
        let loads = goes(Direction::Load);
        let is_vnop = is_vector && operands.is_empty();
        let controls = Flags::VCO | Flags::VCC | Flags::VCE;
        let mut flags_used = (effects.reads.flags | effects.writes.flags) & controls;
        flags_used.set(
            Flags::VCO,
            flags_used.contains(Flags::VCO) || instruction.is_vabs(),
        );
        Self {
            results: Results {
                vectors: effects.writes.vectors(),
                scalars: if loads {
                    effects.writes.scalars & !1
                } else {
                    0
                },
                loads,
            },
            vectors: effects.reads.vectors(),
            scalars: effects.reads.scalars,
            mistaken: match operands {
                [VdLane, _] => 1 << instruction.field(RD),
                _ if is_vnop => 1 << instruction.field(VD),
                _ => 0,
            },
            flags_used,
            flags_written: if is_vector {
                flags_used
            } else {
                effects.writes.flags
            },
            stores: goes(Direction::Store),
            branches: matches!(kind, Kind::Branch { .. } | Kind::Break),
            is_vector,
            accumulates: !controls.contains(effects.reads.flags),
            vnop_quirk: is_vnop
                || matches!(
                    operands,
                    [_, Moved(Direction::Load)] | [Transfer(Direction::Load, _, Shape::Transposed)]
                ),
        }
    }

    /// The fewest cycles by which `reader` can follow this, if it waits for a result of it.
    pub fn latency(&self, reader: &Self) -> Option<u32> {
        if self.results.vectors & reader.vectors != 0 {
            Some(VECTOR_LATENCY)
        } else {
            (self.results.scalars & reader.scalars != 0).then_some(LOAD_LATENCY)
        }
    }

    fn pairs_with(&self, next: &Self) -> bool {
        let mistaken = if self.vnop_quirk || !next.vnop_quirk {
            next.mistaken
        } else {
            0
        };
        self.is_vector != next.is_vector
            && self.results.vectors & (next.vectors | next.results.vectors | mistaken) == 0
            && !self.flags_written.intersects(next.flags_used)
    }

    fn join(&mut self, next: &Self) {
        self.results.vectors |= next.results.vectors;
        self.results.scalars |= next.results.scalars;
        self.results.loads |= next.results.loads;
        self.vectors |= next.vectors;
        self.scalars |= next.scalars;
        self.stores |= next.stores;
        self.branches |= next.branches;
    }
}

/// Why an instruction waits.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Scalar(u32),
    Vector(u32),
    /// A store cannot issue two cycles after a load.
    Load,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(number) => write!(f, "r{number}"),
            Self::Vector(number) => write!(f, "v{number}"),
            Self::Load => write!(f, "load"),
        }
    }
}

/// How one instruction issued.
#[derive(Clone, Copy)]
pub struct Issue {
    /// Whether it shares a cycle with the instruction before.
    pub paired: bool,
    pub stalls: u32,
    pub cause: Option<Cause>,
}

impl Issue {
    /// The cycles that it adds.
    pub fn cycles(&self) -> u32 {
        self.stalls + u32::from(!self.paired)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pipeline {
    /// The three cycles before the latest, nearest first, leaving out its stalls.
    earlier: [Results; 3],
    latest: Usage,
    stalls: u32,
    /// Whether the latest cycle has room for a second instruction.
    open: bool,
    /// Whether the next instruction must issue alone.
    single: bool,
}

impl Pipeline {
    #[inline]
    pub fn issue(&mut self, usage: &Usage) -> Issue {
        let paired = self.open && self.latest.pairs_with(usage);
        if paired {
            self.latest.join(usage);
        } else {
            self.start_cycle(*usage);
        }
        self.open = !(paired || self.single || usage.branches);
        self.single = usage.branches;
        let (stalls, cause) = self.wait();
        let added = stalls - self.stalls;
        self.stalls = stalls;
        Issue {
            paired,
            stalls: added,
            cause: cause.filter(|_| added > 0),
        }
    }

    /// Takes the branch whose delay slot has just issued, and gives the cycles that this costs.
    pub fn jump(&mut self, target: u32) -> u32 {
        self.start_cycle(Usage::default());
        self.open = false;
        self.single = !target.is_multiple_of(8);
        1
    }

    fn start_cycle(&mut self, usage: Usage) {
        let ([first, second, _], idle) = (self.earlier, Results::default());
        self.earlier = match self.stalls {
            0 => [self.latest.results, first, second],
            1 => [self.latest.results, idle, first],
            _ => [self.latest.results, idle, idle],
        };
        (self.latest, self.stalls) = (usage, 0);
    }

    /// How long the latest cycle stalls, and the last thing that it waits for.
    #[inline]
    fn wait(&self) -> (u32, Option<Cause>) {
        let (mut stalls, mut cause) = (0, None);
        for (results, age) in self.earlier.iter().zip(1..) {
            let vectors = results.vectors & self.latest.vectors;
            if vectors != 0 && VECTOR_LATENCY > stalls + age {
                stalls = VECTOR_LATENCY - age;
                cause = Some(Cause::Vector(vectors.trailing_zeros()));
            }
            let scalars = results.scalars & self.latest.scalars;
            if scalars != 0 && LOAD_LATENCY > stalls + age {
                stalls = LOAD_LATENCY - age;
                cause = Some(Cause::Scalar(scalars.trailing_zeros()));
            }
        }
        while self.latest.stores && stalls < 2 && self.earlier[1 - stalls as usize].loads {
            (stalls, cause) = (stalls + 1, Some(Cause::Load));
        }
        (stalls, cause)
    }
}
