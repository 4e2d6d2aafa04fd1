//! Conditions and patterns, as jumps.

use diorama_evt::bytecode::Op;
use quote::quote;
use syn::Result;

use super::Generator;
use crate::listing::Witness;
use crate::steps::{Label, Operand, Register, Step, Typed};
use crate::syntax::{Binary, Body, Expression, ExpressionKind, Literal, Pattern, Unary};

/// With fewer values than this, comparing each in turn is as quick as a table.
const MIN_TABLE: usize = 4;
/// The most targets that a `Switch` can count.
const MAX_TABLE: usize = u16::MAX as usize - 1;

impl Generator {
    /// Goes to `to` if `condition` is `when`, and otherwise carries on.
    pub(super) fn jump_if(&mut self, condition: &Expression, when: bool, to: Label) -> Result<()> {
        let in_use = self.temporaries;
        let oriented = |op: Typed| if when { op } else { op.opposite() };
        match &condition.kind {
            ExpressionKind::Unary(Unary::Not, inner) => self.jump_if(inner, !when, to)?,
            &ExpressionKind::Binary(Binary::Lazy(settles), ref left, ref right) => {
                let past = self.label();
                self.jump_if(left, settles, if settles == when { to } else { past })?;
                self.jump_if(right, when, to)?;
                self.land(past);
            }
            &ExpressionKind::Binary(Binary::Equality(op, _), ref masked, ref zero)
                if let (
                    ExpressionKind::Binary(Binary::Bitwise(Op::BitwiseAnd), value, mask),
                    ExpressionKind::Literal(Literal::Int(0)),
                ) = (&masked.kind, &zero.kind) =>
            {
                let subject = self.register(value)?;
                let (b, mask) = self.operand(mask)?;
                let masked = self.builtin("bitwise", [subject.1, mask], masked.span);
                self.require(quote!(i32), masked);
                let op = if op == Op::IfEq {
                    Op::IfNotFlag
                } else {
                    Op::IfFlag
                };
                self.emit(Step::Branch {
                    op: oriented(op.into()),
                    a: subject.0,
                    b,
                    to,
                });
            }
            ExpressionKind::Binary(
                operator @ (Binary::Equality(op, float) | Binary::Ordering(op, float)),
                left,
                right,
            ) => {
                let rule = if matches!(operator, Binary::Equality(..)) {
                    "equality"
                } else {
                    "ordering"
                };
                let (a, left) = self.register(left)?;
                let (b, right) = self.operand(right)?;
                self.builtin(rule, [left, right], condition.span);
                self.emit(Step::Branch {
                    op: oriented(self.typed([*op, *float], left, right)),
                    a,
                    b,
                    to,
                });
            }
            ExpressionKind::In(subject, patterns) => {
                let subject = self.register(subject)?;
                let past = self.label();
                self.jump_if_any(subject, patterns, if when { to } else { past })?;
                if !when {
                    self.emit(Step::goto(to));
                }
                self.land(past);
            }
            _ => {
                let (b, witness) = self.operand(condition)?;
                self.require(quote!(bool), witness);
                let op = oriented(Op::IfNotZero.into());
                let b = self.unload(op, b);
                let b = self.fitted(op, b);
                self.emit(Step::Branch { op, a: 0, b, to });
            }
        }
        self.temporaries = in_use;
        Ok(())
    }

