//! Runs one script until it needs the scheduler.

use core::hint::cold_path;

use crate::bytecode::{Form, Instruction, Op};
use crate::classic::Memory;
use crate::fault::Message;
use crate::script::Program;
use crate::thread::Thread;
use crate::uncommon::uncommon;
use crate::value::to_word;
use crate::words::Cursor;
use crate::{Cause, Frame, Host, Step, Ticks, Value};

/// Why the interpreter has stopped. The script's position is where it carries on.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    /// It leaves out this many turns.
    Sleep(u32),
    /// The scheduler must carry out this instruction.
    Request(Instruction),
    /// The cause is in [`Workspace::cause`].
    Fault,
}

/// What all of a machine's scripts use in their turns.
#[repr(C)]
pub(crate) struct Workspace<H: 'static> {
    /// What is left of the turn's [`STEP_BUDGET`](crate::STEP_BUDGET).
    pub budget: i32,
    pub cause: Cause,
    pub message: Message,
    pub memory: Memory<H>,
}

impl<H> Workspace<H> {
    /// Whether the budget had another step.
    #[inline(always)]
    pub fn spend(&mut self) -> bool {
        self.budget -= 1;
        self.budget >= 0
    }
}

/// One turn of one script. All of this stays in the CPU's own registers.
struct Interpreter<'a, H: 'static> {
    thread: &'a mut Thread<H>,
    program: &'a Program<H>,
    host: &'a mut H,
    workspace: &'a mut Workspace<H>,
    cursor: Cursor<'a>,
    /// Set by the step that ends the turn.
    exit: Exit,
}

/// Runs `thread`, whose program this is. `halts_at` is asked before each instruction.
#[inline(always)]
pub(crate) fn run<H: Host>(
    thread: &mut Thread<H>,
    program: &Program<H>,
    host: &mut H,
    workspace: &mut Workspace<H>,
    mut halts_at: impl FnMut(&Thread<H>, u16) -> bool,
) -> Exit {
    // SAFETY: a thread's position is zero, or one that this program gave or was left at. Each step
    // reads exactly its instruction's words, so the cursor then stays on instructions.
    let cursor = unsafe { program.words.at(thread.position) };
    let mut this = Interpreter {
        thread,
        program,
        host,
        workspace,
        cursor,
        exit: Exit::Fault,
    };
    loop {
        if halts_at(this.thread, this.cursor.position()) {
            this.request(Op::BreakPoint);
            break;
        }
        let it = Instruction(this.cursor.word());
        // An arm for every byte leaves no range to check, and each decodes only what it uses.
        let carries_on = seq_macro::seq!(CODE in 0..=255 {
            match it.code() {
                #(CODE => match const { Op::decode(CODE) } {
                    Some(_) => this.step::<CODE>(it),
                    None => this.fault(Cause::Corrupt),
                },)*
            }
        });
        if !carries_on {
            break;
        }
    }
    this.thread.position = this.cursor.position();
    this.exit
}

