//! The way from a mesh's cube to the microcode's clip space.

use core::array::from_fn;

use diorama_engine::draw::View;
use diorama_engine::maths::Measure;
use diorama_formats::microcode::{CLIP_LIMIT, Transform};
use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use glam::{Affine3A, Vec3, Vec4};
use zerocopy::transmute;

use crate::Error;
use crate::cube::round;

/// The depth of the near plane, in world units. Depth precision grows with it.
pub const NEAR: f32 = 32.0;

/// A map to clip space, as the rows that give x, y and w.
#[derive(Clone, Copy, Debug)]
pub struct ClipSpace {
    rows: [Vec4; 3],
}

impl ClipSpace {
    /// The map from the world.
    pub fn new(view: &View) -> Self {
        let forward = (view.target - view.eye).unit().unwrap_or(Vec3::NEG_Z);
        let right = forward.cross(Vec3::Y).unit().unwrap_or(Vec3::X);
        let down = forward.cross(right);
        // The screen is half as large as the guard band.
        let y_scale = 0.5 / libm::tanf(view.field_of_view / 2.0);
        let x_scale = y_scale * f32::from(SCREEN_HEIGHT) / f32::from(SCREEN_WIDTH);
        let axes = [right * x_scale, down * y_scale, forward];
        Self {
            rows: axes.map(|axis| axis.extend(-axis.dot(view.eye)) * NEAR.recip()),
        }
    }

    /// The map from the space that `placement` puts in this one's.
    pub fn after(&self, placement: &Affine3A) -> Self {
        let row = |row: Vec4| {
            let axis = row.truncate().into();
            let turned = placement.matrix3.transpose().mul_vec3a(axis);
            turned.extend(axis.dot(placement.translation) + row.w)
        };
        Self {
            rows: self.rows.map(row),
        }
    }

    /// The row that gives a point's w.
    pub(crate) fn depth_row(&self) -> Vec4 {
        self.rows[2]
    }

    /// The map from the unit cube that has these `sides` and this `corner` in clip space.
    #[inline]
    pub(crate) fn of_cube([x, y, z]: [Vec3; 3], corner: Vec3) -> Self {
        Self {
            rows: from_fn(|row| Vec4::new(x[row], y[row], z[row], corner[row])),
        }
    }

    /// A displacement, in clip space.
    #[inline]
    pub(crate) fn vector(&self, vector: Vec3) -> Vec3 {
        self.rows.map(|row| row.truncate().dot(vector)).into()
    }

    /// A point, in clip space.
    #[inline]
    pub(crate) fn point(&self, point: Vec3) -> Vec3 {
        self.vector(point) + Vec3::from(self.rows.map(|row| row.w))
    }

    /// Fails unless it fits the microcode's numbers.
    pub(crate) fn check(&self) -> Result<(), Error> {
        // This is false for a NaN too.
        let fits = |row: &Vec4| row.abs().element_sum() < CLIP_LIMIT;
        self.rows
            .iter()
            .all(fits)
            .then_some(())
            .ok_or(Error::TooLarge)
    }

    /// The [`transform`](Self::transform) of what has no normals, and is known to fit.
    #[inline(always)]
    pub(crate) fn quick_transform(&self) -> Transform {
        /// The last bit of a sum with it is worth a 65536th, which saves a cast.
        const ROUNDER: f64 = (3_u64 << 35) as f64;
        const WHOLES: u64 = 0xFFFF_0000_FFFF_0000;
        let mut transform = Transform::default();
        for (index, row) in self.rows.iter().enumerate() {
            let fixed = |value: f32| (f64::from(value) + ROUNDER).to_bits();
            let (x, y, z, w) = (fixed(row.x), fixed(row.y), fixed(row.z), fixed(row.w));
            // Each word holds two values, so that one mask parts their wholes from their fractions.
            let (even, odd) = (x << 32 | z & 0xFFFF_FFFF, y << 32 | w & 0xFFFF_FFFF);
            let whole = even & WHOLES | (odd & WHOLES) >> 16;
            let fraction = (even & !WHOLES) << 16 | odd & !WHOLES;
            transform.whole[index] = transmute!(whole.to_be_bytes());
            transform.fraction[index] = transmute!(fraction.to_be_bytes());
        }
        transform
    }

    /// The level unit vector toward the right of the screen.
    pub(crate) fn right(&self) -> Vec3 {
        self.rows[0].truncate().unit().unwrap_or(Vec3::X)
    }

    /// The microcode's form of a map from a unit cube, with the sun as that cube's normals see it.
    pub fn transform(&self, sun: Vec3) -> Result<Transform, Error> {
        self.check()?;
        let sun = sun * f32::from(i16::MAX);
        Ok(Transform {
            sun: [round(sun.x), round(sun.y), round(sun.z), 0].map(Into::into),
            ..self.quick_transform()
        })
    }

    /// The planes that bound the picture.
    pub(crate) fn frustum(&self) -> Frustum {
        let [x, y, w] = self.rows;
        let edge = w * 0.5;
        Frustum([edge - x, edge + x, edge - y, edge + y, w - Vec4::W])
    }
}

/// How far beyond the sides of the picture, and its top or bottom, a world unit reaches in clip space.
pub(crate) struct Margins([f32; 2]);

impl Margins {
    pub(crate) fn new(space: &ClipSpace) -> Self {
        let Frustum([side, _, bottom, ..]) = space.frustum();
        Self([side, bottom].map(|plane| plane.truncate().size()))
    }

    /// Whether any of a ball may be in view. Its centre is in clip space, and its radius in world units.
    #[inline(always)]
    pub(crate) fn hold(&self, centre: Vec3, radius: f32) -> bool {
        is_on_screen(centre) || self.reach(centre, radius)
    }

    #[inline(always)]
    fn reach(&self, centre: Vec3, radius: f32) -> bool {
        let [x, y] = self.0.map(|margin| centre.z * 0.5 + margin * radius);
        let is_within = |value: f32, limit| value <= limit && -value <= limit;
        is_within(centre.x, x) && is_within(centre.y, y) && centre.z + radius / NEAR >= 1.0
    }
}

/// Whether a point in clip space is in view. The bits of floats are in the order of their values,
/// and are several times as quick to compare.
#[inline(always)]
fn is_on_screen(point: Vec3) -> bool {
    const HALVING: u32 = 1 << (f32::MANTISSA_DIGITS - 1);
    let [x, y, w] = point.to_array().map(f32::to_bits);
    let is_within = |bits: u32| bits << 1 >> 1 <= w - HALVING;
    (1.0_f32.to_bits()..f32::INFINITY.to_bits()).contains(&w) && is_within(x) && is_within(y)
}

/// Planes whose positive sides hold all that can be seen.
pub(crate) struct Frustum([Vec4; 5]);

impl Frustum {
    /// Whether any of the box between two corners may be in view.
    #[inline(always)]
    pub(crate) fn touches(&self, low: Vec3, high: Vec3) -> bool {
        let innermost = |normal: f32, low, high| normal * if normal < 0.0 { low } else { high };
        self.0.iter().all(|plane| {
            let across = innermost(plane.x, low.x, high.x) + innermost(plane.z, low.z, high.z);
            across + innermost(plane.y, low.y, high.y) + plane.w >= 0.0
        })
    }
}
