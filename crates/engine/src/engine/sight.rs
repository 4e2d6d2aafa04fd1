//! What a player sees and is asked, for a program that plays on the host.

use alloc::vec::Vec;

use diorama_formats::layout::Layout;
use glam::{Vec2, Vec3};

use super::Engine;
use crate::exits::{Way, place_of};
use crate::{Battle, Contact, Map, Message, World};

/// What the screen waits for.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// A message, for the player to read on.
    ReadOn,
    /// A choice, whose cursor is on this option.
    Choice(usize),
    /// A menu.
    Menu {
        /// The entry that the cursor is on.
        cursor: usize,
        /// The text of each, and whether it can be picked.
        entries: Vec<(Message, bool)>,
        /// Whether B cancels it.
        can_cancel: bool,
    },
}

/// A way out of the map.
#[derive(Clone, Copy, Debug)]
pub struct WayOut {
    /// Where it leads.
    pub to: Map,
    /// The entry beside it.
    pub entry: Vec3,
    /// The x and z of the way from there to it.
    pub outward: Vec2,
    /// What takes it.
    pub contact: Contact,
}

impl Engine {
    /// What a message or a menu waits for now.
    pub fn question(&self) -> Option<Question> {
        let scene = match self.shows_battle() {
            true => &self.battle.scene,
            false => &self.world().scene,
        };
        (scene.messages.question()).or_else(|| scene.hud.question())
    }

    /// The battle, if one is in view.
    pub fn battle(&mut self) -> Option<&mut Battle> {
        self.shows_battle().then_some(&mut self.battle)
    }

    /// Shows `look` the world with its colliders and places, whose `layout` this is.
    pub fn survey<T>(&mut self, layout: Layout<'static>, look: impl FnOnce(&mut World) -> T) -> T {
        let world = self.world_mut();
        world.terrain.lend(layout);
        let seen = look(world);
        world.terrain.lend(Layout::default());
        seen
    }
}

impl World {
    /// The x and z of the way that the stick goes, when it is to the right.
    pub fn rightward(&self) -> Vec2 {
        self.camera.right()
    }

    /// The exits that are bound.
    pub fn ways_out(&self) -> impl Iterator<Item = WayOut> {
        self.triggers.exits().filter_map(|(exit, _)| {
            let (entry, inward) = place_of(&self.terrain, exit.by).ok()?;
            Some(WayOut {
                to: exit.to.map(),
                entry,
                outward: -inward,
                contact: match exit.way {
                    Way::Walk(_) => Contact::Above,
                    Way::Door(..) => Contact::PressesAAt,
                    Way::Pipe => Contact::PressesDownOn,
                },
            })
        })
    }
}
