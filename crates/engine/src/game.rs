//! What a game tells the engine. The build generates all of it from the game's files.

use diorama_formats::rom;
use zerocopy::{FromBytes, IntoBytes};

use crate::World;
use crate::evt::{Code, Value};

/// The part of a game that is always in memory.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    /// The name of each map.
    pub maps: &'static [&'static str],
    /// How the player looks.
    pub player: PlayerSprite,
}

impl Game {
    /// The area that `map` is in: its name up to the first `_`.
    pub(crate) fn area(&self, map: Map) -> Option<&'static str> {
        self.maps.get(usize::from(map.0))?.split('_').next()
    }
}

/// The index of the player's sprite, and those of its animations.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the animations' own names")]
pub struct PlayerSprite {
    pub sprite: u16,
    pub idle: u16,
    pub walk: u16,
    pub run: u16,
    pub jump: u16,
    pub fall: u16,
}

/// The header of a map's overlay.
pub struct MapCode {
    /// Sets the map up. The picture fades in once it has ended.
    pub main: &'static Code<World>,
}

/// Declares the index of something in an asset, as a type that scripts can hold.
macro_rules! index {
    ($(#[$doc:meta] $Name:ident,)*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
        #[repr(transparent)]
        pub struct $Name(pub u16);

        impl Value for $Name {}
    )*};
}

index! {
    /// One of the game's maps.
    Map,
    /// A place where the player can arrive on this map: `entry::NAME`.
    Entry,
    /// A visible object of this map: `model::NAME`.
    Model,
    /// A collider or a trigger of this map: `collider::NAME`.
    Collider,
}

/// An entry of any map: `to::map_name::ENTRY_NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Destination(u32);

impl Value for Destination {}

impl Destination {
    /// The `entry` of `map`.
    pub const fn new(map: Map, entry: Entry) -> Self {
        Self((map.0 as u32) << 16 | entry.0 as u32)
    }

    /// Where the game in a ROM starts.
    pub fn start_of(rom: &rom::Directory) -> Self {
        Self::new(
            Map(rom.header.start_map.get()),
            Entry(rom.header.start_entry.get()),
        )
    }

    /// Its map.
    pub const fn map(self) -> Map {
        Map((self.0 >> 16) as u16)
    }

    /// Its entry.
    pub const fn entry(self) -> Entry {
        Entry(self.0 as u16)
    }
}
