//! How long an effect's instances last, what they draw, and what scripts can do to them.

use diorama::draw::Bitmap;
use diorama::draw::effects::{Emitter, Trouble};
use diorama::effects::EffectCode;
use diorama::effects::prelude::*;
use diorama::evt::Code;
use diorama::prelude::*;
use diorama::{Bundle, Contents, Engine, Game, Header, Map, Mode};

use crate::rig::*;

const OVERLAY: u16 = 9;
const BURST: Effect = Effect::new(OVERLAY, 0);
const STREAM: Effect<(f32,)> = Effect::new(OVERLAY, 1);
const CARD: Effect = Effect::new(OVERLAY, 2);
const RAIN: Effect = Effect::new(OVERLAY, 3);
const POSTER: Effect = Effect::new(OVERLAY, 4);
const CROWD: Effect = Effect::new(OVERLAY, 5);

const STRIP: Bitmap = Bitmap {
    bundle: Bundle(0),
    size: [32, 8],
    cell: [32, 8],
    lightness: 0,
    is_solid: false,
    has_solid_middle: false,
};
static PICTURED: Game = Game {
    images: &[
        STRIP,
        Bitmap {
            size: [64, 8],
            ..STRIP
        },
    ],
    ..GAME
};

static PUFFS: Swarm = Swarm::burst(Image(0), 4, 0.5);
static PLUME: Swarm = Swarm::stream(Image(0), 4, 0.5).spread(50.0, 0.0, 50.0);
static SIGN: Swarm = Swarm::card(Image(0), 10.0);
static HUGE: Swarm = Swarm::burst(Image(1), 1, 1.0);

/// What the build would write for a file with these variations.
const CODE: EffectCode = EffectCode {
    draw: |it| {
        match it.instance().variation::<i32>()? {
            0 => _ = it.play(&PUFFS),
            1 => {
                let size = it.instance().argument(0)?;
                it.play(&PLUME).scale(size);
            }
            2 => {
                it.stays(0.0);
                it.show(&SIGN, 6);
            }
            3 => it.weather(&PLUME, 80.0, Rgb::WHITE),
            4 => _ = it.play(&HUGE),
            5 => (0..385).for_each(|_| _ = it.play(&PUFFS)),
            _ => return None,
        }
        Some(())
    },
    ..EffectCode::EMPTY
};
static PLAIN: Header = Header::Effect(CODE);

/// A game with `effect`, which has just played the first tick of `main`.
fn game(main: &'static Code<World>, effect: &'static Header) -> Rig {
    let field = |main| {
        map(
            main,
            ground([-900.0, 0.0], [900.0, 0.0]),
            &[],
            &[(Vec3::ZERO, 0.0)],
        )
    };
    let mut rig = Rig::new(&[field(main), field(nothing.code())]);
    rig.engine = Engine::new(&PICTURED, Destination::new(Map(0), Entry(0)));
    rig.others.push((OVERLAY, effect));
    rig.hold(REST, 2);
    rig
}

fn emitters(rig: &Rig) -> Vec<Emitter> {
    rig.picture(1.0).effects.emitters.to_vec()
}

#[track_caller]
fn only(rig: &Rig) -> Emitter {
    let [emitter] = emitters(rig)[..] else {
        panic!(
            "{:?} is not one emitter; the log is {:?}",
            emitters(rig),
            rig.log
        )
    };
    emitter
}

