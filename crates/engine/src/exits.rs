//! Walking out of one map and into the next.

use core::hash::{Hash, Hasher};

use diorama_formats::layout::Layout;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::fault::Mistake;
use crate::player::RUN_SPEED;
use crate::{Destination, Entry, Player, hash};

/// How far the player walks out, and in.
const DISTANCE: f32 = 60.0;
/// How much of the player's offset from the middle of an exit is kept in the next map.
const SIDEWAYS_KEPT: f32 = 0.3;

/// A way out of the map on foot. It is the way in too.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Exit {
    /// The entry beside it, which faces away from it.
    pub by: Entry,
    pub to: Destination,
}

/// A change of map.
#[derive(Clone, Copy, Debug)]
pub struct Journey {
    pub to: Destination,
    /// How far to the side of the entry the player walks in.
    pub sideways: f32,
}

impl Journey {
    pub fn straight(to: Destination) -> Self {
        Self { to, sideways: 0.0 }
    }
}

impl Hash for Journey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to.hash(state);
        hash::floats(state, [self.sideways]);
    }
}

/// A walk through an exit, which the pad cannot steer. The default is one that is over.
#[derive(Clone, Copy, Debug, Default)]
pub struct Walk {
    stride: Vec2,
    ticks_left: u32,
}

impl Walk {
    /// Sends `player` out, against the way that the exit's entry faces.
    pub fn out(layout: &Layout, exit: Exit, player: &Player) -> Result<(Self, Journey), Mistake> {
        let (middle, inward) = place_of(layout, exit.by)?;
        let sideways = (-inward).perp_dot((player.position() - middle).xz()) * SIDEWAYS_KEPT;
        Ok((
            Self::along(-inward, DISTANCE),
            Journey {
                to: exit.to,
                sideways,
            },
        ))
    }

    /// Moves `player` back from the entry, as far as there is ground, to walk in again.
    pub fn into(layout: &Layout, journey: Journey, player: &mut Player) -> Result<Self, Mistake> {
        let (middle, inward) = place_of(layout, journey.to.entry())?;
        player.shift(layout, inward.perp() * journey.sideways);
        player.shift(layout, -inward * DISTANCE);
        Ok(Self::along(
            inward,
            inward.dot((middle - player.position()).xz()),
        ))
    }

    fn along(way: Vec2, distance: f32) -> Self {
        Self {
            stride: way * RUN_SPEED,
            ticks_left: (distance / RUN_SPEED + 0.5) as u32,
        }
    }

    pub fn is_over(&self) -> bool {
        self.ticks_left == 0
    }

    /// The stride of this tick.
    pub fn step(&mut self) -> Option<Vec2> {
        self.ticks_left = self.ticks_left.checked_sub(1)?;
        Some(self.stride)
    }
}

impl Hash for Walk {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ticks_left.hash(state);
        hash::floats(state, self.stride.to_array());
    }
}

/// Where an entry is, and the level unit vector into the map.
pub fn place_of(layout: &Layout, entry: Entry) -> Result<(Vec3, Vec2), Mistake> {
    let record = layout
        .entries
        .get(usize::from(entry.0))
        .ok_or(Mistake::NoSuchEntry(entry.0))?;
    Ok((
        record.position.get(),
        libm::sincosf(record.yaw.get()).into(),
    ))
}
