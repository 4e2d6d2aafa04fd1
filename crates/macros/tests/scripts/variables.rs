//! Game, area and map variables, from scripts and from Rust.

use std::num::Wrapping;

use diorama_evt::{
    Cause, Fault, Host, Keeping, List, Machine, Private, Scope, Start, Ticks, Variables, variables,
};
use diorama_macros::{evt, native, value};

use crate::stage::*;

#[value]
pub enum Story {
    Start,
    MetKeeper,
    GateOpen,
    End,
}

variables! {
    game {
        /// A variable can have a doc comment.
        STORY: Story,
        OPEN: bool,
        COINS: i32,
        SPEED: f32,
        DELAY: Ticks,
        SIGNED: i8,
        UNSIGNED: u8,
        ROLLING: Wrapping<i8>,
        SCORES: [u8; 3],
        AFTER: i32,
    }
    area { COINS: i32, LAMPS: [bool; 2] }
    map { COINS: i32, HEIGHTS: [f32; 2] }
}

#[test]
fn each_type_starts_at_zero_and_keeps_what_it_is_given() {
    evt! {
        script main() {
            show().await;
            game::OPEN = !game::OPEN;
            game::COINS -= 70000;
            game::SPEED += 1.5;
            game::SPEED *= game::SPEED;
            game::DELAY = 1.secs();
            game::SIGNED = -128;
            game::UNSIGNED = 255;
            game::ROLLING = 127;
            game::ROLLING += 2;
            area::COINS = 2;
            map::COINS = area::COINS + 1;
            show().await;
        }
        script show() {
            log_bool(game::OPEN); log(game::COINS); log((game::SPEED * 4.0) as i32);
            log(game::DELAY as i32); log(game::SIGNED); log(game::UNSIGNED); log(game::ROLLING);
            log(area::COINS); log(map::COINS);
        }
    }
    let after = [1, -70000, 9, 30, -128, 255, -127, 2, 3];
    assert_eq!(values(&main), [[0; 9], after].concat());
}

#[test]
fn arrays_are_indexed_and_looped_over_and_leave_their_neighbours_alone() {
    evt! {
        script main() {
            for i in 0..game::SCORES.len() { game::SCORES[i] = 10 * i; }
            game::SCORES[2] += 5;
            for score in game::SCORES { log(score); }
            log(game::AFTER);
            area::LAMPS[1] = true;
            for lit in area::LAMPS { log_bool(lit); }
            map::HEIGHTS[1] -= 2.5;
            log((map::HEIGHTS[1] * 2.0) as i32);
        }
    }
    assert_eq!(values(&main), [0, 10, 25, 0, 0, 1, -5]);
}

#[test]
fn what_does_not_fit_is_a_fault() {
    evt! {
        script signed() { game::SIGNED = 127; game::SIGNED += 1; }
        script unsigned() { game::UNSIGNED -= 1; }
        script item() { let i = 1; game::SCORES[i] = 256; }
        script past() { let i = 3; game::SCORES[i] = 1; }
        script before() { let i = -1; log(game::SCORES[i]); }
        script named() { game::SCORES[const { 1 + 2 }] = 1; }
    }
    for (script, expected) in [
        (&signed, "128 does not fit the variable"),
        (&unsigned, "-1 does not fit the variable"),
        (&item, "256 does not fit the variable"),
        (&past, "index 3 is outside an array of 3"),
        (&before, "index -1 is outside an array of 3"),
        (&named, "index 3 is outside an array of 3"),
    ] {
        assert_eq!(cause(&play(script)), expected);
    }
}

#[test]
fn the_story_is_compared_and_matched_in_order() {
    const STEPS: [Story; 4] = [Story::Start, Story::MetKeeper, Story::GateOpen, Story::End];
    evt! {
        script main() {
            log_bool(game::STORY == Story::Start);
            for step in STEPS {
                game::STORY = step;
                log_bool(game::STORY < Story::GateOpen);
                match game::STORY {
                    Story::Start => log(10),
                    Story::MetKeeper..Story::End => log(20),
                    _ => log(30),
                }
                log_bool(game::STORY in Story::GateOpen..);
            }
        }
    }
    assert_eq!(values(&main), [1, 1, 10, 0, 1, 20, 0, 0, 20, 1, 0, 30, 1]);
}

