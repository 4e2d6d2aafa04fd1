//! Cuts a mesh into [clusters](diorama_formats::mesh) that are compact and share few vertices.

use std::collections::HashMap;

use diorama_formats::mesh::{
    LANES, MAX_TEXTURE_COORDINATE, MAX_TRIANGLES, MAX_VERTICES, STEPS_PER_TEXEL, Vertex,
};
use glam::{IVec2, Vec2, Vec3};

use crate::layout::bounds;
use crate::scene::area_normal;

/// Triangles among which a cluster chooses. This keeps the cost linear.
const NEIGHBOURHOOD: usize = 768;
/// How far from a cluster's centre it takes a triangle that it does not touch, in world units.
const REACH: f32 = 256.0;

/// A vertex whose texture coordinates are not yet brought near zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Loose {
    pub vertex: Vertex,
    pub texture: IVec2,
}

/// A triangle to place in a cluster.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub vertices: [Loose; 3],
    /// In world units.
    pub positions: [Vec3; 3],
}

/// What the material allows.
#[derive(Clone, Copy)]
pub struct Rules {
    /// Whether triangles must be drawn in the order given.
    pub ordered: bool,
    /// See [`Surface::periods`](super::surface::Surface::periods).
    pub periods: [Option<u32>; 2],
    /// See [`Surface::max_span`](super::surface::Surface::max_span).
    pub max_span: Vec2,
}

pub struct Cluster {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u8; 3]>,
}

/// What is weighed of a triangle.
#[derive(Clone, Copy)]
struct Candidate {
    vertices: [usize; 3],
    centre: Vec3,
    normal: Vec3,
    texture: (IVec2, IVec2),
}

pub fn cut(triangles: &[Triangle], rules: Rules) -> Vec<Cluster> {
    let mut numbers = HashMap::new();
    let mut vertices = Vec::new();
    let mut number = |vertex: Loose| {
        *numbers.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() - 1
        })
    };
    let candidate = |triangle: &Triangle| {
        let [a, b, c] = triangle.vertices.map(|vertex| vertex.texture);
        Candidate {
            vertices: triangle.vertices.map(&mut number),
            centre: triangle.positions.iter().sum::<Vec3>() / 3.0,
            normal: area_normal(triangle.positions).normalize_or_zero(),
            texture: (a.min(b).min(c), a.max(b).max(c)),
        }
    };
    let mut candidates: Vec<_> = triangles.iter().map(candidate).collect();
    if !rules.ordered {
        gather(&mut candidates, NEIGHBOURHOOD, |candidate| candidate.centre);
    }
    let mut builder = Builder::new(&vertices, rules);
    let mut clusters = Vec::new();
    for neighbourhood in candidates.chunks(NEIGHBOURHOOD) {
        let mut left = neighbourhood.to_vec();
        while !left.is_empty() {
            let mut next = Some(0);
            while let Some(chosen) = next {
                builder.add(left.remove(chosen));
                next = builder.choose(&left);
            }
            clusters.push(builder.finish());
        }
    }
    clusters
}

/// Reorders `items` so that each run of `group` has keys close together, and is sorted along the
/// axis on which they spread most.
fn gather(items: &mut [Candidate], group: usize, key: fn(&Candidate) -> Vec3) {
    let (low, high) = bounds(items.iter().map(key));
    let axis = (high - low).max_position();
    items.sort_by(|a, b| key(a)[axis].total_cmp(&key(b)[axis]));
    if items.len() > group {
        let (before, after) = items.split_at_mut(items.len().div_ceil(group) / 2 * group);
        gather(before, group, key);
        gather(after, group, key);
    }
}

/// Grows one cluster after another.
struct Builder<'a> {
    mesh: &'a [Loose],
    rules: Rules,
    /// For each vertex of the mesh, its place in `vertices`.
    places: Vec<Option<u8>>,
    vertices: Vec<usize>,
    triangles: Vec<Candidate>,
    texture: (IVec2, IVec2),
}

impl<'a> Builder<'a> {
    const NO_TEXTURE: (IVec2, IVec2) = (IVec2::MAX, IVec2::MIN);

    fn new(mesh: &'a [Loose], rules: Rules) -> Self {
        Self {
            mesh,
            rules,
            places: vec![None; mesh.len()],
            vertices: Vec::new(),
            triangles: Vec::new(),
            texture: Self::NO_TEXTURE,
        }
    }

    fn add(&mut self, triangle: Candidate) {
        for vertex in triangle.vertices {
            self.places[vertex].get_or_insert_with(|| {
                self.vertices.push(vertex);
                self.vertices.len() as u8 - 1
            });
        }
        self.texture = self.texture_with(&triangle);
        self.triangles.push(triangle);
    }

    /// Of the triangles that fit, the one that adds the fewest vertices, and then the nearest.
    fn choose(&self, left: &[Candidate]) -> Option<usize> {
        if self.triangles.len() == MAX_TRIANGLES {
            return None;
        }
        let centres = self.triangles.iter().map(|triangle| triangle.centre);
        let centre = centres.sum::<Vec3>() / self.triangles.len() as f32;
        let considered = if self.rules.ordered { 1 } else { left.len() };
        let mut best = None;
        for (index, triangle) in left.iter().enumerate().take(considered) {
            let [a, b, c] = triangle.vertices;
            let is_new = |vertex: usize| usize::from(self.places[vertex].is_none());
            let added = is_new(a) + is_new(b) + is_new(c);
            let distance = triangle.centre.distance_squared(centre);
            if best.is_none_or(|(cost, _)| (added, distance) < cost)
                && self.vertices.len() + added <= MAX_VERTICES
                && (added < 3 || distance <= REACH * REACH)
                && self.texture_fits(triangle)
            {
                best = Some(((added, distance), index));
            }
        }
        best.map(|(_, index)| index)
    }

    fn texture_with(&self, triangle: &Candidate) -> (IVec2, IVec2) {
        let (low, high) = triangle.texture;
        (self.texture.0.min(low), self.texture.1.max(high))
    }

    fn texture_fits(&self, triangle: &Candidate) -> bool {
        let (low, high) = self.texture_with(triangle);
        let span = (high - low).as_vec2() / f32::from(STEPS_PER_TEXEL);
        (0..2).all(|axis| {
            self.rules.periods[axis].is_none() || span[axis] <= self.rules.max_span[axis]
        })
    }

    fn finish(&mut self) -> Cluster {
        if !self.rules.ordered {
            // The microcode skips a block whose triangles all face away.
            gather(&mut self.triangles, LANES, |triangle| triangle.normal);
        }
        let place = |vertex: usize| self.places[vertex].unwrap_or_default();
        let triangles = self
            .triangles
            .drain(..)
            .map(|triangle| triangle.vertices.map(place))
            .collect();

        let (low, high) = std::mem::replace(&mut self.texture, Self::NO_TEXTURE);
        let repeats = [0, 1].map(|axis| {
            self.rules.periods[axis].map_or(0, |texels| {
                let period = texels as i32 * i32::from(STEPS_PER_TEXEL);
                (low[axis].midpoint(high[axis]) + period / 2).div_euclid(period) * period
            })
        });
        let limit = i32::from(MAX_TEXTURE_COORDINATE);
        let vertices = self.vertices.drain(..).map(|number| {
            self.places[number] = None;
            let Loose { vertex, texture } = self.mesh[number];
            let texture =
                [0, 1].map(|axis| (texture[axis] - repeats[axis]).clamp(-limit, limit) as i16);
            Vertex { texture, ..vertex }
        });
        Cluster {
            vertices: vertices.collect(),
            triangles,
        }
    }
}
