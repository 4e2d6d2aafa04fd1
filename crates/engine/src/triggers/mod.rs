//! What happens when the player meets a collider, or a flag is set.

mod kinds;

use heapless::Vec;
use zerocopy::{FromBytes, IntoBytes};

use crate::evt::{
    Machine, Overlays, Owner, SavedFlag, ScriptHandle, ScriptId, Start, StartError, Value,
};
use crate::exits::Exit;
use crate::{Collider, Refusal, World};
pub use kinds::{Contact, Kinds, Scene};

/// Most triggers on a map, exits included.
const MAX_TRIGGERS: usize = 64;
/// The group of a trigger's script: all but the way into a battle can pause it.
const GROUP: u8 = 0xEF;

/// One binding of a script or an exit. The scripts that it starts have it as their owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Trigger(pub(crate) u16);

impl Value for Trigger {}

/// What a trigger does.
#[derive(Clone, Copy, Hash)]
pub enum Response {
    /// Starts a script.
    Script(Launch),
    /// Walks the player out of the map.
    Exit(Exit),
}

/// How a trigger starts its script.
#[derive(Clone, Copy, Hash)]
pub struct Launch {
    pub script: ScriptHandle<World>,
    pub priority: u8,
    /// Its `LVar0` to `LVar2`. An array would hash in the machine's byte order.
    pub locals: (i32, i32, i32),
    pub prompt: bool,
}

/// What a trigger watches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Nothing,
    Collider(Collider),
    Flag(SavedFlag),
}

#[derive(Clone, Copy, Hash)]
struct Bound {
    id: Trigger,
    kinds: Kinds,
    target: Target,
    response: Response,
    /// The kinds that held for its target when last tested.
    met: Kinds,
    /// The last script that it started.
    last: Option<ScriptId>,
}

impl Bound {
    fn holds(&self) -> bool {
        self.met.contains(self.kinds)
    }
}

/// The triggers of a map, in the order in which they were bound.
#[derive(Default, Hash)]
pub struct Triggers {
    bound: Vec<Bound, MAX_TRIGGERS>,
    /// The last number given out. Zero stands for no owner.
    newest: u16,
    prompts: bool,
}

impl Triggers {
    /// Unbinds those whose script has gone with its overlay.
    pub fn forget_gone(&mut self, overlays: &Overlays) {
        self.bound.retain(|bound| match bound.response {
            Response::Script(launch) => launch.script.is_resident(overlays),
            Response::Exit(_) => true,
        });
    }

    pub fn clear(&mut self) {
        self.bound.clear();
        self.prompts = false;
    }

    pub fn bind(
        &mut self,
        kinds: Kinds,
        target: Target,
        response: Response,
    ) -> Result<Trigger, Refusal> {
        let id = self.unused_id();
        let trigger = Bound {
            id,
            kinds,
            target,
            response,
            met: Kinds::empty(),
            last: None,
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
        self.bound
            .retain(|trigger| trigger.target != Target::Collider(collider));
    }

    pub fn delete(&mut self, id: Trigger) {
        self.bound.retain(|trigger| trigger.id != id);
    }

    /// Finds which triggers hold, with one look around the player for them all. It says whether
    /// one of those has taken a press of A.
    pub fn test(&mut self, scene: &Scene) -> bool {
        let mut wanted = Kinds::empty();
        for trigger in &mut self.bound {
            wanted |= trigger.kinds;
            trigger.met = Kinds::FORCE_ACTIVATE;
            if let Target::Flag(flag) = trigger.target {
                trigger.met.set(Kinds::FLAGS, flag.is_set(scene.variables));
            }
        }
        scene.contacts(wanted, |index, kinds| {
            for trigger in &mut self.bound {
                if trigger.target == Target::Collider(Collider(index)) {
                    trigger.met |= kinds;
                }
            }
        });
        self.prompts = self.bound.iter().any(|trigger| {
            matches!(
                trigger.response,
                Response::Script(Launch { prompt: true, .. })
            ) && trigger.kinds.contains(Kinds::WALL_PRESS_A)
                && trigger.holds()
        });
        if !scene.presses_a {
            self.bound
                .iter_mut()
                .for_each(|trigger| trigger.met -= Kinds::PRESSES);
        }
        let takes_press =
            |trigger: &Bound| trigger.holds() && trigger.kinds.intersects(Kinds::PRESSES);
        self.bound.iter().any(takes_press)
    }

    /// Whether a press of A would have fired a trigger that has a prompt, when last tested.
    pub fn prompts(&self) -> bool {
        self.prompts
    }

    /// Each exit, and whether it holds.
    pub fn exits(&self) -> impl Iterator<Item = (Exit, bool)> {
        self.bound
            .iter()
            .filter_map(|trigger| match trigger.response {
                Response::Exit(exit) => Some((exit, trigger.holds())),
                Response::Script(_) => None,
            })
    }

    /// Starts the script of each that holds, unless it or another trigger has that script running.
    pub fn serve(
        &mut self,
        scripts: &mut Machine<World>,
        overlays: &Overlays,
    ) -> Result<(), StartError> {
        for index in 0..self.bound.len() {
            let trigger = self.bound[index];
            let Response::Script(launch) = trigger.response else {
                continue;
            };
            let runs_it = |other: &Bound| {
                other.last.is_some_and(|id| scripts.is_alive(id))
                    && matches!(other.response, Response::Script(its) if its.script.source() == launch.script.source())
            };
            if !trigger.holds() || self.bound.iter().any(runs_it) {
                continue;
            }
            let owner = Owner {
                actor: 0,
                object: trigger.id.0,
            };
            let start = Start {
                priority: launch.priority,
                group: GROUP,
                owner,
            };
            let locals = launch.locals.into();
            self.bound[index].last =
                Some(scripts.start_with_locals(overlays, launch.script, locals, start)?);
        }
        Ok(())
    }
}
