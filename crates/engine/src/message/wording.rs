//! The names of messages, the language that they are read in, and what fills their blanks.

use alloc::vec::Vec;
use core::cell::{RefCell, RefMut};

use diorama_formats::message::{self, Face, Font, Glyph, Layout, Op, Style, Token};
use heapless::String;
use thiserror::Error;
use zerocopy::{FromBytes, IntoBytes};

use super::MAX_BOXES;
use super::galley::Galleys;
use crate::evt::Value;
use crate::hash::hashed;
use crate::{Bundle, Game, Refusal, Store};

/// Most bytes of the text in a blank.
pub const BLANK_BYTES: usize = 32;

/// A message, in whichever language is being read: `msg::file_name::MESSAGE_NAME`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Message(u32);

impl Message {
    /// Number `index` of `file`. The build makes a constant of each.
    pub const fn new(file: u16, index: u16) -> Self {
        Self(message::pair(file, index))
    }

    /// The one after it in its file, if there is one.
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// A gap in messages that scripts fill: `blank::PRICE` is written `{$price}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Blank(pub u16);

/// `language::DEFAULT`, or `language::NAME` for a folder of `assets/messages`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Language(pub u16);

impl Value for Message {}
impl Value for Blank {}
impl Value for Language {}

/// What is always in memory of a game's text.
#[derive(Clone, Copy, Debug)]
pub struct Text {
    /// The glyphs.
    pub glyphs: Bundle,
    /// How many there are.
    pub glyph_count: u16,
    /// The first file of the first language. The other files follow, and then the other languages.
    pub messages: Bundle,
    /// How many files a language has.
    pub files: u16,
    /// The bits of each language's plain face.
    pub faces: &'static [u32],
    /// The name of each blank.
    pub blanks: &'static [&'static str],
}

impl Text {
    /// That of a game with none.
    pub const EMPTY: Self = Self {
        glyphs: Bundle(0),
        glyph_count: 0,
        messages: Bundle(0),
        files: 0,
        faces: &[0],
        blanks: &[],
    };
}

/// Why a message cannot be shown. It stops the script that asked.
#[derive(Clone, Debug, PartialEq, Error)]
#[expect(missing_docs, reason = "each says what it is")]
pub enum MessageError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("there is no such message; name it by its constant")]
    Unknown,
    #[error("{MAX_BOXES} messages are open, which is the most; let one close first")]
    TooMany,
    #[error(
        "nothing has filled its blank `{{${0}}}`; call `fill_number`, `fill_text` or `fill_message` first"
    )]
    Unfilled(&'static str),
    #[error(
        "its blank `{{${0}}}` is inside a blank, and holds yet another message; fill it with a number or text"
    )]
    Nested(&'static str),
    #[error("with its blanks filled it is too long for its box; fill them with less")]
    TooLong,
    #[error(
        "the text is longer than the {BLANK_BYTES} bytes of a blank; make it a message, and use `fill_message`"
    )]
    LongText,
    #[error(
        "`choose` shows the messages that have options, and no others; begin an option's line with `>`"
    )]
    Choice,
    #[error("no message is being held open; end the last with `{{yield}}`")]
    NotHeld,
}

/// What a blank holds.
#[derive(Clone, Debug, Hash)]
pub enum Filling {
    Number(i32),
    Text(String<BLANK_BYTES>),
    Message(Message),
}

/// What lasts from map to map.
#[derive(Default)]
pub struct Wording {
    language: Language,
    /// Empty until one is filled.
    blanks: Vec<Option<Filling>>,
    galleys: RefCell<Galleys>,
}

hashed!(Wording { language, blanks } floats {} derived { galleys });

impl Clone for Wording {
    fn clone(&self) -> Self {
        Self {
            blanks: self.blanks.clone(),
            ..Self::new(self.language)
        }
    }
}

