//! Imports a map: fits a [scene](crate::scene) to the console.
//!
//! Faces are sorted into [surfaces](surface) whose textures fit TMEM, [simplified](simplify) if
//! they pass the [budget], [subdivided](subdivide) until
//! their texture coordinates fit the RDP, cut into [clusters](cluster), and [written](scenery).

mod atlas;
mod budget;
mod cluster;
mod marks;
mod paint;
mod pans;
mod scenery;
mod simplify;
mod subdivide;
mod surface;
mod texture;
mod turn;

use std::path::Path;

use crate::error::{Error, Result};
use crate::names::{Name, identify, tell_apart};
use crate::report::{Report, kibibytes};
use crate::scene::Scene;
use crate::{gltf, layout};

/// A map, ready for the ROM. Each list of names is in the order of its table.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Map {
    /// Its [scenery](diorama_formats::scenery).
    #[serde(with = "serde_bytes")]
    pub scenery: Vec<u8>,
    /// Where each texture of the scenery begins, and where the last ends.
    pub cuts: Vec<usize>,
    /// Its [layout](diorama_formats::layout).
    #[serde(with = "serde_bytes")]
    pub layout: Vec<u8>,
    /// Its models and groups.
    pub models: Vec<Name>,
    /// Its materials whose textures can pan.
    pub materials: Vec<Name>,
    /// Its animations.
    pub clips: Vec<Name>,
    /// Its colliders and triggers.
    pub colliders: Vec<Name>,
    /// Its entries.
    pub entries: Vec<Name>,
    /// Its points.
    pub points: Vec<Name>,
    /// Its NPCs.
    pub npcs: Vec<Name>,
    /// Its paths.
    pub paths: Vec<Name>,
    /// Its territories.
    pub territories: Vec<Name>,
    /// Its zones, which follow its colliders in one table.
    pub zones: Vec<Name>,
    /// What became of it.
    pub report: Report,
}

/// Imports a `.glb` or `.gltf` file. One in a folder `maps` or `stages` can use the PNGs of `../textures` by name.
pub fn import_map(file: &Path) -> Result<Map, Error> {
    import_marked_map(file, &file.with_extension("toml"))
}

/// The same, with the entries, points and NPCs of the TOML file `marks`, if there is one.
pub fn import_marked_map(file: &Path, marks: &Path) -> Result<Map, Error> {
    let mut report = Report::default();
    let mut scene = gltf::read(file, &mut report).map_err(|problem| problem.of(file))?;
    let added = marks::add(marks, &mut scene, &mut report);
    (added.and_then(|()| gltf::check_entries(&scene))).map_err(|problem| problem.of(marks))?;
    fit(scene, report).map_err(|problem| problem.of(file))
}

/// A map with nothing in it.
impl Default for Map {
    fn default() -> Self {
        fit(Scene::default(), Report::default()).expect("nothing is within every limit")
    }
}

fn fit(scene: Scene, mut report: Report) -> Result<Map> {
    let texts = scene.models.iter().map(|it| &it.name);
    let models = tell_apart("models", texts, &mut report);
    let clips = tell_apart("clips", scene.clips.keys(), &mut report);
    report.list("models", &models);
    report.list("clips", &clips);
    let mut list = |kind: &str, texts: Vec<&String>| {
        identify(kind, texts).inspect(|names| report.list(kind, names))
    };
    let colliders = list("colliders", scene.colliders.keys().collect())?;
    let entries = list("entries", scene.entries.keys().collect())?;
    let points = list("points", scene.points.keys().collect())?;
    let npcs = list("NPCs", scene.npcs.keys().collect())?;
    let paths = list("paths", scene.paths.keys().collect())?;
    let territories = list("territories", scene.territories.keys().collect())?;
    let zones = list("zones", scene.zones.keys().collect())?;

    let mut surfaces = surface::fit(scene.faces, &scene.images, &mut report)?;
    let (materials, drifts): (Vec<_>, _) = pans::name_materials(&scene.materials, &mut surfaces)?
        .into_iter()
        .unzip();
    report.list("materials that can pan", &materials);
    let movables = layout::Movables {
        models: pans::mark_models(scene.models, &surfaces)?,
        materials: drifts,
        clips: scene.clips.into_values().collect(),
    };

    let plan = layout::Plan {
        movables,
        colliders: scene.colliders.into_values().collect(),
        zones: scene.zones.into_values().collect(),
        entries: scene.entries.into_values().collect(),
        points: scene.points.into_values().collect(),
        npcs: scene.npcs.into_values().collect(),
        paths: scene.paths.into_values().collect(),
        territories: scene.territories.into_values().collect(),
    };
    let layout = plan.write()?;
    let (scenery, cuts) = budget::write(&mut surfaces, layout.len(), &mut report)?;
    report.facts.push(format!(
        "size: {} of scenery, {} of layout with {} collision triangles",
        kibibytes(&scenery),
        kibibytes(&layout),
        (plan.colliders)
            .iter()
            .map(|shape| shape.triangles.len())
            .sum::<usize>(),
    ));
    Ok(Map {
        scenery,
        cuts,
        layout,
        models,
        materials,
        clips,
        colliders,
        entries,
        points,
        npcs,
        paths,
        territories,
        zones,
        report,
    })
}
