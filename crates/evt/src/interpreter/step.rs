//! The instructions that the interpreter's loop carries out itself.

use core::hint::cold_path;

use super::{Exit, Interpreter, decoded};
use crate::bytecode::{Ending, Form, Instruction, Op, Reciprocal, frame};
use crate::classic::{Cell, Slot};
use crate::thread::Tie;
use crate::value::{computed, truncated};
use crate::{Cause, Host, Step, Ticks};

/// Each function says whether the turn carries on. A plain `bool` is what lets the compiler jump
/// straight from each instruction to the next.
impl<'p, H: Host> Interpreter<'_, 'p, H> {
    /// `at` is the field *a*, which the loop has decoded already.
    // Unoptimised on the host, so many inlined copies would overflow the stack.
    #[cfg_attr(any(target_arch = "mips64", not(debug_assertions)), inline(always))]
    pub fn step<const CODE: u8>(&mut self, it: Instruction, at: usize) -> bool {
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
        let d = match const { decoded(CODE).ending } {
            Ending::InPlace => at as u8,
            _ => it.d(),
        };
        let distance = it.n() as i16;
        let (int_a, int_b) = (a as i32, b as i32);
        let (float_a, float_b) = (f32::from_bits(a), f32::from_bits(b));

        match const { decoded(CODE).op } {
            Op::Set => self.set(d, b),
            Op::Add => self.end::<CODE>(d, a.wrapping_add(b)),
            Op::Sub => self.end::<CODE>(d, a.wrapping_sub(b)),
            Op::Mul => self.end::<CODE>(d, a.wrapping_mul(b)),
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
            Op::BitwiseAnd => self.end::<CODE>(d, a & b),
            Op::BitwiseOr => self.set(d, a | b),
            Op::BitwiseXor => self.set(d, a ^ b),
            Op::SetEq => self.set(d, (a == b).into()),
            Op::SetNe => self.set(d, (a != b).into()),
            Op::AddF => self.set_float(d, float_a + float_b),
            Op::SubF => self.set_float(d, float_a - float_b),
            Op::MulF => self.set_float(d, float_a * float_b),
            Op::DivF if b << 1 == 0 => self.fault(Cause::DivisionByZero),
            Op::DivF => self.set_float(d, float_a / float_b),
            Op::ToFloat => self.set(d, (int_b as f32).to_bits()),
            Op::ToBool => self.set(d, (b != 0).into()),
            Op::ToInt => self.set(d, truncated(float_b)),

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
            op @ (Op::Get | Op::GetF | Op::Put | Op::PutF) => {
                let local = Slot::variable(&mut registers.0, it.n() % u16::from(frame::LOCALS));
                match op {
                    Op::Get => *registers.at(it.b()) = local.get().as_integer(),
                    Op::GetF => *registers.at(it.b()) = local.get().as_float(),
                    _ => local.put(Cell {
                        word: b,
                        is_float: op == Op::PutF,
                    }),
                }
                true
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
            _ => self.stop(Exit::Control(it)),
        }
    }

    #[inline(always)]
    pub fn stop(&mut self, exit: Exit<'p>) -> bool {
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
    fn end<const CODE: u8>(&mut self, register: u8, result: u32) -> bool {
        let word = match const { decoded(CODE).ending } {
            Ending::Plain | Ending::InPlace => result,
            Ending::Plus => result.wrapping_add(self.cursor.word()),
            Ending::Masked => result & self.cursor.word(),
        };
        self.set(register, word)
    }

    #[inline(always)]
    fn set_float(&mut self, register: u8, float: f32) -> bool {
        match computed(float) {
            Some(word) => self.set(register, word),
            None => self.fault(Cause::FloatOutOfRange),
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
