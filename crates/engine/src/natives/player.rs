//! Natives that ask about the player, or take control of it.

use diorama_macros::native;
use glam::{Vec2, Vec3Swizzles};

use super::length;
use crate::evt::{Caller, MAX_SCRIPTS, Status, Ticks};
use crate::{Refusal, World};

/// Keeps the pad from the player until this script calls [`unlock_input()`] or ends.
#[doc(alias = "DisablePlayerInput")]
#[native]
pub fn lock_input(world: &mut World, caller: &Caller) -> Result<(), Refusal> {
    unlock_input(world, caller);
    world
        .input_locks
        .push(caller.id)
        .map_err(|_| Refusal::Full {
            table: "input locks",
            size: MAX_SCRIPTS,
            advice: "start fewer scripts that lock input in one tick",
        })
}

/// Lifts this script's lock on the pad. Those of other scripts stay.
#[native]
pub fn unlock_input(world: &mut World, caller: &Caller) {
    world.input_locks.retain(|&owner| owner != caller.id);
}

/// The x, y and z of the player's feet.
#[doc(alias = "GetPlayerPos")]
#[native]
pub fn player_position(world: &World) -> (f32, f32, f32) {
    world.player.position().into()
}

/// Walks the player straight to `x` and `z` in `time`, and blocks for that long.
///
/// Walls still stop the player, but never the script. A walk through an exit finishes first.
#[doc(alias = "PlayerMoveTo")]
#[native]
pub fn walk_player_to(
    world: &mut World,
    state: &mut Option<(f32, f32, Ticks)>,
    x: f32,
    z: f32,
    time: Ticks,
) -> Result<Status, Refusal> {
    let goal = Vec2::new(length("x", x)?, length("z", z)?);
    if !world.exit_walk.is_over() {
        return Ok(Status::Block);
    }
    let (stride_x, stride_z, Ticks(left)) = state.get_or_insert_with(|| {
        let ticks = time.0.max(1);
        let stride = (goal - world.player.position().xz()) / ticks as f32;
        (stride.x, stride.y, Ticks(ticks))
    });
    world.scripted_stride = Some(Vec2::new(*stride_x, *stride_z));
    *left -= 1;
    Ok(if *left == 0 {
        Status::Yield(())
    } else {
        Status::Block
    })
}
