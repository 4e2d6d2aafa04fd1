//! A game of two maps. Golden pictures and the tests in `xtask/tests` depend on its details.

#![no_std]

use diorama::prelude::*;

diorama::game!();

/// How far the tale has got.
#[value]
pub enum Story {
    /// Pip has yet to step out.
    Opening,
    /// Pip is free to wander.
    Morning,
}

variables! {
    game {
        /// How far the tale has got.
        STORY: Story,
    }
}
