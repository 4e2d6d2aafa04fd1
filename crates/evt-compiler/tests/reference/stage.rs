//! The natives that programs call, and the real machine around them.

use std::fmt::{Arguments, Debug};

use diorama_evt::assemble::ActsOn;
use diorama_evt::{Fault, Host, Machine, Overlays, Start, Status, Variables};
use diorama_evt_compiler::Kind::{Bool as B, Float as F, Other as O};
use diorama_evt_compiler::{Native, load_knowing};
use diorama_macros::native;

use crate::declared::{self, Declared};
use crate::tree::Value::{self, Bool, Float, Int};

pub const TICK_RATE: u32 = 4;
/// After so many events `more` is false, which ends every `loop` and `while`.
const ENOUGH: usize = 200;

/// All that can be seen of a run.
#[derive(Default)]
pub struct Record {
    pub tick: i32,
    /// Each call and fault, after its tick.
    pub events: Vec<String>,
}

impl Record {
    pub fn note(&mut self, event: impl Debug) {
        self.events.push(format!("{}: {event:?}", self.tick));
    }

    /// What each native does, for the machine and the evaluator alike.
    pub fn native(&mut self, name: &str, arguments: &[Value]) -> Vec<Value> {
        self.note((name, arguments));
        let count = self.events.len();
        match (name, arguments) {
            ("count" | "many", _) => vec![Int(count as i32 % 7)],
            ("more", _) => vec![Bool(count < ENOUGH && !count.is_multiple_of(5))],
            ("swap", &[int, float]) => vec![float, int, Bool(count.is_multiple_of(2))],
            _ => arguments.to_vec(),
        }
    }
}

#[derive(Default)]
pub struct Stage {
    record: Record,
    variables: Variables,
}

impl Host for Stage {
    const TICK_RATE: u32 = TICK_RATE;

    fn variables(&mut self) -> &mut Variables {
        &mut self.variables
    }

    fn report(&mut self, fault: &Fault<'_>) {
        self.record.note(fault.cause);
    }

    fn print(&mut self, line: Arguments<'_>) {
        self.record.note(line);
    }
}

macro_rules! natives {
    ($($name:ident($($parameter:ident: $type:ty = $wrap:ident),*) -> $output:ty,
        $results:pat => $given:expr, $parameters:expr, $kinds:expr;)*) => {
        $(
            #[native]
            fn $name(stage: &mut Stage, $($parameter: $type),*) -> $output {
                match stage.record.native(stringify!($name), &[$($wrap($parameter)),*])[..] {
                    $results => $given,
                    _ => panic!("the results have the wrong types"),
                }
            }
        )*
        const NATIVES: &[Native<Stage>] = &[$(Native {
            name: stringify!($name),
            entry: $name::ENTRY,
            parameters: &$parameters,
            results: &$kinds,
        }),*];
    };
}

natives! {
    int(a: i32 = Int) -> i32, [Int(a)] => a, [O], [O];
    float(a: f32 = Float) -> f32, [Float(a)] => a, [F], [F];
    truth(a: bool = Bool) -> bool, [Bool(a)] => a, [B], [B];
    slow(a: i32 = Int) -> Status<i32>, [Int(a)] => Status::Yield(a), [O], [O];
    count() -> i32, [Int(a)] => a, [], [O];
    more() -> bool, [Bool(a)] => a, [], [B];
    swap(a: i32 = Int, b: f32 = Float) -> (f32, i32, bool),
        [Float(a), Int(b), Bool(c)] => (a, b, c), [O, F], [F, O, B];
    many(a: i32 = Int, b: f32 = Float, c: bool = Bool, d: i32 = Int, e: f32 = Float) -> i32,
        [Int(a)] => a, [O, F, B, O, F], [O];
}

/// Runs the last script of `text` for `ticks`, by when all must have ended.
pub fn run(machine: &mut Machine<Stage>, text: &str, ticks: i32) -> syn::Result<Record> {
    let known = declared::ALL.each_ref().map(Declared::known);
    let (_, main) = load_knowing(text.parse()?, "random", NATIVES, &known)?
        .pop()
        .expect("it has a script");
    let (mut stage, mut overlays) = (Stage::default(), Overlays::new());
    let main = overlays.admit(&()).unwrap().program(main);
    machine
        .start(&overlays, main, (), Start::default())
        .unwrap();
    for tick in 0..=ticks {
        stage.record.tick = tick;
        machine.tick(&mut stage, &overlays);
    }
    if machine.alive() != 0 {
        stage.record.note("still running");
    }
    Ok(stage.record)
}
