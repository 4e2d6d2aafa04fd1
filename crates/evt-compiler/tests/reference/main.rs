//! Optimised bytecode, run by the real machine, does what a plain evaluator does.

// The macros name the machine as `::diorama::evt`.
extern crate self as diorama;
use diorama_evt as evt;

mod declared;
mod evaluate;
mod random;
mod stage;
mod tree;

use std::collections::BTreeSet;

use diorama_evt::Machine;

const PROGRAMS: u64 = 1000;

#[test]
fn random_programs_do_what_they_mean() {
    // One machine runs them all, so that each finds what others have left in its registers.
    let mut machine = Box::new(Machine::new());
    let mut seen = BTreeSet::new();
    for seed in 0..PROGRAMS {
        let scripts = random::program(seed);
        let text = tree::text(&scripts);
        let expected = evaluate::evaluate(&scripts);
        let found = stage::run(&mut machine, &text, expected.tick).unwrap_or_else(|error| {
            panic!("{text}seed {seed}, {:?}: {error}", error.span().start())
        });
        let (found, expected) = (found.events, expected.events);
        if let Some(at) = (0..=found.len()).find(|&at| found.get(at) != expected.get(at)) {
            let (found, expected) = (found.get(at), expected.get(at));
            panic!("{text}seed {seed}, event {at}: {found:?}, not {expected:?}");
        }
        seen.extend(
            found
                .iter()
                .filter_map(|event| Some(event.split([' ', '(']).nth(1)?.to_owned())),
        );
    }
    for fault in [
        "DivisionByZero",
        "FloatOutOfRange",
        "OutOfBounds",
        "BadDuration",
        "NoResult",
        "BadShift",
        "DoesNotFit",
    ] {
        assert!(seen.contains(fault), "no program came to {fault}");
    }
}

/// Each must show the same as the second, which has nothing to optimise or to work out early.
#[test]
fn rare_shapes_do_what_they_mean() {
    for (rare, plain) in [
        (
            "let (a, mut b, _) = swap(1, 2.0); finally { int(b); } let c = 7; b = c; b /= 0;",
            "swap(1, 2.0); finally { int(7); } int(1 / 0);",
        ),
        (
            "let mut t = 1.ticks(); finally { int(t as i32); } t = (0 - 1).secs();",
            "finally { int(1); } wait((0 - 1).ticks());",
        ),
        (
            "let a: [f32; 2] = [1.5, 2.0]; float(a[0] * a[1]);",
            "float(3.0);",
        ),
    ] {
        let [rare, plain] = [rare, plain].map(|body| {
            let text = format!("script main() {{ {body} }}");
            stage::run(&mut Box::new(Machine::new()), &text, 0)
                .unwrap()
                .events
        });
        assert_eq!(rare, plain);
    }
}

#[test]
fn a_huge_match_finds_each_arm() {
    // Values that are close together make a table, and the others a chain of far branches.
    for step in [1, 1000] {
        let arms: String = (0..3000)
            .map(|arm| format!("{} => int({arm}),", arm * step - 7))
            .collect();
        let tried = [0, 1, 127, 128, 255, 256, 2999, 3000, -1];
        let subjects = tried.map(|arm| arm * step - 7);
        let text = format!(
            "script main() {{ let all = {subjects:?}; for v in all {{ match v {{ {arms} _ => int(-1) }} }} }}"
        );
        let found = stage::run(&mut Box::new(Machine::new()), &text, 0).unwrap();
        let mut expected = stage::Record::default();
        for arm in tried {
            expected.native(
                "int",
                &[tree::Value::Int(if arm < 3000 { arm } else { -1 })],
            );
        }
        assert_eq!(found.events, expected.events);
    }
}
