//! The order of a tick, and the changes from one map to the next and to a battle.

use diorama_formats::layout::Layout;

use super::{Engine, Loaded};
use crate::battle::Encounter;
use crate::camera::Camera;
use crate::evt::{Machine, Overlays, ScriptId, Start};
use crate::fault::Mistake;
use crate::holds::Hold;
use crate::natives::acoustics_of;
use crate::residence::Hosts;
use crate::{Fight, Kind, Mode, Outcome, Request, Screen, Sound, TICK_RATE, World};
use crate::{battle, cast, effects, errands, npcs, scene};

/// From black to the tick that needs the next map or battle. Nothing is seen meanwhile, so the clock
/// may as well wait for what is late.
pub(super) const LOAD_TICKS: u32 = 1;
/// So many ticks of a map's set-up need not wait for the clock. More are a pause that its maker wants.
const HURRIED_TICKS: u32 = 8;
/// How long a main script may run.
pub(crate) const SET_UP_SECONDS: u32 = 5;

/// [`Mode::World`](crate::Mode::World), and the steps of the other modes in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    World,
    FadeOut,
    /// No map has been asked for yet.
    Boot,
    Load,
    SetUp {
        main: ScriptId,
        ticks: u32,
    },
    FadeIn,
    FadeToBattle,
    LoadBattle,
    /// With the area's `main`, unless it has a formation.
    Battle {
        main: Option<ScriptId>,
    },
    /// The battle's scripts stand still while it is covered.
    LeaveBattle,
    /// The map fades in after a battle.
    Return,
    /// The map is back for its scripts to end, and this screen follows.
    Defeat(Screen),
    /// With its `main`, once it has loaded.
    Screen {
        screen: Screen,
        main: Option<ScriptId>,
    },
}

impl Engine {
    /// Whether the next tick had best come at once, as the player is looking at a covered screen.
    pub fn is_in_a_hurry(&self) -> bool {
        matches!(self.phase, Phase::SetUp { ticks, .. } if ticks < HURRIED_TICKS)
    }

    pub(super) fn advance(&mut self, loaded: &Loaded) -> Result<(), Mistake> {
        let residence = &mut self.battle.world.residence;
        residence.begin_tick(&mut self.overlays, loaded.header)?;
        if self.phase == Phase::Boot {
            self.battle.world.survey(loaded.chip);
            self.battle.world.follow_prelude(&self.prelude);
            self.boot();
            return Ok(());
        }
        let layout = loaded.layout.ok_or(Mistake::NotLoaded)?;
        match self.phase {
            Phase::LoadBattle | Phase::Battle { .. } | Phase::LeaveBattle => {
                return self.tick_battle(&layout, loaded);
            }
            Phase::Defeat(screen) => {
                self.open_alone(screen);
                return Ok(());
            }
            Phase::Screen { screen, main } => {
                if self.shelf.is_some() {
                    self.battle.world.terrain.lend(layout);
                }
                self.tick_screen(screen, main, loaded);
                return Ok(());
            }
            Phase::Load => self.start_map(layout)?,
            _ => self.battle.world.terrain.lend(layout),
        }
        self.tick_world(loaded)?;
        self.tick_phase()
    }

    /// Adds the sounds that go on to the score.
    pub(super) fn listen(&mut self) {
        let battle = &mut self.battle;
        match self.phase {
            Phase::Boot | Phase::LoadBattle | Phase::Defeat(_) => {}
            // The last map's acoustics hold until the next has said what its own are.
            Phase::Load | Phase::SetUp { .. } => {
                (battle.world.sheet).add_ambience(&battle.world.scene.soundscape);
            }
            Phase::Battle { .. } | Phase::LeaveBattle => {
                let acoustics = acoustics_of(battle);
                (battle.world.sheet).add_place(&battle.scene.soundscape, &battle.camera, acoustics);
            }
            Phase::World
            | Phase::FadeOut
            | Phase::FadeIn
            | Phase::FadeToBattle
            | Phase::Return
            | Phase::Screen { .. } => {
                let (acoustics, world) = (acoustics_of(&mut battle.world), &mut battle.world);
                (world.sheet).add_place(&world.scene.soundscape, &world.camera, acoustics);
            }
        }
    }

    fn boot(&mut self) {
        let Some(screen) = self.first_screen.take() else {
            return self.change_map();
        };
        // Every tick has some map's assets, even where they are not seen.
        let world = &mut self.battle.world;
        world.residence.request(Request::Assets(world.geometry));
        self.open_alone(screen);
    }

    /// Goes to the screen or the map that is next, now that the picture is covered.
    pub(super) fn move_on(&mut self) {
        match self.battle.world.screens.next {
            Some(screen) => self.open_alone(screen),
            None => self.change_map(),
        }
    }

