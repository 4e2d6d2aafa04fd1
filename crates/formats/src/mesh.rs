//! Clusters: the pieces of a mesh that the microcode draws with one command.
//!
//! A cluster is its [`TriangleBlock`]s followed by its [`VertexBlock`]s, on an 8-byte boundary.
//! Both hold eight items with each field in a row of its own, which is how the RSP's eight
//! vector lanes load them.

use core::array::from_fn;

use zerocopy::big_endian::{I16, U16};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// Items in a block: one for each vector lane.
pub const LANES: usize = 8;
/// Most vertices in a cluster.
pub const MAX_VERTICES: usize = 64;
/// Most triangles in a cluster.
pub const MAX_TRIANGLES: usize = 128;
/// Steps of a vertex's position along the side of its cube.
pub const CUBE_STEPS: f32 = 65536.0;
/// Steps of a texture coordinate in one texel.
pub const STEPS_PER_TEXEL: i16 = 32;
/// Largest size of a texture coordinate, so that the difference of any two fits 16 bits.
pub const MAX_TEXTURE_COORDINATE: i16 = 16383;

/// One vertex, before it is put in a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vertex {
    /// Place in the mesh's bounding cube, in 65536ths of its side.
    pub position: [u16; 3],
    /// Place in the texture, in [`STEPS_PER_TEXEL`]. The RDP has texel centres on whole numbers.
    pub texture: [i16; 2],
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    /// Unit normal, times 127.
    pub normal: [i8; 3],
}

/// Eight vertices.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct VertexBlock {
    /// Rows of x, y and z.
    pub position: [[U16; LANES]; 3],
    /// Rows of s and t.
    pub texture: [[I16; LANES]; 2],
    /// Rows of red, green, blue and alpha.
    pub colour: [[u8; LANES]; 4],
    /// Rows of x, y and z.
    pub normal: [[i8; LANES]; 3],
    /// Vector loads need each block on a 16-byte boundary of DMEM.
    padding: [u8; LANES],
}

impl VertexBlock {
    /// Packs one to eight vertices. Spare lanes repeat the last, so they never widen the cluster.
    pub fn new(vertices: &[Vertex]) -> Self {
        let vertex = |lane: usize| vertices[lane.min(vertices.len() - 1)];
        Self {
            position: from_fn(|row| from_fn(|lane| vertex(lane).position[row].into())),
            texture: from_fn(|row| from_fn(|lane| vertex(lane).texture[row].into())),
            colour: from_fn(|row| from_fn(|lane| vertex(lane).colour[row])),
            normal: from_fn(|row| from_fn(|lane| vertex(lane).normal[row])),
            padding: [0; LANES],
        }
    }
}

/// Eight triangles.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct TriangleBlock {
    /// Rows of first, second and third corners: a vertex's index times [`Self::INDEX_SCALE`].
    pub corners: [[u8; LANES]; 3],
}

impl TriangleBlock {
    /// Makes an index the DMEM address of the vertex's place on the screen.
    pub const INDEX_SCALE: u8 = 4;

    /// Packs up to eight triangles, anticlockwise seen from the front. Spare lanes have no area.
    pub fn new(triangles: &[[u8; 3]]) -> Self {
        let index = |corner: usize, lane: usize| triangles.get(lane).map_or(0, |t| t[corner]);
        Self {
            corners: from_fn(|corner| from_fn(|lane| index(corner, lane) * Self::INDEX_SCALE)),
        }
    }
}
