//! Sprites of several components: drawings, keys, parents, back views, outlines and palettes.

use diorama_formats::sprite::{STEPS_PER_LAYER, STEPS_PER_UNIT};
use diorama_importers::{Error, Sprite};
use glam::{IVec2, Vec2};

use crate::console::assert_close;
use crate::files::{noise, png};
use crate::sprites::{clip, import_as, paint, pieces, shown};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

/// A red trunk, a green arm that hangs from its left end, and a blue hand that touches neither.
/// The page is twice its view box, and the arm has been moved.
const DOLL: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" viewBox="0 0 20 20"
    xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"><g id="layer1">
  <g id="g1" inkscape:label="trunk"><rect id="box" x="8" y="10" width="4" height="10" fill="red"/></g>
  <g id="trunk.back" style="display:none"><rect x="8" y="10" width="4" height="10" fill="#00f"/></g>
  <g id="arm" transform="translate(10 11)"><rect width="5" height="2" fill="#0f0"/><circle id="pivot2" r="3"/></g>
  <g id="hand"><rect x="16" y="11" width="2" height="2" fill="#00f"/></g>
  <g id="hand.fist" display="none"><rect x="16" y="11" width="1" height="1" fill="red"/></g>
  <g id="sketch" display="none"><use href="#box"/></g>
</g></svg>"##;

/// A pixel, a texel and a unit are one length. The feet are at 20, 40.
fn doll(description: &str) -> Result<Sprite, Error> {
    import_as(
        "hero.svg",
        DOLL,
        &format!("height = 40\ndetail = 1\n{description}"),
    )
}

/// The top left and the top right corner of a piece, in units from the feet.
fn edge(sprite: &Sprite, tick: u16, piece: usize) -> [[f32; 2]; 2] {
    let [left, right, ..] = pieces(sprite, 0, tick, false)[piece].corners();
    [left, right].map(|corner| (IVec2::from(corner).as_vec2() / STEPS_PER_UNIT).into())
}

#[test]
fn groups_are_components_in_layers() {
    let sprite = doll("").unwrap();
    let layers = pieces(&sprite, 0, 0, false).into_iter();
    assert!(
        layers
            .map(|piece| piece.corner[2].get() / STEPS_PER_LAYER)
            .eq([0, 1, 0])
    );
    let texels = shown(&sprite, 0, 0);
    for (place, colour) in [([-1, -18], RED), ([0, -18], GREEN), ([12, -18], BLUE)] {
        assert_eq!(texels[&place.into()], colour);
    }
    assert_eq!(clip(&sprite, 0).height, 20);

    let saved = format!("\u{feff}{}", DOLL.replace('\n', "\r\n"));
    let again = import_as("hero.svg", saved, "height = 40\ndetail = 1").unwrap();
    assert_eq!(again.parts, sprite.parts);
}

#[test]
fn keys_ease_round_a_loop_and_carry_children() {
    let keyed = |more: &str| {
        let text = "components.hand.parent = 'arm'\n[animations.wave]\nticks = 16\n\
            keys.arm = [{ at = 2, rotate = 0 }, { at = 10, rotate = 90, ease = 'Linear' }]\n";
        doll(&format!("{text}{more}")).unwrap()
    };
    let sprite = keyed("");
    assert_eq!(edge(&sprite, 2, 2), [[12.0, -18.0], [16.0, -18.0]]);
    assert_eq!(edge(&sprite, 10, 2), [[0.0, -6.0], [0.0, -2.0]]);
    let degrees = |sprite: &Sprite, tick| {
        let [left, right] = edge(sprite, tick, 1).map(Vec2::from);
        (right - left).to_angle().to_degrees().round()
    };
    // The way back is the default curve, and passes the end of the loop.
    assert_eq!(
        [6, 12, 14, 0].map(|tick| degrees(&sprite, tick)),
        [45.0, 77.0, 45.0, 13.0]
    );
    let once = keyed("once = true");
    assert_eq!([0, 15].map(|tick| degrees(&once, tick)), [0.0, 90.0]);

    let sprite = keyed(
        "keys.hand = [{ at = 10, parent = '', image = 'fist' }, { at = 12, shown = false }]\n\
         keys.trunk = [{ scale = 1, offset = [0, 0] }, { at = 8, scale = [2, 1], offset = [1, 3], ease = 'Hold' }]",
    );
    assert_eq!(edge(&sprite, 10, 2), [[12.0, -18.0], [14.0, -18.0]]);
    assert_eq!(pieces(&sprite, 0, 12, false).len(), 2);
    assert_eq!(edge(&sprite, 7, 0), [[-4.0, -20.0], [4.0, -20.0]]);
    assert_eq!(edge(&sprite, 8, 0), [[-7.0, -17.0], [9.0, -17.0]]);
}

