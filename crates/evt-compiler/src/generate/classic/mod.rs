//! The classic commands. This file has those that stand alone.

mod blocks;
mod cases;
mod labels;
mod operand;

use std::collections::HashMap;
use std::sync::LazyLock;

use diorama_evt::SavedFlag;
use diorama_evt::bytecode::{Op, Place, frame};
use proc_macro2::Span;
use syn::{Error, Ident, Path, Result};

use super::Generator;
use crate::listing::{Link, Rule, Witness};
use crate::steps::{Operand, Step, Typed};
use crate::syntax::{Command, Expression, ExpressionKind};
pub use blocks::Open;
pub use labels::Jumps;
pub use operand::data;
use operand::{Kind, is_classic, literal, variable};

/// Commands that are a call of the native with this name, which the game's scope must have.
const CALLS: [(&str, &str); 6] = [
    ("BindTrigger", "bind_trigger"),
    ("BindPadlock", "bind_padlock"),
    ("Unbind", "unbind_trigger"),
    ("PlayEffect", "play_effect"),
    ("ExecOnActor", "exec_on_actor"),
    ("ExecWaitOnActor", "exec_wait_on_actor"),
];

/// How many operands a command has, which is `None` within if that depends on a native.
pub fn operand_count(name: &str) -> Option<Option<usize>> {
    Some(Some(match name {
        "End" | "Return" | "EndLoop" | "BreakLoop" | "ContinueLoop" | "Else" | "EndIf"
        | "CaseDefault" | "EndCaseGroup" | "BreakSwitch" | "EndSwitch" | "Thread" | "EndThread"
        | "ChildThread" | "EndChildThread" => 0,
        "Label" | "Goto" | "Loop" | "Wait" | "WaitSecs" | "Jump" | "Switch" | "SwitchConst"
        | "CaseEq" | "CaseNe" | "CaseLt" | "CaseGt" | "CaseLe" | "CaseGe" | "CaseOrEq"
        | "CaseAndEq" | "CaseFlag" | "UseBuf" | "UseFBuf" | "BufRead1" | "FBufRead1"
        | "UseArray" | "UseFlagArray" | "Exec" | "ExecWait" | "KillThread" | "SetPriority"
        | "SetTimescale" | "SetGlobalRate" | "SetGroup" | "SuspendGroup" | "ResumeGroup"
        | "SuspendOthers" | "ResumeOthers" | "SuspendThread" | "ResumeThread" | "DebugLog"
        | "DebugPrintVar" | "BreakPoint" => 1,
        "IfEq" | "IfNe" | "IfLt" | "IfGt" | "IfLe" | "IfGe" | "IfFlag" | "IfNotFlag"
        | "CaseRange" | "Set" | "SetConst" | "SetF" | "Add" | "Sub" | "Mul" | "Div" | "Mod"
        | "AddF" | "SubF" | "MulF" | "DivF" | "BufRead2" | "FBufRead2" | "BufPeek" | "FBufPeek"
        | "MallocArray" | "BitwiseAnd" | "BitwiseOr" | "BitwiseAndConst" | "BitwiseOrConst"
        | "ExecGetTID" | "IsThreadRunning" => 2,
        "BufRead3" | "FBufRead3" => 3,
        "BufRead4" | "FBufRead4" => 4,
        _ if name == "Call" || CALLS.iter().any(|&(command, _)| command == name) => {
            return Some(None);
        }
        _ => return None,
    }))
}

/// The operation that has the same name as a command.
fn op_named(name: &str) -> Option<Op> {
    static NAMES: LazyLock<HashMap<String, Op>> = LazyLock::new(|| {
        let ops = (0..=u8::MAX).filter_map(Op::numbered);
        ops.map(|op| (format!("{op:?}"), op)).collect()
    });
    NAMES.get(name).copied()
}

