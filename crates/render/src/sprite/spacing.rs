//! Keeps the layers of two sprites from mingling, by bringing the nearer toward the eye.

use diorama_engine::draw::{MAX_SPRITES, Sprite};
use glam::{Vec3, Vec3Swizzles};
use heapless::Vec;

use crate::NEAR;
use crate::cube::round;

/// Steps of a depth in one world unit.
pub const STEPS: f32 = 4.0;
/// The most that a sprite is lifted, in its own layers. Beyond it, it would pass through the set.
const MAX_LIFT: i32 = 32;
/// The view is cut into upright strips of 2 to this power of units. Those far apart share a record.
const STRIP_BITS: u32 = 3;
const STRIPS: usize = 128;

/// A sprite's place in the order of drawing.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Rank(i32);

impl Rank {
    #[inline]
    pub fn index(self) -> usize {
        usize::from(!(self.0 as u8))
    }

    /// How near its card is, in [`STEPS`].
    #[inline]
    fn plane(self) -> i32 {
        self.0 >> u8::BITS
    }
}

/// Of two in one plane, the first of `sprites` is in front. `right` is the camera's.
#[inline(always)]
pub fn far_to_near(sprites: &[Sprite], right: Vec3, ranks: &mut Vec<Rank, MAX_SPRITES>) {
    let right = right.xz() * STEPS;
    for (index, sprite) in sprites.iter().enumerate() {
        let plane = round(right.perp_dot(sprite.position.xz()));
        let rank = Rank(i32::from(plane) << u8::BITS | i32::from(!(index as u8)));
        ranks.extend([rank]);
    }
    // Shell's sort. At this length, the library's spends more on fetching its code than this takes.
    for gap in [8, 1] {
        for mut at in gap..ranks.len() {
            let rank = ranks[at];
            while let Some(&nearer) = ranks.get(at.wrapping_sub(gap)).filter(|&&it| it > rank) {
                ranks[at] = nearer;
                at -= gap;
            }
            ranks[at] = rank;
        }
    }
}

/// How near the top layer in each strip is, in [`STEPS`].
pub struct Spacing([i16; STRIPS]);

impl Spacing {
    pub const EMPTY: Self = Self([i16::MIN; STRIPS]);

    /// Adds a sprite that is nearer than all so far, and gives how many [`STEPS`] it must come forward.
    ///
    /// It covers `span` across the view, in world units, and each of its `layers` is `layer` of w thick.
    #[inline(always)]
    pub fn add(&mut self, rank: Rank, span: [i32; 2], layers: u8, layer: f32) -> u16 {
        let most = i32::from(round(layer * (NEAR * STEPS * MAX_LIFT as f32))).max(0);
        let [first, last] = span.map(|edge| edge >> STRIP_BITS);
        let strips = (first..last + 1).map(|strip| strip as usize % STRIPS);
        let behind = strips.clone().map(|strip| i32::from(self.0[strip]));
        let highest = behind.fold(rank.plane(), i32::max);
        let lift = (highest - rank.plane()).min(most);
        let top = rank.plane() + lift + most * i32::from(layers) / MAX_LIFT + 1;
        let top = top.max(highest).min(i16::MAX.into()) as i16;
        strips.for_each(|strip| self.0[strip] = top);
        lift as u16
    }
}
