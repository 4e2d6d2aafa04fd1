//! The commands of the RSP microcode. The assembler gets these layouts from here.
//!
//! A list is a run of [`Command`]s, each followed by its payload, on an 8-byte boundary.
//!
//! The microcode's clip space has no z. Its w is depth in multiples of the near plane's, and x
//! and y (downward) are ±w at the guard band, which is twice as wide and high as the screen.

use zerocopy::big_endian::{I16, U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::mesh::{LANES, MAX_VERTICES, VertexBlock};

/// No clip coordinate may be this large, so that the sum of two fits 16.16 bits.
pub const CLIP_LIMIT: f32 = 16384.0;
/// Steps of [`Shading::fog_start`] in one unit of w.
pub const FOG_STEPS: u16 = 32;
/// The light that leaves a colour as it is.
pub const FULL_LIGHT: u16 = 256;
/// Most bytes after an [`Op::Rdp`].
pub const MAX_RDP_BYTES: usize = 1024;
/// Bytes of cards or rectangles that the RSP reads at once. So it may read this far past a list.
pub const RUN_BYTES: usize = 192;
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
    /// Ignores the payload, which is there for the RDP to read.
    Skip,
    /// Loads a [package](crate::tmem::package), unless it was the last.
    Load,
    /// Draws a [`Card`].
    Card,
    /// Draws a [`Rectangle`].
    Rectangle,
    /// Draws [`Particles`].
    Particles,
    /// Passes on a [material's commands](crate::scenery::Material::commands), from where they lie.
    Material,
}

/// One step of a list.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Command {
    /// An [`Op`].
    pub op: u8,
    /// A cluster's number of vertex blocks.
    pub vertex_blocks: u8,
    /// Bytes of payload, or of a cluster's triangle blocks or a material's commands.
    pub size: U16,
    /// The place in RDRAM of those, or of a package to load first. Zero is no package.
    pub address: U32,
}

impl Command {
    /// The size of the cluster or the material that it has the RSP fetch, if it is for one.
    pub fn fetched_bytes(&self) -> Option<usize> {
        let vertices = usize::from(self.vertex_blocks) * size_of::<VertexBlock>();
        let fetches = [Op::Cluster as u8, Op::Material as u8].contains(&self.op);
        fetches.then(|| usize::from(self.size) + vertices)
    }

    /// How many bytes follow it in the list.
    pub fn payload_bytes(&self) -> usize {
        self.fetched_bytes().map_or(self.size.into(), |_| 0)
    }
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

/// A textured parallelogram in the cube of the [`Transform`]. The microcode makes it two triangles,
/// and takes up to four in a row at once.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Card {
    /// The top left corner, as in a [`Vertex`](crate::mesh::Vertex), and a zero.
    pub corner: [U16; 4],
    /// From there to the top right corner, and a zero. Sums wrap.
    pub across: [I16; 4],
    /// From there to the bottom left corner, and a zero.
    pub down: [I16; 4],
    /// S and t at the top left corner, as in a vertex; then what `across` adds to s, and `down` to t.
    pub texture: [I16; 4],
    /// Red, green, blue, alpha and four zeros.
    pub colour: [u8; LANES],
}

/// Steps of a [`Rectangle`] in one pixel.
pub const STEPS_PER_PIXEL: i16 = 4;

/// Texels stretched over an upright part of the screen, which may reach beyond it. The microcode takes
/// up to eight in a row at once. At its own size and on whole pixels, each texel is one pixel.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Rectangle {
    /// The top left corner, in [`STEPS_PER_PIXEL`].
    pub corner: [I16; 2],
    /// The width and the height, in the same steps.
    pub size: [I16; 2],
    /// The edges of the texels at the top left corner.
    pub from: [u8; 2],
    /// Those at the bottom right corner. Less than `from` mirrors.
    pub to: [u8; 2],
    /// It becomes the primitive colour.
    pub colour: [u8; 4],
}

/// One, in the scales of [`Swarm`] and [`Particles`].
pub const UNIT_SCALE: u16 = 256;

/// How particles move and look through a life, in which t goes from 0 to 1.
///
/// Lengths are steps of the [`Transform`]'s cube, and fractions are 32768ths. With r and s random
/// from -1 to 1 on each axis, a particle is this far from the origin:
///
/// ```text
/// spread r + (travel + scatter s) e + fall t² + (ring[0] cos a + ring[1] sin a) radius(e)
/// e = t + drag (t - t²)        a = its number × ring_step + spin t
/// ```
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Swarm {
    /// Half of the box in which they are born.
    pub spread: [I16; 3],
    /// A fraction. At the most, they come to rest as they die.
    pub drag: I16,
    /// How far all go.
    pub travel: [I16; 3],
    /// Opacity is at most t times this, in [`UNIT_SCALE`]. Zero is no fading.
    pub fade_in: U16,
    /// The most that one strays.
    pub scatter: [I16; 3],
    /// The same as `fade_in`, for 1 - t.
    pub fade_out: U16,
    /// What gravity adds by the end.
    pub fall: [I16; 3],
    /// How much younger each is than the one before, in 65536ths of a life.
    pub stagger: U16,
    /// The two radii of the ring.
    pub ring: [[I16; 3]; 2],
    /// From each to the next, in 65536ths of a turn.
    pub ring_step: U16,
    /// Turns in a life, in [`UNIT_SCALE`].
    pub spin: I16,
    /// The fraction of the ring's radii at birth, and at death.
    pub radius: [I16; 2],
    /// The width and the height at birth, and at death. They change with e.
    pub size: [[I16; 2]; 2],
    /// Each is smaller by a random fraction of up to this.
    pub variety: I16,
    /// How often the frames play in a life, in [`UNIT_SCALE`].
    pub plays: U16,
    /// The primitive colour at birth, and at death.
    pub colour: [[u8; 4]; 2],
    /// How far through its frames one may start, at random, in 65536ths.
    pub shuffle: U16,
    /// Zeros.
    pub padding: [U16; 3],
}

/// Upright rectangles that the microcode moves, sizes and colours. Each has its primitive depth.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Particles {
    /// What they do.
    pub swarm: Swarm,
    /// Where they start, as in a [`Vertex`](crate::mesh::Vertex). Sums wrap.
    pub origin: [U16; 3],
    /// Chooses the random numbers, which are new in each life.
    pub seed: U16,
    /// The age of the first in lives: the whole part, and 65536ths. The unborn are not drawn.
    pub age: [U16; 2],
    /// One that has had this many lives is not drawn. It is at most 32767.
    pub lives: U16,
    /// Multiplies every length, in [`UNIT_SCALE`]. It is at most 32767.
    pub scale: U16,
    /// The [`STEPS_PER_PIXEL`] that one step of size covers where w is 1, in [`UNIT_SCALE`].
    pub lens: U16,
    /// How many there are, from 1.
    pub count: U16,
    /// The width and the height of a frame, in texels. Frames lie side by side.
    pub frame: [u8; 2],
    /// How many frames there are, from 1.
    pub frames: U16,
    /// Multiplies the colours. Then come four zeros.
    pub tint: [u8; LANES],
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
    /// Where the mixer's [`Memory`](crate::mixer::Memory) is.
    pub mixer: u32,
    /// Not zero to halt each time a half of the ring is full, so that it can be copied.
    pub pause: u32,
    /// After a halt, the start and the end of the newest RDP commands.
    pub emitted: [u32; 2],
    /// After a halt, not zero if the list has ended.
    pub ended: u32,
}
