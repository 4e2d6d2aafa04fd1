//! The table of running scripts, and the order in which they take turns.

#[cfg(debug_assertions)]
pub(crate) mod debug;
mod life;
mod requests;

use core::hash::{Hash, Hasher};

use heapless::Vec;
use zerocopy::{FromBytes, IntoBytes};

use crate::classic::Memory;
use crate::interpreter::{self, Exit, Workspace};
use crate::thread::Thread;
use crate::{Cause, Host, Overlays, STEP_BUDGET, Ticks, Value};

/// Scripts that can be alive at once.
pub const MAX_SCRIPTS: usize = 128;
/// Most turns that a script can have in one tick.
pub const MAX_TIME_SCALE: f32 = 64.0;
/// Scripts that can start and have their first turn within one tick.
const MAX_LATE: usize = 4 * MAX_SCRIPTS;

/// A slot's status is the turns that its script will leave out, and these bits above them. So one
/// comparison finds whether it is due, and four sleeping scripts share a cache line.
mod status {
    pub const SLEEP: u32 = crate::Ticks::MAX.0;
    /// It is not in the order yet.
    pub const UNLISTED: u32 = 1 << 24;
    /// It has other than one turn a tick.
    pub const SCALED: u32 = 1 << 25;
    // Each reason not to run has its own bit, so that lifting one leaves the others.
    pub const WAITING: u32 = 1 << 26;
    pub const GROUP_SUSPENDED: u32 = 1 << 27;
    pub const SUSPENDED: u32 = 1 << 28;
    pub const FROZEN: u32 = 1 << 29;
    pub const HALTED: u32 = 1 << 30;
    pub const ENDING: u32 = 1 << 31;
    pub const STOPPED: u32 = !(SLEEP | UNLISTED | SCALED);
    /// No script is in the slot.
    pub const FREE: u32 = u32::MAX;
}
const _: () = assert!(Ticks::MAX.0 + 1 == status::UNLISTED);

/// One run of a script: its slot, and a generation that makes a stale one harmless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct ScriptId(u32);

impl Value for ScriptId {}

impl ScriptId {
    pub(crate) const NONE: Self = Self(0);

    fn slot(self) -> usize {
        self.0 as usize % MAX_SCRIPTS
    }
}

/// Who a script acts for. The host gives the numbers their meaning, with zero for nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Owner {
    /// An enemy or an actor.
    pub actor: u16,
    /// An NPC or a trigger.
    pub object: u16,
}

/// How the host starts a script. What that starts inherits all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Start {
    /// Lower numbers run earlier in a tick.
    pub priority: u8,
    /// The bits by which it can be paused.
    pub group: u8,
    /// Who it acts for.
    pub owner: Owner,
}

/// Runs one list of up to [`MAX_SCRIPTS`] scripts, each for one turn a tick.
#[repr(C, align(16))]
pub struct Machine<H: 'static> {
    /// Scripts that have yet to join `order`.
    newcomers: u8,
    /// Whether `order` has a script that has ended or changed its priority.
    disordered: bool,
    /// The bits of a group that [`freeze`](Self::freeze) has stopped.
    frozen: u8,
    /// No slot before this is free.
    lowest_free: u8,
    /// How many turns of this tick have been offered, in `order` and then in `late`.
    offered: u16,
    /// How much of `late` is in use.
    late_count: u16,
    /// Counts starts, to give each its generation.
    started: u32,
    /// The time scale that scripts start with.
    rate: f32,
    /// Each script's priority and slot, as the high and the low byte.
    order: Vec<u16, MAX_SCRIPTS>,
    statuses: [u32; MAX_SCRIPTS],
    /// The scripts that have started in this tick and also run in it.
    late: [ScriptId; MAX_LATE],
    /// A free slot keeps the remains of its last script.
    threads: [Thread<H>; MAX_SCRIPTS],
    workspace: Workspace<H>,
    #[cfg(debug_assertions)]
    debugger: debug::Debugger,
}

impl<H: Host> Machine<H> {
    /// A machine with no scripts.
    pub const fn new() -> Self {
        Self {
            newcomers: 0,
            disordered: false,
            frozen: 0,
            lowest_free: 0,
            offered: 0,
            started: 0,
            rate: 1.0,
            order: Vec::new(),
            statuses: [status::FREE; _],
            late_count: 0,
            late: [ScriptId::NONE; _],
            threads: [Thread::UNUSED; _],
            workspace: Workspace {
                budget: 0,
                cause: Cause::Corrupt,
                message: heapless::String::new(),
                memory: Memory::new(),
            },
            #[cfg(debug_assertions)]
            debugger: debug::Debugger::new(),
        }
    }

    /// Gives each script its turn: by priority, then by slot, then those that start meanwhile.
    #[inline]
    pub fn tick(&mut self, host: &mut H, overlays: &Overlays) {
        if self.newcomers != 0 || self.disordered {
            self.sort();
        }
        (self.offered, self.late_count) = (0, 0);
        if let Some(slot) = self.next_due() {
            self.take_turns(slot, true, host, overlays);
        }
    }

    /// Whether the script has yet to end, paused or not.
    pub fn is_alive(&self, id: ScriptId) -> bool {
        self.living(id.slot()).is_some_and(|thread| thread.id == id)
    }

    /// How many scripts are alive.
    pub fn alive(&self) -> usize {
        self.statuses
            .iter()
            .filter(|&&status| status != status::FREE)
            .count()
    }

    /// Stops the scripts whose group shares a bit with `mask`, and those that start later, until
    /// the next call. Scripts cannot resume them.
    pub fn freeze(&mut self, mask: u8) {
        self.frozen = mask;
        self.mark(status::FROZEN, |thread| Some(thread.group & mask != 0));
    }

