//! The table of running scripts, and the order in which they take turns.

use core::hash::{Hash, Hasher};

use heapless::Vec;

use crate::interpreter::{Child, Kind, Request, Turn};
use crate::thread::{Registers, Thread};
use crate::{Caller, Cause, Fault, Host, Overlays, STEP_BUDGET, ScriptHandle, StartError, State};

/// Scripts that can be alive at once.
pub const MAX_SCRIPTS: usize = 128;

/// Turns that one tick can hold, those of scripts that start and end within it included.
const MAX_TURNS: usize = 4 * MAX_SCRIPTS;

/// One run of a script: its slot, and a generation that makes a stale one harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScriptId(u32);

impl ScriptId {
    const NONE: Self = Self(0);

    fn slot(self) -> usize {
        self.0 as usize % MAX_SCRIPTS
    }
}

/// How to schedule a script. What it starts inherits both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Start {
    /// Lower numbers run earlier in a tick.
    pub priority: u8,
    /// The bits by which [`Machine::suspend`] can pause it.
    pub group: u8,
}

/// What the scheduler knows of a script. It is apart from [`Thread`], so that passing over a
/// sleeping script touches one cache line.
#[derive(Clone, Copy, Hash)]
#[repr(align(16))]
struct Slot {
    id: ScriptId,
    /// The script that is waiting for this one to end.
    waiter: ScriptId,
    /// Turns to leave out.
    sleep: u32,
    start: Start,
    /// The bits of its group that are suspended.
    paused: u8,
    /// Whether it is waiting for a script to end.
    waiting: bool,
}

impl Slot {
    const FREE: Self = Self {
        id: ScriptId::NONE,
        waiter: ScriptId::NONE,
        sleep: 0,
        start: Start {
            priority: 0,
            group: 0,
        },
        paused: 0,
        waiting: false,
    };
}

/// Runs up to [`MAX_SCRIPTS`] scripts, each for one turn a tick.
pub struct Machine<H: 'static> {
    /// Counts starts, to give each its generation.
    started: u32,
    /// A bit for each slot in use.
    taken: u128,
    /// A bit for each slot whose script has yet to join `order`.
    pending: u128,
    /// Whether scripts have started or ended since `order` was sorted.
    disordered: bool,
    order: Vec<ScriptId, MAX_TURNS>,
    slots: [Slot; MAX_SCRIPTS],
    /// A free slot keeps the remains of its last script.
    threads: [Option<Thread<H>>; MAX_SCRIPTS],
    arguments: Registers,
}

impl<H: Host> Machine<H> {
    /// A machine with no scripts.
    pub const fn new() -> Self {
        Self {
            started: 0,
            taken: 0,
            pending: 0,
            disordered: false,
            order: Vec::new(),
            slots: [Slot::FREE; MAX_SCRIPTS],
            threads: [const { None }; MAX_SCRIPTS],
            arguments: Registers::ZEROED,
        }
    }

