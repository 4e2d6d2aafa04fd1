//! Writes a game of the original's size, or of a part of it, for tests and benchmarks.
//!
//! It needs no input: it goes round its maps for ever, and on the way runs every overlay, each of
//! which logs its kind and name.

mod code;
mod scene;
pub(crate) mod scripts;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use diorama_formats::overlay::Kind::{self, Actor, Battle, Effect, Entity, Map, Partner, Stage};

use crate::game::files::update;
use crate::{engine_root, hamlet};
use scripts::Writer;

/// For each kind at full size: its files, and the mean number of scripts and of natives in one.
const FULL_SIZE: [(Kind, usize, usize, usize); 7] = [
    (Map, 420, 14, 3),
    (Battle, 40, 5, 1),
    (Stage, 60, 2, 1),
    (Partner, 8, 25, 10),
    (Actor, 200, 10, 2),
    (Effect, 127, 3, 6),
    (Entity, 60, 4, 3),
];
const AREAS: usize = 28;

/// A game that has been written.
pub struct Generated {
    /// Where it is.
    pub folder: PathBuf,
    /// What each of its overlays logs.
    pub labels: Vec<String>,
    /// How many random scripts it has.
    pub scripts: usize,
    /// Enough for one round.
    pub ticks: u32,
}

/// Writes the game that has `percent` of the original's size, always the same, under the engine's
/// `target/generated`. Files that are right already are left alone.
pub fn generate(percent: usize) -> Result<Generated> {
    let size = Size(percent);
    let folder = engine_root().join(format!("target/generated/{percent}"));
    let mut writer = Writer::new();
    let mut labels = Vec::new();
    write_settings(&folder, &size.name(Map, 0))?;
    update(&folder.join("src/lib.rs"), code::library(size.areas())?)?;
    for (kind, _, scripts, natives) in FULL_SIZE {
        for index in 0..size.count(kind) {
            let name = size.name(kind, index);
            let label = format!("{} {name}", kind.word());
            let file = code::File {
                kind,
                label: &label,
                scripts: writer
                    .rng
                    .usize(scripts / 2..=scripts + scripts.div_ceil(2)),
                natives,
                plot: &size.plot(kind, index)?,
            };
            let source = format!("src/{}/{name}.rs", kind.folder());
            update(&folder.join(source), file.write(&mut writer)?)?;
            if kind == Map {
                let scene = format!("assets/maps/{name}.glb");
                update(&folder.join(scene), scene::glb(&mut writer.rng))?;
            }
            labels.push(label);
        }
    }
    Ok(Generated {
        folder,
        labels,
        scripts: writer.sizes.len(),
        ticks: (80 * size.count(Map) + 200 * size.count(Stage)).try_into()?,
    })
}

fn write_settings(folder: &Path, start: &str) -> Result<()> {
    let settings = format!(
        "title = \"Generated\"\nstart = {start:?}\nfirst_screen = \"none\"\nplayer.sprite = \"pip\"\n"
    );
    update(&folder.join(crate::game::MANIFEST), settings)?;
    let manifest = format!(
        "[package]\nname = \"generated\"\nedition = \"2024\"\n\n\
         [dependencies]\ndiorama.path = {:?}\n\n[workspace]\n",
        engine_root()
    );
    update(&folder.join("Cargo.toml"), manifest)?;
    for file in ["assets/sprites/pip.svg", "assets/sprites/pip.toml"] {
        update(&folder.join(file), fs::read(hamlet().join(file))?)?;
    }
    Ok(())
}

/// In hundredths of the original.
struct Size(usize);

impl Size {
    fn count(&self, kind: Kind) -> usize {
        let row = FULL_SIZE.iter().find(|row| row.0 == kind);
        // Even the smallest game replaces each kind, and has two actors in a battle.
        let least = if kind == Actor { 4 } else { 2 };
        row.map_or(0, |row| (row.1 * self.0).div_ceil(100).max(least))
    }

    fn areas(&self) -> usize {
        (AREAS * self.0).div_ceil(100).max(2)
    }

    fn area(&self, map: usize) -> usize {
        map * self.areas() / self.count(Map)
    }

    fn name(&self, kind: Kind, index: usize) -> String {
        match kind {
            Map => format!("area{}_{index}", self.area(index)),
            _ => format!("{}{index}", kind.word()),
        }
    }

    fn constant(&self, kind: Kind, index: usize) -> String {
        format!("{}::{}", kind.word(), self.name(kind, index).to_uppercase())
    }

    /// The overlays of `kind` that fall to one of the kind `user`, when they are dealt out evenly.
    fn share(&self, kind: Kind, user: Kind, index: usize) -> impl Iterator<Item = usize> {
        let (count, users) = (self.count(kind), self.count(user));
        (0..count).filter(move |item| item * users / count == index)
    }

    /// What an overlay's `main` does to move the game on.
    fn plot(&self, kind: Kind, index: usize) -> Result<String> {
        let mut out = String::new();
        match kind {
            Map => return self.tour(index),
            Battle => {
                for actor in self.share(Actor, Battle, index) {
                    writeln!(out, "add_actor({});", self.constant(Actor, actor))?;
                }
                let effect = self.constant(Effect, index % self.count(Effect));
                writeln!(out, "play_effect({effect}, 0.0, 20.0, 0.0, 0.5);")?;
                out += "wait(20.ticks());\n";
            }
            Actor => {
                let battle = index * self.count(Battle) / self.count(Actor);
                let leader = self.share(Actor, Battle, battle).next().unwrap_or(index);
                let leader = self.name(Actor, leader);
                writeln!(out, "tally(actor::{leader}::taunt({index}).await);")?;
                out += "wait(60.secs());\n";
            }
            Effect => {}
            Stage | Partner | Entity | Kind::Screen => out += "wait(60.secs());\n",
        }
        Ok(out)
    }

    fn tour(&self, map: usize) -> Result<String> {
        let (area, card) = (self.area(map), map % scene::CARDS);
        let mut out = format!("spawn crate::area{area}::bob(model::CARD{card});\n");
        for (kind, native, rest) in [
            (Partner, "set_partner", ""),
            (Entity, "start_entity", ""),
            (Effect, "play_effect", ", 0.0, 20.0, 0.0, 1.5"),
        ] {
            for index in self.share(kind, Map, map) {
                writeln!(out, "{native}({}{rest});", self.constant(kind, index))?;
            }
        }
        for stage in self.share(Stage, Map, map) {
            let battle = self.constant(Battle, stage % self.count(Battle));
            let stage = self.constant(Stage, stage);
            writeln!(out, "visit_stage({battle}, {stage});")?;
        }
        let next = self.name(Map, (map + 1) % self.count(Map));
        Ok(out + &format!("go_to_map(to::{next}::START);\n"))
    }
}