    /// Lets go of the map or the screen, and all that is in it but the partner.
    pub(super) fn let_go(&mut self) {
        let world = &mut self.battle.world;
        self.scripts.clear(world, &self.overlays);
        world.scene.clear();
        let restarted = world.restart();
        world.report_refusal(restarted);
        world.cast.begin_again();
        let partner = world.cast.kept;
        world
            .residence
            .dismiss(&mut self.overlays, |overlay| Some(overlay) != partner);
        world.screens = Default::default();
    }

    fn change_map(&mut self) {
        self.let_go();
        let world = &mut self.battle.world;
        world.depart();
        let map = world.geometry;
        world.residence.request(Request::Assets(map));
        world.residence.want(map.0, LOAD_TICKS);
        self.phase = Phase::Load;
    }

    fn start_map(&mut self, layout: Layout<'static>) -> Result<(), Mistake> {
        let world = &mut self.battle.world;
        world.enter(layout)?;
        let map = world.geometry.0;
        let main = cast::start_main(map, world, &mut self.scripts, &self.overlays);
        if let Some(script) = world.game.rules.and_then(|it| it.every_map)
            && let Some(script) = world.residence.header(map).map(|it| it.code(script))
            && let Err(error) = (self.scripts).start(&self.overlays, script, (), Start::default())
        {
            world.complain(format_args!("`every_map` cannot start: {error}"));
        }
        self.phase = Phase::SetUp {
            main: main.ok_or(Mistake::NotLoaded)?,
            ticks: 0,
        };
        Ok(())
    }

    /// Triggers, then scripts, then the player.
    fn tick_world(&mut self, loaded: &Loaded) -> Result<(), Mistake> {
        let (world, scripts, overlays) = (
            &mut self.battle.world,
            &mut *self.scripts,
            &mut self.overlays,
        );
        world.begin_tick(self.phase == Phase::World);
        if world.is_playing && world.passage.is_none() {
            world.test_triggers()?;
            world.offer_talk();
            if let Err(error) = world.triggers.serve(scripts, overlays) {
                world.complain(format_args!("a trigger cannot start its script: {error}"));
            }
        }
        scripts.tick(world, overlays);
        cast::serve(world, scripts, overlays);
        tick_scene(world, scripts, overlays, loaded);
        world.forget_ended(|owner| scripts.is_alive(owner));
        scripts.freeze(world.holds.frozen(), world.holds.freezes().map(|it| it.0));
        if self.phase != Phase::FadeToBattle {
            let has_ended = |caller| !scripts.is_alive(caller);
            (world.encounter).take_if(|it| it.caller.map_or(it.is_over, has_ended));
        }
        world.move_set()?;
        world.move_player();
        world.lead_partner();
        world.move_npcs();
        world.meet_npcs();
        npcs::serve(world, scripts, overlays);
        world.end_tick();
        errands::serve(world, scripts, overlays);
        Ok(())
    }

    fn tick_phase(&mut self) -> Result<(), Mistake> {
        let world = &mut self.battle.world;
        if core::mem::take(&mut world.changes_geometry) {
            self.change_map();
            return Ok(());
        }
        let is_leaving = matches!(self.phase, Phase::FadeOut | Phase::FadeToBattle);
        if world.screens.next.is_some() && !is_leaving {
            self.phase = Phase::FadeOut;
        } else if let Some(journey) = world.departure
            && !is_leaving
        {
            world.residence.request(Request::Foresee(journey.to.map()));
            self.phase = Phase::FadeOut;
        } else if self.phase == Phase::World
            && let Some(encounter) = world.encounter.filter(|it| !it.is_over)
        {
            let set = world.game.set_of(encounter.fight.stage());
            world.residence.request(Request::Foresee(set));
            world.cue(Sound::ENCOUNTER);
            self.phase = Phase::FadeToBattle;
        }
        match &mut self.phase {
            Phase::FadeOut if self.change.close(world.wipes.to_map) => self.move_on(),
            Phase::FadeToBattle if self.change.close(world.wipes.to_battle) => {
                self.change_to_battle()
            }
            Phase::SetUp { main, ticks }
                if self.scripts.is_alive(*main) || world.cast.is_arriving =>
            {
                *ticks += 1;
                if *ticks > SET_UP_SECONDS * TICK_RATE {
                    return Err(Mistake::MainNeverEnds);
                }
            }
            Phase::SetUp { .. } => {
                world.arrive()?;
                self.phase = Phase::FadeIn;
                // A maker who has just made an edit is waiting to see it.
                if self.prelude.snapshot.take().is_some() {
                    while !self.change.open() {}
                }
                if let Some(fight) = self.first_fight.take() {
                    world.encounter = Some(Encounter::new(fight, None));
                    self.change_to_battle();
                }
            }
            Phase::FadeIn | Phase::Return if self.change.open() => self.phase = Phase::World,
            Phase::World => self.offer_screen(),
            _ => {}
        }
        Ok(())
    }

