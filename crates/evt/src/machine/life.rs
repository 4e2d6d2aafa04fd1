//! How scripts start and end.

use heapless::Vec;

use super::{MAX_SCRIPTS, Machine, ScriptId, Start, status};
use crate::bytecode::frame;
use crate::script::Program;
use crate::thread::{Registers, Thread, Tie};
use crate::{
    Cause, Fault, Host, Keeping, Overlays, Resident, ScriptHandle, Site, Source, StartError, State,
};

/// How many of the scripts that led to a fault it names.
const STARTERS_SHOWN: usize = 8;

impl<H: Host> Machine<H> {
    /// Starts a script. It first runs in the next [`tick`](Self::tick).
    pub fn start<A: State>(
        &mut self,
        overlays: &Overlays,
        script: ScriptHandle<H, A>,
        arguments: A,
        start: Start,
    ) -> Result<ScriptId, StartError> {
        let program = script
            .program
            .get(overlays)
            .ok_or(StartError::OverlayGone)?;
        let slot = self.free_slot()?;
        let thread = self.occupy(slot, script.program, program.source, start);
        if program.is_classic {
            thread.registers.0[..frame::SIZE.into()].fill(0);
        }
        arguments.store(&mut thread.registers.0);
        Ok(thread.id)
    }

    /// Ends a script as `return` does, if it is alive.
    pub fn kill(&mut self, id: ScriptId, host: &mut H, overlays: &Overlays) {
        if self.is_alive(id) {
            self.end_out_of_line(id.slot(), host, overlays);
        }
    }

    /// Ends every script and forgets the map's variables and arrays, as when a map or a battle is over.
    pub fn clear(&mut self, host: &mut H, overlays: &Overlays) {
        // Those that await a result are not at fault for getting none.
        self.threads
            .iter_mut()
            .flatten()
            .filter(|thread| thread.tie == Tie::Asked)
            .for_each(|thread| thread.tie = Tie::Awaited);
        for slot in 0..MAX_SCRIPTS {
            self.end_out_of_line(slot, host, overlays);
        }
        // What the `finally` blocks started has not run, and so has nothing to clean up.
        self.statuses.fill(status::FREE);
        self.order.clear();
        self.late.clear();
        (self.newcomers, self.lowest_free, self.frozen, self.rate) = (0, 0, 0, 1.0);
        self.workspace.memory.clear();
        host.variables().clear(Keeping::Map(H::LIST));
    }

    #[inline(always)]
    pub(super) fn free_slot(&self) -> Result<usize, StartError> {
        let mut slots = usize::from(self.lowest_free)..MAX_SCRIPTS;
        slots
            .find(|&slot| self.statuses[slot] == status::FREE)
            .ok_or_else(|| self.full())
    }

    /// Puts a script in a free slot, at its beginning and with no parent.
    #[inline(always)]
    pub(super) fn occupy(
        &mut self,
        slot: usize,
        program: Resident<Program<H>>,
        source: Source,
        start: Start,
    ) -> &mut Thread<H> {
        // Identities stay positive as `i32`s, for the classic commands.
        const GENERATIONS: u32 = (1 << 31) / MAX_SCRIPTS as u32;
        self.started = ((self.started + 1) % GENERATIONS).max(1);
        self.lowest_free = slot as u8 + 1;
        self.newcomers += 1;
        self.statuses[slot] = status::UNLISTED;
        if start.group & self.frozen != 0 {
            self.statuses[slot] |= status::FROZEN;
        }

        let thread = match &mut self.threads[slot] {
            Some(thread) => thread,
            unused => first_use(unused, program, source),
        };
        thread.id = ScriptId(self.started * MAX_SCRIPTS as u32 + slot as u32);
        (thread.parent, thread.tie, thread.children) = (ScriptId::NONE, Tie::Free, 0);
        (thread.priority, thread.group, thread.owner) = (start.priority, start.group, start.owner);
        (thread.program, thread.source) = (program, source);
        (thread.position, thread.finally, thread.in_call) = (0, 0, false);
        if self.rate.to_bits() != 1_f32.to_bits() {
            thread.time = [self.rate, 0.0];
            self.statuses[slot] |= status::SCALED;
        }
        thread
    }

    /// Ends the script's children, runs its `finally` block, wakes whoever awaits it, and frees it.
    #[inline(always)]
    pub(super) fn end(&mut self, slot: usize, host: &mut H, overlays: &Overlays) {
        let Some(thread) = self.threads[slot]
            .as_ref()
            .filter(|_| self.statuses[slot] & status::ENDING == 0)
        else {
            return;
        };
        if thread.children != 0 || thread.finally != 0 {
            self.clean_up(slot, host, overlays);
        }
        if self.statuses[slot] & status::UNLISTED != 0 {
            self.newcomers -= 1;
        } else {
            self.disordered = true;
        }
        self.statuses[slot] = status::FREE;
        #[cfg(debug_assertions)]
        self.debugger.forget(slot);
        self.lowest_free = self.lowest_free.min(slot as u8);

        let Some(Thread { tie, parent, .. }) = self.threads[slot] else {
            return;
        };
        if tie != Tie::Free
            && self.is_alive(parent)
            && let Some(thread) = &mut self.threads[parent.slot()]
        {
            thread.children -= 1;
            if tie != Tie::Child {
                self.statuses[parent.slot()] &= !status::WAITING;
            }
            if matches!(tie, Tie::Asked | Tie::Framed) {
                self.answer_unasked(slot, parent.slot(), host, overlays);
            }
        }
    }

