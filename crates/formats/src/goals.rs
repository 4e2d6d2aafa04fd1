//! A file of goals, as the command line hands it to the pilot of `sim`.
//!
//! All is encoded by `postcard`. Maps, overlays, items and messages are their numbers in one build.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::dev::Slot;

/// What begins the line of the log that says why the pilot gave up. The line of the file follows.
pub const STUCK_PREFIX: &str = "diorama: stuck: ";

/// What the pilot is to do, and what it knows of the game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Goals {
    /// It works on the first that does not hold, until the last does.
    pub goals: Vec<Goal>,
    /// Maps that have exits to each other.
    pub neighbours: Vec<(u16, u16)>,
    /// Ways within a map that it cannot find by itself.
    pub crossings: Vec<Crossing>,
    /// Moves whose worth it cannot work out.
    pub hints: Vec<Hint>,
    /// How it plays.
    pub manner: Manner,
}

/// How well the pilot plays, and for how long.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Manner {
    /// That of its own dice.
    pub seed: u64,
    /// The percentage of action commands that it misses.
    pub misses: u8,
    /// In a battle it presses nothing but A.
    pub is_only_a: bool,
    /// How long it plays at random before each goal.
    pub wander_ticks: u32,
    /// It switches off after so many ticks.
    pub most_ticks: u32,
    /// The same, after so many saves.
    pub most_saves: Option<u32>,
}

/// Something to bring about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    /// Its line in the file.
    pub line: u32,
    /// When it has been.
    pub test: Test,
    /// How, each with its line.
    pub steps: Vec<(u32, Step)>,
}

/// Something that holds or does not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Test {
    /// The slot has at least this value.
    Reached(Slot, i32),
    /// A line of the log has had this text.
    Logged(String),
}

/// Somewhere on a map.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the index of one of the map's")]
pub enum Spot {
    Point(u16),
    Npc(u16),
    Collider(u16),
}

/// One thing that a player does.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Step {
    /// Travels to this map, which the spots that follow are on.
    Go(u16),
    /// Goes there.
    Walk(Spot),
    /// Faces it, and presses A.
    Use(Spot),
    /// Jumps into a block from below, or hammers one that is on the ground.
    Hit(Spot),
    /// The same, for a save block.
    Save(Spot),
    /// Attacks an NPC.
    Fight(Spot),
    /// Pushes the block that is at the first to the second.
    Push(Spot, Spot),
    /// Faces it, and has this partner use its ability.
    Ability(u16, Spot),
    /// Has this partner shine.
    Shine(u16),
    /// Puts on this badge.
    Wear(u16),
    /// Presses these buttons.
    Press(u16),
    /// Gives this option at the next choice.
    Answer(u8),
    /// Picks this item from the next menu.
    Offer(u16),
}

/// A way from one point of a map to another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crossing {
    /// Which.
    pub map: u16,
    /// Where it begins and ends.
    pub ends: [Spot; 2],
    /// How it is made.
    pub means: Means,
    /// What must hold.
    pub test: Option<Test>,
}

/// How a crossing is made.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Means {
    /// By this partner's ability.
    Ability(u16),
    /// On foot, while this partner shines.
    Shine(u16),
    /// On this moving collider.
    Ride(Spot),
    /// Off the spring that is there.
    Spring(Spot),
}

/// When to use a move.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hint {
    /// The file and the index of the message that names it.
    pub name: (u16, u16),
    /// Whose it is, if not the player's.
    pub partner: Option<u16>,
    /// When.
    pub occasion: Occasion,
}

/// What calls for a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Occasion {
    /// The player has little HP.
    Hurt,
    /// A part of an enemy has these traits.
    Traits(u32),
    /// An enemy has this one of the game's own conditions.
    Condition(u8),
}
