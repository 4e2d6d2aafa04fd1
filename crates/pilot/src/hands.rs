//! The pad.

use diorama_engine::{Buttons, Pad};
use glam::Vec2;

use crate::{Pilot, Result, Stop};

/// How far a real stick tilts.
pub const TILT: f32 = 80.0;
/// A stick that is wanted within this of where it is stays there, which keeps a recording short.
const STEADY: f32 = 7.0;

/// What a tick goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// Moving about a map.
    Walking,
    /// Messages and menus, outside battles.
    Reading,
    /// Battles.
    Fighting,
    /// Scenes, screens and changes of map.
    Watching,
    /// Standing still while it has the pad, as for a platform.
    Waiting,
    /// Random play.
    Wandering,
}

impl Activity {
    /// Each of them, in order.
    pub const ALL: [Self; 6] = [
        Self::Walking,
        Self::Reading,
        Self::Fighting,
        Self::Watching,
        Self::Waiting,
        Self::Wandering,
    ];
}

pub fn holding(buttons: Buttons) -> Pad {
    Pad {
        buttons,
        ..Pad::default()
    }
}

impl Pilot<'_> {
    pub(crate) fn tick(&mut self, pad: Pad) -> Result {
        if self.flight.ticks.iter().sum::<u32>() >= self.goals.manner.most_ticks {
            return Err(Stop::Off);
        }
        self.flight.ticks[self.activity as usize] += 1;
        self.pad = pad;
        self.console.tick(pad).then_some(()).ok_or(Stop::Off)
    }

    pub(crate) fn hold(&mut self, pad: Pad, ticks: u32) -> Result {
        (0..ticks).try_for_each(|_| self.tick(pad))
    }

    pub(crate) fn pause(&mut self, ticks: u32) -> Result {
        self.hold(Pad::default(), ticks)
    }

    /// Presses and lets go, at a person's pace.
    pub(crate) fn tap(&mut self, buttons: Buttons) -> Result {
        if self.pad.buttons.intersects(buttons) {
            self.pause(1)?;
        }
        self.hold(holding(buttons), 4)?;
        self.pause(4)
    }

    /// One tick of heading along the x and z of `way`. It gives whether anything then needed attention.
    pub(crate) fn steer(&mut self, way: Vec2, buttons: Buttons) -> Result<bool> {
        let right = self.look(|world| world.rightward());
        let wanted = Vec2::new(way.dot(right), -way.dot(right.perp())).clamp_length_max(1.0) * TILT;
        let held = Vec2::new(self.pad.x.into(), self.pad.y.into());
        let is_steady = held.distance(wanted) < STEADY && wanted != Vec2::ZERO;
        let [x, y] = (if is_steady { held } else { wanted }.to_array()).map(|it| it.round() as i8);
        self.activity = match way == Vec2::ZERO && buttons.is_empty() {
            true => Activity::Waiting,
            false => Activity::Walking,
        };
        self.tick(Pad { buttons, x, y })?;
        self.attend()
    }

    pub(crate) fn idle(&mut self) -> Result<bool> {
        self.steer(Vec2::ZERO, Buttons::empty())
    }

    /// Plays at random, in runs that are long enough to get somewhere.
    pub(crate) fn wander(&mut self) -> Result {
        /// Each button, and one in how many presses has it.
        const ODDS: [(Buttons, u8); 7] = [
            (Buttons::A, 2),
            (Buttons::B, 8),
            (Buttons::Z, 8),
            (Buttons::C_DOWN, 8),
            (Buttons::C_UP, 40),
            (Buttons::DOWN, 12),
            (Buttons::START, 90),
        ];
        let (mut pad, dice) = (Pad::default(), &mut self.dice.fork());
        for _ in 0..self.goals.manner.wander_ticks {
            if dice.u8(..40) == 0 {
                (pad.x, pad.y) = (dice.i8(-80..=80), dice.i8(-80..=80));
            }
            if dice.u8(..10) == 0 {
                let pressed = ODDS.iter().filter(|it| dice.u8(..it.1) == 0);
                pad.buttons = pressed.map(|it| it.0).collect();
            }
            self.activity = Activity::Wandering;
            self.tick(pad)?;
        }
        Ok(())
    }
}
