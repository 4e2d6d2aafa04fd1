//! Turns poses into cards, and an animation's cards into pages.

use std::collections::HashMap;

use diorama_formats::archive::LINE;
use diorama_formats::mesh::STEPS_PER_TEXEL;
use diorama_formats::sprite::{FEET, Piece, Place, STEPS_PER_LAYER, STEPS_PER_UNIT};
use glam::{Affine2, IVec2, Vec2};
use zerocopy::IntoBytes;

use super::art::Art;
use super::motion::Placed;
use super::pieces::BORDER;
use super::textures::{Cut, Textures};
use crate::error::{Problem, Result};

/// Most pieces in a pose.
pub const MAX_PIECES: usize = 128;
/// The farthest that a piece may be from the feet, in world units. Its sides then fit 16 bits.
const MAX_REACH: f32 = 1100.0;
/// A page is no larger, unless one pose is. It is one transfer from the cartridge.
const PAGE_BYTES: usize = 4096;
const MAX_PAGE_BITS: u8 = 8;
/// A piece's edge lies half a texel before the centre of its first pixel.
const EDGE: i16 = BORDER as i16 * STEPS_PER_TEXEL - STEPS_PER_TEXEL / 2;

/// A box, in steps right of and below the feet.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: IVec2,
    pub high: IVec2,
}

impl Bounds {
    const EMPTY: Self = Self {
        low: IVec2::MAX,
        high: IVec2::MIN,
    };

    /// The box around `pieces` and the feet.
    pub fn of<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Self {
        pieces
            .flat_map(corners)
            .chain([IVec2::ZERO])
            .fold(Self::EMPTY, Self::with)
    }

    fn with(self, point: IVec2) -> Self {
        Self {
            low: self.low.min(point),
            high: self.high.max(point),
        }
    }

    fn overlaps(self, other: Self) -> bool {
        self.low.cmplt(other.high).all() && other.low.cmplt(self.high).all()
    }
}

fn corners(piece: &Piece) -> [IVec2; 4] {
    piece.corners().map(IVec2::from)
}

/// The cards of `pose`, with the outlines at the bottom. Each image is a layer above those that
/// it overlaps.
pub fn pieces(pose: &[Placed], art: &Art, feet: Vec2, textures: &Textures) -> Result<Vec<Piece>> {
    let outlined = pose.iter().filter(|placed| placed.has_outline);
    let outlines = outlined.filter_map(|it| Some((it, textures.outlines.get(&it.image)?)));
    let images = pose.iter().map(|it| (it, &textures.images[&it.image]));
    let to_steps = Affine2::from_scale(Vec2::splat(art.unit * STEPS_PER_UNIT))
        * Affine2::from_translation(-feet);

    let (mut pieces, mut below) = (Vec::new(), Vec::<(Bounds, u16)>::new());
    for (placed, cut) in outlines.chain(images) {
        let transform = to_steps * placed.transform * Affine2::from_scale(art.scale.recip());
        let mut own = place(cut, transform)?;
        let bounds = own
            .iter()
            .flat_map(corners)
            .fold(Bounds::EMPTY, Bounds::with);
        let covered = below.iter().filter(|(other, _)| bounds.overlaps(*other));
        let layer = covered.map(|(_, layer)| layer + 1).max().unwrap_or(0);
        below.push((bounds, layer));
        for piece in &mut own {
            piece.corner[2] = (layer * STEPS_PER_LAYER).into();
        }
        pieces.extend(own);
        if pieces.len() > MAX_PIECES {
            return Err(Problem::new(
                format!("a pose needs more than {MAX_PIECES} pieces of 2 KiB"),
                "give the sprite a smaller `height` or `detail`, or `colours = 16`, in its TOML file",
            ));
        }
    }
    Ok(pieces)
}

/// The cards of an image that `transform` takes from texels to steps.
fn place(cut: &Cut, transform: Affine2) -> Result<Vec<Piece>> {
    let round = |steps: Vec2| match steps
        .abs()
        .cmple(Vec2::splat(MAX_REACH * STEPS_PER_UNIT))
        .all()
    {
        true => Ok(steps.round().as_ivec2()),
        false => Err(Problem::new(
            format!("it reaches more than {MAX_REACH} units from its feet"),
            "give the sprite a smaller `height`, or its keys smaller offsets and scales",
        )),
    };
    let origin = transform.transform_point2(cut.corner);
    let card = |tile: &super::textures::Tile| {
        // Each line of the grid is rounded once, so that neighbours share their corners.
        let [first, last] = [tile.corner, tile.corner + tile.size].map(|it| it.as_vec2());
        let [x, y] = [transform.matrix2.x_axis, transform.matrix2.y_axis];
        let (left, right) = (round(origin + x * first.x)?, round(origin + x * last.x)?);
        let (top, bottom) = (round(y * first.y)?, round(y * last.y)?);
        let corner = round((left + top).as_vec2())? + i32::from(FEET);
        let side = |steps: IVec2| {
            Ok(round(steps.as_vec2())?
                .to_array()
                .map(|it| (it as i16).into()))
        };
        let texels = tile.size.as_i16vec2() * STEPS_PER_TEXEL;
        Ok(Piece {
            corner: [corner.x as u16, corner.y as u16, 0].map(Into::into),
            part: tile.part.into(),
            across: side(right - left)?,
            down: side(bottom - top)?,
            texture: [EDGE, EDGE, texels.x, texels.y].map(Into::into),
        })
    };
    cut.tiles.iter().map(card).collect()
}

/// The pages of each of `views`, which have a pose for each tick, and the bits of a page's ticks.
pub fn pages(views: &[Vec<Vec<Piece>>]) -> (Vec<Vec<Vec<u8>>>, u8) {
    let fits = |bits: &u8| {
        let mut runs = views.iter().flat_map(|poses| poses.chunks(1 << bits));
        runs.all(|poses| page(poses).len() <= PAGE_BYTES)
    };
    let bits = (1..=MAX_PAGE_BITS).rev().find(fits).unwrap_or(0);
    let pages = |poses: &Vec<Vec<Piece>>| poses.chunks(1 << bits).map(page).collect();
    (views.iter().map(pages).collect(), bits)
}

fn page(poses: &[Vec<Piece>]) -> Vec<u8> {
    let table = (poses.len() * size_of::<Place>()).next_multiple_of(LINE);
    let (mut page, mut known) = (vec![0; table], HashMap::new());
    let places = Vec::from_iter(poses.iter().map(|pose| {
        *known.entry(pose.as_bytes()).or_insert_with(|| {
            // It wraps only in a page that is then found too large.
            let offset = page.len() as u16;
            page.extend(pose.as_bytes());
            Place {
                offset: offset.into(),
                count: (pose.len() as u16).into(),
            }
        })
    }));
    page[..size_of_val(&*places)].copy_from_slice(places.as_bytes());
    page
}
