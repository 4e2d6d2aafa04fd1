//! When triggers fire, and how their scripts start.

use diorama::evt::Code;
use diorama::prelude::*;

use crate::rig::*;
use crate::scripts::{PATCH, yard};

const ROOM: Collider = Collider(0);

/// One solid collider: a floor, a wall at x = 100, and a low ceiling left of x = -50.
fn room(main: &'static Code<World>) -> Rig {
    let shapes = [
        ground([-900.0, 0.0], [900.0, 0.0]),
        wall(Vec2::new(100.0, -100.0), Vec2::new(100.0, 100.0)),
        ground([-900.0, 60.0], [-50.0, 60.0]),
    ];
    let maps: [LoadedMap; 1] = [map(main, shapes.concat(), &[], &[(Vec3::ZERO, 0.0)])];
    Rig::started(&maps)
}

/// What is logged while `pad` is held for `ticks`.
fn heard(rig: &mut Rig, pad: diorama::Pad, ticks: u32) -> String {
    rig.log.clear();
    rig.hold(pad, ticks);
    rig.log.replace('\n', " ")
}

#[test]
fn a_trigger_fires_again_once_its_script_has_ended() {
    evt! {
        script main() {
            when_above(PATCH, ring);
        }
        script ring() {
            log("ring");
            wait(9.ticks());
        }
    }
    let mut rig = Rig::started(&yard(main.code()));
    rig.until(RIGHT, |rig| !rig.log.is_empty());
    assert!((50.0..55.0).contains(&rig.position().x));
    rig.hold(REST, 30);
    assert_eq!(rig.log.lines().count(), 4);
    rig.hold(LEFT, 100);
    assert_eq!(rig.log.lines().count(), 4);
}

#[test]
fn a_script_unbinds_only_the_trigger_that_owns_it() {
    evt! {
        script main() {
            BindTrigger(classic, TRIGGER_FLOOR_ABOVE, PATCH, 1);
            when_above(PATCH, typed);
            delete_trigger(when_above(PATCH, again));
            when_above(PATCH, again);
        }
        script classic() { Call(log, "classic"); Unbind; Unbind; }
        script typed() { thread { log("typed"); unbind_trigger(); } }
        script again() { log("again"); }
    }
    let mut rig = Rig::started(&yard(main.code()));
    rig.until(RIGHT, |rig| !rig.log.is_empty());
    rig.hold(REST, 2);
    assert_eq!(rig.log, "classic\nagain\ntyped\nagain\nagain\n");
}

#[test]
fn a_floor_tells_standing_from_jumping() {
    evt! {
        script main() {
            when(Contact::Above, PATCH, above);
            when(Contact::StandsOn, PATCH, stands);
            when(Contact::JumpsFrom, PATCH, jumps);
        }
        script above() { log("above"); }
        script stands() { log("stands"); }
        script jumps() { log("jumps"); }
    }
    let mut rig = Rig::started(&yard(main.code()));
    assert_eq!(heard(&mut rig, with_a(REST), 40), "");
    rig.until(RIGHT, |rig| rig.position().x > 60.0);
    assert_eq!(
        heard(&mut rig, with_a(REST), 3),
        "above stands above jumps above "
    );
}

#[test]
fn a_press_of_a_that_fires_a_trigger_is_no_jump() {
    evt! {
        script main() { when(Contact::PressesAOn, PATCH, dig); }
        script dig() { log("dig"); }
    }
    let mut rig = Rig::started(&yard(main.code()));
    rig.until(RIGHT, |rig| rig.position().x > 60.0);
    assert_eq!(rig.log, "");
    assert_eq!(heard(&mut rig, with_a(REST), 5), "dig ");
    assert_eq!(rig.action(), Action::Idle);
    rig.hold(RIGHT, 30);
    assert_eq!(heard(&mut rig, with_a(REST), 5), "");
    assert_eq!(rig.action(), Action::Jump);
}

#[test]
fn a_wall_is_touched_pushed_and_used() {
    evt! {
        script main() {
            when(Contact::Touches, ROOM, touches);
            when(Contact::Pushes, ROOM, pushes);
            when(Contact::PressesAAt, ROOM, uses);
            thread { loop { if can_interact() { log("?"); } wait(1.ticks()); } }
        }
        script touches() { log("touches"); }
        script pushes() { log("pushes"); }
        script uses() { log("uses"); lock_input(); wait(5.ticks()); }
    }
    let mut rig = room(main.code());
    assert_eq!(heard(&mut rig, RIGHT, 30), "");
    rig.hold(RIGHT, 30);
    assert_eq!(heard(&mut rig, RIGHT, 1), "touches ? pushes ");
    rig.hold(REST, 1);
    assert_eq!(heard(&mut rig, with_a(REST), 2), "touches ? uses touches ");
    rig.hold(REST, 10);
    // Still within reach of it, but facing away.
    rig.hold(LEFT, 1);
    assert_eq!(heard(&mut rig, with_a(REST), 2), "");
    assert_eq!(rig.action(), Action::Jump);
}

