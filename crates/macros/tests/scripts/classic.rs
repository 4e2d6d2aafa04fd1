//! Classic commands inside `evt!`, alone and among the language's own statements.

use diorama_evt::listing::{disassemble, disassemble_reachable};
use diorama_evt::{ScriptHandle, Status, variables};
use diorama_macros::{evt, native};

use crate::stage::{Stage, cause, log, log_bool, log_float};

/// A scope of its own, so that it can declare map variables.
struct Here;

impl diorama_evt::Scope for Here {
    type Host = Stage;
}

impl diorama_evt::Private for Here {}

variables! {
    map { COUNT: i32, SPEED: f32 }
}

const STEP: i32 = 4;
const SQUARES: [i32; 3] = [1, 4, 9];

#[native]
fn halve(_: &Stage, value: f32) -> (i32, f32) {
    (value as i32 / 2, value / 2.0)
}

#[native]
fn bind_trigger(
    stage: &mut Stage,
    _: ScriptHandle<Stage>,
    kind: i32,
    on: i32,
    prompt: bool,
    locals: [i32; 3],
) -> i32 {
    stage.notes.push(format!("{kind} {on} {prompt} {locals:?}"));
    77
}

fn play(script: &'static diorama_evt::Script<Here>) -> Stage {
    let mut rig = crate::stage::Rig::new();
    let script = rig.handle(script.code());
    let start = Default::default();
    rig.machine.start(&rig.overlays, script, (), start).unwrap();
    rig.run(20);
    rig.stage
}

/// What `script` logs, and its notes. It must not fault.
fn results(script: &'static diorama_evt::Script<Here>) -> (Vec<i32>, String) {
    let stage = play(script);
    assert_eq!(stage.faults, [""; 0]);
    let values = stage.trace.iter().map(|&(_, value)| value);
    (values.collect(), stage.notes.join(", "))
}

#[test]
fn operands_become_the_types_that_a_native_declares() {
    evt! {
        script main() {
            SetF(LVar0, Float(7.5));
            Call(log, LVar0);
            Call(log_float, LVar0);
            Call(log_float, 3);
            Call(log, Float(2.75));
            Call(halve, LVar0, >LVar1, >MapVar(2));
            Call(log, LVar1);
            Call(log_float, MapVar(2));
            Set(LFlag0, 9);
            Call(log_bool, LFlag0, >GameFlag(7));
            Call(log, GameFlag(7));
        }
    }
    assert_eq!(
        results(&main),
        (vec![7, 2, 3, 1, 1], "7.5, 3.0, 3.75".into())
    );
}

#[test]
fn commands_use_typed_locals_variables_and_constants() {
    evt! {
        data steps = [STEP, Float(0.5), const { STEP * 2 }];

        script main() {
            let mut total = 1;
            Add(total, STEP);
            Set(LVar0, total * 2);
            Set(map::COUNT, LVar0);
            Mul(map::COUNT, SQUARES[1]);
            log(map::COUNT);
            UseBuf(steps);
            BufRead1(total);
            FBufRead1(map::SPEED);
            AddF(map::SPEED, total);
            log_float(map::SPEED);
            BufRead1(LVar1);
            Call(halve, LVar1, >total, >map::SPEED);
            log(total);
        }
    }
    assert_eq!(results(&main), (vec![40, 4], "4.5".into()));
}

#[test]
fn blocks_of_both_kinds_nest() {
    evt! {
        script double(value: i32) -> i32 { return value * 2; }

        script add_ten() { Add(LVar0, 10); }

        script main() {
            finally { Call(log, LVar0); }
            for square in SQUARES {
                Switch(square);
                    CaseEq(1);
                        continue;
                    CaseRange(2, STEP);
                        let doubled = double(square).await;
                        Add(LVar0, doubled);
                    CaseDefault;
                        Loop(0);
                            if square > 0 { BreakLoop; }
                        EndLoop;
                        ExecWait(add_ten);
                EndSwitch;
                Call(log, LVar0);
            }
            thread { Call(log, LVar0); }
            Set(LVar0, 0);
        }
    }
    assert_eq!(results(&main).0, [8, 18, 0, 18]);
}

