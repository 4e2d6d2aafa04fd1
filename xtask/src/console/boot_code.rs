//! The code that the console runs first: libdragon's public-domain IPL3.
//!
//! The `nust64` crate carries it as a file that its library does not export. Cargo is asked where
//! that crate is, for a package that is never compiled.

use std::fs;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::packages::{self, Package};
use super::toolchain::TargetDirectory;
use crate::game::files;

const MANIFEST: &str = r#"
[package]
name = "boot-code"
edition = "2024"

[lib]
path = "never-compiled.rs"

[dependencies]
nust64 = "=0.4.1"

[workspace]
"#;

/// The first bytes of every ROM: a header to fill in, then the boot code.
pub(super) fn read() -> Result<Vec<u8>> {
    static KNOWN: OnceLock<Vec<u8>> = OnceLock::new();
    match KNOWN.get() {
        Some(known) => Ok(known.clone()),
        None => fetch().map(|it| KNOWN.get_or_init(|| it).clone()),
    }
}

fn fetch() -> Result<Vec<u8>> {
    let path = package()?.folder().join("src/ipl3/ipl3_prod.z64");
    fs::read(&path).with_context(|| format!("cannot read the boot code, {}", path.display()))
}

/// The crate that carries it.
pub(crate) fn package() -> Result<Package> {
    let target = TargetDirectory::lock("boot-code")?;
    let manifest = target.path.join("Cargo.toml");
    files::update(&manifest, MANIFEST)?;

    let packages = packages::all(&manifest).context(
        "cannot fetch the `nust64` crate, which holds the boot code\n\
         help: the first build needs the network",
    )?;
    (packages.into_iter().find(|it| it.name == "nust64"))
        .context("cargo does not say where the `nust64` crate is")
}