    fn living(&self, slot: usize) -> Option<&Thread<H>> {
        (self.statuses[slot] != status::FREE).then(|| &self.threads[slot])
    }

    /// Sets or clears `bit` in each script for which `set` says which.
    fn mark(&mut self, bit: u32, set: impl Fn(&Thread<H>) -> Option<bool>) {
        for slot in 0..MAX_SCRIPTS {
            if let Some(set) = self.living(slot).and_then(&set) {
                self.set_status(slot, bit, set);
            }
        }
    }

    fn set_status(&mut self, slot: usize, bit: u32, set: bool) {
        self.statuses[slot] = self.statuses[slot] & !bit | if set { bit } else { 0 };
    }

    #[inline(never)]
    fn sort(&mut self) {
        self.order
            .retain(|&key| self.statuses[usize::from(key) % MAX_SCRIPTS] & status::UNLISTED == 0);
        for slot in 0..MAX_SCRIPTS {
            if self.newcomers == 0 {
                break;
            }
            if self.statuses[slot] & status::UNLISTED != 0
                && let Some(thread) = self.living(slot)
            {
                self.order
                    .extend([u16::from_be_bytes([thread.priority, slot as u8])]);
                self.statuses[slot] &= !status::UNLISTED;
                self.newcomers -= 1;
            }
        }
        self.order.sort_unstable();
        self.disordered = false;
    }

    /// The next script that may have a turn in this tick. Those that sleep are counted down on the way.
    #[inline(always)]
    fn next_due(&mut self) -> Option<usize> {
        let mut offered = usize::from(self.offered);
        let mut is_due = |slot: usize, ignored: u32| {
            let status = &mut self.statuses[slot];
            let bits = *status & !ignored;
            if bits.wrapping_sub(1) < status::SLEEP {
                *status -= 1;
                return false;
            }
            bits & (status::STOPPED | status::UNLISTED) == 0
        };
        let slot = 'found: {
            while let Some(&key) = self.order.get(offered) {
                offered += 1;
                if is_due(usize::from(key) % MAX_SCRIPTS, 0) {
                    break 'found usize::from(key) % MAX_SCRIPTS;
                }
            }
            loop {
                let id = *self.late[..usize::from(self.late_count).min(MAX_LATE)]
                    .get(offered - self.order.len())?;
                offered += 1;
                if self.threads[id.slot()].id == id && is_due(id.slot(), status::UNLISTED) {
                    break id.slot();
                }
            }
        };
        self.offered = offered as u16;
        Some(slot)
    }

    /// Adds a script's time scale to what it is owed, and gives it each whole turn.
    #[cold]
    #[inline(never)]
    fn take_scaled_turns(&mut self, slot: usize, host: &mut H, overlays: &Overlays) {
        let Thread {
            id,
            time: [scale, _],
            ..
        } = self.threads[slot];
        self.threads[slot].time[1] += scale;
        while self.statuses[slot] & (status::WAITING | status::HALTED) == 0
            && self.threads[slot].id == id
            && self.threads[slot].time[1] >= 1.0
        {
            self.threads[slot].time[1] -= 1.0;
            if self.statuses[slot] & status::SLEEP != 0 {
                self.statuses[slot] -= 1;
            } else {
                self.take_turns(slot, false, host, overlays);
            }
        }
    }

    /// Gives the script in `slot` one turn, or with `all` its turns and the rest of the tick's. It
    /// is one function so that the CPU's registers are saved once a tick, not once a turn.
    #[inline(never)]
    fn take_turns(&mut self, mut slot: usize, all: bool, host: &mut H, overlays: &Overlays) {
        loop {
            slot %= MAX_SCRIPTS;
            if self.statuses[slot] & status::SCALED != 0 && all {
                self.take_scaled_turns(slot, host, overlays);
            } else {
                self.workspace.budget = STEP_BUDGET as i32;
                while self.run(slot, host, overlays) {}
            }
            let Some(next) = all.then(|| self.next_due()).flatten() else {
                return;
            };
            slot = next;
        }
    }

    /// Runs a script until it needs the scheduler, serves it, and says whether its turn goes on.
    #[inline(always)]
    fn run(&mut self, slot: usize, host: &mut H, overlays: &Overlays) -> bool {
        let thread = &mut self.threads[slot];
        let Some(program) = thread.program.get(overlays) else {
            return self.fail(slot, Cause::OverlayGone, host, overlays);
        };
        #[cfg(debug_assertions)]
        let halts_at = |thread: &Thread<H>, position| self.debugger.halts(thread, position);
        #[cfg(not(debug_assertions))]
        let halts_at = |_: &Thread<H>, _| false;
        match interpreter::run(thread, program, host, &mut self.workspace, halts_at) {
            Exit::Sleep(turns) => {
                self.statuses[slot] |= turns;
                false
            }
            Exit::Request(instruction) => self.serve(slot, instruction, host, overlays),
            Exit::Fault => self.fail_for_cause(slot, host, overlays),
        }
    }
}

impl<H: Host> Default for Machine<H> {
    fn default() -> Self {
        Self::new()
    }
}

/// Between ticks, the order of turns follows from the slots.
impl<H: Host> Hash for Machine<H> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        (
            self.started,
            self.frozen,
            self.rate.to_bits(),
            &self.workspace.memory,
        )
            .hash(state);
        for slot in 0..MAX_SCRIPTS {
            self.living(slot)
                .map(|thread| (self.statuses[slot], thread))
                .hash(state);
        }
    }
}
