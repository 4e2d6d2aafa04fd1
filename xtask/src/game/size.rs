//! The `size` command, and the check that a game fits the console's memory.

use std::cmp::Reverse;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;

use anyhow::{Result, ensure};
use diorama_formats::overlay::{Kind, PAGE, POOL_PAGES};
use diorama_formats::rom::{Directory, ENGINE_MEMORY};

use super::build::Linked;
use super::cast::Casts;
use super::payload::Packed;
use super::{Game, Start};
use crate::console::Profile;

/// How many of the largest files an error names.
const NAMED: usize = 5;

/// The arguments of `size`.
#[derive(clap::Args)]
pub struct Args {
    /// Measures the build that `build --dev` makes
    #[arg(long)]
    dev: bool,
}

/// Runs the command.
pub fn run(folder: &Path, args: &Args) -> Result<()> {
    let game = Game::open(folder, &Start::default())?;
    let linked = game.link(Profile::dev_if(args.dev))?;
    let mut out = std::io::stdout().lock();
    writeln!(out, "RAM\n{}", linked.memory()?)?;
    for kind in [Kind::Map, Kind::Battle] {
        write!(out, "{}", worst_cases(&game, &linked, kind)?)?;
    }
    writeln!(
        out,
        "{:<40} {:>9} {:>9}",
        "ROM, in KiB", "stored", "unpacked"
    )?;
    let mut stored_in_all = 0;
    for file in &linked.payload.files {
        let (name, [stored, length]) = (label(file), [file.stored, file.length].map(kibibytes));
        writeln!(out, "  {name:<38} {stored:>9.1} {length:>9.1}")?;
        stored_in_all += file.stored;
    }
    // After the tables, which show what to cut.
    let rom = linked.pack(&game.title)?.bytes.len();
    for (name, bytes) in [
        (
            "boot code, core, directory, line tables",
            rom - stored_in_all,
        ),
        ("in all", rom),
    ] {
        writeln!(out, "  {name:<39}{:>9.1}", kibibytes(bytes))?;
    }
    Ok(())
}

/// A table with a row for each map, or each battle.
fn worst_cases(game: &Game, linked: &Linked, kind: Kind) -> Result<String> {
    let scenes = game.overlays.iter().enumerate();
    let scenes: Vec<_> = scenes.filter(|(_, scene)| scene.kind == kind).collect();
    if scenes.is_empty() {
        return Ok(String::new());
    }
    let casts = Casts::find(game)?;
    let code = |index: usize| linked.program.overlays[index].bytes.len();
    let stages = (0..game.overlays.len()).filter(|&index| game.overlays[index].kind == Kind::Stage);
    let stage = stages.map(code).max().unwrap_or(0);
    let mut out = format!(
        "{:<30} {:>9} {:>9} {:>9}  pool pages of {POOL_PAGES}\n",
        format!("Each {} at worst, in KiB", kind.word()),
        "overlay",
        if kind == Kind::Map { "assets" } else { "stage" },
        "in all",
    );
    for (index, scene) in scenes {
        let beside = game
            .assets
            .maps
            .get(index)
            .map_or(stage, |map| map.memory());
        let cast = casts.of(index).into_iter();
        let pages: usize = cast.map(|member| code(member).div_ceil(PAGE)).sum();
        let all = code(index) + beside + pages * PAGE;
        let [code, beside, all] = [code(index), beside, all].map(kibibytes);
        let warning = if pages > POOL_PAGES {
            ": too many to be loaded at once"
        } else {
            ""
        };
        let name = &scene.name.module;
        writeln!(
            out,
            "  {name:<28} {code:>9.1} {beside:>9.1} {all:>9.1}  {pages}{warning}"
        )?;
    }
    Ok(out + "\n")
}

impl Linked {
    /// What the game puts on the heap. It frees none of it.
    fn heap(&self) -> Result<[(&'static str, usize); 4]> {
        let bytes = &self.payload.bytes;
        let directory = Directory::read(bytes)?;
        let sprites = directory.sprites.iter().map(|sprite| sprite.room()).sum();
        Ok([
            ("engine", ENGINE_MEMORY),
            ("map assets", directory.map_memory()),
            ("sprites", sprites),
            ("directory", Directory::length(bytes)?),
        ])
    }

    /// A line for each region of memory, and for each part of the heap.
    pub(super) fn memory(&self) -> Result<String> {
        let (memory, heap) = (self.program.memory, self.heap()?);
        let mut out = format!("{memory}, which holds:\n");
        let used: usize = heap.iter().map(|(_, bytes)| bytes).sum();
        let free = (memory.heap as usize).saturating_sub(used);
        for (name, bytes) in heap.into_iter().chain([("free", free)]) {
            writeln!(out, "{name:>15} {:>5} KiB", bytes.div_ceil(1024))?;
        }
        Ok(out)
    }

    /// Fails unless the heap has room for the game. The link has checked the other regions.
    pub(super) fn check_memory(&self) -> Result<()> {
        let used: usize = self.heap()?.iter().map(|(_, bytes)| bytes).sum();
        let excess = used.saturating_sub(self.program.memory.heap as usize);
        let files = self.payload.files.iter();
        let mut assets: Vec<_> = files
            .filter(|file| ["map", "sprite"].contains(&file.kind))
            .collect();
        assets.sort_by_key(|file| Reverse(file.length));
        let largest = assets.iter().take(NAMED);
        let largest =
            largest.map(|file| format!("{} ({} KiB)", label(file), file.length.div_ceil(1024)));
        ensure!(
            excess == 0,
            "the game needs {} KiB more than the console's 4 MiB:\n{}\
             the largest assets are {}\n\
             help: make those smaller, or use fewer statics, which take their room from the heap",
            excess.div_ceil(1024),
            self.memory()?,
            Vec::from_iter(largest).join(", ")
        );
        Ok(())
    }
}

fn label(file: &Packed) -> String {
    format!("{} {}", file.kind, file.name)
}

fn kibibytes(bytes: usize) -> f64 {
    bytes as f64 / 1024.0
}
