//! A running game, as the console and the host see it.

mod phases;
mod screens;
#[cfg(not(target_arch = "mips64"))]
pub(crate) mod sight;
#[cfg(debug_assertions)]
mod tools;

use alloc::boxed::Box;
use core::hash::{Hash, Hasher};

use diorama_formats::dev::{self, Prelude};
use diorama_formats::layout::Layout;
use diorama_formats::rom::Directory;

use crate::camera::Camera;
use crate::cast::Cast;
use crate::draw::DrawList;
use crate::evt::{List, Machine, Overlays};
use crate::hash::StateHasher;
use crate::scene::{Moment, Scene};
use crate::wipes::Change;
use crate::{Battle, Destination, Fault, Fight, Game, Header, Pad, Report, Request, Store, World};
use crate::{Mode, Screen};
use phases::Phase;
pub(crate) use phases::SET_UP_SECONDS;

/// What the console or the host has loaded.
#[derive(Clone, Copy)]
pub struct Loaded<'a> {
    /// The colliders, entries and models of the map or the stage. The engine keeps it only during the tick.
    pub layout: Option<Layout<'static>>,
    /// Finds the header of the overlay with an index. It is asked once for each load.
    pub header: &'a dyn Fn(u16) -> Option<&'static Header>,
    /// Sprites, images, fonts and messages.
    pub store: &'a dyn Store,
    /// Where games are saved.
    pub chip: &'a dyn crate::saves::Chip,
}

/// What a tick asks of the console or the host.
#[derive(Clone, Copy, Debug)]
pub struct Requests<'a> {
    /// What to load and let go of.
    pub loads: &'a [Request],
    /// Lines for the log. Those that report a fault begin with [`FAULT_PREFIX`](crate::FAULT_PREFIX).
    pub log: &'a str,
    /// What is to be heard.
    pub score: diorama_audio::Score<'a>,
    /// Whether the pad's motor should run.
    pub rumbles: bool,
}

/// A running game.
pub struct Engine {
    ticks: u32,
    phase: Phase,
    change: Change,
    /// What follows the set-up of the first map, in place of its fade in.
    first_fight: Option<Fight>,
    /// What comes before the first map.
    first_screen: Option<Screen>,
    /// While a screen is open over the map.
    shelf: Option<screens::Shelf>,
    /// It holds the world.
    battle: Battle,
    scripts: Box<Machine<World>>,
    battle_scripts: Box<Machine<Battle>>,
    overlays: Overlays,
    prelude: Box<Prelude>,
    /// What pictures are seen through, in place of the game's camera.
    #[cfg(debug_assertions)]
    pub free_camera: Option<crate::dev::FreeCamera>,
}

impl Engine {
    /// A game whose first tick asks for the map of `start`.
    pub fn new(game: &'static Game, start: Destination) -> Box<Self> {
        let (scripts, battle_scripts) = (boxed(Machine::new), boxed(Machine::new));
        boxed(|| Self {
            ticks: 0,
            phase: Phase::Boot,
            change: Change::BLACK,
            first_fight: None,
            first_screen: None,
            shelf: None,
            battle: Battle {
                world: World::new(game, start),
                camera: Camera::default(),
                cast: Cast::default(),
                scene: Scene::new(List::Battle, &game.tables),
                bout: Default::default(),
            },
            scripts,
            battle_scripts,
            overlays: Overlays::new(),
            prelude: Box::default(),
            #[cfg(debug_assertions)]
            free_camera: None,
        })
    }

    /// The game in a ROM, which may start in a screen, or straight in a fight.
    pub fn of_rom(game: &'static Game, rom: &Directory) -> Box<Self> {
        let mut engine = Self::new(game, Destination::start_of(rom));
        engine.first_fight = Some(Fight(rom.header.start_fight.get())).filter(|it| it.0 != 0);
        engine.first_screen =
            Some(Screen(rom.header.start_screen.get() as u16)).filter(|it| it.0 != 0);
        // The directory has been checked, so only an empty one fails.
        *engine.prelude = dev::decode(rom.prelude).unwrap_or_default();
        engine
    }

    /// What its ROM does before the first map.
    pub fn prelude(&self) -> &Prelude {
        &self.prelude
    }

    /// Whether the next tick needs all that has been asked for. If that is late, wait for it.
    pub fn needs_loads(&self) -> bool {
        self.world().residence.needs_loads()
    }

