//! A script as steps between labels, and its layout as words.

use diorama_evt::bytecode::{Form, Instruction, Op, argument};
use proc_macro2::Span;
use syn::{Error, Result};

use crate::listing::{Listing, Witness, Word};

pub type Register = u8;

/// A place among the steps. Labels count from zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub usize);

/// Where an instruction finds a value.
#[derive(Clone, Copy)]
pub enum Operand {
    Register(Register),
    Known(u32),
    /// A constant that rustc works out.
    Late(Word),
}

/// An operation, and the one to use instead if a witness is a float.
#[derive(Clone, Copy)]
pub struct Typed(pub Op, pub Option<(Op, Witness)>);

impl From<Op> for Typed {
    fn from(op: Op) -> Self {
        Self(op, None)
    }
}

impl Typed {
    pub fn opposite(self) -> Self {
        Self(
            self.0.opposite(),
            self.1.map(|(float, by)| (float.opposite(), by)),
        )
    }

    /// Its instruction, whose other fields `rest` has.
    fn word(self, form: Form, rest: u32) -> Word {
        let word = |op: Op| u32::from(op.code(form)) | rest;
        self.1.map_or(Word::Known(word(self.0)), |(float, by)| {
            Word::Either(by, word(self.0), word(float))
        })
    }
}

#[derive(Clone)]
pub enum Step {
    /// What follows belongs to this line.
    Line(u32),
    Label(Label),
    /// `d = a op b`
    Compute {
        op: Typed,
        d: Register,
        a: Register,
        b: Operand,
    },
    /// An operation on `b` and a number `n`, which is a field or the value of a witness.
    Naming {
        op: Typed,
        b: Operand,
        n: Name,
    },
    Branch {
        op: Typed,
        a: Register,
        b: Operand,
        to: Label,
    },
    /// An operation whose `n` is a position.
    Jump {
        op: Op,
        b: Register,
        to: Label,
    },
    /// An even number of targets.
    Switch(Register, Vec<Label>),
    /// A call or a start. `again` is where a [`Op::Poll`] goes back to.
    Invoke {
        op: Op,
        d: Register,
        link: u8,
        arguments: Vec<Operand>,
        again: Option<Label>,
    },
    /// The end of a body that has no `return` there.
    End,
}

#[derive(Clone, Copy)]
pub enum Name {
    Known(u16),
    Late(Witness),
}

impl Step {
    /// An operation whose `a` is no register.
    pub fn numbered(op: Op, b: Register, a: u8, d: Register) -> Self {
        Self::Naming {
            op: op.into(),
            b: Operand::Register(b),
            n: Name::Known(u16::from_le_bytes([a, field(d)])),
        }
    }

    pub fn goto(to: Label) -> Self {
        Self::Jump {
            op: Op::Goto,
            b: 0,
            to,
        }
    }

    /// Whether the next step can come after it.
    pub fn falls_through(&self) -> bool {
        match self {
            Self::Jump { op, .. }
            | Self::Naming {
                op: Typed(op, _), ..
            }
            | Self::Compute {
                op: Typed(op, _), ..
            } => !matches!(
                op,
                Op::Goto | Op::WaitGoto | Op::Return | Op::Jump | Op::NoLabel
            ),
            Self::End => false,
            _ => true,
        }
    }

    /// The labels that it can go to.
    pub fn targets(&self) -> &[Label] {
        match self {
            Self::Branch { to, .. } | Self::Jump { to, .. } => std::slice::from_ref(to),
            Self::Switch(_, targets) => targets,
            Self::Invoke { again, .. } => again.as_slice(),
            _ => &[],
        }
    }

