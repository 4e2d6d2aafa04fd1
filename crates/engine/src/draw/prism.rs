//! The faces of an upright block.

use core::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::maths::{greater, level};

/// A box, or a drum of eight sides.
#[derive(Clone, Copy, Debug)]
pub struct Prism {
    /// The x and z of the unit vector out of its front.
    pub front: Vec2,
    /// Its width, height and depth.
    pub size: Vec3,
    /// Whether it is the drum.
    pub is_round: bool,
}

/// One of its parallelograms.
pub struct Facet {
    /// Where it is.
    pub centre: Vec3,
    /// From its left edge to its right.
    pub across: Vec3,
    /// From its bottom to its top.
    pub up: Vec3,
    /// Which of the image's frames it has: 0, 1 or 2.
    pub frame: u8,
    /// What multiplies each channel of that.
    pub light: u8,
}

impl Prism {
    /// The x and z from its left to its right.
    #[inline]
    pub fn across(&self) -> Vec2 {
        -self.front.perp() * self.size.x
    }

    /// From its bottom to its top.
    #[inline]
    pub fn up(&self) -> Vec3 {
        Vec3::ZERO.with_y(self.size.y)
    }

    /// Shows `visit` those that are toward the `eye`.
    #[inline(always)]
    pub fn facets(&self, centre: Vec3, eye: Vec3, mut visit: impl FnMut(Facet)) {
        let (across, deep, eye) = (self.across(), self.front * self.size.z, eye - centre);
        let mut side = |offset: Vec2, across: Vec2, frame| {
            let outward = across.perp();
            if outward.dot(eye.xz() - offset) > 0.0 {
                visit(Facet {
                    centre: level(centre.xz() + offset).with_y(centre.y),
                    across: level(across),
                    up: self.up(),
                    frame,
                    light: light_on(outward),
                });
            }
        };
        if self.is_round {
            let (mut outward, turn) = (Vec2::Y, Vec2::splat(FRAC_1_SQRT_2));
            for _ in 0..8 {
                // A side of an octagon is this share of its width.
                let facet = (across * outward.y - deep * outward.x) * 0.4143;
                side((across * outward.x + deep * outward.y) / 2.0, facet, 0);
                outward = outward.rotate(turn);
            }
        } else {
            for (out, along, frame) in [(deep, across, 0), (across, -deep, 1)] {
                match out.dot(eye.xz()) < 0.0 {
                    true => side(out / -2.0, -along, frame),
                    false => side(out / 2.0, along, frame),
                }
            }
        }
        let half = self.size.y / 2.0;
        if eye.y.abs() > half {
            visit(Facet {
                centre: centre.with_y(centre.y + half.copysign(eye.y)),
                across: level(across),
                up: level(-deep),
                frame: if self.is_round { 1 } else { 2 },
                light: u8::MAX,
            });
        }
    }
}

/// A side is lit from the front and the left.
#[inline(always)]
fn light_on(outward: Vec2) -> u8 {
    let size = greater(outward.x.abs(), outward.y.abs());
    let light = outward.dot(Vec2::new(-0.4, 0.9)) / size;
    (205.0 + 50.0 * light.clamp(-1.0, 1.0)) as i32 as u8
}
