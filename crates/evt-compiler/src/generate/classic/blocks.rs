//! Classic commands that open, divide and close blocks. They nest on a stack.

use diorama_evt::bytecode::{Op, frame};
use proc_macro2::Span;
use syn::{Error, Result};

use super::cases::Switch;
use super::op_named;
use super::operand::{Kind, variable};
use crate::generate::statement::Suspended;
use crate::generate::{Generator, Loop};
use crate::steps::{Label, Operand, Register, Step};
use crate::syntax::Expression;

const MAX_OPEN: usize = 256;

/// A block that has yet to be closed.
pub struct Open {
    kind: Block,
    /// The command that closes it.
    end: &'static str,
    span: Span,
    /// How many locals there were before it.
    locals: usize,
}

enum Block {
    /// Where a false condition goes, or after `Else` where the true branch does.
    If {
        skip: Label,
        has_else: bool,
    },
    Loop {
        top: Label,
        labels: Loop,
        count: Count,
    },
    Switch(Switch),
    Thread(Box<Suspended>),
}

enum Count {
    Endless,
    Register(Register),
    /// It is counted down in the classic variable itself.
    Variable(u16),
}

impl Generator {
    /// Whether `name` is a command of blocks, which it has then compiled.
    pub(super) fn block_command(
        &mut self,
        name: &str,
        operands: &[Expression],
        span: Span,
    ) -> Result<bool> {
        let locals = self.locals.len();
        let (kind, end) = match (name, operands) {
            (_, [a, b]) if let Some(op) = op_named(name).filter(|_| name.starts_with("If")) => {
                let (a, b, skip) = (
                    self.read_to_register(a, Kind::Integer)?,
                    self.read(b, Kind::Integer)?,
                    self.label(),
                );
                self.emit(Step::Branch {
                    op: op.opposite().into(),
                    a,
                    b,
                    to: skip,
                });
                (
                    Block::If {
                        skip,
                        has_else: false,
                    },
                    "EndIf",
                )
            }
            ("Loop", [count]) => (self.begin_loop(count)?, "EndLoop"),
            ("Switch" | "SwitchConst", [subject]) => {
                if name == "SwitchConst" && variable(subject)?.is_some() {
                    return Err(Error::new(
                        subject.span,
                        "`SwitchConst` takes a constant; `Switch` reads a variable",
                    ));
                }
                let value = self.read(subject, Kind::Integer)?;
                let subject = self.reserve(1, span)?;
                self.copy(value, subject);
                let switch = Switch::new(subject, self.label());
                (Block::Switch(switch), "EndSwitch")
            }
            ("Thread" | "ChildThread", _) => {
                let (op, end) = if name == "Thread" {
                    (Op::Thread, "EndThread")
                } else {
                    (Op::ChildThread, "EndChildThread")
                };
                let outer = self.begin_thread(op, span)?;
                self.copy(Operand::Known(0), frame::BUFFER);
                (Block::Thread(outer.into()), end)
            }
            _ => return self.within_block(name, operands, span),
        };
        if self.blocks.len() == MAX_OPEN {
            let message = format!("this nests more than {MAX_OPEN} deep; split it up");
            return Err(Error::new(span, message));
        }
        self.flow.depth += 1;
        self.blocks.push(Open {
            kind,
            end,
            span,
            locals,
        });
        Ok(true)
    }

