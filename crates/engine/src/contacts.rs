//! What the player, and blows, do to colliders in a tick. Triggers and entities both read it.

use glam::{Vec3, Vec3Swizzles};
use heapless::Vec;
use zerocopy::{IntoBytes, TryFromBytes};

use crate::collision::{Body, Flags, Terrain};
use crate::evt::Value;
use crate::hash::hashed;
use crate::{Collider, Player, Refusal};

/// Most colliders that are in contact at once. The rest wait until those are left.
const MAX_CONTACTS: usize = 32;
/// Most blows in one tick.
const MAX_BLOWS: usize = 16;
/// The gap within which a wall is touched, and that within which it can be used.
const TOUCH: f32 = 0.5;
const ARM: f32 = 6.0;
/// The cosine of the widest angle at which a wall is faced.
const FACING: f32 = 0.5;

bitflags::bitflags! {
    /// The classic bits, and some of our own. A trigger fires when all of its own hold.
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Kinds: i32 {
        const FORCE_ACTIVATE = 0x10;
        const WALL_PUSH = 0x40;
        const FLOOR_TOUCH = 0x80;
        const WALL_PRESS_A = 0x100;
        const FLOOR_JUMP = 0x200;
        const WALL_TOUCH = 0x400;
        const FLOOR_PRESS_A = 0x800;
        const WALL_HAMMER = 0x1000;
        const FLOOR_POUND = 0x2000;
        const THROWN = 0x4000;
        const FLOOR_PRESS_DOWN = 0x8000;
        const GAME_FLAG_SET = 0x1_0000;
        const AREA_FLAG_SET = 0x2_0000;
        const CEILING_TOUCH = 0x4_0000;
        const FLOOR_ABOVE = 0x8_0000;
        const POINT_BOMB = 0x10_0000;
    }
}

impl Kinds {
    pub const FLAGS: Self = Self::GAME_FLAG_SET.union(Self::AREA_FLAG_SET);
    pub const PRESSES: Self = Self::WALL_PRESS_A.union(Self::FLOOR_PRESS_A);

    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::empty() }
    }
}

/// What the player does to a collider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoBytes, TryFromBytes)]
#[repr(i32)]
pub enum Contact {
    /// Is on it or above it, with no ground between.
    Above = Kinds::FLOOR_ABOVE.bits(),
    /// Stands on it.
    StandsOn = Kinds::FLOOR_TOUCH.bits(),
    /// Has just jumped from it.
    JumpsFrom = Kinds::FLOOR_JUMP.bits(),
    /// Presses A while standing on it.
    PressesAOn = Kinds::FLOOR_PRESS_A.bits(),
    /// Pulls the stick down while standing on it.
    PressesDownOn = Kinds::FLOOR_PRESS_DOWN.bits(),
    /// Touches it as a wall.
    Touches = Kinds::WALL_TOUCH.bits(),
    /// Walks against it.
    Pushes = Kinds::WALL_PUSH.bits(),
    /// Presses A while facing it.
    PressesAAt = Kinds::WALL_PRESS_A.bits(),
    /// Has just hit it from below.
    Bumps = Kinds::CEILING_TOUCH.bits(),
    /// Has just hit it with the hammer.
    Hammers = Kinds::WALL_HAMMER.bits(),
    /// Has just pounded it from above.
    Pounds = Kinds::FLOOR_POUND.bits(),
    /// Has just hit it with something thrown.
    ThrowsAt = Kinds::THROWN.bits(),
    /// Has just set off a blast beside it.
    Blasts = Kinds::POINT_BOMB.bits(),
}

impl Value for Contact {}

impl From<Contact> for Kinds {
    fn from(contact: Contact) -> Self {
        Self::from_bits_retain(contact as i32)
    }
}

/// What deals a blow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoBytes, TryFromBytes)]
#[repr(i32)]
pub enum Force {
    /// [`Contact::Hammers`].
    Hammer = Kinds::WALL_HAMMER.bits(),
    /// [`Contact::Pounds`].
    Pound = Kinds::FLOOR_POUND.bits(),
    /// [`Contact::ThrowsAt`].
    Throw = Kinds::THROWN.bits(),
    /// [`Contact::Blasts`].
    Blast = Kinds::POINT_BOMB.bits(),
}

impl Value for Force {}

/// A hit on all that is near a point. Colliders and NPCs feel it in the tick after it is dealt.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    /// What deals it.
    pub force: Force,
    /// The tier of the hammer or the boots, from 1.
    pub tier: u8,
    /// Where it lands.
    pub point: Vec3,
    /// How far it reaches to the side, upward and downward.
    pub radius: f32,
}

hashed!(Blow { force, tier } floats { point, radius });

impl Blow {
    /// Whether it reaches an upright cylinder.
    pub fn reaches(&self, feet: Vec3, radius: f32, height: f32) -> bool {
        let (offset, reach) = (self.point - feet, self.radius + radius);
        offset.xz().length_squared() < reach * reach
            && (-self.radius..height + self.radius).contains(&offset.y)
    }
}

