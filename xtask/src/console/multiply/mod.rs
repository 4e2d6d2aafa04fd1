//! Finds and mends the code that meets the multiply bug of early VR4300s.
//!
//! There, a float multiply with a zero, infinite or NaN operand can spoil a multiply that runs
//! straight after it. LLVM parts such pairs only inside one basic block. The rest are parted here.
//!
//! Linked code cannot move, so a pair is mended by a detour: two or three instructions are copied,
//! spaced out, to the end of the image, and a jump to the copy takes their place.

mod instruction;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Context, Result};
use instruction::{Instruction, Transfer};

use super::Image;

/// A stretch of an image that is code.
pub(super) struct Function<'a> {
    pub name: &'a str,
    pub code: Range<u32>,
}

/// Leaves no float multiply in `functions` that another multiply can follow.
pub(super) fn mend(image: &mut Image, functions: &[Function<'_>]) -> Result<()> {
    let mut code = Code::new(image, functions);
    for function in functions {
        for address in function.code.clone().step_by(4) {
            if !code.is_hazard(address, &function.code) {
                continue;
            }
            let start = code.detour_start(address, &function.code).with_context(|| {
                format!(
                    "`{}` has two multiplies in a row at {address:08x}, which early consoles get \
                     wrong, and branches lead to every instruction around them\n\
                     help: reorder its arithmetic, or pass the first product through \
                     `core::hint::black_box`",
                    addr2line::demangle_auto(function.name.into(), None)
                )
            })?;
            code.detour(start);
        }
    }
    Ok(())
}

struct Code<'a> {
    image: &'a mut Image,
    /// Every address that may be reached other than from the instruction before it.
    targets: HashSet<u32>,
}

impl<'a> Code<'a> {
    fn new(image: &'a mut Image, functions: &[Function<'_>]) -> Self {
        // Any word might be an entry of a jump table.
        let words = image.bytes.as_chunks().0.iter();
        let pointers = words.map(|&word| u32::from_be_bytes(word));
        let span = image.address..image.address + image.bytes.len() as u32;
        let targets = pointers.filter(|word| span.contains(word)).collect();
        let mut code = Self { image, targets };
        for address in functions.iter().flat_map(|f| f.code.clone().step_by(4)) {
            if let Some(Transfer::Branch(to) | Transfer::Jump(to)) = code.transfer(address) {
                code.targets.insert(to);
            }
        }
        code
    }

    /// `None` outside the image.
    fn get(&self, address: u32) -> Option<Instruction> {
        let offset = address.checked_sub(self.image.address)? as usize;
        let word = self.image.bytes.get(offset..)?.first_chunk()?;
        Some(Instruction(u32::from_be_bytes(*word)))
    }

    fn at(&self, address: u32) -> Instruction {
        self.get(address).unwrap_or(Instruction::NOP)
    }

    fn transfer(&self, address: u32) -> Option<Transfer> {
        self.at(address).transfer(address)
    }

    /// The transfer whose delay slot is at `address`.
    fn owner(&self, address: u32, function: &Range<u32>) -> Option<Transfer> {
        self.transfer(address - 4)
            .filter(|_| address > function.start)
    }

    fn is_hazard(&self, address: u32, function: &Range<u32>) -> bool {
        let may_multiply = |at| self.get(at).is_none_or(Instruction::is_multiply);
        let falls_on_one = || address + 4 < function.end && may_multiply(address + 4);
        self.at(address).is_float_multiply()
            && match self.owner(address, function) {
                None => falls_on_one(),
                Some(Transfer::Branch(to)) => may_multiply(to) || falls_on_one(),
                Some(Transfer::Jump(to)) => may_multiply(to),
                Some(Transfer::Indirect) => true,
            }
    }

    /// The first of two words that can give way to a jump, so as to part the pair at `hazard`.
    fn detour_start(&self, hazard: u32, function: &Range<u32>) -> Option<u32> {
        let starts: &[u32] = match self.owner(hazard, function) {
            Some(_) => &[hazard - 4],
            None => &[hazard, hazard + 4, hazard - 4],
        };
        starts.iter().copied().find(|&start| {
            function.contains(&start)
                && function.contains(&(start + 4))
                && self.owner(start, function).is_none()
                && !self.targets.contains(&(start + 4))
        })
    }

    /// Moves the instructions at `start` and after it to the end of the image.
    fn detour(&mut self, start: u32) {
        const NOP: Instruction = Instruction::NOP;

        let mut copy = Vec::new();
        let mut next = start;
        let mut taken = None;
        while next < start + 8 {
            let (this, slot) = (self.at(next), self.at(next + 4));
            let transfer = self.transfer(next);
            match transfer {
                None => copy.extend([this, NOP]),
                // Either way it goes on to a jump: the one back, or the one after that.
                Some(Transfer::Branch(to)) => {
                    copy.extend([this.with_offset(3), slot]);
                    taken = Some(to);
                }
                // A jump does not depend on floats, so the multiply can go first.
                Some(_) if slot.is_float_multiply() => copy.extend([slot, this, NOP]),
                Some(_) => copy.extend([this, slot]),
            }
            next += if transfer.is_some() { 8 } else { 4 };
        }
        for exit in [Some(next), taken].into_iter().flatten() {
            copy.extend([Instruction::jump(exit), NOP]);
            self.targets.insert(exit);
        }

        let bytes = &mut self.image.bytes;
        let jump = Instruction::jump(self.image.address + bytes.len() as u32);
        let encode = |instruction: Instruction| instruction.0.to_be_bytes();
        bytes.extend(copy.into_iter().flat_map(encode));
        let offset = (start - self.image.address) as usize;
        bytes[offset..][..8].copy_from_slice([jump, NOP].map(encode).as_flattened());
    }
}
