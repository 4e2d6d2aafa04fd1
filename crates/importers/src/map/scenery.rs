//! Writes a map's [scenery](diorama_formats::scenery).

use std::collections::BTreeSet;

use diorama_formats::Table;
use diorama_formats::layout::float;
use diorama_formats::mesh::{CUBE_STEPS, STEPS_PER_TEXEL, Vertex};
use diorama_formats::models::NONE;
use diorama_formats::rdp::{self, Source, mode, op};
use diorama_formats::scenery::{self, Header, Material, PALETTE_ADDRESS, Part, TEXTURE_ADDRESS};
use diorama_formats::tmem;
use glam::Vec3;
use zerocopy::IntoBytes;
use zerocopy::big_endian::U64;

use super::cluster::{self, Cluster, Loose, Rules, Triangle};
use super::paint::{self, MAX_FACES, Patch};
use super::surface::Surface;
use super::turn::Turn;
use crate::error::{Problem, Result};
use crate::layout::bounds;
use crate::report::Report;
use crate::scene::{Alpha, Corner, Layer};
use crate::texels::load_palette;
use crate::writer::{Writer, append};

/// The space that vertex positions count in.
struct Cube {
    origin: Vec3,
    side: f32,
}

/// What the triangles of a part share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Owner {
    layer: Layer,
    surface: usize,
    model: usize,
    name: Option<usize>,
}

