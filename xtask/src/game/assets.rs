//! Imports all of a game's assets, and checks that they fit the engine and each other.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use diorama_formats::overlay;
use diorama_importers::{self as importers, Kind, Name, Report, import_marked_map};

use super::audio::Audio;
use super::bundles::Bundles;
use super::cache::Cache;
use super::hud::HudScripts;
use super::images::Images;
use super::manifest::Manifest;
use super::sprites::{self, Sprite};
use super::text::{ITEM_MESSAGES, Text};
use super::{battles, code, files, parallel};

/// Each list is in the order of its names, which is that of its indices. Maps' other geometries follow the maps.
pub struct Assets {
    pub maps: Vec<Map>,
    /// A stage without a glTF file has an empty one.
    pub stages: Vec<Map>,
    pub sprites: Vec<Sprite>,
    pub images: Images,
    pub text: Text,
    pub hud: HudScripts,
    pub audio: Audio,
    pub bundles: Bundles,
    /// Whether the game declares `RULES`, and so has what the engine shows in battles.
    pub has_rules: bool,
}

pub struct Map {
    pub name: Name,
    /// The file of its code.
    pub source: PathBuf,
    pub asset: importers::Map,
    /// What `MAP.NAME.glb`, which is another geometry of `MAP`, is called there.
    pub geometry: Option<Name>,
}

impl Assets {
    pub fn import(game: &Path, manifest: &Manifest, cache: &Cache) -> Result<Self> {
        let mut bundles = Bundles::default();
        let images = Images::import(game, cache, &mut bundles)?;
        let root = code::root_outline(game, cache)?;
        let has_rules = root.declares("RULES");
        let stock = [
            (ITEM_MESSAGES, root.declares_items),
            (battles::MESSAGES, has_rules),
            ("screens", true),
            ("credits", true),
        ];
        let stock = Vec::from_iter(stock.into_iter().filter(|it| it.1).map(|it| it.0));
        let audio = Audio::import(game, manifest, cache)?;
        let assets = Self {
            has_rules,
            maps: import_maps(game, cache)?,
            stages: import_stages(game, cache)?,
            sprites: sprites::import(game, cache, &mut bundles)?,
            text: Text::import(game, &stock, &images, cache, &mut bundles)?,
            hud: HudScripts::import(game, &images, &audio.sounds, &mut bundles)?,
            audio,
            images,
            bundles,
        };
        assets.bundles.check()?;
        Ok(assets)
    }

    /// The assets of the overlay of this `kind` and `name`, if it is a map or a stage.
    pub fn set_of(&self, kind: overlay::Kind, name: &Name) -> Option<&Map> {
        let sets = match kind {
            overlay::Kind::Map => &self.maps,
            overlay::Kind::Stage => &self.stages,
            _ => return None,
        };
        sets.iter().find(|set| set.name.constant == name.constant)
    }
}

impl Map {
    fn import(name: Name, scene: &Path, source: PathBuf, cache: &Cache) -> Result<Self> {
        // It is named after the code, which all of a map's geometries share.
        let marks =
            (scene.with_file_name(source.file_name().unwrap_or_default())).with_extension("toml");
        let read =
            |map: &importers::Map| [&map.report.files[..], std::slice::from_ref(&marks)].concat();
        let asset = cache.get(scene, || Ok(import_marked_map(scene, &marks)?), read)?;
        Ok(Self {
            name,
            source,
            asset,
            geometry: None,
        })
    }

    /// Each of `files` is a name, a scene and its code.
    fn import_all(files: &[(Name, PathBuf, PathBuf)], cache: &Cache) -> Result<Vec<Self>> {
        let maps = parallel::map(files, |(name, scene, source)| {
            Self::import(name.clone(), scene, source.clone(), cache)
        })?;
        for ((_, scene, _), map) in files.iter().zip(&maps) {
            print_notes(scene, &map.asset.report);
        }
        Ok(maps)
    }

    /// The bytes of memory that its assets take.
    pub fn memory(&self) -> usize {
        self.asset.layout.len() + self.asset.scenery.len()
    }
}

/// The index of `wanted`, which is spelt as in the maker's file or as in code.
pub fn find<'a>(
    kind: &str,
    names: impl IntoIterator<Item = &'a Name>,
    wanted: &str,
) -> Result<u16> {
    let names = Vec::from_iter(names);
    let is_wanted =
        |name: &&Name| name.text == wanted || name.constant.eq_ignore_ascii_case(wanted);
    if let Some(index) = names.iter().position(is_wanted) {
        return Ok(index.try_into()?);
    }
    let known: Vec<_> = names
        .iter()
        .map(|name| name.constant.to_ascii_lowercase())
        .collect();
    ensure!(
        !known.is_empty(),
        "there is no {kind} at all\nhelp: add one called {wanted:?}"
    );
    bail!(
        "no {kind} is called {wanted:?}\nhelp: choose one of {}",
        known.join(", ")
    )
}

