//! Whole maps, through the importer and the renderer that games use.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use diorama_engine::draw::DrawList;
use diorama_importers::import_map;
use diorama_render::render;
use glam::Quat;

use super::{Cost, extra_costs, range};
use crate::bench::{Measurement, Unmeasured};
use crate::preview::{VIEWPOINT, assets, whole_view};
use crate::rig::{Rig, TARGET};

const SCENE: &str = "tiny3d/scene.glb";
/// How far the camera has gone round from the preview's, in degrees. The first gives the figure.
const TURNS: [f32; 4] = [0.0, 90.0, 180.0, 270.0];

pub fn measure(game: &Path) -> Result<Measurement> {
    let samples = env::var_os("DIORAMA_SAMPLES").map(PathBuf::from);
    let file = samples.map(|folder| folder.join(SCENE));
    let file = file.filter(|file| file.is_file()).ok_or_else(|| {
        Unmeasured(format!(
            "DIORAMA_SAMPLES does not name a folder that has {SCENE}"
        ))
    })?;
    let scene = Model::import(&file)?;
    let maps = maps(game)?;

    let costs = scene.costs(&TURNS)?;
    let of_scene = Vec::from_iter(costs.iter().map(|&cost| cost / scene.triangles));
    let each = |map: &Model| Ok(map.costs(&[0.0])?[0] / map.triangles);
    let of_maps = maps.iter().map(each).collect::<Result<Vec<_>>>()?;
    let cycles = |costs: &[Cost]| range(costs.iter().map(|cost| cost.cycles));
    let mut note = format!(
        "{}; the divisor is all {} triangles, of which {} reach the RDP, at {:.1} cycles each; {} from {} sides",
        of_scene[0].dma(),
        scene.triangles,
        costs[0].drawn,
        costs[0].cycles / costs[0].drawn,
        cycles(&of_scene),
        TURNS.len(),
    );
    if !maps.is_empty() {
        note += &format!("; {} for the game's {} maps", cycles(&of_maps), maps.len());
    }
    Ok(Measurement {
        value: of_scene[0].cycles,
        note,
    })
}

/// Imported scenery.
struct Model {
    asset: Vec<u8>,
    triangles: usize,
}

impl Model {
    fn import(file: &Path) -> Result<Self> {
        let map = import_map(file)?;
        let mut facts = map.report.facts.iter();
        let count = facts.find_map(|fact| fact.strip_prefix("drawn: ")?.split_once(' '));
        let (count, _) = count.context("the importer did not count the triangles")?;
        Ok(Self {
            triangles: count.parse()?,
            asset: map.scenery,
        })
    }

    /// What it adds to a picture, from a camera at each of the `turns`.
    fn costs(&self, turns: &[f32]) -> Result<Vec<Cost>> {
        let back = |turn: &f32| Quat::from_rotation_y(turn.to_radians()) * VIEWPOINT;
        let views = turns.iter().map(|turn| whole_view(&self.asset, back(turn)));
        let views = views.collect::<Result<Vec<_>>>()?;
        extra_costs(Rig::new([&*self.asset]), &views, |view, shown, list| {
            let picture = DrawList {
                view: Some(*view),
                ..DrawList::default()
            };
            let scenery = shown.then_some(&*self.asset);
            render(&picture, assets(scenery, &()), TARGET, list)
        })
    }
}

fn maps(game: &Path) -> Result<Vec<Model>> {
    let entries = fs::read_dir(game.join("assets/maps")).into_iter().flatten();
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "glb"));
    files.sort();
    files.iter().map(|file| Model::import(file)).collect()
}
