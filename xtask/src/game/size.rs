//! The `size` command, and the check that a game fits the console's memory.

use std::cmp::Reverse;
use std::fmt::{self, Display, Write as _};
use std::io::Write as _;
use std::path::Path;

use anyhow::{Result, ensure};
use diorama_engine::Tables;
use diorama_formats::overlay::{Kind, PAGE, POOL_PAGES};
use diorama_formats::rom::{Directory, ENGINE_MEMORY, SOUND_MEMORY};

use super::build::Linked;
use super::cast::Casts;
use super::payload::{Packed, Payload};
use super::{Game, Start};
use crate::console::{Memory, Profile};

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
    writeln!(out, "RAM\n{}", linked.ram()?)?;
    let casts = Casts::find(&game);
    for kind in [Kind::Map, Kind::Battle] {
        write!(out, "{}", worst_cases(&game, &linked, &casts, kind)?)?;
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
    let rom = linked.pack(&game.header)?.bytes.len();
    for (name, bytes) in [
        ("boot code, core, directory, symbols", rom - stored_in_all),
        ("in all", rom),
    ] {
        writeln!(out, "  {name:<39}{:>9.1}", kibibytes(bytes))?;
    }
    Ok(())
}

/// A table with a row for each map, or each battle.
fn worst_cases(game: &Game, linked: &Linked, casts: &Casts, kind: Kind) -> Result<String> {
    let scenes = game.overlays.iter().enumerate();
    let scenes: Vec<_> = scenes.filter(|(_, scene)| scene.kind == kind).collect();
    if scenes.is_empty() {
        return Ok(String::new());
    }
    let code = |index: usize| linked.program.overlays[index].bytes.len();
    let stages = (0..game.overlays.len()).filter(|&index| game.overlays[index].kind == Kind::Stage);
    let stages = stages.zip(&game.assets.stages);
    let stage = stages
        .map(|(index, set)| code(index) + set.memory())
        .max()
        .unwrap_or(0);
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

/// What a game does with the console's memory. It displays as a line for each region, and for each
/// part of the heap.
pub(super) struct Ram<'a> {
    regions: Memory,
    /// The game frees none of these.
    heap: [(&'static str, usize); 5],
    files: &'a [Packed],
}

impl<'a> Ram<'a> {
    pub fn new(regions: Memory, payload: &'a Payload, tables: &Tables) -> Result<Self> {
        let directory = Directory::read(&payload.bytes)?;
        Ok(Self {
            regions,
            heap: [
                ("engine", ENGINE_MEMORY + tables.extra_memory()),
                ("map assets", directory.map_memory()),
                ("cache of parts", tables.cache_memory()),
                ("sound", SOUND_MEMORY),
                ("directory", Directory::length(&payload.bytes)?),
            ],
            files: &payload.files,
        })
    }

    /// Fails unless the heap has room. The link has checked the other regions.
    pub fn check(&self) -> Result<()> {
        let excess = self.heap_used().saturating_sub(self.regions.heap as usize);
        let maps = self.files.iter().filter(|file| file.kind == "map");
        ensure!(
            excess == 0,
            "the game needs {} KiB more than the console's 4 MiB:\n{self}\
             the largest maps are {}\n\
             help: make those smaller, or have fewer statics and smaller `[tables]`, which take their room from the heap",
            excess.div_ceil(1024),
            largest(maps.map(|file| (file.name.clone(), file.length)))
        );
        Ok(())
    }

    fn heap_used(&self) -> usize {
        self.heap.iter().map(|(_, bytes)| bytes).sum()
    }
}

impl Display for Ram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, which holds:", self.regions)?;
        let free = (self.regions.heap as usize).saturating_sub(self.heap_used());
        let mut parts = self.heap.into_iter().chain([("free", free)]);
        parts
            .try_for_each(|(name, bytes)| writeln!(f, "{name:>15} {:>5} KiB", bytes.div_ceil(1024)))
    }
}

/// The few of `things` that have most bytes, for an error.
fn largest(things: impl Iterator<Item = (String, usize)>) -> String {
    let mut things = Vec::from_iter(things);
    things.sort_by_key(|&(_, bytes)| Reverse(bytes));
    let named = things.iter().take(NAMED);
    let named = named.map(|(name, bytes)| format!("{name} ({} KiB)", bytes.div_ceil(1024)));
    Vec::from_iter(named).join(", ")
}

fn label(file: &Packed) -> String {
    format!("{} {}", file.kind, file.name)
}

fn kibibytes(bytes: usize) -> f64 {
    bytes as f64 / 1024.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::Usage;

    #[test]
    fn a_heap_that_is_too_small_is_refused_with_the_largest_maps() -> Result<()> {
        let game = Game::open(&crate::hamlet(), &Start::default())?;
        let payload = super::super::payload::write(&game, &game.start, &[])?;
        let unused = Usage { used: 0, budget: 0 };
        let regions = Memory {
            core: unused,
            statics: unused,
            overlays: [unused; _],
            heap: 0,
        };
        let mut ram = Ram::new(regions, &payload, &game.tables)?;
        ram.regions.heap = ram.heap_used().try_into()?;
        ram.check()?;
        ram.regions.heap -= 1;
        let error = ram.check().unwrap_err().to_string();
        assert!(error.starts_with("the game needs 1 KiB more"), "{error}");
        assert!(error.contains("maps are village_green ("), "{error}");
        Ok(())
    }
}
