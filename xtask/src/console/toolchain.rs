//! The pinned Rust toolchain, and where its console builds go.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use crate::engine_root;
use crate::process::output_of;

/// What a cargo that started us may have left in the environment, which would change the build.
const INHERITED: [&str; 7] = [
    "CARGO_INCREMENTAL",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "CARGO_PROFILE_",
    "CLIPPY_ARGS",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTUP_TOOLCHAIN",
];

/// Where the sources of the standard library are, in the [`sysroot`].
pub(crate) const LIBRARY: &str = "lib/rustlib/src/rust/library";

/// `program` of the toolchain that the engine's `rust-toolchain.toml` names.
pub(crate) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(engine_root());
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if INHERITED.iter().any(|prefix| text.starts_with(prefix)) {
            command.env_remove(&name);
        }
    }
    command
}

fn ask_rustc(what: &str) -> Result<String> {
    let answer = output_of(command("rustc").args(["--print", what])).map_err(|cause| {
        anyhow!("{cause:#}\nhelp: install Rust with rustup, from https://rustup.rs")
    })?;
    Ok(answer.trim_end().into())
}

fn rustc_folder(name: &str) -> Result<PathBuf> {
    ask_rustc(name).map(Into::into)
}

/// This computer's name as a target.
pub(super) fn host() -> Result<String> {
    ask_rustc("host-tuple")
}

/// The folder that it is installed in.
pub(crate) fn sysroot() -> Result<PathBuf> {
    rustc_folder("sysroot")
}

/// The linker that comes with Rust.
pub(super) fn linker() -> Result<Command> {
    let mut linker = Command::new(rustc_folder("target-libdir")?.with_file_name("bin/rust-lld"));
    linker.args(["-flavor", "gnu"]);
    Ok(linker)
}

/// Fails unless the standard library's sources are installed.
pub(crate) fn require_sources() -> Result<()> {
    require_sources_in(&sysroot()?)
}

fn require_sources_in(sysroot: &Path) -> Result<()> {
    let library = sysroot.join(LIBRARY);
    ensure!(
        library.join("core/Cargo.toml").is_file(),
        "the `rust-src` component is missing: Rust's core library is compiled for the console \
         from its sources, which are not in {}\n\
         help: run `rustup component add rust-src` in {}",
        library.display(),
        engine_root().display()
    );
    Ok(())
}

/// A target directory that all programs of one kind share, so that `core` and the engine are
/// compiled once.
pub(crate) struct TargetDirectory {
    pub path: PathBuf,
    _lock: File,
}

impl TargetDirectory {
    /// Waits for other builds. Cargo's own lock ends too soon: two programs can share a name.
    pub(crate) fn lock(name: &str) -> Result<Self> {
        let path = engine_root().join("target").join(name);
        let lock = fs::create_dir_all(&path)
            .and_then(|()| File::create(path.join("lock")))
            .and_then(|file| file.lock().map(|()| file))
            .with_context(|| format!("cannot use {} for the build", path.display()))?;
        Ok(Self { path, _lock: lock })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_sources_give_the_cause_and_the_fix() {
        let sysroot = tempfile::tempdir().unwrap();
        let message = require_sources_in(sysroot.path()).unwrap_err().to_string();
        assert!(message.starts_with("the `rust-src` component is missing"));
        assert!(message.contains("\nhelp: run `rustup component add rust-src`"));
    }
}
