//! Registers, and the elements of vector registers, as operands.

use crate::error::{Outcome, within};
use crate::expression::constant;
use crate::names::{Meaning, Names};
use crate::token::{Cursor, Token};

/// The name that `.discard` binds.
pub const DISCARD: &str = "_";

#[derive(Clone, Copy)]
pub enum Register {
    Scalar(u32),
    Vector(u32, Element),
}

/// What stands in square brackets after a vector register.
#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Whole,
    Quarter(u32),
    Half(u32),
    Lane(u32),
    Byte(u32),
}

impl Register {
    pub fn built_in(name: &str) -> Option<Self> {
        let number = |digits: &str| digits.parse().ok().filter(|&number| number < 32);
        match name.split_at_checked(1)? {
            ("z", "ero") => Some(Self::Scalar(0)),
            ("r", "a") => Some(Self::Scalar(31)),
            ("r", digits) => number(digits).map(Self::Scalar),
            ("v", digits) => Some(Self::Vector(number(digits)?, Element::Whole)),
            _ => None,
        }
    }

    pub fn parse(cursor: &mut Cursor, names: &Names) -> Outcome<Self> {
        let register = match cursor.0 {
            [Token::Name(bank), Token::Symbol("("), rest @ ..] if matches!(&**bank, "r" | "v") => {
                *cursor = Cursor(rest);
                let number = within("the register", constant(cursor, names)?, 0..=31)? as u32;
                cursor.expect(")")?;
                match &**bank {
                    "r" => Self::Scalar(number),
                    _ => Self::Vector(number, Element::Whole),
                }
            }
            [Token::Name(name), ..] if &**name == DISCARD => {
                return Err("only a vector operation's result can go to `_`".into());
            }
            [Token::Name(name), ..] => match names.meaning(name) {
                Some(Meaning::Register(register)) => {
                    cursor.advance();
                    register
                }
                _ => return Err(format!("`{name}` is not a register: name one with `.reg`")),
            },
            _ => return cursor.expected("a register"),
        };
        match register {
            Self::Vector(number, Element::Whole) => {
                Ok(Self::Vector(number, Element::parse(cursor, names)?))
            }
            _ => Ok(register),
        }
    }
}

impl Element {
    pub fn parse(cursor: &mut Cursor, names: &Names) -> Outcome<Self> {
        if !cursor.eat("[") {
            return Ok(Self::Whole);
        }
        let index = constant(cursor, names)?;
        let suffix = match cursor.peek() {
            Some(token @ (Token::Suffix(_) | Token::Name(_))) => token.to_string(),
            _ => String::new(),
        };
        let (element, last): (fn(u32) -> Self, _) = match &*suffix {
            "" => (Self::Lane, 7),
            "h" => (Self::Half, 3),
            "q" => (Self::Quarter, 1),
            "b" => (Self::Byte, 15),
            _ => return cursor.expected("`]`"),
        };
        if !suffix.is_empty() {
            cursor.advance();
        }
        cursor.expect("]")?;
        Ok(element(within("the element", index, 0..=last)? as u32))
    }

    /// The code that spreads this element over an operation's lanes.
    pub fn broadcast(self) -> Outcome<u32> {
        match self {
            Self::Whole => Ok(0),
            Self::Quarter(index) => Ok(2 + index),
            Self::Half(index) => Ok(4 + index),
            Self::Lane(index) => Ok(8 + index),
            Self::Byte(_) => Err("only loads, stores and moves take a byte element".into()),
        }
    }

    pub fn lane(self) -> Outcome<u32> {
        match self {
            Self::Lane(index) => Ok(index),
            _ => Err("this instruction works on single lanes, such as `v1[3]`".into()),
        }
    }

    pub fn first_byte(self) -> Outcome<u32> {
        match self {
            Self::Whole => Ok(0),
            Self::Lane(index) => Ok(index * 2),
            Self::Byte(index) => Ok(index),
            _ => Err("this instruction takes a lane, `v1[3]`, or a byte, `v1[5b]`".into()),
        }
    }
}
