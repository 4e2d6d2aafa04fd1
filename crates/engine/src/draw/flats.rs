//! What is drawn over the scene, in order: the HUD, windows and text.

use alloc::rc::Rc;
use core::array::from_fn;
use core::ops::Range;

use diorama_formats::image::Bitmap;
use diorama_formats::microcode::{Rectangle, STEPS_PER_PIXEL};
use diorama_formats::store::Bundle;
use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use heapless::Vec;

use super::Kept;

/// Most flats in one picture.
pub const MAX_FLATS: usize = 1024;

/// The least area, in steps, for which a [`Flat::Solid`] saves more than it costs.
const LEAST_SOLID: i32 = 40 * 40 * (STEPS_PER_PIXEL as i32).pow(2);

/// Red, green, blue and alpha, which multiply those of an image.
pub type Tint = [u8; 4];

/// The tint that changes nothing.
pub const PLAIN: Tint = [u8::MAX; 4];

/// An upright part of the screen, in [`STEPS_PER_PIXEL`] from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    /// Its top left corner.
    pub corner: [i16; 2],
    /// Its width and height.
    pub size: [i16; 2],
}

impl Area {
    /// The whole picture.
    pub const SCREEN: Self = Self::pixels([0; 2], [SCREEN_WIDTH as i16, SCREEN_HEIGHT as i16]);
    /// What every television shows: all but a twentieth on each side.
    pub const SAFE: Self = Self::pixels([16, 12], [288, 216]);

    /// An area of whole pixels.
    #[inline]
    pub const fn pixels([x, y]: [i16; 2], [width, height]: [i16; 2]) -> Self {
        const fn steps(pixels: i16) -> i16 {
            pixels.wrapping_mul(STEPS_PER_PIXEL)
        }
        Self {
            corner: [steps(x), steps(y)],
            size: [steps(width), steps(height)],
        }
    }

    /// What stretches the texels between two corners over it.
    #[inline(always)]
    pub(crate) fn showing(self, [from, to]: [[u8; 2]; 2], colour: Tint) -> Rectangle {
        Rectangle {
            corner: [self.corner[0].into(), self.corner[1].into()],
            size: [self.size[0].into(), self.size[1].into()],
            from,
            to,
            colour,
        }
    }
}

/// One step of drawing.
#[derive(Clone, Copy, Debug)]
#[repr(u8, align(4))]
pub enum Flat {
    /// Draws texels of a [package](diorama_formats::tmem::package) that needs no palette.
    Piece {
        /// The part of the bundle that is the package.
        part: u8,
        /// The bundle.
        bundle: Bundle,
        /// What goes where.
        rectangle: Rectangle,
    },
    /// Draws, upright, the [kept pieces](Flats::kept) from the first place to before the second.
    Kept([u16; 2]),
    /// Covers whole pixels with a colour.
    Fill(Area, Tint),
    /// Limits what follows to whole pixels.
    Clip(Area),
    /// Whether the pieces that follow hide what is under them, which takes the RDP half the time.
    Solid(bool),
    /// Turns the pieces that follow.
    Turn {
        /// The point that stays, as in an [`Area`].
        pivot: [i16; 2],
        /// Clockwise, in 65536ths of a turn.
        angle: u16,
    },
}

/// Each is drawn over those before it.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Flats {
    overflowed: bool,
    kept: Option<Rc<Kept>>,
    items: Vec<Flat, MAX_FLATS>,
}

impl Flats {
    /// All of them, or `None` if there were too many.
    pub fn all(&self) -> Option<&[Flat]> {
        (!self.overflowed).then_some(&self.items)
    }

    /// The pieces of a [`Flat::Kept`]. Each is the words of a [`Rectangle`] of its bundle's first part.
    #[inline(always)]
    pub fn kept(&self, [start, end]: [u16; 2]) -> impl Iterator<Item = (Bundle, [u64; 2])> {
        let kept = self.kept.as_ref().expect("`share` made the flat");
        kept.pieces(start.into()..end.into())
    }

    /// Removes them all. Until then, a tick that changes a kept piece must copy all of those.
    pub fn clear(&mut self) {
        self.items.clear();
        (self.overflowed, self.kept) = (false, None);
    }

    /// Adds one. End a [`Flat::Clip`] with that of [`Area::SCREEN`], and a turn with one of zero.
    #[inline(always)]
    pub fn push(&mut self, flat: Flat) {
        if self.items.push(flat).is_err() {
            self.overflowed = true;
        }
    }

