//! A flat character: animations made of frames, and frames cut into pieces that fit TMEM.

use zerocopy::big_endian::{F32, I16, U16, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Malformed, Run, Table};

/// The start of the asset. Texels and palettes lie anywhere after it.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(4))]
pub struct Header {
    /// World units that one pixel covers.
    pub units_per_pixel: F32,
    /// RDP commands that set modes, combiner and palette before any piece is drawn.
    pub setup: Run,
    /// In the order of their generated constants.
    pub animations: Table<Animation>,
    /// Indexed by [`Animation::frames`].
    pub frames: Table<Frame>,
    /// Indexed by [`Frame::pieces`].
    pub pieces: Table<Piece>,
    /// RDP commands, as in [`Material`](crate::scenery::Material).
    pub commands: Table<U64>,
}

/// Frames that loop.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(2))]
pub struct Animation {
    /// Its frames, at least one.
    pub frames: Run,
}

/// One picture of an animation.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(2))]
pub struct Frame {
    /// The tick of the animation at which this frame gives way. The last frame's is its length.
    pub until: U16,
    /// Its pieces.
    pub pieces: Run,
}

/// A rectangle of a frame, drawn with one texture load.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(2))]
pub struct Piece {
    /// RDP commands that load it and set tile 0, with every sync that they need.
    pub commands: Run,
    /// Its top left corner, in pixels right of and below the sprite's feet.
    pub corner: [I16; 2],
    /// Its width and height in pixels.
    pub size: [U16; 2],
    /// The texture coordinates of its top left corner, as in [`Vertex`](crate::mesh::Vertex).
    pub texture: [I16; 2],
}

/// A sprite asset, read in place.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the tables of `Header`")]
pub struct Sprite<'a> {
    pub header: &'a Header,
    pub animations: &'a [Animation],
    pub frames: &'a [Frame],
    pub pieces: &'a [Piece],
    pub commands: &'a [U64],
}

impl<'a> Sprite<'a> {
    /// Finds the tables of `asset`.
    pub fn read(asset: &'a [u8]) -> Result<Self, Malformed> {
        let (header, _) = Header::ref_from_prefix(asset).map_err(|_| Malformed)?;
        Ok(Self {
            header,
            animations: header.animations.read(asset)?,
            frames: header.frames.read(asset)?,
            pieces: header.pieces.read(asset)?,
            commands: header.commands.read(asset)?,
        })
    }

    /// The pieces that `animation` shows `ticks` after it began.
    pub fn pieces_at(&self, animation: u16, ticks: u32) -> Result<&'a [Piece], Malformed> {
        let animation = self
            .animations
            .get(usize::from(animation))
            .ok_or(Malformed)?;
        let frames = animation.frames.of(self.frames)?;
        let length = frames.last().map_or(0, |last| last.until.get());
        let tick = ticks.checked_rem(length.into()).ok_or(Malformed)?;
        let frame = frames.iter().find(|frame| tick < frame.until.get().into());
        frame.ok_or(Malformed)?.pieces.of(self.pieces)
    }
}
