//! Writes a game of the original's size, or of a part of it, for tests and benchmarks.
//!
//! While A is tapped it goes round its maps for ever, talks and fights on the way, and so runs every
//! overlay, each of which logs its kind and name.

mod art;
mod code;
mod music;
mod plot;
mod scene;
pub(crate) mod scripts;
mod size;
mod words;

use std::path::{Path, PathBuf};

use anyhow::Result;
use diorama_formats::overlay::Kind::{self, Actor, Map, Partner, Stage};
use fastrand::Rng;

use crate::engine_root;
use crate::game::files::update;
use crate::input::Replay;
use scripts::Writer;
use size::{OVERLAYS, Size};

/// The most that the tour spends on a map, on a fight, and on each of its enemies.
const TICKS: [(Kind, usize); 3] = [(Map, 50), (Stage, 450), (Actor, 50)];
/// From one press of A to the next.
const TAP_TICKS: usize = 4;

/// A game that has been written.
pub struct Generated {
    /// Where it is.
    pub folder: PathBuf,
    /// What each of its overlays logs.
    pub labels: Vec<String>,
    /// How many random scripts it has.
    pub scripts: usize,
    /// Enough for one round. Its file `round.input` has the same.
    pub replay: Replay,
}

/// Writes the game that has `percent` of the original's size, always the same, under the engine's
/// `target/generated`. Files that are right already are left alone.
pub fn generate(percent: usize) -> Result<Generated> {
    let size = Size(percent);
    let folder = engine_root().join(format!("target/generated/{percent}"));
    write_settings(&folder, &size.name(Map, 0))?;
    write_assets(&folder.join("assets"), size)?;
    update(&folder.join("src/lib.rs"), code::library(size)?)?;

    let mut writer = Writer::new(size.natives());
    let mut files = Vec::new();
    for (kind, _, scripts, natives) in OVERLAYS {
        for index in 0..size.count(kind) {
            let scripts = (writer.rng).usize(scripts / 2..=scripts + scripts.div_ceil(2));
            let plot = plot::of(size, kind, index)?;
            files.push((kind, size.name(kind, index), scripts, natives, plot));
        }
    }
    for fighter in 0..=size.count(Partner) {
        let (name, plot) = (plot::ally_name(fighter), plot::ally(size, fighter));
        files.push((Actor, name, 10, 2, plot));
    }
    let mut labels = Vec::new();
    for (kind, name, scripts, natives, plot) in files {
        let label = format!("{} {name}", kind.word());
        let file = code::File {
            kind,
            label: &label,
            scripts,
            natives,
            plot,
        };
        let source = format!("src/{}/{name}.rs", kind.folder());
        update(&folder.join(source), file.write(&mut writer)?)?;
        labels.push(label);
    }

    let ticks: usize = TICKS
        .iter()
        .map(|&(kind, each)| each * size.count(kind))
        .sum();
    let taps = (0..ticks).step_by(TAP_TICKS);
    let input = folder.join("round.input");
    let taps = taps.map(|tick| format!("{tick} A\n{}\n", tick + 1));
    update(&input, String::from_iter(taps))?;
    Ok(Generated {
        folder,
        labels,
        scripts: writer.sizes.len(),
        replay: Replay::read(&input)?,
    })
}

fn write_settings(folder: &Path, start: &str) -> Result<()> {
    let settings = format!(
        "title = \"Generated\"\nstart = {start:?}\nfirst_screen = \"none\"\nplayer.sprite = \"sprite0\"\n"
    );
    update(&folder.join(crate::game::MANIFEST), settings)?;
    let manifest = format!(
        "[package]\nname = \"generated\"\nedition = \"2024\"\n\n\
         [dependencies]\ndiorama.path = {:?}\n\n[workspace]\n",
        engine_root()
    );
    update(&folder.join("Cargo.toml"), manifest).map(drop)
}

fn write_assets(folder: &Path, size: Size) -> Result<()> {
    let rng = &mut Rng::with_seed(2);
    let write = |file: String, bytes: &[u8]| update(&folder.join(file), bytes);
    for (kind, is_map) in [(Map, true), (Stage, false)] {
        for name in (0..size.count(kind)).map(|index| size.name(kind, index)) {
            let file = format!("{}/{name}.glb", kind.folder());
            write(file, &scene::glb(rng, is_map))?;
        }
    }
    for index in 0..size.sprites() {
        let (drawing, keys) = art::sprite(rng);
        write(format!("sprites/sprite{index}.svg"), drawing.as_bytes())?;
        write(format!("sprites/sprite{index}.toml"), keys.as_bytes())?;
    }
    for index in 0..size.items() {
        write(format!("images/item{index}.svg"), art::icon(rng).as_bytes())?;
    }
    for index in 0..size.songs() {
        write(format!("music/song{index}.mid"), &music::song(rng)?)?;
    }
    for (name, text) in words::files(size, rng)? {
        write(format!("messages/{name}.txt"), text.as_bytes())?;
    }
    Ok(())
}
