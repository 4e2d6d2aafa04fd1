//! Orders faces that have no depth, so that each comes after all that it may hide from a camera that
//! looks north. Within that, faces stay with their material and their neighbours.

use glam::Vec3;

use crate::scene::area_normal;

/// The most faces to order, as each is compared with each.
pub const MAX_FACES: usize = 4096;
/// Planes that are nearer than so many units are the same.
const THICKNESS: f32 = 0.02;
/// The normals of the planes that bound all lines from a face to the camera: they go up to 30° to each
/// side, and rise by 1° to 45°.
const SIGHT: [Vec3; 4] = [
    Vec3::new(0.866, 0.0, 0.5),
    Vec3::new(-0.866, 0.0, 0.5),
    Vec3::new(0.0, 1.0, -0.02),
    Vec3::new(0.0, -0.707, 0.707),
];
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
        (overlap > 0.0
            && heights(self, other)[1] > THICKNESS
            && heights(other, self)[0] < -THICKNESS)
            .then_some(overlap)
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
    let mut waits = Vec::from_iter(patches.iter().map(hidden_by));
    let mut is_drawn = vec![false; patches.len()];
    let mut left = Vec::from_iter(0..patches.len());
    let mut order = Vec::<usize>::new();
    while !left.is_empty() {
        for &index in &left {
            while waits[index].pop_if(|it| is_drawn[it.0]).is_some() {}
        }
        let cost = |index: usize| {
            let patch = &patches[index];
            match order.last().map(|&it| &patches[it]) {
                Some(last) if last.material == patch.material => (
                    u8::from(last.model != patch.model),
                    last.centre().distance(patch.centre()),
                ),
                _ => (2, patch.centre().z),
            }
        };
        let ready = (left.iter().copied()).filter(|&index| waits[index].is_empty());
        let costs = ready.map(|index| (cost(index), index));
        match costs.reduce(|a, b| if b < a { b } else { a }) {
            Some((_, next)) => {
                is_drawn[next] = true;
                left.retain(|&it| it != next);
                order.push(next);
            }
            None => break_ring(left[0], &mut waits),
        }
    }
    order
}

/// Each that is left waits for another, so some wait in a ring. Gives up its least overlap.
fn break_ring(mut index: usize, waits: &mut [Vec<(usize, f32)>]) {
    let mut path = Vec::new();
    while !path.contains(&index) {
        path.push(index);
        index = waits[index].last().map_or(index, |it| it.0);
    }
    let ring = path.into_iter().skip_while(|&it| it != index);
    let overlap = |index: &usize| waits[*index].last().map_or(0.0, |it| it.1);
    let weakest = ring.min_by(|a, b| overlap(a).total_cmp(&overlap(b)));
    waits[weakest.unwrap_or(index)].pop();
}
