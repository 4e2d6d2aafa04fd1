//! Groups, clips, pans, wipes and callbacks, on the gallery's set.

use std::path::Path;
use std::sync::LazyLock;

use diorama::draw::{Blot, Pose};
use diorama::evt::Code;
use diorama::prelude::*;
use diorama::{Contents, Header, Map, Mode};
use diorama_formats::layout::Layout;

use crate::rig::*;

const FRONT: Model = Model(3);
const ROOF: Model = Model(5);
const CUBIC_CRATE: Model = Model(8);
const LINEAR_CRATE: Model = Model(9);
const STEP_CRATE: Model = Model(10);
const MILL: Model = Model(13);
const SAILS: Model = Model(15);
const POLE: Model = Model(17);
const HOP: Clip = Clip(0);
const TURN: Clip = Clip(1);
const RED: Rgb = Rgb(0xFF0000);
/// Where the sails turn, and the foot of the mill.
const HUB: Vec3 = Vec3::new(-107.5, 72.5, -86.25);
const FOOT: Vec3 = Vec3::new(-107.5, 0.0, -115.0);

static LAYOUT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/gallery/assets/maps");
    let map = diorama_importers::import_map(&folder.join("set.gltf")).unwrap();
    let names = [FRONT, STEP_CRATE, SAILS, POLE].map(|it| &map.models[usize::from(it.0)].constant);
    assert_eq!(names, ["FRONT", "STEP_CRATE", "SAILS", "POLE"]);
    map.layout
});

/// The game just after the first tick of `main`.
fn begun(main: &'static Code<World>) -> Rig {
    let mut rig = Rig::new(&[laid_out(main, LAYOUT.clone())]);
    rig.hold(REST, 2);
    rig
}

fn pose(rig: &Rig, model: Model) -> Pose {
    let poses = rig.picture(1.0).poses;
    *poses.iter().find(|pose| pose.model == model.0).unwrap()
}

fn moved(rig: &Rig, model: Model, point: Vec3) -> Vec3 {
    let poses = rig.picture(1.0).poses;
    let movement = poses
        .iter()
        .find(|it| it.model == model.0)
        .and_then(|it| it.movement);
    movement.unwrap_or_default().transform_point3(point)
}

#[track_caller]
fn assert_at(found: Vec3, expected: Vec3) {
    assert!(
        found.abs_diff_eq(expected, 0.01),
        "{found} is not {expected}"
    );
}

#[test]
fn what_is_done_to_a_group_reaches_all_that_is_in_it() {
    evt! {
        script main() {
            set_model_opacity(ROOF, 0.5);
            loop_clip(TURN);
            thread {
                wait(60.ticks());
                stop_clip(TURN);
                move_model(SAILS, 0.0, 0.0, 10.0);
                rotate_model(MILL, 90.0, Axis::Y);
                scale_model(MILL, 1.0, 2.0, 1.0);
                tint_model(FRONT, RED);
                set_model_opacity(FRONT, 0.5);
                wait(1.ticks());
                show_model(FRONT, false);
            }
        }
    }
    let mut rig = begun(main.code());
    rig.hold(REST, 59);
    assert_at(moved(&rig, SAILS, HUB), HUB);
    let tip = moved(&rig, SAILS, HUB + Vec3::Y * 10.0) - FOOT + Vec3::Z * 10.0;
    assert_near(tip.x, 10.0 * 88.5_f32.to_radians().sin());

    rig.hold(REST, 1);
    let expected = FOOT + Vec3::new(tip.z, 2.0 * tip.y, -tip.x);
    assert_at(moved(&rig, SAILS, HUB + Vec3::Y * 10.0), expected);
    assert_eq!(pose(&rig, ROOF).tint, [255, 0, 0, 64]);
    rig.hold(REST, 1);
    assert_eq!(pose(&rig, ROOF).tint[3], 0);
}

