//! Runs one script until it needs the scheduler.

use zerocopy::TryFromBytes;

use crate::bytecode::{Op, field};
use crate::script::Program;
use crate::thread::{Arguments, Cursor, Registers, Thread};
use crate::value::to_word;
use crate::{Call, Caller, Cause, Host, ScriptHandle, Status, Ticks};

/// What a script asks of the scheduler.
pub(crate) enum Request<H: 'static> {
    /// Leave out this many turns.
    Sleep(u32),
    End,
    /// Start `child`, then carry on at `resume`. Until then the script's position stays at the
    /// instruction, so that a failure names its line.
    Start {
        child: Child<H>,
        resume: u16,
    },
}

/// A script to start.
pub(crate) struct Child<H: 'static> {
    pub script: ScriptHandle<H>,
    pub entry: u16,
    /// How many of [`Turn::arguments`] are its.
    pub arguments: usize,
    pub kind: Kind,
}

/// How a started script relates to its starter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Independent, from the next tick.
    Spawned,
    /// Independent, from this tick.
    Thread,
    /// Waited for, from this tick.
    Awaited,
}

/// What lasts for one turn of one script.
pub(crate) struct Turn<'a, H: 'static> {
    pub caller: Caller,
    pub program: &'a Program<H>,
    pub budget: &'a mut u32,
    /// The arguments of the script that is about to start.
    pub arguments: &'a mut Registers,
}

type Fallible<T> = Result<T, Cause<'static>>;

