//! Natives for triggers, and for going from map to map.

use diorama_macros::native;

use crate::evt::{Caller, ScriptHandle, Status};
use crate::exits::{Exit, Journey};
use crate::triggers::Response;
use crate::{Collider, Destination, Entry, Refusal, Trigger, World};

/// The kind of trigger that holds while the player is on or above its collider.
pub const TRIGGER_FLOOR_ABOVE: i32 = 0x80000;

/// Makes a way out of the map on foot, and the way back in.
///
/// A player who is above `trigger` walks out, away from where `by` faces, and goes to `to`. One who
/// arrives at `by` walks in, provided that the main script has called this.
#[doc(alias("ExitWalk", "EnterWalk", "UseExitHeading"))]
#[native]
pub fn walk_exit(
    world: &mut World,
    trigger: Collider,
    by: Entry,
    to: Destination,
) -> Result<(), Refusal> {
    Refusal::unless_below(world.size.entries, "entry", by.0)?;
    let to = checked(world, to)?;
    bind(world, trigger, Response::Exit(Exit { by, to })).map(drop)
}

/// Starts `script` when the player is on or above `trigger`, and again each time that it has
/// ended while that is still so.
#[doc(alias = "FLOOR_ABOVE")]
#[native]
pub fn when_above(
    world: &mut World,
    caller: &Caller,
    trigger: Collider,
    script: ScriptHandle<World>,
) -> Result<Trigger, Refusal> {
    bind(
        world,
        trigger,
        Response::Script {
            script,
            priority: caller.priority,
            last: None,
        },
    )
}

/// The classic form of [`when_above()`]. `kind` is [`TRIGGER_FLOOR_ABOVE`], which shows no prompt.
#[doc(alias = "BindTrigger")]
#[native]
pub fn bind_trigger(
    world: &mut World,
    caller: &Caller,
    script: ScriptHandle<World>,
    kind: i32,
    target: Collider,
    _prompt: bool,
) -> Result<Trigger, Refusal> {
    if kind != TRIGGER_FLOOR_ABOVE {
        return Err(Refusal::TriggerKind(kind));
    }
    when_above(world, caller, target, script)
}

/// Removes the trigger that started this script, or its starter. The script carries on.
#[doc(alias = "Unbind")]
#[native]
pub fn unbind_trigger(world: &mut World, caller: &Caller) -> Result<(), Refusal> {
    if caller.owner.object == 0 {
        return Err(Refusal::NoTrigger);
    }
    delete_trigger(world, Trigger(caller.owner.object));
    Ok(())
}

/// Removes `trigger`, if it is still there. A script that is running carries on.
#[doc(alias = "DeleteTrigger")]
#[native]
pub fn delete_trigger(world: &mut World, trigger: Trigger) {
    world.triggers.delete(trigger);
}

/// Removes the exits and scripts that are bound to `trigger`. A script that is running carries on.
#[native]
pub fn unbind(world: &mut World, trigger: Collider) {
    world.triggers.unbind(trigger);
}

/// Fades out and goes to `to`, unless the player is leaving already.
///
/// The map and its scripts run on until the picture is black.
#[doc(alias = "GotoMap")]
#[native]
pub fn go_to_map(world: &mut World, to: Destination) -> Result<Status, Refusal> {
    let journey = Journey::straight(checked(world, to)?);
    world.departure.get_or_insert(journey);
    Ok(Status::Yield(()))
}

/// Whether the player came to this map by `entry`.
#[doc(alias = "GetEntryID")]
#[native]
pub fn entered_by(world: &World, entry: Entry) -> bool {
    world.arrival.to.entry() == entry
}

fn bind(world: &mut World, trigger: Collider, response: Response) -> Result<Trigger, Refusal> {
    Refusal::unless_below(world.size.colliders, "collider", trigger.0)?;
    world.triggers.bind(trigger, response)
}

fn checked(world: &World, to: Destination) -> Result<Destination, Refusal> {
    Refusal::unless_below(world.game.maps.len(), "map", to.map().0).map(|()| to)
}
