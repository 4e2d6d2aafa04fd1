//! Models the time that a console's RDP would take for its commands. No emulator times it.
//!
//! It walks each primitive's rows against a depth buffer of its own and the holes of its texture, and
//! charges the rates that were measured on a console.

#![forbid(unsafe_code)]

mod holes;
mod rates;
mod spans;

use diorama_formats::rdp::{self, mode, op};
use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use holes::Holes;
use rates::{Rates, SEGMENT};
use spans::Span;

/// The RDP's cycles in a sixtieth of a second.
pub const FRAME: f64 = rates::MILLISECOND * 1000.0 / 60.0;

const SCREEN: [i32; 2] = [SCREEN_WIDTH as i32, SCREEN_HEIGHT as i32];

/// What cycles go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Clears, and pictures that are copied.
    Fills,
    /// Pixels that have no depth and replace what is there.
    Plain,
    /// Pixels that store their depth.
    Solid,
    /// The same, with holes.
    CutOut,
    /// Pixels that are mixed with what is there.
    Blended,
    /// Textures and palettes.
    Loads,
    /// Reading commands, and syncs.
    Commands,
}

impl Work {
    /// Each, in order, with its name.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Fills, "fills"),
        (Self::Plain, "plain"),
        (Self::Solid, "solid"),
        (Self::CutOut, "cut-out"),
        (Self::Blended, "blended"),
        (Self::Loads, "loads"),
        (Self::Commands, "commands"),
    ];

    fn of(modes: u64) -> Self {
        match modes {
            _ if modes & mode::COPY != 0 => Self::Fills,
            _ if modes & mode::READ_IMAGE != 0 => Self::Blended,
            _ if modes & mode::WRITE_DEPTH == 0 => Self::Plain,
            _ if modes & mode::TEST_ALPHA != 0 => Self::CutOut,
            _ => Self::Solid,
        }
    }
}

/// What one list would take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// For each [`Work`].
    pub cycles: [f64; Work::ALL.len()],
    /// How many it walks for each.
    pub pixels: [u32; Work::ALL.len()],
    /// How many it has.
    pub triangles: u32,
    /// Of commands.
    pub bytes: usize,
}

impl Cost {
    /// All of its cycles.
    pub fn total(&self) -> f64 {
        self.cycles.iter().sum()
    }
}

/// The state that costs depend on.
pub struct Model {
    depths: Vec<f32>,
    holes: Holes,
    modes: u64,
    rates: Rates,
    /// The first pixel inside, and the first beyond.
    scissor: [[i32; 2]; 2],
    primitive_depth: f32,
    texel_bits: u64,
    cost: Cost,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            depths: vec![0.0; (SCREEN[0] * SCREEN[1]) as usize],
            holes: Holes::default(),
            modes: 0,
            rates: Rates::of(0),
            scissor: [[0; 2], SCREEN],
            primitive_depth: 0.0,
            texel_bits: 16,
            cost: Cost::default(),
        }
    }
}

impl Model {
    /// Tells it of `bytes` in RDRAM that may be textures.
    pub fn store(&mut self, address: u32, bytes: &[u8]) {
        self.holes.store(address, bytes);
    }

    /// The cost of one picture's commands. It takes the depth buffer to start clear.
    pub fn cost(&mut self, mut words: &[u64]) -> Cost {
        self.depths.fill(f32::MAX);
        self.cost.bytes = size_of_val(words);
        while let Some(opcode) = words.first().copied().map(rdp::opcode)
            && let Some((command, rest)) = words.split_at_checked(rdp::word_count(opcode))
        {
            let reading = rates::WORD * command.len() as f64;
            self.charge(Work::Commands, reading + rates::sync(opcode));
            self.obey(opcode, command);
            self.holes.obey(command[0]);
            words = rest;
        }
        std::mem::take(&mut self.cost)
    }

    fn charge(&mut self, work: Work, cycles: f64) {
        self.cost.cycles[work as usize] += cycles;
    }