impl<H: Host> Turn<'_, H> {
    /// On an error, `thread.position` is the instruction at fault.
    // Inlined into the scheduler, its loop would keep its variables on the stack.
    #[inline(never)]
    pub fn run(&mut self, thread: &mut Thread<H>, host: &mut H) -> Fallible<Request<H>> {
        let mut cursor = Cursor {
            words: self.program.words,
            position: thread.position.into(),
        };
        loop {
            let here = cursor.position;
            thread.position = here as u16;
            let word = cursor.word().ok_or(Cause::Corrupt)?;
            let (d, a, b) = (field(word, 1), field(word, 2), field(word, 3));
            let op = Op::try_read_from_bytes(&[field(word, 0)]).map_err(|_| Cause::Corrupt)?;
            let target = (word >> 16) as usize;
            let registers = &mut thread.registers;

            // Macros, so that each arm decodes only what it uses, behind a single dispatch.
            macro_rules! operand {
                () => {
                    cursor.operand(b, registers).ok_or(Cause::Corrupt)?
                };
            }
            macro_rules! compute {
                ($read:ident, |$($left:ident)?, $right:ident| $result:expr) => {{
                    $(let $left = $read(*registers.at(a));)?
                    let $right = $read(operand!());
                    *registers.at(d) = to_word($result);
                }};
            }
            match op {
                Op::Return => return Ok(Request::End),
                Op::Set => compute!(int, |, b| b),
                Op::Add => compute!(int, |a, b| a.wrapping_add(b)),
                Op::Sub => compute!(int, |a, b| a.wrapping_sub(b)),
                Op::Mul => compute!(int, |a, b| a.wrapping_mul(b)),
                Op::Div => compute!(int, |a, b| a.wrapping_div(divisor(b)?)),
                Op::Mod => compute!(int, |a, b| a.wrapping_rem(divisor(b)?)),
                Op::Neg => compute!(int, |, b| b.wrapping_neg()),
                Op::And => compute!(int, |a, b| a & b),
                Op::Or => compute!(int, |a, b| a | b),
                Op::Xor => compute!(int, |a, b| a ^ b),
                Op::Not => compute!(int, |, b| b == 0),
                Op::Eq => compute!(int, |a, b| a == b),
                Op::Ne => compute!(int, |a, b| a != b),
                Op::Lt => compute!(int, |a, b| a < b),
                Op::Le => compute!(int, |a, b| a <= b),
                Op::Gt => compute!(int, |a, b| a > b),
                Op::Ge => compute!(int, |a, b| a >= b),
                Op::AddF => compute!(float, |a, b| finite(a + b)?),
                Op::SubF => compute!(float, |a, b| finite(a - b)?),
                Op::MulF => compute!(float, |a, b| finite(a * b)?),
                Op::DivF => compute!(float, |a, b| finite(a / divisor(b)?)?),
                Op::ModF => compute!(float, |a, b| finite(a % divisor(b)?)?),
                Op::NegF => compute!(float, |, b| -b),
                Op::EqF => compute!(float, |a, b| a == b),
                Op::NeF => compute!(float, |a, b| a != b),
                Op::LtF => compute!(float, |a, b| a < b),
                Op::LeF => compute!(float, |a, b| a <= b),
                Op::GtF => compute!(float, |a, b| a > b),
                Op::GeF => compute!(float, |a, b| a >= b),
                Op::ToFloat => compute!(int, |, b| b as f32),
                Op::ToInt => compute!(float, |, b| b as i32),
                Op::Ticks => compute!(int, |, b| Ticks::from_count(b).ok_or(Cause::BadDuration)?),
                Op::Secs => compute!(int, |, b| seconds::<H>(b as f32)?),
                Op::SecsF => compute!(float, |, b| seconds::<H>(b)?),
                Op::JumpIf if *registers.at(d) == 0 => {}
                Op::JumpUnless if *registers.at(d) != 0 => {}
                Op::Jump | Op::JumpIf | Op::JumpUnless => {
                    if target <= here {
                        self.spend()?;
                    }
                    cursor.position = target;
                }
                Op::Wait => {
                    if let Some(turns) = operand!().checked_sub(1) {
                        thread.position = cursor.position as u16;
                        return Ok(Request::Sleep(turns));
                    }
                }
                Op::Call => {
                    let (status, next) = self.call(a, d, cursor, thread, host)?;
                    thread.in_call = matches!(status, Status::Block | Status::Repeat);
                    match status {
                        Status::Done(()) => cursor.position = next,
                        Status::Yield(()) => {
                            thread.position = next as u16;
                            return Ok(Request::Sleep(0));
                        }
                        Status::Block => return Ok(Request::Sleep(0)),
                        Status::Repeat => {
                            self.spend()?;
                            cursor.position = here;
                        }
                        Status::Finish => return Ok(Request::End),
                    }
                }
                Op::Exec => return self.exec(a, b, Kind::Spawned, cursor, thread),
                Op::ExecWait => return self.exec(a, b, Kind::Awaited, cursor, thread),
                Op::Thread => {
                    let locals = registers.0.get(..d.into()).ok_or(Cause::Corrupt)?;
                    self.arguments.begin_with(locals);
                    let child = Child {
                        script: thread.script,
                        entry: cursor.position as u16,
                        arguments: locals.len(),
                        kind: Kind::Thread,
                    };
                    let resume = target as u16;
                    return Ok(Request::Start { child, resume });
                }
            }
        }
    }

    #[inline(always)]
    fn spend(&mut self) -> Fallible<()> {
        *self.budget = self.budget.checked_sub(1).ok_or(Cause::NeverYields)?;
        Ok(())
    }

    /// Gives the native's status, and the position after its arguments.
    #[inline(always)]
    fn call(
        &self,
        native: u8,
        result: u8,
        cursor: Cursor<'_>,
        thread: &mut Thread<H>,
        host: &mut H,
    ) -> Fallible<(Status, usize)> {
        let entry = self.program.natives.get(usize::from(native));
        let mut call = Call {
            caller: &self.caller,
            thread,
            program: self.program,
            arguments: Arguments::new(cursor),
            result,
        };
        let status = entry.and_then(|entry| entry(host, &mut call));
        Ok((
            status.ok_or(Cause::Corrupt)?,
            call.arguments.cursor.position,
        ))
    }

    #[inline(never)]
    fn exec(
        &mut self,
        link: u8,
        count: u8,
        kind: Kind,
        cursor: Cursor<'_>,
        thread: &Thread<H>,
    ) -> Fallible<Request<H>> {
        let program = self.program.script(link.into()).ok_or(Cause::Corrupt)?;
        let values = self.arguments.0.get_mut(..count.into());
        let mut arguments = Arguments::new(cursor);
        for (index, value) in values.ok_or(Cause::Corrupt)?.iter_mut().enumerate() {
            *value = arguments
                .read(index, &thread.registers)
                .ok_or(Cause::Corrupt)?;
        }
        let child = Child {
            script: thread.script.linked(program),
            entry: 0,
            arguments: count.into(),
            kind,
        };
        let resume = arguments.cursor.position as u16;
        Ok(Request::Start { child, resume })
    }
}

#[inline(always)]
fn int(word: u32) -> i32 {
    word as i32
}

#[inline(always)]
fn float(word: u32) -> f32 {
    f32::from_bits(word)
}

#[inline(always)]
fn divisor<T: Default + PartialEq>(value: T) -> Fallible<T> {
    (value != T::default())
        .then_some(value)
        .ok_or(Cause::DivisionByZero)
}

#[inline(always)]
fn finite(value: f32) -> Fallible<f32> {
    value
        .is_finite()
        .then_some(value)
        .ok_or(Cause::FloatOutOfRange)
}

fn seconds<H: Host>(seconds: f32) -> Fallible<Ticks> {
    Ticks::from_seconds(seconds, H::TICK_RATE).ok_or(Cause::BadDuration)
}