    /// Gives the memory of the world's overlays, but for the partner's, to a battle's.
    fn change_to_battle(&mut self) {
        let World {
            game,
            residence,
            encounter,
            ..
        } = &mut self.battle.world;
        residence.send_away(&mut self.overlays, |overlay| {
            game.kind(overlay) != Some(Kind::Partner)
        });
        if let Some(encounter) = encounter {
            residence.request(Request::Assets(game.set_of(encounter.fight.stage())));
            residence.want(encounter.fight.area().0, LOAD_TICKS);
            residence.want(encounter.fight.stage().0, LOAD_TICKS);
        }
        if encounter.is_some_and(|it| it.fight.formation().is_some()) {
            let mustered = self.battle.muster();
            self.battle.world.report_refusal(mustered);
        }
        self.phase = Phase::LoadBattle;
    }

    fn start_battle(&mut self, fight: Fight, layout: &Layout) -> Result<(), Mistake> {
        let (battle, scripts, overlays) =
            (&mut self.battle, &mut *self.battle_scripts, &self.overlays);
        battle.camera = Camera::default();
        battle.scene.models.reset(layout)?;
        battle.world.music.begin_battle();
        cast::start_main(fight.stage().0, battle, scripts, overlays);
        let area = battle.world.residence.header(fight.area().0);
        let main = match fight.formation().zip(area) {
            Some((formation, area)) => {
                let deployed = battle.deploy(area, formation, overlays);
                battle.world.report_refusal(deployed);
                None
            }
            None => Some(
                cast::start_main(fight.area().0, battle, scripts, overlays).unwrap_or_default(),
            ),
        };
        self.phase = Phase::Battle { main };
        Ok(())
    }

    fn tick_battle(&mut self, layout: &Layout, loaded: &Loaded) -> Result<(), Mistake> {
        if let (Phase::LoadBattle, Some(encounter)) = (self.phase, self.battle.world.encounter) {
            self.start_battle(encounter.fight, layout)?;
        }
        let (battle, scripts, overlays) = (
            &mut self.battle,
            &mut *self.battle_scripts,
            &mut self.overlays,
        );
        battle.camera.begin_tick();
        battle.scene.begin_tick();
        if let Phase::Battle { main } = self.phase {
            let has_rounds = main.is_none() && battle::serve(battle, scripts, overlays);
            scripts.tick(battle, overlays);
            battle.world.music.tick_battle(&mut battle.world.sheet);
            if has_rounds || main.is_some_and(|it| scripts.is_alive(it)) {
                cast::serve(battle, scripts, overlays);
                let is_clear = battle.is_set() && self.change.open();
                battle.end_tick(is_clear);
            } else {
                self.phase = Phase::LeaveBattle;
            }
        }
        if self.phase != Phase::LeaveBattle || !self.change.close(battle.world.wipes.from_battle) {
            tick_scene(battle, scripts, overlays, loaded);
            battle.camera.end_tick();
            return Ok(battle.scene.models.tick(layout)?);
        }
        scripts.clear(battle, overlays);
        battle.scene.clear();
        battle.scene.soundscape.silence();
        battle.world.scene.soundscape.resume();
        battle.world.music.end_battle(&mut battle.world.sheet);
        battle.cast.begin_again();
        let ended = battle.end_bout();
        battle.world.report_refusal(ended);
        let World {
            game,
            geometry,
            residence,
            encounter,
            ..
        } = &mut battle.world;
        residence.dismiss(overlays, |overlay| {
            game.kind(overlay) != Some(Kind::Partner)
        });
        residence.request(Request::Assets(*geometry));
        residence.recall(LOAD_TICKS);
        self.phase = Phase::Return;
        if let Some(encounter) = encounter {
            encounter.is_over = true;
            let (encounter, world) = (*encounter, &mut battle.world);
            if encounter.outcome == Outcome::Lost
                && !world.holds.has(Hold::Mercy)
                && let Some(screen) = world.game.screen_of(Mode::GameOver)
            {
                self.phase = Phase::Defeat(screen);
            } else {
                world.conclude(&encounter);
            }
        }
        Ok(())
    }
}

pub(super) fn tick_scene<H: Hosts>(
    host: &mut H,
    scripts: &mut Machine<H>,
    overlays: &mut Overlays,
    loaded: &Loaded,
) {
    with_tick(host, scripts, overlays, loaded, scene::tick);
    effects::serve(host, scripts, overlays);
}

/// Gives `run` what a scene needs for a tick.
pub(super) fn with_tick<H: Hosts>(
    host: &mut H,
    scripts: &Machine<H>,
    overlays: &Overlays,
    loaded: &Loaded,
    run: impl FnOnce(&mut H, &scene::Tick),
) {
    let (game, wording) = (host.world().game, host.world().wording.clone());
    let tick = scene::Tick {
        game,
        text: crate::message::Type::new(game, &wording, loaded.store),
        pad: host.world().pad(),
        pressed: host.world().pressed(),
        store: loaded.store,
        overlays,
        is_alive: &|script| scripts.is_alive(script),
    };
    run(host, &tick);
}
