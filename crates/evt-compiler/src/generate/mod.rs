//! A syntax tree to bytecode: locals and statements.
//!
//! Registers are a stack. Local *n* is register *n*, and temporaries lie above the locals.

mod expression;
pub mod listing;

use diorama_evt::bytecode::{LOCALS, Op, REGISTERS, instruction, jump};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Ident, Result};

use crate::syntax::{Binding, Expression, Script, Statement, StatementKind};
use listing::{Check, Listing, Rule, Witness, Word};

/// As many as `diorama_evt::State` has tuples for.
const MAX_PARAMETERS: usize = 8;

pub fn script(script: &Script) -> Result<Listing> {
    let mut generator = Generator::default();
    for (binding, rust_type) in &script.parameters {
        let span = binding.name.span();
        if generator.locals.len() == MAX_PARAMETERS {
            let message = format!("a script can have {MAX_PARAMETERS} parameters at most");
            return Err(Error::new(span, message));
        }
        if generator.local(&binding.name).is_some() {
            return Err(Error::new(span, "another parameter has this name"));
        }
        let witness = generator.any(rust_type.clone(), span);
        generator.declare(binding, witness)?;
    }
    generator.body(&script.body)?;
    generator.emit(instruction(Op::Return, 0, 0, 0));
    generator.here(script.name.span())?;
    Ok(generator.listing)
}

#[derive(Default)]
struct Generator {
    listing: Listing,
    locals: Vec<Local>,
    /// Temporaries in use.
    temporaries: usize,
    /// Locals below this are the innermost `thread`'s copies.
    copied: usize,
    /// The loops around here, within the innermost `thread`.
    loops: Vec<Loop>,
}

struct Local {
    name: Ident,
    mutable: bool,
    witness: Witness,
}

struct Loop {
    start: u16,
    breaks: Vec<Forward>,
}

/// A jump whose target is yet to come.
struct Forward {
    at: usize,
    op: Op,
    register: u8,
}

impl Generator {
    fn body(&mut self, statements: &[Statement]) -> Result<()> {
        let outer = self.locals.len();
        for statement in statements {
            self.begin(statement.span)?;
            self.statement(&statement.kind, statement.span)?;
        }
        self.locals.truncate(outer);
        Ok(())
    }

    /// Starts afresh on code that errors should place at `span`.
    fn begin(&mut self, span: Span) -> Result<()> {
        let start = self.here(span)?;
        self.listing
            .lines
            .pop_if(|(previous, _)| *previous == start);
        self.listing.lines.push((start, span));
        self.temporaries = 0;
        Ok(())
    }

    fn statement(&mut self, statement: &StatementKind, span: Span) -> Result<()> {
        match statement {
            StatementKind::Let(binding, annotation, value) => {
                let register = self.temporary(span)?;
                let mut witness = self.evaluate(value, register)?;
                if let Some(annotation) = annotation {
                    witness = self.require(annotation.clone(), witness);
                }
                self.declare(binding, witness)?;
            }
            StatementKind::Assign(name, value) => self.assign(name, value)?,
            StatementKind::If(branches, otherwise) => self.branch(branches, otherwise, span)?,
            StatementKind::Loop(condition, body) => self.repeat(condition.as_ref(), body, span)?,
            StatementKind::Break => {
                let exit = self.forward(Op::Jump, 0);
                self.innermost_loop("break", span)?.breaks.push(exit);
            }
            StatementKind::Continue => {
                let start = self.innermost_loop("continue", span)?.start;
                self.emit(jump(Op::Jump, 0, start));
            }
            StatementKind::Return => self.emit(instruction(Op::Return, 0, 0, 0)),
            StatementKind::Wait(duration) => {
                let (operand, witness) = self.operand(duration)?;
                self.require(quote!(::diorama::evt::Ticks), witness);
                self.operate(Op::Wait, None, 0, 0, operand);
            }
            StatementKind::Thread(body) => self.thread(body, span)?,
            StatementKind::Start(op, call) => self.start(*op, call)?,
            StatementKind::Call(call) => {
                let unused = self.temporary(span)?;
                self.call(call, unused)?;
            }
        }
        Ok(())
    }

    fn declare(&mut self, binding: &Binding, initial: Witness) -> Result<()> {
        if self.locals.len() == LOCALS {
            let message = format!(
                "a script can have {LOCALS} locals in scope at most; move some work to another"
            );
            return Err(Error::new(binding.name.span(), message));
        }
        let witness = self.check(Rule::Builtin("local"), vec![initial], initial.span);
        self.locals.push(Local {
            name: binding.name.clone(),
            mutable: binding.mutable,
            witness,
        });
        Ok(())
    }

    /// The register of the local called `name`.
    fn local(&self, name: &Ident) -> Option<usize> {
        self.locals.iter().rposition(|local| local.name == *name)
    }

