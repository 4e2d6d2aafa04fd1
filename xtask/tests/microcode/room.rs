//! Pictures from inside a closed room, where any hole, smear or crack shows.

use anyhow::Result;
use diorama_cli::rig::{Rig, TARGET};
use diorama_engine::draw::View;
use diorama_formats::mesh::{CUBE_STEPS, STEPS_PER_TEXEL, Vertex};
use diorama_formats::rdp::{self, Format, Source, Wrap, mode, op};
use diorama_formats::tmem;
use diorama_render::{ClipSpace, Error, List, Look, NEAR, clear};
use fastrand::Rng;
use glam::{Affine3A, Vec3};
use image::{Rgb, RgbImage};

use super::{Mesh, random_point, view};

const VIEWS: usize = 24;
const SIDE: f32 = 1024.0;
/// Squares along a wall.
const CHEQUERS: f32 = 16.0;
const TEXELS_PER_CHEQUER: u16 = 16;
const SHADES: [u8; 2] = [255, 128];
const WALLS: [[u8; 3]; 6] = [
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
    [255, 255, 0],
    [0, 255, 255],
    [255, 0, 255],
];
/// How far, in pixels, a wall's edge may be from the rays'.
const WALL_TOLERANCE: i16 = 1;
/// The same for a square's. At the near plane, one step of a texture coordinate is two pixels.
const CHEQUER_TOLERANCE: i16 = 4;
/// One step of a 5-bit channel, and dither.
const COLOUR_TOLERANCE: u8 = 12;

/// A wall of 7 by 7 uneven cells. Its outer vertices are evenly spaced, so walls meet exactly.
fn wall(index: usize, random: &mut Rng) -> Mesh {
    let [red, green, blue] = WALLS[index];
    let vertex = |place: usize| {
        let cell = [place % 8, place / 8];
        let shift = if cell.iter().all(|cell| (1..7).contains(cell)) {
            2000
        } else {
            0
        };
        let [u, v] = cell.map(|cell| (cell as i32 * 65535 / 7 + random.i32(-shift..=shift)) as u16);
        let mut position = [[0, u16::MAX][index / 3], u, v];
        position.rotate_right(index % 3);
        let texture = [u, v].map(|along| {
            (f32::from(along) / CUBE_STEPS
                * CHEQUERS
                * f32::from(TEXELS_PER_CHEQUER)
                * f32::from(STEPS_PER_TEXEL))
            .round() as i16
        });
        Vertex {
            position,
            texture,
            colour: [red, green, blue, 128],
            normal: [0; 3],
        }
    };
    let corners = (0..56).filter(|corner| corner % 8 < 7);
    let triangles = corners.flat_map(|a| [[a, a + 1, a + 9], [a, a + 9, a + 8]]);
    Mesh::new((0..64).map(vertex).collect(), triangles.collect())
}

pub struct Room {
    walls: [Mesh; 6],
    texels: Vec<u8>,
}

impl Room {
    const TEXELS: u16 = 2 * TEXELS_PER_CHEQUER;

    pub fn new() -> Self {
        let (random, side) = (&mut Rng::with_seed(1), Self::TEXELS);
        let shade = |index: u16| {
            SHADES[usize::from(
                (index % side / TEXELS_PER_CHEQUER) ^ (index / side / TEXELS_PER_CHEQUER),
            )]
        };
        Self {
            walls: [0, 1, 2, 3, 4, 5].map(|index| wall(index, random)),
            texels: (0..side * side).map(shade).collect(),
        }
    }

    pub fn rig(&self) -> Rig<'_> {
        Rig::new((self.walls.iter().map(|wall| &*wall.bytes)).chain([&*self.texels]))
    }

    /// Draws it after the RDP commands in `setup`.
    pub fn draw(
        &self,
        view: &View,
        look: Look,
        setup: &[u64],
        list: &mut List,
    ) -> Result<(), Error> {
        let (texels, size) = (&self.texels, [Self::TEXELS; 2]);
        let address = list.locate(texels);
        let load = tmem::load(
            address,
            texels.len(),
            Format::Intensity8,
            size,
            [Wrap::Repeat; 2],
        );
        clear(TARGET, [0; 3], list)?;
        list.rdp(setup.iter().copied().chain(tmem::SYNCS).chain(load))?;
        let space = ClipSpace::new(view).after(&Affine3A::from_scale(Vec3::splat(SIDE)));
        list.transform(&space.transform(Vec3::ZERO)?)?;
        let two_sided = true;
        list.shading(Look { two_sided, ..look }.into())?;
        (self.walls.iter()).try_for_each(|wall| list.cluster(&wall.cluster, &wall.bytes))
    }
}

fn pictures(views: &[View], look: Look, setup: &[u64]) -> Result<Vec<RgbImage>> {
    let room = Room::new();
    let mut rig = room.rig();
    for view in views {
        rig.draw(|list| room.draw(view, look, setup, list))?;
    }
    let pictures = rig.run()?.pictures;
    assert_eq!(pictures.len(), views.len());
    Ok(pictures)
}

