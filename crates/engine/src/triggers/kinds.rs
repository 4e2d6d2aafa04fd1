//! The conditions on which triggers fire.

use diorama_formats::layout::Layout;
use zerocopy::{IntoBytes, TryFromBytes};

use crate::Player;
use crate::collision::{colliders_at, colliders_under};
use crate::evt::{Value, Variables};

/// The gap within which a wall is touched, and that within which it can be used.
const TOUCH: f32 = 0.5;
const ARM: f32 = 6.0;
/// The cosine of the widest angle at which a wall is faced.
const FACING: f32 = 0.5;

bitflags::bitflags! {
    /// The classic bits. A trigger fires when all of its own hold.
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Kinds: i32 {
        const FORCE_ACTIVATE = 0x10;
        const WALL_PUSH = 0x40;
        const FLOOR_TOUCH = 0x80;
        const WALL_PRESS_A = 0x100;
        const FLOOR_JUMP = 0x200;
        const WALL_TOUCH = 0x400;
        const FLOOR_PRESS_A = 0x800;
        const GAME_FLAG_SET = 0x1_0000;
        const AREA_FLAG_SET = 0x2_0000;
        const CEILING_TOUCH = 0x4_0000;
        const FLOOR_ABOVE = 0x8_0000;
    }
}

impl Kinds {
    pub const FLAGS: Self = Self::GAME_FLAG_SET.union(Self::AREA_FLAG_SET);
    pub const PRESSES: Self = Self::WALL_PRESS_A.union(Self::FLOOR_PRESS_A);
    const FLOORS: Self = Self::FLOOR_ABOVE
        .union(Self::FLOOR_TOUCH)
        .union(Self::FLOOR_PRESS_A);
    const WALLS: Self = Self::WALL_TOUCH
        .union(Self::WALL_PUSH)
        .union(Self::WALL_PRESS_A);

    fn when(self, holds: bool) -> Self {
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
    /// Touches it as a wall.
    Touches = Kinds::WALL_TOUCH.bits(),
    /// Walks against it.
    Pushes = Kinds::WALL_PUSH.bits(),
    /// Presses A while facing it.
    PressesAAt = Kinds::WALL_PRESS_A.bits(),
    /// Has just hit it from below.
    Bumps = Kinds::CEILING_TOUCH.bits(),
}

impl Value for Contact {}

/// All that triggers look at.
pub struct Scene<'a> {
    pub layout: &'a Layout<'a>,
    pub player: &'a Player,
    pub variables: &'a Variables,
    /// Whether the player is on the ground and has the pad.
    pub is_free: bool,
    /// Whether A has just gone down.
    pub presses_a: bool,
}

impl Scene<'_> {
    /// Tells `found` of each collider with the kinds that hold for it, or would if A were pressed.
    /// It looks only where one of the `wanted` could be.
    pub fn contacts(&self, wanted: Kinds, mut found: impl FnMut(u16, Kinds)) {
        let Self {
            layout,
            player,
            is_free,
            ..
        } = *self;
        if wanted.intersects(Kinds::FLOORS) {
            let kinds = Kinds::FLOOR_ABOVE
                | Kinds::FLOOR_TOUCH.when(player.is_on_ground())
                | Kinds::FLOOR_PRESS_A.when(is_free);
            colliders_under(layout, player.position(), player.ground())
                .for_each(|index| found(index, kinds));
        }
        for (kind, point) in [
            (Kinds::FLOOR_JUMP, player.jumped_from()),
            (Kinds::CEILING_TOUCH, player.turned_back_at()),
        ] {
            if let Some(point) = point.filter(|_| wanted.contains(kind)) {
                colliders_at(layout, point).for_each(|index| found(index, kind));
            }
        }
        if wanted.intersects(Kinds::WALLS) {
            for wall in player.walls(layout, ARM) {
                let (touches, faces) =
                    (wall.gap < TOUCH, player.heading().dot(wall.toward) > FACING);
                let kinds = Kinds::WALL_TOUCH.when(touches)
                    | Kinds::WALL_PUSH.when(touches && faces && player.is_striding())
                    | Kinds::WALL_PRESS_A.when(faces && is_free);
                found(wall.collider, kinds);
            }
        }
    }
}
