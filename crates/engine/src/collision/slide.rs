//! Finds the motion nearest to a wish that every wall allows.
//!
//! The part of a triangle that a body can touch is convex, so it lies wholly behind a line through
//! its nearest point. Staying in front of all those lines is safe at any speed, and the nearest
//! such motion is found exactly: there is no iteration to jitter in a corner.

use glam::Vec2;
use heapless::Vec;

use super::EASE;
use crate::maths::{Measure, greater, lesser};

/// Most obstacles that are minded at once.
const MAX_OBSTACLES: usize = u32::BITS as usize;
/// Distances and sines below this are rounding.
const SLACK: f32 = 1e-3;

/// A line that a body must stay in front of: it needs at least `least` of motion along the unit
/// vector `away`.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub away: Vec2,
    /// Negative while there is room to come closer.
    pub least: f32,
}

impl Limit {
    fn implies(&self, other: &Self) -> bool {
        self.away.abs_diff_eq(other.away, SLACK) && self.least >= other.least - SLACK
    }
}

/// Two lines that one triangle lies behind. Staying in front of either is enough.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    /// The line through its nearest point, which lets a body round its corners.
    pub nearest: Limit,
    /// The line along its face.
    pub face: Limit,
}

impl Obstacle {
    fn hides(&self, other: &Self) -> bool {
        self.nearest.implies(&other.nearest) && self.face.implies(&other.face)
    }
}

/// All that is within reach of a body.
#[derive(Debug, Default)]
pub struct Obstacles(Vec<Obstacle, MAX_OBSTACLES>);

impl Obstacles {
    pub fn add(&mut self, new: Obstacle) {
        if self.0.iter().any(|old| old.hides(&new)) {
            return;
        }
        if let Err(new) = self.0.push(new) {
            // The nearest stop the body before it reaches the furthest.
            let room = |obstacle: &Obstacle| -obstacle.nearest.least;
            let furthest = self.0.iter_mut().max_by(|a, b| room(a).total_cmp(&room(b)));
            if let Some(furthest) = furthest.filter(|furthest| room(furthest) > room(&new)) {
                *furthest = new;
            }
        }
    }

    /// The allowed motion, which is within `leeway` of half of `wish`, and whether walls push from opposite sides.
    pub fn allow(&mut self, wish: Vec2, leeway: f32) -> (Vec2, bool) {
        // The next piece of a flat wall is taken by its face, or its end would be felt as a bump.
        let is_flush = |it: &Obstacle| self.0.iter().any(|other| other.nearest.implies(&it.face));
        let flush = (self.0.iter().rev()).fold(0, |bits, it| bits << 1 | u32::from(is_flush(it)));
        for (index, obstacle) in self.0.iter_mut().enumerate() {
            if flush >> index & 1 != 0 {
                obstacle.nearest = obstacle.face;
            }
        }
        if let Some(motion) =
            (self.nearest(wish)).filter(|&it| (it - wish / 2.0).size() <= leeway + SLACK)
        {
            return (motion, false);
        }
        // Deep in two walls it could otherwise be held there, until rounding let it through one.
        if let Some(way_out) = self
            .nearest(Vec2::ZERO)
            .filter(|it| it.size() <= 2.0 * EASE)
        {
            return (way_out.at_most(EASE), false);
        }
        // The body cannot leave them all, so it only has to come no closer.
        for obstacle in &mut self.0 {
            obstacle.nearest.least = lesser(obstacle.nearest.least, 0.0);
        }
        (self.nearest(wish).unwrap_or_default(), true)
    }

    /// Takes the limits in turn. When one is broken, the best motion so far lies on its line.
    fn nearest(&self, wish: Vec2) -> Option<Vec2> {
        let mut motion = wish;
        for (index, Obstacle { nearest: limit, .. }) in self.0.iter().enumerate() {
            if motion.dot(limit.away) >= limit.least - SLACK {
                continue;
            }
            let (origin, along) = (limit.away * limit.least, limit.away.perp());
            let (mut first, mut last) = (f32::MIN, f32::MAX);
            for Obstacle {
                nearest: earlier, ..
            } in &self.0[..index]
            {
                let rate = along.dot(earlier.away);
                let lack = earlier.least - SLACK - origin.dot(earlier.away);
                if rate > SLACK {
                    first = greater(first, lack / rate);
                } else if rate < -SLACK {
                    last = lesser(last, lack / rate);
                } else if lack > 0.0 {
                    return None;
                }
            }
            if first > last {
                return None;
            }
            motion = origin + along * along.dot(wish).clamp(first, last);
        }
        Some(motion)
    }
}
