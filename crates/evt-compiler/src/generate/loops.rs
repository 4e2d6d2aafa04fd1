//! `loop`, `while`, `for` and `lerp`. Each has its test at the bottom, which saves a jump a pass.

use diorama_evt::bytecode::Op;
use proc_macro2::Span;
use quote::quote;
use syn::Result;

use super::place::Array;
use super::{Generator, Loop};
use crate::listing::Rule;
use crate::steps::{Operand, Register, Step};
use crate::syntax::{Binding, Body, Expression, ExpressionKind, Lerp, Sequence, Unary};

impl Generator {
    /// A loop's body. The code that follows is where `continue` goes.
    fn pass(&mut self, labels: Loop, body: &Body, span: Span) -> Result<()> {
        self.flow.loops.push(labels);
        self.body(body)?;
        self.flow.loops.pop();
        self.land(labels.again);
        self.line(span);
        Ok(())
    }

    pub(super) fn new_loop(&mut self) -> Loop {
        Loop {
            again: self.label(),
            exit: self.label(),
        }
    }

    pub(super) fn repeat(
        &mut self,
        condition: Option<&Expression>,
        body: &Body,
        span: Span,
    ) -> Result<()> {
        let labels = self.new_loop();
        if condition.is_some() {
            self.emit(Step::goto(labels.again));
        }
        let top = self.here();
        self.pass(labels, body, span)?;
        match condition {
            Some(condition) => self.jump_if(condition, true, top)?,
            None => self.emit(Step::goto(top)),
        }
        self.land(labels.exit);
        Ok(())
    }

    pub(super) fn for_each(
        &mut self,
        binding: &Binding,
        sequence: &Sequence,
        body: &Body,
        span: Span,
    ) -> Result<()> {
        let labels = self.new_loop();
        let integer = self.check(Rule::Integer, [], span);
        let (from, to, inclusive) = match sequence {
            Sequence::Range(from, to, inclusive) => (from, to, *inclusive),
            Sequence::Array(array) => {
                let array = self.array(array)?;
                let index = self.reserve(2, span)?;
                let (len, _) = self.length(&array, span);
                self.begin_count(index, Operand::Known(0), len, false, labels);
                let top = self.here();
                let register = self.temporary(span)?;
                let item = self.item(&array, index, span)?;
                self.load(item.0, register);
                self.declare(binding, item.1)?;
                let outer = self.walked.len();
                if let Array::Local(first, ..) = array {
                    self.walked.push(first);
                }
                self.pass(labels, body, span)?;
                self.walked.truncate(outer);
                self.emit(Step::Jump {
                    op: Op::Next,
                    b: index,
                    to: top,
                });
                self.land(labels.exit);
                return Ok(());
            }
        };
        let counter = self.temporary(span)?;
        let limit = self.temporary(span)?;
        let (from, first) = self.lower(from, Some(counter))?;
        let (to, last) = self.lower(to, Some(limit))?;
        self.same(integer, first);
        self.same(integer, last);

        // With no name for the count, it can run down in one register.
        let counts_down = binding.name.is_none() && matches!(from, Operand::Known(0)) && !inclusive;
        if counts_down {
            self.reserve(1, span)?;
            self.begin_countdown(counter, to, labels);
        } else {
            self.begin_count(counter, from, to, inclusive, labels);
            if binding.mutable {
                self.reserve(1, span)?
            } else {
                self.declare(binding, integer)?
            };
            self.reserve(1, span)?;
        }
        let top = self.here();
        if binding.mutable {
            // Changing it does not change the passes.
            let own = self.declare(binding, integer)?;
            self.copy(Operand::Register(counter), own);
        }
        self.pass(labels, body, span)?;
        if inclusive {
            self.emit(Step::Branch {
                op: Op::IfGe.into(),
                a: counter,
                b: Operand::Register(limit),
                to: labels.exit,
            });
            self.compute(Op::Add, counter, counter, Operand::Known(1));
            self.emit(Step::goto(top));
        } else {
            self.emit(Step::Jump {
                op: if counts_down { Op::EndLoop } else { Op::Next },
                b: counter,
                to: top,
            });
        }
        self.land(labels.exit);
        Ok(())
    }

    /// Sets `counter` and the register after it, and leaves if there are no passes.
    fn begin_count(
        &mut self,
        counter: Register,
        from: Operand,
        to: Operand,
        inclusive: bool,
        labels: Loop,
    ) {
        self.copy(from, counter);
        self.copy(to, counter + 1);
        if !matches!((from, to), (Operand::Known(from), Operand::Known(to)) if (from as i32) < to as i32)
        {
            let op = if inclusive { Op::IfGt } else { Op::IfGe };
            self.emit(Step::Branch {
                op: op.into(),
                a: counter,
                b: Operand::Register(counter + 1),
                to: labels.exit,
            });
        }
    }

    /// Sets `counter`, and leaves if there are no passes.
    pub(super) fn begin_countdown(&mut self, counter: Register, count: Operand, labels: Loop) {
        self.copy(count, counter);
        if !matches!(count, Operand::Known(count) if count as i32 > 0) {
            self.emit(Step::Branch {
                op: Op::IfLe.into(),
                a: counter,
                b: Operand::Known(0),
                to: labels.exit,
            });
        }
    }

    /// One pass a tick, from the start to exactly the end.
    pub(super) fn lerp(&mut self, lerp: &Lerp, span: Span) -> Result<()> {
        self.may_wait(span)?;
        let labels = self.new_loop();
        let value = self.temporary(span)?;
        let float = self.any(quote!(f32), span);
        for end in [&lerp.from, &lerp.to] {
            let register = self.temporary(span)?;
            let found = self.evaluate(end, register)?;
            self.same(float, found);
        }
        let (elapsed, length) = (self.temporary(span)?, self.temporary(span)?);
        let duration = self.evaluate(&lerp.duration, length)?;
        self.require(quote!(::diorama::evt::Ticks), duration);
        // Any other may come from a sum or a difference, which is checked where it is used.
        if !matches!(
            lerp.duration.kind,
            ExpressionKind::Unary(Unary::Ticks | Unary::Secs, _)
        ) {
            self.compute(Op::Ticks, length, 0, Operand::Register(length));
        }
        self.copy(Operand::Known(0), elapsed);
        self.declare(&lerp.value, float)?;
        self.reserve(4, span)?;

        let top = self.here();
        self.emit(Step::numbered(Op::Lerp, value, lerp.easing as u8, 0));
        self.pass(labels, &lerp.body, span)?;
        self.emit(Step::Branch {
            op: Op::IfGe.into(),
            a: elapsed,
            b: Operand::Register(length),
            to: labels.exit,
        });
        self.compute(Op::Add, elapsed, elapsed, Operand::Known(1));
        self.compute(Op::Wait, 0, 0, Operand::Known(1));
        self.emit(Step::goto(top));
        self.land(labels.exit);
        Ok(())
    }
}