impl Generator {
    pub(super) fn command(&mut self, command: &Command) -> Result<()> {
        let (name, span) = (&*command.name.to_string(), command.name.span());
        let operands = &command.operands[..];
        match operand_count(name).flatten() {
            None => return self.call_command(name, command),
            Some(_) if !command.outputs.is_empty() => {
                return Err(Error::new(
                    command.outputs[0].span,
                    "only a call has operands after `>`",
                ));
            }
            Some(count) if count != operands.len() => {
                return Err(Error::new(
                    span,
                    format!("`{name}` takes {count} operands, not {}", operands.len()),
                ));
            }
            Some(_) => {}
        }
        if self.block_command(name, operands, span)? {
            return Ok(());
        }
        let kind = if name.ends_with('F') || name.starts_with("FBuf") {
            Kind::Float
        } else {
            Kind::Integer
        };
        match (name, operands) {
            ("End", _) => {}
            ("Return", _) => self.give(&[], span)?,
            ("Label", [id]) => self.classic_label(id)?,
            ("Goto", [id]) => self.classic_goto(id)?,
            ("Set" | "SetF" | "SetConst", [to, value])
                if self.is_typed_place(to) && !is_classic(value)? =>
            {
                self.assign(to, None, value)?
            }
            ("SetConst", [_, value]) if is_classic(value)? && literal(value).is_none() => {
                return Err(Error::new(
                    value.span,
                    "`SetConst` takes a constant; `Set` copies a variable",
                ));
            }
            ("Set" | "SetF" | "SetConst", [to, value]) => {
                let keeps_type = name == "SetConst" || self.is_typed_place(to);
                let kind = if keeps_type && literal(value).is_some_and(|value| value.is_float()) {
                    Kind::Float
                } else {
                    kind
                };
                let value = self.read(value, kind)?;
                self.write(to, kind, value)?;
            }
            ("UseBuf" | "UseFBuf" | "UseArray" | "UseFlagArray", [pointer]) => {
                let pointer = self.read(pointer, Kind::Integer)?;
                self.copy(
                    pointer,
                    match name {
                        "UseArray" => frame::ARRAY,
                        "UseFlagArray" => frame::FLAG_ARRAY,
                        _ => frame::BUFFER,
                    },
                );
                if name.ends_with("Buf") {
                    self.copy(Operand::Known(0), frame::CURSOR);
                }
            }
            ("BufPeek" | "FBufPeek", [to, index]) => {
                let index = self.read(index, Kind::Integer)?;
                let at = self.temporary(span)?;
                self.compute(Op::Add, at, frame::CURSOR, index);
                self.read_buffer(to, at, kind)?;
            }
            _ if name.contains("BufRead") => {
                for to in operands {
                    self.read_buffer(to, frame::CURSOR, kind)?;
                    self.compute(Op::Add, frame::CURSOR, frame::CURSOR, Operand::Known(1));
                }
            }
            ("MallocArray", [len, to]) => {
                let len = self.read_to_register(len, Kind::Integer)?;
                self.compute(Op::MallocArray, frame::ARRAY, 0, Operand::Register(len));
                self.write(to, Kind::Integer, Operand::Register(frame::ARRAY))?;
            }
            ("Wait", [ticks])
                if literal(ticks).is_some_and(|ticks| (Kind::Integer.word(ticks) as i32) < 0) =>
            {
                return Err(Error::new(
                    ticks.span,
                    "a script cannot wait a negative time",
                ));
            }
            ("WaitSecs", [seconds]) => {
                let seconds = self.read_to_register(seconds, Kind::Float)?;
                let ticks = self.temporary(span)?;
                self.compute(Op::Secs, ticks, 0, Operand::Register(seconds));
                self.request(Op::Wait, Operand::Register(ticks), span)?;
            }
            ("Exec" | "ExecGetTID" | "IsThreadRunning", [subject, to @ ..]) => {
                let subject = self.read(subject, Kind::Integer)?;
                let answer = self.request(
                    op_named(name)
                        .filter(|&op| op != Op::Exec)
                        .unwrap_or(Op::ExecFrame),
                    subject,
                    span,
                )?;
                to.iter()
                    .try_for_each(|to| self.write(to, Kind::Integer, answer))?;
            }
            (
                "DebugLog" | "BreakPoint",
                [
                    Expression {
                        kind: ExpressionKind::Text(text),
                        ..
                    },
                ],
            ) => {
                let link = self.link(text, Link::Text(text.clone()))?;
                self.emit(Step::numbered(Op::DebugLog, 0, link, 0));
                if name == "BreakPoint" {
                    self.emit(Step::numbered(Op::BreakPoint, 0, 0, 0));
                }
            }
            ("DebugLog" | "BreakPoint", [other]) => {
                return Err(Error::new(other.span, "expected a string"));
            }
            ("DebugPrintVar", [value]) => {
                let value = self.read_any(value)?;
                self.emit(Step::numbered(Op::DebugPrintVar, value, 0, 0));
            }
            (_, [subject]) => {
                let op = if name == "ExecWait" {
                    Some(Op::ExecWaitFrame)
                } else {
                    op_named(name)
                };
                let op = op.ok_or_else(|| Error::new(span, "this command cannot be here"))?;
                if op == Op::Jump {
                    self.flow.jumps.replaced_at.get_or_insert(span);
                }
                let kind = if matches!(op, Op::SetTimescale | Op::SetGlobalRate) {
                    Kind::Float
                } else {
                    Kind::Integer
                };
                let subject = self.read(subject, kind)?;
                self.request(op, subject, span)?;
            }
            (_, [to, value]) => {
                let op = op_named(name.trim_end_matches("Const"))
                    .ok_or_else(|| Error::new(span, "this command cannot be here"))?;
                let b = self.read_for(to, value, kind)?;
                let a = self.read_to_register(to, kind)?;
                let d = self.temporary(span)?;
                self.compute(op, d, a, b);
                self.write(to, kind, Operand::Register(d))?;
            }
            _ => return Err(Error::new(span, "this command cannot be here")),
        }
        Ok(())
    }

