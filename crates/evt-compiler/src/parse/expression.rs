//! Expressions, with Rust's precedence.

use diorama_evt::bytecode::Op;
use proc_macro2::{Delimiter, Group, Spacing, Span, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, Lit, Path, Result, Token, token};

use super::{deeper, list, starts_path};
use crate::syntax::{Binary, Call, Expression, ExpressionKind, Unary, span_of};

/// Each operator with its precedence. One that begins another comes after it.
const OPERATORS: [(&str, u8, Binary); 16] = [
    ("||", 0, Binary::Lazy(Op::JumpIf)),
    ("&&", 1, Binary::Lazy(Op::JumpUnless)),
    ("==", 2, Binary::Equality(Op::Eq)),
    ("!=", 2, Binary::Equality(Op::Ne)),
    ("<=", 2, Binary::Ordering(Op::Le)),
    (">=", 2, Binary::Ordering(Op::Ge)),
    ("<", 2, Binary::Ordering(Op::Lt)),
    (">", 2, Binary::Ordering(Op::Gt)),
    ("|", 3, Binary::Bitwise(Op::Or)),
    ("^", 4, Binary::Bitwise(Op::Xor)),
    ("&", 5, Binary::Bitwise(Op::And)),
    ("+", 6, Binary::Arithmetic(Op::Add)),
    ("-", 6, Binary::Arithmetic(Op::Sub)),
    ("*", 7, Binary::Arithmetic(Op::Mul)),
    ("/", 7, Binary::Arithmetic(Op::Div)),
    ("%", 7, Binary::Arithmetic(Op::Mod)),
];

pub fn expression(input: ParseStream, depth: usize) -> Result<Expression> {
    binary(input, 0, depth)
}

pub fn call(input: ParseStream, depth: usize) -> Result<Call> {
    arguments(input.call(Path::parse_mod_style)?, input, depth)
}

/// Takes `+=` or its like, if that comes next.
pub fn compound_assignment(input: ParseStream) -> Result<Option<Binary>> {
    for (text, _, operator) in OPERATORS {
        let assigns = matches!(operator, Binary::Arithmetic(_) | Binary::Bitwise(_));
        if assigns && take(input, &format!("{text}="))? {
            return Ok(Some(operator));
        }
    }
    Ok(None)
}

/// Takes the punctuation `text`, if that comes next.
fn take(input: ParseStream, text: &str) -> Result<bool> {
    input.step(|start| {
        let mut cursor = *start;
        let mut spacing = Spacing::Joint;
        for wanted in text.chars() {
            match cursor.punct() {
                Some((punct, rest)) if punct.as_char() == wanted && spacing == Spacing::Joint => {
                    (cursor, spacing) = (rest, punct.spacing());
                }
                _ => return Ok((false, *start)),
            }
        }
        Ok((true, cursor))
    })
}

fn binary(input: ParseStream, lowest: u8, mut depth: usize) -> Result<Expression> {
    let mut left = unary(input, depth)?;
    while input.peek(Token![as]) {
        let span = input.parse::<Token![as]>()?.span;
        depth = deeper(depth, span)?;
        let casts = [("i32", Unary::ToInt), ("f32", Unary::ToFloat)];
        left = apply(named(input, casts)?, left, span);
    }
    loop {
        let span = input.span();
        let next = OPERATORS
            .iter()
            .find(|(text, ..)| take(&input.fork(), text).unwrap_or(false));
        let Some(&(text, precedence, operator)) = next.filter(|next| next.1 >= lowest) else {
            return Ok(left);
        };
        take(input, text)?;
        depth = deeper(depth, span)?;
        let right = binary(input, precedence + 1, depth)?;
        let kind = ExpressionKind::Binary(operator, left.into(), right.into());
        left = Expression { kind, span };
    }
}

