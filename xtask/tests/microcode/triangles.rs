//! Seeded random clusters: the commands that the RSP emits against the model.

use anyhow::Result;
use diorama_cli::rig::{Rig, TARGET};
use diorama_engine::draw::{Fog, Light};
use diorama_formats::mesh::{MAX_TEXTURE_COORDINATE, MAX_TRIANGLES, MAX_VERTICES, Vertex};
use diorama_formats::microcode::{FULL_LIGHT, Shading, Transform};
use diorama_formats::rdp::{self, Source, mode, op};
use diorama_render::{ClipSpace, Look, clear};
use fastrand::Rng;
use glam::{Affine3A, DVec2, DVec3, Vec3};

use super::{Mesh, emitted, model, random_point, view};

const CLUSTERS: u64 = 60;
const SAMPLES: usize = 6;
/// How far an edge may be from the model's, in pixels. Corners snap to quarters, and the RSP's
/// reciprocal drops the last bit of an edge taller than the screen.
const EDGE_TOLERANCE: f64 = 0.3;
const TALL_EDGE_TOLERANCE: f64 = 0.75;

struct Case {
    mesh: Mesh,
    transform: Transform,
    shading: Shading,
}

/// A cluster in a cube of `side` world units, whose centre is `distance` from the camera.
fn case(seed: u64, side: f32, distance: f32, spoil: fn(&mut Rng, &mut [Vertex])) -> Result<Case> {
    let random = &mut Rng::with_seed(seed);
    let count = random.usize(3..=MAX_VERTICES);
    let mut vertices: Vec<_> = (0..count).map(|_| vertex(random)).collect();
    spoil(random, &mut vertices);
    let triangles =
        (0..random.usize(1..=MAX_TRIANGLES)).map(|_| [(); 3].map(|()| random.u8(..count as u8)));
    let mesh = Mesh::new(vertices, triangles.collect());

    let eye = random_point(random).normalize() * distance;
    let view = view(
        eye,
        random_point(random) * side / 4.0,
        20.0 + 60.0 * random.f32(),
    );
    let cube =
        Affine3A::from_scale(Vec3::splat(side)) * Affine3A::from_translation(Vec3::splat(-0.5));
    let mut colour = || [(); 3].map(|()| random.u8(..));
    let light = Light {
        sun: colour(),
        ambient: colour(),
        direction: random_point(random).normalize(),
    };
    let start = distance * random.f32();
    let look = Look {
        light: random.bool().then_some(light),
        fog: random.bool().then_some(Fog {
            colour: [0; 3],
            start,
            end: start + side + 300.0,
        }),
        translucent: random.bool(),
        two_sided: random.bool(),
        mirrored: random.bool(),
    };
    let transform = ClipSpace::new(&view)
        .after(&cube)
        .transform(light.direction)?;
    let mut shading = Shading::from(look);
    if look.translucent {
        shading.vertex_alpha = random.u16(..=FULL_LIGHT).into();
    }
    Ok(Case {
        mesh,
        transform,
        shading,
    })
}

fn vertex(random: &mut Rng) -> Vertex {
    let reach = MAX_TEXTURE_COORDINATE >> random.u8(..5);
    Vertex {
        position: [(); 3].map(|()| random.u16(..)),
        texture: [(); 2].map(|()| random.i16(-reach..=reach)),
        colour: [(); 4].map(|()| random.u8(..)),
        normal: (random_point(random).normalize() * 127.0)
            .as_i8vec3()
            .into(),
    }
}

/// Runs the cases, and gives how many triangles the RSP emitted and how many pixels had their
/// values compared.
fn check(make: impl Fn(u64) -> Result<Case>) -> Result<(usize, usize)> {
    let cases = (0..CLUSTERS).map(make).collect::<Result<Vec<_>>>()?;
    let mut rig = Rig::new(cases.iter().map(|case| &*case.mesh.bytes));
    for case in &cases {
        rig.draw(|list| {
            clear(TARGET, [0; 3], list)?;
            // Only the commands matter here, so spare the emulator the pixels.
            list.rdp([
                rdp::scissor([0; 2], [4; 2]),
                rdp::command(op::SET_OTHER_MODES, mode::OPAQUE),
                rdp::combiner(Source::Shade, Source::One),
            ])?;
            list.transform(&case.transform)?;
            list.shading(case.shading)?;
            list.cluster(&case.mesh.cluster, &case.mesh.bytes)
        })?;
    }
    let lists = rig.run()?.rdp_lists;
    assert_eq!(lists.len(), cases.len());

    let (mut triangles, mut compared) = (0, 0);
    for (seed, (case, words)) in (0..).zip(cases.iter().zip(lists)) {
        let expected = model::draw(&case.mesh, &case.transform, &case.shading);
        let actual = emitted::triangles(&words);
        compared += nothing_is_missing(seed, &expected, &actual);
        nothing_is_extra(seed, &expected, &actual);
        triangles += actual.len();
    }
    Ok((triangles, compared))
}

/// Pixels well inside a triangle of the model must be drawn, with its values.
fn nothing_is_missing(
    seed: u64,
    expected: &[model::Triangle],
    actual: &[emitted::Triangle],
) -> usize {
    let random = &mut Rng::with_seed(seed);
    let mut compared = 0;
    for triangle in expected.iter().filter(|triangle| !triangle.is_sliver()) {
        let pixels = [(); SAMPLES]
            .map(|()| triangle.pixel(DVec3::from([(); 3].map(|()| random.f64().powi(2)))));
        for pixel in pixels
            .into_iter()
            .filter(|&pixel| on_screen(pixel) && triangle.margin(pixel) > tolerance(triangle))
        {
            let mut covering = actual
                .iter()
                .filter(|drawn| drawn.span(pixel.y).contains(&pixel.x));
            assert!(
                covering.any(|drawn| agrees(triangle, drawn, pixel)),
                "seed {seed}: nothing draws {:?} at {pixel}",
                triangle.at(pixel),
            );
            compared += 1;
        }
    }
    compared
}

