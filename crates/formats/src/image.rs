//! An image for the HUD, a message or an effect.
//!
//! Each part of its bundle is the [package](crate::tmem::package) of one piece. None has a palette.
//! The pieces are the cells of a grid, row after row.

use crate::store::Bundle;

/// The greatest width and height, in pixels.
pub const MAX_SIZE: [u16; 2] = [512, 256];
/// Texels around each of several pieces, so that the filter sees across the joins.
pub const BORDER: u8 = 1;

/// What is always in memory of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitmap {
    /// Its pieces.
    pub bundle: Bundle,
    /// Its width and height, in pixels.
    pub size: [u16; 2],
    /// Those of a piece, without the [`BORDER`].
    pub cell: [u8; 2],
    /// How light its middle is, for text that lies on it.
    pub lightness: u8,
    /// Whether it is [`Rgba16`](crate::rdp::Format::Rgba16) with no clear pixel.
    pub is_solid: bool,
    /// Whether nothing shows through its middle third, or the pixels around that.
    pub has_solid_middle: bool,
}

/// Some of the pixels of one piece.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// Its part of the bundle.
    pub part: u8,
    /// Where they start in the image.
    pub corner: [u16; 2],
    /// How many there are, across and down.
    pub size: [u16; 2],
    /// Their top left and bottom right corners in its texture.
    pub texels: [[u8; 2]; 2],
}

impl Bitmap {
    /// The pixels between a top left and a bottom right corner, piece by piece.
    pub fn pieces(&self, [from, to]: [[u16; 2]; 2]) -> impl Iterator<Item = Piece> {
        let cell = self.cell.map(u16::from);
        let border = if self.is_whole() { 0 } else { BORDER };
        let columns = self.size[0].div_ceil(cell[0]);
        let spans = move |axis: usize| {
            (from[axis] / cell[axis]..to[axis].div_ceil(cell[axis])).map(move |number| {
                let start = number * cell[axis];
                let ends = [from[axis].max(start), to[axis].min(start + cell[axis])];
                (number, ends, ends.map(|end| (end - start) as u8 + border))
            })
        };
        spans(1).flat_map(move |(row, y, t)| {
            spans(0).map(move |(column, x, s)| Piece {
                part: (row * columns + column) as u8,
                corner: [x[0], y[0]],
                size: [x[1] - x[0], y[1] - y[0]],
                texels: [[s[0], t[0]], [s[1], t[1]]],
            })
        })
    }

    /// Whether it is one piece, which has no border.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.size[0] == self.cell[0].into() && self.size[1] == self.cell[1].into()
    }

    /// Whether dark text is the easier to read on it, when it is multiplied by `colour`.
    pub fn is_light_in(&self, colour: [u8; 3]) -> bool {
        u16::from(self.lightness) * u16::from(lightness(colour)) > u16::MAX / 2
    }

    /// How many square frames it holds side by side. Any other shape is one frame.
    #[inline]
    pub fn frames(&self) -> u16 {
        let [width, height] = self.size;
        if height > 0 && width.is_multiple_of(height) {
            width / height
        } else {
            1
        }
    }

    /// The width and height of one of its [`frames`](Self::frames).
    #[inline]
    pub fn frame_size(&self) -> [u16; 2] {
        let [width, height] = self.size;
        [if self.frames() > 1 { height } else { width }, height]
    }
}

/// How light a colour looks.
pub fn lightness(colour: [u8; 3]) -> u8 {
    let [red, green, blue] = colour.map(u16::from);
    ((5 * red + 9 * green + 2 * blue) / 16) as u8
}
