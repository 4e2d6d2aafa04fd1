//! How many of each thing a generated game has, what they are called, and who uses which.

use diorama_formats::overlay::Kind::{self, Actor, Battle, Effect, Entity, Map, Partner, Stage};

use super::scripts::{NATIVES, NATIVES_A_FILE};

/// For each kind at full size: its files, and the mean number of scripts and of natives in one.
/// The player and each partner have an actor besides.
pub const OVERLAYS: [(Kind, usize, usize, usize); 7] = [
    (Map, 420, 14, 3),
    (Battle, 40, 5, 1),
    (Stage, 60, 2, 1),
    (Partner, 8, 16, 10),
    (Actor, 203, 10, 2),
    (Effect, 127, 3, 6),
    (Entity, 60, 4, 3),
];
/// The friendly NPCs of a map. Each has a script, a flag and a message for each of [`TOPICS`].
pub const FOLK: usize = 4;
pub const TOPICS: [&str; 4] = ["hello", "again", "hint", "about"];
/// The enemies that roam a map.
pub const FOES: usize = 2;
/// The formations on each stage. The first has all of its enemies.
pub const FORMATIONS: usize = 7;

/// In hundredths of the original.
#[derive(Clone, Copy)]
pub struct Size(pub usize);

impl Size {
    /// Even the smallest game replaces each kind.
    fn of(self, full: usize) -> usize {
        (full * self.0).div_ceil(100).max(2)
    }

    pub fn count(self, kind: Kind) -> usize {
        let row = OVERLAYS.iter().find(|row| row.0 == kind);
        // And it has two enemies in a battle.
        let least = if kind == Actor { 4 } else { 0 };
        row.map_or(0, |row| self.of(row.1).max(least))
    }

    pub fn areas(self) -> usize {
        self.of(28)
    }

    pub fn items(self) -> usize {
        self.of(365)
    }

    pub fn sprites(self) -> usize {
        self.of(240)
    }

    pub fn songs(self) -> usize {
        self.of(150)
    }

    /// Only the smallest games have fewer, so that they compile quickly.
    pub fn natives(self) -> usize {
        (NATIVES_A_FILE * self.0).clamp(NATIVES_A_FILE, NATIVES)
    }

    pub fn area(self, map: usize) -> usize {
        map * self.areas() / self.count(Map)
    }

    pub fn name(self, kind: Kind, index: usize) -> String {
        match kind {
            Map => format!("area{}_{index}", self.area(index)),
            _ => format!("{}{index}", kind.word()),
        }
    }

    pub fn constant(self, kind: Kind, index: usize) -> String {
        format!("{}::{}", kind.word(), self.name(kind, index).to_uppercase())
    }

    /// The one of the kind `user` to which an overlay falls, when they are dealt out evenly.
    pub fn user(self, kind: Kind, index: usize, user: Kind) -> usize {
        index * self.count(user) / self.count(kind)
    }

    /// The overlays of `kind` that fall to one of the kind `user`.
    pub fn share(self, kind: Kind, user: Kind, index: usize) -> impl Iterator<Item = usize> {
        (0..self.count(kind)).filter(move |&it| self.user(kind, it, user) == index)
    }
}