impl Owner {
    /// What its material depends on: the surface, and whether it has depth.
    fn kind(self) -> (usize, bool) {
        (self.surface, self.layer == Layer::Middle)
    }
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
    let [back, middle, front] = [
        painted(surfaces, Layer::Back, &cube)?,
        with_depth(surfaces, &cube),
        painted(surfaces, Layer::Front, &cube)?,
    ];
    let pieces = Vec::from_iter(back.iter().chain(&middle).chain(&front));
    let (mut materials, mut commands) = (Vec::new(), Vec::new());
    let kinds = BTreeSet::from_iter(pieces.iter().map(|it| it.0.kind()));
    for &(index, has_depth) in &kinds {
        let surface = &surfaces[index];
        let (words, veiled) = material_commands(surface, has_depth, &mut writer);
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
    }
    let commands = write_commands(commands, &materials, &mut writer);
    let (mut parts, mut clusters) = (Vec::new(), Vec::new());
    let runs = pieces.chunk_by(|a, b| a.0 == b.0);
    for run in runs.clone() {
        let owner @ Owner { model, name, .. } = run[0].0;
        let material = kinds.range(..owner.kind()).count();
        let records = run.iter().map(|(_, cluster)| {
            scenery::Cluster::pack(&cluster.vertices, &cluster.triangles, |bytes| {
                writer.block(&bytes)
            })
        });
        let places = run.iter().flat_map(|it| &it.1.vertices);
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
    let triangles: usize = pieces.iter().map(|it| it.1.triangles.len()).sum();
    let vertices: usize = pieces.iter().map(|it| it.1.vertices.len()).sum();
    report.facts.push(format!(
        "drawn: {triangles} triangles and {vertices} vertices; clusters: {}; materials: {}",
        clusters.len(),
        materials.len(),
    ));
    let count = |layer| runs.clone().filter(|run| run[0].0.layer == layer).count();
    let mut earlier = vec![(); count(Layer::Back)];
    let header = Header {
        middle: append("parts", &mut earlier, vec![(); count(Layer::Middle)])?,
        origin: cube.origin.to_array().map(float),
        side: float(cube.side),
        parts: writer.table(&parts),
        clusters: writer.table(&clusters),
        materials: writer.table(&materials),
        commands,
    };
    Ok((writer.finish(&header), cuts))
}

/// Makes each address count from its material's first command, and no longer from the asset.
fn write_commands(
    mut commands: Vec<U64>,
    materials: &[Material],
    writer: &mut Writer<Header>,
) -> Table<U64> {
    for run in materials.iter().map(|it| it.commands) {
        let first = usize::from(run.first);
        let start = (writer.end() + first * size_of::<U64>()) as u32;
        let bytes = commands[first..][..run.count.into()].as_mut_bytes();
        for place in [TEXTURE_ADDRESS, PALETTE_ADDRESS] {
            if let Some(address) = bytes.get_mut(place..).and_then(|it| it.first_chunk_mut()) {
                *address = u32::from_be_bytes(*address)
                    .wrapping_sub(start)
                    .to_be_bytes();
            }
        }
    }
    writer.table(&commands)
}

/// Its [commands](Material::commands), and [those that veil it](Material::veiled).
fn material_commands(
    surface: &Surface,
    has_depth: bool,
    writer: &mut Writer<Header>,
) -> (Vec<u64>, [u64; 3]) {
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
        loads.extend(texture.texels.load(writer, texture.wrap));
        if let Some(palette) = &texture.palette {
            modes |= mode::PALETTE;
            loads.extend(load_palette(palette, writer));
        }
    }
    let colour = texture.map_or(Source::Shade, |_| Source::ShadedTexel);
    let depth = mode::TEST_DEPTH | mode::WRITE_DEPTH;
    let unwanted = if has_depth { 0 } else { depth };
    let state = |modes: u64, colour, alpha| {
        [
            rdp::SYNC_PIPE,
            rdp::command(op::SET_OTHER_MODES, modes & !unwanted),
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

/// The clusters of the middle layer, each in its [`Turn`].
fn with_depth(surfaces: &[Surface], cube: &Cube) -> Vec<(Owner, Cluster)> {
    let mut triangles = triangles(surfaces, Layer::Middle, cube);
    triangles.sort_by_key(|it| it.0);
    let mut pieces = cut(surfaces, &triangles);
    pieces.sort_by_cached_key(|(owner, cluster)| {
        let alpha = surfaces[owner.surface].style.alpha;
        Turn::of(cluster, alpha, cube.side / CUBE_STEPS)
    });
    pieces
}

/// The clusters of a layer that has no depth, from far to near.
fn painted(surfaces: &[Surface], layer: Layer, cube: &Cube) -> Result<Vec<(Owner, Cluster)>> {
    let triangles = triangles(surfaces, layer, cube);
    if triangles.len() > MAX_FACES {
        return Err(Problem::new(
            format!("its back or front layer has more than {MAX_FACES} triangles"),
            "take the property `layer` off objects that are small or detailed",
        ));
    }
    let patches = Vec::from_iter(triangles.iter().map(|(owner, triangle)| {
        let two_sided = surfaces[owner.surface].style.two_sided;
        Patch::new(triangle.positions, two_sided, owner.surface, owner.model)
    }));
    let order = paint::order(&patches).into_iter();
    Ok(cut(
        surfaces,
        &Vec::from_iter(order.map(|it| triangles[it])),
    ))
}

/// Those of `layer` that keep some size in the cube.
fn triangles(surfaces: &[Surface], layer: Layer, cube: &Cube) -> Vec<(Owner, Triangle)> {
    let mut triangles = Vec::new();
    for (index, surface) in surfaces.iter().enumerate() {
        for face in surface.faces.iter().filter(|it| it.layer == layer) {
            let vertices = face.corners.map(|corner| quantise(&corner, surface, cube));
            let [a, b, c] = vertices.map(|loose| loose.vertex.position);
            let owner = Owner {
                layer,
                surface: index,
                model: face.model,
                name: face.material,
            };
            let triangle = Triangle {
                vertices,
                positions: face.corners.map(|corner| corner.position),
            };
            triangles.extend((a != b && b != c && c != a).then_some((owner, triangle)));
        }
    }
    triangles
}

/// Cuts each run of `triangles` that has one owner.
fn cut(surfaces: &[Surface], triangles: &[(Owner, Triangle)]) -> Vec<(Owner, Cluster)> {
    let runs = triangles.chunk_by(|a, b| a.0 == b.0);
    let pieces = runs.flat_map(|run| {
        let owner = run[0].0;
        let surface = &surfaces[owner.surface];
        let rules = Rules {
            ordered: surface.style.alpha == Alpha::Translucent || owner.layer != Layer::Middle,
            periods: surface.periods(),
            max_span: surface.max_span(),
        };
        let mesh = Vec::from_iter(run.iter().map(|it| it.1));
        (cluster::cut(&mesh, rules).into_iter()).map(move |cluster| (owner, cluster))
    });
    pieces.collect()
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
