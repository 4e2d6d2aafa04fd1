//! Where the loaded texture is clear. It knows the loads of `diorama_formats::tmem`.

use diorama_formats::rdp::{self, Format, TMEM_BYTES, op};
use diorama_formats::tmem::HALF;

use crate::spans::points;

/// As much as a console can have.
const RDRAM_BYTES: usize = 8 << 20;

pub struct Holes {
    /// What has not been stored is taken to be solid.
    rdram: Vec<u8>,
    tmem: [u8; TMEM_BYTES as usize],
    palette: [u8; 512],
    source: usize,
    /// The commands that describe tile 0.
    tile: u64,
    area: u64,
}

impl Default for Holes {
    fn default() -> Self {
        Self {
            rdram: vec![u8::MAX; RDRAM_BYTES],
            tmem: [u8::MAX; _],
            palette: [u8::MAX; _],
            source: 0,
            tile: 0,
            area: 0,
        }
    }
}

fn copy(to: &mut [u8], from: &[u8]) {
    let len = to.len().min(from.len());
    to[..len].copy_from_slice(&from[..len]);
}

impl Holes {
    pub fn store(&mut self, address: u32, bytes: &[u8]) {
        copy(&mut self.rdram[address as usize % RDRAM_BYTES..], bytes);
    }

    pub fn obey(&mut self, word: u64) {
        let is_of_tile_0 = word >> 24 & 7 == 0;
        match rdp::opcode(word) {
            op::SET_TEXTURE_IMAGE => self.source = word as usize % RDRAM_BYTES,
            op::LOAD_BLOCK => copy(&mut self.tmem, &self.rdram[self.source..]),
            op::LOAD_PALETTE => copy(&mut self.palette, &self.rdram[self.source..]),
            op::SET_TILE if is_of_tile_0 => self.tile = word,
            op::SET_TILE_SIZE if is_of_tile_0 => self.area = word,
            _ => {}
        }
    }

    /// Whether the texel that is nearest to `place` has less than half alpha.
    pub fn has_one_at(&self, place: [f32; 2]) -> bool {
        const RGBA_16: u64 = Format::Rgba16 as u64;
        const RGBA_32: u64 = Format::Rgba32 as u64;
        const INDEXED_4: u64 = Format::Indexed4 as u64;
        const INDEXED_8: u64 = Format::Indexed8 as u64;
        const INTENSITY_ALPHA_8: u64 = Format::IntensityAlpha8 as u64;
        const INTENSITY_ALPHA_16: u64 = Format::IntensityAlpha16 as u64;

        let [s, t] = [0, 1].map(|axis| self.texel(axis, place[axis]));
        let row = t * 8 * (self.tile >> 41 & 0x1FF) as usize;
        // Odd rows have the halves of each word swapped.
        let byte = |at: usize| self.tmem[((row + at) ^ (t % 2 * 4)) % self.tmem.len()];
        let is_clear = |entry: u8| self.palette[2 * usize::from(entry) + 1] & 1 == 0;
        match self.tile >> 51 & 0x1F {
            RGBA_16 => byte(2 * s + 1) & 1 == 0,
            RGBA_32 => byte(HALF as usize + 2 * s + 1) < 128,
            INDEXED_4 => is_clear(byte(s / 2) >> (4 - s % 2 * 4) & 15),
            INDEXED_8 => is_clear(byte(s)),
            INTENSITY_ALPHA_8 => byte(s) & 15 < 8,
            INTENSITY_ALPHA_16 => byte(2 * s + 1) < 128,
            _ => false,
        }
    }

    /// Slides, and then clamps, repeats or mirrors.
    fn texel(&self, axis: usize, place: f32) -> usize {
        let [first, last] = points(self.area).map(|it| it[axis] >> 2);
        let (bits, texel) = (
            self.tile >> (10 * axis),
            (place + 4096.5) as i32 - 4096 - first,
        );
        let period = 1 << (bits >> 4 & 15);
        let texel = match period {
            1 => texel.min(last - first).max(0),
            _ if bits >> 8 & 1 != 0 && texel & period != 0 => !texel & (period - 1),
            _ => texel & (period - 1),
        };
        texel as usize
    }
}