    /// Has the scheduler carry out `op`, and says where its answer is.
    fn request(&mut self, op: Op, b: Operand, span: Span) -> Result<Operand> {
        Ok(self.control(op, b, self.destination_for(None, span))?.0)
    }

    /// Copies the buffer's word at the index in `index`: as a float, or as it is.
    fn read_buffer(&mut self, to: &Expression, index: u8, kind: Kind) -> Result<()> {
        let (in_use, from) = (self.temporaries, Place::Buffer.encode(index.into()));
        let (span, value) = (to.span, self.temporary(to.span)?);
        match variable(to)? {
            Some(to) if kind == Kind::Integer => {
                self.temporary(span)?;
                self.access(Op::GetAny, value, from);
                self.access(Op::PutAny, value, to);
            }
            _ => {
                self.access(kind.pick(Op::Get, Op::GetF), value, from);
                self.write(to, kind, Operand::Register(value))?;
            }
        }
        self.temporaries = in_use;
        Ok(())
    }

    /// Adds `[LVar0, LVar1, LVar2]` to `operands`, for a trigger's script to start with.
    fn trigger_locals(&mut self, operands: &mut Vec<Operand>, span: Span) -> Result<Witness> {
        for index in 0..3 {
            let register = self.temporary(span)?;
            self.access(Op::Get, register, Place::LocalVar.encode(index));
            operands.push(Operand::Register(register));
        }
        let integer = self.check(Rule::Integer, [], span);
        Ok(self.check(Rule::Array, [integer; 3], span))
    }

    fn call_command(&mut self, name: &str, command: &Command) -> Result<()> {
        let span = command.name.span();
        let alias = CALLS
            .iter()
            .find(|&&(known, _)| known == name)
            .map(|(_, native)| Path::from(Ident::new(native, span)));
        let (native, arguments) = match (&alias, &command.operands[..]) {
            (Some(native), arguments)
            | (
                None,
                [
                    Expression {
                        kind: ExpressionKind::Path(native),
                        ..
                    },
                    arguments @ ..,
                ],
            ) => (native, arguments),
            _ => return Err(Error::new(span, "`Call` takes the name of a native first")),
        };
        // The fifth operand of `BindTrigger` is where its handle goes, or 0.
        let (arguments, outputs) = match (name, arguments) {
            ("BindTrigger", [_, _, _, _, to]) => {
                let is_wanted = literal(to).is_none_or(|to| to.word() != 0);
                (&arguments[..4], &arguments[4..4 + usize::from(is_wanted)])
            }
            ("BindTrigger", _) if arguments.len() != 4 => {
                return Err(Error::new(
                    span,
                    "`BindTrigger` takes a script, a kind, a target, a prompt, and where its handle goes",
                ));
            }
            _ => (arguments, &[][..]),
        };
        let outputs: Vec<_> = outputs.iter().chain(&command.outputs).collect();
        let result = self.destination_for(None, span);
        let (again, before) = (self.here(), self.steps.len());
        let binds = name == "BindTrigger";
        let (mut operands, mut witnesses) =
            self.arguments(arguments, |this, index, argument| {
                match (index, variable(argument)?) {
                    (Some(target @ 2), Some(flag)) if binds && SavedFlag::named(flag).is_some() => {
                        let wanted =
                            this.check(Rule::Parameter(native.clone(), target), [], argument.span);
                        Ok((Operand::Known(flag.into()), wanted))
                    }
                    _ => this.classic_argument(native, index, argument),
                }
            })?;
        if binds {
            witnesses.push(self.trigger_locals(&mut operands, span)?);
        }
        // A blocked native sees variables change, but a call among its operands is made once.
        let reads = &self.steps[before..];
        let has_call = reads.iter().any(|step| matches!(step, Step::Invoke { .. }));
        let again = (!reads.is_empty() && !has_call).then_some(again);
        let (Operand::Register(first), results) =
            self.call_native(native, operands, witnesses, again, result)?
        else {
            return Ok(());
        };

        let of = outputs.len();
        if of > diorama_evt::bytecode::MAX_RESULTS {
            return Err(Error::new(span, "a native has 4 results at most"));
        }
        for _ in 1..of {
            self.temporary(span)?;
        }
        for ((part, to), register) in outputs.into_iter().enumerate().zip(first..) {
            let found = if of == 1 {
                results
            } else {
                self.check(Rule::Unpack { part, of }, [results], span)
            };
            match variable(to)? {
                Some(place) => {
                    self.access(Typed(Op::Put, Some((Op::PutF, found))), register, place)
                }
                None => self.write_typed(to, Operand::Register(register), found)?,
            }
        }
        Ok(())
    }
}