impl Wording {
    pub fn new(language: Language) -> Self {
        Self {
            language,
            ..Self::default()
        }
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn set_language(&mut self, language: Language) {
        self.galleys.get_mut().forget();
        self.language = language;
    }

    pub fn blanks(&self) -> &[Option<Filling>] {
        &self.blanks
    }

    pub fn blanks_mut(&mut self) -> &mut Vec<Option<Filling>> {
        self.galleys.get_mut().forget();
        &mut self.blanks
    }

    pub(super) fn galleys(&self) -> RefMut<'_, Galleys> {
        self.galleys.borrow_mut()
    }
}

/// All that it takes to read a message.
#[derive(Clone, Copy)]
pub struct Type<'a> {
    pub game: &'static Game,
    pub wording: &'a Wording,
    pub store: &'a dyn Store,
}

impl<'a> Type<'a> {
    pub fn new(game: &'static Game, wording: &'a Wording, store: &'a dyn Store) -> Self {
        Self {
            game,
            wording,
            store,
        }
    }

    pub fn font(self) -> Font<'a> {
        Font {
            store: self.store,
            bundle: self.game.text.glyphs,
            count: self.game.text.glyph_count,
        }
    }

    /// The language's own.
    pub fn face(self) -> Face {
        Face::from_bits(self.game.text.faces[usize::from(self.wording.language.0)])
    }

    pub fn read(
        self,
        Message(message): Message,
    ) -> Result<(Style, impl Iterator<Item = Token>), MessageError> {
        let (text, file) = (&self.game.text, (message >> 16) as u16);
        let first = text.messages.0 + self.wording.language.0 * text.files;
        (file < text.files)
            .then(|| message::read(self.store.get(Bundle(first + file), message as u16)?))
            .flatten()
            .ok_or(MessageError::Unknown)
    }

    pub fn lay_out(self, message: Message) -> Result<Layout, MessageError> {
        let (style, tokens) = self.read(message)?;
        let mut filled = Ok(());
        let layout = Layout::new(style, tokens, self.font(), &mut |blank, face| {
            let mut glyphs = Vec::new();
            if filled.is_ok() {
                filled = self.fill(blank, face, false, &mut |glyph| glyphs.push(glyph));
            }
            glyphs
        });
        let fits = |layout: &Layout| style != Style::Choice || layout.pages.len() == 1;
        filled.and(layout.ok().filter(fits).ok_or(MessageError::TooLong))
    }

    /// Gives `put` the glyphs of what is in a blank. Nothing else of it can reach the printer.
    pub fn fill(
        self,
        blank: u32,
        face: Face,
        is_inner: bool,
        put: &mut dyn FnMut(Glyph),
    ) -> Result<(), MessageError> {
        let name = self.game.text.blanks.get(blank as usize).unwrap_or(&"?");
        let filling = self.wording.blanks.get(blank as usize);
        match filling.and_then(Option::as_ref) {
            None => return Err(MessageError::Unfilled(name)),
            Some(Filling::Number(number)) => self.number(*number, face, put),
            Some(Filling::Text(text)) => text.chars().for_each(|it| put(self.glyph(face, it))),
            Some(Filling::Message(_)) if is_inner => return Err(MessageError::Nested(name)),
            Some(Filling::Message(message)) => {
                for Token(op, operand) in self.read(*message)?.1 {
                    match op {
                        Op::Glyph => {
                            let own = self.font().glyph(operand).unwrap_or_default();
                            put(self.font().find(face, own.character()).unwrap_or(own));
                        }
                        Op::Line | Op::Page | Op::Scroll => put(self.glyph(face, ' ')),
                        Op::Blank => self.fill(operand, face, true, put)?,
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    pub fn number(self, number: i32, face: Face, put: &mut dyn FnMut(Glyph)) {
        if number < 0 {
            put(self.glyph(face, '-'));
        }
        let size = number.unsigned_abs();
        for place in (0..=size.checked_ilog10().unwrap_or(0)).rev() {
            let digit = size / 10_u32.pow(place) % 10;
            put(self.glyph(face, char::from(b'0' + digit as u8)));
        }
    }

    /// A question mark stands for a character that was not baked.
    pub fn glyph(self, face: Face, character: char) -> Glyph {
        let find = |character| self.font().find(face, character);
        find(character).or_else(|| find('?')).unwrap_or_default()
    }
}