#[test]
fn a_ceiling_is_bumped_once_in_a_jump() {
    evt! {
        script main() { when(Contact::Bumps, ROOM, bump); }
        script bump() { log("bump"); }
    }
    let mut rig = room(main.code());
    assert_eq!(heard(&mut rig, with_a(REST), 40), "");
    assert_eq!(heard(&mut rig, LEFT, 40), "");
    assert_eq!(heard(&mut rig, with_a(REST), 40), "bump ");
}

#[test]
fn every_kind_of_a_trigger_must_hold_and_a_prompt_is_asked_for() {
    evt! {
        script main() {
            BindTrigger(both, TRIGGER_WALL_PRESS_A | TRIGGER_WALL_PUSH, ROOM, 0, 0);
            thread { loop { if can_interact() { log("?"); } wait(1.ticks()); } }
        }
        script both() { log("both"); }
    }
    let mut rig = room(main.code());
    assert_eq!(heard(&mut rig, RIGHT, 60), "");
    assert_eq!(heard(&mut rig, with_a(RIGHT), 1), "both ");
    rig.hold(REST, 1);
    assert_eq!(heard(&mut rig, with_a(REST), 1), "");
}

#[test]
fn flags_fire_triggers_whose_scripts_get_the_binders_first_three_locals() {
    #[native]
    fn say(world: &mut World, values: [i32; 4]) -> Result<(), Refusal> {
        world.log(format_args!("{values:?}"))
    }
    evt! {
        script main() {
            Set(LVar0, 1); SetF(LVar1, Float(2.5)); Set(LVar2, 3); Set(LVar3, 4);
            BindTrigger(show, TRIGGER_FORCE_ACTIVATE, 0, 0, 0);
            Set(LVar0, 10);
            BindTrigger(show, TRIGGER_GAME_FLAG_SET, GameFlag(2047), 0, 0);
            Set(LVar0, 20);
            BindTrigger(show, TRIGGER_AREA_FLAG_SET, AreaFlag(9), 0, 0);
            Thread;
                Set(GameFlag(9), 1); Wait(60); Set(AreaFlag(9), 1); Wait(60); Set(GameFlag(2047), 1);
            EndThread;
        }
        script show() { Call(say, [LVar0, LVar1, LVar2, LVar3]); Unbind; }
    }
    let mut rig = Rig::started(&yard(main.code()));
    for first in [1, 20, 10] {
        assert_eq!(
            heard(&mut rig, REST, if first == 1 { 10 } else { 60 }),
            format!("[{first}, 2, 3, 0] ")
        );
    }
}

#[test]
fn a_trigger_waits_while_another_has_its_script_running() {
    evt! {
        script main() {
            for _ in 0..2 { BindTrigger(ring, TRIGGER_FORCE_ACTIVATE, 0, 0, 0); }
        }
        script ring() { log("begin"); wait(5.ticks()); log("end"); unbind_trigger(); }
    }
    let mut rig = Rig::started(&yard(main.code()));
    assert_eq!(heard(&mut rig, REST, 30), "begin end begin end ");
}

#[test]
fn a_flying_player_is_above_a_floor_and_does_not_stand_on_it() {
    const POND: Collider = Collider(1);
    evt! {
        script main() {
            when(Contact::StandsOn, POND, splash);
            when_above(POND, hover);
            thread { ride(Gait::Flies, 60.0, 14.0); wait(60.secs()); }
        }
        script splash() { log("splash"); }
        script hover() { log("above"); unbind_trigger(); }
    }
    let shapes = [
        ground([-900.0, 0.0], [50.0, 0.0]),
        ground([50.0, -20.0], [900.0, -20.0]),
    ];
    let mut rig = Rig::started(&[planned(main.code(), &plan(shapes.map(solid)))]);
    assert_eq!(heard(&mut rig, RIGHT, 120), "above ");
}

#[test]
fn a_press_goes_to_the_nearer_of_two_walls_in_a_row() {
    const STALLS: [Collider; 2] = [Collider(1), Collider(2)];
    evt! {
        script main() {
            when(Contact::PressesAAt, STALLS[0], beside);
            when(Contact::PressesAAt, STALLS[1], ahead);
        }
        script beside() { log("beside"); }
        script ahead() { log("ahead"); }
    }
    let shapes = [
        ground([-900.0, 0.0], [900.0, 0.0]),
        wall(Vec2::new(50.0, -100.0), Vec2::new(50.0, -6.0)),
        wall(Vec2::new(50.0, -6.0), Vec2::new(50.0, 100.0)),
    ];
    let mut rig = Rig::started(&[planned(main.code(), &plan(shapes.map(solid)))]);
    rig.hold(RIGHT, 60);
    assert_eq!(heard(&mut rig, with_a(REST), 3), "ahead ");
}