    fn within_block(&mut self, name: &str, operands: &[Expression], span: Span) -> Result<bool> {
        match name {
            "BreakLoop" => self.leave_loop(name, |innermost| innermost.exit, span)?,
            "ContinueLoop" => self.leave_loop(name, |innermost| innermost.again, span)?,
            "BreakSwitch" => {
                let own = self.blocks[self.outer_blocks..]
                    .iter()
                    .rev()
                    .take_while(|open| !matches!(open.kind, Block::Thread(_)));
                let mut exits = own.filter_map(|open| {
                    if let Block::Switch(switch) = &open.kind {
                        Some(switch.exit)
                    } else {
                        None
                    }
                });
                let exit = exits.next().ok_or_else(|| {
                    Error::new(
                        span,
                        "`BreakSwitch` needs a `Switch` around it, within the same thread",
                    )
                })?;
                self.emit(Step::goto(exit));
            }
            "EndIf" | "EndLoop" | "EndSwitch" | "EndThread" | "EndChildThread" => {
                let open = self.innermost(name, name, span)?;
                self.flow.depth -= 1;
                self.locals.truncate(open.locals);
                self.close(open.kind, span)?;
            }
            "Else" => {
                let mut open = self.innermost(name, "EndIf", span)?;
                let Block::If {
                    skip,
                    has_else: false,
                } = open.kind
                else {
                    return Err(Error::new(span, "this `If` has an `Else` already"));
                };
                let past = self.label();
                self.emit(Step::goto(past));
                self.land(skip);
                self.locals.truncate(open.locals);
                open.kind = Block::If {
                    skip: past,
                    has_else: true,
                };
                self.blocks.push(open);
            }
            _ if name.starts_with("Case") || name == "EndCaseGroup" => {
                let mut open = self.innermost(name, "EndSwitch", span)?;
                self.locals.truncate(open.locals + 1);
                if let Block::Switch(switch) = &mut open.kind {
                    self.case(switch, name, operands, span)?;
                }
                self.blocks.push(open);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes the innermost block, which `name` needs to be one that `end` closes.
    fn innermost(&mut self, name: &str, end: &str, span: Span) -> Result<Open> {
        let is_own = self.blocks.len() > self.outer_blocks;
        match self.blocks.pop().filter(|_| is_own) {
            Some(open) if open.end == end => Ok(open),
            Some(open) => Err(Error::new(
                span,
                format!(
                    "expected `{}` for the block on line {} before this `{name}`",
                    open.end,
                    open.span.start().line
                ),
            )),
            None => Err(Error::new(
                span,
                format!("this `{name}` belongs to no block"),
            )),
        }
    }

    pub(in crate::generate) fn all_blocks_closed(&self) -> Result<()> {
        let unclosed = self.blocks[self.outer_blocks..].last();
        unclosed.map_or(Ok(()), |open| {
            Err(Error::new(
                open.span,
                format!("this block has no `{}`", open.end),
            ))
        })
    }

    fn begin_loop(&mut self, passes: &Expression) -> Result<Block> {
        let labels = self.new_loop();
        let value = self.read(passes, Kind::Integer)?;
        let counter = self.reserve(1, passes.span)?;
        let count = match (value, variable(passes)?) {
            (Operand::Known(0), _) => Count::Endless,
            (Operand::Known(count), _) if (count as i32) < 0 => {
                return Err(Error::new(
                    passes.span,
                    "a loop cannot have a negative count",
                ));
            }
            (_, place) => {
                self.begin_countdown(counter, value, labels);
                place.map_or(Count::Register(counter), Count::Variable)
            }
        };
        self.flow.loops.push(labels);
        Ok(Block::Loop {
            top: self.here(),
            labels,
            count,
        })
    }

    fn close(&mut self, block: Block, span: Span) -> Result<()> {
        match block {
            Block::If { skip, .. } => self.land(skip),
            Block::Thread(outer) => self.end_thread(*outer)?,
            Block::Switch(mut switch) => {
                self.end_case(&mut switch)?;
                self.land(switch.exit);
            }
            Block::Loop { top, labels, count } => {
                self.flow.loops.pop();
                self.land(labels.again);
                match count {
                    Count::Endless => self.emit(Step::goto(top)),
                    Count::Register(b) => self.emit(Step::Jump {
                        op: Op::EndLoop,
                        b,
                        to: top,
                    }),
                    Count::Variable(place) => {
                        let left = self.temporary(span)?;
                        self.access(Op::Get, left, place);
                        self.compute(Op::Sub, left, left, Operand::Known(1));
                        self.access(Op::Put, left, place);
                        self.emit(Step::Branch {
                            op: Op::IfGt.into(),
                            a: left,
                            b: Operand::Known(0),
                            to: top,
                        });
                    }
                }
                self.land(labels.exit);
            }
        }
        Ok(())
    }
}
