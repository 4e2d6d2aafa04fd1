//! The instructions that reach beyond the script that runs them.

use super::{MAX_SCRIPTS, MAX_TIME_SCALE, Machine, ScriptId, Start, status};
use crate::bytecode::{Form, Instruction, Op, frame};
use crate::script::Program;
use crate::thread::{Arguments, Thread, Tie};
use crate::{Cause, Host, Overlays, Resident, Source, StartError};

const RETURN: u8 = Op::Return.code(Form::Register);
const EXEC: u8 = Op::Exec.code(Form::Register);
const EXEC_WAIT: u8 = Op::ExecWait.code(Form::Register);
const EXEC_ASK: u8 = Op::ExecAsk.code(Form::Register);
const THREAD: u8 = Op::Thread.code(Form::Register);
const CHILD_THREAD: u8 = Op::ChildThread.code(Form::Register);

/// Whether the script's turn goes on.
type Served = Result<bool, Cause>;

impl<H: Host> Machine<H> {
    /// Carries out `it` for the script in `slot`, and says whether its turn goes on.
    #[inline(always)]
    pub(super) fn serve(
        &mut self,
        slot: usize,
        it: Instruction,
        host: &mut H,
        overlays: &Overlays,
    ) -> bool {
        let slot = slot % MAX_SCRIPTS;
        let served = match it.code() {
            RETURN => {
                self.answer(slot, it);
                self.finish(slot, host, overlays);
                return false;
            }
            EXEC => self.exec(slot, it, Tie::Free, overlays),
            EXEC_WAIT | EXEC_ASK => self.exec(
                slot,
                it,
                if it.code() == EXEC_ASK {
                    Tie::Asked
                } else {
                    Tie::Awaited
                },
                overlays,
            ),
            THREAD | CHILD_THREAD => self.thread(
                slot,
                it,
                if it.code() == THREAD {
                    Tie::Free
                } else {
                    Tie::Child
                },
            ),
            _ => self.control(slot, it, host, overlays),
        };
        served.unwrap_or_else(|cause| self.fail(slot, cause, host, overlays))
    }

    /// Gives the results of a `Return` to the parent, if it asked for them.
    #[inline(always)]
    fn answer(&mut self, slot: usize, it: Instruction) {
        let Some(Thread {
            tie: Tie::Asked,
            parent,
            ..
        }) = self.threads[slot]
        else {
            return;
        };
        if it.a() != 0
            && let Some((child, parent)) = self.pair(slot, parent.slot())
        {
            for result in 0..it.a().into() {
                *parent.registers.indexed(child.answer_to, result) =
                    *child.registers.indexed(it.b(), result);
            }
            child.tie = Tie::Awaited;
        }
    }

    #[inline(always)]
    fn exec(&mut self, slot: usize, it: Instruction, tie: Tie, overlays: &Overlays) -> Served {
        let thread = self.threads[slot].as_ref().ok_or(Cause::Corrupt)?;
        let own = thread.program.get(overlays).ok_or(Cause::OverlayGone)?;
        let program = own.script(it.a().into()).ok_or(Cause::Corrupt)?;
        let words = own
            .words
            .get(thread.position.into()..)
            .and_then(|rest| rest.get(..it.b().into()));
        let mut arguments = Arguments::new(words.ok_or(Cause::Corrupt)?);
        let (parent, child) = self.spawn(
            slot,
            thread.program.beside(program),
            program.source,
            tie,
            tie != Tie::Free,
        )?;
        if program.is_classic {
            child.registers.0[..frame::SIZE.into()].fill(0);
        }
        for register in &mut child.registers.0 {
            let Some(argument) = arguments.next(&mut parent.registers) else {
                break;
            };
            *register = argument;
        }
        parent.position += u16::from(it.b());
        child.answer_to = it.d();
        if tie == Tie::Free {
            *parent.registers.at(it.d()) = child.id.0;
        }
        Ok(tie == Tie::Free)
    }