/// The colour of the first wall beyond the near plane, along the ray through a place on the screen.
fn trace(view: &View, x: f32, y: f32) -> [u8; 3] {
    let forward = (view.target - view.eye).normalize();
    let right = forward.cross(Vec3::Y).normalize();
    let pixel = (view.field_of_view / 2.0).tan() / 120.0;
    let ray = forward + (right * (x - 160.0) + forward.cross(right) * (y - 120.0)) * pixel;
    let hits = (0..6).filter_map(|index| {
        let axis = index % 3;
        let depth = ([0.0, SIDE][index / 3] - view.eye[axis]) / ray[axis];
        let hit = (view.eye + ray * depth) / SIDE;
        let along = [1, 2].map(|next| hit[(axis + next) % 3]);
        let on_wall = depth >= NEAR && along.iter().all(|along| (0.0..1.0).contains(along));
        on_wall.then(|| {
            let [u, v] = along.map(|along| (along * CHEQUERS) as usize);
            (
                depth,
                WALLS[index].map(|channel| channel & SHADES[(u + v) % 2]),
            )
        })
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or([0; 3], |(_, colour)| colour)
}

fn close(a: [u8; 3], b: [u8; 3]) -> bool {
    (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= COLOUR_TOLERANCE)
}

#[test]
fn a_camera_inside_a_wall_sees_what_rays_would() -> Result<()> {
    let random = &mut Rng::with_seed(2);
    let views: Vec<_> = (0..VIEWS)
        .map(|index| {
            let mut eye = (random_point(random) * 0.4 + 0.5) * SIDE;
            // Exactly in the wall, then to either side of it by up to the near plane's depth.
            eye[index % 3] = if index < 3 {
                0.0
            } else {
                NEAR * (2.0 * random.f32() - 1.0)
            };
            let mut direction = random_point(random);
            direction[index % 3] *= 0.4;
            view(eye, eye + direction, 25.0 + 60.0 * random.f32())
        })
        .collect();
    let setup = [
        rdp::command(op::SET_OTHER_MODES, mode::OPAQUE & !mode::BILINEAR),
        rdp::combiner(Source::ShadedTexel, Source::One),
    ];

    let mut lit = 0;
    for (index, picture) in pictures(&views, Look::default(), &setup)?
        .iter()
        .enumerate()
    {
        let view = &views[index];
        for (x, y, &Rgb(pixel)) in picture.enumerate_pixels() {
            let expected = trace(view, x as f32, y as f32);
            let around = |reach: i16| {
                let offsets = move || (-2 * reach..=2 * reach).map(|half| f32::from(half) / 2.0);
                offsets().flat_map(move |dx| {
                    offsets().map(move |dy| trace(view, x as f32 + dx, y as f32 + dy))
                })
            };
            let wall = |colour: [u8; 3]| colour.map(|channel| channel > SHADES[1] / 2);
            // A wall seen edge-on may show along the edge of another.
            let on_edge = || around(WALL_TOLERANCE).any(|colour| wall(colour) != wall(expected));
            let shifted = || {
                wall(pixel) == wall(expected)
                    && around(CHEQUER_TOLERANCE).any(|colour| close(colour, pixel))
            };
            assert!(
                close(pixel, expected) || on_edge() || shifted(),
                "view {index} has {pixel:?} at {x}, {y}, not {expected:?}",
            );
            lit += usize::from(pixel != [0; 3]);
        }
    }
    assert!(
        lit > VIEWS * 320 * 240 / 3,
        "the views show too little: {lit} pixels"
    );
    Ok(())
}

#[test]
fn adjoining_triangles_cover_each_pixel_once() -> Result<()> {
    let random = &mut Rng::with_seed(3);
    let views: Vec<_> = (0..VIEWS)
        .map(|_| {
            // The near plane's corners must not reach a wall.
            let eye =
                random_point(random).signum() * random.f32().sqrt() * (SIDE / 2.0 - 2.0 * NEAR)
                    + SIDE / 2.0;
            view(eye, eye + random_point(random), 25.0 + 60.0 * random.f32())
        })
        .collect();
    // Half-clear white: a crack stays black, and an overlap is lighter.
    let setup = [
        rdp::command(op::SET_OTHER_MODES, mode::BLENDED),
        rdp::combiner(Source::One, Source::Shade),
    ];
    let look = Look {
        translucent: true,
        ..Look::default()
    };
    for (index, picture) in pictures(&views, look, &setup)?.iter().enumerate() {
        for (x, y, pixel) in picture.enumerate_pixels() {
            assert!(
                close(pixel.0, [128; 3]),
                "view {index} has {:?} at {x}, {y}",
                pixel.0
            );
        }
    }
    Ok(())
}