    #[inline(never)]
    fn clean_up(&mut self, slot: usize, host: &mut H, overlays: &Overlays) {
        self.statuses[slot] |= status::ENDING;
        self.end_children(slot, host, overlays);
        let Some(thread) = self.threads[slot]
            .as_mut()
            .filter(|thread| thread.finally != 0)
        else {
            return;
        };
        (thread.position, thread.in_call) = (core::mem::take(&mut thread.finally), false);
        // Returning sets it again. A block that waits does not.
        let budget = self.workspace.budget;
        self.take_turns(slot, false, host, overlays);
        self.workspace.budget = budget;
        if self.threads[slot]
            .as_ref()
            .is_some_and(|thread| thread.finally == 0)
        {
            self.report(slot, Cause::FinallyWaits, host);
        }
        self.end_children(slot, host, overlays);
    }

    fn end_children(&mut self, slot: usize, host: &mut H, overlays: &Overlays) {
        let Some(Thread {
            id, children: 1.., ..
        }) = self.threads[slot]
        else {
            return;
        };
        for child in 0..MAX_SCRIPTS {
            if self
                .living(child)
                .is_some_and(|child| child.parent == id && child.tie != Tie::Free)
            {
                self.end_out_of_line(child, host, overlays);
            }
        }
    }

    #[inline(never)]
    fn end_out_of_line(&mut self, slot: usize, host: &mut H, overlays: &Overlays) {
        self.end(slot, host, overlays);
    }

    /// Gives a parent the classic frame of its child, or faults it for the results that it lacks.
    #[inline(never)]
    fn answer_unasked(&mut self, slot: usize, parent: usize, host: &mut H, overlays: &Overlays) {
        let Some((child, waiting)) = self.pair(slot, parent) else {
            return;
        };
        if child.tie == Tie::Asked {
            if self.statuses[parent] & status::ENDING == 0 {
                self.fail(parent, Cause::NoResult, host, overlays);
            }
        } else if child
            .program
            .get(overlays)
            .is_some_and(|program| program.is_classic)
        {
            let copied = ..usize::from(frame::ARRAY);
            waiting.registers.0[copied].copy_from_slice(&child.registers.0[copied]);
        }
    }

    #[inline(always)]
    pub(super) fn pair(
        &mut self,
        first: usize,
        second: usize,
    ) -> Option<(&mut Thread<H>, &mut Thread<H>)> {
        let [first, second] = self.threads.get_disjoint_mut([first, second]).ok()?;
        first.as_mut().zip(second.as_mut())
    }

    /// Reports a fault and ends the script, which therefore does not carry on.
    #[cold]
    #[inline(never)]
    pub(super) fn fail(
        &mut self,
        slot: usize,
        cause: Cause,
        host: &mut H,
        overlays: &Overlays,
    ) -> bool {
        self.report(slot, cause, host);
        self.finish(slot, host, overlays);
        false
    }

    /// Ends a script from within its own turn, which may be that of its `finally` block.
    #[inline(always)]
    pub(super) fn finish(&mut self, slot: usize, host: &mut H, overlays: &Overlays) {
        if self.statuses[slot] & status::ENDING == 0 {
            self.end(slot, host, overlays);
        } else if let Some(thread) = &mut self.threads[slot] {
            thread.finally = u16::MAX;
        }
    }

    fn report(&mut self, slot: usize, cause: Cause, host: &mut H) {
        let Some(thread) = &self.threads[slot] else {
            return;
        };
        let parent = |child: &&Thread<H>| {
            self.living(child.parent.slot())
                .filter(|parent| parent.id == child.parent)
        };
        let lineage = core::iter::successors(Some(thread), parent)
            .filter(|thread| thread.parent != ScriptId::NONE);
        let starters = lineage.map(|thread| Site {
            source: thread.starter,
            position: thread.started_at,
        });
        let starters: Vec<_, STARTERS_SHOWN> = starters.take(STARTERS_SHOWN).collect();
        host.report(&Fault {
            site: thread.site(),
            cause,
            message: &self.workspace.message,
            starters: &starters,
        });
        self.workspace.message.clear();
    }

    #[cold]
    #[inline(never)]
    fn full(&self) -> StartError {
        let sources = || self.threads.iter().flatten().map(|thread| thread.source);
        let counted =
            sources().map(|source| (sources().filter(|&other| other == source).count(), source));
        let commonest = counted.max_by_key(|&(copies, _)| copies);
        commonest.map_or(StartError::TooManyStarts, |(copies, commonest)| {
            StartError::Full {
                commonest,
                copies: copies as u8,
            }
        })
    }
}

#[cold]
#[inline(never)]
fn first_use<H>(
    slot: &mut Option<Thread<H>>,
    program: Resident<Program<H>>,
    source: Source,
) -> &mut Thread<H> {
    slot.insert(Thread {
        id: ScriptId::NONE,
        parent: ScriptId::NONE,
        source,
        starter: source,
        started_at: 0,
        finally: 0,
        owner: Default::default(),
        priority: 0,
        group: 0,
        tie: Tie::Free,
        children: 0,
        answer_to: 0,
        program,
        position: 0,
        in_call: false,
        registers: Registers([0; _]),
        state: [0; _],
        time: [1.0, 0.0],
    })
}
