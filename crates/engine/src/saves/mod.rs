//! Saved games: the four files, and what scripts ask of them.

mod capture;
mod ledger;
pub mod natives;

use alloc::boxed::Box;
use core::hash::{Hash, Hasher};

pub use capture::largest_save;
use diorama_formats::save::{Bank, Body, File};
pub use diorama_formats::save::{Chip, FILES, Options, Owner};
pub use ledger::{Ledger, Names, Run};
use zerocopy::{IntoBytes, TryFromBytes};

use crate::evt::{ScriptId, Value};
use crate::message::BLANK_BYTES;
use crate::{Map, Refusal, Stat, TICK_RATE, World};

/// The player's name, which fits a blank.
pub type Name = heapless::String<BLANK_BYTES>;

/// What a file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoBytes, TryFromBytes)]
#[repr(u8)]
pub enum FileState {
    /// Nothing.
    #[default]
    Empty,
    /// A saved game.
    Good,
    /// The same, from its last good copy: the other is damaged. Saving repairs it.
    Mended,
    /// Both copies are damaged.
    Damaged,
    /// A save of a later version of this game.
    Newer,
    /// Something of another game's.
    Foreign,
}

impl Value for FileState {}

impl FileState {
    /// Whether it can be resumed.
    pub fn is_playable(self) -> bool {
        matches!(self, Self::Good | Self::Mended)
    }

    /// Whether it can be saved to without being erased first.
    fn is_ours(self) -> bool {
        self.is_playable() || self == Self::Empty
    }
}

/// What a menu shows of a file. Unless that is playable, all but its state is zero.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// What it holds.
    pub state: FileState,
    /// The player's.
    pub name: Name,
    /// The player's.
    pub level: i32,
    /// The same.
    pub coins: i32,
    /// The time played.
    pub seconds: i32,
    /// Where it would resume.
    pub map: Map,
}

/// What a script has asked of the chip.
#[derive(Clone, Copy, Hash)]
enum Job {
    Save(u8),
    Copy(u8, u8),
    Erase(u8),
    Resume(u8),
}

/// The files, and what a save holds besides the world.
#[derive(Default)]
pub struct Saves {
    /// `None` without a chip.
    files: Option<[Summary; FILES]>,
    /// The one that is being played.
    current: Option<u8>,
    name: Name,
    options: Options,
    ticks: u32,
    jobs: alloc::vec::Vec<(ScriptId, Job)>,
    /// Whether each of the last tick's was done.
    answers: alloc::vec::Vec<(ScriptId, bool)>,
    /// What the next change of map replaces the game with: its file, and the game unless that is new.
    next: Option<(u8, Option<Box<Body>>)>,
}

/// What is on the chip is an input, as the pad is.
impl Hash for Saves {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let next = self.next.as_ref().map(|it| (it.0, it.1.is_some()));
        (self.current, &self.name, self.options, self.ticks).hash(state);
        (&self.jobs, &self.answers, next).hash(state);
    }
}

impl Saves {
    /// That of a file from 0 to 3, if there is a chip.
    pub fn summary(&self, file: usize) -> Option<&Summary> {
        self.files.as_ref()?.get(file)
    }

    /// The player's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the player has chosen.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Counts a tick of play.
    pub(crate) fn pass_time(&mut self) {
        self.ticks = self.ticks.saturating_add(1);
    }

    fn state(&self, file: u8) -> Option<FileState> {
        self.summary(file.into()).map(|it| it.state)
    }
}

impl World {
    /// The files, the player's name and the options.
    pub fn saves(&self) -> &Saves {
        &self.saves
    }

    /// Sets the name that a file is saved under.
    pub fn set_player_name(&mut self, name: Name) {
        self.saves.name = name;
    }

    /// Reads every file.
    #[inline(never)]
    pub(crate) fn survey(&mut self, chip: &dyn Chip) {
        let files = self.bank(chip).survey();
        self.saves.files = files.map(|all| all.map(|it| self.summarise(it)));
    }

    /// Does what scripts have asked of the chip in this tick.
    #[inline]
    pub(crate) fn serve_saves(&mut self, chip: &dyn Chip) {
        if !self.saves.jobs.is_empty() {
            self.do_jobs(chip);
        }
    }

    /// As the map changes, begins or resumes the game that was asked for, if one was.
    #[inline(never)]
    pub(crate) fn restart(&mut self) -> Result<(), Refusal> {
        let Some((file, body)) = self.saves.next.take() else {
            return Ok(());
        };
        self.begin_from(Some(file), body.as_deref())
    }

    /// Replaces the game with a saved one, or else a new one.
    pub(crate) fn begin_from(
        &mut self,
        file: Option<u8>,
        body: Option<&Body>,
    ) -> Result<(), Refusal> {
        self.forget();
        self.saves.current = file;
        body.map_or(Ok(()), |it| self.recall(it))
    }

    #[inline(never)]
    fn do_jobs(&mut self, chip: &dyn Chip) {
        for (asker, job) in core::mem::take(&mut self.saves.jobs) {
            let is_done = self.do_job(job, self.bank(chip)).is_some();
            self.saves.answers.retain(|it| it.0 != asker);
            self.saves.answers.push((asker, is_done));
        }
    }

    fn do_job(&mut self, job: Job, bank: Bank) -> Option<()> {
        let open = |file: u8| match bank.read(file.into()) {
            File::Good(body) | File::Mended(body) => Some(body),
            _ => None,
        };
        let (file, body) = match job {
            Job::Save(file) => (file, Some(self.capture())),
            Job::Copy(from, to) => (to, Some(open(from)?)),
            Job::Erase(file) => (file, None),
            Job::Resume(file) => {
                let (body, ledger) = (open(file)?, &self.game.ledger);
                self.departure = Some(ledger.journey(&body).unwrap_or(ledger.beginning()));
                self.saves.next = Some((file, Some(body.into())));
                return Some(());
            }
        };
        let may_write = self.saves.state(file)?.is_ours() || body.is_none();
        let is_written = may_write && bank.write(file.into(), body.as_ref());
        if is_written && body.is_some() {
            // The other files are as they were, and to read them all would take a frame.
            let summary = self.summarise(bank.read(file.into()));
            self.saves.files.as_mut()?[usize::from(file)] = summary;
        } else {
            self.survey(bank.chip);
        }
        is_written.then_some(())
    }

    fn bank<'a>(&self, chip: &'a dyn Chip) -> Bank<'a> {
        let owner = self.game.ledger.owner;
        Bank { chip, owner }
    }

    fn summarise(&self, file: File) -> Summary {
        let (state, body) = match file {
            File::Good(body) => (FileState::Good, Some(body)),
            File::Mended(body) => (FileState::Mended, Some(body)),
            File::Empty => (FileState::Empty, None),
            File::Damaged => (FileState::Damaged, None),
            File::Newer => (FileState::Newer, None),
            File::Foreign => (FileState::Foreign, None),
        };
        let (body, ledger) = (body.unwrap_or_default(), &self.game.ledger);
        let stat = |wanted: Stat| {
            let found = capture::STATS
                .iter()
                .zip(&body.stats)
                .find(|it| *it.0 == wanted);
            found.map_or(0, |it| i32::from(*it.1))
        };
        Summary {
            state,
            name: body.name.as_str().try_into().unwrap_or_default(),
            level: stat(Stat::Level),
            coins: stat(Stat::Coins),
            seconds: (body.ticks / TICK_RATE).cast_signed(),
            map: ledger.journey(&body).unwrap_or(ledger.beginning()).to.map(),
        }
    }
}
