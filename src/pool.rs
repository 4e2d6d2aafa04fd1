//! Counts the pages that actors, effects and entities take, on the console and the host alike.

use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};

use diorama_engine::{Game, Kind};
use diorama_formats::overlay::{PAGE, POOL_PAGES};

/// Each of the pool's has a page or more, and three regions can be in use at once.
pub(crate) const MOST_RESIDENT: usize = POOL_PAGES + 3;

#[derive(Clone)]
pub(crate) struct Pool {
    game: &'static Game,
    /// Each overlay's index and its pages.
    residents: Vec<(u16, usize)>,
}

/// An overlay was asked for that the pool has no room for. It is the last of those listed.
pub struct PoolFull(Pool);

impl Pool {
    pub fn new(game: &'static Game) -> Self {
        Self {
            game,
            residents: Vec::with_capacity(MOST_RESIDENT),
        }
    }

    /// Counts `overlay`, if it is of a kind that is pooled.
    pub fn admit(&mut self, overlay: u16, bytes: usize) -> Result<(), PoolFull> {
        if self.game.kind(overlay).is_some_and(Kind::is_pooled) {
            self.residents.push((overlay, bytes.div_ceil(PAGE)));
        }
        if self
            .residents
            .iter()
            .map(|&(_, pages)| pages)
            .sum::<usize>()
            <= POOL_PAGES
        {
            return Ok(());
        }
        let full = PoolFull(self.clone());
        self.release(overlay);
        Err(full)
    }

    pub fn release(&mut self, overlay: u16) {
        self.residents.retain(|&(other, _)| other != overlay);
    }
}

impl Display for PoolFull {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Pool { game, residents } = &self.0;
        let mut largest = residents.clone();
        let wanted = largest.pop();
        largest.sort_unstable_by_key(|&(overlay, pages)| (usize::MAX - pages, overlay));
        let (room, others) = (POOL_PAGES * PAGE / 1024, largest.len());
        for (index, (overlay, pages)) in wanted.into_iter().chain(largest).enumerate() {
            let (kind, name) = game.overlays[usize::from(overlay)];
            write!(
                f,
                "the {} `{name}` ({} KiB)",
                kind.word(),
                pages * PAGE / 1024
            )?;
            match index {
                0 => write!(
                    f,
                    " does not fit the pool of {room} KiB; let some of its {others} overlays end first: "
                )?,
                _ if index < others => write!(f, ", ")?,
                _ => {}
            }
        }
        Ok(())
    }
}

impl fmt::Debug for PoolFull {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for PoolFull {}
