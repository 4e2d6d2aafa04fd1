//! The natives.

use diorama::Mode;
use diorama::evt::Code;
use diorama::prelude::*;

use crate::rig::*;

/// From x = 50 to x = 100.
pub const PATCH: Collider = Collider(1);
const GATE: Model = Model(3);
const LAMP: Model = Model(1);

pub fn yard(main: &'static Code<World>) -> [LoadedMap<'static>; 1] {
    let patch = ground([50.0, 0.0], [100.0, 0.0]);
    [map(
        main,
        ground([-900.0, 0.0], [900.0, 0.0]),
        &[patch],
        &[(Vec3::ZERO, 0.0)],
    )]
}

#[test]
fn a_scene_locks_the_pad_and_walks_the_player_until_its_script_ends() {
    evt! {
        script main() {
            when_above(PATCH, scene);
        }
        script scene() {
            unbind(PATCH);
            lock_input();
            log("begin");
            walk_to(PLAYER, 80.0, 0.0, -40.0, 40.ticks());
            log("arrived");
            wait(20.ticks());
        }
    }
    let mut rig = Rig::started(&yard(main.code()));
    rig.until(RIGHT, |rig| !rig.log.is_empty());
    assert_eq!(rig.until(LEFT, |rig| rig.log.contains("arrived")), 40);
    assert!(
        rig.hold(with_a(LEFT), 19)
            .abs_diff_eq(Vec3::new(80.0, 0.0, -40.0), 0.01)
    );
    assert!(rig.hold(LEFT, 1).x < 79.0);
    assert_eq!(rig.log, "begin\narrived\n");
}

#[test]
fn a_script_lifts_only_its_own_lock() {
    evt! {
        script main() {
            spawn hold_for(1.secs());
            spawn hold_for(2.secs());
        }
        script hold_for(time: Ticks) {
            lock_input();
            lock_input();
            wait(time);
            unlock_input();
            wait(60.secs());
        }
    }
    let mut rig = Rig::new(&yard(main.code()));
    assert_eq!(rig.until(RIGHT, |rig| rig.position().x > 0.0), 3 + 120);
}

#[test]
fn the_picture_shows_what_scripts_set() {
    evt! {
        script main() {
            move_model(GATE, 1.0, 2.0, 3.0);
            rotate_model(GATE, 90.0, Axis::Z);
            show_model(LAMP, false);
            set_sky(const { Rgb(0x010203) });
            set_light(const { Rgb(0x040506) }, const { Rgb(0x070809) });
            set_sun(0.0, 90.0);
            set_fog(const { Rgb(0x0A0B0C) }, 100.0, 200.0);
        }
    }
    let picture = Rig::started(&yard(main.code())).picture(1.0);
    let [lamp, gate] = picture.poses[..] else {
        panic!("{:?}", picture.poses)
    };
    assert_eq!((lamp.model, lamp.tint[3], gate.model), (1, 0, 3));
    assert!(
        gate.movement
            .unwrap()
            .transform_point3(Vec3::X)
            .abs_diff_eq(Vec3::new(1.0, 3.0, 3.0), 1e-5)
    );
    let view = picture.view.unwrap();
    let fog = view.fog.unwrap();
    assert_eq!(
        [view.sky, view.light.sun, view.light.ambient, fog.colour],
        [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]]
    );
    assert!(view.light.direction.abs_diff_eq(Vec3::X, 1e-5));
    assert_eq!((fog.start, fog.end), (100.0, 200.0));
}

#[test]
fn a_model_turns_the_short_way_between_two_ticks() {
    evt! {
        script main() {
            thread {
                loop {
                    rotate_model(GATE, 170.0, Axis::Y);
                    wait(1.ticks());
                    rotate_model(GATE, 190.0, Axis::Y);
                    wait(1.ticks());
                }
            }
        }
    }
    let transform = Rig::started(&yard(main.code())).picture(0.5).poses[0]
        .movement
        .unwrap();
    assert!(
        transform
            .transform_vector3(Vec3::X)
            .normalize()
            .abs_diff_eq(Vec3::NEG_X, 1e-4)
    );
}

#[test]
fn the_picture_is_black_until_the_main_script_ends() {
    evt! {
        script main() {
            wait(1.secs());
        }
    }
    let mut rig = Rig::new(&yard(main.code()));
    assert_eq!(
        rig.until(RIGHT, |rig| rig.picture(1.0).view.is_some()),
        3 + 60
    );
    assert_eq!(
        (rig.engine.mode(), rig.position()),
        (Mode::ChangeMap, Vec3::ZERO)
    );
}
