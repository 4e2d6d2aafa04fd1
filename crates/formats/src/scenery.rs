//! What is drawn of a map: its models, materials and textures.

use alloc::vec::Vec;

use zerocopy::big_endian::{F32, U16, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::mesh::{LANES, TriangleBlock, Vertex, VertexBlock};
use crate::{Malformed, Run, Table};

/// The start of the asset. Cluster data, textures and palettes lie anywhere after it.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Header {
    /// The lowest corner of the cube that vertex positions count from, in world units.
    ///
    /// All models share one cube, so those that touch in the source touch on the screen.
    pub origin: [F32; 3],
    /// The side of that cube.
    pub side: F32,
    /// In the order in which to draw them, with the middle layer's translucent ones at its end.
    pub parts: Table<Part>,
    /// The parts of the middle layer, which have depth. Those before and after them have none.
    pub middle: Run,
    /// Indexed by [`Part::clusters`].
    pub clusters: Table<Cluster>,
    /// Indexed by [`Part::material`].
    pub materials: Table<Material>,
    /// Indexed by [`Material::commands`].
    pub commands: Table<U64>,
}

/// Triangles of one model that share a material. Their vertices are in world space.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Part {
    /// Index of its model.
    pub model: U16,
    /// Index of its material.
    pub material: U16,
    /// Its clusters.
    pub clusters: Run,
    /// The middle of the box around them, as a vertex's position.
    pub centre: [U16; 3],
    /// The constant of its material in the map's file, or [`NONE`](crate::models::NONE).
    pub name: U16,
}

/// Where one [cluster](crate::mesh) lies, in the asset and in space.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Cluster {
    /// Bytes from the start of the asset.
    pub offset: U32,
    /// Number of its triangle blocks.
    pub triangle_blocks: U16,
    /// Number of its vertex blocks.
    pub vertex_blocks: U16,
    /// Lowest position of its vertices on each axis.
    pub low: [U16; 3],
    /// Highest position of its vertices on each axis.
    pub high: [U16; 3],
}

impl Cluster {
    /// Packs a mesh that fits one cluster. `store` keeps its bytes, and gives their offset.
    pub fn pack(
        vertices: &[Vertex],
        triangles: &[[u8; 3]],
        store: impl FnOnce(Vec<u8>) -> u32,
    ) -> Self {
        let triangle_blocks: Vec<_> = triangles.chunks(LANES).map(TriangleBlock::new).collect();
        let vertex_blocks: Vec<_> = vertices.chunks(LANES).map(VertexBlock::new).collect();
        let bound = |pick: fn(u16, u16) -> u16| {
            let along = |axis: usize| vertices.iter().map(move |vertex| vertex.position[axis]);
            [0, 1, 2].map(|axis| along(axis).reduce(pick).unwrap_or(0).into())
        };
        Self {
            offset: store([triangle_blocks.as_bytes(), vertex_blocks.as_bytes()].concat()).into(),
            triangle_blocks: (triangle_blocks.len() as u16).into(),
            vertex_blocks: (vertex_blocks.len() as u16).into(),
            low: bound(u16::min),
            high: bound(u16::max),
        }
    }
}

/// Where the address of the texture is in a [material's commands](Material::commands), if they are
/// so long.
pub const TEXTURE_ADDRESS: usize = 5 * 8 + 4;
/// The same for the palette.
pub const PALETTE_ADDRESS: usize = TEXTURE_ADDRESS + 5 * 8;

/// How a part's triangles are coloured.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Material {
    /// RDP commands that set modes, combiner and tile 0, with every sync that they need.
    ///
    /// The addresses of its texture and its palette count from the first command, and wrap.
    pub commands: Run,
    /// Those that follow to make it translucent, and to add the primitive colour as fog.
    pub veiled: Run,
    /// The width and the height of its texture.
    pub size: [U16; 2],
    /// 1 if the scene's light shades it, 0 if vertex colours show as they are.
    pub lit: u8,
    /// 1 if its back is drawn too.
    pub two_sided: u8,
    /// 1 if shade alpha is the vertices' opacity, 0 if it is the amount of fog.
    pub translucent: u8,
    /// 1 if its texture repeats across, plus 2 if it repeats down.
    pub wraps: u8,
}

/// A scenery asset, read in place.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the tables of `Header`")]
pub struct Scenery<'a> {
    pub header: &'a Header,
    pub parts: &'a [Part],
    pub clusters: &'a [Cluster],
    pub materials: &'a [Material],
    pub commands: &'a [U64],
}

impl<'a> Scenery<'a> {
    /// Finds the tables of `asset`.
    pub fn read(asset: &'a [u8]) -> Result<Self, Malformed> {
        let (header, _) = Header::ref_from_prefix(asset).map_err(|_| Malformed)?;
        Ok(Self {
            header,
            parts: header.parts.read(asset)?,
            clusters: header.clusters.read(asset)?,
            materials: header.materials.read(asset)?,
            commands: header.commands.read(asset)?,
        })
    }
}