    /// Goes to `to` if `subject` matches one of `patterns`.
    fn jump_if_any(
        &mut self,
        subject: (Register, Witness),
        patterns: &[Pattern],
        to: Label,
    ) -> Result<()> {
        for pattern in patterns {
            match pattern {
                Pattern::Anything => self.emit(Step::goto(to)),
                Pattern::Equal(value) => {
                    self.test(subject, "equality", [Op::IfEq, Op::IfEqF], value, to)?
                }
                Pattern::Flags(mask) => self.test(subject, "bitwise", [Op::IfFlag; 2], mask, to)?,
                Pattern::Range(from, end, inclusive) => {
                    let outside = self.label();
                    if let Some(from) = from {
                        self.test(subject, "ordering", [Op::IfLt, Op::IfLtF], from, outside)?;
                    }
                    match (end, inclusive) {
                        (Some(end), true) => {
                            self.test(subject, "ordering", [Op::IfLe, Op::IfLeF], end, to)?
                        }
                        (Some(end), false) => {
                            self.test(subject, "ordering", [Op::IfLt, Op::IfLtF], end, to)?
                        }
                        (None, _) => self.emit(Step::goto(to)),
                    }
                    self.land(outside);
                }
            }
        }
        Ok(())
    }

    fn test(
        &mut self,
        (a, by): (Register, Witness),
        rule: &'static str,
        [op, float]: [Op; 2],
        value: &Expression,
        to: Label,
    ) -> Result<()> {
        let in_use = self.temporaries;
        let (b, found) = self.operand(value)?;
        self.builtin(rule, [by, found], value.span);
        self.emit(Step::Branch {
            op: self.typed([op, float], by, found),
            a,
            b,
            to,
        });
        self.temporaries = in_use;
        Ok(())
    }

    /// `match`: every test first, then the bodies.
    pub(super) fn select(
        &mut self,
        subject: &Expression,
        arms: &[(Vec<Pattern>, Body)],
    ) -> Result<()> {
        let span = subject.span;
        let subject = self.register(subject)?;
        let labels: Vec<_> = arms.iter().map(|_| self.label()).collect();
        let (rest, exit) = (self.label(), self.label());

        let tabled = arms
            .iter()
            .take_while(|(patterns, _)| patterns.iter().all(|pattern| integer(pattern).is_some()))
            .count();
        let values = arms[..tabled].iter().zip(&labels);
        let values: Vec<_> = values
            .flat_map(|((patterns, _), &label)| {
                patterns
                    .iter()
                    .filter_map(integer)
                    .map(move |value| (value, label))
            })
            .collect();
        let untabled = match table(&values, rest) {
            Some((lowest, targets)) => {
                self.require(quote!(i32), subject.1);
                let mut index = subject.0;
                if lowest != 0 {
                    index = self.temporary(span)?;
                    self.compute(Op::Sub, index, subject.0, Operand::Known(lowest as u32));
                }
                self.emit(Step::Switch(index, targets));
                tabled
            }
            None => 0,
        };
        self.land(rest);
        for ((patterns, _), &label) in arms.iter().zip(&labels).skip(untabled) {
            self.jump_if_any(subject, patterns, label)?;
        }
        self.emit(Step::goto(exit));

        for ((_, body), label) in arms.iter().zip(labels) {
            self.land(label);
            self.body(body)?;
            self.emit(Step::goto(exit));
        }
        self.land(exit);
        Ok(())
    }
}

fn integer(pattern: &Pattern) -> Option<i32> {
    match pattern {
        Pattern::Equal(Expression {
            kind: ExpressionKind::Literal(Literal::Int(value)),
            ..
        }) => Some(*value),
        _ => None,
    }
}

/// The lowest value and a target for each from there on, if the values are many and close together.
fn table(values: &[(i32, Label)], otherwise: Label) -> Option<(i32, Vec<Label>)> {
    let numbers = || values.iter().map(|&(value, _)| value);
    let (lowest, highest) = (numbers().min()?, numbers().max()?);
    let span = highest.abs_diff(lowest) as usize;
    if values.len() < MIN_TABLE || span >= MAX_TABLE.min(2 * values.len()) {
        return None;
    }
    let mut targets = vec![otherwise; (span + 1).next_multiple_of(2)];
    // The first arm that has a value wins.
    for &(value, label) in values.iter().rev() {
        targets[value.abs_diff(lowest) as usize] = label;
    }
    Some((lowest, targets))
}