#[test]
fn a_clip_follows_its_curves_and_ends_on_time() {
    evt! {
        script main() {
            thread {
                play_clip(HOP);
                wait_for_clip(HOP);
                log("over");
                set_clip_rate(HOP, -2.0);
                play_clip(HOP);
                wait_for_clip(HOP);
                log("back");
                pose_clip(HOP, 0.5.secs());
            }
        }
    }
    let heights = |rig: &Rig| {
        let crates = [STEP_CRATE, LINEAR_CRATE, CUBIC_CRATE];
        Vec3::from(crates.map(|model| moved(rig, model, Vec3::ZERO).y))
    };
    let mut rig = begun(main.code());
    rig.hold(REST, 15);
    assert_at(heights(&rig), Vec3::new(0.0, 15.0, 22.5));
    rig.hold(REST, 30);
    assert_at(heights(&rig), Vec3::new(30.0, 15.0, 22.5));
    assert_eq!(rig.until(REST, |rig| rig.log == "over\n"), 16);
    rig.hold(REST, 5);
    assert_near(heights(&rig).x, 30.0);
    assert_eq!(rig.until(REST, |rig| rig.log.contains("back")), 26);
    rig.hold(REST, 9);
    assert_at(heights(&rig), Vec3::splat(30.0));
}

#[test]
fn textures_pan_by_property_and_by_script() {
    evt! {
        script main() {
            pan_model(POLE, 2.5, -0.25);
            scroll_model(POLE, 0.0, 0.5);
            thread { scroll_model(MILL, 1.0, 0.0); }
        }
    }
    let mut rig = begun(main.code());
    rig.hold(REST, 59);
    let pans = rig.picture(1.0).pans;
    let repeats = pans.iter().flat_map(|pan| pan.offset);
    assert_eq!(pans.len(), 2);
    for (found, expected) in repeats.zip([0.3, 0.0, 0.5, 0.25]) {
        assert!((f32::from(found) / 32768.0 - expected).abs() < 1e-3);
    }
    assert!(rig.log.contains("no texture that repeats"), "{}", rig.log);
}

#[test]
fn a_wipe_blocks_for_its_time() {
    evt! {
        script main() {
            thread {
                wipe_out(Wipe::Iris, RED, 40.ticks());
                log("shut");
                fade_in(0.ticks());
                fade_to(RED, 0.25, 2.ticks());
            }
        }
    }
    let mut rig = begun(main.code());
    rig.hold(REST, 19);
    let picture = rig.picture(1.0);
    assert_eq!(
        (picture.curtain.wipe, picture.curtain.colour),
        (Wipe::Iris, [255, 0, 0])
    );
    assert_near(picture.curtain.amount * 40.0, 20.0);
    assert_eq!(
        Some(picture.curtain.aim),
        picture.view.unwrap().project(Vec3::Y * 20.0)
    );
    assert_eq!(rig.until(REST, |rig| rig.log == "shut\n"), 21);
    assert_eq!(rig.picture(1.0).curtain.amount, 0.125);
    rig.hold(REST, 9);
    assert_eq!(rig.picture(1.0).curtain.amount, 0.25);
}

/// Draws as many cards as it has had ticks.
#[derive(State)]
struct Tally(i32);

impl Callback for Tally {
    fn tick(&mut self, _: &mut impl Theatre) -> Result<(), Refusal> {
        self.0 += 1;
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        for _ in 0..self.0 {
            canvas.card(Vec3::ZERO, Vec2::ONE, Paint::colour(RED));
        }
    }
}

#[native]
fn tally(host: &mut impl Theatre, caller: &Caller) -> Result<CallbackId, Refusal> {
    add_callback(host, caller, Tally(0))
}

fn cards(rig: &Rig) -> usize {
    rig.picture(1.0).shapes.items.len()
}

#[test]
fn a_callback_ends_with_its_handle_or_its_overlay() {
    evt! {
        script main() {
            thread {
                let own = tally();
                wait(30.ticks());
                remove_callback(own);
                let it = start_entity(const { Entity::<()>::new(10) });
                it.await;
                log("gone");
                wait(5.ticks());
                tally();
            }
        }
        script chest() { tally(); wait(10.ticks()); }
    }
    static CHEST: Header = Header::World(Contents {
        main: chest.code(),
        exports: &[],
    });
    let mut rig = begun(main.code());
    rig.others.push((10, &CHEST));
    rig.hold(REST, 29);
    assert_eq!(cards(&rig), 30);
    rig.hold(REST, 1);
    assert_eq!(cards(&rig), 0);
    rig.until(REST, |rig| cards(rig) == 9);
    rig.until(REST, |rig| rig.log == "gone\n");
    assert_eq!(cards(&rig), 0);
    rig.hold(REST, 300);
    assert_eq!(rig.picture(1.0).shapes.blot, Some(Blot::Full));
}

