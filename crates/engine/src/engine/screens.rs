//! Runs a screen: over a map that stands still, or alone.
//!
//! Its scripts are the world's, so it has the world's natives and needs no machine of its own.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::mem::swap;

use super::phases::{LOAD_TICKS, Phase, tick_scene, with_tick};
use super::{Engine, Loaded};
use crate::camera::Camera;
use crate::evt::{self, ScriptId};
use crate::message::Filling;
use crate::wipes::{Curtain, Style};
use crate::{Battle, Buttons, Mode, Screen, cast, scene};

/// What a screen over a map has put aside, and gives back when it ends.
#[derive(Hash)]
pub(super) struct Shelf {
    scripts: evt::Shelf,
    curtain: Curtain,
    blanks: Vec<Option<Filling>>,
}

impl Engine {
    /// Opens the screen that a script or the player has asked for, if there is one.
    pub(super) fn offer_screen(&mut self) {
        let world = &mut self.battle.world;
        let call = &mut world.screens.call;
        call.take_if(|it| !self.scripts.is_alive(it.caller));
        if let Some(call) = call.as_mut().filter(|it| !it.is_over) {
            call.is_over = true;
            let screen = call.screen;
            self.open_over_map(screen);
        } else if world.pressed().contains(Buttons::START)
            && world.has_pad()
            && let Some(pause) = world.game.screen_of(Mode::Pause)
        {
            self.open_over_map(pause);
        }
    }

    #[cold]
    fn open_over_map(&mut self, screen: Screen) {
        let world = &self.battle.world;
        self.shelf = Some(Shelf {
            scripts: self.scripts.shelve(),
            curtain: world.scene.curtain.clone(),
            blanks: world.wording.blanks().to_vec(),
        });
        self.battle.swap_huds();
        self.load_screen(screen, cast::LOAD_TICKS);
    }

    /// Lets go of the map or the last screen, and asks for `screen`. The picture is covered.
    #[cold]
    pub(super) fn open_alone(&mut self, screen: Screen) {
        self.let_go();
        let world = &mut self.battle.world;
        (world.departure, world.is_playing, world.camera) = (None, false, Camera::default());
        world.scene.soundscape.fade_left_overs();
        self.load_screen(screen, LOAD_TICKS);
    }

    fn load_screen(&mut self, screen: Screen, ticks: u32) {
        let world = &mut self.battle.world;
        world.residence.want(screen.0, ticks);
        world.screens.is_open = true;
        self.phase = Phase::Screen { screen, main: None };
    }

    #[inline(never)]
    pub(super) fn tick_screen(&mut self, screen: Screen, main: Option<ScriptId>, loaded: &Loaded) {
        let (world, scripts, overlays) = (
            &mut self.battle.world,
            &mut *self.scripts,
            &mut self.overlays,
        );
        let pad = world.pad();
        world.screens.repeater.tick(pad);
        let Some(main) = main.or_else(|| cast::start_main(screen.0, world, scripts, overlays))
        else {
            return;
        };
        self.phase = Phase::Screen {
            screen,
            main: Some(main),
        };
        if self.shelf.is_some() {
            world.scene.hud.begin_tick();
            scripts.tick(world, overlays);
            with_tick(world, scripts, overlays, loaded, scene::tick_flat);
            if !scripts.is_alive(main) {
                self.close_over_map(screen);
            }
            return;
        }
        world.camera.begin_tick();
        world.scene.begin_tick();
        scripts.tick(world, overlays);
        tick_scene(world, scripts, overlays, loaded);
        world.camera.end_tick();
        if scripts.is_alive(main) && world.departure.is_none() && world.screens.next.is_none() {
            self.change.open();
        } else if self.change.close(Style::default()) {
            world.departure.get_or_insert(world.save_point);
            self.move_on();
        }
    }

    fn close_over_map(&mut self, screen: Screen) {
        let world = &mut self.battle.world;
        cast::retire(screen.0, world, &mut self.scripts, &mut self.overlays);
        world.forget_ended(|owner| self.scripts.is_alive(owner));
        world.scene.hud.clear();
        world.scene.messages.clear();
        world.screens.is_open = false;
        if let Some(shelf) = self.shelf.take() {
            self.scripts.unshelve(shelf.scripts);
            world.scene.curtain = shelf.curtain;
            *Rc::make_mut(&mut world.wording).blanks_mut() = shelf.blanks;
        }
        self.battle.swap_huds();
        self.phase = Phase::World;
    }
}

impl Battle {
    /// A battle's HUD and messages lie idle in the world, so a screen borrows them.
    fn swap_huds(&mut self) {
        swap(&mut self.scene.hud, &mut self.world.scene.hud);
        swap(&mut self.scene.messages, &mut self.world.scene.messages);
    }
}
