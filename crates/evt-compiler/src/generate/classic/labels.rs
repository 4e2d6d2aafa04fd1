//! `Label` and `Goto`. A jump stays within its thread, enters no loop, switch or local's scope, and
//! crosses no `finally`.

use diorama_evt::bytecode::Op;
use proc_macro2::Span;
use syn::{Error, Result};

use super::operand::{Kind, literal};
use crate::generate::Generator;
use crate::steps::{Label, Operand, Register, Step};
use crate::syntax::Expression;

const MAX_LABELS: usize = 256;
/// As an `i32`, every pointer is below this.
const POINTERS_BELOW: i32 = -250_000_000;

/// The labels and jumps of one script or thread.
#[derive(Default)]
pub struct Jumps {
    labels: Vec<(u32, Point)>,
    gotos: Vec<(Target, Point, Span)>,
    /// Where it has a `Jump`, if it does.
    pub replaced_at: Option<Span>,
}

/// A label of the steps, the numbers of the locals that are in scope there, and the `finally` block
/// that is armed.
struct Point(Label, Vec<usize>, Option<Label>);

enum Target {
    Known(u32),
    Computed(Register),
}

impl Generator {
    fn point(&self, label: Label) -> Point {
        Point(
            label,
            self.locals.iter().map(|local| local.number).collect(),
            self.flow.finally,
        )
    }

    pub(super) fn classic_label(&mut self, id: &Expression) -> Result<()> {
        let number = literal(id).ok_or_else(|| Error::new(id.span, "a label is a number"))?;
        if self.flow.jumps.labels.len() == MAX_LABELS {
            return Err(Error::new(
                id.span,
                format!("a script can have {MAX_LABELS} labels at most"),
            ));
        }
        let here = self.here();
        let point = self.point(here);
        self.flow
            .jumps
            .labels
            .push((Kind::Integer.word(number), point));
        Ok(())
    }

    /// Its label may come later, so it goes by way of code after the end, which the optimiser removes.
    pub(super) fn classic_goto(&mut self, id: &Expression) -> Result<()> {
        let target = match self.read(id, Kind::Integer)? {
            Operand::Known(number) => Target::Known(number),
            computed => Target::Computed(self.in_register(computed, id.span)?),
        };
        let way = self.label();
        self.emit(Step::goto(way));
        let point = self.point(way);
        self.flow.jumps.gotos.push((target, point, id.span));
        Ok(())
    }

    /// A `Goto` to a script is a `Jump` that keeps the time scale.
    fn jump_if_pointer(&mut self, a: Register) {
        let number = self.label();
        self.emit(Step::Branch {
            op: Op::IfGe.into(),
            a,
            b: Operand::Known(POINTERS_BELOW as u32),
            to: number,
        });
        self.emit(Step::numbered(Op::Jump, a, 1, 0));
        self.land(number);
    }

    /// Ends a script, a thread or a `finally` block with `last`.
    pub(in crate::generate) fn end_flow(&mut self, last: Step) -> Result<()> {
        self.emit(last);
        let Jumps {
            labels,
            gotos,
            replaced_at,
        } = std::mem::take(&mut self.flow.jumps);
        let must_stay = self.flow.finally.is_some() || self.flow.is_finally;
        if let Some(span) = replaced_at.filter(|_| must_stay) {
            return Err(Error::new(
                span,
                "`Jump` would leave the `finally` block behind; use `ExecWait`",
            ));
        }
        for (target, Point(way, locals, armed), span) in gotos {
            self.land(way);
            self.line(span);
            let reachable = |to: &Point| locals.starts_with(&to.1) && armed == to.2;
            match target {
                // Of two labels with one number, the first counts.
                Target::Known(number) => match labels.iter().find(|(id, _)| *id == number) {
                    Some((_, point)) if reachable(point) => self.emit(Step::goto(point.0)),
                    Some(_) => {
                        return Err(Error::new(
                            span,
                            "a `Goto` cannot enter a loop or a switch, skip a `let`, or cross a `finally`",
                        ));
                    }
                    None => {
                        return Err(Error::new(
                            span,
                            format!(
                                "there is no `Label` {} in this script or thread",
                                number as i32
                            ),
                        ));
                    }
                },
                Target::Computed(a) => {
                    for (id, point) in labels.iter().filter(|(_, point)| reachable(point)) {
                        self.emit(Step::Branch {
                            op: Op::IfEq.into(),
                            a,
                            b: Operand::Known(*id),
                            to: point.0,
                        });
                    }
                    if !must_stay {
                        self.jump_if_pointer(a);
                    }
                    self.emit(Step::numbered(Op::NoLabel, a, 0, 0));
                    if self.steps.len() > 4 * usize::from(u16::MAX) {
                        return Err(Error::new(
                            span,
                            "this script has too many computed `Goto`s; split it up",
                        ));
                    }
                }
            }
        }
        Ok(())
    }
}
