//! The `evt` command, which lists a game's scripts, or compiles a file of classic commands without rustc.

mod notation;

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Subcommand;
use diorama_engine::evt::listing::disassemble_calling;
use diorama_evt_cases::evt::assemble::{ActsOn, Program};
use diorama_evt_cases::{Harness, Line, log, log_f, seq, store, store_f, until};
use diorama_evt_compiler::Kind::{Float, Other};
use diorama_evt_compiler::{Native, load};
pub use notation::Case;

use crate::game::{Game, Start};

/// What to do.
#[derive(Subcommand)]
pub enum Command {
    /// Runs a file of classic commands at 30 ticks a second, and prints `FRAME VALUE` lines and then `alive N`
    Run {
        /// Scripts and data, in the notation of docs/command-line.md
        file: PathBuf,
    },
    /// Prints the bytecode of such a file
    Dump {
        /// Scripts and data, in the notation of docs/command-line.md
        file: PathBuf,
    },
    /// Compiles the game, and prints the bytecode of its scripts beside their source
    List {
        /// Lists only the scripts that this map leads to
        #[arg(long, value_name = "NAME")]
        map: Option<String>,
    },
}

macro_rules! native {
    ($name:ident($($parameter:ident),*) $(-> $result:ident)?) => {
        Native {
            name: stringify!($name),
            entry: $name::ENTRY,
            parameters: &[$($parameter),*],
            results: &[$($result)?],
        }
    };
}

static NATIVES: [Native<Harness>; 6] = [
    native!(log(Other)),
    native!(log_f(Float)),
    native!(store(Other) -> Other),
    native!(store_f(Float) -> Float),
    native!(until(Other)),
    native!(seq(Other, Other)),
];

pub(crate) fn run(game: impl Fn() -> Result<PathBuf>, command: Command) -> Result<()> {
    match command {
        Command::Run { file } => {
            let case = Case::read(&file)?;
            let programs = compile(&case)?;
            play(case, &programs)
        }
        Command::Dump { file } => dump(&Case::read(&file)?),
        Command::List { map } => {
            let of_every_map = map.is_none();
            Game::open(
                &game()?,
                &Start {
                    map,
                    ..Start::default()
                },
            )?
            .list_scripts(of_every_map)
        }
    }
}

fn dump(case: &Case) -> Result<()> {
    let programs = compile(case)?;
    let natives = Vec::from_iter(NATIVES.iter().map(|it| (it.name, it.entry)));
    let listings = programs
        .iter()
        .map(|(_, program)| case.with_own_names(&disassemble_calling(program, &natives)));
    write!(io::stdout(), "{}", listings.collect::<Vec<_>>().join("\n"))
        .context("cannot write the listing")
}

fn compile(case: &Case) -> Result<Vec<(String, &'static Program<Harness>)>> {
    let tokens = case.source.parse().map_err(|error| anyhow!("{error}"))?;
    load(tokens, &case.file, &NATIVES).map_err(|error| {
        let cause = case.with_own_names(&error.to_string());
        anyhow!("{}:{}: {cause}", case.file, error.span().start().line)
    })
}

fn play(case: Case, programs: &[(String, &'static Program<Harness>)]) -> Result<()> {
    let frames = case.frames.with_context(|| {
        let help = "add a line such as `frames 10`";
        format!("{} does not say how long to run\nhelp: {help}", case.file)
    })?;
    let starts = case.starts.iter().map(|(script, priority, group)| {
        let found = programs.iter().find(|(name, _)| name == script);
        let (_, program) = found.expect("the notation starts nothing but scripts");
        (*program, *priority, *group)
    });
    let starts: Vec<_> = starts.collect();
    let sink = move |kind, line: fmt::Arguments<'_>| {
        let written = match kind {
            Line::Trace => writeln!(io::stdout(), "{line}"),
            _ => writeln!(io::stderr(), "{}", case.with_own_names(&line.to_string())),
        };
        written.map_err(|_| fmt::Error)
    };
    let faults = diorama_evt_cases::run(&starts, frames, Box::new(sink))
        .map_err(|error| anyhow!("{error}"))?;
    ensure!(faults == 0, "a fault stopped {faults} of the scripts");
    Ok(())
}
