//! The rows of pixels that a primitive covers.

use std::ops::Range;

use diorama_formats::rdp;
use glam::{Vec3, Vec4};

/// One row.
pub struct Span {
    pub y: i32,
    pub x: Range<i32>,
    /// S, T, W and depth, where x is 0.
    pub start: Vec4,
    /// What each pixel adds to those.
    pub across: Vec4,
}

/// The field of `bits` at `lowest`, with its sign.
fn signed(word: u64, lowest: u32, bits: u32) -> i32 {
    ((word << (64 - lowest - bits)).cast_signed() >> (64 - bits)) as i32
}

/// The two 16.16 numbers of a word.
fn pair(word: u64) -> [f32; 2] {
    [32, 0].map(|lowest| signed(word, lowest, 32) as f32 / 65536.0)
}

/// The points in the upper and the lower half of a word, in quarters.
pub fn points(word: u64) -> [[i32; 2]; 2] {
    [[44, 32], [12, 0]].map(|point| point.map(|lowest| (word >> lowest & 0xFFF) as i32))
}

/// S, T, W and depth: at the top of the major edge, for each pixel across, and for each row down it.
fn attributes(words: &[u64]) -> [Vec4; 3] {
    let opcode = rdp::opcode(words[0]);
    let (texture, depth) =
        words[4 + 2 * usize::from(opcode & 4)..].split_at(4 * usize::from(opcode & 2));
    let texture = [0, 1, 4].map(|index| match texture.get(index..) {
        Some([whole, _, fraction, ..]) => Vec3::from([48, 32, 16].map(|lowest| {
            signed(*whole, lowest, 16) as f32 + f32::from((fraction >> lowest) as u16) / 65536.0
        })),
        _ => Vec3::ZERO,
    });
    let [[start, across], [down, _]] =
        [0, 1].map(|it| depth.get(it).copied().map_or([0.0; 2], pair));
    [
        texture[0].extend(start),
        texture[1].extend(across),
        texture[2].extend(down),
    ]
}

/// The RDP walks every pixel that any of a row's four lines touches.
pub fn of_triangle(words: &[u64]) -> impl Iterator<Item = Span> {
    let [bottom, middle, top] = [32, 16, 0].map(|lowest| signed(words[0], lowest, 14));
    let [lower, major, upper] = [words[1], words[2], words[3]].map(pair);
    let [start, across, down] = attributes(words);
    let along = |[x, slope]: [f32; 2], lines: i32| x + slope * lines as f32 / 4.0;
    (top >> 2..(bottom + 3) >> 2).map(move |y| {
        let (mut left, mut right) = (f32::MAX, f32::MIN);
        for line in (4 * y).max(top)..(4 * y + 4).min(bottom) {
            let minor = match line < middle {
                true => along(upper, line - (top & !3)),
                false => along(lower, line - middle),
            };
            let major = along(major, line - (top & !3));
            (left, right) = (left.min(minor.min(major)), right.max(minor.max(major)));
        }
        let rows = (y - (top >> 2)) as f32;
        let at_edge = start + down * rows;
        Span {
            y,
            x: left.floor() as i32..right.ceil() as i32,
            start: at_edge - across * (major[0] + major[1] * rows),
            across,
        }
    })
}

/// Fill and copy modes include the `last` pixel.
pub fn of_rectangle(word: u64, has_last: bool, depth: f32) -> impl Iterator<Item = Span> {
    let [last, first] = points(word);
    let [right, bottom] = last.map(|it| (it + 3 + i32::from(has_last)) >> 2);
    (first[1] >> 2..bottom).map(move |y| Span {
        y,
        x: first[0] >> 2..right,
        start: Vec4::W * depth,
        across: Vec4::ZERO,
    })
}
