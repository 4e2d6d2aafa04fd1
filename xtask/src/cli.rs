//! The command line: its commands, the choice of game, and how a failure is shown.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};

use crate::engine;
use crate::game::MANIFEST;

/// Builds, runs and tests paper-cut-out RPGs for the Nintendo 64.
#[derive(Parser)]
#[command(name = "diorama", version)]
struct Cli {
    /// The game's folder [default: the game in the current folder, else the sample]
    #[arg(long, global = true, value_name = "DIR")]
    game: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Makes a game that runs at once, or adds a map, NPC, enemy, item or partner to one
    New(crate::game::new::Args),
    /// Makes the game's ROM, and prints its size and memory use
    Build(crate::game::build::Args),
    /// Makes a folder to publish: the ROM, its checksum and the licence notices
    Release(crate::release::Args),
    /// Builds the game and plays it in ares
    Run(crate::run::Args),
    /// Plays the game, and shows each edit in it at the same place and with the same flags
    Watch(crate::watch::Args),
    /// Plays the game under a debugger for its scripts, or under GDB
    Debug(crate::debug::Args),
    /// Plays the game on this computer, without picture or sound
    Sim(crate::game::sim::Args),
    /// Shows the RAM of each region, map and battle, and the ROM of each asset
    Size(crate::game::size::Args),
    /// Shows what each frame of a replay costs the CPU, the RSP and the RDP
    Profile(crate::profile::Args),
    /// Measures emulated cycles, and shows them beside baselines and targets
    Bench(crate::bench::Args),
    /// Shows the bytecode of the game's scripts, or runs a file of classic commands
    #[command(subcommand)]
    Evt(crate::evt::Command),
    /// Converts one asset, and says what it became and costs
    Import(crate::import::Args),
    /// Writes the stock instruments as a SoundFont, to compose with
    Soundfont(crate::soundfont::Args),
    /// Decodes a log that a flashcart has sent over USB
    Log(crate::log::Args),
    /// Builds the game, sends it to a flashcart over USB, and shows its log
    Flash(crate::flash::Args),
    /// Checks what a build and a run need, and says how to mend it
    Doctor,
    /// Checks formatting and lints, then runs the host and emulator tests
    Test(crate::test::Args),
}

impl Cli {
    fn run(self) -> Result<()> {
        engine::unpack()?;
        let game = || game_folder(self.game.as_deref());
        match self.command {
            Command::Build(args) => crate::game::build::run(&game()?, &args),
            Command::Release(args) => crate::release::run(&game()?, &args),
            Command::Run(args) => crate::run::run(&game()?, args),
            Command::Watch(args) => crate::watch::run(&game()?, args),
            Command::Debug(args) => crate::debug::run(&game()?, args),
            Command::Sim(args) => crate::game::sim::run(&game()?, &args),
            Command::Size(args) => crate::game::size::run(&game()?, &args),
            Command::Profile(args) => crate::profile::run(&game()?, &args),
            Command::Bench(args) => {
                engine::require_checkout("`bench`")?;
                crate::bench::run(&game()?, &args)
            }
            Command::Evt(command) => crate::evt::run(game, command),
            Command::Import(args) => crate::import::run(&args),
            Command::Soundfont(args) => crate::soundfont::run(&args),
            Command::Log(args) => crate::log::run(&args),
            Command::New(args) => crate::game::new::run(game, args),
            Command::Flash(args) => crate::flash::run(game, args),
            Command::Doctor if self.game.is_some() => crate::doctor::run(Some(game()?)),
            Command::Doctor => crate::doctor::run(game().ok()),
            Command::Test(args) => crate::test::run(&game()?, &args),
        }
    }
}

/// Runs the command that the process's arguments name. Every failure is a message and status 1.
pub fn main() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.run(),
        Err(usage) => {
            // A closed pipe is the reader's choice, and there is nowhere left to report it.
            usage.print().ok();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// The absolute path of the chosen game, else of the one around the current folder, else of the sample.
fn game_folder(chosen: Option<&Path>) -> Result<PathBuf> {
    let is_game = |folder: &Path| folder.join(MANIFEST).is_file();
    if let Some(folder) = chosen {
        ensure!(
            is_game(folder),
            "{} is not a game, as it has no {MANIFEST}\nhelp: give --game the folder that holds that file",
            folder.display()
        );
        return Ok(folder.canonicalize()?);
    }
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let around = here.ancestors().find(|folder| is_game(folder));
    ensure!(
        around.is_some() || !engine::is_installed(),
        "{} is not in a game, as no folder round it has a {MANIFEST}\n\
         help: go to a game's folder, name it with --game, or make one with `diorama new my-game`",
        here.display()
    );
    Ok(around.map_or_else(crate::sample_game, Path::to_owned))
}
