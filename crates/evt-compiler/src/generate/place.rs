//! What can be read by name or index, and assigned: locals, variables, and items of arrays.

use diorama_evt::bytecode::{Form, Op, STRIDE};
use proc_macro2::Span;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, Path, Result};

use super::Generator;
use super::expression::Lowered;
use crate::listing::{Link, Rule, Witness, Word};
use crate::steps::{Name, Operand, Register, Step, Typed};
use crate::syntax::{Binary, Expression, ExpressionKind, Literal};

#[derive(Clone, Copy)]
pub enum Place {
    Register(Register),
    /// The register that is so many after the first.
    Indexed {
        first: Register,
        index: Register,
    },
    Variable(Witness),
    /// The variable whose descriptor is in a register.
    Described(Register),
    /// An item of a constant table.
    Element {
        link: u8,
        index: Register,
    },
}

pub enum Array {
    /// Its first register, its length, and the type of its items.
    Local(Register, u8, Witness),
    Variable(Witness),
    Table(u8, Witness),
}

/// Variables are in the modules that `variables!` makes.
pub fn is_variable(path: &Path) -> bool {
    let module = path.segments.iter().nth_back(1);
    module.is_some_and(|module| {
        ["game", "area", "map"]
            .iter()
            .any(|name| module.ident == name)
    }) && is_constant(path)
}

/// As in Rust, constants and variants have capitals. Scripts are named like functions.
pub fn is_constant(path: &Path) -> bool {
    let name = path
        .segments
        .last()
        .map(|last| last.ident.unraw().to_string());
    name.is_some_and(|name| name.trim_start_matches('_').starts_with(char::is_uppercase))
}

