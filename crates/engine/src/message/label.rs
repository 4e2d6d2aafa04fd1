//! One line of text with no box, for the HUD.

use diorama_formats::message::{Face, Glyph, Op, Token, icon};

use super::{Message, Type};
use crate::Image;
use crate::draw::{DrawList, Tint};

/// What the line says. Of a message it has the glyphs, blanks, colours and icons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Message(Message),
    /// The tokens of a message from one to before another.
    Part(Message, u16, u16),
    Character(char),
    Number(i32),
    /// Such as `12/20`.
    Fraction(i32, i32),
}

#[derive(Clone, Copy)]
pub(super) enum Piece {
    /// With its colour, or zero.
    Glyph(Glyph, u32),
    /// With its width and height.
    Icon(Image, [u8; 2]),
}

impl Label {
    /// Number `line` of `message`, when that is wrapped to `width`.
    pub fn line(text: Type, message: Message, line: u16, width: i16) -> Option<Self> {
        let tokens = text.read(message).ok()?.1.chain([Token(Op::Line, 0)]);
        let (mut pen, mut x) = (Pen::new(text), 0);
        // The line so far begins at `start`, and its last whole word ends at `end`.
        let (mut number, mut start, mut end) = (0, 0, 0);
        let (mut line_x, mut word_x) = (0, 0);
        for (index, token) in (0..).zip(tokens) {
            let (before, mut is_space) = (x, false);
            pen.write(token, &mut |piece| {
                x += i32::from(piece.advance());
                is_space = matches!(piece, Piece::Glyph(it, _) if it.character() == ' ');
            });
            let breaks = match token.0 {
                Op::Page => 2,
                Op::Line | Op::Scroll => 1,
                Op::Break => 0,
                Op::Glyph if is_space => 0,
                _ => continue,
            };
            if end > start && before - line_x > width.into() {
                if number == line {
                    return Some(Self::Part(message, start, end));
                }
                (number, start, line_x) = (number + 1, end + 1, word_x);
            }
            (end, word_x) = (index, x);
            for _ in 0..breaks {
                if number == line {
                    return Some(Self::Part(message, start, end));
                }
                (number, start, line_x) = (number + 1, end + 1, word_x);
            }
        }
        None
    }

    /// In pixels.
    pub fn width(self, text: Type) -> i16 {
        text.wording.galleys().of(self, text).width
    }

    /// Draws it in a line whose top left corner is at a pixel.
    pub fn draw(self, text: Type, corner: [i16; 2], ink: Tint, list: &mut DrawList) {
        let mut galleys = text.wording.galleys();
        (galleys.of(self, text)).draw(text.game, corner, ink, &mut list.flats);
    }

    /// Gives `put` each of its pieces, from the left.
    pub(super) fn spell(self, text: Type, put: &mut dyn FnMut(Piece)) {
        let (face, mut glyph) = (text.face(), |glyph| put(Piece::Glyph(glyph, 0)));
        let (message, start, end) = match self {
            Self::Number(number) => return text.number(number, face, &mut glyph),
            Self::Fraction(part, whole) => {
                text.number(part, face, &mut glyph);
                glyph(text.glyph(face, '/'));
                return text.number(whole, face, &mut glyph);
            }
            Self::Character(character) => return glyph(text.glyph(face, character)),
            Self::Message(message) => (message, 0, u16::MAX),
            Self::Part(message, start, end) => (message, start, end),
        };
        let mut pen = Pen::new(text);
        let tokens = text.read(message).into_iter().flat_map(|it| it.1);
        for (index, token) in (0..end).zip(tokens) {
            if index >= start || matches!(token.0, Op::Face | Op::Colour) {
                pen.write(token, put);
            }
        }
    }
}

impl Piece {
    /// How far it is to the next.
    pub(super) fn advance(self) -> u8 {
        match self {
            Self::Glyph(glyph, _) => glyph.advance,
            Self::Icon(_, [width, _]) => width + 1,
        }
    }
}

/// Turns tokens into pieces.
struct Pen<'a> {
    text: Type<'a>,
    face: Face,
    colour: u32,
}

impl<'a> Pen<'a> {
    fn new(text: Type<'a>) -> Self {
        Self {
            text,
            face: text.face(),
            colour: 0,
        }
    }

    fn write(&mut self, Token(op, operand): Token, put: &mut dyn FnMut(Piece)) {
        let Self { text, face, colour } = *self;
        let mut glyph = |glyph| put(Piece::Glyph(glyph, colour));
        match op {
            Op::Face => self.face = Face::from_bits(operand),
            Op::Colour => self.colour = operand,
            Op::Glyph => glyph(text.font().glyph(operand).unwrap_or_default()),
            Op::Line | Op::Page | Op::Scroll => glyph(text.glyph(face, ' ')),
            Op::Blank if text.fill(operand, face, false, &mut glyph).is_err() => {
                glyph(text.glyph(face, '?'));
            }
            Op::Icon => {
                let (image, size) = icon(operand);
                put(Piece::Icon(Image(image), size));
            }
            _ => {}
        }
    }
}
