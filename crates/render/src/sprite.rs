//! Draws characters and their shadows, as quads.

use core::array::from_fn;

use diorama_engine::draw::{self, Shadow, View};
use diorama_formats::mesh::{CUBE_STEPS, STEPS_PER_TEXEL};
use diorama_formats::microcode::Quad;
use diorama_formats::rdp::{self, Format, Source, Wrap, mode, op};
use diorama_formats::sprite::{Piece, Sprite};
use diorama_formats::tmem;
use glam::{Affine3A, Vec3};

use crate::{ClipSpace, Error, List, Look};

/// Steps of a card's position in one pixel. A card reaches 2048 pixels from its centre.
const STEPS_PER_PIXEL: i16 = 16;
const CARD_PIXELS: f32 = CUBE_STEPS / STEPS_PER_PIXEL as f32;

const SHADOW_SIDE: usize = 16;
const SHADOW_OPACITY: u8 = 110;
/// Keeps a shadow in front of the ground, whatever the rounding of depth.
const SHADOW_LIFT: f32 = 1.5;
/// A soft disc. TMEM swaps the halves of each word in odd rows.
const SHADOW_TEXELS: [u8; SHADOW_SIDE * SHADOW_SIDE] = {
    let mut texels = [0; _];
    let mut index = 0;
    while index < texels.len() {
        let (x, y) = (index % SHADOW_SIDE, index / SHADOW_SIDE);
        let edge = SHADOW_SIDE - 1;
        let squared = (2 * x).abs_diff(edge).pow(2) + (2 * y).abs_diff(edge).pow(2);
        let darkness = 2 * (edge * edge).saturating_sub(squared);
        texels[index ^ (y % 2 * 4)] = if darkness > 255 { 255 } else { darkness as u8 };
        index += 1;
    }
    texels
};

pub(crate) fn draw(
    sprites: &[draw::Sprite],
    assets: &[&[u8]],
    view: &View,
    space: &ClipSpace,
    list: &mut List,
) -> Result<(), Error> {
    let right = space.right();
    let mut current = None;
    for shown in sprites {
        let asset = *assets
            .get(usize::from(shown.sprite))
            .ok_or(Error::NoSprite(shown.sprite))?;
        let sprite = Sprite::read(asset)?;
        let pixel = sprite.header.units_per_pixel.get();
        let across = right.rotate_y(shown.turn);
        let card = card(space, shown.position, across * pixel, Vec3::NEG_Y * pixel);
        if !card.frustum().touches(Vec3::ZERO, Vec3::ONE) {
            continue;
        }
        if current.replace(shown.sprite) != Some(shown.sprite) {
            list.asset_commands(sprite.header.setup.of(sprite.commands)?, asset)?;
        }
        list.transform(&card.transform(Vec3::ZERO)?)?;
        list.shading(
            Look {
                fog: view.fog,
                two_sided: true,
                ..Look::default()
            }
            .into(),
        )?;
        for piece in sprite.pieces_at(shown.animation, shown.ticks)? {
            list.asset_commands(piece.commands.of(sprite.commands)?, asset)?;
            list.quad(&piece_quad(piece))?;
        }
    }
    Ok(())
}

pub(crate) fn draw_shadows(
    sprites: &[draw::Sprite],
    space: &ClipSpace,
    list: &mut List,
) -> Result<(), Error> {
    let mut shadows = sprites.iter().filter_map(|sprite| sprite.shadow).peekable();
    if shadows.peek().is_none() {
        return Ok(());
    }
    let side = SHADOW_SIDE as u16;
    let texels = list.data(&SHADOW_TEXELS)?;
    list.rdp([
        rdp::SYNC_PIPE,
        rdp::command(op::SET_OTHER_MODES, mode::TRANSLUCENT),
        rdp::combiner(Source::Shade, Source::ShadedTexel),
    ])?;
    list.rdp(tmem::SYNCS)?;
    list.rdp(tmem::load(
        texels,
        SHADOW_TEXELS.len(),
        Format::Intensity8,
        [side; 2],
        [Wrap::Clamp; 2],
    ))?;
    list.shading(
        Look {
            translucent: true,
            two_sided: true,
            ..Look::default()
        }
        .into(),
    )?;

    let half = side as i16 / 2;
    let disc = quad(
        [-half; 2],
        [2 * half; 2],
        [-STEPS_PER_TEXEL / 2; 2],
        [0, 0, 0, SHADOW_OPACITY],
    );
    for Shadow {
        position,
        normal,
        radius,
    } in shadows
    {
        let (across, down) = normal.any_orthonormal_pair();
        let pixel = radius / f32::from(half);
        let card = card(
            space,
            position + normal * SHADOW_LIFT,
            across * pixel,
            down * pixel,
        );
        if card.frustum().touches(Vec3::ZERO, Vec3::ONE) {
            list.transform(&card.transform(Vec3::ZERO)?)?;
            list.quad(&disc)?;
        }
    }
    Ok(())
}

/// The flat cube around `centre` in which a pixel has the sides `across` and `down`.
fn card(space: &ClipSpace, centre: Vec3, across: Vec3, down: Vec3) -> ClipSpace {
    let [across, down] = [across, down].map(|side| side * CARD_PIXELS);
    let corner = centre - (across + down) / 2.0;
    space.after(&Affine3A::from_cols(
        across.into(),
        down.into(),
        Vec3::ZERO.into(),
        corner.into(),
    ))
}

fn piece_quad(piece: &Piece) -> Quad {
    let size = piece.size.map(|side| side.get().cast_signed());
    quad(
        piece.corner.map(Into::into),
        size,
        piece.texture.map(Into::into),
        [u8::MAX; 4],
    )
}

/// A rectangle of a card, in pixels from its centre, with one texel to a pixel.
fn quad(corner: [i16; 2], [width, height]: [i16; 2], [s, t]: [i16; 2], colour: [u8; 4]) -> Quad {
    let lanes = |values: [i16; 5]| from_fn(|lane| values.get(lane).copied().unwrap_or(0).into());
    let steps = |pixels: i16| pixels.wrapping_mul(STEPS_PER_PIXEL);
    let [x, y] = corner.map(|pixels| steps(pixels).wrapping_add(i16::MIN));
    Quad {
        corner: lanes([x, y, 0, s, t]),
        across: lanes([steps(width), 0, 0, width * STEPS_PER_TEXEL, 0]),
        down: lanes([0, steps(height), 0, 0, height * STEPS_PER_TEXEL]),
        colour: from_fn(|lane| colour.get(lane).copied().unwrap_or(0)),
    }
}
