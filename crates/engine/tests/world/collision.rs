//! Floors, slopes, steps, walls and ceilings.

use diorama::Pad;
use diorama::prelude::*;
use glam::Vec3Swizzles;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rig::*;

const RADIUS: f32 = 13.0;

/// Level ground with a rise of `height` from x = 50 to x = 50 + `run`.
fn rise(run: f32, height: f32) -> Rig {
    Rig::on(profile(&[
        [-500.0, 0.0],
        [50.0, 0.0],
        [50.0 + run, height],
        [900.0, height],
    ]))
}

#[test]
fn a_slope_is_walked_up_and_down_without_leaving_it() {
    let mut rig = rise(100.0, 80.0);
    for pad in [RIGHT, LEFT] {
        for _ in 0..100 {
            let feet = rig.hold(pad, 1);
            assert_near(feet.y, ((feet.x - 50.0) * 0.8).clamp(0.0, 80.0));
            assert_eq!(rig.action(), Action::Run);
        }
        assert_eq!(rig.position().y, if pad == RIGHT { 80.0 } else { 0.0 });
    }
}

#[test]
fn a_steep_face_cannot_be_climbed_even_by_jumping() {
    let mut rig = rise(100.0, 140.0);
    for _ in 0..40 {
        assert!(rig.hold(with_a(RIGHT), 14).y < 70.0);
        rig.hold(RIGHT, 2);
    }
    assert_eq!(rig.hold(REST, 120).y, 0.0);
}

#[test]
fn a_step_is_walked_and_a_ledge_is_jumped() {
    assert_eq!(rise(0.0, 12.0).hold(RIGHT, 60).y, 12.0);
    for (height, reached) in [(14.0, 14.0), (45.0, 45.0), (55.0, 0.0)] {
        let mut rig = rise(0.0, height);
        assert_near(rig.hold(RIGHT, 60).x, 50.0 - RADIUS);
        assert_eq!(rig.hold(with_a(RIGHT), 60).y, reached);
    }
}

#[test]
fn a_ceiling_stops_a_jump_and_a_low_one_stops_a_walk() {
    let floor = ground([-500.0, 0.0], [500.0, 0.0]);
    let mut rig = Rig::on([floor, profile(&[[-50.0, 50.0], [50.0, 50.0], [250.0, 0.0]])].concat());
    let peak = (0..30)
        .map(|_| rig.hold(with_a(REST), 1).y)
        .fold(0.0, f32::max);
    assert_near(peak, 50.0 - 37.0);
    // The ceiling comes down to head height at x = 102.
    assert!((102.0 - RADIUS - rig.hold(RIGHT, 120).x).abs() < 1.5);
}

#[test]
fn a_step_with_no_headroom_is_a_wall() {
    let step = profile(&[[-500.0, 0.0], [50.0, 0.0], [50.0, 10.0], [500.0, 10.0]]);
    let feet = Rig::on([step, ground([-500.0, 40.0], [500.0, 40.0])].concat()).hold(RIGHT, 60);
    assert!(feet.x <= 50.0 && feet.y == 0.0, "{feet}");
}

#[test]
fn a_wall_of_many_pieces_is_slid_along_as_if_it_were_one() {
    let at = |piece: i32| Vec2::new(piece as f32 * 10.0, -20.0);
    let walls = (-5..50).flat_map(|piece| wall(at(piece), at(piece + 1)));
    let floor = ground([-500.0, 0.0], [500.0, 0.0]);
    let free = Rig::on(floor.clone()).hold(stick(60, 30), 60).x;
    let feet = Rig::on(walls.chain(floor).collect()).hold(stick(60, 30), 60);
    assert_near(feet.x, free);
    assert_near(feet.z, RADIUS - 20.0);
}

#[test]
fn an_acute_corner_holds_the_player_still_and_lets_go() {
    let tip = Vec2::new(300.0, 0.0);
    let sides = [-60.0, 60.0].map(|z| wall(Vec2::new(-50.0, z), tip));
    let mut rig = Rig::on([ground([-500.0, 0.0], [500.0, 0.0]), sides.concat()].concat());
    let held = rig.hold(stick(80, 10), 200);
    assert!(rig.hold(stick(80, 10), 1).distance(held) < 0.01);
    assert!(rig.hold(LEFT, 10).x < held.x - 22.0);
}

