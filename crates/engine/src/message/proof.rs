//! Draws a message with no game running, for a writer's preview.

use alloc::vec;
use alloc::vec::Vec;

use diorama_formats::store::Store;

use super::printer::Printer;
use super::{Filling, Message, MessageError, Type, Wording, frame};
use crate::Game;
use crate::draw::Flats;

impl Message {
    /// Each of its pages in the first language, with six digits in every blank.
    #[doc(hidden)]
    pub fn pages(self, game: &'static Game, store: &dyn Store) -> Result<Vec<Flats>, MessageError> {
        let mut wording = Wording::default();
        *wording.blanks_mut() = vec![Some(Filling::Number(123_456)); game.text.blanks.len()];
        let layout = Type::new(game, &wording, store).lay_out(self)?;
        let draw = |page| {
            let (printer, mut flats) = (Printer::at_page(layout.clone(), page), Flats::default());
            frame::draw(&printer, None, game, &mut flats);
            flats
        };
        Ok((0..layout.pages.len()).map(draw).collect())
    }
}
