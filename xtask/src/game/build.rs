//! The `build` command: from a game's folder to a ROM.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use diorama_engine::Tables;

use super::code::Overlay;
use super::launcher::PRIVACY_NOTE;
use super::payload::Payload;
use super::size::Ram;
use super::state::Glossary;
use super::{Game, Report, Start, payload};
use crate::console::{self, Header, Profile, Program, Rom};
use crate::input::Replay;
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
    let linked = game.link(Profile::dev_if(args.dev))?;
    let rom = linked.pack(&game.header)?;
    let path = args.out.clone().unwrap_or_else(|| game.rom_path());
    rom.write(&path)?;
    let (path, size, memory) = (path.display(), rom.bytes.len() / 1024, linked.ram()?);
    Ok(write!(std::io::stdout(), "{path}: {size} KiB\n{memory}")?)
}

/// All that goes in a game's ROM.
pub(crate) struct Linked {
    /// Its overlays are in the order of their indices.
    pub program: Program,
    pub payload: Payload,
    /// What the compiler gave.
    pub object: Vec<u8>,
    /// The rows of the menu, in a `--dev` build.
    menu: Option<Vec<u8>>,
    tables: Tables,
}

impl Linked {
    pub(super) fn ram(&self) -> Result<Ram<'_>> {
        Ram::new(self.program.memory, &self.payload, &self.tables)
    }

    /// Makes the ROM, if the game fits the console and the cartridge.
    pub fn pack(&self, header: &Header) -> Result<Rom> {
        self.ram()?.check()?;
        self.pack_with(&self.payload, header)
    }

    /// Follows a change to where `game` starts.
    pub fn start_as(&mut self, game: &Game) -> Result<()> {
        self.payload = payload::write(game, &game.start, &self.program.overlays)?;
        Ok(())
    }

    fn pack_with(&self, payload: &Payload, header: &Header) -> Result<Rom> {
        let mut rom = payload.pack(&self.program, header)?;
        self.menu.iter().try_for_each(|it| rom.add_menu(it))?;
        Ok(rom)
    }
}

/// A game that is compiled once, and can then be started on any map.
pub struct Compiled {
    /// Its files.
    pub game: Game,
    linked: Linked,
}

impl Compiled {
    /// Compiles the game in `folder`, and checks that it fits the console.
    pub fn new(folder: &Path, profile: Profile) -> Result<Self> {
        let game = Game::open(folder, &Start::default())?;
        let linked = game.link(profile)?;
        linked.ram()?.check()?;
        Ok(Self { game, linked })
    }

    /// The ROM that has this `start`.
    pub fn rom(&self, start: &Start) -> Result<Rom> {
        self.linked
            .pack_with(&self.payload(start)?, &self.game.header)
    }

    /// Plays `ticks` of `replay` from there on the host.
    pub fn simulate(&self, start: &Start, ticks: u32, replay: &Replay) -> Result<Report> {
        let payload = self.payload(start)?;
        Ok(self
            .game
            .simulate_from(&payload.bytes, ticks, replay, (&[], None))?
            .0)
    }

    /// The symbol and the address of each function that is always in memory.
    pub(crate) fn core_functions(&self) -> &[(String, u32)] {
        &self.linked.program.core.functions
    }

    fn payload(&self, start: &Start) -> Result<Payload> {
        let start = start.find(&self.game, self.game.start.clone())?;
        payload::write(&self.game, &start, &self.linked.program.overlays)
    }
}

impl Game {
    /// Compiles and links the game, and packs it with its assets.
    pub fn rom(&self, profile: Profile) -> Result<Rom> {
        self.link(profile)?.pack(&self.header)
    }

    pub(crate) fn link(&self, profile: Profile) -> Result<Linked> {
        let object = console::compile(&self.console_launcher()?, profile)
            .map_err(|error| anyhow!("{error:#}\n{PRIVACY_NOTE}"))?;
        let mut program = overlays::link(&object, &self.library.crate_name())?;
        let images = program.overlays.drain(..);
        let mut images: HashMap<_, _> = images.map(|it| ((it.kind, it.name.clone()), it)).collect();
        for Overlay { kind, name, .. } in &self.overlays {
            let (word, name) = (kind.word(), &name.module);
            let image = images.remove(&(Some(*kind), name.clone()));
            let image = image.with_context(|| format!("the program lacks the {word} `{name}`"))?;
            program.overlays.push(image);
        }
        let payload = payload::write(self, &self.start, &program.overlays)?;
        Ok(Linked {
            program,
            payload,
            object,
            menu: (profile == Profile::Dev)
                .then(|| Glossary::new(self, None).menu())
                .transpose()?,
            tables: self.tables,
        })
    }

    /// Where the ROM goes unless another place is chosen.
    pub fn rom_path(&self) -> PathBuf {
        Self::output_path(&self.folder, "z64")
    }

    /// The same for any other kind of file, of the game in `folder`.
    pub(crate) fn output_path(folder: &Path, extension: &str) -> PathBuf {
        let name = folder.file_name().unwrap_or("game".as_ref());
        folder
            .join("target")
            .join(name)
            .with_added_extension(extension)
    }
}
