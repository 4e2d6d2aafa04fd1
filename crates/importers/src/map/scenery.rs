//! Writes a map's [scenery](diorama_formats::scenery).

use std::collections::BTreeMap;

use diorama_formats::layout::float;
use diorama_formats::mesh::{CUBE_STEPS, STEPS_PER_TEXEL, Vertex};
use diorama_formats::models::NONE;
use diorama_formats::rdp::{self, Source, mode, op};
use diorama_formats::scenery::{self, Header, Material, Part};
use diorama_formats::tmem;
use glam::Vec3;
use zerocopy::big_endian::U64;

use super::cluster::{self, Cluster, Loose, Rules, Triangle};
use super::surface::Surface;
use super::turn::Turn;
use crate::error::Result;
use crate::layout::bounds;
use crate::report::Report;
use crate::scene::{Alpha, Corner};
use crate::texels::load_palette;
use crate::writer::{Writer, append};

/// The space that vertex positions count in.
struct Cube {
    origin: Vec3,
    side: f32,
}

/// The scenery, and its [cuts](super::Map::cuts).
pub fn write(surfaces: &[Surface], report: &mut Report) -> Result<(Vec<u8>, Vec<usize>)> {
    let corners = surfaces
        .iter()
        .flat_map(|surface| &surface.faces)
        .flat_map(|face| face.corners);
    let (low, high) = bounds(corners.map(|corner| corner.position));
    let cube = Cube {
        origin: low,
        side: (high - low).max_element().max(1.0) * CUBE_STEPS / (CUBE_STEPS - 1.0),
    };

    let mut writer = Writer::new();
    // Textures come first, so that cutting them out leaves the rest in one piece.
    for texture in surfaces.iter().flat_map(|surface| &surface.texture) {
        texture.texels.store(&mut writer);
    }
    let cuts = writer.edges();
    let (mut materials, mut commands) = (Vec::new(), Vec::new());
    let mut pieces = Vec::new();
    for (index, surface) in surfaces.iter().enumerate() {
        let (words, veiled) = material_commands(surface, &mut writer);
        let size = surface.texture.as_ref().map(|texture| texture.texels.size);
        materials.push(Material {
            commands: append(
                "material commands",
                &mut commands,
                words.into_iter().map(U64::new),
            )?,
            veiled: append("material commands", &mut commands, veiled.map(U64::new))?,
            size: size.unwrap_or_default().map(|side| (side as u16).into()),
            lit: surface.style.lit.into(),
            two_sided: surface.style.two_sided.into(),
            translucent: (surface.style.alpha == Alpha::Translucent).into(),
            wraps: surface.wraps(),
        });
        for ((model, name), cut) in cut_by_model(surface, &cube) {
            pieces.extend(cut.into_iter().map(|cluster| {
                let turn = Turn::of(&cluster, surface.style.alpha, cube.side / CUBE_STEPS);
                (turn, (index, model, name), cluster)
            }));
        }
    }
    pieces.sort_by_key(|it| it.0);
    let (mut parts, mut clusters) = (Vec::new(), Vec::new());
    for run in pieces.chunk_by(|a, b| a.1 == b.1) {
        let (material, model, name) = run[0].1;
        let records = run.iter().map(|(.., cluster)| {
            scenery::Cluster::pack(&cluster.vertices, &cluster.triangles, |bytes| {
                writer.block(&bytes)
            })
        });
        let places = run.iter().flat_map(|it| &it.2.vertices);
        let (low, high) = bounds(places.map(|it| it.position.map(f32::from).into()));
        parts.push(Part {
            centre: low
                .midpoint(high)
                .to_array()
                .map(|steps| (steps as u16).into()),
            name: name.map_or(NONE, |name| name as u16).into(),
            model: (model as u16).into(),
            material: (material as u16).into(),
            clusters: append("clusters", &mut clusters, records)?,
        });
    }
    let triangles: usize = pieces.iter().map(|it| it.2.triangles.len()).sum();
    let vertices: usize = pieces.iter().map(|it| it.2.vertices.len()).sum();
    report.facts.push(format!(
        "drawn: {triangles} triangles and {vertices} vertices; clusters: {}; materials: {}",
        clusters.len(),
        materials.len(),
    ));
    let header = Header {
        origin: cube.origin.to_array().map(float),
        side: float(cube.side),
        parts: writer.table(&parts),
        clusters: writer.table(&clusters),
        materials: writer.table(&materials),
        commands: writer.table(&commands),
    };
    Ok((writer.finish(&header), cuts))
}

