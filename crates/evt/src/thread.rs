//! What one running script carries, and how it reads its operands.

use core::hash::{Hash, Hasher};

use crate::ScriptHandle;
use crate::bytecode::{REGISTERS, WIDE, ZERO, field};

/// Words of state that a blocking native can keep.
pub const STATE_WORDS: usize = 8;

/// Passes of loops, and repeats of natives, that a script may make without yielding. Code that
/// does neither is as finite as the script, so it runs uncounted.
pub const STEP_BUDGET: u32 = 10_000;

/// What every turn touches comes first, so that a short one reads few cache lines.
#[repr(C, align(16))]
pub(crate) struct Thread<H: 'static> {
    pub script: ScriptHandle<H>,
    /// The word index of the next instruction.
    pub position: u16,
    /// Whether that instruction is a call that has begun, so that `state` is its own.
    pub in_call: bool,
    pub registers: Registers,
    pub state: [u32; STATE_WORDS],
}

impl<H> Thread<H> {
    #[cold]
    pub fn new(script: ScriptHandle<H>) -> Self {
        Self {
            script,
            position: 0,
            in_call: false,
            registers: Registers::ZEROED,
            state: [0; STATE_WORDS],
        }
    }

    /// Scripts write a register before they read it, so the others are left: clearing them would
    /// pull the whole record through the cache.
    pub fn restart(&mut self, script: ScriptHandle<H>, position: u16, arguments: &[u32]) {
        (self.script, self.position, self.in_call) = (script, position, false);
        self.registers.begin_with(arguments);
    }
}

impl<H> Hash for Thread<H> {
    fn hash<S: Hasher>(&self, hasher: &mut S) {
        (self.script, u32::from(self.position), self.in_call).hash(hasher);
        for word in self.registers.0.iter().chain(&self.state) {
            word.hash(hasher);
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Registers(pub [u32; REGISTERS]);

impl Registers {
    pub const ZEROED: Self = Self([0; REGISTERS]);

    /// Sets the first registers. For so few words this is far cheaper than a call of `memcpy`.
    #[inline(always)]
    pub fn begin_with(&mut self, values: &[u32]) {
        for (register, &value) in values.iter().enumerate() {
            *self.at(register as u8) = value;
        }
    }

    // Masking the index costs nothing beyond taking it from the instruction.
    #[inline(always)]
    pub fn at(&mut self, register: u8) -> &mut u32 {
        &mut self.0[usize::from(register) % REGISTERS]
    }
}

/// A position in bytecode. Reading past the end gives `None`.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub words: &'a [u32],
    pub position: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    pub fn word(&mut self) -> Option<u32> {
        let word = *self.words.get(self.position)?;
        self.position += 1;
        Some(word)
    }

    #[inline(always)]
    pub fn operand(&mut self, operand: u8, registers: &Registers) -> Option<u32> {
        match registers.0.get(usize::from(operand)) {
            Some(&register) => Some(register),
            None if operand == WIDE => self.word(),
            None => Some(u32::from(operand).wrapping_sub(ZERO.into())),
        }
    }
}

/// Reads the arguments that follow an instruction.
pub(crate) struct Arguments<'a> {
    pub cursor: Cursor<'a>,
    packed: u32,
}

impl<'a> Arguments<'a> {
    pub fn new(cursor: Cursor<'a>) -> Self {
        Self { cursor, packed: 0 }
    }

    /// Argument number `index`. Each must be read once, in order.
    #[inline(always)]
    pub fn read(&mut self, index: usize, registers: &Registers) -> Option<u32> {
        if index.is_multiple_of(4) {
            self.packed = self.cursor.word()?;
        }
        self.cursor
            .operand(field(self.packed, index % 4), registers)
    }
}
