//! Draws fades and wipes.

use core::f32::consts::TAU;

use diorama_engine::draw::{Colour, Cover, Wipe};
use diorama_formats::mesh::{MAX_VERTICES, Vertex};
use diorama_formats::rdp::{self, Source, mode, op};
use glam::Vec2;
use heapless::Vec;

use crate::cube::round;
use crate::flats::{CUBE_STEPS_PER_PIXEL, flatten};
use crate::{Error, List, SCREEN, with_alpha};

const SIZE: Vec2 = Vec2::new(SCREEN[0] as f32, SCREEN[1] as f32);
const IRIS_SIDES: u8 = 64;
const STAR_POINTS: u8 = 8;
/// How much further from its centre a star's points are than its notches.
const STAR_REACH: f32 = 1.7;
/// How far a star turns as it closes, in radians.
const STAR_SPIN: f32 = 2.0;
/// The depth of a sweep's teeth in pixels, which is half their width.
const TOOTH: f32 = 20.0;
/// A star and a sweep have the white rim of cut paper.
const RIM: Colour = [0xFF, 0xF8, 0xE8];
const RIM_PIXELS: f32 = 6.0;
const SWEEP_START: f32 = -TOOTH - RIM_PIXELS;

/// The first pixel of a part of the screen, and the one beyond its last.
type Corners = [[u16; 2]; 2];

/// What the scene need not be drawn outside of, if the `covers` hide any of it wholly.
#[inline]
pub(crate) fn opening(covers: [&Cover; 2]) -> Option<Corners> {
    let hides = |it: &&Cover| it.amount >= 1.0 || it.amount > 0.0 && it.wipe != Wipe::Fade;
    let openings = covers.into_iter().filter(hides).map(opening_of);
    (openings.reduce(|[a, b], [c, d]| [a.max(c), b.min(d)])).map(corners)
}

#[inline(never)]
fn opening_of(cover: &Cover) -> [Vec2; 2] {
    let around = |radius: f32| [cover.aim - radius, cover.aim + radius + 1.0];
    match cover.wipe {
        _ if cover.amount >= 1.0 => [Vec2::ZERO; 2],
        Wipe::Fade => [Vec2::ZERO, SIZE],
        Wipe::Iris => around(radius(cover)),
        Wipe::Star => around(radius(cover) * STAR_REACH + 1.0),
        Wipe::Left | Wipe::Right | Wipe::Up | Wipe::Down => {
            let along = way(cover);
            let covered = along * (edge(cover) - 1.0).max(0.0);
            [covered.max(Vec2::ZERO), SIZE + covered.min(Vec2::ZERO)]
        }
    }
}

fn corners([first, end]: [Vec2; 2]) -> Corners {
    [first, end.max(first)].map(|it| it.clamp(Vec2::ZERO, SIZE).as_u16vec2().to_array())
}

pub(crate) fn draw(cover: &Cover, list: &mut List) -> Result<(), Error> {
    if cover.amount <= 0.0 {
        return Ok(());
    }
    match cover.wipe {
        _ if cover.amount >= 1.0 => fade(cover, list),
        Wipe::Fade => fade(cover, list),
        Wipe::Iris => iris(cover, list),
        Wipe::Star => star(cover, list),
        Wipe::Left | Wipe::Right | Wipe::Up | Wipe::Down => sweep(cover, list),
    }
}

fn fade(cover: &Cover, list: &mut List) -> Result<(), Error> {
    let alpha = round(cover.amount.min(1.0) * 255.0) as u8;
    let plain = rdp::combiner(Source::Primitive, Source::Primitive);
    list.style(
        if alpha == u8::MAX {
            mode::PLAIN
        } else {
            mode::BLENDED
        },
        plain,
    )?;
    list.rdp([
        rdp::colour(op::SET_PRIMITIVE_COLOUR, with_alpha(cover.colour, alpha)),
        rdp::fill_rectangle([0; 2], SCREEN),
    ])
}

/// How far it is from the aim to just beyond the furthest corner of the screen.
fn reach(cover: &Cover) -> f32 {
    cover.aim.max(SIZE - cover.aim).length() + 2.0
}

/// That of an iris, or of a star's notches. It slows as it closes, so that what it frames is seen.
fn radius(cover: &Cover) -> f32 {
    let open = 1.0 - cover.amount;
    reach(cover) * open * (0.4 + 0.6 * open)
}

fn iris(cover: &Cover, list: &mut List) -> Result<(), Error> {
    let inner = radius(cover);
    let side = inner + 2.0;
    let rungs = spokes(0.0, IRIS_SIDES).map(|spoke| {
        let to_square = side / spoke.abs().max_element();
        [inner, to_square].map(|radius| cover.aim + spoke * radius)
    });
    band(rungs, cover.colour, list)?;
    surround(corners(opening_of(cover)), cover.colour, list)
}

