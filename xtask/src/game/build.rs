//! The `build` command: from a game's folder to a ROM.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use diorama_formats::rom::{MAP_MEMORY, SPRITE_MEMORY};

use super::assets::Map;
use super::{Game, Start, payload};
use crate::console::{self, Profile, Rom};
use crate::{output, overlays};

/// The arguments of `build`.
#[derive(clap::Args)]
pub struct Args {
    /// Compiles quickly, with debug assertions and overflow checks
    #[arg(long)]
    dev: bool,
    /// Where to write the ROM [default: target/NAME.z64 in the game's folder]
    #[arg(long, value_name = "ROM")]
    out: Option<PathBuf>,
}

/// Runs the command.
pub fn run(folder: &Path, args: &Args) -> Result<()> {
    output::check(&args.out)?;
    let game = Game::open(folder, &Start::default())?;
    let rom = game.rom(if args.dev {
        Profile::Dev
    } else {
        Profile::Release
    })?;
    let path = args.out.clone().unwrap_or_else(|| game.rom_path());
    rom.write(&path)?;
    let mut out = std::io::stdout().lock();
    writeln!(
        out,
        "{}: {} KiB\n{}, which holds:",
        path.display(),
        rom.bytes.len() / 1024,
        rom.memory
    )?;
    let largest_map = game.assets.maps.iter().map(Map::memory).max().unwrap_or(0);
    for (name, used, budget) in [
        ("map assets", largest_map, MAP_MEMORY),
        ("sprites", game.assets.sprite_memory(), SPRITE_MEMORY),
    ] {
        writeln!(
            out,
            "{name:>13} {:>5} KiB of {}",
            used.div_ceil(1024),
            budget / 1024
        )?;
    }
    Ok(())
}

impl Game {
    /// Compiles and links the game, and packs it with its assets.
    pub fn rom(&self, profile: Profile) -> Result<Rom> {
        let object = console::compile(&self.console_launcher()?, profile)?;
        let program = overlays::link(&object, &self.package_name()?.replace('-', "_"))?;
        let overlays = self.assets.maps.iter().map(|map| {
            let map = &map.name.module;
            let overlay = program.overlays.iter().find(|overlay| overlay.name == *map);
            overlay.with_context(|| format!("the program has no overlay for the map `{map}`"))
        });
        let payload = payload::write(self, &overlays.collect::<Result<Vec<_>>>()?)?;
        payload.pack(&program, &self.title)
    }

    /// Where the ROM goes unless another place is chosen.
    pub fn rom_path(&self) -> PathBuf {
        let mut name = self
            .folder
            .file_name()
            .unwrap_or("game".as_ref())
            .to_owned();
        name.push(".z64");
        self.folder.join("target").join(name)
    }
}
