//! What has been drawn in the world on a [`Canvas`](crate::Canvas).

use core::ops::Range;

use diorama_formats::mesh::{MAX_TRIANGLES, MAX_VERTICES};
use diorama_formats::store::Bundle;
use glam::Vec3;
use heapless::Vec;

use super::{Prism, Tint};

/// Most cards and meshes in one picture.
pub const MAX_SHAPES: usize = 192;
/// Most vertices of all its meshes, and most triangles.
pub const MAX_MESH_ITEMS: usize = 512;

/// Why a canvas cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Blot {
    /// A table has no room.
    #[error(
        "a canvas holds {MAX_SHAPES} cards and meshes, {MAX_MESH_ITEMS} points and as many triangles; draw less"
    )]
    Full,
    /// A mesh is not one cluster.
    #[error(
        "a mesh has more than {MAX_VERTICES} points or {MAX_TRIANGLES} triangles, or a corner that is none of its points; split or mend it"
    )]
    BadMesh,
    /// A mesh's image is in pieces.
    #[error("the image of a mesh does not fit texture memory; make it 32 by 32 or smaller")]
    LargeImage,
    /// An index was made by hand.
    #[error("there is no image number {0}; name it by its constant")]
    NoImage(u16),
}

/// A card, a prism or a mesh.
#[derive(Clone, Debug)]
#[repr(align(8))]
pub struct Shape {
    /// Where it is.
    pub centre: Vec3,
    /// The bundle and the part that hold its texture.
    pub texture: Option<(Bundle, u8)>,
    /// Whether it hides what is behind it, wherever it has no hole.
    pub is_solid: bool,
    /// What it is.
    pub form: Form,
}

/// The geometry of a [`Shape`].
#[derive(Clone, Debug)]
pub enum Form {
    /// A parallelogram.
    Card {
        /// From its left edge to its right, and from its top to its bottom.
        sides: [Vec3; 2],
        /// The edges of the texels at its top left and bottom right corners.
        texels: [[u8; 2]; 2],
        /// What multiplies them.
        colour: Tint,
    },
    /// The cards of a solid block.
    Prism {
        /// Where they are.
        prism: Prism,
        /// The left edge of the texels of each [frame](super::Facet::frame).
        lefts: [u8; 3],
        /// The width and the height of a frame.
        frame: [u8; 2],
    },
    /// Triangles.
    Mesh {
        /// How far it reaches from its centre.
        radius: f32,
        /// Its part of [`Shapes::vertices`].
        vertices: Range<usize>,
        /// Its part of [`Shapes::triangles`].
        triangles: Range<usize>,
    },
}

/// A corner of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct MeshVertex {
    /// Where it is.
    pub position: Vec3,
    /// As in a [`Vertex`](diorama_formats::mesh::Vertex).
    pub texture: [i16; 2],
    /// What multiplies the texture.
    pub colour: Tint,
}

/// All of a picture's.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    /// In the order in which they were drawn.
    pub items: Vec<Shape, MAX_SHAPES>,
    /// Those of the meshes.
    pub vertices: Vec<MeshVertex, MAX_MESH_ITEMS>,
    /// Each counts from the first vertex of its mesh.
    pub triangles: Vec<[u8; 3], MAX_MESH_ITEMS>,
    /// What has gone wrong.
    pub blot: Option<Blot>,
}

impl Shapes {
    /// Removes them all.
    pub fn clear(&mut self) {
        self.items.clear();
        self.vertices.clear();
        self.triangles.clear();
        self.blot = None;
    }
}
