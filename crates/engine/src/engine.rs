//! The order of a tick, and the change from one map to the next.

use alloc::boxed::Box;
use core::hash::{Hash, Hasher};

use diorama_formats::layout::Layout;
use zerocopy::{Immutable, IntoBytes, TryFromBytes};

use crate::draw::DrawList;
use crate::evt::{Machine, Overlays, Resident, ScriptId, Start};
use crate::fault::Mistake;
use crate::hash::StateHasher;
use crate::{Destination, Fault, Game, Map, MapCode, Pad, Report, TICK_RATE, World};

/// What a tick adds to the fade or takes from it: 26 ticks go from clear to black.
const FADE_STEP: u8 = 10;
/// From the request for a map to the tick that needs it: time for 830 KB at 5 MB a second.
const LOAD_TICKS: u32 = 10;
/// How long a main script may run.
pub(crate) const SET_UP_SECONDS: u32 = 5;

/// What the game as a whole is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoBytes, TryFromBytes, Immutable)]
#[repr(u8)]
pub enum Mode {
    /// The player is on a map.
    World,
    /// From the start of the fade out to the end of the fade in.
    ChangeMap,
}

impl Mode {
    /// What a report calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::World => "WORLD",
            Self::ChangeMap => "CHANGE_MAP",
        }
    }
}

/// [`Mode::World`], and the steps of [`Mode::ChangeMap`] in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    World,
    FadeOut,
    /// No map has been asked for yet.
    Boot,
    Load {
        ticks_left: u32,
    },
    SetUp {
        main: ScriptId,
        ticks: u32,
    },
    FadeIn,
}

/// A map that is in memory.
#[derive(Clone, Copy)]
pub struct LoadedMap<'a> {
    /// The header of its overlay.
    pub code: &'static MapCode,
    /// Its colliders and entries.
    pub layout: Layout<'a>,
}

/// What a tick asks of the console or the host.
#[derive(Clone, Copy, Debug)]
pub struct Requests<'a> {
    /// A map to load. The engine has let go of the last one, so its memory can be overwritten.
    pub load: Option<Map>,
    /// Lines for the log. Those that report a fault begin with [`FAULT_PREFIX`](crate::FAULT_PREFIX).
    pub log: &'a str,
}

/// A running game.
pub struct Engine {
    ticks: u32,
    phase: Phase,
    fade: u8,
    world: World,
    scripts: Box<Machine<World>>,
    overlays: Overlays,
    /// The overlay of the map, from the tick that its load is due until the next is asked for.
    code: Option<Resident<MapCode>>,
}

impl Engine {
    /// A game whose first tick asks for the map of `start`.
    pub fn new(game: &'static Game, start: Destination) -> Box<Self> {
        let scripts = boxed(Machine::new);
        boxed(|| Self {
            ticks: 0,
            phase: Phase::Boot,
            fade: u8::MAX,
            world: World::new(game, start),
            scripts,
            overlays: Overlays::new(),
            code: None,
        })
    }

    /// Whether the next tick needs the map that was last asked for. If it is late, wait for it.
    pub fn needs_map(&self) -> bool {
        !matches!(self.phase, Phase::Boot | Phase::Load { ticks_left: 1.. })
    }