#[test]
fn a_burst_ends_by_itself_and_its_overlay_goes_a_second_later() {
    evt! {
        script main() {
            thread {
                let it = play_effect(BURST, 1.0, 2.0, 3.0);
                while is_effect_playing(it) { wait(1.ticks()); }
                log("over");
                dismiss_effect(it);
                remove_effect(it);
                move_effect(it, 0.0, 0.0, 0.0);
            }
        }
    }
    let hashes = [false, true].map(|loads_early| {
        let mut rig = game(main.code(), &PLAIN);
        rig.loads_early = loads_early;
        rig.hold(REST, 16);
        assert_eq!(only(&rig).origin, Vec3::new(1.0, 2.0, 3.0));
        assert!(only(&rig).age.abs_diff(0x8000) < 4, "half a life");
        assert_eq!(rig.until(REST, |rig| emitters(rig).is_empty()), 15);
        assert_eq!(rig.until(REST, |rig| rig.resident == [0]), 61);
        assert_eq!(rig.log, "over\n", "a stale handle is harmless");
        rig.engine.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_script_changes_an_instance_and_dismisses_it() {
    evt! {
        script main() {
            let it = play_effect(STREAM, 0.0, 0.0, 0.0, 2.0);
            thread {
                wait(200.ticks());
                change_effect(it, STREAM, 3.0);
                scale_effect(it, 0.5);
                move_effect(it, 10.0, 0.0, 0.0);
                tint_effect(it, const { Rgb(0x102030) });
                set_effect_layer(it, Layer::Front);
                log("changed");
                wait(200.ticks());
                dismiss_effect(it);
                if is_effect_dismissed(it) && is_effect_playing(it) { log("dismissed"); }
            }
        }
    }
    let mut rig = game(main.code(), &PLAIN);
    rig.hold(REST, 100);
    assert_eq!((only(&rig).scale, only(&rig).layer), (2.0, Layer::Scene));
    rig.until(REST, |rig| rig.log.contains("changed"));
    let it = only(&rig);
    assert_eq!((it.scale, it.origin.x, it.layer), (1.5, 10.0, Layer::Front));
    assert_eq!(it.tint, [0x10, 0x20, 0x30, 0xFF]);

    let between = rig.picture(0.5).effects.emitters[0];
    assert_eq!(
        between.origin.x, 5.0,
        "a picture can fall between two ticks"
    );
    assert!(between.age < it.age);

    rig.until(REST, |rig| rig.log.contains("dismissed"));
    rig.hold(REST, 14);
    assert_eq!(only(&rig).tint[3], 0x7F);
    assert_eq!(rig.until(REST, |rig| emitters(rig).is_empty()), 15);
}

#[test]
fn the_classic_command_converts_its_arguments_and_gives_the_handle() {
    evt! {
        script main() {
            Set(LVar0, 3);
            PlayEffect(STREAM, LVar0, 0, 0, LVar0, >LVarF);
            Thread;
                Wait(20);
                Call(remove_effect, LVarF);
            EndThread;
        }
    }
    let mut rig = game(main.code(), &PLAIN);
    rig.hold(REST, 10);
    assert_eq!((only(&rig).origin.x, only(&rig).scale), (3.0, 3.0));
    rig.hold(REST, 40);
    assert_eq!((emitters(&rig).len(), &*rig.log), (0, ""));
}

#[test]
fn tick_moves_an_instance_and_remembers() {
    static FALLING: Header = Header::Effect(EffectCode {
        tick: Some(|it| {
            let speed = it.memory::<f32>()? + 1.0;
            it.move_to(it.position() - Vec3::Y * speed);
            it.remember(speed);
            if it.position().y <= 0.0 {
                it.dismiss();
            }
            Some(())
        }),
        ..CODE
    });
    evt! {
        script main() { play_effect(CARD, 0.0, 55.0, 0.0); }
    }
    let mut rig = game(main.code(), &FALLING);
    rig.hold(REST, 10);
    assert_eq!(only(&rig).origin.y, 10.0);
    assert_eq!(only(&rig).age * 4 / 0x1_0000, 2, "frame 6 of 4");
    rig.hold(REST, 1);
    assert!(emitters(&rig).is_empty());
}

#[test]
fn a_main_script_keeps_its_instance_and_ends_with_it() {
    evt! {
        script own(it: Playing) {
            finally { log("ends"); }
            while !is_effect_dismissed(it) { wait(1.ticks()); }
            log("dismissed");
        }
        script main() {
            let first = play_effect(BURST, 0.0, 0.0, 0.0);
            let second = play_effect(BURST, 0.0, 0.0, 0.0);
            thread {
                wait(3.secs());
                remove_effect(first);
                wait(1.secs());
                dismiss_effect(second);
            }
        }
    }
    static SCRIPTED: Header = Header::Effect(EffectCode {
        main: Some(own.code().program()),
        ..CODE
    });
    let mut rig = game(main.code(), &SCRIPTED);
    assert!(rig.until(REST, |rig| rig.resident == [0]) > 300);
    assert_eq!(rig.log, "ends\ndismissed\nends\n");
}

#[test]
fn weather_stands_still_while_the_camera_moves_through_it() {
    evt! {
        script main() { play_effect(RAIN, 0.0, 0.0, 0.0); }
    }
    let tiles = |rig: &Rig| Vec::from_iter(emitters(rig).iter().map(|it| (it.origin, it.seed)));
    let mut rig = game(main.code(), &PLAIN);
    rig.hold(REST, 30);
    let before = tiles(&rig);
    assert_eq!(before.len(), 9);
    rig.until(RIGHT, |rig| tiles(rig) != before);
    let kept = tiles(&rig).into_iter().filter(|it| before.contains(it));
    assert_eq!(kept.count(), 6);
}

#[test]
fn leaving_the_map_ends_them_all() {
    evt! {
        script main() {
            play_effect(STREAM, 0.0, 0.0, 0.0, 1.0);
            thread { wait(30.ticks()); go_to_map(const { Destination::new(Map(1), Entry(0)) }); }
        }
    }
    let mut rig = game(main.code(), &PLAIN);
    rig.hold(REST, 120);
    assert_eq!((emitters(&rig).len(), &*rig.resident), (0, &[1][..]));
}

mod battle {
    use diorama::battle::prelude::*;
    use diorama::evt::Shared;

    evt! {
        in Shared<Battle>;

        pub script brawl() {
            play_effect(super::BURST, 7.0, 0.0, 0.0);
            wait(2.secs());
            play_effect(super::STREAM, 8.0, 0.0, 0.0, 1.0);
            wait(1.secs());
        }
        pub script ring() {}
    }
}

#[test]
fn a_battle_has_its_own_instances_of_an_overlay_that_the_world_uses() {
    evt! {
        script main() {
            let it = play_effect(STREAM, 5.0, 0.0, 0.0, 1.0);
            thread {
                visit_stage(const { BattleArea(3) }, const { Stage(4) });
                move_effect(it, 6.0, 0.0, 0.0);
            }
        }
    }
    static FIGHT: [Header; 2] = [
        Header::Battle(Contents {
            main: battle::brawl.code(),
            exports: &[],
        }),
        Header::Battle(Contents {
            main: battle::ring.code(),
            exports: &[],
        }),
    ];
    let mut rig = game(main.code(), &PLAIN);
    rig.others.extend([3, 4].into_iter().zip(&FIGHT));
    let shows = |x| move |rig: &Rig| emitters(rig).iter().map(|it| it.origin.x).eq([x]);
    rig.until(REST, shows(5.0));
    rig.until(REST, shows(7.0));
    rig.until(REST, |rig| rig.resident == [3, 4]);
    rig.until(REST, shows(8.0));
    rig.until(REST, |rig| rig.engine.mode() == Mode::World);
    assert!(shows(6.0)(&rig));
    assert_eq!((&*rig.resident, &*rig.log), (&[0, OVERLAY][..], ""));
}

#[test]
fn mistakes_are_named() {
    evt! {
        script too_many() { for _ in 0..97 { play_effect(BURST, 0.0, 0.0, 0.0); } }
        script no_effect() { play_effect(const { Effect::<()>::new(1, 0) }, 0.0, 0.0, 0.0); }
        script far_away() { play_effect(BURST, 0.0, 1e9, 0.0); }
        script no_value() { play_effect(const { Effect::<()>::new(OVERLAY, 99) }, 0.0, 0.0, 0.0); }
        script other_kind() {
            change_effect(play_effect(BURST, 0.0, 0.0, 0.0), const { Effect::<()>::new(1, 0) });
        }
        script poster() { play_effect(POSTER, 0.0, 0.0, 0.0); }
        script crowd() { play_effect(CROWD, 0.0, 0.0, 0.0); }
    }
    let play = |main| {
        let mut rig = game(main, &PLAIN);
        rig.hold(REST, 10);
        rig
    };
    for (main, cause) in [
        (too_many.code(), "96"),
        (no_effect.code(), "there is no effect number 1"),
        (other_kind.code(), "an instance of another effect"),
        (far_away.code(), "`y`"),
        (no_value.code(), "the effect `puff` has an argument"),
    ] {
        let log = play(main).log;
        assert!(log.contains(cause), "{log}");
    }
    let trouble = |main| play(main).picture(1.0).effects.trouble;
    assert_eq!(trouble(poster.code()), Some(Trouble::LargeImage("puff")));
    assert_eq!(trouble(crowd.code()), Some(Trouble::Crowded));
}