    fn obey(&mut self, opcode: u8, words: &[u64]) {
        let [upper, lower] = spans::points(words[0]);
        let [across, down] = [0, 1].map(|it| ((lower[it] >> 2) - (upper[it] >> 2) + 1).max(0));
        match opcode {
            op::TRIANGLE..=0x0F => {
                self.cost.triangles += 1;
                spans::of_triangle(words).for_each(|it| self.draw(it));
            }
            op::FILL_RECTANGLE | op::TEXTURE_RECTANGLE | op::TEXTURE_RECTANGLE_FLIP => {
                let has_last = self.modes & mode::COPY != 0;
                spans::of_rectangle(words[0], has_last, self.primitive_depth)
                    .for_each(|it| self.draw(it));
            }
            op::SET_OTHER_MODES => (self.modes, self.rates) = (words[0], Rates::of(words[0])),
            op::SET_SCISSOR => {
                self.scissor =
                    [upper, lower].map(|it| [0, 1].map(|axis| (it[axis] >> 2).min(SCREEN[axis])));
            }
            op::SET_PRIMITIVE_DEPTH => self.primitive_depth = f32::from((words[0] >> 16) as u16),
            op::SET_TEXTURE_IMAGE => self.texel_bits = 4 << (words[0] >> 51 & 3),
            op::LOAD_BLOCK => self.load(1, lower[0] - upper[0] + 1, self.texel_bits),
            op::LOAD_TILE => self.load(down, across, self.texel_bits),
            // Each colour is stored four times.
            op::LOAD_PALETTE => self.load(1, across, 64),
            _ => {}
        }
    }

    fn load(&mut self, rows: i32, texels: i32, bits: u64) {
        let words = (f64::from(texels) * bits as f64 / 64.0).ceil();
        self.charge(
            Work::Loads,
            f64::from(rows) * (rates::SPAN + rates::WORD * words),
        );
    }

    fn draw(&mut self, span: Span) {
        let (work, [first, end]) = (Work::of(self.modes), self.scissor);
        if span.y < first[1] {
            return self.charge(work, rates::SKIPPED_ROW);
        } else if span.y >= end[1] {
            return;
        }
        let [left, right] =
            [span.x.start, span.x.end].map(|it| it.min(end[0]).max(first[0]) as usize);
        let pixels = right.saturating_sub(left);
        let cycles = match work {
            _ if pixels == 0 => return self.charge(work, rates::SKIPPED_ROW),
            Work::Fills => rates::WORD * (right.div_ceil(4) - left / 4) as f64,
            _ => self.rates.pixel * pixels as f64 + self.wait_for_memory(&span, left, right),
        };
        self.cost.pixels[work as usize] += pixels as u32;
        self.charge(work, rates::SPAN + cycles);
    }

    fn wait_for_memory(&mut self, span: &Span, left: usize, right: usize) -> f64 {
        let [tests, hides, has_holes] =
            [mode::TEST_DEPTH, mode::WRITE_DEPTH, mode::TEST_ALPHA].map(|it| self.modes & it != 0);
        let row = &mut self.depths[(span.y * SCREEN[0]) as usize..][left..right];
        let mut at = span.start + span.across * left as f32;
        let waits = row.chunks_mut(SEGMENT).map(|segment| {
            let mut is_shown = false;
            for stored in segment {
                // S and T are in 32nds of a texel, and W is in 32768ths.
                let is_hole = || {
                    self.holes
                        .has_one_at([at.x, at.y].map(|it| it * 1024.0 / at.z))
                };
                if (!tests || at.w < *stored) && !(has_holes && is_hole()) {
                    is_shown = true;
                    *stored = if hides { at.w } else { *stored };
                }
                at += span.across;
            }
            if is_shown {
                self.rates.shown
            } else {
                self.rates.hidden
            }
        });
        waits.sum()
    }
}

#[cfg(test)]
mod tests;
