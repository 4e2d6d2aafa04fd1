//! Draws what is on the canvas.

use diorama_engine::draw::{Form, Shape};
use diorama_formats::Malformed;
use diorama_formats::mesh::{MAX_VERTICES, STEPS_PER_TEXEL, Vertex};
use diorama_formats::microcode::{Card, Op};
use diorama_formats::rdp::{self, Source, mode};
use glam::Vec3;
use heapless::Vec;
use zerocopy::transmute;

use crate::cube::WorldCube;
use crate::order::{Kind, Order};
use crate::shading::veil;
use crate::{Error, List, Look, Shot, with_alpha};

/// Draws the solid shapes that are in view, and puts the others in `order`.
#[inline(never)]
pub(crate) fn draw_solid(shot: &Shot, order: &mut Order, list: &mut List) -> Result<(), Error> {
    let shapes = &shot.picture.shapes;
    shapes.blot.map_or(Ok(()), Err)?;
    // Whether the RDP is set for a solid shape with a texture, or for one without.
    let mut is_textured = None;
    for (index, shape) in shapes.items.iter().enumerate() {
        let radius = match shape.form {
            Form::Card { sides: [a, b], .. } => (a.abs() + b.abs()).element_sum() / 2.0,
            Form::Prism { prism, .. } => prism.size.abs().element_sum() / 2.0,
            Form::Mesh { radius, .. } => radius,
        };
        match shot.cube.shows(shape.centre, radius) {
            true if shape.is_solid => {
                if is_textured.replace(shape.texture.is_some()) != Some(shape.texture.is_some()) {
                    prepare(shot, shape, list)?;
                }
                draw_prepared(shot, shape, list)?;
            }
            true => order.add(Kind::Shape, index, shape.centre)?,
            false => {}
        }
    }
    Ok(())
}

pub(crate) fn draw(shot: &Shot, index: usize, list: &mut List) -> Result<(), Error> {
    let shape = &shot.picture.shapes.items[index];
    prepare(shot, shape, list)?;
    draw_prepared(shot, shape, list)
}

fn draw_prepared(shot: &Shot, shape: &Shape, list: &mut List) -> Result<(), Error> {
    let shapes = &shot.picture.shapes;
    let package = match shape.texture {
        Some((bundle, part)) => (shot.packages.address(bundle, part.into())).ok_or(Malformed)?,
        None => 0,
    };
    match &shape.form {
        &Form::Card {
            sides,
            texels,
            colour,
        } => draw_card(shape.centre, sides, texels, colour, package, list),
        &Form::Prism {
            prism,
            lefts,
            frame: [width, height],
        } => {
            let mut drawn = Ok(());
            prism.facets(shape.centre, shot.view.eye, |it| {
                let (sides, left) = ([it.across, -it.up], lefts[usize::from(it.frame)]);
                let texels = [[left, 0], [left + width, height]];
                let colour = with_alpha([it.light; 3], u8::MAX);
                drawn = drawn.and(draw_card(it.centre, sides, texels, colour, package, list));
            });
            drawn
        }
        Form::Mesh {
            vertices,
            triangles,
            ..
        } => {
            if package != 0 {
                list.run(Op::Load, [Ok((package, []))])?;
            }
            let vertices = shapes.vertices[vertices.clone()].iter().map(|it| Vertex {
                position: WorldCube::point(it.position),
                texture: it.texture,
                colour: it.colour,
                normal: [0; 3],
            });
            let vertices = Vec::<_, MAX_VERTICES>::from_iter(vertices);
            list.mesh(&vertices, &shapes.triangles[triangles.clone()])
        }
    }
}

#[inline(never)]
fn prepare(shot: &Shot, shape: &Shape, list: &mut List) -> Result<(), Error> {
    let look = Look {
        fog: shot.view.fog,
        translucent: !shape.is_solid,
        two_sided: true,
        ..Look::default()
    };
    let mut shading = look.into();
    let is_hazy = look.translucent && look.fog.is_some();
    if is_hazy {
        veil(shot, shape.centre, &mut shading, list)?;
    }
    let (modes, colour, alpha) = match (shape.is_solid, shape.texture.is_some()) {
        (true, false) => (mode::OPAQUE, Source::Shade, Source::One),
        (true, true) => (mode::CUT_OUT, Source::ShadedTexel, Source::Texel),
        (false, false) => (mode::TRANSLUCENT, Source::Shade, Source::Shade),
        (false, true) => (mode::TRANSLUCENT, Source::ShadedTexel, Source::ShadedTexel),
    };
    let colour = if is_hazy { colour.hazy() } else { colour };
    list.style(modes, rdp::combiner(colour, alpha))?;
    list.shading(shading)?;
    shot.cube.enter(list)
}

#[inline(never)]
fn draw_card(
    centre: Vec3,
    sides: [Vec3; 2],
    [from, to]: [[u8; 2]; 2],
    colour: [u8; 4],
    package: u32,
    list: &mut List,
) -> Result<(), Error> {
    let corner = centre - (sides[0] + sides[1]) / 2.0;
    let first = WorldCube::point(corner);
    // Rounding the corners, and not the sides, leaves no crack between the pieces of an image.
    let [across, down] = sides.map(|side| {
        let end = WorldCube::point(corner + side);
        let [x, y, z] = [0, 1, 2].map(|axis| end[axis].wrapping_sub(first[axis]).cast_signed());
        [x, y, z, 0].map(Into::into)
    });
    let [[s, t], [to_s, to_t]] = [from, to]
        .map(|edges| edges.map(|edge| i16::from(edge) * STEPS_PER_TEXEL - STEPS_PER_TEXEL / 2));
    let [red, green, blue, alpha] = colour;
    let card = Card {
        corner: [first[0], first[1], first[2], 0].map(Into::into),
        across,
        down,
        texture: [s, t, to_s - s, to_t - t].map(Into::into),
        colour: [red, green, blue, alpha, 0, 0, 0, 0],
    };
    list.run::<5>(Op::Card, [Ok((package, transmute!(card)))])
}
