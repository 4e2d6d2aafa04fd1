//! Doors, pipes, short walks and save points, each way.

use diorama::evt::Code;
use diorama::prelude::*;
use diorama::{Map, Mode};
use diorama_importers::layout::Plan;

use crate::rig::*;

const FLOOR: Collider = Collider(0);
const DOOR: Collider = Collider(1);
const BY: Entry = Entry(1);
const LEAF: Model = Model(0);
const BACK_HERE: Destination = Destination::new(Map(0), BY);

/// Ground that ends at a door in x = 100, from z = 0 to 40, with an entry in front of that. The
/// origin of every model is at z = 0.
fn hall(main: &'static Code<World>) -> Rig {
    let door = solid(wall(Vec2::new(100.0, 0.0), Vec2::new(100.0, 40.0)));
    let mut plan: Plan = plan([solid(ground([-900.0, 0.0], [100.0, 0.0])), door]);
    plan.entries.push(spot(Vec3::new(60.0, 0.0, 20.0), 270.0));
    Rig::started(&[planned(main, &plan)])
}

/// The z of the point that was one unit along +X from the origin of `model`.
fn swing(rig: &Rig, model: Model) -> f32 {
    let poses = rig.picture(1.0).poses;
    let pose = poses.iter().find(|pose| pose.model == model.0);
    pose.and_then(|it| it.movement)
        .map_or(0.0, |it| it.transform_point3(Vec3::X).z)
}

fn is_back(rig: &Rig) -> bool {
    rig.engine.mode() == Mode::World && rig.engine.world().has_pad()
}

#[test]
fn a_door_opens_to_a_press_and_shuts_behind_one_who_comes_in() {
    evt! {
        script single() { door_exit(DOOR, LEAF, BY, BACK_HERE); }
        script double() { double_door_exit(DOOR, const { Model(1) }, LEAF, BY, BACK_HERE); }
    }
    for main in [single.code(), double.code()] {
        let mut rig = hall(main);
        rig.hold(stick(80, 0), 60);
        assert_eq!((rig.engine.mode(), swing(&rig, LEAF)), (Mode::World, 0.0));
        rig.hold(with_a(REST), 1);
        assert_eq!(
            rig.until(LEFT, |rig| rig.engine.mode() == Mode::ChangeMap),
            33
        );
        assert_near(swing(&rig, LEAF), -80_f32.to_radians().sin());
        // There is no floor beyond it.
        assert_eq!(rig.hold(LEFT, 20), Vec3::new(140.0, 0.0, 20.0));

        rig.until(REST, |rig| {
            rig.position().x < 110.0 && rig.position().x > 90.0
        });
        assert_near(swing(&rig, LEAF), -80_f32.to_radians().sin());
        rig.until(REST, is_back);
        assert_eq!(rig.take_sounds(), [Sound::DOOR_OPEN, Sound::DOOR_SHUT]);
        assert_eq!(
            (rig.position(), swing(&rig, LEAF)),
            (Vec3::new(60.0, 0.0, 20.0), 0.0)
        );
    }
}

#[test]
fn a_pipe_takes_a_pull_of_the_stick_and_lifts_the_player_out() {
    evt! {
        script main() { pipe_exit(FLOOR, BY, BACK_HERE); }
    }
    let mut rig = hall(main.code());
    rig.hold(stick(80, -80), 5);
    assert_eq!(rig.engine.mode(), Mode::World);
    let down = stick(0, -80);
    rig.until(down, |rig| rig.position() == Vec3::new(60.0, -40.0, 20.0));
    rig.until(down, |rig| rig.position().y > -40.0);
    assert_eq!(rig.until(down, |rig| rig.position().y == 0.0), 79);
    // A stick that is still down does not go in again.
    assert_eq!(rig.hold(down, 20).y, 0.0);
    assert!(is_back(&rig));
}

#[test]
fn a_short_walk_comes_in_from_forty_units() {
    evt! {
        script main() { short_walk_exit(DOOR, BY, BACK_HERE); }
    }
    let entries = [(Vec3::ZERO, 0.0), (Vec3::X * 60.0, 270.0)];
    let (field, mat) = (
        ground([-900.0, 0.0], [900.0, 0.0]),
        ground([80.0, 0.0], [90.0, 0.0]),
    );
    let mut rig = Rig::started(&[map(main.code(), field, &[mat], &entries)]);
    rig.until(RIGHT, |rig| rig.position().x > 115.0);
    rig.until(REST, |rig| {
        rig.position().x > 61.0 && rig.position().x < 101.0
    });
    assert_near(rig.position().x, 100.0);
    rig.until(REST, is_back);
    assert_near(rig.position().x, 60.0);
}

#[test]
fn the_player_comes_back_to_a_save_point_by_no_entry() {
    evt! {
        script main() {
            if entered_at_save_point() && !entered_by(const { Entry(0) }) {
                log("restored");
                return;
            }
            thread { wait(1.secs()); mark_save_point(); log("saved"); wait(1.secs()); go_to_save_point(); }
        }
    }
    let mut rig = hall(main.code());
    rig.until(LEFT, |rig| rig.position().x < -40.0);
    rig.until(REST, |rig| rig.log.contains("saved"));
    let saved = rig.position();
    rig.until(LEFT, |rig| rig.log.contains("restored"));
    assert_eq!(rig.hold(REST, 60), saved);
}
