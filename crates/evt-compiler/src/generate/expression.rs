//! Expressions and calls to bytecode.

use diorama_evt::bytecode::{Op, WIDE, instruction, small};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Error, Path, Result};

use super::Generator;
use super::listing::{Link, Rule, Witness, Word};
use crate::syntax::{Binary, Call, Expression, ExpressionKind, Unary, span_of};

const LINKS: &str = "scripts and strings";

/// Where an instruction finds a value.
#[derive(Clone, Copy)]
pub enum Operand {
    Register(u8),
    Small(u8),
    Wide(Word),
}

impl Operand {
    fn known(word: u32) -> Self {
        small(word as i32).map_or(Self::Wide(Word::Known(word)), Self::Small)
    }

    fn byte(self) -> u8 {
        match self {
            Self::Register(byte) | Self::Small(byte) => byte,
            Self::Wide(_) => WIDE,
        }
    }

    fn word(self) -> Option<Word> {
        match self {
            Self::Wide(word) => Some(word),
            _ => None,
        }
    }
}

impl Generator {
    /// Puts the value of `expression` in `register`, which changes only at the very end.
    pub(super) fn evaluate(&mut self, expression: &Expression, register: u8) -> Result<Witness> {
        let (operand, witness) = self.lower(expression, Some(register))?;
        self.copy(operand, register);
        Ok(witness)
    }

    pub(super) fn operand(&mut self, expression: &Expression) -> Result<(Operand, Witness)> {
        self.lower(expression, None)
    }

    pub(super) fn register(&mut self, expression: &Expression) -> Result<(u8, Witness)> {
        let (operand, witness) = self.operand(expression)?;
        let register = match operand {
            Operand::Register(register) => register,
            _ => self.temporary(expression.span)?,
        };
        self.copy(operand, register);
        Ok((register, witness))
    }

    fn copy(&mut self, operand: Operand, register: u8) {
        if !matches!(operand, Operand::Register(source) if source == register) {
            self.operate(Op::Set, None, register, 0, operand);
        }
    }

    /// Emits an instruction, whose integer or float form follows `by`.
    pub(super) fn operate(&mut self, op: Op, by: Option<Witness>, d: u8, a: u8, b: Operand) {
        let word = instruction(op, d, a, b.byte());
        let word = by.map_or(Word::Known(word), |witness| Word::Typed(word, witness));
        self.listing.words.push(word);
        self.listing.words.extend(b.word());
    }