    /// Starts a script. It first runs in the next [`tick`](Self::tick).
    pub fn start<'a, A: State>(
        &mut self,
        overlays: &'a Overlays,
        script: ScriptHandle<H, A>,
        arguments: A,
        start: Start,
    ) -> Result<ScriptId, StartError<'a>> {
        script.program(overlays).ok_or(StartError::OverlayGone)?;
        arguments.store(&mut self.arguments.0);
        let id = self.occupy(overlays, script.untyped(), 0, A::WORDS, start)?;
        self.pending |= 1 << id.slot();
        Ok(id)
    }

    /// Gives each script its turn: by priority, then by slot, then those that start meanwhile.
    pub fn tick(&mut self, host: &mut H, overlays: &Overlays) {
        if self.disordered {
            self.sort();
        }
        let mut next = 0;
        while let Some(&id) = self.order.get(next) {
            next += 1;
            let slot = &mut self.slots[id.slot()];
            if slot.id != id || slot.paused != 0 || slot.waiting {
                continue;
            }
            match slot.sleep.checked_sub(1) {
                Some(left) => slot.sleep = left,
                None => self.take_turn(id, host, overlays),
            }
        }
    }

    /// Whether the script has yet to end, paused or not.
    pub fn is_alive(&self, id: ScriptId) -> bool {
        self.slots[id.slot()].id == id
    }

    /// How many scripts are alive.
    pub fn alive(&self) -> usize {
        self.taken.count_ones() as usize
    }

    /// Ends every script, as when their scope goes.
    pub fn clear(&mut self) {
        for slot in 0..MAX_SCRIPTS {
            self.end(slot);
        }
    }

    /// Pauses each script whose group shares a bit with `mask`.
    pub fn suspend(&mut self, mask: u8) {
        for slot in &mut self.slots {
            slot.paused |= slot.start.group & mask;
        }
    }

    /// Lifts the bits of `mask`. A script runs again once none of its bits is suspended.
    pub fn resume(&mut self, mask: u8) {
        for slot in &mut self.slots {
            slot.paused &= !mask;
        }
    }

    fn sort(&mut self) {
        let slots = &self.slots;
        self.order.retain(|id| slots[id.slot()].id == *id);
        while self.pending != 0 {
            let id = slots[self.pending.trailing_zeros() as usize].id;
            self.pending &= self.pending - 1;
            self.order
                .push(id)
                .expect("the order has room for every slot");
        }
        self.order
            .sort_unstable_by_key(|id| (slots[id.slot()].start.priority, id.slot()));
        self.disordered = false;
    }

    #[inline(never)]
    fn take_turn(&mut self, id: ScriptId, host: &mut H, overlays: &Overlays) {
        if let Err(cause) = self.run(id, host, overlays) {
            let place = self.threads[id.slot()].as_ref().and_then(|thread| {
                Some(
                    thread
                        .script
                        .program(overlays)?
                        .source
                        .place(thread.position),
                )
            });
            host.report(&Fault { place, cause });
            self.end(id.slot());
        }
    }

    fn run<'a>(
        &mut self,
        id: ScriptId,
        host: &mut H,
        overlays: &'a Overlays,
    ) -> Result<(), Cause<'a>> {
        let slot = id.slot();
        let priority = self.slots[slot].start.priority;
        let mut budget = STEP_BUDGET;
        let mut resumed = None;
        while let Some(thread) = &mut self.threads[slot] {
            thread.position = resumed.unwrap_or(thread.position);
            if self.slots[slot].waiting {
                break;
            }
            let mut turn = Turn {
                caller: Caller { id, priority },
                program: thread.script.program(overlays).ok_or(Cause::OverlayGone)?,
                budget: &mut budget,
                arguments: &mut self.arguments,
            };
            match turn.run(thread, host)? {
                Request::Sleep(turns) => {
                    self.slots[slot].sleep = turns;
                    break;
                }
                Request::End => {
                    self.end(slot);
                    break;
                }
                Request::Start { child, resume } => {
                    self.start_child(id, child, overlays)
                        .map_err(Cause::Start)?;
                    resumed = Some(resume);
                }
            }
        }
        Ok(())
    }

    fn start_child<'a>(
        &mut self,
        parent: ScriptId,
        child: Child<H>,
        overlays: &'a Overlays,
    ) -> Result<(), StartError<'a>> {
        if child.kind != Kind::Spawned && self.order.is_full() {
            return Err(StartError::TooManyStarts);
        }
        let mut start = self.slots[parent.slot()].start;
        if child.kind == Kind::Awaited {
            // It ends after its parent's turn, so the parent resumes in the following tick.
            start.priority = start.priority.saturating_add(1);
        }
        let id = self.occupy(overlays, child.script, child.entry, child.arguments, start)?;
        if child.kind == Kind::Spawned {
            self.pending |= 1 << id.slot();
            return Ok(());
        }
        if child.kind == Kind::Awaited {
            self.slots[id.slot()].waiter = parent;
            self.slots[parent.slot()].waiting = true;
        }
        self.order.push(id).map_err(|_| StartError::TooManyStarts)
    }

    /// Puts a script in the lowest free slot, with the first `arguments` of `self.arguments`.
    fn occupy<'a>(
        &mut self,
        overlays: &'a Overlays,
        script: ScriptHandle<H>,
        position: u16,
        arguments: usize,
        start: Start,
    ) -> Result<ScriptId, StartError<'a>> {
        let slot = self.taken.trailing_ones() as usize;
        if slot == MAX_SCRIPTS {
            return Err(self.full(overlays));
        }
        self.started = self.started % (u32::MAX / MAX_SCRIPTS as u32) + 1;
        let id = ScriptId(self.started * MAX_SCRIPTS as u32 + slot as u32);
        self.taken |= 1 << slot;
        self.disordered = true;
        self.slots[slot] = Slot {
            id,
            start,
            ..Slot::FREE
        };
        let thread = self.threads[slot].get_or_insert_with(|| Thread::new(script));
        thread.restart(script, position, &self.arguments.0[..arguments]);
        Ok(id)
    }

    fn end(&mut self, slot: usize) {
        let waiter = self.slots[slot].waiter;
        if waiter != ScriptId::NONE && self.is_alive(waiter) {
            self.slots[waiter.slot()].waiting = false;
        }
        self.slots[slot] = Slot::FREE;
        self.taken &= !(1 << slot);
        self.pending &= !(1 << slot);
        self.disordered = true;
    }

    #[cold]
    fn full<'a>(&self, overlays: &'a Overlays) -> StartError<'a> {
        let names = || {
            let threads = self.threads.iter().flatten();
            threads.map(|thread| thread.script.name(overlays).unwrap_or("(unloaded)"))
        };
        let (copies, commonest) = names()
            .map(|name| (names().filter(|&other| other == name).count(), name))
            .max()
            .unwrap_or_default();
        StartError::Full { commonest, copies }
    }
}

impl<H: Host> Default for Machine<H> {
    fn default() -> Self {
        Self::new()
    }
}

/// Between ticks, the order of turns follows from the slots.
impl<H> Hash for Machine<H> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        self.started.hash(state);
        for (slot, thread) in self.slots.iter().zip(&self.threads) {
            if let Some(thread) = thread
                && slot.id != ScriptId::NONE
            {
                (slot, thread).hash(state);
            }
        }
    }
}
