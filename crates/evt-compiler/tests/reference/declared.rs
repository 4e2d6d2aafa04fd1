//! The variables and constant tables that programs use.

use std::num::Wrapping;

use diorama_evt::assemble::variable;
use diorama_evt::{Cause, Private, Scope, Stored, Variable, variables};
use diorama_evt_compiler::{Kind, Known, Meaning};

use crate::stage::Stage;
use crate::tree::{Name, Type, Value};

/// The name of the first. Those of locals are lower.
pub const FIRST: Name = 100;

pub struct Here;

impl Scope for Here {
    type Host = Stage;
}

impl Private for Here {}

variables! {
    game { COUNT: i32, SPEED: f32, OPEN: bool, BYTE: u8, SCORES: [i32; 3], LAMPS: [bool; 2] }
    area { SIGNED: i8, TURNS: Wrapping<i8>, SEEN: bool, DIALS: [Wrapping<i8>; 2] }
    map { STEPS: i32, HEIGHT: f32, PATH: [f32; 2], BYTES: [u8; 2] }
}

/// What can be stored.
#[derive(Clone, Copy)]
pub enum Holds {
    Anything,
    Only(i32, i32),
    LowByte,
    /// Nothing: it is a table of these.
    Constant(&'static [u32]),
}

pub struct Declared {
    pub path: &'static str,
    pub of: Type,
    /// Its length, if it is an array.
    pub len: Option<usize>,
    pub holds: Holds,
    descriptor: u32,
}

const fn descriptor<S, T: Stored>(of: Variable<S, T>) -> u32
where
    Here: diorama_evt::Sees<S>,
{
    variable::<Here, S, T>(of).word
}

macro_rules! declared {
    ($module:ident::$name:ident, $of:ident, $len:expr, $holds:expr) => {
        Declared {
            path: concat!(stringify!($module), "::", stringify!($name)),
            of: Type::$of,
            len: $len,
            holds: $holds,
            descriptor: descriptor($module::$name),
        }
    };
}

const fn table(path: &'static str, of: Type, words: &'static [u32]) -> Declared {
    Declared {
        path,
        of,
        len: Some(words.len()),
        holds: Holds::Constant(words),
        descriptor: 0,
    }
}

pub static ALL: [Declared; 17] = [
    declared!(game::COUNT, Int, None, Holds::Anything),
    declared!(game::SPEED, Float, None, Holds::Anything),
    declared!(game::OPEN, Bool, None, Holds::Anything),
    declared!(game::BYTE, Int, None, Holds::Only(0, 255)),
    declared!(game::SCORES, Int, Some(3), Holds::Anything),
    declared!(game::LAMPS, Bool, Some(2), Holds::Anything),
    declared!(area::SIGNED, Int, None, Holds::Only(-128, 127)),
    declared!(area::TURNS, Int, None, Holds::LowByte),
    declared!(area::SEEN, Bool, None, Holds::Anything),
    declared!(area::DIALS, Int, Some(2), Holds::LowByte),
    declared!(map::STEPS, Int, None, Holds::Anything),
    declared!(map::HEIGHT, Float, None, Holds::Anything),
    declared!(map::PATH, Float, Some(2), Holds::Anything),
    declared!(map::BYTES, Int, Some(2), Holds::Only(0, 255)),
    table("NUMBERS", Type::Int, &[3, u32::MAX, 200, 70_000]),
    table(
        "RATES",
        Type::Float,
        &[0.5_f32.to_bits(), (-3_f32).to_bits()],
    ),
    table("ANSWERS", Type::Bool, &[1, 0, 1]),
];

/// What `name` stands for, unless it is a local's.
pub fn find(name: Name) -> Option<&'static Declared> {
    ALL.get(name.checked_sub(FIRST)?)
}

impl Declared {
    /// What it holds at the start of a game.
    pub fn initial(&self) -> Vec<Value> {
        let value = |&word: &u32| match self.of {
            Type::Int => Value::Int(word as i32),
            Type::Float => Value::Float(f32::from_bits(word)),
            Type::Bool => Value::Bool(word != 0),
        };
        match self.holds {
            Holds::Constant(words) => words.iter().map(value).collect(),
            _ => vec![value(&0); self.len.unwrap_or(1)],
        }
    }

    /// What it holds once `value` is stored.
    pub fn stored(&self, value: Value) -> Result<Value, Cause> {
        match (self.holds, value) {
            (Holds::Only(least, most), Value::Int(value)) if !(least..=most).contains(&value) => {
                Err(Cause::DoesNotFit(value))
            }
            (Holds::LowByte, Value::Int(value)) => Ok(Value::Int((value as i8).into())),
            _ => Ok(value),
        }
    }

    pub fn known(&self) -> Known {
        Known {
            path: self.path,
            kind: [Kind::Other, Kind::Float, Kind::Bool][self.of as usize],
            meaning: match self.holds {
                Holds::Constant(words) => Meaning::Table(words),
                _ => Meaning::Variable {
                    descriptor: self.descriptor,
                    len: self.len.unwrap_or(1) as u32,
                },
            },
        }
    }
}
