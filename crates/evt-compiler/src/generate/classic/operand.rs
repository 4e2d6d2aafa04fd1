//! The operands of classic commands, each of which is read as an integer or as a float.

use diorama_evt::assemble::coerce_word;
use diorama_evt::bytecode::{Op, Place};
use quote::{ToTokens, quote};
use syn::{Error, Path, Result};

use crate::generate::Generator;
use crate::generate::expression::Lowered;
use crate::generate::place::{is_constant, is_variable};
use crate::listing::{Datum, Link, Rule, Witness, Word};
use crate::steps::{Name, Operand, Register, Step, Typed};
use crate::syntax::{Call, Data, Expression, ExpressionKind, Literal};

/// How a command reads and writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Float,
}

impl Kind {
    pub fn pick<T>(self, integer: T, float: T) -> T {
        if self == Self::Float { float } else { integer }
    }

    /// A literal, read in this way.
    pub fn word(self, literal: Literal) -> u32 {
        coerce_word(literal.word(), literal.is_float(), self == Self::Float)
    }
}

/// A number, which may be written `Float(1.5)`.
pub fn literal(operand: &Expression) -> Option<Literal> {
    match &operand.kind {
        ExpressionKind::Literal(literal) => Some(*literal),
        ExpressionKind::Call(Call { callee, arguments })
            if callee.is_ident("Float") && arguments.len() == 1 =>
        {
            Some(Literal::Float(f32::from_bits(
                Kind::Float.word(literal(&arguments[0])?),
            )))
        }
        _ => None,
    }
}

/// The *n* of the classic variable that `operand` is, if it is one.
pub fn variable(operand: &Expression) -> Result<Option<u16>> {
    let (kind, index) = match &operand.kind {
        ExpressionKind::Path(path) => {
            let name = path
                .get_ident()
                .map(ToString::to_string)
                .unwrap_or_default();
            let numbered = |prefix, kind| {
                let digit = name
                    .strip_prefix(prefix)
                    .filter(|digit: &&str| digit.len() == 1)?;
                Some((kind, i32::from_str_radix(digit, 16).ok()))
            };
            let Some(found) =
                numbered("LVar", Place::LocalVar).or(numbered("LFlag", Place::LocalFlag))
            else {
                return Ok(None);
            };
            found
        }
        ExpressionKind::Call(Call { callee, arguments }) => {
            let kind = match &*callee
                .get_ident()
                .map(ToString::to_string)
                .unwrap_or_default()
            {
                "LocalVar" => Place::LocalVar,
                "LocalFlag" => Place::LocalFlag,
                "MapVar" => Place::MapVar,
                "MapFlag" => Place::MapFlag,
                "AreaByte" => Place::AreaByte,
                "AreaFlag" => Place::AreaFlag,
                "GameByte" => Place::GameByte,
                "GameFlag" => Place::GameFlag,
                "ArrayVar" => Place::ArrayVar,
                "ArrayFlag" => Place::ArrayFlag,
                _ => return Ok(None),
            };
            match arguments[..] {
                [
                    Expression {
                        kind: ExpressionKind::Literal(Literal::Int(index)),
                        ..
                    },
                ] => (kind, Some(index)),
                _ => (kind, None),
            }
        }
        _ => return Ok(None),
    };
    let index = index
        .and_then(|index| u16::try_from(index).ok())
        .filter(|&index| index < kind.count());
    let outside = || {
        Error::new(
            operand.span,
            format!("a `{kind:?}` has a number from 0 to {}", kind.count() - 1),
        )
    };
    Ok(Some(kind.encode(index.ok_or_else(outside)?)))
}

/// The words of a classic array.
pub fn data(data: &Data) -> Result<Vec<Datum>> {
    let datum = |item: &Expression| match (literal(item), &item.kind) {
        (Some(literal), _) => Ok(Datum::Literal(literal)),
        (_, ExpressionKind::Rust(block)) => Ok(Datum::Constant(block.clone())),
        (_, ExpressionKind::Path(path)) if variable(item)?.is_none() && !is_variable(path) => {
            Ok(if is_constant(path) {
                Datum::Constant(path.to_token_stream())
            } else {
                Datum::Pointer(path.clone())
            })
        }
        _ => Err(Error::new(
            item.span,
            "data holds constants and the names of scripts and data, not variables",
        )),
    };
    data.items.iter().map(datum).collect()
}

/// Whether `operand` means something only to a classic command.
pub fn is_classic(operand: &Expression) -> Result<bool> {
    Ok(variable(operand)?.is_some()
        || matches!(operand.kind, ExpressionKind::Call(_)) && literal(operand).is_some())
}

impl Generator {
    /// Whether `operand` is a local or a declared variable.
    pub(super) fn is_typed_place(&self, operand: &Expression) -> bool {
        match &operand.kind {
            ExpressionKind::Path(path) => {
                is_variable(path)
                    || path
                        .get_ident()
                        .is_some_and(|name| self.local(name).is_some())
            }
            other => matches!(other, ExpressionKind::Index(..)),
        }
    }

