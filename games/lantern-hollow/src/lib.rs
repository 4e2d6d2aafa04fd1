//! Lantern Hollow: what the whole game shares. Each map, actor, battle, stage, partner and screen is
//! a file in a folder beside this one.

#![no_std]

use diorama::prelude::*;

diorama::game!();

/// How far the tale has got.
#[value]
pub enum Story {
    /// It is Lantern Night, and the Mayor is about to speak.
    Opening,
    /// The Great Lantern has gone out, and Pip's gran wants a word.
    LanternOut,
    /// Gran has taught Pip to fight, and the Constable holds a suspect.
    Trained,
    /// Motley the moth has joined, and the way east is open.
    MotleyJoined,
    /// Glim the glow-worm has joined.
    GlimJoined,
    /// Pip has read Ember's letter: she was not stolen.
    LetterRead,
    /// Lord Snuffer is beaten, and Ember rides home in Pip's lantern.
    EmberFreed,
    /// The Great Lantern burns again.
    Relit,
}

variables! {
    game {
        /// How far the tale has got.
        STORY: Story,

        // The village.

        // The woods.

        // The Wickworks.

        // Battles.
    }
}
