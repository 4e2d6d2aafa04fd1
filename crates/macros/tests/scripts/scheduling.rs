//! When scripts run, and in what order.

use diorama_evt::Start;
use diorama_macros::evt;

use crate::stage::*;

fn priority(priority: u8) -> Start {
    Start {
        priority,
        ..Start::default()
    }
}

evt! {
    script once(value: i32) { log(value); }
    script always(value: i32) { loop { log(value); wait(1.ticks()); } }
}

#[test]
fn a_wait_of_n_resumes_n_ticks_later() {
    evt! {
        script main() {
            wait(0.ticks()); log(0);
            wait(3.ticks()); log(1);
            wait(0.5.secs()); log(2);
            let n = 2;
            wait(n.ticks()); log(3);
            wait(n.secs()); log(4);
            wait((n as f32 * 0.025).secs()); log(5);
        }
    }
    assert_eq!(
        trace(&main),
        [(1, 0), (4, 1), (19, 2), (21, 3), (81, 4), (83, 5)]
    );
}

#[test]
fn lower_priority_numbers_run_first_and_ties_go_by_slot() {
    let mut rig = Rig::new();
    for (value, number) in [(3, 10), (1, 0), (5, 255), (4, 10), (2, 1)] {
        rig.start(&once, (value,), priority(number));
    }
    rig.run(1);
    assert_eq!(rig.stage.trace, [1, 2, 3, 4, 5].map(|value| (1, value)));
    assert_eq!(rig.machine.alive(), 0);
}

#[test]
fn threads_and_awaited_scripts_run_after_all_others_and_spawned_ones_next_tick() {
    evt! {
        script main() {
            spawn once(1);
            thread { log(2); }
            thread { log(3); }
            log(0);
            once(4).await;
            log(6);
        }
    }
    let mut rig = Rig::new();
    rig.start(&main, (), priority(1));
    rig.start(&once, (5,), priority(200));
    rig.run(3);
    let expected = [(1, 0), (1, 5), (1, 2), (1, 3), (1, 4), (2, 6), (2, 1)];
    assert_eq!(rig.stage.trace, expected);
}

#[test]
fn a_new_script_takes_the_lowest_free_slot_and_a_new_id() {
    evt! { script main() { spawn always(3); loop { log(2); wait(1.ticks()); } } }
    let mut rig = Rig::new();
    let first = rig.start(&once, (1,), priority(1));
    let second = rig.start(&main, (), priority(1));
    rig.run(2);
    assert_eq!(rig.stage.trace, [(1, 1), (1, 2), (2, 3), (2, 2)]);
    assert!(!rig.machine.is_alive(first) && rig.machine.is_alive(second));
}

#[test]
fn nested_awaits_unwind_one_level_a_tick() {
    evt! {
        script main() { nest(2).await; log(9); }
        script nest(depth: i32) {
            if depth > 0 { nest(depth - 1).await; } else { wait(2.ticks()); }
            log(depth);
        }
    }
    assert_eq!(trace(&main), [(3, 0), (4, 1), (5, 2), (6, 9)]);
}

#[test]
fn a_thread_copies_the_locals_and_outlives_its_parent() {
    evt! {
        script main() {
            let mut a = 1;
            thread {
                wait(2.ticks());
                let b = a + 10;
                thread { log(b); }
                log(a);
            }
            a = 2;
            log(a);
        }
    }
    assert_eq!(trace(&main), [(1, 2), (3, 1), (3, 11)]);
}

#[test]
fn clearing_ends_scripts_whether_or_not_they_have_run() {
    let mut rig = Rig::new();
    rig.start(&always, (1,), priority(0));
    rig.run(1);
    rig.start(&always, (2,), priority(0));
    rig.machine.clear(&mut rig.stage, &rig.overlays);
    rig.start(&once, (3,), priority(0));
    rig.run(2);
    assert_eq!(rig.stage.trace, [(1, 1), (2, 3)]);
}
