//! Removes the triangles that matter least, from a map that has too many.

use std::collections::HashMap;

use meshoptimizer_rs::{
    Attributes, Positions, SimplifyOptions, SimplifySettings, VertexFlags, Workspace,
    simplify_with_attributes,
};

use super::surface::Surface;
use crate::scene::{Corner, Face, Layer};

/// What a change of normal and of colour costs, beside a move across the whole map.
const WEIGHTS: [f32; 7] = [0.01, 0.01, 0.01, 0.05, 0.05, 0.05, 0.05];

/// The surface, the model, the material and the layer of a face.
type Owner = (usize, usize, Option<usize>, Layer);

pub fn count(surfaces: &[Surface]) -> usize {
    surfaces.iter().map(|surface| surface.faces.len()).sum()
}

/// Leaves at most `most` faces, or else gives nothing. The map is one mesh here, so detail goes
/// evenly from all of it, and no crack opens between its parts.
pub fn simplify(surfaces: &mut [Surface], most: usize) -> Option<()> {
    if count(surfaces) <= most {
        return Some(());
    }
    let (vertices, indices) = weld(surfaces);
    let positions = Vec::from_iter(vertices.iter().map(|(_, it)| it.position.to_array()));
    let shades = Vec::from_iter(vertices.iter().flat_map(|(_, corner)| shade(corner)));
    let width = WEIGHTS.len();
    let settings = SimplifySettings {
        target_index_count: most * 3,
        target_error: 1.0,
        options: SimplifyOptions::PERMISSIVE | SimplifyOptions::PRUNE,
    };
    let kept = simplify_with_attributes(
        &indices,
        Positions::from_packed(&positions),
        Attributes::from_interleaved(&shades, vertices.len(), width, width, 0).ok()?,
        &WEIGHTS,
        Some(&seams(&vertices)),
        settings,
        &mut Workspace::default(),
    );
    let kept = kept.ok()?.indices;
    for surface in &mut *surfaces {
        surface.faces.clear();
    }
    for triangle in kept.as_chunks::<3>().0 {
        let ((surface, model, material, layer), _) = vertices[triangle[0] as usize];
        surfaces[surface].faces.push(Face {
            model,
            material,
            layer,
            corners: triangle.map(|index| vertices[index as usize].1),
        });
    }
    (1..=most).contains(&count(surfaces)).then_some(())
}

fn shade(corner: &Corner) -> [f32; 7] {
    let ([x, y, z], [red, green, blue, alpha]) = (corner.normal.into(), corner.colour.into());
    [x, y, z, red, green, blue, alpha]
}

fn place(corner: &Corner) -> [u32; 3] {
    // Adding zero makes the two zeroes one.
    (corner.position + 0.0).to_array().map(f32::to_bits)
}

/// The distinct vertices, and three indices for each face.
fn weld(surfaces: &[Surface]) -> (Vec<(Owner, Corner)>, Vec<u32>) {
    let (mut vertices, mut indices, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for (number, surface) in surfaces.iter().enumerate() {
        for face in &surface.faces {
            let owner = (number, face.model, face.material, face.layer);
            for corner in &face.corners {
                let uv = corner.uv.to_array().map(f32::to_bits);
                let key = (owner, place(corner), uv, shade(corner).map(f32::to_bits));
                indices.push(*known.entry(key).or_insert_with(|| {
                    vertices.push((owner, *corner));
                    vertices.len() as u32 - 1
                }));
            }
        }
    }
    (vertices, indices)
}

/// Marks the vertices where two owners meet, or two parts of a texture.
fn seams(vertices: &[(Owner, Corner)]) -> Vec<VertexFlags> {
    let mut firsts = HashMap::new();
    let flag = |(owner, corner): &(Owner, Corner)| {
        let own = (*owner, corner.uv);
        match *firsts.entry(place(corner)).or_insert(own) == own {
            true => VertexFlags::EMPTY,
            false => VertexFlags::PROTECT,
        }
    };
    vertices.iter().map(flag).collect()
}
