//! A goal-driven player. It may look at anything, but changes the game only through the pad.
//!
//! It works on the first goal that does not hold, from wherever it is. So the same goals lead to the
//! end from power-on, from a save, after a lost battle and after random play.

#![forbid(unsafe_code)]

mod attend;
mod command;
mod crossings;
mod fight;
mod hands;
mod route;
mod steps;
mod travel;

use diorama_engine::{Engine, Item, Map, Pad, Refusal, World};
use diorama_formats::goals::{Goal, Goals, Test};
use diorama_formats::layout::Layout;
use fastrand::Rng;
pub use hands::Activity;

/// How often it tries one goal, and how often it may lose on the way to one.
const TRIES: u32 = 4;

/// A game that is switched on.
pub trait Console {
    /// Plays one tick, and gives whether the game still runs.
    fn tick(&mut self, pad: Pad) -> bool;
    /// Its engine, and the layout that is loaded.
    fn engine(&mut self) -> (&mut Engine, Layout<'static>);
    /// All that it has logged.
    fn log(&self) -> &str;
}

/// How a play has gone.
#[derive(Debug, Default)]
pub struct Flight {
    /// The ticks that went on each [`Activity`].
    pub ticks: [u32; Activity::ALL.len()],
    /// How many battles were lost.
    pub losses: u32,
    /// How many action commands there were.
    pub commands: u32,
    /// How many of those it missed on purpose.
    pub misses: u32,
    /// If it gave up: at which line of the goals, and why.
    pub stuck: Option<(u32, String)>,
}

/// What cuts a step short.
enum Stop {
    /// The console is off.
    Off,
    GameOver,
    Stuck(String),
}

type Result<T = (), E = Stop> = std::result::Result<T, E>;

fn stuck<T>(cause: impl Into<String>) -> Result<T> {
    Err(Stop::Stuck(cause.into()))
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Stuck(refusal.to_string())
    }
}

struct Pilot<'a> {
    console: &'a mut dyn Console,
    goals: &'a Goals,
    dice: Rng,
    flight: Flight,
    /// The line of the goal or the step that it is on.
    line: u32,
    activity: Activity,
    pad: Pad,
    /// What it gives at the next choice, and at the next menu of items.
    answer: Option<usize>,
    offer: Option<Item>,
    saves: u32,
}

/// Plays until the last of `goals` holds, the console stops, or it gives up.
pub fn fly(console: &mut dyn Console, goals: &Goals) -> Flight {
    let mut pilot = Pilot {
        console,
        goals,
        dice: Rng::with_seed(goals.manner.seed),
        flight: Flight::default(),
        line: goals.goals.first().map_or(1, |it| it.line),
        activity: Activity::Watching,
        pad: Pad::default(),
        answer: None,
        offer: None,
        saves: 0,
    };
    if let Err(Stop::Stuck(cause)) = pilot.pursue() {
        pilot.flight.stuck = Some((pilot.line, cause));
    }
    pilot.flight
}

impl Pilot<'_> {
    fn pursue(&mut self) -> Result {
        let goals = &self.goals.goals;
        let (mut failures, mut has_wandered) = (vec![0; goals.len()], vec![false; goals.len()]);
        let mut has_failed = false;
        loop {
            let mut pursued = None;
            let mut attempt = || {
                self.attend()?;
                let index = goals.iter().position(|it| !self.holds(&it.test));
                let index = index.ok_or(Stop::Off)?;
                if !std::mem::replace(&mut has_wandered[index], true) {
                    return self.wander();
                }
                pursued = Some(index);
                self.attempt(&goals[index], has_failed)
            };
            let outcome = attempt();
            has_failed = matches!(outcome, Err(Stop::Stuck(_)));
            let cause = match outcome {
                Ok(()) => continue,
                Err(Stop::Off) => return Ok(()),
                Err(Stop::Stuck(cause)) if pursued.is_none() => return stuck(cause),
                Err(Stop::Stuck(cause)) => cause,
                Err(Stop::GameOver) => {
                    self.flight.losses += 1;
                    "the battle was lost".to_owned()
                }
            };
            if let Some(index) = pursued {
                failures[index] += 1;
                if failures[index] == TRIES {
                    return stuck(format!("{cause}, in the last of {TRIES} tries"));
                }
            }
        }
    }

    fn attempt(&mut self, goal: &Goal, has_failed: bool) -> Result {
        if has_failed {
            // As a player does, to reset a puzzle.
            self.step_outside().or_else(|stop| match stop {
                Stop::Stuck(_) => Ok(()),
                stop => Err(stop),
            })?;
        }
        let mut map = self.map();
        for &(line, step) in &goal.steps {
            self.line = line;
            self.take(step, &mut map)?;
        }
        self.line = goal.line;
        // A script may take a moment to notice.
        for _ in 0..180 {
            if self.holds(&goal.test) {
                return Ok(());
            }
            self.idle()?;
        }
        stuck("its steps did not bring this goal about")
    }

    fn holds(&mut self, test: &Test) -> bool {
        match test {
            Test::Reached(slot, least) => self.look(|world| world.read(*slot)) >= *least,
            Test::Logged(text) => self.console.log().contains(text),
        }
    }

    fn is_finished(&mut self) -> bool {
        let last = self.goals.goals.last();
        last.is_none_or(|goal| self.holds(&goal.test))
    }

    fn engine(&mut self) -> &mut Engine {
        self.console.engine().0
    }

    fn look<T>(&mut self, at: impl FnOnce(&mut World) -> T) -> T {
        let (engine, layout) = self.console.engine();
        engine.survey(layout, at)
    }

    fn map(&mut self) -> Map {
        self.look(|world| world.map())
    }
}