    /// Plays a sixtieth of a second. A script's fault goes to the log; after one that stops the
    /// game, every tick gives that fault.
    ///
    /// A map that comes before the engine [needs](Self::needs_map) it changes nothing.
    pub fn tick(&mut self, pad: Pad, map: Option<&LoadedMap>) -> Result<Requests<'_>, &Fault> {
        let mut load = None;
        if self.world.fault.is_none() {
            self.ticks = self.ticks.wrapping_add(1);
            self.world.log.begin_tick();
            match self.advance(pad, map) {
                Ok(request) => load = request,
                Err(mistake) => self.world.fail(mistake),
            }
            self.world.log.end_tick();
        }
        match &self.world.fault {
            Some(fault) => Err(fault),
            None => Ok(Requests {
                load,
                log: self.world.log.text(),
            }),
        }
    }

    /// Replaces `list` with the picture `blend` of the way from the last tick but one to the last.
    pub fn draw(&self, blend: f32, list: &mut DrawList) {
        list.view = None;
        list.poses.clear();
        list.sprites.clear();
        list.fade = self.fade;
        list.notice = self.world.log.notice();
        if self.fade < u8::MAX {
            self.world.draw(blend, list);
        }
    }

    /// What the game as a whole is doing.
    pub fn mode(&self) -> Mode {
        if self.phase == Phase::World {
            Mode::World
        } else {
            Mode::ChangeMap
        }
    }

    /// The map and what is in it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// A hash of all that decides what the next ticks do. Host and console give the same.
    pub fn state_hash(&self) -> u64 {
        let Self {
            ticks,
            phase,
            fade,
            world,
            scripts,
            overlays,
            code,
        } = self;
        let mut state = StateHasher::default();
        (ticks, phase, fade, world, scripts, overlays, code).hash(&mut state);
        state.finish()
    }

    /// Where the game has got to.
    pub fn report(&self) -> Report {
        Report {
            ticks: self.ticks.into(),
            mode: self.mode(),
            map: self.world.arrival.to.map().0.into(),
            player: self.world.player.position().to_array().map(Into::into),
            state_hash: self.state_hash().into(),
        }
    }

    fn advance(&mut self, pad: Pad, map: Option<&LoadedMap>) -> Result<Option<Map>, Mistake> {
        match &mut self.phase {
            // Nothing is on the screen yet, so the first map is due at once.
            Phase::Boot => return Ok(Some(self.request_map(0))),
            Phase::Load {
                ticks_left: left @ 1..,
            } => {
                *left -= 1;
                return Ok(None);
            }
            _ => {}
        }
        let map = map.ok_or(Mistake::NotLoaded)?;
        if self.code.is_none() {
            self.start_map(map)?;
        }
        self.tick_world(pad, &map.layout)?;
        self.tick_phase(&map.layout)
    }

    /// Lets go of the map, and asks for the next one, which is due after `ticks_left` more ticks.
    fn request_map(&mut self, ticks_left: u32) -> Map {
        self.scripts.clear(&mut self.world, &self.overlays);
        if let Some(code) = self.code.take() {
            self.overlays.evict(code);
        }
        self.world.depart();
        self.phase = Phase::Load { ticks_left };
        self.world.arrival.to.map()
    }

    fn start_map(&mut self, map: &LoadedMap) -> Result<(), Mistake> {
        self.world.enter(&map.layout)?;
        self.code = self.overlays.admit(map.code).ok();
        let main = self
            .code
            .and_then(|code| code.script(&self.overlays, |code| code.main));
        let main = main.and_then(|it| {
            self.scripts
                .start(&self.overlays, it, (), Start::default())
                .ok()
        });
        let main = main.expect("the last map's overlay and scripts have made room");
        self.phase = Phase::SetUp { main, ticks: 0 };
        Ok(())
    }

    /// Triggers, then scripts, then the player.
    fn tick_world(&mut self, pad: Pad, layout: &Layout) -> Result<(), Mistake> {
        let Self {
            world,
            scripts,
            overlays,
            ..
        } = self;
        let in_control = self.phase == Phase::World;
        world.begin_tick();
        if in_control && world.exit_walk.is_over() {
            world.test_triggers(layout, pad);
            world.take_exit(layout)?;
            if let Err(error) = world.triggers.serve(scripts, overlays) {
                world.complain(format_args!("a trigger cannot start its script: {error}"));
            }
        }
        scripts.tick(world, overlays);
        world.input_locks.retain(|&owner| scripts.is_alive(owner));
        world.move_player(layout, pad, in_control);
        Ok(())
    }

    fn tick_phase(&mut self, layout: &Layout) -> Result<Option<Map>, Mistake> {
        if self.world.departure.is_some() {
            self.phase = Phase::FadeOut;
        }
        match &mut self.phase {
            Phase::FadeOut => {
                self.fade = self.fade.saturating_add(FADE_STEP);
                if self.fade == u8::MAX {
                    return Ok(Some(self.request_map(LOAD_TICKS - 1)));
                }
            }
            Phase::SetUp { main, ticks } if self.scripts.is_alive(*main) => {
                *ticks += 1;
                if *ticks > SET_UP_SECONDS * TICK_RATE {
                    return Err(Mistake::MainNeverEnds);
                }
            }
            Phase::SetUp { .. } => {
                self.world.arrive(layout)?;
                self.phase = Phase::FadeIn;
            }
            Phase::FadeIn => {
                self.fade = self.fade.saturating_sub(FADE_STEP);
                if self.fade == 0 {
                    self.phase = Phase::World;
                }
            }
            Phase::World | Phase::Boot | Phase::Load { .. } => {}
        }
        Ok(None)
    }
}

/// A large value passes through the stack on its way to the heap, perhaps twice. In a frame of its
/// own, it does not add to the next one's.
#[inline(never)]
fn boxed<T>(make: impl FnOnce() -> T) -> Box<T> {
    Box::new(make())
}