    /// Plays a sixtieth of a second. A script's fault goes to the log; after one that stops the
    /// game, every tick gives that fault.
    ///
    /// A load that comes before the engine [needs](Self::needs_loads) it changes nothing.
    pub fn tick(&mut self, pad: Pad, loaded: &Loaded) -> Result<Requests<'_>, &Fault> {
        if self.world().fault.is_none() {
            self.ticks = self.ticks.wrapping_add(1);
            self.battle.world.log.begin_tick();
            self.battle.world.sheet.begin_tick();
            self.battle.world.read_pad(pad);
            if let Err(mistake) = self.advance(loaded) {
                self.battle.world.fail(mistake);
            }
            self.listen();
            self.battle.world.saves.pass_time();
            self.battle.world.serve_saves(loaded.chip);
            self.battle.world.terrain.lend(Layout::default());
            self.battle.world.log.end_tick();
        }
        let world = self.world();
        match &world.fault {
            Some(fault) => Err(fault),
            None => Ok(Requests {
                loads: world.residence.requests(),
                log: world.log.text(),
                score: world.sheet.score(world.saves.options()),
                rumbles: world.sheet.rumble.runs() && world.saves.options().rumble,
            }),
        }
    }

    /// Replaces `list` with the picture `blend` of the way from the last tick but one to the last.
    pub fn draw(&self, blend: f32, store: &dyn Store, list: &mut DrawList) {
        let world = self.world();
        list.clear();
        world.log.show_notice(&mut list.notice);
        if self.change.is_closed() {
            list.change = self.change.cover();
            return;
        }
        let in_world = !self.shows_battle();
        list.is_bare = world.screens.is_open && self.shelf.is_none();
        // A map that stands still is not between two ticks.
        let blend = if self.shelf.is_some() { 1.0 } else { blend };
        let (scene, camera, feet) = match in_world {
            true if list.is_bare => (&world.scene, &world.camera, None),
            true => (&world.scene, &world.camera, Some(world.player.position())),
            false => (&self.battle.scene, &self.battle.camera, None),
        };
        #[cfg(debug_assertions)]
        let camera = self.free_camera.as_ref().map_or(camera, |it| &it.0);
        let moment = Moment {
            text: crate::message::Type::new(world.game, &world.wording, store),
            game: world.game,
            blend,
            view: &scene.atmosphere.view(camera, blend),
            status_bar: (!world.screens.is_open).then_some(&world.status_bar),
            store,
            overlays: &self.overlays,
        };
        list.view = Some(*moment.view);
        (list.curtain, list.change) = (scene.curtain.cover(blend), self.change.cover());
        if list.curtain.amount > 0.0 || list.change.amount > 0.0 {
            let aim = scene.curtain.aim_in(moment.view, feet);
            (list.curtain.aim, list.change.aim) = (aim, aim);
        }
        if list.is_bare {
            scene.draw(&moment, list);
        } else if in_world {
            world.draw(&moment, list);
        } else {
            self.battle.draw(&moment, list);
        }
    }

    /// Whether the picture is of a stage.
    pub fn shows_battle(&self) -> bool {
        matches!(self.phase, Phase::Battle { .. } | Phase::LeaveBattle)
    }

    /// What the game as a whole is doing.
    pub fn mode(&self) -> Mode {
        match self.phase {
            Phase::World => Mode::World,
            Phase::FadeToBattle | Phase::LoadBattle | Phase::Battle { .. } | Phase::LeaveBattle => {
                Mode::Battle
            }
            Phase::Return | Phase::Defeat(_) => Mode::EndBattle,
            Phase::Screen { screen, .. } => self.world().game.mode_of(screen),
            _ => Mode::ChangeMap,
        }
    }

    /// The map and what is in it.
    pub fn world(&self) -> &World {
        &self.battle.world
    }

    /// The same, for a tool to read or set its state between ticks.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.battle.world
    }

    /// A hash of all that decides what the next ticks do. Host and console give the same.
    pub fn state_hash(&self) -> u64 {
        let Self {
            ticks,
            phase,
            change,
            first_fight,
            first_screen,
            shelf,
            battle:
                Battle {
                    world,
                    camera,
                    cast,
                    scene,
                    bout,
                },
            scripts,
            battle_scripts,
            overlays,
            // These decide nothing once the first map is set up.
            prelude: _,
            #[cfg(debug_assertions)]
                free_camera: _,
        } = self;
        let mut state = StateHasher::default();
        (
            ticks,
            phase,
            change,
            world,
            (camera, cast, bout, first_fight, first_screen, shelf),
            scene,
            scripts,
            battle_scripts,
            overlays,
        )
            .hash(&mut state);
        state.finish()
    }

    /// Where the game has got to.
    pub fn report(&self) -> Report {
        Report {
            ticks: self.ticks.into(),
            mode: self.mode(),
            screen: match self.phase {
                Phase::Screen { screen, .. } => screen.0.into(),
                _ => 0.into(),
            },
            map: self.battle.world.arrival.to.map().0.into(),
            player: self
                .battle
                .world
                .player
                .position()
                .to_array()
                .map(Into::into),
            state_hash: self.state_hash().into(),
        }
    }
}

/// A large value passes through the stack on its way to the heap, perhaps twice. In a frame of its
/// own, it does not add to the next one's.
#[inline(never)]
fn boxed<T>(make: impl FnOnce() -> T) -> Box<T> {
    Box::new(make())
}
