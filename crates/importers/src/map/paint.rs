//! Orders faces that have no depth, so that each comes after all that it may hide from a camera that
//! looks north. Within that, faces stay with their material and their neighbours.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::scene::area_normal;

/// The most faces to order, as each is compared with each.
pub const MAX_FACES: usize = 4096;
/// Planes that are nearer than so many units are the same.
const THICKNESS: f32 = 0.02;
/// The normals of the planes that bound all lines from a face to the camera: they go up to 20° to each
/// side, and rise by 1° to 35°.
const SIGHT: [Vec3; 4] = [
    Vec3::new(0.94, 0.0, 0.34),
    Vec3::new(-0.94, 0.0, 0.34),
    Vec3::new(0.0, 1.0, -0.02),
    Vec3::new(0.0, -0.82, 0.57),
];
/// The least that the normal of ground points up.
const LEVEL: f32 = 0.8;
/// How many units of a thing's foot may show through it.
const SUNK: f32 = 6.0;
/// In the vote for the next material, a face counts so many times more for each change that must follow it.
const URGENCY: f64 = 8.0;
const TO_CAMERA: Vec3 = Vec3::new(0.0, 0.26, 0.97);

pub struct Patch {
    corners: [Vec3; 3],
    normal: Vec3,
    /// How far it reaches along each of [`SIGHT`], at least and at most.
    reach: [[f32; 2]; 4],
    material: usize,
    model: usize,
}

impl Patch {
    pub fn new(corners: [Vec3; 3], two_sided: bool, material: usize, model: usize) -> Self {
        let normal = area_normal(corners).normalize_or_zero();
        let shows_back = two_sided && normal.dot(TO_CAMERA) < 0.0;
        Self {
            corners,
            normal: if shows_back { -normal } else { normal },
            reach: SIGHT.map(|axis| reach(corners, axis)),
            material,
            model,
        }
    }

    fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }

    /// By about how many units it may overlap `other` from in front.
    fn hides(&self, other: &Self) -> Option<f32> {
        let overlap = |side: usize| self.reach[side][1] - other.reach[side][0];
        let overlap = overlap(0).min(overlap(1)).min(overlap(2)).min(overlap(3));
        let heights =
            |of: &Self, over: &Self| reach(of.corners.map(|it| it - over.corners[0]), over.normal);
        if overlap <= 0.0 {
            return None;
        }
        let [under, over] = heights(other, self);
        // Ground that hid the foot of what stands in it would have to be drawn in many turns.
        let stands = self.normal.y > LEVEL && overlap < SUNK && over > -under;
        (under < -THICKNESS && heights(self, other)[1] > THICKNESS && !stands).then_some(overlap)
    }
}

fn reach(corners: [Vec3; 3], axis: Vec3) -> [f32; 2] {
    let lengths = Vec3::from(corners.map(|it| it.dot(axis)));
    [lengths.min_element(), lengths.max_element()]
}

/// The indices of `patches`, in the order to draw them.
pub fn order(patches: &[Patch]) -> Vec<usize> {
    let hidden_by = |patch: &Patch| {
        let all = patches.iter().enumerate();
        Vec::from_iter(all.filter_map(|(index, other)| Some((index, patch.hides(other)?))))
    };
    let mut hidden = Vec::from_iter(patches.iter().map(hidden_by));
    let any = break_rings(&mut hidden);
    // For each, the most changes of material that must follow it.
    let mut urgency = vec![0; patches.len()];
    for &front in any.iter().rev() {
        for &(back, _) in &hidden[front] {
            let change = patches[front].material != patches[back].material;
            urgency[back] = urgency[back].max(urgency[front] + i32::from(change));
        }
    }
    let mut is_drawn = vec![false; patches.len()];
    let (mut left, mut order) = (any, Vec::<usize>::new());
    loop {
        let ready = Vec::from_iter(left.iter().copied().filter(|&index| {
            while hidden[index].pop_if(|it| is_drawn[it.0]).is_some() {}
            hidden[index].is_empty()
        }));
        let mut votes = BTreeMap::<_, f64>::new();
        for &index in &ready {
            *votes.entry(patches[index].material).or_default() += URGENCY.powi(urgency[index]);
        }
        let cost = |index: usize| {
            let patch = &patches[index];
            match order.last().map(|&it| &patches[it]) {
                Some(last) if last.material == patch.material => (
                    u8::from(last.model != patch.model),
                    last.centre().distance(patch.centre()).into(),
                    0.0,
                ),
                _ => (2, -votes[&patch.material], patch.centre().x),
            }
        };
        let costs = ready.into_iter().map(|index| (cost(index), index));
        let Some((_, next)) = costs.reduce(|a, b| if b < a { b } else { a }) else {
            return order;
        };
        is_drawn[next] = true;
        left.retain(|&it| it != next);
        order.push(next);
    }
}

/// Where faces hide each other in a ring, gives up its least overlap. Gives an order that then works.
fn break_rings(hidden: &mut [Vec<(usize, f32)>]) -> Vec<usize> {
    let mut order = Vec::new();
    // How many of what each hides are in `order`, or `usize::MAX` once it is itself.
    let mut settled = vec![0; hidden.len()];
    for first in 0..hidden.len() {
        let mut path = vec![first];
        while let Some(&index) = path.last() {
            let Some(&(next, _)) = hidden[index].get(settled[index]) else {
                order.extend((settled[index] == hidden[index].len()).then_some(index));
                settled[index] = usize::MAX;
                path.pop();
                continue;
            };
            if settled[next] == usize::MAX {
                settled[index] += 1;
            } else if let Some(start) = path.iter().position(|&it| it == next) {
                let overlap = |step: &usize| hidden[path[*step]][settled[path[*step]]].1;
                let weakest = (start..path.len()).min_by(|a, b| overlap(a).total_cmp(&overlap(b)));
                path.truncate(weakest.unwrap_or(start) + 1);
                let last = path[path.len() - 1];
                hidden[last].swap_remove(settled[last]);
            } else {
                path.push(next);
            }
        }
    }
    order
}
