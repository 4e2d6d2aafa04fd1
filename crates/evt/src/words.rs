//! Bytecode that the compiler has vouched for, so that reading it needs no bounds checks.
//!
//! Builds with debug assertions, and so all tests, check each read all the same.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::bytecode::{Form, Instruction, Op};

/// A script's instructions.
#[derive(Clone, Copy)]
pub struct Words(&'static [u32]);

impl Words {
    /// A script that ends at once.
    pub(crate) const RETURN: Self =
        Self(&[Instruction::new(Op::Return, Form::Register, 0, 0, 0).0]);

    /// # Safety
    /// The words are whole instructions, every position and distance in them leads to the start of
    /// one, and none carries on past the end. All that the compiler lays out is so.
    pub const unsafe fn new(words: &'static [u32]) -> Self {
        Self(words)
    }

    /// # Safety
    /// `position` is the start of an instruction, and the cursor is used to read each instruction
    /// whole and to go only where it leads.
    #[inline(always)]
    pub(crate) unsafe fn at(&self, position: u16) -> Cursor<'_> {
        let start = self.0.as_ptr();
        Cursor {
            start,
            next: start.wrapping_add(position.into()),
            #[cfg(debug_assertions)]
            len: self.0.len(),
            words: PhantomData,
        }
    }
}

impl Deref for Words {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        self.0
    }
}

/// A place in [`Words`].
pub(crate) struct Cursor<'a> {
    start: *const u32,
    next: *const u32,
    #[cfg(debug_assertions)]
    len: usize,
    words: PhantomData<&'a [u32]>,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn position(&self) -> u16 {
        (self.next.addr().wrapping_sub(self.start.addr()) / size_of::<u32>()) as u16
    }

    #[inline(always)]
    pub fn word(&mut self) -> u32 {
        self.words(1)[0]
    }

    #[inline(always)]
    pub fn words(&mut self, count: usize) -> &'a [u32] {
        #[cfg(debug_assertions)]
        assert!(
            usize::from(self.position()) + count <= self.len,
            "the bytecode is corrupt"
        );
        // SAFETY: `Words::at` was promised that these belong to an instruction.
        let words = unsafe { core::slice::from_raw_parts(self.next, count) };
        self.next = self.next.wrapping_add(count);
        words
    }

    /// Takes the arguments of the call `it`.
    #[inline(always)]
    pub fn operands(&mut self, it: Instruction) -> Operands<'a> {
        Operands {
            arguments: self.words(it.b().into()).as_ptr(),
            it,
            words: PhantomData,
        }
    }

    /// # Safety
    /// The instruction just read leads there.
    #[inline(always)]
    pub unsafe fn skip(&mut self, count: u8) {
        self.next = self.next.wrapping_add(count.into());
    }
}

/// The arguments of one call of a native, and where its results go.
pub struct Operands<'a> {
    arguments: *const u32,
    it: Instruction,
    words: PhantomData<&'a [u32]>,
}

impl<'a> Operands<'a> {
    #[inline(always)]
    pub(crate) fn arguments(&self) -> &'a [u32] {
        // SAFETY: this is the slice that `Cursor::operands` took apart.
        unsafe { core::slice::from_raw_parts(self.arguments, self.it.b().into()) }
    }

    #[inline(always)]
    pub(crate) fn results(&self) -> u8 {
        self.it.d()
    }
}
