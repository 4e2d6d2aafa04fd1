//! Lantern Hollow: what the whole game shares. Each map, actor, battle, stage, partner and screen is
//! a file in a folder beside this one.

#![no_std]

pub mod foes;

use diorama::battle::prelude::{Ally, Rules};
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

items! {
    BUN: Ware::new(msg::items::BUN, image::APPLE).heals(5, 0),
    HOT_PIE: Ware::new(msg::items::HOT_PIE, image::APPLE).heals(5, 0),
    HONEY_DROP: Ware::new(msg::items::HONEY_DROP, image::APPLE).heals(5, 0),
    NETTLE_TEA: Ware::new(msg::items::NETTLE_TEA, image::APPLE).heals(5, 0),
    TOFFEE_APPLE: Ware::new(msg::items::TOFFEE_APPLE, image::APPLE).heals(5, 0),
    SECOND_WIND: Ware::new(msg::items::SECOND_WIND, image::APPLE).heals(5, 0),
    FIRECRACKER: Ware::new(msg::items::FIRECRACKER, image::APPLE).heals(5, 0),
    SNOOZE_CAP: Ware::new(msg::items::SNOOZE_CAP, image::APPLE).heals(5, 0),
    PEPPER_POT: Ware::new(msg::items::PEPPER_POT, image::APPLE).heals(5, 0),
    CANDLE_WAX: Ware::new(msg::items::CANDLE_WAX, image::APPLE).heals(5, 0),
    BRASS_KEY: Ware::key(msg::items::BRASS_KEY, image::KEY),
    NIGHT_LOAF: Ware::key(msg::items::NIGHT_LOAF, image::KEY),
    BIG_HEART: Ware::badge(msg::items::BIG_HEART, image::SHIELD, 1),
    DEEP_BREATH: Ware::badge(msg::items::DEEP_BREATH, image::SHIELD, 1),
    HOBNAILS: Ware::badge(msg::items::HOBNAILS, image::SHIELD, 1),
    THUMPER: Ware::badge(msg::items::THUMPER, image::SHIELD, 1),
    STEADY_HAND: Ware::badge(msg::items::STEADY_HAND, image::SHIELD, 1),
    LUCKY_MATCH: Ware::badge(msg::items::LUCKY_MATCH, image::SHIELD, 1),
}

pub static RULES: Rules = Rules::new(actor::PIP).allies(&[
    Ally::new(partner::MOTLEY, actor::MOTLEY, msg::fight::MOTLEY),
    Ally::new(partner::GLIM, actor::GLIM, msg::fight::GLIM),
]);
