//! Runs one script until it needs the scheduler.

use core::hint::cold_path;

use crate::bytecode::{Encoding, Form, Instruction, Op, Reciprocal};
use crate::classic::Memory;
use crate::native::Exchange;
use crate::script::Program;
use crate::thread::{Thread, Tie};
use crate::uncommon::uncommon;
use crate::value::{computed, to_word};
use crate::words::Cursor;
use crate::{Cause, Host, Step, Ticks};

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
    program: &'p Program<H>,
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
        program,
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
        let carries_on = seq_macro::seq!(CODE in 0..=255 {
            match it.code() {
                #(CODE => match const { Encoding::of(CODE) } {
                    Some(_) => this.step::<CODE>(it, a),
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
impl<'p, H: Host> Interpreter<'_, 'p, H> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<const CODE: u8>(&mut self, it: Instruction, at: usize) -> bool {
        self.cursor.word();
        let registers = &mut self.thread.registers;
        let b = match const { decoded(CODE).form } {
            Form::Register if const { decoded(CODE).op.counts_in_b() } => it.b().into(),
            Form::Register => *registers.at(it.b()),
            Form::Small => it.b() as i8 as u32,
            Form::Wide => self.cursor.word(),
            Form::Variable => self.host.variables().load(self.cursor.word() as u16),
        };
        let a = registers.0[at / 4];
        let d = if const { decoded(CODE).in_place } {
            at as u8
        } else {
            it.d()
        };
        let distance = it.n() as i16;
        let (int_a, int_b) = (a as i32, b as i32);
        let (float_a, float_b) = (f32::from_bits(a), f32::from_bits(b));

        match const { decoded(CODE).op } {
            Op::Set => self.set(d, b),
            Op::Add => self.set(d, a.wrapping_add(b)),
            Op::Sub => self.set(d, a.wrapping_sub(b)),
            Op::Mul => self.set(d, a.wrapping_mul(b)),
            Op::Div | Op::Mod if b == 0 => self.fault(Cause::DivisionByZero),
            Op::Div => self.set(d, int_a.wrapping_div(int_b) as u32),
            Op::Mod => self.set(d, int_a.wrapping_rem(int_b) as u32),
            op @ (Op::DivBy | Op::ModBy) => {
                let (factor, shift) = (self.cursor.word(), it.b());
                let quotient = Reciprocal { factor, shift }.divide(int_a) as u32;
                if op == Op::DivBy {
                    return self.set(d, quotient);
                }
                let divisor = self.cursor.word();
                self.set(d, a.wrapping_sub(quotient.wrapping_mul(divisor)))
            }
            Op::BitwiseAnd => self.set(d, a & b),
            Op::BitwiseOr => self.set(d, a | b),
            Op::BitwiseXor => self.set(d, a ^ b),
            Op::ShiftLeft | Op::ShiftRight if b >= i32::BITS => self.fault(Cause::BadShift(int_b)),
            Op::ShiftLeft => self.set(d, a << b),
            Op::ShiftRight => self.set(d, (int_a >> b) as u32),
            Op::SetEq => self.set(d, (a == b).into()),
            Op::SetNe => self.set(d, (a != b).into()),
            Op::AddF => self.set_float(d, float_a + float_b),
            Op::SubF => self.set_float(d, float_a - float_b),
            Op::MulF => self.set_float(d, float_a * float_b),
            Op::DivF | Op::ModF if b << 1 == 0 => self.fault(Cause::DivisionByZero),
            Op::DivF => self.set_float(d, float_a / float_b),
            Op::ToFloat => self.set(d, (int_b as f32).to_bits()),
            Op::ToInt => self.set(d, float_b as i32 as u32),
            Op::Ticks => self.set_duration(d, Ticks::from_count(int_b)),
            Op::Secs => self.set_duration(d, Ticks::from_seconds(float_b, H::TICK_RATE)),
            // This is worked out in software, which does not flush.
            Op::ModF => match to_word(float_a % float_b) {
                Some(word) => self.set(d, word),
                None => self.fault(Cause::FloatOutOfRange),
            },

            Op::IfZero => self.branch(it, b == 0),
            Op::IfNotZero => self.branch(it, b != 0),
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
                match computed(f32::from_bits(self.host.variables().load(it.n())) + float_b) {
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

            Op::Goto if distance < 0 => self.go_back(distance),
            Op::Goto => self.go(distance),
            Op::EndLoop => {
                *registers.at(it.b()) = b.wrapping_sub(1);
                int_b <= 1 || self.go_back(distance)
            }
            Op::Next => {
                let [counter, end, ..] = registers.from(it.b());
                *counter = b.wrapping_add(1);
                *counter as i32 >= *end as i32 || self.go_back(distance)
            }
            Op::Switch => match self
                .cursor
                .words(usize::from(it.n()) / 2)
                .get(b as usize / 2)
            {
                Some(pair) => self.go((pair >> (b % 2 * 16)) as i16),
                None => true,
            },
            Op::Wait if b.wrapping_sub(1) < Ticks::MAX.0 => self.stop(Exit::Sleep(b - 1)),
            Op::Wait => b == 0 || self.fault(Cause::BadDuration),
            Op::WaitGoto => self.go(distance) & self.stop(Exit::Sleep(b)),
            Op::CallNone => self.call(it, [0; 4], 1),
            Op::CallOne => {
                let len = if const { matches!(decoded(CODE).form, Form::Wide | Form::Variable) } {
                    2
                } else {
                    1
                };
                self.call(it, [b, 0, 0, 0], len)
            }
            Op::CallFour => {
                let rest = Instruction(self.cursor.word());
                let [second, third, fourth] =
                    [rest.a(), rest.d(), rest.b()].map(|field| *registers.at(field));
                self.call(it, [b, second, third, fourth], 2)
            }
            Op::Call => {
                let first = self.gather(it);
                self.call(it, first, u16::from(it.b()) + 1)
            }
            Op::Poll => {
                let back = self.cursor.word() as u16;
                let first = self.gather(it);
                self.call(it, first, back)
            }

            Op::Return => self.stop(Exit::Return(it)),
            Op::Exec => self.exec(it, Tie::Free),
            Op::ExecWait => self.exec(it, Tie::Awaited),
            Op::ExecAsk => self.exec(it, Tie::Asked),
            Op::Thread => self.thread(it, Tie::Free),
            Op::ChildThread => self.thread(it, Tie::Child),
            Op::Jump => self.spend() && self.stop(Exit::Control(it)),
            Op::Element
            | Op::Lerp
            | Op::NoLabel
            | Op::Gone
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
            _ => self.stop(Exit::Control(it)),
        }
    }

    #[inline(always)]
    fn stop(&mut self, exit: Exit<'p>) -> bool {
        self.exit = exit;
        false
    }

    #[inline(always)]
    fn exec(&mut self, it: Instruction, tie: Tie) -> bool {
        let arguments = self.cursor.words(it.b().into());
        self.stop(Exit::Exec(it, tie, arguments))
    }

    #[inline(always)]
    fn thread(&mut self, it: Instruction, tie: Tie) -> bool {
        let copied = self.cursor.word() as u8;
        self.stop(Exit::Thread(it, tie, copied))
    }

    #[inline(always)]
    fn fault(&mut self, cause: Cause) -> bool {
        cold_path();
        self.workspace.cause = cause;
        self.stop(Exit::Fault)
    }

    #[inline(always)]
    fn set(&mut self, register: u8, word: u32) -> bool {
        *self.thread.registers.at(register) = word;
        true
    }

    #[inline(always)]
    fn set_float(&mut self, register: u8, float: f32) -> bool {
        match computed(float) {
            Some(word) => self.set(register, word),
            None => self.fault(Cause::FloatOutOfRange),
        }
    }

    #[inline(always)]
    fn set_duration(&mut self, register: u8, ticks: Option<Ticks>) -> bool {
        match ticks {
            Some(ticks) => self.set(register, ticks.0),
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
    fn go(&mut self, distance: i16) -> bool {
        // SAFETY: the distance is one that this program gave.
        unsafe { self.cursor.go(distance) };
        true
    }

    #[inline(always)]
    fn spend(&mut self) -> bool {
        *self.budget -= 1;
        *self.budget >= 0 || self.fault(Cause::NeverYields)
    }

    #[inline(always)]
    fn go_back(&mut self, distance: i16) -> bool {
        self.spend() && self.go(distance)
    }

    #[inline(always)]
    fn branch(&mut self, it: Instruction, taken: bool) -> bool {
        !taken || self.go(it.d().into())
    }

    /// Leaves the arguments of the call `it` for its native, and gives the first four.
    #[inline(always)]
    fn gather(&mut self, it: Instruction) -> [u32; 4] {
        let arguments = &mut self.workspace.exchange.arguments;
        let words = self.cursor.words(it.b().into());
        self.thread
            .registers
            .gather(words, |index, word| arguments[usize::from(index)] = word);
        core::array::from_fn(|index| arguments[index])
    }

    /// If the native is to be called again, the script goes `back` so many words.
    #[inline(always)]
    fn call(
        &mut self,
        it: Instruction,
        [first, second, third, fourth]: [u32; 4],
        back: u16,
    ) -> bool {
        // SAFETY: `it` is a call.
        let native = unsafe { self.cursor.native(it.a()) };
        let step = native(
            self.host,
            self.thread,
            &mut self.workspace.exchange,
            it.0,
            first,
            second,
            third,
            fourth,
        );
        step == Step::Done || self.stop(Exit::Native(step, back))
    }
}

/// What a code stands for. No instruction has the others.
const fn decoded(code: u8) -> Encoding {
    match Encoding::of(code) {
        Some(decoded) => decoded,
        None => decoded(Op::Gone as u8),
    }
}