mod battle {
    use diorama::battle::prelude::*;
    use diorama::evt::Shared;
    use diorama::{Contents, Header};

    use super::{HOP, STEP_CRATE, tally};

    evt! {
        in Shared<Battle>;

        script brawl() { wait(40.ticks()); log("won"); }
        script ring() {
            tally();
            set_camera(300.0, 0.0, 0.0);
            move_model(STEP_CRATE, 5.0, 0.0, 0.0);
            pose_clip(HOP, 0.5.secs());
        }
    }

    pub static HEADERS: [Header; 2] = [
        Header::Battle(Contents {
            main: brawl.code(),
            exports: &[],
        }),
        Header::Battle(Contents {
            main: ring.code(),
            exports: &[],
        }),
    ];
}

#[test]
fn a_battle_and_a_map_are_left_by_the_chosen_wipes() {
    evt! {
        script main() {
            tally();
            set_return_wipe(Wipe::Left, RED);
            set_map_wipe(Wipe::Iris, RED);
            thread {
                visit_stage(const { BattleArea(3) }, const { Stage(4) });
                wait(1.secs());
                go_to_map(const { Destination::new(Map(1), Entry(0)) });
            }
        }
    }
    let mut rig = Rig::new(&[main.code(), nothing.code()].map(|it| laid_out(it, LAYOUT.clone())));
    rig.others.extend((3..).zip(&battle::HEADERS));
    rig.stage = Layout::read(&LAYOUT).unwrap();
    let change = |rig: &Rig| rig.picture(1.0).change;
    rig.until(REST, |rig| rig.engine.mode() == Mode::Battle);
    rig.hold(REST, 24);
    assert_eq!(change(&rig).wipe, Wipe::Star);
    let before = cards(&rig);

    rig.until(REST, |rig| rig.log == "won\n");
    assert_eq!((cards(&rig), change(&rig).wipe), (41, Wipe::Left));
    assert_eq!(rig.until(REST, |rig| rig.picture(1.0).view.is_none()), 25);
    assert_eq!(change(&rig).colour, [255, 0, 0]);
    rig.hold(REST, 1);
    assert_eq!((cards(&rig), change(&rig).is_opening), (before + 2, true));

    rig.until(REST, |rig| rig.engine.report().map == 1);
    rig.hold(REST, 10);
    assert_eq!((cards(&rig), change(&rig).wipe), (0, Wipe::Iris));
}

#[test]
fn a_stage_has_its_own_models_and_camera() {
    evt! {
        script main() {
            move_model(POLE, 0.0, 7.0, 0.0);
            loop_clip(TURN);
            thread { visit_stage(const { BattleArea(3) }, const { Stage(4) }); }
        }
    }
    let mut rig = begun(main.code());
    rig.others.extend((3..).zip(&battle::HEADERS));
    rig.stage = Layout::read(&LAYOUT).unwrap();
    let eye = |rig: &Rig| rig.picture(1.0).view.map(|view| view.eye);
    rig.until(REST, |rig| rig.engine.mode() == Mode::Battle);
    let before = eye(&rig);
    let asked = (0..30).find_map(|_| rig.try_tick(REST).unwrap());
    assert_eq!(asked, Some(Map(3)), "the stage's assets follow the maps'");

    rig.hold(REST, 5);
    assert_eq!(eye(&rig), Some(Vec3::new(0.0, 36.0, 300.0)));
    assert_at(
        moved(&rig, STEP_CRATE, Vec3::ZERO),
        Vec3::new(5.0, 30.0, 0.0),
    );
    assert!(rig.picture(1.0).poses.iter().all(|it| it.model != POLE.0));

    let asked = (0..99).find_map(|_| rig.try_tick(REST).unwrap());
    assert_eq!(asked, Some(Map(0)));
    rig.hold(REST, 5);
    assert_eq!(eye(&rig), before);
    assert_at(moved(&rig, POLE, Vec3::ZERO), Vec3::Y * 7.0);
    assert_eq!(rig.log, "won\n");
}