#[test]
fn a_long_animation_is_in_small_pages_and_a_still_one_costs_little() {
    let text = "[animations.slide]\nticks = 1000\nonce = true\nease = 'Linear'\n\
        keys.trunk = [{ offset = [0, 0] }, { at = 1000, offset = [500, 0] }]";
    let sprite = doll(text).unwrap();
    assert!(sprite.parts.iter().all(|part| part.len() <= 4096));
    for tick in 0..1000 {
        assert_eq!(edge(&sprite, tick, 0)[0][0], f32::from(tick) / 2.0 - 4.0);
    }
    let still = doll("animations.wait.ticks = 200").unwrap();
    assert!(still.parts.last().unwrap().len() < 1024);
}

#[test]
fn the_back_has_its_own_images_order_and_animations() {
    let sprite = doll("back = ['arm', 'trunk']").unwrap();
    let back = paint(&sprite, &pieces(&sprite, 0, 0, true), 0);
    let at = |x| back.get(&IVec2::new(x, -18)).copied();
    assert_eq!([at(0), at(6), at(12)], [Some(BLUE), Some(GREEN), None]);

    let text = "frame = [1, 1]\n[animations]\nwalk.frames = [0, 1]\n'walk.back' = { frames = [2, 3], ticks = 1 }";
    let sheet = import_as("hero.png", png(4, 1, noise), text).unwrap();
    assert_eq!(sheet.animations.len(), 1);
    for (tick, frame) in [(7, 2), (8, 3)] {
        let texels = paint(&sheet, &pieces(&sheet, 0, tick, true), 0);
        assert_close(texels.values().next().unwrap(), &noise(frame, 0), 5);
    }
}

#[test]
fn the_cells_of_a_sheet_can_be_components() {
    let text = "frame = [1, 1]\n[components]\nunder.image = 1\nover.image = 0";
    let sprite = import_as("hero.png", png(2, 1, noise), text).unwrap();
    assert_eq!(pieces(&sprite, 0, 0, false).len(), 2);
    assert_close(&shown(&sprite, 0, 0)[&IVec2::new(0, -1)], &noise(0, 0), 5);
}

#[test]
fn the_outline_is_round_the_whole_and_not_between_components() {
    let sprite = doll("outline = 2\ncomponents.hand.outline = false").unwrap();
    let texels = shown(&sprite, 0, 0);
    let at = |x, y| {
        texels
            .get(&IVec2::new(x, y))
            .copied()
            .filter(|it| it[3] > 0)
    };
    assert_eq!(
        [-7, -6, -1, 0].map(|x| at(x, -18)),
        [None, Some(WHITE), Some(RED), Some(GREEN)]
    );
    assert_eq!([at(5, -20), at(14, -19)], [Some(WHITE), None]);

    let dot = import_as("hero.png", png(1, 1, |_, _| RED), "height = 1\noutline = 1").unwrap();
    assert_eq!(pieces(&dot, 0, 0, false).len(), 1);
    let texels = shown(&dot, 0, 0);
    assert_eq!(
        [-1, 0, 1].map(|x| texels[&IVec2::new(x, -1)]),
        [WHITE, RED, WHITE]
    );
}