    /// Emits what `expression` needs, and says where its value is. A value that has to be worked
    /// out goes to `into`, or else to a temporary.
    fn lower(&mut self, expression: &Expression, into: Option<u8>) -> Result<(Operand, Witness)> {
        let span = expression.span;
        let result = Destination {
            into,
            temporaries: self.temporaries,
            span,
        };
        let mut constant = |value, word| Ok(self.constant(value, word, span));
        match &expression.kind {
            ExpressionKind::Int(value) => constant(quote!(#value), Some(*value as u32)),
            ExpressionKind::Bool(value) => constant(quote!(#value), Some(u32::from(*value))),
            ExpressionKind::Float(value) => constant(quote!(#value), None),
            ExpressionKind::Rust(block) => constant(block.clone(), None),
            ExpressionKind::Path(path) => self.path(path),
            ExpressionKind::Text(text) => {
                let link = self
                    .listing
                    .links
                    .index(text, Link::Text(text.clone()), LINKS)?;
                Ok((Operand::known(link.into()), self.any(quote!(&str), span)))
            }
            ExpressionKind::Call(call) => {
                let register = into.map_or_else(|| self.temporary(span), Ok)?;
                Ok((Operand::Register(register), self.call(call, register)?))
            }
            ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand, result),
            ExpressionKind::Binary(operator, left, right) => {
                self.binary(*operator, left, right, result)
            }
        }
    }

    /// The Rust expression `value`, whose `word` is known already if it is a plain literal.
    fn constant(
        &mut self,
        value: TokenStream,
        word: Option<u32>,
        span: Span,
    ) -> (Operand, Witness) {
        let witness = self.check(Rule::Constant(value), Vec::new(), span);
        let wide = Operand::Wide(Word::Constant(witness));
        (word.map_or(wide, Operand::known), witness)
    }

    /// A local, a constant or a script.
    fn path(&mut self, path: &Path) -> Result<(Operand, Witness)> {
        let span = span_of(path);
        if let Some(register) = path.get_ident().and_then(|name| self.local(name)) {
            let witness = Witness {
                span,
                ..self.locals[register].witness
            };
            return Ok((Operand::Register(register as u8), witness));
        }
        if is_constant(path) {
            return Ok(self.constant(path.to_token_stream(), None, span));
        }
        let link = self.link(path)?;
        let witness = self.check(Rule::Handle(path.clone()), Vec::new(), span);
        Ok((Operand::known(link.into()), witness))
    }

    fn link(&mut self, script: &Path) -> Result<u8> {
        self.listing
            .links
            .index(script, Link::Script(script.clone()), LINKS)
    }

    /// Frees the temporaries of an operation's operands, and gives the register for its result.
    fn settle(&mut self, result: Destination) -> Result<u8> {
        self.temporaries = result.temporaries;
        result.into.map_or_else(|| self.temporary(result.span), Ok)
    }

    fn unary(
        &mut self,
        operator: Unary,
        operand: &Expression,
        result: Destination,
    ) -> Result<(Operand, Witness)> {
        let span = result.span;
        let (b, found) = self.operand(operand)?;
        let (op, by, rule) = match operator {
            Unary::Ticks => (Op::Ticks, None, Rule::Builtin("ticks")),
            Unary::Secs => (Op::Secs, Some(found), Rule::Secs),
            Unary::ToInt => (Op::ToInt, None, Rule::Builtin("to_int")),
            Unary::ToFloat => (Op::ToFloat, None, Rule::Builtin("to_float")),
            Unary::Negate => (Op::Neg, Some(found), Rule::Builtin("negation")),
            Unary::Not => (Op::Not, None, Rule::Builtin("not")),
        };
        let witness = self.check(rule, vec![found], span);
        match (operator, b) {
            // rustc works out a constant duration, and refuses a negative one.
            (Unary::Ticks, Operand::Small(_)) => Ok((b, witness)),
            (Unary::Ticks | Unary::Secs, Operand::Small(_) | Operand::Wide(_)) => {
                Ok((Operand::Wide(Word::Constant(witness)), witness))
            }
            _ => {
                let d = self.settle(result)?;
                self.operate(op, by, d, 0, b);
                Ok((Operand::Register(d), witness))
            }
        }
    }

    fn binary(
        &mut self,
        operator: Binary,
        left: &Expression,
        right: &Expression,
        result: Destination,
    ) -> Result<(Operand, Witness)> {
        let (op, rule) = match operator {
            Binary::Arithmetic(op) => (op, "arithmetic"),
            Binary::Bitwise(op) => (op, "bitwise"),
            Binary::Equality(op) => (op, "equality"),
            Binary::Ordering(op) => (op, "ordering"),
            Binary::Lazy(skip) => return self.lazy(skip, left, right, result.span),
        };
        let (a, left) = self.register(left)?;
        let (b, right) = self.operand(right)?;
        let witness = self.check(Rule::Builtin(rule), vec![left, right], result.span);
        let by = (!matches!(operator, Binary::Bitwise(_))).then_some(left);
        let d = self.settle(result)?;
        self.operate(op, by, d, a, b);
        Ok((Operand::Register(d), witness))
    }

    /// This works in a temporary, as the right side may read the local that is being assigned.
    fn lazy(
        &mut self,
        skip: Op,
        left: &Expression,
        right: &Expression,
        span: Span,
    ) -> Result<(Operand, Witness)> {
        let register = self.temporary(span)?;
        let in_use = self.temporaries;
        let left = self.evaluate(left, register)?;
        let skip = self.forward(skip, register);
        let right = self.evaluate(right, register)?;
        self.land([skip], span)?;
        self.temporaries = in_use;
        self.require(quote!(bool), left);
        Ok((
            Operand::Register(register),
            self.require(quote!(bool), right),
        ))
    }

    /// Calls a native, and puts any result in `register`.
    pub(super) fn call(&mut self, call: &Call, register: u8) -> Result<Witness> {
        let Call { callee, .. } = call;
        let native = self
            .listing
            .natives
            .index(callee, callee.clone(), "natives")?;
        let operands = self.invoke(Op::Call, register, native, call)?;
        Ok(self.check(Rule::Native(callee.clone()), operands, span_of(callee)))
    }

    pub(super) fn start(&mut self, op: Op, call: &Call) -> Result<()> {
        let Call { callee, .. } = call;
        let link = self.link(callee)?;
        let operands = self.invoke(op, 0, link, call)?;
        self.check(Rule::Start(callee.clone()), operands, span_of(callee));
        Ok(())
    }

    /// Emits an instruction that takes arguments.
    fn invoke(&mut self, op: Op, d: u8, a: u8, call: &Call) -> Result<Vec<Witness>> {
        let count = u8::try_from(call.arguments.len())
            .map_err(|_| Error::new(span_of(&call.callee), "too many arguments"))?;
        let in_use = self.temporaries;
        let arguments = call.arguments.iter().map(|argument| self.operand(argument));
        let (operands, witnesses): (Vec<_>, _) = arguments.collect::<Result<_>>()?;
        self.temporaries = in_use;
        self.emit(instruction(op, d, a, count));
        for four in operands.chunks(4) {
            self.emit(
                four.iter()
                    .rfold(0, |word, next| word << 8 | u32::from(next.byte())),
            );
            self.listing
                .words
                .extend(four.iter().filter_map(|operand| operand.word()));
        }
        Ok(witnesses)
    }
}

/// Where the result of an operation goes.
#[derive(Clone, Copy)]
struct Destination {
    into: Option<u8>,
    /// How many were in use before its operands.
    temporaries: usize,
    span: Span,
}

/// As in Rust, constants and variants have capitals. Scripts are named like functions.
fn is_constant(path: &Path) -> bool {
    let name = path
        .segments
        .last()
        .map(|last| last.ident.unraw().to_string());
    name.is_some_and(|name| name.trim_start_matches('_').starts_with(char::is_uppercase))
}
