//! Runs one script until it needs the scheduler.

use core::slice::Iter;

use zerocopy::TryFromBytes;

use crate::bytecode::{Form, Instruction, Op};
use crate::classic::{Cell, Memory};
use crate::fault::Message;
use crate::script::{Link, Program};
use crate::thread::Thread;
use crate::value::to_word;
use crate::{Cause, Easing, Frame, Host, Overlays, Step, Ticks};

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
    pub budget: u32,
    pub cause: Cause,
    pub message: Message,
    pub memory: Memory<H>,
}

impl<H> Workspace<H> {
    #[inline(always)]
    pub fn spend(&mut self) -> Result<(), Cause> {
        self.budget = self.budget.checked_sub(1).ok_or(Cause::NeverYields)?;
        Ok(())
    }
}

pub(crate) struct Interpreter<'a, H: 'static> {
    pub thread: &'a mut Thread<H>,
    pub program: &'a Program<H>,
    pub host: &'a mut H,
    pub workspace: &'a mut Workspace<H>,
    pub overlays: &'a Overlays,
}

/// The words that are left to run.
type Rest<'a> = Iter<'a, u32>;

impl<'a, H: Host> Interpreter<'a, H> {
    /// `halts_at` is asked before each instruction, with its position.
    #[inline(always)]
    pub fn run(mut self, mut halts_at: impl FnMut(&Thread<H>, u16) -> bool) -> Exit {
        let words = self.program.words;
        let mut rest = words
            .get(self.thread.position.into()..)
            .unwrap_or_default()
            .iter();
        let exit = loop {
            if halts_at(self.thread, (words.len() - rest.len()) as u16) {
                break Exit::Request(Instruction::new(Op::BreakPoint, Form::Register, 0, 0, 0));
            }
            let Some(&word) = rest.next() else {
                break self.fault(Cause::Corrupt);
            };
            // An arm for every byte leaves no range to check, and each decodes only what it uses.
            let stepped = seq_macro::seq!(CODE in 0..=255 {
                match word as u8 {
                    #(CODE => match const { Op::decode(CODE) } {
                        Some(_) => self.step::<CODE>(Instruction(word), words, &mut rest),
                        None => Err(Cause::Corrupt),
                    },)*
                }
            });
            match stepped {
                Ok(None) => {}
                Ok(Some(exit)) => break exit,
                Err(cause) => break self.fault(cause),
            }
        };
        self.thread.position = (words.len() - rest.len()) as u16;
        exit
    }

    #[inline(always)]
    fn fault(&mut self, cause: Cause) -> Exit {
        core::hint::cold_path();
        self.workspace.cause = cause;
        Exit::Fault
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<const CODE: u8>(
        &mut self,
        it: Instruction,
        words: &'a [u32],
        rest: &mut Rest<'a>,
    ) -> Result<Option<Exit>, Cause> {
        let registers = &mut self.thread.registers;
        let b = match const { decoded(CODE).1 } {
            Form::Register => *registers.at(it.b()),
            Form::Small => it.b() as i8 as u32,
            Form::Wide => *rest.next().ok_or(Cause::Corrupt)?,
        };
        let a = *registers.at(it.a());
        let (int_a, int_b) = (a as i32, b as i32);
        let (float_a, float_b) = (f32::from_bits(a), f32::from_bits(b));

        macro_rules! set {
            ($value:expr) => {
                *registers.at(it.d()) = to_word($value).ok_or(Cause::FloatOutOfRange)?
            };
        }
        macro_rules! branch {
            ($condition:expr) => {
                if $condition {
                    *rest = self.skip(words, rest, it.d() as i8)?;
                }
            };
        }
        match const { decoded(CODE).0 } {
            Op::Set => set!(int_b),
            Op::Add => set!(int_a.wrapping_add(int_b)),
            Op::Sub => set!(int_a.wrapping_sub(int_b)),
            Op::Mul => set!(int_a.wrapping_mul(int_b)),
            Op::Div => set!(int_a.wrapping_div(divisor(int_b)?)),
            Op::Mod => set!(int_a.wrapping_rem(divisor(int_b)?)),
            Op::BitwiseAnd => set!(int_a & int_b),
            Op::BitwiseOr => set!(int_a | int_b),
            Op::BitwiseXor => set!(int_a ^ int_b),
            Op::SetEq => set!(a == b),
            Op::SetNe => set!(a != b),
            Op::AddF => set!(float_a + float_b),
            Op::SubF => set!(float_a - float_b),
            Op::MulF => set!(float_a * float_b),
            Op::DivF => set!(float_a / divisor(float_b)?),
            Op::ModF => set!(float_a % divisor(float_b)?),
            Op::ToFloat => set!(int_b as f32),
            Op::ToInt => set!(float_b as i32),
            Op::Ticks => set!(Ticks::from_count(int_b).ok_or(Cause::BadDuration)?),
            Op::Secs => set!(Ticks::from_seconds(float_b, H::TICK_RATE).ok_or(Cause::BadDuration)?),

            Op::IfEq => branch!(a == b),
            Op::IfNe => branch!(a != b),
            Op::IfLt => branch!(int_a < int_b),
            Op::IfGe => branch!(int_a >= int_b),
            Op::IfGt => branch!(int_a > int_b),
            Op::IfLe => branch!(int_a <= int_b),
            Op::IfFlag => branch!(a & b != 0),
            Op::IfNotFlag => branch!(a & b == 0),
            Op::IfEqF => branch!(float_a == float_b),
            Op::IfNeF => branch!(float_a != float_b),
            Op::IfLtF => branch!(float_a < float_b),
            Op::IfGeF => branch!(float_a >= float_b),
            Op::IfGtF => branch!(float_a > float_b),
            Op::IfLeF => branch!(float_a <= float_b),

            Op::Load => *registers.at(it.b()) = self.host.variables().load(it.n()),
            Op::Store => self.host.variables().store(it.n(), b)?,
            Op::AddTo => {
                let variables = self.host.variables();
                variables.store(it.n(), variables.load(it.n()).wrapping_add(b))?;
            }
            Op::AddToF => {
                let variables = self.host.variables();
                let sum = f32::from_bits(variables.load(it.n())) + float_b;
                variables.store(it.n(), to_word(sum).ok_or(Cause::FloatOutOfRange)?)?;
            }
            Op::LoadAt => *registers.at(it.d()) = self.host.variables().load(b as u16),
            Op::StoreAt => self
                .host
                .variables()
                .store(b as u16, *registers.at(it.d()))?,
            Op::Bound if b < it.n().into() => {}
            Op::Bound => {
                return Err(Cause::OutOfBounds {
                    index: int_b,
                    len: it.n(),
                });
            }
            Op::Peek => *registers.at(it.d()) = *registers.after(it.a(), b),
            Op::Poke => *registers.after(it.a(), b) = *registers.at(it.d()),

            Op::Goto => {
                let target = from(words, it.n())?;
                if target.len() > rest.len() {
                    self.workspace.spend()?;
                }
                *rest = target;
            }
            Op::EndLoop => {
                *registers.at(it.b()) = b.wrapping_sub(1);
                if int_b > 1 {
                    self.workspace.spend()?;
                    *rest = from(words, it.n())?;
                }
            }
            Op::Next => {
                let next = int_b.wrapping_add(1);
                *registers.at(it.b()) = next as u32;
                if next < *registers.after(it.b(), 1) as i32 {
                    self.workspace.spend()?;
                    *rest = from(words, it.n())?;
                }
            }
            Op::Switch => {
                let (targets, after) = rest
                    .as_slice()
                    .split_at_checked(usize::from(it.n()).div_ceil(2))
                    .ok_or(Cause::Corrupt)?;
                *rest = match targets.get(b as usize / 2) {
                    Some(pair) => from(words, (pair >> (b % 2 * 16)) as u16)?,
                    None => after.iter(),
                };
            }
            Op::Wait if b > Ticks::MAX.0 => return Err(Cause::BadDuration),
            Op::Wait => return Ok(b.checked_sub(1).map(Exit::Sleep)),
            Op::Call => return self.call(it, words, rest, None),
            Op::Poll => {
                let again = *rest.next().ok_or(Cause::Corrupt)?;
                return self.call(it, words, rest, Some(again as u16));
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
            | Op::Address
            | Op::MallocArray
            | Op::DebugLog
            | Op::DebugPrintVar => {
                let Self {
                    thread,
                    program,
                    host,
                    workspace,
                    overlays,
                } = self;
                if !uncommon(it, thread, program, *host, workspace, overlays) {
                    return Ok(Some(Exit::Fault));
                }
            }
            _ => return Ok(Some(Exit::Request(it))),
        }
        Ok(None)
    }

    #[inline(always)]
    fn skip(&mut self, words: &'a [u32], rest: &Rest<'a>, count: i8) -> Result<Rest<'a>, Cause> {
        if let Some(later) = rest.as_slice().get(count as usize..) {
            return Ok(later.iter());
        }
        self.workspace.spend()?;
        from(
            words,
            ((words.len() - rest.len()) as u16).wrapping_add_signed(count.into()),
        )
    }

    /// If the native blocks, the script goes back to `again`, or else to the instruction itself.
    #[inline(always)]
    fn call(
        &mut self,
        it: Instruction,
        words: &'a [u32],
        rest: &mut Rest<'a>,
        again: Option<u16>,
    ) -> Result<Option<Exit>, Cause> {
        let (arguments, after) = rest
            .as_slice()
            .split_at_checked(it.b().into())
            .ok_or(Cause::Corrupt)?;
        let native = self
            .program
            .natives
            .get(usize::from(it.a()))
            .ok_or(Cause::Corrupt)?;
        let frame = Frame {
            thread: self.thread,
            program: self.program,
        };
        let step = native(
            self.host,
            frame,
            &mut self.workspace.message,
            arguments,
            it.d(),
        );
        if step == Step::Done {
            *rest = after.iter();
            return Ok(None);
        }
        let again = again.unwrap_or((words.len() - rest.len() - 1) as u16);
        let (next, exit) = match step {
            Step::Done | Step::Yield => (after.iter(), Some(Exit::Sleep(0))),
            Step::Block => (from(words, again)?, Some(Exit::Sleep(0))),
            Step::Repeat => (self.workspace.spend().and(from(words, again))?, None),
            Step::Finish => {
                return Ok(Some(Exit::Request(Instruction::new(
                    Op::Return,
                    Form::Register,
                    0,
                    0,
                    0,
                ))));
            }
            Step::Failed => return Err(Cause::Native),
            Step::BadArgument => return Err(Cause::BadArgument),
            Step::BadResult => return Err(Cause::FloatOutOfRange),
        };
        *rest = next;
        Ok(exit)
    }
}

