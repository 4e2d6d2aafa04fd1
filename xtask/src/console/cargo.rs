//! Cargo, set up for a game: for the console, and for its simulation on the host.
//!
//! All builds share one profile and its folder, and differ only in what applies to their target. So
//! macros, build scripts and the crates under them are compiled once.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::fmt::Display;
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

/// Cargo cannot vary its own setting without compiling the macros anew.
const WITHOUT_LTO: [&str; 3] = ["-Clto=off", "-Clinker-plugin-lto=no", "-Cembed-bitcode=no"];

const PROFILE: &str = "game";

/// What that profile always has.
const SETTINGS: [&str; 15] = [
    "inherits='release'",
    "lto='fat'",
    "split-debuginfo='off'",
    "strip='none'",
    "build-override.codegen-units=1",
    "build-override.debug=false",
    "build-override.debug-assertions=false",
    "build-override.incremental=false",
    "build-override.opt-level=0",
    "build-override.overflow-checks=false",
    "build-override.trim-paths='none'",
    // The script compiler is four times as quick for these.
    "package.diorama-evt-compiler.opt-level=2",
    "package.proc-macro2.opt-level=2",
    "package.quote.opt-level=2",
    "package.'syn@2'.opt-level=1",
];

/// Most of the core. In many units of code generation, each would have its own copy of much.
const RESIDENT: [&str; 4] = ["diorama", "diorama-engine", "diorama-evt", "diorama-render"];

/// How a console program is compiled. A game's own `[profile]` tables have no say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Fastest to run.
    Release,
    /// Fast to compile again, with debug assertions and overflow checks.
    Dev,
}

impl Profile {
    /// What the presence or absence of `--dev` asks for.
    pub fn dev_if(is_dev: bool) -> Self {
        if is_dev { Self::Dev } else { Self::Release }
    }
}

/// Compiles the one binary of `manifest` to a relocatable ELF object. Cargo shows its own progress.
pub fn compile(manifest: &Path, profile: Profile) -> Result<Vec<u8>> {
    let target = TargetDirectory::lock("console")?;
    let output = for_console("build", manifest, profile, &target)?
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

/// Lints the package of `manifest` and the engine as the console sees it, with warnings denied.
pub fn clippy(manifest: &Path) -> Result<()> {
    let target = TargetDirectory::lock("console")?;
    // That has all the code of a release, and the tools.
    let status = for_console("clippy", manifest, Profile::Dev, &target)?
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

/// Compiles `manifest` for the host, and gives the folder of its binaries, unless it has errors.
pub(crate) fn compile_for_host(manifest: &Path) -> Result<Option<PathBuf>> {
    let (target, host) = (TargetDirectory::lock("console")?, toolchain::host()?);
    let flags = WITHOUT_LTO.into_iter().chain(["-Cstrip=debuginfo"]);
    let mut cargo = cargo("build", manifest, Profile::Dev, flags, &target)?;
    // With a target named, the flags spare the macros.
    cargo.args(["--target", &host]);
    configure(
        &mut cargo,
        ["opt-level=1", "debug=false", "trim-paths='none'"],
    );
    let status = cargo.status().context("cannot run cargo")?;
    Ok((status.success()).then(|| target.path.join(host).join(PROFILE)))
}

/// The arguments that give the console's target to cargo by this `option`.
pub(super) fn console_as(option: &str) -> [OsString; 3] {
    let target = engine_root().join("mips-n64.json");
    ["-Zjson-target-spec".into(), option.into(), target.into()]
}

fn for_console(
    subcommand: &str,
    manifest: &Path,
    profile: Profile,
    target: &TargetDirectory,
) -> Result<Command> {
    toolchain::require_sources()?;
    let mut flags = Vec::from(RUST_FLAGS);
    if profile == Profile::Dev {
        // Debug assertions would put the standard library's checks in every use of a pointer.
        flags.push("-Zub-checks=no");
        flags.extend(WITHOUT_LTO);
    }
    let mut cargo = cargo(subcommand, manifest, profile, flags, target)?;
    cargo
        .env("DEFMT_LOG", "info")
        .arg("-Zbuild-std=core,alloc")
        .arg("-Zbuild-std-features=compiler-builtins-mem")
        .args(console_as("--target"));
    let settings = [
        "opt-level=2",
        "panic='abort'",
        "debug='line-tables-only'",
        // A panic's place would otherwise hold this machine's folders, and take more memory.
        "trim-paths='macro'",
        // Its scheduler searches, which takes seconds unoptimised.
        "package.diorama-rsp-asm.opt-level=2",
    ];
    configure(&mut cargo, settings);
    Ok(cargo)
}

fn cargo(
    subcommand: &str,
    manifest: &Path,
    profile: Profile,
    flags: impl IntoIterator<Item = &'static str>,
    target: &TargetDirectory,
) -> Result<Command> {
    let mut cargo = toolchain::command("cargo");
    cargo
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTC_WRAPPER", wrapper(target)?)
        .env("DIORAMA_ENGINE", engine_root())
        .env(
            "CARGO_ENCODED_RUSTFLAGS",
            Vec::from_iter(flags).join("\x1f"),
        )
        .args([subcommand, "-Ztrim-paths", "--profile", PROFILE])
        .arg("--target-dir")
        .arg(&target.path)
        .arg("--manifest-path")
        .arg(absolute(manifest)?);
    configure(&mut cargo, SETTINGS);
    let dev = profile == Profile::Dev;
    let units = if dev { 256 } else { 1 };
    configure(&mut cargo, [format!("codegen-units={units}")]);
    let switches = ["incremental", "debug-assertions", "overflow-checks"];
    configure(&mut cargo, switches.map(|it| format!("{it}={dev}")));
    for setting in ["codegen-units=1", "incremental=false"] {
        configure(
            &mut cargo,
            RESIDENT.map(|it| format!("package.{it}.{setting}")),
        );
    }
    Ok(cargo)
}

fn configure(cargo: &mut Command, settings: impl IntoIterator<Item = impl Display>) {
    for setting in settings {
        cargo.args(["--config", &format!("profile.{PROFILE}.{setting}")]);
    }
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
