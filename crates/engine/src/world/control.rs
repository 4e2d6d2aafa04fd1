//! What moves the player in a tick, and what the player then sets off.

use glam::{Vec3, Vec3Swizzles};

use super::World;
use crate::audio::cue_at;
use crate::collision::Body;
use crate::contacts::{Asks, Prompt};
use crate::evt::Ticks;
use crate::exits::{Passage, Way, place_of};
use crate::fault::Mistake;
use crate::holds::Hold;
use crate::natives::show_emote;
use crate::player::{Event, Intent, Steer};
use crate::{Action, Buttons, Figure, Pad, Player, Refusal, Sound};

/// How far under a map's lowest collider the player has fallen out of it.
const ABYSS: f32 = 160.0;
/// A stick that is pulled further than this, and no further than this aside, is down.
const DOWN: (i8, u8) = (-45, 35);

fn is_down(pad: Pad) -> bool {
    pad.y < DOWN.0 && pad.x.unsigned_abs() < DOWN.1
}

impl World {
    /// Stands the player at the entry or the save point.
    pub(super) fn stand_player(&mut self) -> Result<(), Mistake> {
        let (point, inward) = place_of(&self.terrain, self.arrival.to.entry())?;
        let [x, y, z] = point.as_ivec3().to_array();
        let stand = |point| Player::standing_at(&self.terrain, point);
        let player = (self.arrival.save_point.and_then(stand)).or_else(|| stand(point));
        self.player = player.ok_or(Mistake::NoGround(x, y, z))?;
        self.player.turn(inward);
        self.pose_player();
        Ok(())
    }

    /// Sets the scene for the fade in, now that the main script has bound the exits.
    pub(crate) fn arrive(&mut self) -> Result<(), Mistake> {
        self.contacts
            .find(&self.terrain, &self.player, Asks::default());
        self.triggers.test(&mut self.contacts, &self.variables);
        if self
            .triggers
            .exits()
            .any(|(exit, holds)| holds && matches!(exit.way, Way::Walk(_)))
        {
            // The map may have changed since the game was saved.
            if self.arrival.save_point.take().is_some() {
                self.stand_player()?;
                return self.arrive();
            }
            let [x, y, z] = self.player.position().as_ivec3().to_array();
            return Err(Mistake::EntryOverExit(x, y, z));
        }
        let subject = self.player.subject();
        self.camera
            .cut_to(subject, self.terrain.zone_under(subject));
        let way_in = self
            .triggers
            .exits()
            .find(|(exit, _)| self.came_by(exit.by));
        if let Some((exit, _)) = way_in {
            let passage =
                Passage::into(&self.terrain, exit, self.arrival.sideways, &mut self.player)?;
            let swung = passage.swing(&self.terrain, &mut self.scene.models);
            self.report_refusal(swung);
            self.passage = Some(passage).filter(|it| !it.is_over());
        }
        self.pose_player();
        self.bring_partner();
        self.scene.soundscape.fade_left_overs();
        self.scene
            .figures
            .player()
            .face_at_once(self.player.heading());
        Ok(())
    }

    /// Whether nothing keeps the pad from the player.
    pub fn has_pad(&self) -> bool {
        self.is_playing
            && self.passage.is_none()
            && !self.pushing.is_busy()
            && !self.holds.has(Hold::Input)
            && !self.scene.messages.is_open()
            && !self.scene.hud.holds_pad()
    }

    /// The map that the player is on.
    pub fn map(&self) -> crate::Map {
        self.arrival.to.map()
    }

    /// Finds what the player touches and which triggers hold, and takes the first exit that does.
    pub(crate) fn test_triggers(&mut self) -> Result<(), Mistake> {
        let asks = Asks {
            is_free: self.has_pad() && self.player.action().is_at_ease(),
            presses_a: self.pressed().contains(Buttons::A),
            presses_down: is_down(self.pad) && !is_down(self.last_pad),
        };
        self.contacts.find(&self.terrain, &self.player, asks);
        self.triggers.test(&mut self.contacts, &self.variables);
        if let Some((exit, _)) = self.triggers.exits().find(|&(_, holds)| holds) {
            let passage = Passage::out(&self.terrain, exit, &self.player)?;
            (self.passage, self.departure) =
                (Some(passage), self.departure.or(passage.departure()));
        }
        Ok(())
    }

