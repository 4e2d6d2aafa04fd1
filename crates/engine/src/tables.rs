//! The sizes of the tables that a game can set.

use core::ops::RangeInclusive;

/// Declares each once, with its usual size, those that it may have, and what it holds.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident = $usual:literal in $range:expr $(, of $Item:ty)?;)*) => {
        /// The sizes under `[tables]` in `game.toml`.
        #[derive(Clone, Copy, Debug)]
        pub struct Tables {
            $($(#[$doc])* pub $name: u16,)*
        }

        impl Tables {
            /// No smaller than the original's.
            pub const USUAL: Self = Self { $($name: $usual,)* };

            /// The key of each, the sizes that it may have, and its size.
            pub fn each(&mut self) -> impl Iterator<Item = (&'static str, RangeInclusive<u16>, &mut u16)> {
                [$((stringify!($name), $range, &mut self.$name),)*].into_iter()
            }

            /// The most bytes that they take beyond the usual ones.
            pub fn extra_memory(&self) -> usize {
                0 $(+ usize::from(self.$name.saturating_sub($usual)) * (0 $(+ bytes_for::<$Item>())?))*
            }
        }
    };
}

tables! {
    /// NPCs on a map, with the partner and missiles.
    npcs = 64 in 1..=120, of crate::npcs::Npc;
    /// Blocks of entities.
    entities = 30 in 1..=100, of crate::props::Prop;
    /// Items that lie about.
    pickups = 256 in 1..=512, of crate::items::Lying;
    /// Triggers and exits.
    triggers = 64 in 1..=256, of crate::triggers::Bound;
    /// Grids of push blocks.
    push_grids = 8 in 1..=32, of crate::pushing::Grid;
    /// Rooms.
    rooms = 16 in 1..=64, of crate::rooms::Built;
    /// Enemies in a battle.
    actors = 24 in 1..=30, of crate::battle::Combatant;
    /// Instances of effects, in the world and in a battle. So it is for the rest.
    effects = 96 in 1..=256, of crate::effects::Instance;
    /// HUD elements.
    hud_elements = 320 in 1..=1024, of crate::hud::Element;
    /// Windows.
    windows = 64 in 1..=256, of crate::hud::Pane;
    /// Menus.
    menus = 4 in 1..=16, of crate::hud::Listing;
    /// Callbacks.
    callbacks = 32 in 1..=128, of crate::callbacks::Running;
    /// Lamps.
    lamps = 8 in 1..=32, of crate::figures::Glow;
    /// KiB of the cache of parts.
    cache_kib = 384 in 256..=1024;
}

impl Tables {
    /// The bytes of that cache, which are no part of [`extra_memory`](Self::extra_memory).
    pub const fn cache_memory(&self) -> usize {
        self.cache_kib as usize * 1024
    }
}

/// With its handle and its places in indices; and twice, for a battle's own or for room to grow.
const fn bytes_for<T>() -> usize {
    2 * (size_of::<T>() + 48)
}

/// The advice for a full table that has this key.
macro_rules! or_raise {
    ($advice:literal, $key:ident) => {
        concat!(
            $advice,
            ", or raise `",
            stringify!($key),
            "` under `[tables]` in game.toml"
        )
    };
}

pub(crate) use or_raise;