#[test]
fn one_who_lands_just_short_of_a_crate_beside_a_wall_is_eased_out_of_it() {
    for start in 0..60 {
        let beside = wall(Vec2::new(13.0, -900.0), Vec2::new(13.0, 900.0));
        let middle = Vec2::new(-11.0, -40.0 - start as f32 / 4.0);
        let shapes = [
            ground([-900.0, 0.0], [900.0, 0.0]),
            crate_at(middle, 0.0, Vec2::new(16.0, 17.0), 24.0),
            beside,
        ];
        let mut rig = Rig::on(shapes.concat());
        rig.hold(stick(80, 18), 4);
        rig.hold(with_a(stick(80, 18)), 30);
        let feet = rig.hold(stick(80, 18), 20);
        let is_clear = feet.z - middle.y >= 17.0 + RADIUS - 0.1;
        assert!(feet.y == 24.0 || is_clear, "{start}: {feet}");
    }
}

#[test]
fn a_gully_of_steep_faces_can_be_jumped_out_of() {
    let mut rig = Rig::on(profile(&[
        [-99.0, 0.0],
        [20.0, 0.0],
        [35.0, -30.0],
        [50.0, 0.0],
        [300.0, 0.0],
    ]));
    rig.hold(stick(20, 0), 24);
    assert!(rig.hold(REST, 60).y < -20.0);
    assert_eq!(rig.hold(with_a(RIGHT), 60).y, 0.0);
}

#[test]
fn no_speed_passes_a_thin_wall() {
    evt! {
        script dash() {
            walk_to(PLAYER, 4000.0, 0.0, 0.0, 1.ticks());
        }
    }
    let solid = [
        ground([-500.0, 0.0], [4000.0, 0.0]),
        wall(Vec2::new(200.0, -100.0), Vec2::new(200.0, 100.0)),
    ];
    let rig = Rig::started(&[map(dash.code(), solid.concat(), &[], &[(Vec3::ZERO, 0.0)])]);
    assert_near(rig.position().x, 200.0 - RADIUS);
}

/// Hills of up to 40 degrees on a grid of 40 units, with the origin at height zero.
#[derive(Debug)]
struct Hills(Vec<f32>);

impl Hills {
    const SIDE: i32 = 13;

    fn corner(&self, column: i32, row: i32) -> Vec3 {
        let index = |column: i32, row: i32| ((row + 6) * Self::SIDE + column + 6) as usize;
        Vec3::new(
            column as f32 * 40.0,
            self.0[index(column, row)] - self.0[index(0, 0)],
            row as f32 * 40.0,
        )
    }

    fn shape(&self) -> Shape {
        let cells = (-6..6)
            .flat_map(|x| (-6..6).map(move |z| [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)]));
        cells
            .flat_map(|cell| quad(cell.map(|(x, z)| self.corner(x, z))))
            .collect()
    }

    fn height(&self, point: Vec2) -> f32 {
        let (cell, within) = ((point / 40.0).floor().as_ivec2(), (point / 40.0).fract_gl());
        let at = |x, z| self.corner(cell.x + x, cell.y + z).y;
        let middle = if within.x > within.y {
            at(1, 0)
        } else {
            at(0, 1)
        };
        at(0, 0)
            + (middle - at(0, 0)) * within.max_element()
            + (at(1, 1) - middle) * within.min_element()
    }
}

/// The sides of a closed star about the origin: its points make corners of every sharpness.
pub fn star(reaches: &[f32]) -> Vec<[Vec2; 2]> {
    let turn = std::f32::consts::TAU / reaches.len() as f32;
    let point =
        |index: usize| Vec2::from_angle(index as f32 * turn) * reaches[index % reaches.len()];
    (0..reaches.len())
        .map(|index| [point(index), point(index + 1)])
        .collect()
}

