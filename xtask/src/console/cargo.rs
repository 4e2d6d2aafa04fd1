//! Cargo, set up for the console.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::toolchain::{self, TargetDirectory};
use crate::engine_root;
use crate::game::files;
use crate::process::output_of;

/// Cargo's output is a relocatable object with a section for each item, from which overlays can be
/// carved. Functions that happen to be identical must stay apart, each in its own overlay.
const RUST_FLAGS: [&str; 6] = [
    // Or a function that calls only to panic would lose its return address, and a crash its callers.
    "-Cforce-unwind-tables=yes",
    "-Zmerge-functions=disabled",
    "-Clink-arg=--relocatable",
    "-Clink-arg=--unique",
    "-Clink-arg=--no-gc-sections",
    "-Clink-arg=--undefined=_start",
];

/// Most of the core. In many units of code generation, each would have its own copy of much.
const RESIDENT: [&str; 4] = ["diorama", "diorama-engine", "diorama-evt", "diorama-render"];

/// How a console program is compiled. A game's own `[profile]` tables have no say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Fastest to run.
    Release,
    /// Fast to compile again, with debug assertions, overflow checks and `defmt::debug!`.
    Dev,
}

impl Profile {
    /// What the presence or absence of `--dev` asks for.
    pub fn dev_if(is_dev: bool) -> Self {
        if is_dev { Self::Dev } else { Self::Release }
    }

    fn configure(self, cargo: &mut Command) {
        let (name, log_level, lto, units) = match self {
            Self::Release => ("console", "info", "fat", 1),
            Self::Dev => ("console-dev", "debug", "off", 256),
        };
        let dev = self == Self::Dev;
        // Debug assertions would put the standard library's checks in every use of a pointer.
        let flags = RUST_FLAGS
            .into_iter()
            .chain(dev.then_some("-Zub-checks=no"));
        cargo
            .args(["--profile", name])
            .env("DEFMT_LOG", log_level)
            .env(
                "CARGO_ENCODED_RUSTFLAGS",
                Vec::from_iter(flags).join("\x1f"),
            );
        for package in RESIDENT {
            let setting = format!("profile.{name}.package.{package}.codegen-units=1");
            cargo.args(["--config", &setting]);
        }
        for setting in [
            "inherits='release'",
            "opt-level=2",
            "panic='abort'",
            "debug='line-tables-only'",
            "split-debuginfo='off'",
            "strip='none'",
            // A panic's place would otherwise hold this machine's folders, and take more memory.
            "trim-paths='macro'",
            "build-override.debug=false",
            // Its scheduler searches, which takes seconds unoptimised.
            "package.diorama-rsp-asm.opt-level=2",
            // The script compiler is four times as quick for these.
            "package.diorama-evt-compiler.opt-level=2",
            "package.proc-macro2.opt-level=2",
            "package.quote.opt-level=2",
            "package.'syn@2'.opt-level=1",
            &format!("lto='{lto}'"),
            &format!("codegen-units={units}"),
            &format!("incremental={dev}"),
            &format!("debug-assertions={dev}"),
            &format!("overflow-checks={dev}"),
        ] {
            cargo.args(["--config", &format!("profile.{name}.{setting}")]);
        }
    }
}

/// Compiles the one binary of `manifest` to a relocatable ELF object. Cargo shows its own progress.
pub fn compile(manifest: &Path, profile: Profile) -> Result<Vec<u8>> {
    let target = TargetDirectory::lock("console")?;
    let output = cargo("build", manifest, profile, &target)?
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(
        output.status.success(),
        "{} does not compile for the console\nhelp: the compiler's messages are above",
        manifest.display()
    );
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let binaries: Vec<String> = messages
        .filter_map(|message| Some(message.ok()?["executable"].as_str()?.to_owned()))
        .collect();
    let [binary] = binaries.as_slice() else {
        bail!(
            "{} makes {} binaries\nhelp: a console program is a package with exactly one",
            manifest.display(),
            binaries.len()
        );
    };
    fs::read(binary).with_context(|| format!("cannot read {binary}"))
}

/// Lints the package of `manifest` as the console sees it, with warnings denied.
pub fn clippy(manifest: &Path) -> Result<()> {
    let target = TargetDirectory::lock("console")?;
    // That has all the code of a release, and the tools.
    let status = cargo("clippy", manifest, Profile::Dev, &target)?
        .args(["--", "--deny=warnings"])
        .status()
        .context("cannot run cargo")?;
    ensure!(
        status.success(),
        "clippy finds fault with {} on the console",
        manifest.display()
    );
    Ok(())
}

/// A `subcommand` that is given the console's target by this `option`.
pub(super) fn for_console(subcommand: &str, option: &str) -> Command {
    let mut cargo = toolchain::command("cargo");
    cargo
        .env("RUSTC_BOOTSTRAP", "1")
        .args([subcommand, "-Zjson-target-spec", option])
        .arg(engine_root().join("mips-n64.json"));
    cargo
}

fn cargo(
    subcommand: &str,
    manifest: &Path,
    profile: Profile,
    target: &TargetDirectory,
) -> Result<Command> {
    toolchain::require_sources()?;
    let mut cargo = for_console(subcommand, "--target");
    cargo
        .env("RUSTC_WRAPPER", wrapper(target)?)
        .env("DIORAMA_ENGINE", engine_root())
        .arg("-Zbuild-std=core,alloc")
        .arg("-Zbuild-std-features=compiler-builtins-mem")
        .arg("-Ztrim-paths")
        .arg("--target-dir")
        .arg(&target.path)
        .arg("--manifest-path")
        .arg(absolute(manifest)?);
    profile.configure(&mut cargo);
    Ok(cargo)
}

/// Compiles the program through which cargo runs rustc, unless that has been done.
fn wrapper(target: &TargetDirectory) -> Result<PathBuf> {
    let source = target.path.join("wrapper.rs");
    let program = source.with_extension(EXE_EXTENSION);
    if files::update(&source, include_str!("../../wrapper/main.rs"))? || !program.exists() {
        let mut rustc = toolchain::command("rustc");
        output_of(
            rustc
                .arg("--edition=2024")
                .arg(source)
                .arg("-o")
                .arg(&program),
        )?;
    }
    Ok(program)
}
