//! What happens when the player is above a collider.

use diorama_formats::layout::Layout;
use heapless::Vec;

use crate::collision::colliders_under;
use crate::evt::{Machine, Overlays, ScriptHandle, ScriptId, Start, StartError};
use crate::exits::Exit;
use crate::{Collider, Player, Refusal, World};

/// Most triggers on a map, exits included.
const MAX_TRIGGERS: usize = 64;
/// The group of a trigger's script: all but the way into a battle can pause it.
const GROUP: u8 = 0xEF;

/// What a trigger does.
#[derive(Clone, Copy, Hash)]
pub enum Response {
    /// Starts a script, unless the last that it started is still running.
    Script {
        script: ScriptHandle<World>,
        priority: u8,
        last: Option<ScriptId>,
    },
    /// Walks the player out of the map.
    Exit(Exit),
}

#[derive(Clone, Copy, Hash)]
struct Trigger {
    collider: Collider,
    response: Response,
    /// Whether the player was above the collider when last tested.
    holds: bool,
}

/// The triggers of a map, in the order in which they were bound.
#[derive(Default, Hash)]
pub struct Triggers(Vec<Trigger, MAX_TRIGGERS>);

impl Triggers {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn bind(&mut self, collider: Collider, response: Response) -> Result<(), Refusal> {
        let trigger = Trigger {
            collider,
            response,
            holds: false,
        };
        self.0.push(trigger).map_err(|_| Refusal::Full {
            table: "triggers",
            size: MAX_TRIGGERS,
            advice: "bind each once, as they last until the map is left",
        })
    }

    pub fn unbind(&mut self, collider: Collider) {
        self.0.retain(|trigger| trigger.collider != collider);
    }

    /// Finds which triggers hold, with one look under the player for them all.
    pub fn test(&mut self, layout: &Layout, player: &Player) {
        for trigger in &mut self.0 {
            trigger.holds = false;
        }
        for index in colliders_under(layout, player.position(), player.ground()) {
            for trigger in &mut self.0 {
                trigger.holds |= trigger.collider == Collider(index);
            }
        }
    }

    /// Each exit, and whether it holds.
    pub fn exits(&self) -> impl Iterator<Item = (Exit, bool)> {
        self.0.iter().filter_map(|trigger| match trigger.response {
            Response::Exit(exit) => Some((exit, trigger.holds)),
            Response::Script { .. } => None,
        })
    }

    /// Starts the scripts of those that hold.
    pub fn serve(
        &mut self,
        scripts: &mut Machine<World>,
        overlays: &Overlays,
    ) -> Result<(), StartError> {
        for trigger in self.0.iter_mut().filter(|trigger| trigger.holds) {
            if let Response::Script {
                script,
                priority,
                ref mut last,
            } = trigger.response
                && !last.is_some_and(|id| scripts.is_alive(id))
            {
                *last = Some(scripts.start(
                    overlays,
                    script,
                    (),
                    Start {
                        priority,
                        group: GROUP,
                        ..Start::default()
                    },
                )?);
            }
        }
        Ok(())
    }
}