    /// Adds its words. A `far` branch is the opposite one, over a `Goto`.
    fn write(&self, far: bool, position: &dyn Fn(Label) -> u32, words: &mut Vec<Word>) {
        let jump = |op, b, to| {
            Word::Known(Instruction::new(op, Form::Register, field(b), 0, 0).0 | position(to) << 16)
        };
        let registers =
            |a: Register, d: Register| u32::from(field(a)) << 16 | u32::from(field(d)) << 24;
        match *self {
            Self::Line(_) | Self::Label(_) => {}
            Self::Compute { op, d, a, b } => operate(op, b, registers(a, d), words),
            Self::Naming {
                op,
                b,
                n: Name::Known(n),
            } => operate(op, b, u32::from(n) << 16, words),
            Self::Naming {
                op,
                b,
                n: Name::Late(n),
            } => {
                let first = words.len();
                operate(op, b, 0, words);
                words[first] = match words[first] {
                    Word::Either(by, integer, float) => Word::Naming(by, integer, float, n),
                    Word::Known(word) => Word::Naming(n, word, word, n),
                    other => other,
                };
            }
            Self::Branch { op, a, b, to } if far => {
                operate(op.opposite(), b, registers(a, 0) | 1 << 24, words);
                words.push(jump(Op::Goto, 0, to));
            }
            Self::Branch { op, a, b, to } => {
                let after = words.len() + 1 + usize::from(encode(b).2.is_some());
                operate(
                    op,
                    b,
                    registers(a, 0) | position(to).wrapping_sub(after as u32) << 24,
                    words,
                );
            }
            Self::Jump {
                op: Op::WaitGoto,
                b,
                to,
            } => words.push(Word::Known(
                Instruction::new(Op::WaitGoto, Form::Register, b, 0, 0).0 | position(to) << 16,
            )),
            Self::Jump { op, b, to } => words.push(jump(op, b, to)),
            Self::Switch(b, ref targets) => {
                operate(
                    Op::Switch.into(),
                    Operand::Register(b),
                    (targets.len() as u32) << 16,
                    words,
                );
                let pair = |&[first, second]: &[Label; 2]| {
                    Word::Known(position(first) | position(second) << 16)
                };
                words.extend(targets.as_chunks().0.iter().map(pair));
            }
            Self::Invoke {
                op,
                d,
                link,
                ref arguments,
                again,
            } => {
                let arguments = pack(arguments);
                words.push(Word::Known(
                    Instruction::new(op, Form::Register, arguments.len() as u8, link, field(d)).0,
                ));
                words.extend(again.map(|again| Word::Known(position(again))));
                words.extend(arguments);
            }
            Self::End => operate(Op::Return.into(), Operand::Register(0), 0, words),
        }
    }
}

/// The byte that names a register.
fn field(register: Register) -> u8 {
    register * 4
}

/// An operand's form, its byte, and its word if it needs one.
fn encode(operand: Operand) -> (Form, u8, Option<Word>) {
    match operand {
        Operand::Register(register) => (Form::Register, field(register), None),
        Operand::Known(word) if word as i8 as u32 == word => (Form::Small, word as u8, None),
        Operand::Known(word) => (Form::Wide, 0, Some(Word::Known(word))),
        Operand::Late(word) => (Form::Wide, 0, Some(word)),
    }
}

fn operate(op: Typed, b: Operand, rest: u32, words: &mut Vec<Word>) {
    let (form, byte, wide) = encode(b);
    words.push(op.word(form, u32::from(byte) << 8 | rest));
    words.extend(wide);
}

fn pack(arguments: &[Operand]) -> Vec<Word> {
    let mut words = Vec::new();
    for four in arguments.chunks(4) {
        let (first, mut bytes) = (words.len(), [argument::NONE; 4]);
        words.push(Word::Known(0));
        for (byte, &operand) in bytes.iter_mut().zip(four) {
            let (own, wide) = match operand {
                Operand::Register(register) => (Some(field(register)), Word::Known(0)),
                Operand::Known(word) => (argument::small(word as i32), Word::Known(word)),
                Operand::Late(word) => (None, word),
            };
            *byte = own.unwrap_or(argument::WIDE);
            words.extend(own.is_none().then_some(wide));
        }
        words[first] = Word::Known(u32::from_le_bytes(bytes));
    }
    words
}

/// Gives `listing` its words and lines. `span` is where a script that is too long is reported.
pub fn lay_out(steps: &[Step], labels: usize, listing: &mut Listing, span: Span) -> Result<()> {
    // A branch goes only forward, so that it needs no step budget.
    // Branches only shrink, so one that is near when all are far stays near.
    let mut far = vec![true; steps.len()];
    let mut positions = vec![0; labels];
    for pass in 0..3 {
        let previous = positions.clone();
        let mut starts = Vec::with_capacity(steps.len());
        listing.words.clear();
        listing.lines.clear();
        for (step, &far) in steps.iter().zip(&far) {
            let here = listing.words.len() as u32;
            starts.push(here);
            match *step {
                Step::Label(label) => positions[label.0] = here,
                Step::Line(line) => {
                    listing.lines.pop_if(|(start, _)| *start == here);
                    listing.lines.push((here, line));
                }
                _ => step.write(far, &|label| previous[label.0], &mut listing.words),
            }
        }
        if listing.words.len() >= u16::MAX.into() {
            return Err(Error::new(span, "this script passes 256 KiB; split it up"));
        }
        if pass == 0 {
            for ((step, far), start) in steps.iter().zip(&mut far).zip(starts) {
                *far = matches!(step, Step::Branch { to, .. } if !(start + 1..start + 250).contains(&positions[to.0]));
            }
        }
    }
    Ok(())
}