/// Both ends of a drawn span must be on a triangle of the model, and have its values.
fn nothing_is_extra(seed: u64, expected: &[model::Triangle], actual: &[emitted::Triangle]) {
    let random = &mut Rng::with_seed(seed);
    for drawn in actual {
        let lines = drawn.lines();
        let between =
            [(); SAMPLES].map(|()| lines.start + random.f64() * (lines.end - lines.start));
        for y in [lines.start, lines.end - 1.0]
            .into_iter()
            .chain(between)
            .map(f64::ceil)
        {
            let span = drawn.span(y);
            let ends =
                [span.start.max(0.0), span.end.min(320.0) - 1.0].map(|x| DVec2::new(x.ceil(), y));
            for pixel in ends
                .into_iter()
                .filter(|&pixel| on_screen(pixel) && span.contains(&pixel.x))
            {
                let mut near = expected
                    .iter()
                    .filter(|triangle| triangle.margin(pixel) > -tolerance(triangle));
                assert!(
                    near.any(|triangle| triangle.is_sliver() || agrees(triangle, drawn, pixel)),
                    "seed {seed}: the model lacks {:?} at {pixel} ",
                    drawn.at(pixel)[0],
                );
            }
        }
    }
}

fn on_screen(pixel: DVec2) -> bool {
    (0.0..320.0).contains(&pixel.x) && (0.0..240.0).contains(&pixel.y)
}

fn tolerance(triangle: &model::Triangle) -> f64 {
    let [a, b, c] = triangle.corners.map(|corner| corner.on_screen().y);
    if a.max(b).max(c) - a.min(b).min(c) < 255.0 {
        EDGE_TOLERANCE
    } else {
        TALL_EDGE_TOLERANCE
    }
}

/// Whether each value is one that the model has within the edge tolerance, but for rounding.
fn agrees(triangle: &model::Triangle, drawn: &emitted::Triangle, pixel: DVec2) -> bool {
    let offsets = [
        [-1.0, -1.0],
        [-1.0, 1.0],
        [1.0, -1.0],
        [1.0, 1.0],
        [0.0, 0.0],
    ];
    let around =
        offsets.map(|offset| triangle.at(pixel + DVec2::from(offset) * tolerance(triangle)));
    // S, T and W are whole numbers, and smaller the farther they are behind the nearest vertex.
    let coarseness = around
        .iter()
        .map(|(_, inverse_w)| 1.0 / (inverse_w.max(0.0) * triangle.nearest))
        .fold(1.0, f64::max);
    drawn
        .at(pixel)
        .iter()
        .flat_map(|values| values.iter().enumerate())
        .all(|(index, value)| {
            let rounding = match index {
                0..4 => 3.5,
                4..6 => 3.0 * coarseness,
                _ => 3.0,
            };
            around
                .iter()
                .any(|(model, _)| model[index] - rounding <= *value)
                && around
                    .iter()
                    .any(|(model, _)| model[index] + rounding >= *value)
        })
}

fn as_they_are(_: &mut Rng, _: &mut [Vertex]) {}

#[test]
fn ordinary_triangles_agree_with_the_model() -> Result<()> {
    let (_, compared) = check(|seed| case(seed, 200.0, 500.0, as_they_are))?;
    assert!(compared > 5000, "only {compared} pixels were compared");
    Ok(())
}

#[test]
fn small_and_distant_triangles_agree_with_the_model() -> Result<()> {
    let (triangles, compared) =
        check(|seed| case(seed, 150.0, 1000.0 + 100.0 * seed as f32, as_they_are))?;
    assert!(
        triangles > 1000 && compared > 1000,
        "only {triangles} triangles and {compared} pixels"
    );
    Ok(())
}

#[test]
fn clipped_triangles_agree_with_the_model() -> Result<()> {
    let (_, compared) = check(|seed| case(seed, 300.0, 3.0 * (seed + 1) as f32, as_they_are))?;
    assert!(compared > 1000, "only {compared} pixels were compared");
    Ok(())
}

#[test]
fn huge_triangles_agree_with_the_model() -> Result<()> {
    let (_, compared) = check(|seed| case(seed, 8192.0, 40.0 * (seed + 1) as f32, as_they_are))?;
    assert!(compared > 1000, "only {compared} pixels were compared");
    Ok(())
}

#[test]
fn degenerate_triangles_draw_nothing_extra() -> Result<()> {
    /// Puts most vertices on, or a step away from, a point or a line of those before them.
    fn collapse(random: &mut Rng, vertices: &mut [Vertex]) {
        for index in 3..vertices.len() {
            let [a, b] = [(); 2].map(|()| vertices[random.usize(..index.min(4))].position);
            let nudge = random.u16(..2);
            vertices[index].position = [0, 1, 2].map(|axis| a[axis].midpoint(b[axis]) ^ nudge);
        }
    }
    let (triangles, _) = check(|seed| case(seed, 400.0, 10.0 * (seed + 1) as f32, collapse))?;
    assert!(triangles > 500, "only {triangles} triangles were drawn");
    Ok(())
}
