//! Loads, and what they leave in texture memory.

use diorama_formats::rdp::{TMEM_BYTES, mode, op};

use crate::finding::Rule;
use crate::state::State;
use crate::word::Word;

const WORDS: u32 = TMEM_BYTES / 8;
const HALF: u32 = WORDS / 2;
const MAX_BLOCK_TEXELS: u32 = 2048;
/// About the shortest row that crashes a load from a misaligned image.
const RISKY_ROW_BYTES: u32 = 58;
const INDEXED_FORMAT: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Nothing,
    Texels,
    PaletteEntry,
}

/// What each 64-bit word holds.
pub struct Tmem([Content; WORDS as usize]);

impl Default for Tmem {
    fn default() -> Self {
        Self([Content::Nothing; WORDS as usize])
    }
}

impl Tmem {
    fn word(&mut self, index: u32) -> &mut Content {
        &mut self.0[(index % WORDS) as usize]
    }
}

fn first_word(descriptor: Word) -> u32 {
    descriptor.bits(32, 9)
}

/// The words of a tile that hold so many texels across and down. A 32-bit texel has 16 bits in
/// each half of TMEM.
fn words(descriptor: Word, pixel_bits: u32, [across, down]: [u32; 2]) -> impl Iterator<Item = u32> {
    let (stride, length) = (
        descriptor.bits(41, 9),
        (across * pixel_bits.min(16)).div_ceil(64),
    );
    let rows = (0..down).map(move |row| first_word(descriptor) + row * stride);
    let lower = rows.flat_map(move |start| start..start + length);
    let halves = if pixel_bits == 32 { 2 } else { 1 };
    lower.flat_map(move |word| [word, word + HALF].into_iter().take(halves))
}

/// The texels that sampling can reach along an axis.
fn reach(descriptor: Word, area: Word, axis: usize) -> u32 {
    let wrap = Word(descriptor.0 >> (10 * axis));
    let (clamps, mask) = (wrap.has(1 << 9), wrap.bits(4, 4).min(10));
    match mask {
        0 => area.extent()[axis],
        _ if clamps => area.extent()[axis].min(1 << mask),
        _ => 1 << mask,
    }
}

impl State {
    pub fn transfer(&mut self, load: Word, image: Word, descriptor: Word) {
        let (opcode, pixel_bits) = (load.opcode(), image.pixel_bits());
        let (first, last) = (load.upper_point()[0], load.lower_point()[0]);
        let extent = match opcode {
            op::LOAD_BLOCK => [(last + 1).saturating_sub(first), 1],
            _ => load.extent(),
        };
        self.forbid(
            pixel_bits == 4 && opcode != op::LOAD_BLOCK,
            Rule::LoadFourBit,
        );
        let risky = pixel_bits > 4 && extent[0] * pixel_bits / 8 >= RISKY_ROW_BYTES;
        self.forbid(
            risky && (1..8).contains(&(image.address() % 16)),
            Rule::LoadMisaligned,
        );
        match opcode {
            op::LOAD_PALETTE => {
                let start = first_word(descriptor);
                self.forbid(last / 4 < first / 4, Rule::PaletteBackwards);
                self.forbid(start < HALF, Rule::PaletteInLowerHalf);
                self.fill(start..start + extent[0], Content::PaletteEntry);
            }
            op::LOAD_BLOCK if extent[0] > MAX_BLOCK_TEXELS => self.forbid(true, Rule::LoadTooLong),
            _ => self.fill(words(descriptor, pixel_bits, extent), Content::Texels),
        }
    }

    fn fill(&mut self, words: impl Iterator<Item = u32>, content: Content) {
        for word in words {
            self.forbid(word >= WORDS, Rule::LoadBeyondTmem);
            *self.tmem.word(word) = content;
        }
    }

    /// Follows a shape that reads the tile `index`.
    pub fn sample(&mut self, index: usize, modes: Word) {
        let tile = &mut self.tiles[index % 8];
        (tile.busy, self.tmem_busy) = (true, true);
        let (descriptor, area) = (tile.descriptor, tile.area);
        let Some(descriptor) = self.expect(descriptor, op::SET_TILE) else {
            return;
        };
        if let Some(area) = self.expect(area, op::SET_TILE_SIZE) {
            let extent = [0, 1].map(|axis| reach(descriptor, area, axis));
            let mut words = words(descriptor, descriptor.pixel_bits(), extent);
            let missing = words.any(|word| *self.tmem.word(word) != Content::Texels);
            self.forbid(missing, Rule::TexelsNotLoaded);
        }
        let indexed = descriptor.bits(53, 3) == INDEXED_FORMAT;
        self.forbid(indexed != modes.has(mode::PALETTE), Rule::PaletteMode);
        // Which entries the texels use is not in the commands, so the first stands for all.
        let palette = match descriptor.pixel_bits() {
            4 => descriptor.bits(20, 4),
            _ => 0,
        };
        let missing = *self.tmem.word(HALF + 16 * palette) != Content::PaletteEntry;
        self.forbid(indexed && missing, Rule::PaletteNotLoaded);
    }
}