    /// Adds the pieces in some `places` of `kept`, which is the same all through a picture.
    pub(crate) fn share(&mut self, kept: &Rc<Kept>, places: Range<usize>) {
        self.kept.get_or_insert_with(|| Rc::clone(kept));
        self.push(Flat::Kept([places.start as u16, places.end as u16]));
    }

    /// Stretches the texels between two corners of a package over `area`.
    #[inline(always)]
    pub fn piece(&mut self, package: (Bundle, u8), texels: [[u8; 2]; 2], area: Area, tint: Tint) {
        let ((bundle, part), rectangle) = (package, area.showing(texels, tint));
        self.push(Flat::Piece {
            part,
            bundle,
            rectangle,
        });
    }

    /// Draws `image` at its own size, with its top left corner on a pixel.
    pub fn stamp(&mut self, image: &Bitmap, corner: [i16; 2], tint: Tint) {
        let size = image.size.map(u16::cast_signed);
        self.image(image, Area::pixels(corner, size), tint);
    }

    /// Stretches `image` over `area`.
    pub fn image(&mut self, image: &Bitmap, area: Area, tint: Tint) {
        self.crop(image, [[0; 2], image.size], area, tint);
    }

    /// Stretches the pixels between two corners of `image` over `area`. Swapped corners mirror.
    #[inline]
    pub fn crop(&mut self, image: &Bitmap, [from, to]: [[u16; 2]; 2], area: Area, tint: Tint) {
        if image.is_whole() {
            let texels = [[from[0] as u8, from[1] as u8], [to[0] as u8, to[1] as u8]];
            self.piece((image.bundle, 0), texels, area, tint);
        } else {
            self.crop_pieces(image, [from, to], area, tint);
        }
    }

    fn crop_pieces(&mut self, image: &Bitmap, [from, to]: [[u16; 2]; 2], area: Area, tint: Tint) {
        let (low, high) = (
            from_fn(|i| from[i].min(to[i])),
            from_fn(|i| from[i].max(to[i])),
        );
        if low[0] == high[0] || low[1] == high[1] {
            return;
        }
        for piece in image.pieces([low, high]) {
            let (mut texels, mut cell) = (piece.texels, Area::default());
            for axis in 0..2 {
                let [from, to] = [from[axis], to[axis]].map(i32::from);
                let place = |pixel: u16| {
                    let along =
                        i32::from(area.size[axis]) * (i32::from(pixel) - from) / (to - from);
                    area.corner[axis].wrapping_add(along as i16)
                };
                let start = piece.corner[axis];
                let mut ends = [start, start + piece.size[axis]].map(place);
                if to < from {
                    ends.reverse();
                    (texels[0][axis], texels[1][axis]) = (texels[1][axis], texels[0][axis]);
                }
                (cell.corner[axis], cell.size[axis]) = (ends[0], ends[1].wrapping_sub(ends[0]));
            }
            self.piece((image.bundle, piece.part), texels, cell, tint);
        }
    }

    /// Covers `area` with `image` cut in three each way. The corners keep their size if they can.
    pub fn frame(&mut self, image: &Bitmap, area: Area, tint: Tint) {
        let texels = image.size.map(|side| [0, side / 3, side - side / 3, side]);
        let [x, y]: [_; 2] = from_fn(|axis| {
            let (start, size) = (area.corner[axis], area.size[axis]);
            let edge = (texels[axis][1] as i16).min(size / (2 * STEPS_PER_PIXEL)) * STEPS_PER_PIXEL;
            [0, edge, size - edge, size].map(|along| start.wrapping_add(along))
        });
        let [s, t] = texels;
        let is_large = i32::from(x[2] - x[1]) * i32::from(y[2] - y[1]) >= LEAST_SOLID;
        let has_solid_middle = image.has_solid_middle && tint[3] == u8::MAX && is_large;
        for row in (0..3).filter(|&row| y[row] < y[row + 1]) {
            for column in (0..3).filter(|&column| x[column] < x[column + 1]) {
                let area = Area {
                    corner: [x[column], y[row]],
                    size: [x[column + 1] - x[column], y[row + 1] - y[row]],
                };
                let corners = [[s[column], t[row]], [s[column + 1], t[row + 1]]];
                let is_solid = has_solid_middle && [row, column] == [1; 2];
                if is_solid {
                    self.push(Flat::Solid(true));
                }
                self.crop(image, corners, area, tint);
                if is_solid {
                    self.push(Flat::Solid(false));
                }
            }
        }
    }
}