/// Its [commands](Material::commands), and [those that veil it](Material::veiled).
fn material_commands(surface: &Surface, writer: &mut Writer<Header>) -> (Vec<u64>, [u64; 3]) {
    let texture = surface.texture.as_ref();
    let has_alpha = texture.is_some_and(|texture| texture.has_alpha);
    // Unless it is translucent, shade alpha is fog.
    let (mut modes, alpha) = match (surface.style.alpha, has_alpha) {
        (Alpha::Opaque, _) | (Alpha::CutOut(_), false) => (mode::OPAQUE, Source::One),
        (Alpha::CutOut(_), true) => (mode::CUT_OUT, Source::Texel),
        (Alpha::Translucent, false) => (mode::TRANSLUCENT, Source::Shade),
        (Alpha::Translucent, true) => (mode::TRANSLUCENT, Source::ShadedTexel),
    };
    if !is_smooth(surface) {
        modes &= !mode::BILINEAR;
    }
    let mut loads = Vec::new();
    if let Some(texture) = texture {
        loads.extend(tmem::SYNCS);
        if let Some(palette) = &texture.palette {
            modes |= mode::PALETTE;
            loads.extend(load_palette(palette, writer));
        }
        loads.extend(texture.texels.load(writer, texture.wrap));
    }
    let colour = texture.map_or(Source::Shade, |_| Source::ShadedTexel);
    let state = |modes, colour, alpha| {
        [
            rdp::SYNC_PIPE,
            rdp::command(op::SET_OTHER_MODES, modes),
            rdp::combiner(colour, alpha),
        ]
    };
    let sampling = mode::BILINEAR | mode::PALETTE;
    let veiled_alpha = match alpha {
        Source::One | Source::Shade => Source::Shade,
        _ => Source::ShadedTexel,
    };
    (
        state(modes, colour, alpha)
            .into_iter()
            .chain(loads)
            .collect(),
        state(
            mode::TRANSLUCENT & !sampling | modes & sampling,
            colour.hazy(),
            veiled_alpha,
        ),
    )
}

fn is_smooth(surface: &Surface) -> bool {
    surface.style.sampler.is_some_and(|sampler| sampler.smooth)
}

/// The clusters of each model and named material that has some of `surface`.
fn cut_by_model(
    surface: &Surface,
    cube: &Cube,
) -> impl Iterator<Item = ((usize, Option<usize>), Vec<Cluster>)> {
    let mut meshes = BTreeMap::<_, Vec<_>>::new();
    for face in &surface.faces {
        let vertices = face.corners.map(|corner| quantise(&corner, surface, cube));
        let [a, b, c] = vertices.map(|loose| loose.vertex.position);
        if a != b && b != c && c != a {
            let positions = face.corners.map(|corner| corner.position);
            meshes
                .entry((face.model, face.material))
                .or_default()
                .push(Triangle {
                    vertices,
                    positions,
                });
        }
    }
    let rules = Rules {
        ordered: surface.style.alpha == Alpha::Translucent,
        periods: surface.periods(),
        max_span: surface.max_span(),
    };
    meshes
        .into_iter()
        .map(move |(owner, mesh)| (owner, cluster::cut(&mesh, rules)))
}

/// What the material ignores is left out, so that vertices which differ only in that are one.
fn quantise(corner: &Corner, surface: &Surface, cube: &Cube) -> Loose {
    let mut colour = (corner.colour * 255.0).round().as_u8vec4();
    if surface.style.alpha != Alpha::Translucent {
        colour.w = u8::MAX;
    }
    let normal = if surface.style.lit {
        corner.normal
    } else {
        Vec3::ZERO
    };
    // The filter has texel centres on whole numbers. Without it, a texel starts on one.
    let texels = corner.uv - if is_smooth(surface) { 0.5 } else { 0.0 };
    let position = (corner.position - cube.origin) / cube.side * CUBE_STEPS;
    Loose {
        vertex: Vertex {
            position: position.round().as_u16vec3().into(),
            texture: [0; 2],
            colour: colour.into(),
            normal: (normal * 127.0).round().as_i8vec3().into(),
        },
        texture: (texels * f32::from(STEPS_PER_TEXEL)).round().as_ivec2(),
    }
}
