//! HUD elements, windows, the status bar and menus.

use std::path::Path;

use diorama::draw::{Area, Bitmap, DrawList, Flat, Form};
use diorama::evt::Code;
use diorama::prelude::*;
use diorama::{Bundle, Buttons, Contents, Engine, Game, Header, Kind, Map, Mode, Pad};
use diorama_importers::names::identify;
use diorama_importers::{HudNames, import_hud_script};

use crate::rig::*;

/// Image number n is bundle 100 + n. The last three are called `a`, `b` and `c`.
const IMAGES: [Bitmap; 32] = {
    let mut images = [Bitmap {
        bundle: Bundle(0),
        size: [16; 2],
        cell: [16; 2],
        lightness: 0,
        is_solid: false,
        has_solid_middle: false,
    }; _];
    let mut index = 0;
    while index < images.len() {
        images[index].bundle = Bundle(100 + index as u16);
        index += 1;
    }
    images
};
const A: HudScript = HudScript::still(Image(29));
const B: HudScript = HudScript::still(Image(30));
const C: HudScript = HudScript::still(Image(31));
const SCRIPT: HudScript = HudScript(0);
const FRAME: Image = Image(20);
const WORDS: Message = Message::new(0, 0);

static GAME: Game = Game {
    overlays: &[
        (Kind::Map, "first"),
        (Kind::Map, "second"),
        (Kind::Map, "third"),
        (Kind::Battle, "brawl"),
        (Kind::Stage, "ring"),
    ],
    images: &IMAGES,
    hud: Bundle(50),
    ..crate::rig::GAME
};

/// A game that has faded in, in which `SCRIPT` has `steps`.
fn start(main: &'static Code<World>, steps: &str) -> Rig {
    let name = format!("hud-{:?}.toml", std::thread::current().id());
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&file, format!("steps = [{steps}]")).unwrap();
    let numbers = (0..29).map(|number| format!("image {number}"));
    let names = HudNames {
        images: &identify("", numbers.chain(["a", "b", "c"].map(String::from))).unwrap(),
        bitmaps: &IMAGES,
        scripts: &[],
        sounds: &[],
    };
    let field = |main| {
        let ground = ground([-500.0, 0.0], [500.0, 0.0]);
        map(main, ground, &[], &[(Vec3::ZERO, 0.0)])
    };
    let mut rig = Rig::new(&[field(main), field(nothing.code())]);
    rig.engine = Engine::new(&GAME, Destination::new(Map(0), Entry(0)));
    rig.others = vec![(3, &battle::BRAWL), (4, &battle::RING)];
    rig.bundles = vec![Vec::new(); 50];
    (rig.bundles).push(vec![import_hud_script(&file, names).unwrap()]);
    rig.until(REST, |rig| rig.engine.mode() == Mode::World);
    rig
}

/// Each of `a`, `b` and `c` that is drawn, with the pixel of its top left corner.
fn shown(rig: &Rig) -> Vec<(char, [i16; 2])> {
    shown_in(&rig.picture(1.0))
}

fn shown_in(picture: &DrawList) -> Vec<(char, [i16; 2])> {
    let pieces = |flat: &Flat| match *flat {
        Flat::Piece {
            bundle, rectangle, ..
        } => vec![(bundle, rectangle)],
        Flat::Kept(places) => (picture.flats.kept(places))
            .map(|(bundle, words)| (bundle, zerocopy::transmute!(words)))
            .collect(),
        _ => vec![],
    };
    let flats = picture.flats.all().unwrap().iter();
    let images = flats
        .flat_map(pieces)
        .filter_map(|(Bundle(number), rectangle)| {
            let letter = char::from(b'a' + number.checked_sub(129)? as u8);
            Some((letter, rectangle.corner.map(|edge| edge.get() / 4)))
        });
    images.collect()
}

fn letters(rig: &Rig) -> String {
    shown(rig).into_iter().map(|(letter, _)| letter).collect()
}

/// The letters of each of the next `ticks` pictures.
fn film(rig: &mut Rig, ticks: usize) -> String {
    let picture = |_| {
        rig.hold(REST, 1);
        letters(rig)
    };
    (0..ticks).map(picture).collect()
}

