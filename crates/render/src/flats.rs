//! Draws what lies over the scene.

use core::f32::consts::TAU;

use diorama_engine::draw::{Area, Flat, Flats, MAX_FLATS};
use diorama_formats::Malformed;
use diorama_formats::mesh::STEPS_PER_TEXEL;
use diorama_formats::microcode::{Card, Op, Rectangle, STEPS_PER_PIXEL, Transform};
use diorama_formats::rdp::{self, Source, mode, op};
use diorama_formats::store::Bundle;
use zerocopy::transmute;

use crate::packages::Packages;
use crate::{Error, List, Look, SCREEN};

/// Steps of a card in one of an [`Area`]. The cube reaches 2048 pixels from the screen's centre.
const FINER: i32 = 4;
pub(crate) const CUBE_STEPS_PER_PIXEL: i16 = FINER as i16 * STEPS_PER_PIXEL;
const CUBE_PIXELS: i32 = (1 << 16) / CUBE_STEPS_PER_PIXEL as i32;

/// A pivot, and the cosine and sine of an angle in 4096ths.
type Turn = ([i16; 2], [i32; 2]);

const TINTED: u64 = rdp::combiner(Source::TintedTexel, Source::RaisedTintedTexel);

/// The combiner makes 254 of 255 times 255, and the scene would show through what is solid.
fn raise(list: &mut List) -> Result<(), Error> {
    let raise = rdp::colour(op::SET_ENVIRONMENT_COLOUR, [0, 0, 0, 1]);
    list.rdp([rdp::SYNC_PIPE, raise])
}

/// Readies the RDP for other rectangles that lie over the scene.
pub(crate) fn set_style(list: &mut List) -> Result<(), Error> {
    raise(list)?;
    list.style(mode::FLAT, TINTED)
}

pub(crate) fn draw(picture: &Flats, packages: &Packages, list: &mut List) -> Result<(), Error> {
    let mut flats = picture.all().ok_or(Error::FlatsFull(MAX_FLATS))?;
    if flats.is_empty() {
        return Ok(());
    }
    raise(list)?;
    let (mut turn, mut is_flat, mut modes) = (None, false, mode::FLAT);
    while let [flat, rest @ ..] = flats {
        match *flat {
            Flat::Piece {
                part,
                bundle,
                ref rectangle,
            } => match turn {
                Some(turn) => {
                    let package = packages.address(bundle, part.into()).ok_or(Malformed)?;
                    turned(rectangle, turn, package, list)?;
                }
                None => {
                    let mut count = 0;
                    let pieces = flats.iter().map_while(piece).inspect(|_| count += 1);
                    upright(pieces, modes, packages, list)?;
                    flats = &flats[count..];
                    continue;
                }
            },
            Flat::Kept(places) => {
                let pieces = picture.kept(places);
                upright(
                    pieces.map(|(bundle, [area, look])| (bundle, 0, [area, look])),
                    modes,
                    packages,
                    list,
                )?;
            }
            Flat::Fill(area, colour) => fill(area, colour, list)?,
            Flat::Clip(area) => {
                let [first, end] = corners(area);
                list.rdp([rdp::scissor(first, end)])?;
            }
            Flat::Solid(true) => modes = mode::PLAIN | mode::BILINEAR,
            Flat::Solid(false) => modes = mode::FLAT,
            Flat::Turn { angle: 0, .. } => turn = None,
            Flat::Turn { pivot, angle } => {
                if !is_flat {
                    flatten(list)?;
                    is_flat = true;
                }
                let (sin, cos) = libm::sincosf(f32::from(angle) * (TAU / 65536.0));
                turn = Some((pivot, [cos, sin].map(|ratio| (ratio * 4096.0) as i32)));
            }
        }
        flats = rest;
    }
    Ok(())
}

#[inline(always)]
fn piece(flat: &Flat) -> Option<(Bundle, u8, [u64; 2])> {
    match *flat {
        Flat::Piece {
            part,
            bundle,
            rectangle,
        } => {
            let [area, look]: [u64; 2] = transmute!(rectangle);
            Some((bundle, part, [area, look]))
        }
        _ => None,
    }
}

