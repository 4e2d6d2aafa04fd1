//! The two questions that a body asks of one triangle. Points in plan are x and z.

use diorama_formats::layout::Triangle;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Surface;

/// How far a triangle reaches beyond its edges, so that nothing falls through a seam.
pub const SEAM: f32 = 0.01;
/// A triangle whose unit normal has less y than this is upright: nothing lands on it.
const UPRIGHT: f32 = 0.01;
/// A length too short to take a direction from.
const TINY: f32 = 1e-3;

/// Where the vertical line through `point` meets `triangle`.
pub fn surface_at(triangle: &Triangle, point: Vec2) -> Option<Surface> {
    let front = triangle.normal.get();
    if front.y.abs() < UPRIGHT {
        return None;
    }
    let [a, b, c] = triangle.corners.map(|corner| corner.get());
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    if !overlaps(low, high, point, SEAM) {
        return None;
    }
    let side = front.y.signum();
    let is_outside = |(from, to): (Vec3, Vec3)| {
        let edge = (to - from).xz();
        edge.perp_dot(point - from.xz()) * side > SEAM * edge.abs().max_element()
    };
    if [(a, b), (b, c), (c, a)].into_iter().any(is_outside) {
        return None;
    }
    let height = a.y - front.xz().dot(point - a.xz()) / front.y;
    Some(Surface {
        height: height.clamp(low.y, high.y),
        normal: front * side,
    })
}

/// The clear strip between a point and a line that something lies behind.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// The unit vector across it, toward the point.
    pub away: Vec2,
    pub width: f32,
}

/// The gaps between `point` and the part of `triangle` from height `low` to `high`, if that is
/// within `reach`: the widest, and the one along its face.
pub fn gaps(triangle: &Triangle, point: Vec2, low: f32, high: f32, reach: f32) -> Option<[Gap; 2]> {
    let [a, b, c] = triangle.corners.map(|corner| corner.get());
    let (lowest, highest) = (a.min(b).min(c), a.max(b).max(c));
    if highest.y <= low || lowest.y >= high || !overlaps(lowest, highest, point, reach) {
        return None;
    }
    // A triangle that cuts the axis has no way out. It is let go, rather than made a cage.
    if surface_at(triangle, point).is_some_and(|at| (low..high).contains(&at.height)) {
        return None;
    }
    // The outline of the part: what is left of each edge, joined across the cuts.
    let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| clip(from, to, low, high));
    let outline = edges.iter().flatten().flatten();
    let mut from = *outline.clone().next_back()?;
    let mut nearest = point - from;
    for &to in outline.clone() {
        let offset = point - nearest_on_edge(from, to, point);
        if offset.length_squared() < nearest.length_squared() {
            nearest = offset;
        }
        from = to;
    }
    let width = nearest.length();
    if width >= reach {
        return None;
    }
    let front = triangle.normal.get().xz().try_normalize();
    let away = if width < TINY {
        front?
    } else {
        nearest / width
    };
    let face = front.map_or(away, |front| front * front.dot(away).signum());
    let face_width = outline
        .map(|&corner| face.dot(point - corner))
        .fold(width, f32::min);
    let widest = Gap { away, width };
    Some([
        widest,
        if face_width > 0.0 {
            Gap {
                away: face,
                width: face_width,
            }
        } else {
            widest
        },
    ])
}

/// Whether `point` is within `margin` of the box from `low` to `high`, in plan.
fn overlaps(low: Vec3, high: Vec3, point: Vec2, margin: f32) -> bool {
    (point + margin).cmpge(low.xz()).all() && (point - margin).cmple(high.xz()).all()
}

/// The ends, in plan, of the part of an edge between two heights.
fn clip(from: Vec3, to: Vec3, low: f32, high: f32) -> Option<[Vec2; 2]> {
    if from.y.max(to.y) < low || from.y.min(to.y) > high {
        return None;
    }
    Some([from, to].map(|end| {
        let height = end.y.clamp(low, high);
        if height == end.y {
            end.xz()
        } else {
            from.xz().lerp(to.xz(), (height - from.y) / (to.y - from.y))
        }
    }))
}

fn nearest_on_edge(from: Vec2, to: Vec2, point: Vec2) -> Vec2 {
    let edge = to - from;
    let along = edge.dot(point - from) / edge.length_squared().max(TINY * TINY);
    from + edge * along.clamp(0.0, 1.0)
}