fn press(rig: &mut Rig, buttons: Buttons, ticks: u32) {
    rig.hold(Pad { buttons, ..REST }, ticks);
    rig.hold(REST, 1);
}

mod battle {
    use diorama::battle::prelude::*;
    use diorama::evt::Shared;

    use super::{Contents, Header};

    evt! {
        in Shared<Battle>;

        script brawl() { add_hud(super::B, 50.0, 50.0); wait(2.secs()); }
        script ring() {}
    }

    pub static BRAWL: Header = Header::Battle(Contents {
        main: brawl.code(),
        exports: &[],
    });
    pub static RING: Header = Header::Battle(Contents {
        main: ring.code(),
        exports: &[],
    });
}

evt! {
    script one() {
        thread {
            wait(1.secs());
            let it = add_hud(SCRIPT, 100.0, 50.0);
            wait_for_hud(it);
            log("ended");
        }
    }
}

/// Stops at the first picture of the script.
fn running(steps: &str) -> Rig {
    let mut rig = start(one.code(), steps);
    rig.until(REST, |rig| !shown(rig).is_empty());
    rig
}

#[test]
fn a_script_waits_loops_ends_and_deletes() {
    let steps = r#"{ image = "a", wait = 2 }, "loop", { image = "b", wait = 1 },
        { image = "c", wait = 3 }, "restart""#;
    assert_eq!(film(&mut running(steps), 9), "abcccbccc");
    for (last, seen) in [("end", "aaaaa"), ("delete", "aa")] {
        let steps = format!(r#"{{ image = "a", wait = 3 }}, "{last}", {{ image = "b" }}"#);
        let mut rig = running(&steps);
        assert_eq!((&*film(&mut rig, 5), &*rig.log), (seen, "ended\n"));
    }
}

#[test]
fn a_script_changes_its_layer_and_no_earlier_picture() {
    evt! {
        script three() {
            add_hud(SCRIPT, 100.0, 50.0);
            add_hud(B, 100.0, 50.0);
            add_hud(SCRIPT, 100.0, 50.0);
        }
    }
    let steps = r#"{ image = "a", wait = 200 }, { image = "c", set = ["front"] }"#;
    let mut rig = start(three.code(), steps);
    let (picture, before) = (rig.picture(1.0), shown(&rig));
    assert_eq!(letters(&rig), "aba");
    rig.hold(REST, 200);
    assert_eq!((&*letters(&rig), shown_in(&picture)), ("bcc", before));
}

#[test]
fn a_loop_with_no_wait_has_one_pass_in_each_later_tick() {
    let mut rig = running(r#"{ image = "a", shift = [1, 0] }, "restart""#);
    let [x, y] = shown(&rig)[0].1;
    rig.hold(REST, 5);
    assert_eq!(shown(&rig), [('a', [x + 5, y])]);
}

#[test]
fn random_steps_keep_to_their_odds_and_repeat_in_a_replay() {
    let steps = r#"{ image = "a", wait = [2, 4] }, { image = "b", wait = 1, restart = 0.75 },
        { image = "c", wait = 1 }, "restart""#;
    let [seen, again] = [(); 2].map(|()| film(&mut running(steps), 2000));
    assert_eq!(seen, again);
    let waits = Vec::from_iter(seen.split(['b', 'c']).skip(1).map(str::len));
    assert_eq!(waits.iter().max(), Some(&4));
    assert!(waits.contains(&2) && waits.contains(&3));
    let [b, c] = ['b', 'c'].map(|letter| seen.matches(letter).count() as f32);
    assert!((0.18..0.32).contains(&(c / b)), "{c} of {b}");
}

#[test]
fn a_branch_takes_each_way_as_often_and_a_full_table_is_a_fault() {
    evt! {
        script many() { thread { loop { add_hud(SCRIPT, 0.0, 0.0); } } }
    }
    let rig = start(many.code(), r#"{ branch = ["a", "b", "c"] }"#);
    let seen = letters(&rig);
    assert_eq!(seen.len(), 320);
    for letter in ['a', 'b', 'c'] {
        assert!((80..135).contains(&seen.matches(letter).count()), "{seen}");
    }
    assert!(rig.log.contains("the table of 320 HUD elements is full"));
}

#[test]
fn order_flags_and_age_decide_what_is_in_front() {
    evt! {
        script main() {
            let gone = add_hud(C, 0.0, 0.0);
            let front = add_hud(A, 10.0, 10.0);
            set_hud_flags(front, HudFlags::FRONT | HudFlags::LEFT, true);
            let high = add_hud(B, 20.0, 20.0);
            set_hud_order(high, 5);
            add_hud(C, 30.0, 30.0);
            remove_hud(gone);
            add_hud(A, 40.0, 40.0);
            set_hud_flags(add_hud(B, 0.0, 0.0), HudFlags::HIDDEN, true);
            move_hud(gone, 0.0, 0.0);
        }
    }
    let rig = start(main.code(), "");
    let expected = [
        ('c', [22; 2]),
        ('a', [32; 2]),
        ('b', [12; 2]),
        ('a', [10, 2]),
    ];
    assert_eq!(shown(&rig), expected);
    assert!(rig.log.contains("no longer one of the HUD elements"));
}

#[test]
fn a_pinned_element_follows_its_point() {
    evt! {
        script main() { pin_hud(add_hud(A, 8.0, 8.0), 30.0, 20.0, 0.0); }
    }
    let mut rig = start(main.code(), "");
    for _ in 0..3 {
        rig.hold(RIGHT, 15);
        let view = rig.picture(1.0).view.unwrap();
        let pixel = view.project(Vec3::new(30.0, 20.0, 0.0)).unwrap();
        let corner = Vec2::from(shown(&rig)[0].1.map(f32::from));
        assert!(corner.abs_diff_eq(pixel, 0.8), "{corner} is not {pixel}");
    }
}

#[test]
fn an_element_in_the_scene_is_a_card_that_turns_about_its_pivot() {
    evt! {
        script main() {
            let it = add_hud(A, 0.0, 0.0);
            pin_hud(it, 30.0, 20.0, 0.0);
            set_hud_flags(it, HudFlags::IN_SCENE, true);
            set_hud_size(it, 40.0, 0.0);
            set_hud_pivot(it, -20.0, 0.0);
            rotate_hud(it, 90.0);
        }
    }
    let rig = start(main.code(), "");
    assert_eq!(letters(&rig), "");
    let picture = rig.picture(1.0);
    let (right, up) = picture.view.unwrap().sides();
    let card = &picture.shapes.items[0];
    let Form::Card { sides, .. } = card.form else {
        panic!("{card:?}");
    };
    let centre = Vec3::new(30.0, 20.0, 0.0) - (right + up) * 20.0;
    assert!(card.centre.abs_diff_eq(centre, 0.01), "{card:?}");
    assert!(sides[0].abs_diff_eq(up * -40.0, 0.01), "{card:?}");
    assert!(sides[1].abs_diff_eq(right * -16.0, 0.01), "{card:?}");
}

#[test]
fn a_window_clips_its_elements_and_takes_them_with_it() {
    evt! {
        script main() {
            let window = open_window(FRAME, 40.0, 30.0, 100.0, 60.0);
            let it = add_hud(A, 18.0, 18.0);
            put_in_window(it, window);
            thread { wait(1.secs()); close_window(window); wait(1.secs()); unpin_hud(it); }
        }
    }
    let mut rig = start(main.code(), "");
    assert_eq!(shown(&rig), [('a', [50, 40])]);
    let inside = Area::pixels([45, 35], [90, 50]);
    let picture = rig.picture(1.0);
    let flats = picture.flats.all().unwrap();
    assert!(
        matches!(flats[9..], [Flat::Clip(area), _, Flat::Clip(Area::SCREEN)] if area == inside)
    );
    rig.hold(REST, 120);
    assert!(rig.picture(1.0).flats.all().unwrap().is_empty());
    assert!(rig.log.contains("no longer one of the HUD elements"));
}

#[test]
fn elements_belong_to_their_map_or_battle_and_gauges_to_the_game() {
    evt! {
        script main() {
            add_hud(A, 50.0, 50.0);
            set_gauge(C, 3);
            thread {
                wait(1.secs());
                visit_stage(const { BattleArea(3) }, const { Stage(4) });
                wait(1.secs());
                go_to_map(const { Destination::new(Map(1), Entry(0)) });
            }
        }
    }
    let mut rig = start(main.code(), "");
    for expected in ["ac", "bc", "ac", "c"] {
        rig.until(REST, |rig| letters(rig) == expected);
    }
}

#[test]
fn a_script_of_the_world_stands_still_in_a_battle() {
    evt! {
        script main() {
            add_hud(SCRIPT, 0.0, 50.0);
            thread { visit_stage(const { BattleArea(3) }, const { Stage(4) }); }
        }
    }
    let steps = r#"{ image = "a", shift = [1, 0], wait = 1 }, "restart""#;
    let mut rig = start(main.code(), steps);
    let mut seen = Vec::new();
    for _ in 0..240 {
        rig.hold(REST, 1);
        seen.extend(shown(&rig));
    }
    let (world, battle): (Vec<_>, Vec<_>) = seen.iter().partition(|(letter, _)| *letter == 'a');
    assert!(
        battle.len() > 100 && seen.last() == world.last(),
        "{seen:?}"
    );
    // A tick on each side of the battle has no picture.
    let is_steady = |pair: &[(char, [i16; 2])]| (1..=3).contains(&(pair[1].1[0] - pair[0].1[0]));
    assert!(world.windows(2).all(is_steady), "{world:?}");
}

#[test]
fn the_status_bar_comes_for_a_count_and_goes_again() {
    evt! {
        script main() {
            show_status_bar(Showing::OnChange);
            set_gauge(A, i32::MIN);
            thread { wait(1.secs()); set_gauge(A, i32::MAX); wait_for_gauges(); log("counted"); }
        }
    }
    let mut rig = start(main.code(), "");
    assert_eq!(letters(&rig), "");
    rig.until(REST, |rig| letters(rig) == "a");
    assert!(shown(&rig)[0].1[1] < 0, "it should slide in");
    rig.until(REST, |rig| rig.log == "counted\n");
    let lingered = rig.until(REST, |rig| shown(rig).is_empty());
    assert!((120..140).contains(&lingered), "{lingered}");
}

#[native]
fn note(world: &mut World, number: i32) -> Result<(), Refusal> {
    world.log(number)
}

evt! {
    script shop() {
        thread {
            let menu = add_menu(FRAME, 900.0, -50.0, 3);
            add_icon_entry(menu, A, WORDS);
            enable_entry(menu, add_entry(menu, WORDS), false);
            for _ in 2..20 { add_entry(menu, WORDS); }
            loop {
                let choice = pick(menu);
                note(choice);
                if choice == CANCELLED { break; }
            }
        }
    }
}

#[test]
fn a_menu_moves_repeats_refuses_and_cancels() {
    let mut rig = start(shop.code(), "");
    let [x, y] = shown(&rig)[0].1;
    assert!(x < 304 - 16 && y > 12, "{x} {y} is not in the safe area");
    for (buttons, ticks, picked) in [
        (Buttons::DOWN, 1, ""),
        (Buttons::DOWN, 18, "2\n"),
        (Buttons::DOWN, 24, "5\n"),
        (Buttons::RIGHT, 1, "8\n"),
        (Buttons::DOWN, 200, "19\n"),
        (Buttons::DOWN, 1, "0\n"),
        (Buttons::UP, 1, "19\n"),
    ] {
        press(&mut rig, buttons, ticks);
        press(&mut rig, Buttons::A, 1);
        assert_eq!(std::mem::take(&mut rig.log), picked);
    }
    assert_eq!(rig.hold(stick(80, 80), 10), Vec3::ZERO);
    press(&mut rig, Buttons::A, 1);
    press(&mut rig, Buttons::B, 1);
    assert_eq!((&*rig.log, rig.position()), ("18\n-1\n", Vec3::ZERO));
    assert!(rig.hold(RIGHT, 30).x > 10.0);
    assert!(rig.picture(1.0).flats.all().unwrap().is_empty());
}

#[test]
fn an_empty_menu_is_a_fault() {
    evt! {
        script main() { pick(add_menu(FRAME, 0.0, 0.0, 3)); }
    }
    assert!(
        start(main.code(), "")
            .log
            .contains("the menu has no entries")
    );
}