fn import_maps(game: &Path, cache: &Cache) -> Result<Vec<Map>> {
    let (art, code) = (game.join("assets/maps"), game.join("src/maps"));
    let scenes = files::list(&art, "maps", |file| Kind::of(file) == Some(Kind::Map))?;
    let sources = code::sources(game, overlay::Kind::Map)?;
    let mut sources: std::collections::BTreeMap<_, _> = sources
        .into_iter()
        .map(|(name, file)| (name.constant, file))
        .collect();
    let (scenes, others): (Vec<_>, Vec<_>) = (scenes.iter().cloned()).partition(|(name, _)| {
        let base = name.text.rsplit_once('.').map(|it| it.0);
        sources.contains_key(&name.constant) || scenes.iter().all(|it| Some(&*it.0.text) != base)
    });
    let paired = scenes.into_iter().map(|(name, scene)| {
        let source = sources.remove(&name.constant);
        let source = source.with_context(|| no_code("map", &scene, &code, &name))?;
        Ok((name, scene, source))
    });
    let paired = paired.collect::<Result<Vec<_>>>()?;
    if let Some(source) = sources.values().next() {
        let scene = art
            .join(source.file_name().unwrap_or_default())
            .with_extension("glb");
        bail!(
            "{}: this map has no glTF file\n\
             help: export it as {}, or move code that is not a map out of src/maps",
            source.display(),
            scene.display(),
        );
    }
    let mut maps = Map::import_all(&paired, cache)?;
    for (name, scene) in others {
        maps.push(import_geometry(&maps, name, &scene, cache)?);
    }
    Ok(maps)
}

/// Imports `MAP.NAME.glb` as a map of its own, with the code of `MAP`.
fn import_geometry(maps: &[Map], name: Name, scene: &Path, cache: &Cache) -> Result<Map> {
    let (base, own) = name.text.rsplit_once('.').unwrap_or_default();
    let usual = (maps.iter().filter(|it| it.geometry.is_none())).find(|it| it.name.text == base);
    let usual = usual.with_context(|| format!("{}: `{base}` is no map", scene.display()))?;
    let geometry = Some(Name::new(own));
    let map = Map::import(name, scene, usual.source.clone(), cache)?;
    print_notes(scene, &map.asset.report);
    let entries =
        |map: &Map| Vec::from_iter(map.asset.entries.iter().map(|it| it.constant.clone()));
    ensure!(
        entries(&map) == entries(usual),
        "{}: it has other entries than `{}`, whose geometry it is\nhelp: give it these: {}",
        scene.display(),
        usual.name.text,
        entries(usual).join(", ").to_ascii_lowercase(),
    );
    Ok(Map { geometry, ..map })
}

fn import_stages(game: &Path, cache: &Cache) -> Result<Vec<Map>> {
    let (art, code) = (game.join("assets/stages"), game.join("src/stages"));
    let scenes = files::list(&art, "stages", |file| Kind::of(file) == Some(Kind::Map))?;
    let sources = code::sources(game, overlay::Kind::Stage)?;
    let mut stages = Vec::from_iter(sources.into_iter().map(|(name, source)| Map {
        name,
        source,
        asset: importers::Map::default(),
        geometry: None,
    }));
    let (mut places, mut paired) = (Vec::new(), Vec::new());
    for (name, scene) in scenes {
        let place = (stages.iter()).position(|stage| stage.name.constant == name.constant);
        let place = place.with_context(|| no_code("stage", &scene, &code, &name))?;
        places.push(place);
        paired.push((
            stages[place].name.clone(),
            scene,
            stages[place].source.clone(),
        ));
    }
    for (place, stage) in places.into_iter().zip(Map::import_all(&paired, cache)?) {
        stages[place] = stage;
    }
    Ok(stages)
}

/// The error for a map's or a stage's `scene` that has no file in the folder `code`.
fn no_code(kind: &str, scene: &Path, code: &Path, name: &Name) -> String {
    format!(
        "{}: this {kind} has no code\n\
         help: create {}, holding `use super::*; evt! {{ pub script main() {{}} }}`",
        scene.display(),
        code.join(&name.module).with_extension("rs").display(),
    )
}

pub fn print_notes(file: &Path, report: &Report) {
    for reduction in &report.reductions {
        eprintln!("note: {}: {reduction}", file.display());
    }
}