impl Generator {
    /// The place that `expression` names, if it names one.
    pub(super) fn place(&mut self, expression: &Expression) -> Result<Option<(Place, Witness)>> {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Path(path) if is_variable(path) => {
                let variable = self.check(Rule::Variable(path.clone()), [], span);
                Ok(Some((
                    Place::Variable(variable),
                    self.builtin("local", [variable], span),
                )))
            }
            ExpressionKind::Path(path) => {
                match path.get_ident().and_then(|name| self.local(name)) {
                    Some((.., named)) if named.is_array => {
                        Err(Error::new(span, "this is an array; use one of its items"))
                    }
                    local => Ok(local.map(|(_, local, named)| {
                        (
                            Place::Register(local.register),
                            Witness {
                                span,
                                ..named.witness
                            },
                        )
                    })),
                }
            }
            ExpressionKind::Index(array, index) => {
                let array = self.array(array)?;
                if let (
                    &Array::Local(first, len, item),
                    &ExpressionKind::Literal(Literal::Int(at)),
                ) = (&array, &index.kind)
                {
                    let at = u8::try_from(at).ok().filter(|&at| at < len);
                    let at = at.ok_or_else(|| {
                        Error::new(index.span, format!("this is outside an array of {len}"))
                    })?;
                    return Ok(Some((
                        Place::Register(first + at),
                        Witness { span, ..item },
                    )));
                }
                let (index, found) = self.register(index)?;
                let integer = self.check(Rule::Integer, [], span);
                self.same(integer, found);
                self.item(&array, index, span).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn array(&mut self, expression: &Expression) -> Result<Array> {
        let span = expression.span;
        let table = match &expression.kind {
            ExpressionKind::Path(path) if is_variable(path) => {
                return Ok(Array::Variable(self.check(
                    Rule::Variable(path.clone()),
                    [],
                    span,
                )));
            }
            ExpressionKind::Path(path) => {
                match path.get_ident().and_then(|name| self.local(name)) {
                    Some((_, local, named)) if named.is_array => {
                        return Ok(Array::Local(local.register, local.len, named.witness));
                    }
                    Some(_) => None,
                    None => Some(path.to_token_stream()),
                }
            }
            ExpressionKind::Rust(block) => Some(block.clone()),
            _ => None,
        };
        let table = table.ok_or_else(|| {
            Error::new(
                span,
                "expected the name of an array: a local, a variable or a Rust constant",
            )
        })?;
        let link = self.link(&table, Link::Table(table.clone()))?;
        Ok(Array::Table(link, self.check(Rule::Table(table), [], span)))
    }

    pub(super) fn length(&mut self, array: &Array, span: Span) -> Lowered {
        match *array {
            Array::Local(_, len, _) => self.literal(Literal::Int(len.into()), span),
            Array::Variable(of) | Array::Table(_, of) => {
                let len = self.builtin("length", [of], span);
                (Operand::Late(Word::Constant(len)), len)
            }
        }
    }

    /// The item whose index is in `index`, once that is checked.
    pub(super) fn item(
        &mut self,
        array: &Array,
        index: Register,
        span: Span,
    ) -> Result<(Place, Witness)> {
        let bound = |n| Step::Naming {
            op: Op::Bound.into(),
            b: Operand::Register(index),
            n,
        };
        Ok(match *array {
            Array::Local(first, len, item) => {
                self.emit(bound(Name::Known(len.into())));
                (Place::Indexed { first, index }, Witness { span, ..item })
            }
            Array::Variable(of) => {
                let len = self.builtin("length", [of], span);
                self.emit(bound(Name::Late(len)));
                let descriptor = self.temporary(span)?;
                self.compute(Op::Mul, descriptor, index, Operand::Known(STRIDE.into()));
                self.compute(
                    Op::Add,
                    descriptor,
                    descriptor,
                    Operand::Late(Word::Constant(of)),
                );
                (
                    Place::Described(descriptor),
                    self.builtin("item", [of], span),
                )
            }
            Array::Table(link, of) => (
                Place::Element { link, index },
                self.builtin("item", [of], span),
            ),
        })
    }

    pub(super) fn load(&mut self, place: Place, register: Register) {
        match place {
            Place::Register(source) => self.copy(Operand::Register(source), register),
            Place::Indexed { first, index } => {
                self.compute(Op::Peek, register, first, Operand::Register(index))
            }
            Place::Variable(variable) => {
                self.name_variable(Op::Load.into(), Operand::Register(register), variable)
            }
            Place::Described(descriptor) => {
                self.compute(Op::LoadAt, register, 0, Operand::Register(descriptor))
            }
            Place::Element { link, index } => {
                self.emit(Step::numbered(Op::Element, index, link, register))
            }
        }
    }

    pub(super) fn store(&mut self, place: Place, value: Operand, span: Span) -> Result<()> {
        match place {
            Place::Register(register) => self.copy(value, register),
            Place::Variable(variable) => self.name_variable(Op::Store.into(), value, variable),
            Place::Indexed { first, index } => {
                let value = self.in_register(value, span)?;
                self.compute(Op::Poke, value, first, Operand::Register(index));
            }
            Place::Described(descriptor) => {
                let value = self.in_register(value, span)?;
                self.compute(Op::StoreAt, value, 0, Operand::Register(descriptor));
            }
            Place::Element { .. } => {
                return Err(Error::new(span, "a constant table cannot change"));
            }
        }
        Ok(())
    }

    /// An operand that `op` is about to use once. If it is a variable that has just been loaded for
    /// that, and `op` can read the variable itself, the load is taken back.
    pub(super) fn unload(&mut self, op: Typed, operand: Operand) -> Operand {
        if let Operand::Register(register) = operand
            && let Some(&Step::Naming {
                op: Typed(Op::Load, None),
                b: Operand::Register(loaded),
                n: Name::Late(variable),
            }) = self.steps.last()
            && loaded == register
            && register >= self.top()
            && op.has(Form::Variable)
        {
            self.steps.pop();
            return Operand::Variable(variable);
        }
        operand
    }

    fn name_variable(&mut self, op: Typed, b: Operand, variable: Witness) {
        self.emit(Step::Naming {
            op,
            b,
            n: Name::Late(variable),
        });
    }

    /// The place that `expression` names, which must be one that can change.
    pub(super) fn destination(&mut self, expression: &Expression) -> Result<(Place, Witness)> {
        let refuse = |message: String| Err(Error::new(expression.span, message));
        let root = match &expression.kind {
            ExpressionKind::Index(array, _) => array,
            _ => expression,
        };
        if let ExpressionKind::Path(path) = &root.kind
            && let Some(name) = path.get_ident().filter(|_| !is_constant(path))
        {
            match self.local(name) {
                None => {
                    return refuse(format!(
                        "there is no local `{name}`; declare it with `let mut`"
                    ));
                }
                Some((index, ..)) if index < self.flow.copied => {
                    return refuse(format!(
                        "a thread has only a copy of `{name}`; to change that, write `let mut {name} = {name};` in it"
                    ));
                }
                Some((.., named)) if !named.mutable => {
                    return refuse(format!(
                        "`{name}` cannot change; declare it as `mut {name}`"
                    ));
                }
                Some((_, local, _)) if self.walked.contains(&local.register) => {
                    return refuse(format!(
                        "`{name}` cannot change while a `for` goes through it; write `for i in 0..{name}.len()`"
                    ));
                }
                Some(_) => {}
            }
        }
        match self.place(expression)? {
            Some(place) => Ok(place),
            None => refuse(
                "this cannot change: expected a local, or a variable such as `game::GATE_OPEN`"
                    .into(),
            ),
        }
    }

    pub(super) fn assign(
        &mut self,
        target: &Expression,
        operator: Option<(Binary, Span)>,
        value: &Expression,
    ) -> Result<()> {
        let (place, expected) = self.destination(target)?;
        let direct = match place {
            Place::Register(register) => Some(register),
            _ => None,
        };
        let Some((operator, span)) = operator else {
            let (value, found) = self.lower(value, direct)?;
            self.same(expected, found);
            let value = match place {
                Place::Variable(_) => self.unload(Op::Store.into(), value),
                _ => value,
            };
            return self.store(place, value, target.span);
        };
        // The right side comes first, as it may take time, in which a variable may change.
        let (b, found) = self.operand(value)?;
        let (op, _) = self.operation(operator, expected, found, span);
        if let (Place::Variable(variable), Op::Add) = (place, op.0) {
            let op = self.typed([Op::AddTo, Op::AddToF], expected, found);
            let b = self.unload(op, b);
            self.name_variable(op, b, variable);
            return Ok(());
        }
        let b = self.unload(op, b);
        let register = direct.map_or_else(|| self.temporary(span), Ok)?;
        self.load(place, register);
        self.compute(op, register, register, b);
        self.store(place, Operand::Register(register), target.span)
    }
}