fn unary(input: ParseStream, mut depth: usize) -> Result<Expression> {
    let span = input.span();
    // A minus that belongs to a literal is left to it, for the sake of `i32::MIN`.
    if !is_fragment(input) && !input.peek(Lit) {
        for (text, operator) in [("-", Unary::Negate), ("!", Unary::Not)] {
            if take(input, text)? {
                return Ok(apply(operator, unary(input, deeper(depth, span)?)?, span));
            }
        }
    }
    let mut operand = primary(input, depth)?;
    while input.parse::<Option<Token![.]>>()?.is_some() {
        let span = input.span();
        depth = deeper(depth, span)?;
        let method = named(input, [("secs", Unary::Secs), ("ticks", Unary::Ticks)])?;
        list(input, |input| {
            Err::<(), _>(input.error("this takes no arguments"))
        })?;
        operand = apply(method, operand, span);
    }
    Ok(operand)
}

fn apply(operator: Unary, operand: Expression, span: Span) -> Expression {
    let kind = ExpressionKind::Unary(operator, operand.into());
    Expression { kind, span }
}

/// Takes one of two names.
fn named(input: ParseStream, choices: [(&str, Unary); 2]) -> Result<Unary> {
    let [(first, _), (second, _)] = choices;
    let error = input.error(format!("expected `{first}` or `{second}`"));
    let name = input.parse::<Option<Ident>>()?;
    let choice = name.and_then(|name| choices.into_iter().find(|(text, _)| name == text));
    choice.map(|(_, operator)| operator).ok_or(error)
}

/// Whether a fragment that `macro_rules!` substituted comes next. It binds as if in parentheses.
fn is_fragment(input: ParseStream) -> bool {
    input.cursor().group(Delimiter::None).is_some() && !input.peek2(token::Paren)
}

fn primary(input: ParseStream, depth: usize) -> Result<Expression> {
    let mut span = input.span();
    let kind = if is_fragment(input) || input.peek(token::Paren) {
        let TokenTree::Group(group) = input.parse()? else {
            return Err(Error::new(span, "expected an expression"));
        };
        let depth = deeper(depth, span)?;
        return (|input: ParseStream| expression(input, depth)).parse2(group.stream());
    } else if input.peek(Lit) {
        literal(input.parse()?)?
    } else if input.peek(Token![const]) && input.peek2(token::Brace) {
        let (keyword, block): (Token![const], Group) = (input.parse()?, input.parse()?);
        ExpressionKind::Rust(quote!(#keyword #block))
    } else if starts_path(input) {
        let path = input.call(Path::parse_mod_style)?;
        span = span_of(&path);
        if input.peek(token::Paren) {
            ExpressionKind::Call(arguments(path, input, depth)?)
        } else {
            ExpressionKind::Path(path)
        }
    } else {
        return Err(input.error("expected an expression"));
    };
    Ok(Expression { kind, span })
}

fn arguments(callee: Path, input: ParseStream, depth: usize) -> Result<Call> {
    let depth = deeper(depth, span_of(&callee))?;
    let arguments = list(input, |input| expression(input, depth))?;
    Ok(Call { callee, arguments })
}

fn literal(literal: Lit) -> Result<ExpressionKind> {
    let refuse = |message| Error::new(literal.span(), message);
    let float = |digits: &str| match digits.parse::<f32>() {
        Ok(value) if value.is_finite() => Ok(ExpressionKind::Float(value)),
        _ => Err(refuse("this does not fit an `f32`")),
    };
    match (&literal, literal.suffix()) {
        (Lit::Int(int), "" | "i32") => match int.base10_parse() {
            Ok(value) => Ok(ExpressionKind::Int(value)),
            Err(_) => Err(refuse("this does not fit an `i32`")),
        },
        (Lit::Int(int), "f32") => float(int.base10_digits()),
        (Lit::Float(number), "" | "f32") => float(number.base10_digits()),
        (Lit::Bool(truth), _) => Ok(ExpressionKind::Bool(truth.value)),
        (Lit::Str(text), "") => Ok(ExpressionKind::Text(text.clone())),
        _ => Err(refuse(
            "a literal must be an `i32`, an `f32`, a `bool` or a string",
        )),
    }
}
