//! Action commands, which it tells apart as a player does: by their buttons and their meters.

use diorama_engine::battle::sight::Command;
use diorama_engine::{Buttons, Image, Pad};

use crate::hands::{TILT, holding};
use crate::{Pilot, Result};

const LEFT: Pad = Pad {
    buttons: Buttons::empty(),
    x: -TILT as i8,
    y: 0,
};
/// The ticks for which a press of a mash is down, and then up: 7.5 presses a second.
const BEAT: u32 = 4;

impl Pilot<'_> {
    fn prompt(&mut self) -> Option<Command> {
        self.engine().battle()?.command()
    }

    /// Plays the command whose prompt has just come up.
    pub(crate) fn command(&mut self, first: &Command) -> Result {
        let misses = self.dice.u8(..100) < self.goals.manner.misses;
        self.flight.commands += 1;
        self.flight.misses += u32::from(misses);
        self.pause(2)?;
        let runs_by_itself = self.prompt().is_some_and(|it| it.meter.0 != first.meter.0);
        let (mut ticks, mut has_reached) = (0, false);
        while let Some(Command { buttons, meter }) = self.prompt() {
            let (level, from, to) = meter;
            let on_beat = |pad| Some(pad).filter(|_| (ticks / BEAT).is_multiple_of(2));
            // A little way in, as the meter is rounded.
            has_reached |= level >= from + to.saturating_sub(from) / 4;
            let pad = match (&buttons[..], to) {
                ([], _) => None,
                // A sequence.
                ([next, ..], 0) => on_beat(self.pad_for(*next)),
                // A timed press, or a block.
                (_, 100) if runs_by_itself => has_reached.then_some(holding(Buttons::A)),
                // A mash.
                (_, 100) => {
                    on_beat(self.pad_for(buttons[(ticks / BEAT / 2) as usize % buttons.len()]))
                }
                // A hold, which is let go.
                ([Image::BUTTON_STICK_LEFT], _) if misses => (ticks < 30).then_some(LEFT),
                ([Image::BUTTON_STICK_LEFT], _) => (!has_reached).then(|| self.pad_for(buttons[0])),
                // A meter to keep in its goal.
                _ => (level < from.midpoint(to)).then_some(holding(Buttons::A)),
            };
            let is_holding = buttons == [Image::BUTTON_STICK_LEFT] && to < 100;
            self.tick(pad.filter(|_| !misses || is_holding).unwrap_or_default())?;
            ticks += 1;
            // One command can follow another with no gap.
            if runs_by_itself && to == 100 && self.prompt().is_some_and(|it| it.meter.0 < level) {
                break;
            }
        }
        Ok(())
    }

    fn pad_for(&self, button: Image) -> Pad {
        match button {
            _ if self.goals.manner.is_only_a => holding(Buttons::A),
            Image::BUTTON_B => holding(Buttons::B),
            Image::BUTTON_C_DOWN => holding(Buttons::C_DOWN),
            Image::BUTTON_STICK_LEFT => LEFT,
            _ => holding(Buttons::A),
        }
    }
}
