//! Integer expressions, with Rust's precedence.

use std::rc::Rc;

use crate::error::Outcome;
use crate::names::{Meaning, Names};
use crate::source::MAX_DEPTH;
use crate::token::{Cursor, Regions, Token};

type Operation = fn(i64, i64) -> Option<i64>;

/// Each binary operator, how tightly it binds, and what it does.
const OPERATORS: [(&str, u8, Operation); 18] = [
    ("||", 1, |a, b| Some((a != 0 || b != 0).into())),
    ("&&", 2, |a, b| Some((a != 0 && b != 0).into())),
    ("==", 3, |a, b| Some((a == b).into())),
    ("!=", 3, |a, b| Some((a != b).into())),
    ("<", 3, |a, b| Some((a < b).into())),
    ("<=", 3, |a, b| Some((a <= b).into())),
    (">", 3, |a, b| Some((a > b).into())),
    (">=", 3, |a, b| Some((a >= b).into())),
    ("|", 4, |a, b| Some(a | b)),
    ("^", 5, |a, b| Some(a ^ b)),
    ("&", 6, |a, b| Some(a & b)),
    ("<<", 7, |a, b| {
        a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?)
    }),
    (">>", 7, |a, b| a.checked_shr(b.try_into().ok()?)),
    ("+", 8, i64::checked_add),
    ("-", 8, i64::checked_sub),
    ("*", 9, i64::checked_mul),
    ("/", 9, i64::checked_div),
    ("%", 9, i64::checked_rem),
];

/// An expression whose constants are filled in, and whose labels may be still to come.
pub enum Expression {
    Number(i64),
    Global(Rc<str>),
    Local(Rc<str>, Regions),
    /// An index into [`OPERATORS`], and its operands.
    Binary(usize, Box<[Expression; 2]>),
}

fn operator(symbol: &str) -> Option<usize> {
    OPERATORS.iter().position(|(name, ..)| *name == symbol)
}

/// Whether `token` is a binary operator.
pub fn is_operator(token: &Token) -> bool {
    matches!(token, Token::Symbol(symbol) if operator(symbol).is_some())
}

impl Expression {
    pub fn parse(cursor: &mut Cursor, names: &Names) -> Outcome<Self> {
        Self::binary(cursor, names, 0, 0)
    }

    fn binary(cursor: &mut Cursor, names: &Names, tighter_than: u8, depth: usize) -> Outcome<Self> {
        let mut left = Self::unary(cursor, names, depth)?;
        while let Some(Token::Symbol(symbol)) = cursor.peek()
            && let Some(index) = operator(symbol)
            && OPERATORS[index].1 > tighter_than
        {
            cursor.advance();
            let right = Self::binary(cursor, names, OPERATORS[index].1, depth + 1)?;
            left = Self::Binary(index, Box::new([left, right]));
        }
        Ok(left)
    }

    fn unary(cursor: &mut Cursor, names: &Names, depth: usize) -> Outcome<Self> {
        if depth > MAX_DEPTH {
            return Err(format!("this expression nests over {MAX_DEPTH} deep"));
        }
        // Each unary operator is a binary one with a fixed left side.
        for (symbol, left, binary) in [("-", 0, "-"), ("~", -1, "^"), ("!", 0, "==")] {
            if cursor.eat(symbol)
                && let Some(index) = operator(binary)
            {
                let right = Self::unary(cursor, names, depth + 1)?;
                return Ok(Self::Binary(index, Box::new([Self::Number(left), right])));
            }
        }
        if cursor.eat("(") {
            let inner = Self::binary(cursor, names, 0, depth + 1)?;
            cursor.expect(")")?;
            return Ok(inner);
        }
        let value = match cursor.peek() {
            Some(Token::Number(number)) => Self::Number(*number),
            Some(Token::Dotted(name, regions)) => Self::Local(
                name.clone(),
                regions.clone().unwrap_or_else(|| names.regions()),
            ),
            Some(Token::Name(name)) => match names.meaning(name) {
                Some(Meaning::Constant(value)) => Self::Number(value),
                Some(Meaning::Register(_)) => {
                    return Err(format!("expected a value, but `{name}` is a register"));
                }
                Some(Meaning::Label(_)) | None => Self::Global(name.clone()),
            },
            _ => return cursor.expected("a value"),
        };
        cursor.advance();
        Ok(value)
    }

    pub fn evaluate(&self, names: &Names) -> Outcome<i64> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Global(name) => names.global(name),
            Self::Local(name, regions) => names.local(name, regions),
            Self::Binary(index, operands) => {
                let (symbol, _, operation) = OPERATORS[*index];
                let (a, b) = (operands[0].evaluate(names)?, operands[1].evaluate(names)?);
                operation(a, b).ok_or_else(|| format!("{a} {symbol} {b} has no 64-bit result"))
            }
        }
    }
}

/// Reads an expression whose value is needed at once.
pub fn constant(cursor: &mut Cursor, names: &Names) -> Outcome<i64> {
    Expression::parse(cursor, names)?.evaluate(names)
}
