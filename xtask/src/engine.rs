//! Where the engine's sources are: in the checkout, or unpacked from an installed program.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};

use crate::game::files;

include!(concat!(env!("OUT_DIR"), "/engine.rs"));

/// The folder of a game by which its manifest names the engine, on any machine.
pub(crate) const LINK: &str = ".diorama";

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    if is_installed() {
        let name = format!("engine-{}-{FINGERPRINT}", env!("CARGO_PKG_VERSION"));
        let chosen =
            std::env::var_os("DIORAMA_ENGINES").and_then(|it| std::path::absolute(it).ok());
        chosen
            .unwrap_or_else(crate::emulator::cache_path)
            .join(name)
    } else {
        let own = Path::new(env!("CARGO_MANIFEST_DIR"));
        own.parent().unwrap_or(own).to_owned()
    }
});

/// The folder that holds the kernel, the stock assets, the console's target and the linker script.
pub fn engine_root() -> &'static Path {
    &ROOT
}

/// Whether this program carries the engine, and so has no sample, tests or benchmarks.
pub(crate) fn is_installed() -> bool {
    !FILES.is_empty()
}

/// Fails unless this program runs from a checkout, which `what` needs.
pub(crate) fn require_checkout(what: &str) -> Result<()> {
    ensure!(
        !is_installed(),
        "{what} needs Diorama's repository\nhelp: run it there, with `cargo xtask`"
    );
    Ok(())
}

/// Writes the files that this program carries, unless they are there.
pub(crate) fn unpack() -> Result<()> {
    // The folder is named for these contents, and each file is written whole or not at all.
    let mut missing = FILES.iter().filter(|(name, _)| !ROOT.join(name).exists());
    missing.try_for_each(|(name, bytes)| files::update(&ROOT.join(name), bytes).map(drop))
}

/// Writes the crate in a game's [`LINK`], which is the engine under another path.
pub(crate) fn link(game: &Path) -> Result<()> {
    let root = ROOT.to_str();
    let root = root.with_context(|| format!("cargo cannot name {}", ROOT.display()))?;
    let manifest = toml::toml! {
        [package]
        name = "diorama"
        edition = "2024"

        [dependencies]
        engine = { package = "diorama", path = root }

        [features]
        cut = ["engine/cut"]
    };
    let source = "//! Generated: leads to this machine's copy of the engine.\n\n#![no_std]\n\npub use engine::*;\n";
    files::update(&game.join(LINK).join("src/lib.rs"), source)?;
    files::update(&game.join(LINK).join("Cargo.toml"), manifest.to_string()).map(drop)
}