/// Each function says whether the turn carries on. A plain `bool` is what lets the compiler jump
/// straight from each instruction to the next.
impl<H: Host> Interpreter<'_, H> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<const CODE: u8>(&mut self, it: Instruction) -> bool {
        let registers = &mut self.thread.registers;
        let b = match const { decoded(CODE).1 } {
            Form::Register => *registers.at(it.b()),
            Form::Small => it.b() as i8 as u32,
            Form::Wide => self.cursor.word(),
        };
        let a = *registers.at(it.a());
        let (int_a, int_b) = (a as i32, b as i32);
        let (float_a, float_b) = (f32::from_bits(a), f32::from_bits(b));

        match const { decoded(CODE).0 } {
            Op::Set => self.set(it.d(), int_b),
            Op::Add => self.set(it.d(), int_a.wrapping_add(int_b)),
            Op::Sub => self.set(it.d(), int_a.wrapping_sub(int_b)),
            Op::Mul => self.set(it.d(), int_a.wrapping_mul(int_b)),
            Op::Div | Op::Mod if b == 0 => self.fault(Cause::DivisionByZero),
            Op::Div => self.set(it.d(), int_a.wrapping_div(int_b)),
            Op::Mod => self.set(it.d(), int_a.wrapping_rem(int_b)),
            Op::BitwiseAnd => self.set(it.d(), int_a & int_b),
            Op::BitwiseOr => self.set(it.d(), int_a | int_b),
            Op::BitwiseXor => self.set(it.d(), int_a ^ int_b),
            Op::ShiftLeft | Op::ShiftRight if b >= i32::BITS => self.fault(Cause::BadShift(int_b)),
            Op::ShiftLeft => self.set(it.d(), int_a << b),
            Op::ShiftRight => self.set(it.d(), int_a >> b),
            Op::SetEq => self.set(it.d(), a == b),
            Op::SetNe => self.set(it.d(), a != b),
            Op::AddF => self.set(it.d(), float_a + float_b),
            Op::SubF => self.set(it.d(), float_a - float_b),
            Op::MulF => self.set(it.d(), float_a * float_b),
            Op::DivF | Op::ModF if b << 1 == 0 => self.fault(Cause::DivisionByZero),
            Op::DivF => self.set(it.d(), float_a / float_b),
            Op::ModF => self.set(it.d(), float_a % float_b),
            Op::ToFloat => self.set(it.d(), int_b as f32),
            Op::ToInt => self.set(it.d(), float_b as i32),
            Op::Ticks => self.set_duration(it.d(), Ticks::from_count(int_b)),
            Op::Secs => self.set_duration(it.d(), Ticks::from_seconds(float_b, H::TICK_RATE)),

            Op::IfEq => self.branch(it, a == b),
            Op::IfNe => self.branch(it, a != b),
            Op::IfLt => self.branch(it, int_a < int_b),
            Op::IfGe => self.branch(it, int_a >= int_b),
            Op::IfGt => self.branch(it, int_a > int_b),
            Op::IfLe => self.branch(it, int_a <= int_b),
            Op::IfFlag => self.branch(it, a & b != 0),
            Op::IfNotFlag => self.branch(it, a & b == 0),
            Op::IfEqF => self.branch(it, float_a == float_b),
            Op::IfNeF => self.branch(it, float_a != float_b),
            Op::IfLtF => self.branch(it, float_a < float_b),
            Op::IfGeF => self.branch(it, float_a >= float_b),
            Op::IfGtF => self.branch(it, float_a > float_b),
            Op::IfLeF => self.branch(it, float_a <= float_b),

            Op::Load => self.load(it.b(), it.n()),
            Op::LoadAt => self.load(it.d(), b as u16),
            Op::Store => self.store(it.n(), b),
            Op::StoreAt => {
                let value = *registers.at(it.d());
                self.store(b as u16, value)
            }
            Op::AddTo => {
                let sum = self.host.variables().load(it.n()).wrapping_add(b);
                self.store(it.n(), sum)
            }
            Op::AddToF => {
                match to_word(f32::from_bits(self.host.variables().load(it.n())) + float_b) {
                    Some(sum) => self.store(it.n(), sum),
                    None => self.fault(Cause::FloatOutOfRange),
                }
            }
            Op::Bound => {
                b < it.n().into()
                    || self.fault(Cause::OutOfBounds {
                        index: int_b,
                        len: it.n(),
                    })
            }
            Op::Peek => {
                *registers.at(it.d()) = *registers.indexed(it.a(), b);
                true
            }
            Op::Poke => {
                *registers.indexed(it.a(), b) = *registers.at(it.d());
                true
            }

            Op::Goto if it.n() < self.cursor.position() => self.go_back(it.n()),
            Op::Goto => self.go_to(it.n()),
            Op::EndLoop => {
                *registers.at(it.b()) = b.wrapping_sub(1);
                int_b <= 1 || self.go_back(it.n())
            }
            Op::Next => {
                let [counter, end, ..] = registers.from(it.b());
                *counter = b.wrapping_add(1);
                *counter as i32 >= *end as i32 || self.go_back(it.n())
            }
            Op::Switch => match self
                .cursor
                .words(usize::from(it.n()) / 2)
                .get(b as usize / 2)
            {
                Some(pair) => self.go_to((pair >> (b % 2 * 16)) as u16),
                None => true,
            },
            Op::Wait if b.wrapping_sub(1) < Ticks::MAX.0 => self.stop(Exit::Sleep(b - 1)),
            Op::Wait => b == 0 || self.fault(Cause::BadDuration),
            Op::WaitGoto => self.go_to(it.n()) & self.stop(Exit::Sleep(it.b().into())),
            Op::Call => {
                let step = self.call(it);
                step == Step::Done
                    || self.after_call(step, self.cursor.position() - u16::from(it.b()) - 1)
            }
            Op::Poll => {
                let again = self.cursor.word() as u16;
                let step = self.call(it);
                step == Step::Done || self.after_call(step, again)
            }
            Op::Element
            | Op::Lerp
            | Op::Finally
            | Op::NoLabel
            | Op::Get
            | Op::GetF
            | Op::GetAny
            | Op::Put
            | Op::PutF
            | Op::PutAny
            | Op::MallocArray
            | Op::DebugLog
            | Op::DebugPrintVar => {
                uncommon(it, self.thread, self.program, self.host, self.workspace)
                    || self.stop(Exit::Fault)
            }
            _ => self.stop(Exit::Request(it)),
        }
    }

    #[inline(always)]
    fn stop(&mut self, exit: Exit) -> bool {
        self.exit = exit;
        false
    }

    #[inline(always)]
    fn request(&mut self, op: Op) -> bool {
        self.stop(Exit::Request(Instruction::new(op, Form::Register, 0, 0, 0)))
    }

    #[inline(always)]
    fn fault(&mut self, cause: Cause) -> bool {
        cold_path();
        self.workspace.cause = cause;
        self.stop(Exit::Fault)
    }

    #[inline(always)]
    fn set(&mut self, register: u8, value: impl Value) -> bool {
        let Some(word) = to_word(value) else {
            return self.fault(Cause::FloatOutOfRange);
        };
        *self.thread.registers.at(register) = word;
        true
    }

    #[inline(always)]
    fn set_duration(&mut self, register: u8, ticks: Option<Ticks>) -> bool {
        match ticks {
            Some(ticks) => self.set(register, ticks),
            None => self.fault(Cause::BadDuration),
        }
    }

    #[inline(always)]
    fn load(&mut self, register: u8, variable: u16) -> bool {
        *self.thread.registers.at(register) = self.host.variables().load(variable);
        true
    }

    #[inline(always)]
    fn store(&mut self, variable: u16, word: u32) -> bool {
        self.host.variables().store(variable, word) || self.fault(Cause::DoesNotFit(word as i32))
    }

    #[inline(always)]
    fn go_to(&mut self, position: u16) -> bool {
        // SAFETY: the position is one that this program gave.
        self.cursor = unsafe { self.program.words.at(position) };
        true
    }

    #[inline(always)]
    fn spend(&mut self) -> bool {
        self.workspace.spend() || self.fault(Cause::NeverYields)
    }

    #[inline(always)]
    fn go_back(&mut self, position: u16) -> bool {
        self.spend() && self.go_to(position)
    }

    #[inline(always)]
    fn branch(&mut self, it: Instruction, taken: bool) -> bool {
        if taken {
            // SAFETY: the distance is one that this program gave.
            unsafe { self.cursor.skip(it.d()) };
        }
        true
    }

    #[inline(always)]
    fn call(&mut self, it: Instruction) -> Step {
        let operands = self.cursor.operands(it);
        let Some(native) = self.program.natives.get(usize::from(it.a())) else {
            return Step::BadArgument;
        };
        native(
            self.host,
            Frame {
                thread: self.thread,
                message: &mut self.workspace.message,
            },
            operands,
        )
    }

    /// If the native has blocked, the script goes back to `again`.
    #[inline(always)]
    fn after_call(&mut self, step: Step, again: u16) -> bool {
        cold_path();
        match step {
            Step::Done => true,
            Step::Yield => self.stop(Exit::Sleep(0)),
            Step::Block => self.go_to(again) & self.stop(Exit::Sleep(0)),
            Step::Repeat => self.go_back(again),
            Step::Finish => self.request(Op::Return),
            Step::Failed => self.fault(Cause::Native),
            Step::BadArgument => self.fault(Cause::BadArgument),
            Step::BadResult => self.fault(Cause::FloatOutOfRange),
        }
    }
}

/// What a code stands for. No instruction has the others.
const fn decoded(code: u8) -> (Op, Form) {
    match Op::decode(code) {
        Some(decoded) => decoded,
        None => (Op::NoLabel, Form::Register),
    }
}
