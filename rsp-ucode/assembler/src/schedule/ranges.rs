//! The live ranges of the accumulator and the flags: from a write to its last read.

use crate::effects::Effects;
use crate::isa::Flags;

/// How many reads each flag's present value still awaits: 12 bits a flag.
type Counts = u64;

fn unit(flag: Flags) -> Counts {
    1 << (12 * flag.bits().trailing_zeros())
}

/// One instruction's part in the ranges.
#[derive(Clone, Copy, Default)]
struct Part {
    /// One for each value that it reads.
    reads: Counts,
    /// The whole field of each flag that it writes.
    overwrites: Counts,
    /// The reads of the values that it writes.
    readers: Counts,
    /// Whether it reads a cleared VCO. Any instruction that clears it will do for that.
    needs_clear: bool,
    /// Whether VCO is clear after it, if it writes VCO.
    leaves_clear: Option<bool>,
}

/// The ranges that are open at some point of an order.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Open {
    awaited: Counts,
    carry_is_clear: bool,
}

pub struct Ranges {
    parts: Vec<Part>,
    /// Each writer with a reader of its value.
    pub links: Vec<(usize, usize)>,
    pub entry: Open,
    ends_clear: bool,
}

/// What the code around a block does with the flags.
#[derive(Default)]
pub struct Surroundings {
    sets_carry: bool,
    reads: Flags,
}

fn writes_carry(effects: &&Effects) -> bool {
    effects.writes.flags.contains(Flags::VCO)
}

impl Surroundings {
    /// Takes account of one way into the block, and one way on from it.
    pub fn add(&mut self, before: &[Effects], after: &[Effects]) {
        let last_write = before.iter().rfind(writes_carry);
        self.sets_carry |= last_write.is_some_and(|effects| !effects.clears_carry);
        let mut overwritten = Flags::empty();
        for effects in after {
            self.reads |= effects.reads.flags - overwritten;
            overwritten |= effects.writes.flags;
        }
    }
}

impl Ranges {
    pub fn new(block: &[Effects], surroundings: &Surroundings) -> Self {
        // A block that starts by reading a carry that nothing set counts on its being clear. One
        // that starts by writing it may be entered with any.
        let first_write = block.iter().find(writes_carry);
        let reads_first = first_write.is_some_and(|first| first.reads.flags.contains(Flags::VCO));
        let mut ranges = Self {
            parts: vec![Part::default(); block.len()],
            links: Vec::new(),
            entry: Open {
                awaited: 0,
                carry_is_clear: reads_first && !surroundings.sets_carry,
            },
            ends_clear: false,
        };
        for flag in Flags::all() {
            ranges.follow(flag, block, surroundings.reads.contains(flag));
        }
        ranges
    }

    fn follow(&mut self, flag: Flags, block: &[Effects], read_later: bool) {
        let (mut writer, mut clear) = (None, flag == Flags::VCO && self.entry.carry_is_clear);
        for (index, effects) in block.iter().enumerate() {
            if effects.reads.flags.contains(flag) && clear {
                self.parts[index].needs_clear = true;
            } else if effects.reads.flags.contains(flag) {
                self.parts[index].reads += unit(flag);
                *self.readers(writer) += unit(flag);
                self.links.extend(writer.map(|writer| (writer, index)));
            }
            if effects.writes.flags.contains(flag) {
                self.parts[index].overwrites |= 0xFFF * unit(flag);
                writer = Some(index);
                if flag == Flags::VCO {
                    clear = effects.clears_carry;
                    self.parts[index].leaves_clear = Some(clear);
                }
            }
        }
        // Any code may count on a clear carry, wherever it is reached from.
        if clear {
            self.ends_clear = true;
        } else if read_later {
            *self.readers(writer) += unit(flag);
        }
    }

    fn readers(&mut self, writer: Option<usize>) -> &mut Counts {
        match writer {
            Some(index) => &mut self.parts[index].readers,
            None => &mut self.entry.awaited,
        }
    }

    /// What is open after the instruction `index`, unless it would spoil or miss a value. Its
    /// linked writers must have come already.
    #[inline]
    pub fn step(&self, open: Open, index: usize) -> Option<Open> {
        let part = &self.parts[index];
        let awaited = open.awaited - part.reads;
        let allowed = awaited & part.overwrites == 0 && (open.carry_is_clear || !part.needs_clear);
        allowed.then(|| Open {
            awaited: awaited + part.readers,
            carry_is_clear: part.leaves_clear.unwrap_or(open.carry_is_clear),
        })
    }

    pub fn may_end(&self, open: Open) -> bool {
        open.carry_is_clear || !self.ends_clear
    }

    /// Whether the block can finish with the instructions of `rest`, in that order.
    pub fn can_finish(&self, open: Open, mut rest: impl Iterator<Item = usize>) -> bool {
        let end = rest.try_fold(open, |open, index| self.step(open, index));
        end.is_some_and(|open| self.may_end(open))
    }
}