/// Triangles cost by their rows, so they reach only to a square, and this does the rest.
fn surround(square: Corners, colour: Colour, list: &mut List) -> Result<(), Error> {
    let ([[left, top], [right, bottom]], [width, height]) = (square, SCREEN);
    list.style(mode::PLAIN, rdp::combiner(Source::Primitive, Source::One))?;
    list.rdp([
        rdp::colour(op::SET_PRIMITIVE_COLOUR, with_alpha(colour, u8::MAX)),
        rdp::fill_rectangle([0, 0], [width, top]),
        rdp::fill_rectangle([0, top], [left, bottom]),
        rdp::fill_rectangle([right, top], [width, bottom]),
        rdp::fill_rectangle([0, bottom], [width, height]),
    ])
}

fn star(cover: &Cover, list: &mut List) -> Result<(), Error> {
    let (inner, outer) = (radius(cover), reach(cover) * STAR_REACH);
    let spin = if cover.is_opening {
        -STAR_SPIN
    } else {
        STAR_SPIN
    };
    let spokes = spokes(spin * cover.amount, 2 * STAR_POINTS);
    let rimmed = inner + (2.0 * RIM_PIXELS).min(inner);
    let tips = rimmed * STAR_REACH + 2.0;
    let square @ [first, end] = corners([cover.aim - tips, cover.aim + tips]);
    list.rdp([rdp::scissor(first, end)])?;
    for (colour, radii) in [(RIM, [inner, rimmed]), (cover.colour, [rimmed, outer])] {
        let rungs = (spokes.clone().zip([1.0, STAR_REACH].into_iter().cycle()))
            .map(|(spoke, scale)| radii.map(|it| cover.aim + spoke * outer.min(it * scale)));
        band(rungs, colour, list)?;
    }
    list.rdp([rdp::scissor([0; 2], SCREEN)])?;
    surround(square, cover.colour, list)
}

/// Unit vectors at even angles from `first`, all the way round to that again.
fn spokes(first: f32, count: u8) -> impl Iterator<Item = Vec2> + Clone {
    let (first, step) = (
        Vec2::from_angle(first),
        Vec2::from_angle(TAU / f32::from(count)),
    );
    let turning = core::iter::successors(Some(first), move |spoke| Some(spoke.rotate(step)));
    turning.take(count.into()).chain([first])
}

/// From what a sweep has covered to what it has not.
fn way(cover: &Cover) -> Vec2 {
    let heading = match cover.wipe {
        Wipe::Left => Vec2::NEG_X,
        Wipe::Right => Vec2::X,
        Wipe::Up => Vec2::NEG_Y,
        _ => Vec2::Y,
    };
    // It leaves by the far side, as if it had come from there.
    if cover.is_opening { -heading } else { heading }
}

/// How far that way the roots of its teeth are.
fn edge(cover: &Cover) -> f32 {
    SWEEP_START + (way(cover).dot(SIZE).abs() - SWEEP_START) * cover.amount
}

fn sweep(cover: &Cover, list: &mut List) -> Result<(), Error> {
    let (along, edge) = (way(cover), edge(cover));
    let [length, width] = [along, along.perp()].map(|axis| axis.dot(SIZE).abs());
    let start = SIZE / 2.0 - along * length / 2.0 - along.perp() * width / 2.0;
    let teeth = |ahead: [f32; 2], bite: [f32; 2]| {
        (0..=round(width / TOOTH)).map(move |number| {
            let base = start + along.perp() * f32::from(number) * TOOTH;
            [0, 1].map(|end| base + along * (ahead[end] + bite[end] * f32::from(number % 2)))
        })
    };
    band(teeth([edge, edge + RIM_PIXELS], [TOOTH; 2]), RIM, list)?;
    band(teeth([SWEEP_START, edge], [0.0, TOOTH]), cover.colour, list)
}

/// Fills the space between each pair of pixels and the next.
fn band(
    rungs: impl Iterator<Item = [Vec2; 2]>,
    colour: Colour,
    list: &mut List,
) -> Result<(), Error> {
    flatten(list)?;
    list.style(mode::PLAIN, rdp::combiner(Source::Shade, Source::One))?;
    let vertex = |pixel: Vec2| {
        let steps = (pixel - SIZE / 2.0) * f32::from(CUBE_STEPS_PER_PIXEL);
        Vertex {
            position: [steps.x, steps.y, 0.0].map(|steps| round(steps).cast_unsigned() ^ 0x8000),
            colour: with_alpha(colour, u8::MAX),
            ..Vertex::default()
        }
    };
    let triangles: [_; MAX_VERTICES - 2] =
        core::array::from_fn(|first| [0, 1, 2].map(|corner| first as u8 + corner));
    let mut vertices = Vec::<_, MAX_VERTICES>::new();
    for rung in rungs {
        if let [.., a, b] = vertices[..]
            && vertices.is_full()
        {
            list.mesh(&vertices, &triangles)?;
            vertices = Vec::from_array([a, b]);
        }
        vertices.extend(rung.map(vertex));
    }
    list.mesh(&vertices, &triangles[..vertices.len().saturating_sub(2)])
}
