//! All that takes the pad from the player: messages, menus, scenes, screens and battles.

use diorama_engine::natives::about_item;
use diorama_engine::{Buttons, Message, Mode, Question, TICK_RATE};

use crate::{Activity, Pilot, Result, Stop, stuck};

/// The longest that the game may keep the pad, with one battle or one scene.
const PATIENCE: u32 = 20 * 60 * TICK_RATE;
/// How long it looks at a page that has been printed, and at a choice or a menu.
const GLANCE: (u32, u32) = (30, 16);
/// How many choices of one scene get the same option.
const PERSISTENCE: usize = 3;

impl Pilot<'_> {
    /// Deals with those until the player is free, and gives whether there was any.
    pub(crate) fn attend(&mut self) -> Result<bool> {
        let played = |pilot: &Self| pilot.flight.ticks.iter().sum::<u32>();
        let (start, mut has_fought, mut choices) = (played(self), false, 0);
        loop {
            if self.is_finished() {
                return Err(Stop::Off);
            }
            let (mode, question) = (self.engine().mode(), self.engine().question());
            if mode == Mode::World && self.look(|world| world.has_pad()) {
                return Ok(played(self) > start);
            } else if mode == Mode::GameOver && has_fought {
                return Err(Stop::GameOver);
            } else if played(self) - start > PATIENCE {
                return stuck("the game has kept the pad for 20 minutes");
            }
            has_fought |= mode == Mode::Battle;
            self.activity = match mode {
                Mode::Battle => Activity::Fighting,
                _ if question.is_some() => Activity::Reading,
                _ => Activity::Watching,
            };
            match (mode, question) {
                (_, Some(Question::ReadOn)) => {
                    self.pause(GLANCE.0)?;
                    self.tap(Buttons::A)?;
                }
                (_, Some(Question::Choice(cursor))) => {
                    // A scene that keeps asking wants another answer. The cursor goes round.
                    let another = cursor + choices / PERSISTENCE;
                    let option = self.answer.take().unwrap_or(another);
                    choices += 1;
                    self.pause(GLANCE.0)?;
                    self.choose(cursor, option)?;
                }
                (Mode::Battle, question) => self.fight(question)?,
                (Mode::Pause, _) => self.tap(Buttons::START)?,
                (Mode::World, Some(Question::Menu { .. }))
                    if let Some(item) = self.offer.take() =>
                {
                    let name = self.look(|world| about_item(world, item))?.0;
                    self.pick_named(name)?;
                }
                (_, Some(Question::Menu { entries, .. })) => {
                    match entries.iter().position(|it| it.1) {
                        Some(first) => self.pick(first)?,
                        None => self.tap(Buttons::B)?,
                    }
                }
                (Mode::Title | Mode::FileSelect | Mode::Own, None) => self.coax()?,
                _ => self.pause(1)?,
            }
        }
    }

    /// A screen that reads the pad itself is got through with A and Start, as a name's keyboard is.
    fn coax(&mut self) -> Result {
        let mode = self.engine().mode();
        for button in [Buttons::A, Buttons::START] {
            for _ in 0..TICK_RATE {
                self.pause(1)?;
                if self.engine().mode() != mode || self.engine().question().is_some() {
                    return Ok(());
                }
            }
            self.tap(button)?;
        }
        Ok(())
    }

    /// Waits for a menu, and gives its cursor and its entries.
    pub(crate) fn menu(&mut self) -> Result<(usize, Vec<(Message, bool)>)> {
        for _ in 0..2 * TICK_RATE {
            if let Some(Question::Menu {
                cursor, entries, ..
            }) = self.engine().question()
            {
                return Ok((cursor, entries));
            }
            self.pause(1)?;
        }
        stuck("no menu has opened")
    }

    pub(crate) fn pick(&mut self, entry: usize) -> Result {
        let cursor = self.menu()?.0;
        self.pause(GLANCE.1)?;
        self.choose(cursor, entry)
    }

    pub(crate) fn pick_named(&mut self, name: Message) -> Result {
        match self.menu()?.1.iter().position(|it| it.0 == name) {
            Some(entry) => self.pick(entry),
            None => stuck("the menu does not have that"),
        }
    }

    fn choose(&mut self, cursor: usize, wanted: usize) -> Result {
        let step = if wanted > cursor {
            Buttons::DOWN
        } else {
            Buttons::UP
        };
        (0..cursor.abs_diff(wanted)).try_for_each(|_| self.tap(step))?;
        self.tap(Buttons::A)
    }

    /// Picks the entry called `name` on a `page` of the stock pause menu.
    pub(crate) fn pick_in_pause(&mut self, page: usize, name: Message) -> Result {
        self.land()?;
        self.activity = Activity::Reading;
        self.tap(Buttons::START)?;
        // A battle may have got in first.
        if self.engine().mode() == Mode::Pause {
            self.pick(page)?;
            self.pause(GLANCE.1)?;
            self.pick_named(name)?;
            self.pause(GLANCE.1)?;
        }
        self.attend().map(drop)
    }
}