#[test]
fn rust_shares_the_variables() {
    evt! { script main() { log(game::SCORES[1]); game::STORY = Story::GateOpen; } }
    let mut rig = Rig::new();
    let score = game::SCORES.item(1).unwrap();
    rig.stage.variables.set(score, 200).unwrap();
    assert_eq!(
        rig.stage.variables.set(score, 300),
        Err(Cause::DoesNotFit(300))
    );
    assert!(game::SCORES.item(3).is_none());
    rig.start(&main, (), Start::default());
    rig.run(1);
    assert_eq!(rig.stage.trace, [(1, 200)]);
    let story = rig.stage.variables.get(game::STORY).unwrap();
    assert!(Story::MetKeeper < story && story < Story::End);
}

#[test]
fn each_kind_is_cleared_alone() {
    evt! { script main() { game::COINS = 1; area::COINS = 2; map::COINS = 3; } }
    for (keeping, expected) in [
        (Keeping::Game, [0, 2, 3]),
        (Keeping::Area, [1, 0, 3]),
        (Keeping::Map(List::World), [1, 2, 0]),
        (Keeping::Map(List::Battle), [1, 2, 3]),
    ] {
        let mut all = play(&main).variables;
        all.clear(keeping);
        let coins = [
            all.get(game::COINS),
            all.get(area::COINS),
            all.get(map::COINS),
        ];
        assert_eq!(coins, expected.map(Some));
    }
}

mod battle {
    use super::*;

    pub struct Battle(pub Stage);

    impl Host for Battle {
        const TICK_RATE: u32 = Stage::TICK_RATE;
        const LIST: List = List::Battle;

        fn variables(&mut self) -> &mut Variables {
            self.0.variables()
        }

        fn report(&mut self, fault: &Fault<'_>) {
            self.0.report(fault);
        }

        fn print(&mut self, line: std::fmt::Arguments<'_>) {
            self.0.print(line);
        }
    }

    pub struct Here;

    impl Scope for Here {
        type Host = Battle;
    }

    impl Private for Here {}

    variables! { map { ROUND: i32 } }

    #[native]
    fn announce(battle: &mut Battle, value: i32) {
        log(&mut battle.0, value);
    }

    evt! {
        pub script fight() {
            loop { map::ROUND += 1; game::COINS += 100; announce(map::ROUND); wait(1.ticks()); }
        }
    }
}

#[test]
fn a_battle_has_its_own_scripts_and_map_variables() {
    evt! {
        script main() { map::COINS = 7; wait(1.ticks()); log(map::COINS); log(game::COINS); }
    }
    let mut rig = Rig::new();
    rig.start(&main, (), Start::default());
    rig.run(1);

    let (mut battle, mut machine) = (battle::Battle(rig.stage), Machine::new());
    let fight = rig.overlay.script(&rig.overlays, |()| battle::fight.code());
    for _ in 0..2 {
        machine
            .start(&rig.overlays, fight.unwrap(), (), Start::default())
            .unwrap();
        machine.tick(&mut battle, &rig.overlays);
        machine.tick(&mut battle, &rig.overlays);
        machine.clear(&mut battle, &rig.overlays);
    }
    rig.stage = battle.0;
    rig.run(1);
    assert_eq!(
        rig.stage.trace,
        [(1, 1), (1, 2), (1, 1), (1, 2), (2, 7), (2, 400)]
    );
}

#[test]
fn a_for_reads_each_item_of_a_variable_as_it_is_reached() {
    evt! {
        script main() {
            for score in game::SCORES { game::SCORES[2] = 99; log(score); }
        }
    }
    assert_eq!(values(&main), [0, 0, 99]);
}
