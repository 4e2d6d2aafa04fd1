//! Lantern Hollow. Each map is a file in `src/maps` and a glTF file in `assets/maps`.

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
