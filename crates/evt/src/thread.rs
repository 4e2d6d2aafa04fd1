//! What one running script carries.

use core::hash::{Hash, Hasher};

use crate::bytecode::{MAX_RESULTS, REGISTERS, argument};
use crate::script::Program;
use crate::words::Bytecode;
use crate::{Overlays, Owner, Resident, ScriptId, Site, Source};

/// Words of state that a blocking native can keep.
pub const STATE_WORDS: usize = 8;

/// Passes of loops, classic `Jump`s and repeats of natives that a script may make without
/// yielding. Code that makes none is as finite as the script, so it runs uncounted.
pub const STEP_BUDGET: u32 = 10_000;

/// How a script depends on the one that started it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Tie {
    /// Not at all.
    Free,
    /// It ends when its parent does, so that is alive. The same goes for all that follow.
    Child,
    /// Its parent is waiting for it to end.
    Awaited,
    /// Its parent is waiting for its results, which it has yet to give.
    Asked,
    /// Its parent is waiting to get its classic frame back.
    Framed,
}

/// The order of the fields puts all that a short turn touches in two cache lines.
#[repr(C, align(16))]
pub struct Thread<H: 'static> {
    pub(crate) id: ScriptId,
    pub(crate) parent: ScriptId,
    pub(crate) source: Source,
    /// The script that started it, if one did.
    pub(crate) starter: Source,

    /// The instruction of `starter` that did.
    pub(crate) started_at: u16,
    /// Where its latest `finally` block is, or zero.
    pub(crate) finally: u16,
    pub(crate) owner: Owner,
    pub(crate) priority: u8,
    pub(crate) group: u8,
    pub(crate) tie: Tie,
    /// How many scripts end when this one does.
    pub(crate) children: u8,
    /// The register of its parent that its results go to.
    pub(crate) answer_to: u8,
    /// Whether it is in the part of the order that lasts.
    pub(crate) is_listed: bool,
    /// Whether a `finally` block has begun and not ended.
    pub(crate) in_finally: bool,

    pub(crate) program: Resident<Program<H>>,
    /// The index of the next word.
    pub(crate) position: u16,
    /// Whether a native has blocked, so that `state` is its own.
    pub(crate) in_call: bool,
    pub(crate) registers: Registers,

    pub(crate) state: [u32; STATE_WORDS],
    /// Turns for each tick, and the part of a turn that is owed. Only a scaled script has them.
    pub(crate) time: [f32; 2],
}

impl<H> Thread<H> {
    const GONE: &Program<H> = &Program {
        code: Bytecode::GONE,
        links: &[],
        source: Source::NONE,
        is_classic: false,
    };

    /// What a slot holds before its first script.
    pub(crate) const UNUSED: Self = Self {
        id: ScriptId::NONE,
        parent: ScriptId::NONE,
        source: Source::NONE,
        starter: Source::NONE,
        started_at: 0,
        finally: 0,
        owner: Owner {
            actor: 0,
            object: 0,
        },
        priority: 0,
        group: 0,
        tie: Tie::Free,
        children: 0,
        answer_to: 0,
        is_listed: false,
        in_finally: false,
        program: Resident::stale(Self::GONE),
        position: 0,
        in_call: false,
        registers: Registers([0; _]),
        state: [0; _],
        time: [0.0; 2],
    };

    /// Makes it fault in its next turn, if its overlay is gone.
    pub(crate) fn forget_if_stale(&mut self, overlays: &Overlays) {
        if self.program.get(overlays).is_none() {
            (self.program, self.position, self.finally) = (Resident::stale(Self::GONE), 0, 0);
        }
    }

    /// The instruction that it last ran.
    pub(crate) fn site(&self) -> Site {
        Site {
            source: self.source,
            position: self.position.saturating_sub(1),
        }
    }
}

impl<H> Hash for Thread<H> {
    fn hash<S: Hasher>(&self, hasher: &mut S) {
        (
            self.id,
            self.parent,
            self.source,
            self.finally,
            self.owner,
            self.priority,
            self.group,
        )
            .hash(hasher);
        (
            self.tie,
            self.answer_to,
            self.program,
            self.position,
            self.in_call,
        )
            .hash(hasher);
        let time = self.time.map(f32::to_bits);
        self.registers
            .0
            .iter()
            .chain(&self.state)
            .chain(&time)
            .for_each(|word| word.hash(hasher));
    }
}

/// A script's registers. They start as what the slot's last script left: the compiler lets a script
/// read none that it has not written.
pub struct Registers(pub [u32; REGISTERS + MAX_RESULTS - 1]);

impl Registers {
    /// The register that a byte of an instruction names. Every byte names one.
    #[inline(always)]
    pub fn at(&mut self, field: u8) -> &mut u32 {
        &mut self.0[usize::from(field / 4)]
    }

    /// Sets each register before `field` to what `value` gives for it. Counting down in the
    /// instruction's own units keeps so short a loop from becoming a call of `memcpy`.
    #[inline(always)]
    pub fn fill_to(&mut self, field: u8, mut value: impl FnMut(u8) -> u32) {
        let mut register = field & !3;
        while register != 0 {
            register -= 4;
            *self.at(register) = value(register);
        }
    }

    /// That register and those after it. A few more than can be named are there for this.
    #[inline(always)]
    pub fn from(&mut self, field: u8) -> &mut [u32; MAX_RESULTS] {
        self.0[usize::from(field / 4)..]
            .first_chunk_mut()
            .expect("there are spare registers")
    }

    /// The register `later` places after that one.
    #[inline(always)]
    pub fn indexed(&mut self, field: u8, later: u32) -> &mut u32 {
        self.at(field.wrapping_add((later as u8).wrapping_mul(4)))
    }

    /// Works out the [arguments](argument) in `words`, and gives `put` each with its index.
    #[inline(always)]
    pub fn gather(&mut self, words: &[u32], mut put: impl FnMut(u8, u32)) {
        /// Shifted in behind the bytes, to show when all four are read.
        const MORE: u8 = 10;
        let (mut words, mut index) = (words.iter(), 0_u8);
        let Some(&(mut packed)) = words.next() else {
            return;
        };
        loop {
            let byte = packed as u8;
            packed = packed >> 8 | u32::from(MORE) << 24;
            let argument = match byte {
                _ if byte.is_multiple_of(4) => *self.at(byte),
                _ if byte % 2 == 1 => (byte as i8 >> 1) as u32,
                argument::NONE => return,
                _ => match words.next() {
                    None => return,
                    Some(&word) if byte == argument::WIDE => word,
                    Some(&word) => {
                        packed = word;
                        continue;
                    }
                },
            };
            put(index, argument);
            index = index.wrapping_add(1);
        }
    }
}