/// Draws pieces, each a part of a bundle and the words of a rectangle. Most flats go this way.
#[inline(never)]
fn upright(
    pieces: impl Iterator<Item = (Bundle, u8, [u64; 2])>,
    modes: u64,
    packages: &Packages,
    list: &mut List,
) -> Result<(), Error> {
    list.style(modes, TINTED)?;
    let mut loaded = 0;
    list.run(
        Op::Rectangle,
        pieces.map(|(bundle, part, [area, look])| {
            let package = packages.address(bundle, part.into()).ok_or(Malformed)?;
            let is_new = core::mem::replace(&mut loaded, package) != package;
            Ok((if is_new { package } else { 0 }, [area, look]))
        }),
    )
}

/// The first pixel of `area` that is on the screen, and the one beyond its last.
fn corners(Area { corner, size }: Area) -> [[u16; 2]; 2] {
    [0, 1].map(|far| {
        [0, 1].map(|axis| {
            let steps = corner[axis].saturating_add(far * size[axis].max(0));
            (steps / STEPS_PER_PIXEL).clamp(0, SCREEN[axis] as i16) as u16
        })
    })
}

#[inline(never)]
fn fill(area: Area, colour: [u8; 4], list: &mut List) -> Result<(), Error> {
    let [first, end] = corners(area);
    let plain = rdp::combiner(Source::Primitive, Source::Primitive);
    list.style(mode::FLAT, plain)?;
    list.rdp([
        rdp::colour(op::SET_PRIMITIVE_COLOUR, colour),
        rdp::fill_rectangle(first, end),
    ])
}

/// Makes the cube a square around the screen, where w is 2.
#[inline(never)]
pub(crate) fn flatten(list: &mut List) -> Result<(), Error> {
    let mut transform = Transform::default();
    let mut set = |row: usize, column: usize, fixed: i32| {
        transform.whole[row][column] = ((fixed >> 16) as i16).into();
        transform.fraction[row][column] = (fixed as u16).into();
    };
    for (axis, side) in SCREEN.into_iter().enumerate() {
        let half = (CUBE_PIXELS << 16) / i32::from(side);
        set(axis, axis, 2 * half);
        set(axis, 3, -half);
    }
    set(2, 3, 2 << 16);
    list.transform(&transform)?;
    let look = Look {
        translucent: true,
        two_sided: true,
        ..Look::default()
    };
    list.shading(look.into())
}

#[inline(never)]
fn turned(
    rectangle: &Rectangle,
    (pivot, [cos, sin]): Turn,
    package: u32,
    list: &mut List,
) -> Result<(), Error> {
    // Each edge is rounded by itself, so that the pieces of an image still share their corners.
    let [(left, across), (top, down)] = [(0, [cos, sin]), (1, [-sin, cos])].map(|(axis, way)| {
        let start = i32::from(rectangle.corner[axis]) - i32::from(pivot[axis]);
        let ends = [start, start + i32::from(rectangle.size[axis])];
        let [first, last] = ends.map(|end| way.map(|ratio| end * ratio / (4096 / FINER)));
        (first, [last[0] - first[0], last[1] - first[1]])
    });
    let corner = [0, 1].map(|axis| {
        // A triangle's pixel is sampled at its corner, and a rectangle's at its centre.
        let centre = (i32::from(SCREEN[axis]) + 1) * i32::from(STEPS_PER_PIXEL) / 2;
        (i32::from(pivot[axis]) - centre) * FINER + left[axis] + top[axis] + (1 << 15)
    });
    // No piece is as much as half the cube across, so one that leaves it is off the screen.
    let is_inside = |axis: usize| {
        let reach = across[axis].abs() + down[axis].abs();
        (reach..(1 << 16) - reach).contains(&corner[axis])
    };
    if !(is_inside(0) && is_inside(1)) {
        return Ok(());
    }
    let side = |[x, y]: [i32; 2]| [x as i16, y as i16, 0, 0].map(Into::into);
    let [[s, t], [to_s, to_t]] = [rectangle.from, rectangle.to]
        .map(|edges| edges.map(|edge| i16::from(edge) * STEPS_PER_TEXEL - STEPS_PER_TEXEL / 2));
    let [red, green, blue, alpha] = rectangle.colour;
    let card = Card {
        corner: [corner[0] as u16, corner[1] as u16, 0, 0].map(Into::into),
        across: side(across),
        down: side(down),
        texture: [s, t, to_s - s, to_t - t].map(Into::into),
        colour: [red, green, blue, alpha, 0, 0, 0, 0],
    };
    let shaded = rdp::combiner(Source::ShadedTexel, Source::RaisedShadedTexel);
    list.style(mode::FLAT | mode::PERSPECTIVE, shaded)?;
    list.run::<5>(Op::Card, [Ok((package, transmute!(card)))])
}