pub fn distance_to([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// An upright box with a lid, which reaches from under the ground to `top`.
fn crate_at(middle: Vec2, yaw: f32, half: Vec2, top: f32) -> Shape {
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]]
        .map(|corner| middle + Vec2::from_angle(yaw).rotate(half * Vec2::from(corner)));
    let at = |index: usize, y| Vec3::new(corners[index % 4].x, y, corners[index % 4].y);
    let sides =
        (0..4).flat_map(|i| quad([at(i, -50.0), at(i + 1, -50.0), at(i + 1, top), at(i, top)]));
    sides
        .chain(quad([0, 1, 2, 3].map(|index| at(index, top))))
        .collect()
}

fn pads() -> impl Strategy<Value = Vec<(Pad, u32)>> {
    let pad = (any::<(i8, i8, bool)>())
        .prop_map(|(x, y, a)| if a { with_a(stick(x, y)) } else { stick(x, y) });
    prop::collection::vec((pad, 1..70_u32), 30)
}

fn hills() -> impl Strategy<Value = Hills> {
    prop::collection::vec(0.0..23_f32, (Hills::SIDE * Hills::SIDE) as usize).prop_map(Hills)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: if std::env::var_os("DIORAMA_FULL").is_some() { 500 } else { 12 },
        rng_seed: RngSeed::Fixed(64),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_play_passes_no_wall_or_floor_and_never_sticks(
        hills in hills(),
        reaches in prop::collection::vec(60.0..230_f32, 5..24),
        pads in pads(),
    ) {
        let sides = star(&reaches);
        let walls = sides.iter().flat_map(|&[from, to]| wall(from, to));
        let mut rig = Rig::on(walls.chain(hills.shape()).collect());
        for (pad, ticks) in pads {
            for _ in 0..ticks {
                let feet = rig.hold(pad, 1);
                prop_assert!(feet.y > hills.height(feet.xz()) - 0.05, "under the ground at {feet}");
                prop_assert!(sides.iter().all(|&side| distance_to(side, feet.xz()) > RADIUS - 0.05), "in a wall at {feet}");
            }
            // Some way out of wherever that has led is open at nearly full speed.
            let start = rig.hold(REST, 40);
            let escapes = (0..16).any(|way| {
                let way = Vec2::from_angle(way as f32 * 2.4) * 80.0;
                rig.position().xz().distance(rig.hold(stick(way.x as i8, way.y as i8), 1).xz()) > 1.5
            });
            prop_assert!(escapes, "stuck at {start}");
        }
    }

    #[test]
    fn random_play_among_crates_never_ends_up_in_one(
        crates in prop::collection::vec((0.0..6.3_f32, 65.0..110_f32, 0.0..3.2_f32, 1.0..30_f32, 1.0..30_f32, 5.0..70_f32), 14),
        pads in pads(),
    ) {
        let crates: Vec<_> = crates.into_iter()
            .map(|(bearing, reach, yaw, x, z, top)| (Vec2::from_angle(bearing) * reach, yaw, Vec2::new(x, z), top))
            .collect();
        let solid = crates.iter().flat_map(|&(middle, yaw, half, top)| crate_at(middle, yaw, half, top));
        let fence = star(&[140.0; 8]).into_iter().flat_map(|[from, to]| wall(from, to));
        let floor = Hills(vec![0.0; 169]).shape();
        let mut rig = Rig::on(solid.chain(fence).chain(floor).collect());
        for (pad, ticks) in pads {
            for _ in 0..ticks {
                let before = rig.position();
                let feet = rig.hold(pad, 1);
                prop_assert!(feet.y >= 0.0 && feet.xz().length() < 140.0, "out at {feet}");
                prop_assert!(feet.xz().distance(before.xz()) < 4.0, "thrown from {before} to {feet}");
                for &(middle, yaw, half, top) in &crates {
                    let within = Vec2::from_angle(-yaw).rotate(feet.xz() - middle).abs();
                    prop_assert!(feet.y >= top || within.cmpge(half - 0.05).any(), "in a crate at {feet}");
                }
            }
        }
    }
}
