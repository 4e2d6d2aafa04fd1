//! Breakpoints and stepping.

#![cfg(debug_assertions)]

use diorama_evt::{BreakpointError, Source, Start, Status};
use diorama_macros::{evt, native};

use crate::stage::*;

const LINE: u32 = line!();
evt! {
    script main(mut count: i32) {
        finally { breakpoint(); log(-1); }
        loop {
            log(count);
            count += 1;
            wait(2.ticks());
        }
    }
}

fn source() -> Source {
    main.code().program().source
}

/// The line of each halted script, counted from `LINE`, and its first register.
fn halted(rig: &Rig) -> Vec<(u32, u32)> {
    let halted = rig.machine.halted();
    halted
        .map(|it| (it.site.line() - LINE, it.registers[0]))
        .collect()
}

#[test]
fn a_breakpoint_halts_each_pass_until_it_is_cleared() {
    let mut rig = Rig::new();
    let id = rig.start(&main, (7,), Start::default());
    rig.machine.set_breakpoint(source(), LINE + 6).unwrap();
    rig.run(5);
    assert_eq!(halted(&rig), [(6, 7)]);
    rig.machine.proceed(id);
    rig.run(5);
    assert_eq!(halted(&rig), [(6, 8)]);
    rig.machine.clear_breakpoint(source(), LINE + 6);
    rig.machine.proceed(id);
    rig.run(3);
    assert_eq!(halted(&rig), []);
    assert_eq!(rig.stage.trace, [(1, 7), (8, 8), (13, 9)]);
}

#[test]
fn a_step_runs_one_statement() {
    let mut rig = Rig::new();
    let id = rig.start(&main, (0,), Start::default());
    rig.machine.set_breakpoint(source(), LINE + 5).unwrap();
    rig.run(1);
    let steps = [(); 4].map(|()| {
        rig.machine.step(id);
        rig.run(3);
        halted(&rig)[0]
    });
    assert_eq!(steps, [(6, 0), (7, 1), (5, 1), (6, 1)]);
}

#[test]
fn a_script_can_halt_itself_while_the_others_run_on() {
    evt! { script halts() { log(1); breakpoint(); log(2); } }
    let mut rig = Rig::new();
    let id = rig.start(&halts, (), Start::default());
    rig.start(&main, (7,), Start::default());
    rig.run(3);
    rig.machine.proceed(id);
    rig.run(1);
    assert_eq!(rig.stage.trace, [(1, 1), (1, 7), (3, 8), (4, 2)]);
}

#[test]
fn a_halted_script_can_be_killed_and_its_clean_up_never_halts() {
    let mut rig = Rig::new();
    let id = rig.start(&main, (0,), Start::default());
    rig.machine.set_breakpoint(source(), LINE + 5).unwrap();
    rig.run(1);
    rig.machine.kill(id, &mut rig.stage, &rig.overlays);
    assert_eq!(halted(&rig), []);
    assert_eq!((rig.stage.trace, rig.stage.faults), (vec![(1, -1)], vec![]));
}

#[test]
fn a_breakpoint_needs_a_statement_and_room() {
    let mut rig = Rig::new();
    let mut set = |line| rig.machine.set_breakpoint(source(), line);
    assert_eq!(set(LINE), Err(BreakpointError::NoStatement));
    assert_eq!(
        (0..17).map(|_| set(LINE + 5)).position(|set| set.is_err()),
        Some(16)
    );
}

#[test]
fn two_statements_in_one_instruction_take_one_breakpoint() {
    const FIRST: u32 = line!() + 3;
    evt! {
        script joined(mut x: i32) {
            x *= 3;
            x += 1;
            log(x);
        }
    }
    let (mut rig, source) = (Rig::new(), joined.code().program().source);
    let taken = [0, 1, 2].map(|line| rig.machine.set_breakpoint(source, FIRST + line).is_ok());
    assert_eq!(taken, [true, false, true]);
}

#[test]
fn a_statement_that_blocks_halts_once() {
    #[native]
    fn until_tick(stage: &Stage, tick: i32) -> Status {
        match stage.tick as i32 >= tick {
            true => Status::Done(()),
            false => Status::Block,
        }
    }
    const FIRST: u32 = line!() + 3;
    evt! {
        script blocks() {
            until_tick(4);
            Set(LVar0, 12);
            Call(until_tick, LVar0);
            child thread { wait(6.ticks()); }
            children.await;
            log(1);
        }
    }
    let mut rig = Rig::new();
    let id = rig.start(&blocks, (), Start::default());
    let source = blocks.code().program().source;
    rig.machine.set_breakpoint(source, FIRST).unwrap();
    rig.run(1);
    let lines = [(); 5].map(|()| {
        rig.machine.step(id);
        rig.run(4);
        halted(&rig)[0].0 + LINE - FIRST
    });
    assert_eq!(lines, [1, 2, 3, 4, 5]);
}
