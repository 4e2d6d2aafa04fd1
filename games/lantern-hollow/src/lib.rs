//! Lantern Hollow: what the whole game shares. Each map, actor, battle, stage, partner and screen is
//! a file in a folder beside this one.

#![no_std]

pub mod backdrop;
pub mod combat;
pub mod commentary;
pub mod foes;
pub mod scenes;
pub mod village;
pub mod woods;
pub mod works;

use diorama::battle::prelude::{Ally, Perk, Rules};
use diorama::prelude::*;

use combat::supplies;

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
    /// Pip has read Candela's letter: she was not stolen.
    LetterRead,
    /// Lord Snuffer is beaten, and Candela rides home in Pip's lantern.
    CandelaFreed,
    /// The Great Lantern burns again.
    Relit,
}

variables! {
    game {
        /// How far the tale has got.
        STORY: Story,

        // The village.
        /// The Professor has Crumb's burnt loaf.
        LOAF_DELIVERED: bool,
        /// The apple tree in the lane has given up its secret.
        WINDFALL_TAKEN: bool,

        // The woods.
        /// Motley has pointed out the footprints.
        TRAIL_FOUND: bool,
        /// Motley has offered to fly Pip over the brook.
        FLIGHT_OFFERED: bool,
        /// Glim's light has opened the way out of the glade.
        BRIAR_PARTED: bool,
        /// The way to the Wickworks' door is clear.
        GUARDS_BEATEN: bool,
        // Each of these is a prize that has been taken.
        PATH_BUN: bool,
        PATH_COIN_BLOCK: bool,
        PATH_COINS: [bool; 3],
        OAK_BADGE: bool,
        BROOK_HONEY: bool,
        BROOK_COINS: [bool; 3],
        ISLAND_CHEST: bool,
        GLADE_FIRECRACKER: bool,
        GLADE_COINS: [bool; 3],
        FAIRY_RING: bool,
        GUARDS_TEA: bool,

        // The Wickworks.
        /// Lord Snuffer has spoken in the hall.
        SNUFFER_GREETED: bool,
        /// Both plates of the store have been weighed down, and its gate is up.
        STORE_GATE_OPEN: bool,
        /// The switch behind that gate has been thrown.
        MACHINERY_RUNS: bool,
        FOUND_THUMPER: bool,
        FOUND_VAT_HONEY: bool,
        FOUND_BRASS_KEY: bool,
        CELLAR_UNLOCKED: bool,
        FOUND_LUCKY_MATCH: bool,
        /// Lord Snuffer has spoken on the stair.
        SNUFFER_WARNED: bool,

        // Battles.
        /// Whether a partner has given each `combat::advice::Tip`.
        TIPS_GIVEN: [bool; 7],
    }
}

items! {
    BUN: Ware::new(msg::items::BUN, image::BUN)
        .described_by(msg::items::ABOUT_BUN)
        .heals(5, 0).in_battle(&supplies::FOOD).worth(2),
    HOT_PIE: Ware::new(msg::items::HOT_PIE, image::HOT_PIE)
        .described_by(msg::items::ABOUT_HOT_PIE)
        .heals(10, 0).in_battle(&supplies::FOOD).worth(5),
    HONEY_DROP: Ware::new(msg::items::HONEY_DROP, image::HONEY_DROP)
        .described_by(msg::items::ABOUT_HONEY_DROP)
        .heals(0, 5).in_battle(&supplies::FOOD).worth(3),
    NETTLE_TEA: Ware::new(msg::items::NETTLE_TEA, image::NETTLE_TEA)
        .described_by(msg::items::ABOUT_NETTLE_TEA)
        .heals(3, 3).in_battle(&supplies::TEA).worth(3),
    TOFFEE_APPLE: Ware::new(msg::items::TOFFEE_APPLE, image::TOFFEE_APPLE)
        .described_by(msg::items::ABOUT_TOFFEE_APPLE)
        .heals(8, 5).in_battle(&supplies::FOOD).worth(6),
    SECOND_WIND: Ware::new(msg::items::SECOND_WIND, image::SECOND_WIND)
        .described_by(msg::items::ABOUT_SECOND_WIND)
        .revives(10).worth(10),
    FIRECRACKER: Ware::new(msg::items::FIRECRACKER, image::FIRECRACKER)
        .described_by(msg::items::ABOUT_FIRECRACKER)
        .in_battle(&supplies::FIRECRACKER).worth(4),
    SNOOZE_CAP: Ware::new(msg::items::SNOOZE_CAP, image::SNOOZE_CAP)
        .described_by(msg::items::ABOUT_SNOOZE_CAP)
        .in_battle(&supplies::SNOOZE_CAP).worth(3),
    PEPPER_POT: Ware::new(msg::items::PEPPER_POT, image::PEPPER_POT)
        .described_by(msg::items::ABOUT_PEPPER_POT)
        .in_battle(&supplies::PEPPER).worth(3),
    CANDLE_WAX: Ware::new(msg::items::CANDLE_WAX, image::CANDLE_WAX)
        .described_by(msg::items::ABOUT_CANDLE_WAX)
        .in_battle(&supplies::WAX).worth(3),

    BRASS_KEY: Ware::key(msg::items::BRASS_KEY, image::BRASS_KEY)
        .described_by(msg::items::ABOUT_BRASS_KEY),
    NIGHT_LOAF: Ware::key(msg::items::NIGHT_LOAF, image::NIGHT_LOAF)
        .described_by(msg::items::ABOUT_NIGHT_LOAF),

    BIG_HEART: Ware::badge(msg::items::BIG_HEART, image::BIG_HEART, 1)
        .described_by(msg::items::ABOUT_BIG_HEART)
        .perks(&[Perk::MaxHp(5)]),
    DEEP_BREATH: Ware::badge(msg::items::DEEP_BREATH, image::DEEP_BREATH, 1)
        .described_by(msg::items::ABOUT_DEEP_BREATH)
        .perks(&[Perk::MaxFp(5)]),
    HOBNAILS: Ware::badge(msg::items::HOBNAILS, image::HOBNAILS, 1)
        .described_by(msg::items::ABOUT_HOBNAILS),
    THUMPER: Ware::badge(msg::items::THUMPER, image::THUMPER, 1)
        .described_by(msg::items::ABOUT_THUMPER),
    STEADY_HAND: Ware::badge(msg::items::STEADY_HAND, image::STEADY_HAND, 1)
        .described_by(msg::items::ABOUT_STEADY_HAND)
        .perks(&[Perk::Easier]),
    LUCKY_MATCH: Ware::badge(msg::items::LUCKY_MATCH, image::LUCKY_MATCH, 1)
        .described_by(msg::items::ABOUT_LUCKY_MATCH)
        .perks(&[Perk::Evade(15)]),
}

pub static RULES: Rules = Rules::new(actor::PIP)
    .allies(&[
        Ally::new(partner::MOTLEY, actor::MOTLEY, msg::party::MOTLEY),
        Ally::new(partner::GLIM, actor::GLIM, msg::party::GLIM),
    ])
    .conditions(combat::CONDITIONS)
    .music(song::BATTLE)
    .victory_music(song::VICTORY);
