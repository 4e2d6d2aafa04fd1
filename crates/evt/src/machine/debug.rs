//! What a debugger needs. None of it is in a build without debug assertions.

use heapless::Vec;

use super::{MAX_SCRIPTS, Machine, ScriptId, status};
use crate::thread::Thread;
use crate::{Host, Site, Source};

const MAX_BREAKPOINTS: usize = 16;

/// Why a breakpoint cannot be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BreakpointError {
    /// No code of the script starts on that line.
    #[error("no statement of the script is on that line")]
    NoStatement,
    /// The table is full.
    #[error("there are {MAX_BREAKPOINTS} breakpoints already")]
    Full,
}

/// A script that waits for the debugger.
#[derive(Clone, Copy, Debug)]
pub struct Halted<'a> {
    /// Its identity.
    pub id: ScriptId,
    /// The instruction that it will run next.
    pub site: Site,
    /// Its registers. Parameters and then locals are the first, in the order of their declaration.
    pub registers: &'a [u32],
}

pub(super) struct Debugger {
    breakpoints: Vec<Site, MAX_BREAKPOINTS>,
    /// A bit for each slot whose script halts at its next statement.
    stepping: u128,
    /// A bit for each slot whose script has yet to leave the place where it halted.
    leaving: u128,
}

impl Debugger {
    pub const fn new() -> Self {
        Self {
            breakpoints: Vec::new(),
            stepping: 0,
            leaving: 0,
        }
    }

    pub fn halts<H>(&mut self, thread: &Thread<H>, position: u16) -> bool {
        if self.breakpoints.is_empty() && self.stepping | self.leaving == 0 {
            return false;
        }
        let bit = 1 << thread.id.slot();
        let leaving = self.leaving & bit != 0;
        self.leaving &= !bit;
        let site = Site {
            source: thread.source,
            position,
        };
        let steps =
            || self.stepping & bit != 0 && site.source.lines().any(|(start, _)| start == position);
        !leaving && (self.breakpoints.contains(&site) || steps())
    }

    /// The script will run again a statement that it has begun, which is no new arrival there.
    pub fn repeats(&mut self, slot: usize) {
        self.leaving |= 1 << slot;
    }

    pub fn forget(&mut self, slot: usize) {
        self.stepping &= !(1 << slot);
        self.leaving &= !(1 << slot);
    }
}

impl<H: Host> Machine<H> {
    /// Makes every run of a script halt before the first statement on `line`.
    pub fn set_breakpoint(&mut self, source: Source, line: u32) -> Result<(), BreakpointError> {
        let (position, _) = source
            .lines()
            .find(|&(_, at)| at == line)
            .ok_or(BreakpointError::NoStatement)?;
        self.debugger
            .breakpoints
            .push(Site { source, position })
            .map_err(|_| BreakpointError::Full)
    }

    /// Removes the breakpoints on `line` of a script.
    pub fn clear_breakpoint(&mut self, source: Source, line: u32) {
        self.debugger
            .breakpoints
            .retain(|site| site.source != source || site.line() != line);
    }

    /// The scripts that wait for the debugger. The others run on.
    pub fn halted(&self) -> impl Iterator<Item = Halted<'_>> {
        let slots = (0..MAX_SCRIPTS).filter(|&slot| self.statuses[slot] & status::HALTED != 0);
        slots
            .filter_map(|slot| self.living(slot))
            .map(|thread| Halted {
                id: thread.id,
                site: Site {
                    source: thread.source,
                    position: thread.position,
                },
                registers: &thread.registers.0,
            })
    }

    /// Lets a script run one statement in its next turns, and halts it again.
    pub fn step(&mut self, id: ScriptId) {
        self.proceed(id);
        self.debugger.stepping |= u128::from(self.is_alive(id)) << id.slot();
    }

    /// Lets a halted script run on.
    pub fn proceed(&mut self, id: ScriptId) {
        if self.is_alive(id) && self.statuses[id.slot()] & status::HALTED != 0 {
            self.statuses[id.slot()] &= !status::HALTED;
            self.debugger.leaving |= 1 << id.slot();
        }
    }

    /// Halts a script and says whether its turn goes on, as that of a `finally` block must.
    pub(super) fn halt(&mut self, slot: usize) -> bool {
        self.debugger.forget(slot);
        let ending = self.statuses[slot] & status::ENDING != 0;
        self.debugger.leaving |= u128::from(ending) << slot;
        self.set_status(slot, status::HALTED, !ending);
        ending
    }
}