    #[inline(always)]
    fn thread(&mut self, slot: usize, it: Instruction, tie: Tie) -> Served {
        let Thread {
            program, source, ..
        } = *self.threads[slot].as_ref().ok_or(Cause::Corrupt)?;
        let (parent, child) = self.spawn(slot, program, source, tie, true)?;
        // Counting in the instruction's own units keeps this short copy from becoming a `memcpy`.
        for register in (0..it.b()).step_by(4) {
            *child.registers.at(register) = *parent.registers.at(register);
        }
        child.position = core::mem::replace(&mut parent.position, it.n());
        *parent.registers.at(it.b()) = child.id.0;
        Ok(true)
    }

    /// Starts a script for the one in `slot`, and gives both. With `late`, it runs in this tick.
    #[inline(always)]
    fn spawn(
        &mut self,
        slot: usize,
        program: Resident<Program<H>>,
        source: Source,
        tie: Tie,
        late: bool,
    ) -> Result<(&mut Thread<H>, &mut Thread<H>), Cause> {
        let Thread {
            mut priority,
            group,
            owner,
            ..
        } = *self.threads[slot].as_ref().ok_or(Cause::Corrupt)?;
        if self.late.is_full() {
            return Err(StartError::TooManyStarts.into());
        }
        let free = self.free_slot()?;
        if !matches!(tie, Tie::Free | Tie::Child) {
            // It ends after its parent's turn, so the parent resumes in the following tick.
            priority = priority.saturating_add(1);
            self.statuses[slot] |= status::WAITING;
        }
        let id = self
            .occupy(
                free,
                program,
                source,
                Start {
                    priority,
                    group,
                    owner,
                },
            )
            .id;
        if late {
            self.late.push(id).map_err(|_| StartError::TooManyStarts)?;
        }
        let (parent, child) = self.pair(slot, free).ok_or(Cause::Corrupt)?;
        (child.parent, child.tie) = (parent.id, tie);
        (child.starter, child.started_at) = (parent.source, parent.position.wrapping_sub(1));
        parent.children += u8::from(tie != Tie::Free);
        Ok((parent, child))
    }

    #[inline(never)]
    fn control(
        &mut self,
        slot: usize,
        it: Instruction,
        host: &mut H,
        overlays: &Overlays,
    ) -> Served {
        let thread = self.threads[slot].as_mut().ok_or(Cause::Corrupt)?;
        let (own, children, word) = (thread.id, thread.children, *thread.registers.at(it.b()));
        let id = ScriptId(word);
        let byte = u8::try_from(word).map_err(|_| Cause::NotAByte(word as i32));
        match Op::decode(it.code()).ok_or(Cause::Corrupt)?.0 {
            Op::ExecFrame => return self.exec_frame(slot, it, word, Tie::Free, overlays),
            Op::ExecWaitFrame => return self.exec_frame(slot, it, word, Tie::Framed, overlays),
            Op::Address => {
                let program = thread.program.get(overlays).ok_or(Cause::OverlayGone)?;
                let link = program.link(it.a().into()).ok_or(Cause::Corrupt)?;
                *thread.registers.at(it.b()) =
                    self.workspace
                        .memory
                        .address(link, thread.program, overlays)?;
            }
            Op::Jump => self.jump(slot, word, overlays)?,
            Op::KillThread => {
                self.kill(id, host, overlays);
                return Ok(self.is_alive(own));
            }
            Op::IsThreadRunning => {
                let alive = self.is_alive(id);
                *self.threads[slot]
                    .as_mut()
                    .ok_or(Cause::Corrupt)?
                    .registers
                    .at(it.d()) = alive.into();
            }
            op @ (Op::SuspendThread | Op::ResumeThread) => {
                self.suspend_tree(id, op == Op::SuspendThread)
            }
            op @ (Op::SuspendGroup | Op::ResumeGroup | Op::SuspendOthers | Op::ResumeOthers) => {
                let spared = matches!(op, Op::SuspendOthers | Op::ResumeOthers).then_some(own);
                let suspend = matches!(op, Op::SuspendGroup | Op::SuspendOthers);
                let chosen = |thread: &Thread<H>| {
                    u32::from(thread.group) & word != 0 && Some(thread.id) != spared
                };
                self.mark(status::GROUP_SUSPENDED, |thread| {
                    chosen(thread).then_some(suspend)
                });
            }
            Op::SetPriority => {
                thread.priority = byte?;
                if let Some(key) = self
                    .order
                    .iter_mut()
                    .find(|key| usize::from(**key) % MAX_SCRIPTS == slot)
                {
                    *key = u16::from_be_bytes([thread.priority, slot as u8]);
                    self.disordered = true;
                }
            }
            Op::SetGroup => thread.group = byte?,
            Op::SetTimescale => {
                self.set_time_scale(slot, time_scale(f32::from_bits(word) * self.rate)?, false)
            }
            Op::SetGlobalRate => self.rate = time_scale(f32::from_bits(word))?,
            Op::AwaitThread if id == own => return Err(Cause::AwaitsItself),
            Op::AwaitThread => return Ok(self.repeat_while(slot, self.is_alive(id))),
            Op::AwaitChildren => return Ok(self.repeat_while(slot, children != 0)),
            #[cfg(debug_assertions)]
            Op::BreakPoint => return Ok(self.halt(slot)),
            #[cfg(not(debug_assertions))]
            Op::BreakPoint => {}
            _ => return Err(Cause::Corrupt),
        }
        Ok(true)
    }

