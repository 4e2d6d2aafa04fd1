//! The tiny programs that use a game's library: one for the console, and two for the host.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Game, files};
use crate::console::toolchain::{self, TargetDirectory};

#[derive(Deserialize)]
struct CargoManifest {
    package: Package,
    #[serde(default)]
    dependencies: toml::Table,
}

#[derive(Deserialize)]
struct Package {
    name: String,
}

impl Game {
    /// Writes the crate of the console's program, and gives its manifest.
    pub fn console_launcher(&self) -> Result<PathBuf> {
        self.launcher(
            "diorama-game",
            "",
            "\
#![no_std]
#![no_main]

game::diorama::entry!(main);

fn main() -> ! {
    game::diorama::play::run(&game::GAME)
}
",
        )
    }

    /// Compiles the simulation, and starts it as `prepare` says.
    pub(super) fn start_simulation(&self, prepare: impl FnOnce(&mut Command)) -> Result<Child> {
        let modules = self.assets.maps.iter().map(|map| &map.name.module);
        let headers: String = modules
            .map(|map| format!("        &game::maps::{map}::HEADER,\n"))
            .collect();
        self.start_on_host(
            "diorama-sim",
            "",
            &format!(
                "\
fn main() -> std::process::ExitCode {{
    game::diorama::sim::main(&game::GAME, &[
{headers}    ])
}}
"
            ),
            prepare,
        )
    }

    /// Prints the bytecode of the scripts of every map, or of only the one that the game starts on.
    pub fn list_scripts(&self, of_every_map: bool) -> Result<()> {
        let maps = (0..).zip(&self.assets.maps);
        let mains: String = maps
            .filter(|&(index, _)| of_every_map || index == self.start.map().0)
            .map(|(_, map)| {
                format!(
                    "        game::maps::{}::HEADER.main.program(),\n",
                    map.name.module
                )
            })
            .collect();
        let main = format!(
            "\
fn main() {{
    let listing = diorama_evt_compiler::disassemble_reachable(&[
{mains}    ]);
    // A closed pipe is the reader's choice.
    std::io::Write::write_all(&mut std::io::stdout(), listing.as_bytes()).ok();
}}
"
        );
        let compiler = crate::engine_root().join("crates/evt-compiler");
        let dependency = format!("diorama-evt-compiler.path = {compiler:?}\n");
        let mut child = self.start_on_host("diorama-list", &dependency, &main, |_| {})?;
        let status = child.wait()?;
        ensure!(status.success(), "the listing stopped ({status})");
        Ok(())
    }

    fn start_on_host(
        &self,
        name: &str,
        dependencies: &str,
        main: &str,
        prepare: impl FnOnce(&mut Command),
    ) -> Result<Child> {
        // Until the program has started, no other game may be built in its place.
        let target = TargetDirectory::lock("sim")?;
        let status = toolchain::command("cargo")
            .arg("build")
            .arg("--manifest-path")
            .arg(self.launcher(name, dependencies, main)?)
            .arg("--target-dir")
            .arg(&target.path)
            .status()
            .context("cannot run cargo\nhelp: install Rust with rustup, from https://rustup.rs")?;
        ensure!(
            status.success(),
            "{} does not compile\nhelp: the compiler's messages are above",
            self.folder.display()
        );
        let mut command = Command::new(target.path.join(format!("debug/{name}{EXE_SUFFIX}")));
        prepare(&mut command);
        command
            .spawn()
            .with_context(|| format!("cannot start {name}"))
    }

    /// The name of the game's library, once it is known to reach the engine.
    pub(super) fn package_name(&self) -> Result<String> {
        let file = self.folder.join("Cargo.toml");
        let CargoManifest {
            package,
            dependencies,
        } = files::read_toml(
            &file,
            "a game is a library package that depends on `diorama`",
        )?;
        // A relative path goes wrong when the game is copied or moved.
        let found = dependencies.get("diorama").is_some_and(|engine| {
            let path = engine.get("path").and_then(toml::Value::as_str);
            path.is_none_or(|path| self.folder.join(path).join("Cargo.toml").is_file())
        });
        ensure!(
            found,
            "{}: the dependency `diorama` is missing, or its path does not lead to the engine\n\
             help: under [dependencies], write `diorama = {{ path = {:?} }}`",
            file.display(),
            crate::engine_root()
        );
        Ok(package.name)
    }

    fn launcher(&self, name: &str, dependencies: &str, main: &str) -> Result<PathBuf> {
        let package = self.package_name()?;
        let folder = self.generated().join(name);
        let manifest = folder.join("Cargo.toml");
        files::update(&folder.join("src/main.rs"), main)?;
        files::update(
            &manifest,
            &format!(
                r#"# Generated by every build.
[package]
name = "{name}"
edition = "2024"

[dependencies]
game = {{ package = {package:?}, path = "../../.." }}
{dependencies}
# For the host. The console's profiles are set by the build.
[profile.dev]
opt-level = 1
debug = false
build-override.opt-level = 0
package.diorama-evt-compiler.opt-level = 2
package.proc-macro2.opt-level = 2
package.quote.opt-level = 2
package.'syn@2'.opt-level = 1

[workspace]
"#
            ),
        )?;
        // The launcher takes the versions that the game has locked, or else the engine. Cargo adds
        // to its copy, so another copy tells when the original has changed.
        let locks = [&self.folder, crate::engine_root()].map(|root| root.join("Cargo.lock"));
        if let Some(lock) = locks.iter().find(|lock| lock.exists()) {
            let text = fs::read_to_string(lock).with_context(|| lock.display().to_string())?;
            if files::update(&folder.join("original.lock"), &text)? {
                files::update(&folder.join("Cargo.lock"), &text)?;
            }
        }
        Ok(manifest)
    }
}