    fn assign(&mut self, name: &Ident, value: &Expression) -> Result<()> {
        let refuse = |message: String| Err(Error::new(name.span(), message));
        let Some(register) = self.local(name) else {
            return refuse(format!(
                "there is no local `{name}`; declare it with `let mut`"
            ));
        };
        if register < self.copied {
            return refuse(format!(
                "a thread has only a copy of `{name}`; to change that, write `let mut {name} = {name};` in it"
            ));
        }
        let Local {
            mutable, witness, ..
        } = self.locals[register];
        if !mutable {
            return refuse(format!(
                "`{name}` cannot change; declare it as `mut {name}`"
            ));
        }
        let found = self.evaluate(value, register as u8)?;
        self.check(Rule::Builtin("same"), vec![witness, found], found.span);
        Ok(())
    }

    fn branch(
        &mut self,
        branches: &[(Expression, Vec<Statement>)],
        otherwise: &[Statement],
        span: Span,
    ) -> Result<()> {
        let mut exits = Vec::new();
        for (index, (condition, body)) in branches.iter().enumerate() {
            let skip = self.unless(condition)?;
            self.body(body)?;
            if index + 1 < branches.len() || !otherwise.is_empty() {
                exits.push(self.forward(Op::Jump, 0));
            }
            self.land([skip], span)?;
        }
        self.body(otherwise)?;
        self.land(exits, span)
    }

    fn repeat(
        &mut self,
        condition: Option<&Expression>,
        body: &[Statement],
        span: Span,
    ) -> Result<()> {
        let start = self.here(span)?;
        let exit = condition
            .map(|condition| self.unless(condition))
            .transpose()?;
        let breaks = Vec::from_iter(exit);
        self.loops.push(Loop { start, breaks });
        self.body(body)?;
        self.begin(span)?;
        self.emit(jump(Op::Jump, 0, start));
        let breaks = self.loops.pop().into_iter().flat_map(|ended| ended.breaks);
        self.land(breaks, span)
    }

    fn innermost_loop(&mut self, keyword: &str, span: Span) -> Result<&mut Loop> {
        let message = format!("`{keyword}` needs a loop around it, within the same thread");
        self.loops
            .last_mut()
            .ok_or_else(|| Error::new(span, message))
    }

    fn thread(&mut self, body: &[Statement], span: Span) -> Result<()> {
        let skip = self.forward(Op::Thread, self.locals.len() as u8);
        let loops = std::mem::take(&mut self.loops);
        let copied = std::mem::replace(&mut self.copied, self.locals.len());
        self.body(body)?;
        (self.loops, self.copied) = (loops, copied);
        self.emit(instruction(Op::Return, 0, 0, 0));
        self.land([skip], span)
    }

    /// A jump that is taken unless `condition` holds.
    fn unless(&mut self, condition: &Expression) -> Result<Forward> {
        self.begin(condition.span)?;
        let (register, witness) = self.register(condition)?;
        self.require(quote!(bool), witness);
        Ok(self.forward(Op::JumpUnless, register))
    }

    fn temporary(&mut self, span: Span) -> Result<u8> {
        let register = self.locals.len() + self.temporaries;
        if register == REGISTERS {
            let message = "this needs too many intermediate values; work it out in steps";
            return Err(Error::new(span, message));
        }
        self.temporaries += 1;
        Ok(register as u8)
    }

    fn emit(&mut self, word: u32) {
        self.listing.words.push(Word::Known(word));
    }

    /// The index of the next word.
    fn here(&self, span: Span) -> Result<u16> {
        u16::try_from(self.listing.words.len())
            .map_err(|_| Error::new(span, "the script passes 256 KiB here; split it up"))
    }

    fn forward(&mut self, op: Op, register: u8) -> Forward {
        let at = self.listing.words.len();
        self.emit(0);
        Forward { at, op, register }
    }

    /// Makes the next word the target of `jumps`.
    fn land(&mut self, jumps: impl IntoIterator<Item = Forward>, span: Span) -> Result<()> {
        let target = self.here(span)?;
        for Forward { at, op, register } in jumps {
            self.listing.words[at] = Word::Known(jump(op, register, target));
        }
        Ok(())
    }

    fn check(&mut self, rule: Rule, operands: Vec<Witness>, span: Span) -> Witness {
        let check = self.listing.checks.len();
        self.listing.checks.push(Check {
            rule,
            operands,
            span,
        });
        Witness { check, span }
    }

    fn any(&mut self, rust_type: TokenStream, span: Span) -> Witness {
        self.check(Rule::Any(rust_type), Vec::new(), span)
    }

    /// Requires that `found` has `rust_type`.
    fn require(&mut self, rust_type: TokenStream, found: Witness) -> Witness {
        let expected = self.any(rust_type, found.span);
        self.check(Rule::Builtin("same"), vec![expected, found], found.span)
    }
}