#[test]
fn a_declared_variable_keeps_an_array() {
    evt! {
        script make() { MallocArray(1, map::COUNT); Set(ArrayVar(0), 7); }
        script main() {
            make().await;
            Loop(9); MallocArray(300, LVar0); EndLoop;
            UseArray(map::COUNT);
            Call(log, ArrayVar(0));
        }
    }
    assert_eq!(results(&main).0, [7]);
}

#[test]
fn commands_of_later_systems_call_the_natives_of_their_names() {
    #[native]
    fn bind_padlock(
        stage: &mut Stage,
        _: ScriptHandle<Stage>,
        kind: i32,
        on: i32,
        items: [i32; 2],
        hint: i32,
        prompt: bool,
    ) {
        stage
            .notes
            .push(format!("padlock {kind} {on} {items:?} {hint} {prompt}"));
    }
    #[native]
    fn play_effect(stage: &mut Stage, effect: i32, x: f32) -> i32 {
        stage.notes.push(format!("effect {effect} {x:?}"));
        5
    }
    #[native]
    fn exec_on_actor(stage: &mut Stage, actor: i32, name: &str) {
        stage.notes.push(format!("{name} on {actor}"));
    }
    #[native]
    fn exec_wait_on_actor(stage: &mut Stage, actor: i32, name: &str) -> Status {
        if stage.tick < 4 {
            return Status::Block;
        }
        exec_on_actor(stage, actor, name);
        Status::Done(())
    }
    evt! {
        script main() {
            Set(LVar0, 3);
            BindPadlock(main, 256, LVar0, [STEP, 9], 0, 1);
            PlayEffect(2, LVar0, >LVarF);
            ExecOnActor(LVarF, "hop");
            ExecWaitOnActor(6, "bow");
            Call(log, LVarF);
        }
    }
    let stage = play(&main);
    assert_eq!(
        stage.notes,
        [
            "padlock 256 3 [4, 9] 0 true",
            "effect 2 3.0",
            "hop on 5",
            "bow on 6"
        ]
    );
    assert_eq!(stage.trace, [(4, 5)]);
}

#[test]
fn a_spawned_classic_script_starts_with_zeros() {
    evt! {
        script show() { Call(log, LVar0); }

        script main() {
            Set(LVar0, 5);
            ExecWait(show);
            show().await;
        }
    }
    assert_eq!(results(&main).0, [5, 0]);
}

#[test]
fn bind_trigger_calls_the_native_and_debug_commands_print() {
    evt! {
        script main() {
            BindTrigger(main, 128, 3, 1, 0);
            SetF(LVar1, Float(2.5));
            BindTrigger(main, 256, 4, 0, LVar2);
            DebugLog("bound");
            DebugPrintVar(LVar2);
            DebugPrintVar(Float(1.5));
        }
    }
    assert_eq!(
        results(&main).1,
        "128 3 true [0, 0, 0], 256 4 false [0, 2, 0], bound, 77, 1.5"
    );
}

#[test]
fn a_variable_that_does_not_fit_a_parameter_is_a_fault() {
    evt! {
        script main() {
            Set(LVar0, 2);
            Call(log_bool, LVar0);
        }
    }
    assert_eq!(cause(&play(&main)), "a native cannot take this value");
}

#[test]
fn a_call_among_the_operands_is_made_once() {
    #[native]
    fn twice(_: &Stage, called: &mut bool, _: bool) -> Status {
        match std::mem::replace(called, true) {
            false => Status::Block,
            true => Status::Done(()),
        }
    }
    evt! {
        script main() { Call(twice, log_bool(true)); }
    }
    assert_eq!(results(&main).0, [1]);
}

