//! Runs one script until it needs the scheduler.

mod step;
mod uncommon;

use crate::bytecode::{Encoding, Instruction, Op, Place, frame};
use crate::classic::Memory;
use crate::native::Exchange;
use crate::script::Program;
use crate::thread::{Thread, Tie};
use crate::words::Cursor;
use crate::{Cause, Host, Step};
use uncommon::{is_uncommon, uncommon};

/// Why the interpreter has stopped. The script's position is where it carries on.
#[derive(Clone, Copy)]
pub(crate) enum Exit<'a> {
    /// It leaves out this many turns.
    Sleep(u32),
    /// A native is not simply done. To call it again, the script goes back so many words.
    Native(Step, u16),
    Return(Instruction),
    /// It starts a script with these arguments.
    Exec(Instruction, Tie, &'a [u32]),
    /// It starts a thread with a copy of the registers before this one.
    Thread(Instruction, Tie, u8),
    /// The scheduler must carry out this instruction.
    Control(Instruction),
    /// The cause is in [`Workspace::cause`].
    Fault,
}

/// What all of a machine's scripts use in their turns.
#[repr(C)]
pub(crate) struct Workspace<H: 'static> {
    pub exchange: Exchange,
    pub cause: Cause,
    pub memory: Memory<H>,
}

/// One turn of one script. All of this stays in the CPU's own registers.
struct Interpreter<'a, 'p, H: 'static> {
    thread: &'a mut Thread<H>,
    host: &'a mut H,
    workspace: &'a mut Workspace<H>,
    /// What is left of the turn's [`STEP_BUDGET`](crate::STEP_BUDGET).
    budget: &'a mut i32,
    cursor: Cursor<'p, H>,
    /// Set by the step that ends the turn.
    exit: Exit<'p>,
}

/// Runs `thread`, whose program this is. `halts_at` is asked before each instruction.
#[inline(always)]
pub(crate) fn run<'p, H: Host>(
    thread: &mut Thread<H>,
    program: &'p Program<H>,
    host: &mut H,
    workspace: &mut Workspace<H>,
    budget: &mut i32,
    mut halts_at: impl FnMut(&Thread<H>, u16) -> bool,
) -> Exit<'p> {
    // SAFETY: a thread's position is zero, or one that this program gave or was left at. Each step
    // reads exactly its instruction's words, so the cursor then stays on instructions.
    let cursor = unsafe { program.code.at(thread.position) };
    let mut this = Interpreter {
        thread,
        host,
        workspace,
        budget,
        cursor,
        exit: Exit::Fault,
    };
    loop {
        if halts_at(this.thread, this.cursor.position()) {
            this.stop(Exit::Control(Instruction::new(Op::BreakPoint, 0, 0, 0)));
            break;
        }
        let it = Instruction(this.cursor.peek());
        // Most arms want this, and the jump to them has an idle slot for it.
        let a = usize::from(it.a() & !3);
        // An arm for every byte leaves no range to check, and each decodes only what it uses.
        let carries_on = 'step: {
            seq_macro::seq!(CODE in 0..=255 {
                match it.code() {
                    #(CODE => if const { !is_uncommon(decoded(CODE).op) } && stays_local::<CODE>(it) {
                        break 'step this.step::<CODE>(it, a);
                    },)*
                }
            });
            this.cursor.word();
            uncommon(it, this.thread, program, this.host, this.workspace) || this.stop(Exit::Fault)
        };
        if !carries_on {
            break;
        }
    }
    this.thread.position = this.cursor.position();
    this.exit
}

/// Of the classic variables, only `LVar0` and its like are common enough for the loop to reach.
#[inline(always)]
fn stays_local<const CODE: u8>(it: Instruction) -> bool {
    let is_access = const { matches!(decoded(CODE).op, Op::Get | Op::GetF | Op::Put | Op::PutF) };
    !is_access || it.n() < Place::LocalVar.encode(frame::LOCALS.into())
}

/// What a code stands for. The codes that no instruction has are reported as corrupt.
const fn decoded(code: u8) -> Encoding {
    match Encoding::of(code) {
        Some(decoded) => decoded,
        None => decoded(Op::Gone as u8),
    }
}