/// Carries out an instruction that is kept out of the loop, so that the loop stays small.
/// It gives `false` for a fault.
#[inline(never)]
fn uncommon<H: Host>(
    it: Instruction,
    thread: &mut Thread<H>,
    program: &Program<H>,
    host: &mut H,
    workspace: &mut Workspace<H>,
    overlays: &Overlays,
) -> bool {
    let memory = &mut workspace.memory;
    let mut carry_out = || {
        let registers = &mut thread.registers;
        let [b, second, third, fourth, fifth] =
            [0, 1, 2, 3, 4].map(|later| *registers.after(it.b(), later));
        let link = || program.link(it.a().into()).ok_or(Cause::Corrupt);
        match Op::decode(it.code()).ok_or(Cause::Corrupt)?.0 {
            Op::Element => {
                let Link::Table(table) = link()? else {
                    return Err(Cause::Corrupt);
                };
                let outside = Cause::OutOfBounds {
                    index: b as i32,
                    len: table.len() as u16,
                };
                *registers.at(it.d()) = *table.get(b as usize).ok_or(outside)?;
            }
            Op::Lerp => {
                let easing = Easing::try_read_from_bytes(&[it.a()]).map_err(|_| Cause::Corrupt)?;
                let value =
                    easing.between(f32::from_bits(second), f32::from_bits(third), fourth, fifth);
                *registers.at(it.b()) = to_word(value).ok_or(Cause::FloatOutOfRange)?;
            }
            Op::Finally => thread.finally = it.n(),
            Op::NoLabel => return Err(Cause::NoLabel(b as i32)),
            op @ (Op::Get | Op::GetF | Op::GetAny) => {
                let cell = memory
                    .slot(it.n(), registers, &mut host.variables().numbered, H::LIST)?
                    .get();
                *registers.at(it.b()) = match op {
                    Op::Get => cell.as_integer(),
                    Op::GetF => cell.as_float(),
                    _ => {
                        *registers.after(it.b(), 1) = cell.is_float.into();
                        cell.word
                    }
                };
            }
            op @ (Op::Put | Op::PutF | Op::PutAny) => {
                let is_float = op == Op::PutF || op == Op::PutAny && second != 0;
                memory
                    .slot(it.n(), registers, &mut host.variables().numbered, H::LIST)?
                    .put(Cell { word: b, is_float });
            }
            Op::Address => {
                *registers.at(it.b()) = memory.address(link()?, thread.program, overlays)?
            }
            Op::MallocArray => *registers.at(it.d()) = memory.allocate(b)?,
            Op::DebugLog => host.print(format_args!(
                "{}",
                program.text(it.a().into()).ok_or(Cause::Corrupt)?
            )),
            Op::DebugPrintVar if second == 0 => host.print(format_args!("{}", b as i32)),
            Op::DebugPrintVar => host.print(format_args!("{:?}", f32::from_bits(b))),
            _ => return Err(Cause::Corrupt),
        }
        Ok(())
    };
    carry_out().map_err(|cause| workspace.cause = cause).is_ok()
}

/// What a code stands for. No instruction has the others.
const fn decoded(code: u8) -> (Op, Form) {
    match Op::decode(code) {
        Some(decoded) => decoded,
        None => (Op::NoLabel, Form::Register),
    }
}

#[inline(always)]
fn from(words: &[u32], position: u16) -> Result<Rest<'_>, Cause> {
    Ok(words.get(position.into()..).ok_or(Cause::Corrupt)?.iter())
}

#[inline(always)]
fn divisor<T: Default + PartialEq>(value: T) -> Result<T, Cause> {
    (value != T::default())
        .then_some(value)
        .ok_or(Cause::DivisionByZero)
}
