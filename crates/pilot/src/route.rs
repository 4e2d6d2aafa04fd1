//! The way across a map, found by trying the player's own body against its colliders.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use diorama_engine::collision::{Body, Footing, Terrain};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

/// How far apart the places that it tries are.
const STRIDE: f32 = 10.0;
/// The room that it likes between its feet and a drop.
const MARGIN: f32 = 8.0;
/// A jump's height, and its ticks up and down again.
const JUMP: (f32, f32, f32) = (36.0, 12.0, 18.0);
/// Less than a real jump's speed, to leave room for error.
const JUMP_SPEED: f32 = 2.0;
/// What each of these is worth in units walked: a jump, a crossing, a step by a drop, and a unit short.
const COSTS: (f32, f32, f32, f32) = (70.0, 150.0, 15.0, 4.0);
/// How near a place must be to count as another.
const REACH: f32 = 70.0;

/// How a leg of a route is travelled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gait {
    Walk,
    Drop,
    Jump,
    /// By its place among those that the search was given.
    Crossing(usize),
}

/// What a search needs to know of a map.
pub struct Survey<'a> {
    pub terrain: &'a Terrain,
    /// The two ends of each crossing.
    pub crossings: &'a [[Vec3; 2]],
}

struct Visit {
    feet: Vec3,
    cost: f32,
    /// Where it was reached from, and how.
    by: Option<(IVec3, Gait)>,
}

fn cell(feet: Vec3) -> IVec3 {
    (feet / Vec3::new(STRIDE, 16.0, STRIDE)).round().as_ivec3()
}

fn is_safe(ground: &Footing) -> bool {
    ground.is_floor() && !ground.surface.is_hazard()
}

impl Survey<'_> {
    /// The legs from `start` to as near to `goal` as a body gets, each with its end.
    pub fn route(&self, start: Vec3, goal: Vec3) -> Option<Vec<(Gait, Vec3)>> {
        // What is overhead or at the player's side is near, and another storey is not.
        let short = |feet: Vec3| {
            let rise = goal.y - feet.y;
            feet.xz().distance(goal.xz()) + 2.0 * (rise.clamp(-12.0, 12.0) - rise).abs()
        };
        let first = Visit {
            feet: start,
            cost: 0.0,
            by: None,
        };
        let mut visits = HashMap::from([(cell(start), first)]);
        let mut open = BinaryHeap::from([Reverse((0, cell(start).to_array()))]);
        let mut best = None::<(f32, IVec3)>;
        while let Some(Reverse((least, here))) = open.pop() {
            let (here, least) = (IVec3::from(here), least as f32);
            let Visit { feet, cost, .. } = visits[&here];
            if best.is_some_and(|it| it.0 < least) {
                break;
            }
            let total = cost + COSTS.3 * short(feet);
            if short(feet) < REACH && best.is_none_or(|it| total < it.0) {
                best = Some((total, here));
            }
            for (gait, feet, more) in self.moves(feet) {
                let (cost, by) = (cost + more, Some((here, gait)));
                if visits
                    .get(&cell(feet))
                    .is_none_or(|it| cost < it.cost - 1.0)
                {
                    visits.insert(cell(feet), Visit { feet, cost, by });
                    let least = cost + feet.xz().distance(goal.xz());
                    open.push(Reverse((least as i32, cell(feet).to_array())));
                }
            }
        }
        let (mut legs, mut visit) = (Vec::new(), &visits[&best?.1]);
        while let Some((from, gait)) = visit.by {
            legs.push((gait, visit.feet));
            visit = &visits[&from];
        }
        legs.reverse();
        Some(self.straighten(start, &legs))
    }

    /// Where one move from `feet` can end, and at what cost.
    fn moves(&self, feet: Vec3) -> Vec<(Gait, Vec3, f32)> {
        let (mut moves, middle) = (Vec::new(), (feet.xz() / STRIDE).round() * STRIDE);
        let wariness = if self.is_roomy(feet) { 0.0 } else { COSTS.2 };
        for index in (0..9).filter(|&it| it != 4) {
            let way = Vec2::new((index % 3 - 1) as f32, (index / 3 - 1) as f32);
            let stride = middle + way * STRIDE - feet.xz();
            let step = self.step(feet, stride);
            moves.extend(step.map(|(gait, end)| (gait, end, stride.length() + wariness)));
            if step.is_none_or(|it| it.0 == Gait::Drop) {
                let end = self.jump(feet, way.normalize());
                moves.extend(end.map(|end| (Gait::Jump, end, feet.distance(end) + COSTS.0)));
            }
        }
        for (index, &[from, to]) in self.crossings.iter().enumerate() {
            if feet.distance(from) < 2.0 * STRIDE {
                let cost = from.distance(to) + COSTS.1;
                moves.push((Gait::Crossing(index), to, cost));
            }
        }
        moves
    }

    fn step(&self, feet: Vec3, stride: Vec2) -> Option<(Gait, Vec3)> {
        let moved = Body::PLAYER.walk(self.terrain, feet, None, stride);
        let ground = moved.ground.filter(is_safe)?;
        let is_ledge = feet.y - ground.height > Body::PLAYER.step;
        let gait = if is_ledge { Gait::Drop } else { Gait::Walk };
        (moved.feet.xz().distance(feet.xz() + stride) < 2.0)
            .then_some((gait, moved.feet.with_y(ground.height)))
    }

    fn jump(&self, start: Vec3, way: Vec2) -> Option<Vec3> {
        let (height, up, down) = JUMP;
        let mut feet = start;
        for tick in (2..50).step_by(2) {
            let share = (tick as f32 - up) / if (tick as f32) < up { up } else { down };
            let rise = start.y + height * (1.0 - share * share) - feet.y;
            let stride = way * 2.0 * JUMP_SPEED;
            let moved = Body::PLAYER.fly(self.terrain, feet, Vec3::new(stride.x, rise, stride.y));
            if moved.has_bumped {
                return None;
            } else if moved.stands {
                return Some(moved.feet).filter(|&it| self.is_roomy(it));
            }
            feet = moved.feet;
        }
        None
    }

    /// Whether there is safe ground under `feet`, at about their height.
    pub fn is_firm(&self, feet: Vec3) -> bool {
        let ground = Body::PLAYER.column(self.terrain, feet).ground;
        ground.is_some_and(|it| is_safe(&it) && feet.y - it.height < Body::PLAYER.step)
    }

    fn is_roomy(&self, feet: Vec3) -> bool {
        let around = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        around.iter().all(|&it| self.is_firm(feet + it * MARGIN))
    }

    /// Leaves out each corner that can be cut.
    fn straighten(&self, mut feet: Vec3, mut legs: &[(Gait, Vec3)]) -> Vec<(Gait, Vec3)> {
        let mut straight = Vec::new();
        while !legs.is_empty() {
            let walks = legs.iter().take_while(|it| it.0 == Gait::Walk).skip(1);
            let cut = walks.take_while(|it| self.is_clear(feet, it.1)).count();
            straight.push(legs[cut]);
            (feet, legs) = (legs[cut].1, &legs[cut + 1..]);
        }
        straight
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let steps = (from.distance(to) / STRIDE).ceil().max(1.0);
        let end = (0..steps as u32).try_fold(from, |feet, _| {
            let (gait, end) = self.step(feet, (to - from).xz() / steps)?;
            (gait == Gait::Walk && self.is_roomy(end)).then_some(end)
        });
        end.is_some_and(|it| it.distance(to) < 4.0)
    }
}
