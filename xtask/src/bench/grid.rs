//! `rsp.grid`: a lit, textured, depth-tested mesh of 8 by 8 vertices, wholly in view.

use anyhow::{Result, ensure};
use diorama_engine::draw::{Light, View};
use diorama_formats::mesh::{STEPS_PER_TEXEL, Vertex};
use diorama_formats::rdp::{self, Format, Source, Wrap, mode, op};
use diorama_formats::scenery::Cluster;
use diorama_formats::tmem;
use diorama_render::{ClipSpace, List, Look, clear};
use glam::{Affine3A, Vec3};

use super::Measurement;
use crate::rig::{Rig, TARGET};

const SIDE: u8 = 8;
/// The figure is the difference between these many copies, which leaves out all else in the list.
const FEW: usize = 10;
const MANY: usize = 50;
const TEXTURE_SIDE: u16 = 32;

pub fn measure() -> Result<Measurement> {
    let vertices: Vec<_> = (0..SIDE * SIDE).map(vertex).collect();
    let cells = (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE < SIDE - 1);
    let triangles: Vec<_> = cells
        .flat_map(|a| [[a, a + 1, a + SIDE + 1], [a, a + SIDE + 1, a + SIDE]])
        .collect();
    let mut mesh = Vec::new();
    let cluster = Cluster::pack(&vertices, &triangles, |bytes| {
        mesh = bytes;
        0
    });
    let texels: Vec<_> = (0..TEXTURE_SIDE * TEXTURE_SIDE)
        .map(|index| index as u8)
        .collect();

    let copies = |count: usize| {
        let (mesh, texels) = (&mesh, &texels);
        move |list: &mut List| {
            set_up(list, texels)?;
            (0..count).try_for_each(|_| list.cluster(&cluster, mesh))
        }
    };
    let mut rig = Rig::new([&*mesh, &*texels]);
    // These also load the overlays, which the timed lists then both find in place.
    rig.draw(copies(0))?;
    rig.draw(copies(1))?;
    rig.time(copies(FEW))?;
    rig.time(copies(MANY))?;
    let results = rig.run()?;

    let words = results.rdp_lists[1].len() - results.rdp_lists[0].len();
    let drawn = words / rdp::word_count(op::TRIANGLE + 7);
    ensure!(
        drawn == triangles.len(),
        "only {drawn} of {} triangles were drawn",
        triangles.len()
    );
    Ok(Measurement {
        value: (results.cycles[1] - results.cycles[0]) / ((MANY - FEW) * drawn) as f64,
        note: format!(
            "DMA moves {:.1} bytes a triangle in and {} out",
            mesh.len() as f64 / drawn as f64,
            8 * words / drawn
        ),
    })
}

fn vertex(index: u8) -> Vertex {
    let cell = [index % SIDE, index / SIDE];
    let [x, y] = cell.map(|cell| u16::from(cell) * (u16::MAX / u16::from(SIDE - 1)));
    Vertex {
        position: [x, y, 0],
        texture: cell.map(|cell| i16::from(cell) * 16 * STEPS_PER_TEXEL),
        colour: [cell[0] * 32, cell[1] * 32, 255, 255],
        normal: [0, 0, 127],
    }
}

fn set_up(list: &mut List, texels: &[u8]) -> Result<(), diorama_render::Error> {
    let view = View {
        eye: Vec3::new(140.0, 200.0, 560.0),
        target: Vec3::new(100.0, 100.0, 0.0),
        field_of_view: 25_f32.to_radians(),
        sky: [0; 3],
        light: Light::default(),
        fog: None,
    };
    clear(TARGET, view.sky, list)?;
    list.rdp([
        rdp::command(op::SET_OTHER_MODES, mode::OPAQUE),
        rdp::combiner(Source::ShadedTexel, Source::One),
    ])?;
    let load = tmem::load(
        0,
        texels.len(),
        Format::Intensity8,
        [TEXTURE_SIDE; 2],
        [Wrap::Repeat; 2],
    );
    list.asset_commands(&load.map(Into::into), texels)?;
    let space = ClipSpace::new(&view).after(&Affine3A::from_scale(Vec3::splat(200.0)));
    list.transform(&space.transform(view.light.direction)?)?;
    list.shading(
        Look {
            light: Some(view.light),
            ..Look::default()
        }
        .into(),
    )
}
