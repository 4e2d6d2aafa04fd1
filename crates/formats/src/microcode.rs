//! The commands of the RSP microcode. The assembler gets these layouts from here.
//!
//! A list is a run of [`Command`]s, each followed by its payload, on an 8-byte boundary.
//!
//! The microcode's clip space has no z. Its w is depth in multiples of the near plane's, and x
//! and y (downward) are ±w at the guard band, which is twice as wide and high as the screen.

use zerocopy::big_endian::{I16, U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::mesh::{LANES, MAX_VERTICES};

/// No clip coordinate may be this large, so that the sum of two fits 16.16 bits.
pub const CLIP_LIMIT: f32 = 16384.0;
/// Steps of [`Shading::fog_start`] in one unit of w.
pub const FOG_STEPS: u16 = 32;
/// The light that leaves a colour as it is.
pub const FULL_LIGHT: u16 = 256;
/// Most bytes after an [`Op::Rdp`].
pub const MAX_RDP_BYTES: usize = 1024;
/// Bytes in each half of the ring through which commands reach the RDP. It fits an immediate.
pub const RING_HALF_BYTES: usize = 31 * 1024;
/// Bytes of RDRAM in which a cluster's vertices wait for the clipper.
pub const SPILL_BYTES: usize = 2 * MAX_VERTICES * 2 * LANES;

/// What a [`Command`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Op {
    /// Halts the RSP and interrupts the CPU.
    End,
    /// Passes the payload on to the RDP.
    Rdp,
    /// Sets the [`Transform`].
    Transform,
    /// Sets the [`Shading`].
    Shading,
    /// Draws a [cluster](crate::mesh).
    Cluster,
    /// Draws a [`Quad`].
    Quad,
    /// Ignores the payload, which is there for the RDP to read.
    Skip,
}

/// One step of a list.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Command {
    /// An [`Op`].
    pub op: u8,
    /// A cluster's number of vertex blocks.
    pub vertex_blocks: u8,
    /// Bytes of payload, or of a cluster's triangle blocks.
    pub size: U16,
    /// A cluster's place in RDRAM.
    pub address: U32,
}

/// Takes a vertex's position, as a fraction of its cube, to clip space.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Transform {
    /// The whole parts of the rows that give x, y and w.
    pub whole: [[I16; 4]; 3],
    /// The unit vector toward the sun as normals see it, times 32767, and a zero.
    pub sun: [I16; 4],
    /// The fractional parts of the rows.
    pub fraction: [[U16; 4]; 3],
}

/// How vertices get their colour, and which triangles are drawn.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Shading {
    /// Red, green, blue and a zero, in parts of [`FULL_LIGHT`].
    pub ambient: [U16; 4],
    /// The same, for a normal that points at the sun.
    pub sun: [U16; 4],
    /// The w at which fog begins, in [`FOG_STEPS`].
    pub fog_start: I16,
    /// The alpha that fog adds in each step, as whole part and fraction.
    pub fog_density: [U16; 2],
    /// How much of a vertex's own alpha is kept, in parts of [`FULL_LIGHT`].
    pub vertex_alpha: U16,
    /// The windings to draw: -1 anticlockwise, 1 clockwise. The last two are unused.
    pub windings: [I16; 4],
}

/// A textured parallelogram, which the microcode makes into two triangles.
///
/// Each row is x, y, z, s and t as in a [`Vertex`](crate::mesh::Vertex), and three zeros.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Quad {
    /// The top left corner.
    pub corner: [I16; LANES],
    /// From there to the top right corner. Sums wrap.
    pub across: [I16; LANES],
    /// From there to the bottom left corner.
    pub down: [I16; LANES],
    /// Red, green, blue, alpha and four zeros.
    pub colour: [u8; LANES],
}

/// The words of DMEM that the CPU reads and writes while the RSP is halted.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Job {
    /// Where the list is.
    pub list: u32,
    /// Where the ring is: two halves of [`RING_HALF_BYTES`].
    pub ring: u32,
    /// Where [`SPILL_BYTES`] are.
    pub spill: u32,
    /// Where the microcode's own code is, for overlays.
    pub code: u32,
    /// Not zero to halt each time a half of the ring is full, so that it can be copied.
    pub pause: u32,
    /// After a halt, the start and the end of the newest RDP commands.
    pub emitted: [u32; 2],
    /// After a halt, not zero if the list has ended.
    pub ended: u32,
}