#[test]
fn a_palette_swaps_colours_and_their_smooth_edges() {
    let art = r##"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2">
        <rect width="4" height="2" fill="red"/><rect width="1.5" height="2" fill="#0f0"/></svg>"##;
    let text = "height = 2\ndetail = 1\npalettes.cold = { '#FF0000' = '#0000ff' }";
    let sprite = import_as("hero.svg", art, text).unwrap();
    assert!(
        sprite
            .palettes
            .iter()
            .map(|name| &name.constant)
            .eq(["DEFAULT", "COLD"])
    );
    let texels = paint(&sprite, &pieces(&sprite, 0, 0, false), 1);
    for (x, colour) in [(-2, GREEN), (-1, [0, 128, 128, 255]), (0, BLUE)] {
        assert_close(&texels[&IVec2::new(x, -1)], &colour, 10);
    }
}

#[test]
fn a_palette_swaps_the_stops_of_a_gradient() {
    let art = r##"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2">
        <linearGradient id="tones">
            <stop offset=".4" stop-color="#0f0"/><stop offset=".6" stop-color="red"/>
        </linearGradient>
        <rect width="4" height="2" fill="url(#tones)"/></svg>"##;
    let text = "height = 2\ndetail = 1\npalettes.cold = { '#ff0000' = '#0000ff' }";
    let sprite = import_as("hero.svg", art, text).unwrap();
    let texels = paint(&sprite, &pieces(&sprite, 0, 0, false), 1);
    for (x, colour) in [(-2, GREEN), (1, BLUE)] {
        assert_close(&texels[&IVec2::new(x, -1)], &colour, 10);
    }
}

#[test]
fn each_mistake_has_its_line_and_message() {
    for (description, message) in [
        (
            "components.leg = {}",
            "no component \"leg\"\nhelp: choose one of trunk, arm, hand",
        ),
        ("components.arm.pivot = [nan, 0]", "NaN is out of range"),
        ("back = ['leg']", "no component \"leg\""),
        ("frame = [1, 1]", "only a PNG"),
        ("colours = 3", "`colours` is 3"),
        (
            "animations.a.keys.hand = [{ image = 'claw' }]",
            "choose one of fist, rest",
        ),
        (
            "animations.a.keys.arm = [{ ease = 'Slow' }]",
            "choose one of Linear, ",
        ),
        (
            "animations.a.keys.arm = [{ at = 2 }, { at = 1 }]",
            "out of order",
        ),
        (
            "animations.a.keys.arm = [{ parent = 'arm' }]",
            "in a circle",
        ),
        ("animations.a.notify.hit = 9", "\"hit\" is at tick 9"),
        ("animations.'a.back' = {}", "the back of nothing"),
        (
            "palettes.a = { '#fe0000' = '#000000' }",
            "choose one of #ff0000",
        ),
        (
            "palettes.a = { '#ff0000' = 'blue' }",
            "\"blue\" is not a colour",
        ),
    ] {
        let refusal = doll(description).unwrap_err().to_string();
        assert!(
            refusal.contains("hero.toml: line 3: ") && refusal.contains(message),
            "{refusal}"
        );
    }
    let far = doll("animations.a.keys.arm = [{ scale = 900 }]").unwrap_err();
    assert!(far.to_string().contains("units from its feet"));
    for (art, message) in [
        (DOLL[..200].to_owned(), "it is not valid SVG"),
        (
            DOLL.replace("<use ", "<text "),
            "line 8: text cannot be drawn",
        ),
        (
            DOLL.replace("sketch", "arm"),
            "two groups are called \"arm\"",
        ),
    ] {
        let refusal = import_as("hero.svg", art, "").unwrap_err().to_string();
        assert!(
            refusal.contains(&format!("hero.svg: {message}")),
            "{refusal}"
        );
    }
}