#[test]
fn a_goto_cannot_cross_a_finally() {
    for body in [
        "Label(0); finally {} Goto(0);",
        "Goto(0); finally {} Label(0);",
    ] {
        let tokens = format!("script main() {{ {body} }}").parse().unwrap();
        let error = diorama_evt_compiler::compile(tokens).unwrap_err();
        assert!(error.to_string().contains("cross a `finally`"), "{error}");
    }
}

#[test]
fn cases_agree_with_their_forms_in_the_language() {
    evt! {
        script main() {
            for v in 4..7 {
                Switch(v); CaseNe(5); log(1); EndSwitch;
                match v { ..5 | 6.. => log(1), _ => {} }
                Switch(v); CaseLe(5); log(2); EndSwitch;
                match v { ..=5 => log(2), _ => {} }
                Switch(v); CaseFlag(2); log(3); EndSwitch;
                match v { any 2 => log(3), _ => {} }
                IfFlag(v, 1); log(4); EndIf;
                if v & 1 != 0 { log(4); }
            }
        }
    }
    assert_eq!(results(&main).0, [1, 1, 2, 2, 2, 2, 4, 4, 1, 1, 3, 3]);
}

/// The disassembly without its line numbers, which would change with this file.
fn listing(script: &'static diorama_evt::Script<Here>) -> String {
    let text = disassemble(script.code().program());
    let lines = text.lines().skip(1);
    let lines = lines.map(|line| format!("{} {}\n", line[..5].trim(), &line[18..]));
    lines.collect()
}

#[test]
fn the_disassembler_shows_both_kinds_of_script() {
    evt! {
        data words = [1, 2];

        script ask(value: i32) -> (i32, f32) { return (value, 0.5); }

        script typed() {
            finally { log(1000); }
            let (mut count, speed) = ask(3).await;
            let mut items = [0; 2];
            for index in 0..2 { items[index] = SQUARES[index] % count; }
            map::COUNT += items[count];
            map::SPEED = speed * 1.5;
            while map::COUNT < 300 && speed >= 0.25 { count -= 1; }
            match count { 0 => wait(2.ticks()), 1 | 2 | 3 | 4 => wait(speed.secs()), _ => {} }
            let helper = child thread { set_priority(count); };
            lerp angle in 0.0..speed over 4.ticks() ease CosInOut { log(angle as i32); }
            helper.await;
            kill(spawn classic());
            children.await;
        }

        script classic() {
            UseBuf(words);
            BufRead1(LVarA);
            Loop(3);
                AddF(MapVar(1), Float(0.5));
                IfFlag(GameByte(9), 4);
                    Call(log, LVarA);
                EndIf;
            EndLoop;
            MallocArray(2, LVar0);
            DebugLog("made");
            ExecGetTID(typed, ArrayVar(1));
            Goto(LVar0);
        }
    }
    let listings = listing(&typed) + "\n" + &listing(&classic);
    let approved = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/classic.listing");
    if std::env::var_os("DIORAMA_BLESS").is_some() {
        std::fs::write(approved, &listings).unwrap();
    }
    assert!(
        std::fs::read_to_string(approved).unwrap() == listings,
        "{listings}\nhelp: if this is right, run the test again with DIORAMA_BLESS=1"
    );
}

#[test]
fn each_script_that_is_led_to_is_listed_once() {
    evt! {
        data ring = [ring, tabled];

        script main() { spawn first(); UseBuf(ring); Exec(first); }
        script first() { spawn main(); }
        script tabled() {}
    }
    let listing = disassemble_reachable(&[main.code().program()]);
    let names = listing
        .lines()
        .filter_map(|line| line.strip_prefix("script "));
    assert_eq!(Vec::from_iter(names), ["main", "first", "tabled"]);
}

#[test]
fn set_keeps_the_fraction_of_a_float_for_a_typed_place() {
    evt! {
        script main() {
            let mut speed = 0.0;
            Set(speed, Float(2.5));
            log_float(speed);
        }
    }
    assert_eq!(play(&main).notes, ["2.5"]);
}
