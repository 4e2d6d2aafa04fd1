//! Instructions that are kept out of the interpreter's loop, so that the loop fits the console's
//! instruction cache of 16 KiB.

use zerocopy::TryFromBytes;

use crate::bytecode::{Instruction, Op};
use crate::classic::Cell;
use crate::interpreter::Workspace;
use crate::script::{Link, Program};
use crate::thread::Thread;
use crate::value::to_word;
use crate::{Cause, Easing, Host, Ticks};

/// Whether [`uncommon`] carries it out.
pub(crate) const fn is_uncommon(op: Op) -> bool {
    use Op::*;

    matches!(
        op,
        ShiftLeft | ShiftRight | ModF | Ticks | Secs | Element | Lerp | NoLabel | Gone
    ) || matches!(op, GetAny | PutAny | MallocArray | DebugLog | DebugPrintVar)
}

/// Carries out `it`, and gives `false` for a fault.
#[inline(never)]
pub(crate) fn uncommon<H: Host>(
    it: Instruction,
    thread: &mut Thread<H>,
    program: &Program<H>,
    host: &mut H,
    workspace: &mut Workspace<H>,
) -> bool {
    let memory = &mut workspace.memory;
    let mut carry_out = || {
        let registers = &mut thread.registers;
        let [b, second, third, fourth, fifth] =
            [0, 1, 2, 3, 4].map(|later| *registers.indexed(it.b(), later));
        let link = || program.link(it.a().into()).ok_or(Cause::Corrupt);
        match it.op().ok_or(Cause::Corrupt)? {
            op @ (Op::ShiftLeft | Op::ShiftRight | Op::ModF | Op::Ticks | Op::Secs) => {
                *registers.at(it.d()) = calculate::<H>(op, *registers.at(it.a()), b)?;
            }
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
            Op::Gone => return Err(Cause::OverlayGone),
            Op::NoLabel => return Err(Cause::NoLabel(b as i32)),
            op @ (Op::Get | Op::GetF | Op::GetAny) => {
                let cell = memory
                    .slot(it.n(), registers, &mut host.variables().numbered, H::LIST)?
                    .get();
                *registers.at(it.b()) = match op {
                    Op::Get => cell.as_integer(),
                    Op::GetF => cell.as_float(),
                    _ => {
                        *registers.indexed(it.b(), 1) = cell.is_float.into();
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

fn calculate<H: Host>(op: Op, a: u32, b: u32) -> Result<u32, Cause> {
    let float = f32::from_bits(b);
    let duration = |ticks: Option<Ticks>| ticks.map(|ticks| ticks.0).ok_or(Cause::BadDuration);
    match op {
        Op::Ticks => duration(Ticks::from_count(b as i32)),
        Op::Secs => duration(Ticks::from_seconds(float, H::TICK_RATE)),
        Op::ModF if float == 0.0 => Err(Cause::DivisionByZero),
        Op::ModF => to_word(f32::from_bits(a) % float).ok_or(Cause::FloatOutOfRange),
        _ if b >= i32::BITS => Err(Cause::BadShift(b as i32)),
        Op::ShiftLeft => Ok(a << b),
        _ => Ok((a as i32 >> b) as u32),
    }
}
