//! What happens when the player is above a collider.

use diorama_formats::layout::Layout;
use heapless::Vec;
use zerocopy::{FromBytes, IntoBytes};

use crate::collision::colliders_under;
use crate::evt::{Machine, Overlays, Owner, ScriptHandle, ScriptId, Start, StartError, Value};
use crate::exits::Exit;
use crate::{Collider, Player, Refusal, World};

/// Most triggers on a map, exits included.
const MAX_TRIGGERS: usize = 64;
/// The group of a trigger's script: all but the way into a battle can pause it.
const GROUP: u8 = 0xEF;

/// One binding of a script or an exit to a collider. The scripts that it starts have it as their owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Trigger(pub(crate) u16);

impl Value for Trigger {}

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
struct Bound {
    id: Trigger,
    collider: Collider,
    response: Response,
    /// Whether the player was above the collider when last tested.
    holds: bool,
}

/// The triggers of a map, in the order in which they were bound.
#[derive(Default, Hash)]
pub struct Triggers {
    bound: Vec<Bound, MAX_TRIGGERS>,
    /// The last number given out. Zero stands for no owner.
    newest: u16,
}

impl Triggers {
    pub fn clear(&mut self) {
        self.bound.clear();
    }

    pub fn bind(&mut self, collider: Collider, response: Response) -> Result<Trigger, Refusal> {
        let id = self.unused_id();
        let trigger = Bound {
            id,
            collider,
            response,
            holds: false,
        };
        self.bound.push(trigger).map_err(|_| Refusal::Full {
            table: "triggers",
            size: MAX_TRIGGERS,
            advice: "bind each once, as they last until the map is left",
        })?;
        Ok(id)
    }

    fn unused_id(&mut self) -> Trigger {
        loop {
            self.newest = self.newest % u16::MAX + 1;
            let id = Trigger(self.newest);
            if self.bound.iter().all(|trigger| trigger.id != id) {
                return id;
            }
        }
    }

    pub fn unbind(&mut self, collider: Collider) {
        self.bound.retain(|trigger| trigger.collider != collider);
    }

    pub fn delete(&mut self, id: Trigger) {
        self.bound.retain(|trigger| trigger.id != id);
    }

    /// Finds which triggers hold, with one look under the player for them all.
    pub fn test(&mut self, layout: &Layout, player: &Player) {
        for trigger in &mut self.bound {
            trigger.holds = false;
        }
        for index in colliders_under(layout, player.position(), player.ground()) {
            for trigger in &mut self.bound {
                trigger.holds |= trigger.collider == Collider(index);
            }
        }
    }

    /// Each exit, and whether it holds.
    pub fn exits(&self) -> impl Iterator<Item = (Exit, bool)> {
        self.bound
            .iter()
            .filter_map(|trigger| match trigger.response {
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
        for trigger in self.bound.iter_mut().filter(|trigger| trigger.holds) {
            if let Response::Script {
                script,
                priority,
                ref mut last,
            } = trigger.response
                && !last.is_some_and(|id| scripts.is_alive(id))
            {
                let owner = Owner {
                    actor: 0,
                    object: trigger.id.0,
                };
                let start = Start {
                    priority,
                    group: GROUP,
                    owner,
                };
                *last = Some(scripts.start(overlays, script, (), start)?);
            }
        }
        Ok(())
    }
}
