//! Labels that have been set in type. Looking up their glyphs takes far longer than drawing them.

use alloc::vec::Vec;

use diorama_formats::message::ICON_RISE;

use super::Type;
use super::label::{Label, Piece};
use crate::draw::{Area, Flats, Tint};
use crate::{Game, Image};

/// More than a screen of menus shows.
const KEPT: usize = 48;

/// Those that were set last.
#[derive(Default)]
pub struct Galleys {
    all: Vec<Galley>,
    /// Each picture asks in the same order, so a search begins where the last ended.
    found: usize,
    oldest: usize,
}

#[derive(Default)]
pub struct Galley {
    label: Option<Label>,
    pub width: i16,
    sorts: Vec<Sort>,
}

/// A piece in its place.
struct Sort {
    /// In pixels from the top left corner of the line.
    corner: [i16; 2],
    mark: Mark,
}

enum Mark {
    Glyph {
        sheet: u8,
        from: [u8; 2],
        size: [u8; 2],
        colour: Tint,
    },
    Icon(Image),
}

impl Galleys {
    pub fn of(&mut self, label: Label, text: Type) -> &Galley {
        let mut places = (self.found..self.all.len()).chain(0..self.found);
        let found = places.find(|&it| self.all[it].label == Some(label));
        self.found = found.unwrap_or_else(|| self.set(label, text));
        &self.all[self.found]
    }

    /// It keeps their memory.
    pub fn forget(&mut self) {
        self.all.iter_mut().for_each(|it| it.label = None);
        self.oldest = 0;
    }

    #[cold]
    fn set(&mut self, label: Label, text: Type) -> usize {
        let place = self.oldest;
        self.oldest = (place + 1) % KEPT;
        if place == self.all.len() {
            self.all.push(Galley::default());
        }
        self.all[place].set(label, text);
        place
    }
}

impl Galley {
    fn set(&mut self, label: Label, text: Type) {
        let baseline = i16::from(text.face().ascent);
        (self.label, self.width) = (Some(label), 0);
        self.sorts.clear();
        label.spell(text, &mut |piece| {
            self.sorts.extend(Sort::new(piece, self.width, baseline));
            self.width = (self.width + i16::from(piece.advance())).min(i16::MAX / 8);
        });
    }

    pub fn draw(&self, game: &Game, [left, top]: [i16; 2], ink: Tint, flats: &mut Flats) {
        for Sort { corner, mark } in &self.sorts {
            let corner = [left.wrapping_add(corner[0]), top.wrapping_add(corner[1])];
            match *mark {
                Mark::Glyph {
                    sheet,
                    from,
                    size,
                    colour,
                } => {
                    let texels = [from, [from[0] + size[0], from[1] + size[1]]];
                    let tint = match colour {
                        [red, green, blue, 1..=255] => [red, green, blue, ink[3]],
                        _ => ink,
                    };
                    let area = Area::pixels(corner, size.map(i16::from));
                    flats.piece((game.text.glyphs, sheet), texels, area, tint);
                }
                Mark::Icon(image) => {
                    if let Ok(image) = game.image(image) {
                        flats.stamp(image, corner, [255, 255, 255, ink[3]]);
                    }
                }
            }
        }
    }
}

impl Sort {
    /// A space is none.
    fn new(piece: Piece, x: i16, baseline: i16) -> Option<Self> {
        match piece {
            Piece::Glyph(glyph, colour) => (glyph.size[0] > 0).then(|| Self {
                corner: [
                    x + i16::from(glyph.offset[0]),
                    baseline + i16::from(glyph.offset[1]),
                ],
                mark: Mark::Glyph {
                    sheet: glyph.sheet,
                    from: glyph.from,
                    size: glyph.size,
                    colour: colour.to_be_bytes(),
                },
            }),
            Piece::Icon(image, [_, height]) => Some(Self {
                corner: [x, baseline - ICON_RISE - i16::from(height) / 2],
                mark: Mark::Icon(image),
            }),
        }
    }
}