    /// Moves the models, and the colliders that follow them.
    pub(crate) fn move_set(&mut self) -> Result<(), Mistake> {
        if let Some(passage) = &mut self.passage {
            let (steer, heading) = passage.step();
            let swung = passage.swing(&self.terrain, &mut self.scene.models);
            let (door, is_piping) = (passage.door_event(), passage.enters_pipe());
            (self.steer, self.departure) = (Some(steer), self.departure.or(passage.departure()));
            self.player.turn(heading);
            self.report_refusal(swung);
            if let Some(opens) = door {
                self.cue_door(opens);
            } else if is_piping {
                self.cue(Sound::PIPE);
            }
        }
        self.scene.models.tick(self.terrain.layout())?;
        let followed =
            (self.scene.models.moved()).try_for_each(|(model, it)| self.terrain.follow(model, &it));
        self.report_refusal(followed);
        let pushed = self.push_blocks();
        self.report_refusal(pushed);
        Ok(())
    }

    pub(crate) fn move_player(&mut self) {
        self.player.begin_tick();
        let (feet, action) = (self.player.position(), self.player.action());
        let held_still = self.holds.has(Hold::Physics);
        let intent = match (self.steer.take(), held_still) {
            (Some(Steer::Put(feet, action)), _) => Err((feet, action)),
            (Some(Steer::Stride(stride)), true) => {
                self.player.turn(stride.xz());
                Err((feet + stride, Action::of_stride(stride.xz())))
            }
            (None, true) => Err((feet, action.at_rest())),
            (Some(Steer::Stride(stride)), false) => Ok(Intent::of_stride(stride.xz())),
            (None, false) if self.has_pad() => {
                let taken = if self.contacts.is_press_taken() {
                    Buttons::A
                } else {
                    Buttons::empty()
                };
                Ok(Intent::of_pad(
                    self.pad,
                    self.pressed() - taken,
                    &self.camera,
                ))
            }
            (None, false) => Ok(Intent::default()),
        };
        match intent {
            Ok(intent) => self.tick_player(&intent),
            Err((feet, action)) => self.player.put(&self.terrain, feet, action),
        }
    }

    /// Comes after all that moves.
    pub(crate) fn end_tick(&mut self) {
        let picked_up = self.tick_pickups();
        self.report_refusal(picked_up);
        self.pose_player();
        self.show_prompt();
        let terrain = &self.terrain;
        (self.scene.figures).find_ground(|feet| Body::PLAYER.column(terrain, feet).ground);
        // The camera stays in the map while the player walks out of it, or falls.
        if self.passage.is_none() {
            let subject = self
                .player
                .subject()
                .max(Vec3::MIN.with_y(terrain.bottom()));
            let zone = terrain.zone_under(self.player.position());
            self.camera.follow(subject, self.player.motion(), zone);
        }
        self.camera.end_tick();
        self.passage.take_if(|passage| passage.is_over());
        let feet = self.player.position();
        if let Some(sound) = self.player.noise(&self.terrain, self.about.step_sound) {
            cue_at(self, sound, feet);
            self.sheet.rumble.accompany(sound);
        }
        self.music.tick_beacons(feet, self.ticks, &mut self.sheet);
    }

    pub(crate) fn pose_player(&mut self) {
        let (right, figure) = (self.camera.right(), self.scene.figures.player());
        self.player.pose(&self.game.player, right, figure);
    }

    /// Keeps an icon over the player for as long as a press of A would do something.
    fn show_prompt(&mut self) {
        let prompt = self
            .contacts
            .prompt()
            .filter(|_| !self.contacts.is_press_taken());
        if prompt == self.prompt.map(|it| it.0) {
            return;
        }
        if let Some((_, Some(icon))) = self.prompt {
            self.scene.effects.remove(icon);
        }
        self.prompt = prompt.map(|prompt| {
            let emote = match prompt {
                Prompt::Inspect => self.game.emotes.notice,
                Prompt::Talk => self.game.emotes.talk,
            };
            let icon = emote.and_then(|it| show_emote(self, Figure::PLAYER, it, Ticks::MAX).ok());
            (prompt, icon.map(|it| it.0))
        });
    }

    fn tick_player(&mut self, intent: &Intent) {
        let outcome = match self
            .player
            .tick(&self.terrain, intent, self.gear, self.holds.mount())
        {
            Some(Event::Blow(blow)) => self.contacts.deal(blow),
            // A mount may have yet to come, on a new map.
            Some(Event::Harm) if self.is_playing => self.harm(1),
            Some(Event::Stranded) => Err(Refusal::Stranded),
            Some(Event::Harm) | None => Ok(()),
        };
        self.report_refusal(outcome);
        if self.player.position().y < self.terrain.bottom() - ABYSS {
            self.player.return_to_safe_ground(&self.terrain);
        }
    }
}
