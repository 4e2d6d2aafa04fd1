//! The tiny programs that use a game's library: one for the console, and two for the host.

use std::env::consts::EXE_SUFFIX;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};
use toml::{Table, toml};

use super::code::Overlay;
use super::crates::crate_of;
use super::{Game, files};
use crate::console::{self, toolchain};

/// Why a game that passes `cargo check` may yet not compile.
pub const PRIVACY_NOTE: &str = "note: if a shared name is private or not found: overlays are compiled apart from the game's library, and see only what is `pub` in it";

const CONSOLE: &str = "diorama-game";

fn header(overlay: &Overlay) -> String {
    format!("{}::{}::HEADER", crate_of(overlay), overlay.path())
}

impl Game {
    /// Writes the crate of the console's program, and gives its manifest.
    pub fn console_launcher(&self) -> Result<PathBuf> {
        self.launcher(
            CONSOLE,
            "\
#![no_std]
#![no_main]

diorama::entry!(main);

fn main() -> ! {
    diorama::play::run(&game::GAME)
}
",
        )
    }

    /// Compiles the simulation, and starts it as `prepare` says.
    pub(super) fn start_simulation(&self, prepare: impl FnOnce(&mut Command)) -> Result<Child> {
        let program = match self.simulation.get() {
            Some(program) => program,
            None => {
                let program = self.compile_simulation()?;
                self.simulation.get_or_init(|| program)
            }
        };
        let mut command = Command::new(program);
        prepare(&mut command);
        command.spawn().context("cannot start the simulation")
    }

    fn compile_simulation(&self) -> Result<PathBuf> {
        let headers: String = (self.overlays.iter())
            .map(|overlay| format!("        &{},\n", header(overlay)))
            .collect();
        self.compile_for_host(
            "diorama-sim",
            &format!(
                "\
fn main() -> std::process::ExitCode {{
    diorama::sim::main(&game::GAME, &[
{headers}    ])
}}
"
            ),
        )
    }

    /// Prints the bytecode of all scripts, or of only the map that the game starts on.
    pub fn list_scripts(&self, of_everything: bool) -> Result<()> {
        let headers: String = (0..)
            .zip(&self.overlays)
            .filter(|&(index, _)| of_everything || index == self.start.place.map().0)
            .map(|(_, overlay)| format!("        &{},\n", header(overlay)))
            .collect();
        let main = format!(
            "\
use diorama::evt::listing::disassemble_reachable;

fn main() {{
    let (mut world, mut battle) = (Vec::new(), Vec::new());
    for header in [
{headers}    ] {{
        header.list_programs(&mut world, &mut battle);
    }}
    let listing = disassemble_reachable(&world) + &disassemble_reachable(&battle);
    // A closed pipe is the reader's choice.
    std::io::Write::write_all(&mut std::io::stdout(), listing.as_bytes()).ok();
}}
"
        );
        let status = Command::new(self.compile_for_host("diorama-list", &main)?)
            .status()
            .context("cannot start the listing")?;
        ensure!(status.success(), "the listing stopped ({status})");
        Ok(())
    }

    fn compile_for_host(&self, name: &str, main: &str) -> Result<PathBuf> {
        let folder = console::compile_for_host(&self.launcher(name, main)?)?;
        let folder = folder.with_context(|| {
            format!(
                "{} does not compile\nhelp: the compiler's messages are above\n{PRIVACY_NOTE}",
                self.folder.display()
            )
        })?;
        Ok(folder.join(self.binary(name) + EXE_SUFFIX))
    }

    /// All games' programs go to one folder, and those for the host run from there.
    fn binary(&self, name: &str) -> String {
        match name {
            CONSOLE => name.into(),
            _ => {
                let mut hash = DefaultHasher::new();
                self.folder.hash(&mut hash);
                format!("{name}-{:x}", hash.finish())
            }
        }
    }

    fn launcher(&self, name: &str, main: &str) -> Result<PathBuf> {
        let mut dependencies = Table::new();
        let crates = self.write_crates()?;
        dependencies.insert("game".into(), self.library.as_dependency());
        for name in &crates {
            let path = format!("../{name}");
            dependencies.insert(name.clone(), toml! { path = path }.into());
        }
        // A crate that nothing names is not linked.
        let crates: String = crates
            .iter()
            .map(|name| format!("use {name} as _;\n"))
            .collect();
        let folder = self.crate_folder(name);
        let manifest = folder.join("Cargo.toml");
        files::update(
            &folder.join("src/main.rs"),
            format!("{main}\nuse game::diorama;\n{crates}"),
        )?;
        let mut is_new = files::update(
            &manifest,
            format!(
                r#"# Generated by every build.
[package]
name = "{name}"
edition = "2024"

[[bin]]
name = "{}"
path = "src/main.rs"

{}
[workspace]
"#,
                self.binary(name),
                toml! { dependencies = dependencies }
            ),
        )?;
        // The launcher takes the versions that the game has locked, or else the engine.
        let locks = [&self.folder, crate::engine_root()].map(|root| root.join("Cargo.lock"));
        if let Some(lock) = locks.iter().find(|lock| lock.exists()) {
            is_new |= files::copy_lock(lock, &folder)?;
        }
        if is_new {
            // The build would list each generated crate as it locked it. If this fails, that says why.
            let mut cargo = toolchain::command("cargo");
            cargo.args(["update", "--workspace", "--quiet", "--manifest-path"]);
            cargo.arg(&manifest).output().ok();
        }
        Ok(manifest)
    }
}