    /// If `waiting`, ends the turn so that the next one starts with the same instruction.
    fn repeat_while(&mut self, slot: usize, waiting: bool) -> bool {
        if waiting && let Some(thread) = &mut self.threads[slot] {
            thread.position -= 1;
        }
        !waiting
    }

    fn exec_frame(
        &mut self,
        slot: usize,
        it: Instruction,
        pointer: u32,
        tie: Tie,
        overlays: &Overlays,
    ) -> Served {
        let program = self.workspace.memory.script(pointer)?;
        let source = program.get(overlays).ok_or(StartError::OverlayGone)?.source;
        let (parent, child) = self.spawn(slot, program, source, tie, tie != Tie::Free)?;
        let (inherited, own) =
            child.registers.0[..frame::SIZE.into()].split_at_mut(frame::BUFFER.into());
        inherited.copy_from_slice(&parent.registers.0[..inherited.len()]);
        own.fill(0);
        *parent.registers.at(it.d()) = child.id.0;
        Ok(tie == Tie::Free)
    }

    fn jump(&mut self, slot: usize, pointer: u32, overlays: &Overlays) -> Result<(), Cause> {
        if !self.workspace.spend() {
            return Err(Cause::NeverYields);
        }
        let program = self.workspace.memory.script(pointer)?;
        let source = program.get(overlays).ok_or(StartError::OverlayGone)?.source;
        let thread = self.threads[slot].as_mut().ok_or(Cause::Corrupt)?;
        (thread.program, thread.source, thread.position) = (program, source, 0);
        self.set_time_scale(slot, self.rate, true);
        Ok(())
    }

    fn set_time_scale(&mut self, slot: usize, scale: f32, afresh: bool) {
        let Some(thread) = &mut self.threads[slot] else {
            return;
        };
        let keeps_owed = !afresh && self.statuses[slot] & status::SCALED != 0;
        thread.time = [scale, if keeps_owed { thread.time[1] } else { 0.0 }];
        let scaled = thread.time != [1.0, 0.0];
        self.set_status(slot, status::SCALED, scaled);
    }

    /// Suspends or resumes a script, and all that would end with it.
    fn suspend_tree(&mut self, id: ScriptId, suspend: bool) {
        if !self.is_alive(id) {
            return;
        }
        self.set_status(id.slot(), status::SUSPENDED, suspend);
        for slot in 0..MAX_SCRIPTS {
            if let Some(child) = self
                .living(slot)
                .filter(|child| child.parent == id && child.tie != Tie::Free)
            {
                self.suspend_tree(child.id, suspend);
            }
        }
    }
}

fn time_scale(scale: f32) -> Result<f32, Cause> {
    let scale = Some(scale)
        .filter(|scale| (0.0..=MAX_TIME_SCALE).contains(scale))
        .ok_or(Cause::BadTimeScale)?;
    // The console flushes a denormal product to zero.
    Ok(if scale.is_normal() { scale } else { 0.0 })
}
