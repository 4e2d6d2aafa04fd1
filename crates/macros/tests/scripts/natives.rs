//! Natives: arguments, results, statuses and state.

use diorama_evt::{Caller, ScriptHandle, Start, Status, Ticks};
use diorama_macros::{State, evt, native};

use crate::stage::*;

#[test]
fn arguments_of_every_encoding_arrive_in_order() {
    #[native]
    fn six(stage: &mut Stage, a: i32, b: f32, text: &str, d: i32, e: Ticks, f: bool) -> i32 {
        stage.notes.push(format!("{a} {b} {text} {d} {} {f}", e.0));
        a + d
    }
    evt! {
        script main() {
            let d = 4;
            log(six(1000, 2.5, "\"é\" {}", d + 1, 2.secs(), true) * 2);
        }
    }
    let stage = play(&main);
    assert_eq!(stage.notes, ["1000 2.5 \"é\" {} 5 60 true"]);
    assert_eq!(stage.trace, [(1, 2010)]);
}

#[test]
fn each_status_has_its_timing() {
    /// Logs how often it has been called, and gives the status numbered by that digit of `plan`.
    #[native]
    fn follow(stage: &mut Stage, calls: &mut i32, plan: i32) -> Status {
        log(stage, *calls);
        let digit = plan / 10_i32.pow(*calls as u32) % 10;
        *calls += 1;
        let statuses = [
            Status::Block,
            Status::Yield(()),
            Status::Done(()),
            Status::Repeat,
        ];
        statuses
            .get(digit as usize)
            .copied()
            .unwrap_or(Status::Finish)
    }
    evt! {
        script main() { follow(2); follow(1); follow(2030); log(50); follow(4); log(60); }
    }
    let expected = [
        (1, 0),
        (1, 0),
        (2, 0),
        (3, 1),
        (3, 2),
        (4, 3),
        (4, 50),
        (4, 0),
    ];
    assert_eq!(trace(&main), expected);
}

#[test]
fn a_blocking_native_keeps_typed_state_for_each_caller() {
    #[derive(State)]
    struct Slide {
        began: Ticks,
        distance: f32,
    }
    #[native]
    fn slide(stage: &Stage, state: &mut Option<Slide>, speed: f32, time: Ticks) -> Status<f32> {
        let slide = state.get_or_insert(Slide {
            began: Ticks(stage.tick),
            distance: 0.0,
        });
        if stage.tick - slide.began.0 == time.0 {
            return Status::Done(slide.distance);
        }
        slide.distance += speed;
        Status::Block
    }
    evt! {
        script main() {
            let speed = 1.0;
            thread { log(slide(10.0, 3.ticks()) as i32); }
            log((slide(speed + 0.5, 2.ticks()) + slide(speed, 4.ticks())) as i32);
        }
    }
    assert_eq!(trace(&main), [(4, 30), (7, 7)]);
}

#[native]
pub fn bind(stage: &mut Stage, caller: &Caller, script: ScriptHandle<Stage, (i32,)>) {
    stage.bound = Some((caller.id, script));
}

#[test]
fn a_native_can_keep_a_script_and_know_its_caller() {
    evt! {
        script main() { bind(touched); }
        script touched(by: i32) { log(by); }
    }
    let mut rig = Rig::new();
    let id = rig.start(&main, (), Start::default());
    rig.run(1);
    let (caller, script) = rig.stage.bound.unwrap();
    assert_eq!(caller, id);
    assert_eq!(script.source().name().to_string(), "touched");
    rig.machine
        .start(&rig.overlays, script, (7,), Start::default())
        .unwrap();
    rig.run(1);
    assert_eq!(rig.stage.trace, [(2, 7)]);
}

#[test]
fn a_nan_from_a_native_is_a_fault() {
    #[native]
    fn nan(_: &Stage) -> f32 {
        f32::NAN
    }
    evt! { script main() { log_float(nan()); } }
    assert_eq!(cause(&play(&main)), "the result is not a finite `f32`");
}

#[test]
fn a_blocked_call_of_each_form_keeps_its_arguments() {
    /// Repeats, blocks, and then logs `sum`.
    fn third_time(stage: &mut Stage, calls: &mut i32, sum: i32) -> Status {
        *calls += 1;
        match *calls {
            1 => return Status::Repeat,
            2 => return Status::Block,
            _ => log(stage, sum),
        }
        Status::Done(())
    }
    macro_rules! summing {
        ($($name:ident($($term:ident),*))*) => {$(
            #[native]
            fn $name(stage: &mut Stage, calls: &mut i32, $($term: i32),*) -> Status {
                third_time(stage, calls, [$($term),*].iter().sum())
            }
        )*};
    }
    summing!(none() one(a) four(a, b, c, d) five(a, b, c, d, e));
    #[native]
    fn now(stage: &Stage) -> i32 {
        stage.tick as i32
    }
    evt! {
        script main() {
            let (a, b) = pair().await;
            none();
            one(-1);
            one(1000);
            one(now());
            four(a, b, a, b);
            four(a, -65, 63, 64);
            five(1000, a, -64, b, 2000);
        }

        script pair() -> (i32, i32) { return (1, 20); }
    }
    let sums = [0, -1, 1000, 5, 42, 63, 2957];
    assert_eq!(trace(&main), Vec::from_iter((3..).zip(sums)));
}