    pub(super) fn access(&mut self, op: impl Into<Typed>, register: Register, place: u16) {
        self.emit(Step::Naming {
            op: op.into(),
            b: Operand::Register(register),
            n: Name::Known(place),
        });
    }

    pub(super) fn read(&mut self, operand: &Expression, kind: Kind) -> Result<Operand> {
        if let Some(literal) = literal(operand) {
            return Ok(Operand::Known(kind.word(literal)));
        }
        let register = self.temporary(operand.span)?;
        match (variable(operand)?, &operand.kind) {
            (Some(place), _) => self.access(kind.pick(Op::Get, Op::GetF), register, place),
            (_, ExpressionKind::Path(path))
                if !is_constant(path) && !self.is_typed_place(operand) =>
            {
                if kind == Kind::Float {
                    return Err(Error::new(operand.span, "expected a number or a variable"));
                }
                let link = self.link(path, Link::Item(path.clone()))?;
                self.check(Rule::Pointer(path.clone()), [], operand.span);
                self.emit(Step::numbered(Op::Address, register, link, 0));
            }
            _ => {
                let found = self.evaluate(operand, register)?;
                self.convert(kind == Kind::Float, found, register, register);
            }
        }
        Ok(Operand::Register(register))
    }

    /// The second operand of arithmetic on `to`. Only a classic variable drops a fraction unasked.
    pub(super) fn read_for(
        &mut self,
        to: &Expression,
        operand: &Expression,
        kind: Kind,
    ) -> Result<Operand> {
        if kind == Kind::Float || !self.is_typed_place(to) || variable(operand)?.is_some() {
            return self.read(operand, kind);
        }
        let (value, found) = self.classic_argument_as_is(operand)?;
        self.require(quote!(i32), found);
        Ok(value)
    }

    pub(super) fn read_to_register(
        &mut self,
        operand: &Expression,
        kind: Kind,
    ) -> Result<Register> {
        let value = self.read(operand, kind)?;
        self.in_register(value, operand.span)
    }

    /// Puts a value in one register, and whether it is a float in the next.
    pub(super) fn read_any(&mut self, operand: &Expression) -> Result<Register> {
        let (value, is_float) = (self.temporary(operand.span)?, self.temporary(operand.span)?);
        if let Some(place) = variable(operand)? {
            self.access(Op::GetAny, value, place);
        } else {
            let (read, found) = self.classic_argument_as_is(operand)?;
            self.copy(read, value);
            self.copy(Operand::Late(Word::Either(found, 0, 1)), is_float);
        }
        Ok(value)
    }

    pub(super) fn write(&mut self, to: &Expression, kind: Kind, value: Operand) -> Result<()> {
        let Some(place) = variable(to)? else {
            let found = self.any(kind.pick(quote!(i32), quote!(f32)), to.span);
            return self.write_typed(to, value, found);
        };
        let register = self.in_register(value, to.span)?;
        self.access(kind.pick(Op::Put, Op::PutF), register, place);
        Ok(())
    }

    pub(super) fn write_typed(
        &mut self,
        to: &Expression,
        value: Operand,
        found: Witness,
    ) -> Result<()> {
        if !self.is_typed_place(to) {
            return Err(Error::new(
                to.span,
                "this cannot change: expected a variable, such as `LVar0`",
            ));
        }
        let (place, expected) = self.destination(to)?;
        self.same(expected, found);
        self.store(place, value, to.span)
    }

    /// A classic variable or a number becomes whatever parameter number `index` of `native` is.
    pub(super) fn classic_argument(
        &mut self,
        native: &Path,
        index: Option<usize>,
        argument: &Expression,
    ) -> Result<Lowered> {
        let span = argument.span;
        let parameter = index.map(|index| Rule::Parameter(native.clone(), index));
        if let Some(place) = variable(argument)? {
            let (register, wanted) = (
                self.temporary(span)?,
                self.check(parameter.unwrap_or(Rule::Integer), [], span),
            );
            self.access(Typed(Op::Get, Some((Op::GetF, wanted))), register, place);
            return Ok((Operand::Register(register), wanted));
        }
        let (operand, found) = self.classic_argument_as_is(argument)?;
        match (literal(argument), parameter) {
            (Some(Literal::Int(_) | Literal::Float(_)), Some(parameter)) => {
                let wanted = self.check(parameter, [found], span);
                Ok((Operand::Late(Word::Constant(wanted)), wanted))
            }
            _ => Ok((operand, found)),
        }
    }

    fn classic_argument_as_is(&mut self, argument: &Expression) -> Result<Lowered> {
        match literal(argument) {
            Some(literal) => Ok((
                Operand::Known(literal.word()),
                self.check(Rule::Literal(literal), [], argument.span),
            )),
            None => self.operand(argument),
        }
    }
}
