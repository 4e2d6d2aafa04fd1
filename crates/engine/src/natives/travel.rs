//! Natives for going from map to map.

use diorama_macros::native;

use super::triggers::collider;
use crate::evt::Status;
use crate::exits::{Exit, Journey};
use crate::triggers::{Kinds, Response};
use crate::{Collider, Destination, Entry, Kind, Refusal, World};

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
    let (target, response) = (collider(world, trigger)?, Response::Exit(Exit { by, to }));
    world
        .triggers
        .bind(Kinds::FLOOR_ABOVE, target, response)
        .map(drop)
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

fn checked(world: &World, to: Destination) -> Result<Destination, Refusal> {
    world.game.require(Kind::Map, to.map().0).map(|_| to)
}