/// What a press of A would do, which an icon over the player shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prompt {
    /// Use or look at something.
    Inspect,
    /// Speak to someone.
    Talk,
}

/// What the pad asks in this tick, of a player who is free to act.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Asks {
    /// The player is on the ground and has the pad.
    pub is_free: bool,
    pub presses_a: bool,
    pub presses_down: bool,
}

#[derive(Default, Hash)]
pub struct Contacts {
    /// The presses among these are those that would hold if A were pressed.
    met: Vec<(Collider, Kinds), MAX_CONTACTS>,
    /// How far off each wall is that a press would reach, in sixteenths of a unit.
    gaps: Vec<(Collider, u8), MAX_CONTACTS>,
    blows: Vec<Blow, MAX_BLOWS>,
    /// Those of the next tick.
    dealt: Vec<Blow, MAX_BLOWS>,
    asks: Asks,
    is_press_taken: bool,
    prompt: Option<Prompt>,
}

impl Contacts {
    /// Forgets those of the last tick.
    pub fn begin_tick(&mut self) {
        self.met.clear();
        self.gaps.clear();
        self.blows.clear();
        self.blows.extend(self.dealt.iter().copied());
        self.dealt.clear();
        (self.asks, self.is_press_taken, self.prompt) = Default::default();
    }

    /// Looks around the player, and around each blow.
    pub fn find(&mut self, terrain: &Terrain, player: &Player, asks: Asks) {
        self.asks = asks;
        let (feet, met) = (player.position(), &mut self.met);
        let mut found = |collider, kinds: Kinds| match met.iter_mut().find(|it| it.0 == collider) {
            Some((_, known)) => *known |= kinds,
            None if kinds.is_empty() => {}
            None => met.push((collider, kinds)).unwrap_or_default(),
        };
        let kinds = Kinds::FLOOR_ABOVE
            | Kinds::FLOOR_TOUCH.when(player.is_on_ground() && !player.is_flying())
            | Kinds::FLOOR_PRESS_A.when(asks.is_free)
            | Kinds::FLOOR_PRESS_DOWN.when(asks.is_free && asks.presses_down);
        terrain.under(feet, player.ground(), |it| found(it, kinds));
        for (kind, point) in [
            (Kinds::FLOOR_JUMP, player.jumped_from()),
            (Kinds::CEILING_TOUCH, player.turned_back_at()),
        ] {
            if let Some(point) = point {
                terrain.at(point, |it| found(it, kind));
            }
        }
        Body::PLAYER.walls(terrain, feet, ARM, |wall| {
            let (touches, faces) = (wall.gap < TOUCH, player.heading().dot(wall.toward) > FACING);
            let kinds = Kinds::WALL_TOUCH.when(touches)
                | Kinds::WALL_PUSH.when(touches && faces && player.is_striding())
                | Kinds::WALL_PRESS_A.when(faces && asks.is_free);
            found(wall.collider, kinds);
            if kinds.contains(Kinds::WALL_PRESS_A) {
                let gap = (wall.collider, (wall.gap * 16.0) as u8);
                self.gaps.push(gap).unwrap_or_default();
            }
        });
        for blow in &self.blows {
            let kind = Kinds::from_bits_retain(blow.force as i32);
            if blow.force == Force::Pound {
                terrain.at(blow.point, |it| found(it, kind));
                continue;
            }
            let reach = Body {
                radius: blow.radius,
                height: blow.radius,
                step: -blow.radius,
                stopped_by: Flags::empty(),
                swims: false,
            };
            reach.walls(terrain, blow.point, 0.0, |wall| found(wall.collider, kind));
        }
    }

    /// What holds for `collider`, with the presses that would if A were pressed.
    #[inline]
    pub fn with(&self, collider: Collider) -> Kinds {
        let found = self.met.iter().find(|it| it.0 == collider);
        found.map_or(Kinds::empty(), |it| it.1)
    }

    /// How far a press of A has to reach for `collider`, in no particular unit.
    pub fn gap_to(&self, collider: Collider) -> Option<u8> {
        let gaps = self.gaps.iter().filter(|it| it.0 == collider);
        gaps.map(|it| it.1).min()
    }

    /// Says that a press of A would do something. It gives whether A has just been pressed and
    /// nothing has had that press, which is then no jump.
    pub fn offer(&mut self, prompt: Option<Prompt>) -> bool {
        if !self.asks.is_free || self.is_press_taken {
            return false;
        }
        self.prompt = self.prompt.or(prompt);
        self.is_press_taken = self.asks.presses_a;
        self.is_press_taken
    }

    pub fn is_press_taken(&self) -> bool {
        self.is_press_taken
    }

    /// The first that has been offered in this tick.
    pub fn prompt(&self) -> Option<Prompt> {
        self.prompt
    }

    pub fn blows(&self) -> &[Blow] {
        &self.blows
    }

    pub fn deal(&mut self, blow: Blow) -> Result<(), Refusal> {
        self.dealt.push(blow).map_err(|_| Refusal::Full {
            table: "blows",
            size: MAX_BLOWS,
            advice: "deal fewer in one tick",
        })
    }
}
