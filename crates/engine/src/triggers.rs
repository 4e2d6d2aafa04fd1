//! What happens when the player meets a collider, or a flag is set.

use alloc::vec::Vec;

use glam::I16Vec3;
use zerocopy::{FromBytes, IntoBytes};

use crate::contacts::{Contacts, Force, Kinds, Prompt};
use crate::evt::{
    Flag, Machine, Overlays, Owner, SavedFlag, ScriptHandle, ScriptId, Start, StartError, Value,
    Variables,
};
use crate::exits::Exit;
use crate::maths::Measure;
use crate::tables::or_raise;
use crate::{Collider, Refusal, World};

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
    Numbered(SavedFlag),
    Flag(Flag),
    /// The middle of what a blast can reach, and its radius.
    Ball((i16, i16, i16), u16),
}

#[derive(Clone, Copy, Hash)]
pub struct Bound {
    id: Trigger,
    kinds: Kinds,
    target: Target,
    response: Response,
    /// Whether it held when last tested.
    holds: bool,
    /// The last script that it started.
    last: Option<ScriptId>,
}

impl Bound {
    /// The kinds that hold for its target, or would if A were pressed.
    fn met(&self, contacts: &Contacts, variables: &Variables) -> Kinds {
        Kinds::FORCE_ACTIVATE
            | match self.target {
                Target::Nothing => Kinds::empty(),
                Target::Collider(collider) => contacts.with(collider),
                Target::Numbered(flag) => Kinds::FLAGS.when(flag.is_set(variables)),
                Target::Flag(flag) => Kinds::FLAGS.when(variables.is_set(flag)),
                Target::Ball(middle, radius) => {
                    let middle = I16Vec3::from(middle).as_vec3();
                    Kinds::POINT_BOMB.when(contacts.blows().iter().any(|blow| {
                        let gap = (blow.point - middle).size() - f32::from(radius);
                        blow.force == Force::Blast && gap <= blow.radius
                    }))
                }
            }
    }

    fn prompt(&self) -> Option<Prompt> {
        let is_silent = matches!(self.response, Response::Script(launch) if !launch.prompt);
        (!is_silent).then_some(Prompt::Inspect)
    }
}

/// The triggers of a map, in the order in which they were bound.
#[derive(Hash)]
pub struct Triggers {
    bound: Vec<Bound>,
    most: usize,
    /// The last number given out. Zero stands for no owner.
    newest: u16,
}

impl Triggers {
    pub fn new(most: usize) -> Self {
        Self {
            bound: Vec::with_capacity(most),
            most,
            newest: 0,
        }
    }

    /// Unbinds those whose script has gone with its overlay.
    pub fn forget_gone(&mut self, overlays: &Overlays) {
        self.bound.retain(|bound| match bound.response {
            Response::Script(launch) => launch.script.is_resident(overlays),
            Response::Exit(_) => true,
        });
    }

    pub fn clear(&mut self) {
        self.bound.clear();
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
            holds: false,
            last: None,
        };
        if self.bound.len() == self.most {
            return Err(Refusal::Full {
                table: "triggers",
                size: self.most,
                advice: or_raise!(
                    "bind each once, as they last until the map is left",
                    triggers
                ),
            });
        }
        self.bound.push(trigger);
        Ok(id)
    }

    fn unused_id(&mut self) -> Trigger {
        loop {
            self.newest = self.newest % u16::MAX + 1;
            let id = Trigger(self.newest);
            if !self.has(id) {
                return id;
            }
        }
    }

    pub fn unbind(&mut self, collider: Collider) {
        self.bound
            .retain(|trigger| trigger.target != Target::Collider(collider));
    }

    pub fn has(&self, id: Trigger) -> bool {
        self.bound.iter().any(|trigger| trigger.id == id)
    }

    pub fn delete(&mut self, id: Trigger) {
        self.bound.retain(|trigger| trigger.id != id);
    }

    /// Finds which triggers hold. All that want a press of A share it, but of walls only the nearest.
    pub fn test(&mut self, contacts: &mut Contacts, variables: &Variables) {
        for trigger in &mut self.bound {
            trigger.holds = trigger.met(contacts, variables).contains(trigger.kinds);
        }
        let gap = |trigger: &Bound, contacts: &Contacts| match trigger.target {
            Target::Collider(it) if trigger.kinds.contains(Kinds::WALL_PRESS_A) => {
                contacts.gap_to(it)
            }
            _ => None,
        };
        let holding = self.bound.iter().filter(|it| it.holds);
        let nearest = holding.filter_map(|it| gap(it, contacts)).min();
        let mut is_pressed = false;
        for trigger in self.bound.iter_mut().filter(|it| it.holds) {
            if gap(trigger, contacts) > nearest {
                trigger.holds = false;
            } else if trigger.kinds.intersects(Kinds::PRESSES) {
                is_pressed = is_pressed || contacts.offer(trigger.prompt());
                trigger.holds = is_pressed;
            }
        }
    }

    /// Each exit, and whether it holds.
    pub fn exits(&self) -> impl Iterator<Item = (Exit, bool)> {
        self.bound
            .iter()
            .filter_map(|trigger| match trigger.response {
                Response::Exit(exit) => Some((exit, trigger.holds)),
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
            if !self.bound[index].holds {
                continue;
            }
            let trigger = self.bound[index];
            let Response::Script(launch) = trigger.response else {
                continue;
            };
            let runs_it = |other: &Bound| {
                other.last.is_some_and(|id| scripts.is_alive(id))
                    && matches!(other.response, Response::Script(its) if its.script.source() == launch.script.source())
            };
            if self.bound.iter().any(runs_it) {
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
            let locals: [i32; 3] = launch.locals.into();
            self.bound[index].last =
                Some(scripts.start_with_locals(overlays, launch.script, locals, start)?);
        }
        Ok(())
    }
}
