//! The three questions that are asked of one triangle or block. Points in plan are x and z.

use diorama_formats::collision::Triangle;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Block;
use crate::maths::{Measure, greater, lesser, nearest_between};

/// A length too short to take a direction from.
const TINY: f32 = 1e-3;

/// The clear strip between a point and a line that something lies behind.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// The unit vector across it, toward the point.
    pub away: Vec2,
    pub width: f32,
}

/// A convex part of a collider.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Triangle(&'a Triangle),
    Block(&'a Block),
}

impl Piece<'_> {
    /// Shows `visit` each height at which the vertical line through `point` meets it, with the unit
    /// normal of the upper side there.
    #[inline]
    pub fn crossings(self, point: Vec2, mut visit: impl FnMut(f32, Vec3)) {
        match self {
            Self::Triangle(triangle) => {
                if let Some(height) = triangle.height_at(point) {
                    let front = triangle.normal.get();
                    visit(height, if front.y < 0.0 { -front } else { front });
                }
            }
            Self::Block(block) => {
                for height in block.heights_at(point).into_iter().flatten() {
                    visit(height, Vec3::Y);
                }
            }
        }
    }

    /// The gaps between `point` and its part from height `low` to `high`, if that is within `reach`:
    /// the widest, and the one along its face.
    pub fn gaps(self, point: Vec2, low: f32, high: f32, reach: f32) -> Option<[Gap; 2]> {
        match self {
            Self::Triangle(triangle) => gaps(triangle, point, low, high, reach),
            Self::Block(block) => block.gaps(point, low, high, reach),
        }
    }

    /// The share of `motion` from `from` after which it is met, from either side.
    pub fn cast(self, from: Vec3, motion: Vec3) -> Option<f32> {
        match self {
            Self::Triangle(triangle) => cast(triangle, from, motion),
            Self::Block(block) => block.cast(from, motion),
        }
    }
}

fn gaps(triangle: &Triangle, point: Vec2, low: f32, high: f32, reach: f32) -> Option<[Gap; 2]> {
    let [a, b, c] = triangle.points();
    if a.max(b).max(c).y <= low || a.min(b).min(c).y >= high {
        return None;
    }
    // Most that are near are still too far from its plane.
    let normal = triangle.normal.get();
    let depth = normal.dot(Vec3::new(point.x, (low + high) / 2.0, point.y) - a);
    if depth.abs() > reach + normal.y.abs() * (high - low) / 2.0 {
        return None;
    }
    if normal.y == 0.0 {
        upright_gaps([a, b, c], normal.xz(), point, [low, high], reach)
    } else {
        sloping_gaps(triangle, point, [low, high], reach)
    }
}

#[inline(never)]
fn sloping_gaps(
    triangle: &Triangle,
    point: Vec2,
    [low, high]: [f32; 2],
    reach: f32,
) -> Option<[Gap; 2]> {
    let ([a, b, c], normal) = (triangle.points(), triangle.normal.get());
    // A triangle that cuts the axis has no way out. It is let go, rather than made a cage.
    if triangle
        .height_at(point)
        .is_some_and(|height| (low..high).contains(&height))
    {
        return None;
    }
    // The outline of the part: what is left of each edge, joined across the cuts.
    let mut outline = heapless::Vec::<Vec2, 6>::new();
    for (from, to) in [(a, b), (b, c), (c, a)] {
        for end in clip(from, to, low, high).into_iter().flatten() {
            // An upright edge is one point in plan.
            if outline.last() != Some(&end) {
                outline.push(end).ok()?;
            }
        }
    }
    let mut from = *outline.last()?;
    let mut nearest = point - from;
    for &to in &outline {
        let offset = point - nearest_between(from, to, point);
        if offset.length_squared() < nearest.length_squared() {
            nearest = offset;
        }
        from = to;
    }
    if nearest.length_squared() >= reach * reach {
        return None;
    }
    let (width, front) = (nearest.size(), normal.xz().unit());
    let away = if width < TINY {
        front?
    } else {
        nearest / width
    };
    let face = front.map_or(away, |it| if it.dot(away) < 0.0 { -it } else { it });
    let widths = outline.iter().map(|&corner| face.dot(point - corner));
    let along_face = Gap {
        away: face,
        width: widths.fold(width, lesser),
    };
    let widest = Gap { away, width };
    Some([
        widest,
        if along_face.width > 0.0 {
            along_face
        } else {
            widest
        },
    ])
}

/// The same for a wall, which is a line in plan.
fn upright_gaps(
    [a, b, c]: [Vec3; 3],
    front: Vec2,
    point: Vec2,
    [low, high]: [f32; 2],
    reach: f32,
) -> Option<[Gap; 2]> {
    let (along, mut first, mut last) = (front.perp(), f32::MAX, f32::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        for end in clip(from, to, low, high).into_iter().flatten() {
            let place = along.dot(end - point);
            (first, last) = (lesser(first, place), greater(last, place));
        }
    }
    let (depth, aside) = (front.dot(point - a.xz()), lesser(greater(first, 0.0), last));
    let offset = front * depth - along * aside;
    if offset.length_squared() >= reach * reach {
        return None;
    }
    let face = Gap {
        away: if depth < 0.0 { -front } else { front },
        width: depth.abs(),
    };
    let widest = match offset.size() {
        width if aside == 0.0 || width < TINY => face,
        width => Gap {
            away: offset * width.recip(),
            width,
        },
    };
    Some([widest, if face.width > 0.0 { face } else { widest }])
}

/// The ends, in plan, of the part of an edge between two heights.
#[inline]
fn clip(from: Vec3, to: Vec3, low: f32, high: f32) -> Option<[Vec2; 2]> {
    if (from.y < low && to.y < low) || (from.y > high && to.y > high) {
        return None;
    }
    let end = |end: Vec3| match end.y.clamp(low, high) {
        height if height == end.y => end.xz(),
        height => from.xz() + (to - from).xz() * ((height - from.y) / (to.y - from.y)),
    };
    Some([end(from), end(to)])
}

fn cast(triangle: &Triangle, from: Vec3, motion: Vec3) -> Option<f32> {
    let ([a, b, c], normal) = (triangle.points(), triangle.normal.get());
    let (depth, rate) = (normal.dot(a - from), normal.dot(motion));
    if rate.abs() < TINY || depth * rate < 0.0 || depth.abs() > rate.abs() {
        return None;
    }
    let share = depth / rate;
    let point = from + motion * share;
    let is_inside = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(normal) > -0.1;
    (is_inside(a, b) && is_inside(b, c) && is_inside(c, a)).then_some(share)
}
