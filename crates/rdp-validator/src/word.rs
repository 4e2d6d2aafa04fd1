//! The fields of a command's first word.

use diorama_formats::rdp;

#[derive(Clone, Copy)]
pub struct Word(pub u64);

#[derive(Clone, Copy, PartialEq)]
pub enum Cycle {
    One,
    Two,
    Copy,
    Fill,
}

impl Word {
    pub fn bits(self, lowest: u32, count: u32) -> u32 {
        (self.0 >> lowest & ((1 << count) - 1)) as u32
    }

    pub fn has(self, mask: u64) -> bool {
        self.0 & mask != 0
    }

    pub fn opcode(self) -> u8 {
        rdp::opcode(self.0)
    }

    /// Of an image or a tile.
    pub fn pixel_bits(self) -> u32 {
        4 << self.bits(51, 2)
    }

    /// Of an image.
    pub fn address(self) -> u32 {
        self.bits(0, 26)
    }

    /// Of an image.
    pub fn width(self) -> u32 {
        self.bits(32, 10) + 1
    }

    /// The tile that a tile command, a load or a texture rectangle names.
    pub fn tile(self) -> usize {
        self.bits(24, 3) as usize
    }

    /// The point in the upper half of the word, in quarters: an area's first, a rectangle's last.
    pub fn upper_point(self) -> [u32; 2] {
        [self.bits(44, 12), self.bits(32, 12)]
    }

    /// The other point.
    pub fn lower_point(self) -> [u32; 2] {
        [self.bits(12, 12), self.bits(0, 12)]
    }

    /// The whole texels across and down an area. None, if it runs backwards.
    pub fn extent(self) -> [u32; 2] {
        let (first, last) = (self.upper_point(), self.lower_point());
        [0, 1].map(|axis| (last[axis] / 4 + 1).saturating_sub(first[axis] / 4))
    }

    /// Of the other modes.
    pub fn cycle(self) -> Cycle {
        [Cycle::One, Cycle::Two, Cycle::Copy, Cycle::Fill][self.bits(52, 2) as usize]
    }
}
