//! What cargo knows of the packages in a console program.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::cargo::console_as;
use super::toolchain;
use crate::process::output_of;

/// A package, in the words of `cargo metadata`.
#[derive(Default, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub authors: Vec<String>,
    pub repository: Option<String>,
    /// An SPDX expression.
    pub license: Option<String>,
    /// Relative to its folder.
    pub license_file: Option<PathBuf>,
    pub manifest_path: PathBuf,
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }
}

/// The package of `manifest` and all that it depends on, fetched if need be.
pub(super) fn all(manifest: &Path) -> Result<Vec<Package>> {
    metadata(toolchain::command("cargo").arg("metadata"), manifest)
}

/// Those that are compiled for the console, by name: no macros, nor what only a build needs.
pub(crate) fn linked(manifest: &Path) -> Result<Vec<Package>> {
    // The graph of `cargo metadata` would mix in the features that macros ask for on the host.
    let tree = output_of(
        for_console("tree", "--target")
            .args(["--edges=normal,no-proc-macro", "--prefix=none"])
            .args(["--color=never", "--manifest-path"])
            .arg(manifest),
    )?;
    let mut packages = metadata(&mut for_console("metadata", "--filter-platform"), manifest)?;
    packages.retain(|package| {
        let words = [&package.name, &format!("v{}", package.version)];
        tree.lines().any(|line| line.split(' ').take(2).eq(words))
    });
    packages.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
    Ok(packages)
}

fn for_console(subcommand: &str, option: &str) -> Command {
    let mut cargo = toolchain::command("cargo");
    cargo.env("RUSTC_BOOTSTRAP", "1");
    cargo.arg(subcommand).args(console_as(option));
    cargo
}

fn metadata(cargo: &mut Command, manifest: &Path) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    cargo.args(["--format-version=1", "--manifest-path"]);
    let metadata = serde_json::from_str::<Metadata>(&output_of(cargo.arg(manifest))?);
    Ok(metadata.context("cannot read cargo's metadata")?.packages)
}
