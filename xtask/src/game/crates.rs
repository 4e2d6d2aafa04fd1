//! Cuts a game into crates, so that an edit compiles only a part of it.
//!
//! rustc expands every macro of a crate on each build, however little has changed. So the maker's
//! library keeps only the shared code, and the overlays go to generated crates that depend on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use diorama_formats::overlay::Kind;
use serde::{Deserialize, Serialize};
use toml::{Table, Value, toml};

use super::code::Overlay;
use super::{Game, files, names};
use crate::engine;

/// How many crates the overlays other than maps are spread over.
const GROUPS: u32 = 16;

/// What the generated crates take from the game's `Cargo.toml`.
#[derive(Deserialize)]
pub struct Library {
    package: Package,
    #[serde(default)]
    lib: Target,
    #[serde(flatten)]
    tables: Tables,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    edition: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Target {
    name: Option<String>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
struct Tables {
    dependencies: Table,
    target: Table,
    features: Table,
    lints: Table,
}

impl Library {
    /// Reads the manifest of the game in `folder`, and checks that it reaches the engine.
    pub fn read(folder: &Path) -> Result<Self> {
        let file = folder.join("Cargo.toml");
        let mut library: Self = files::read_toml(
            &file,
            "a game is a library package that depends on `diorama`",
        )?;
        let Tables {
            dependencies,
            target,
            ..
        } = &mut library.tables;
        let engine = dependencies.get("diorama").and_then(|it| it.get("path"));
        if engine.and_then(Value::as_str) == Some(engine::LINK) {
            engine::link(folder)?;
        }
        // A relative path goes wrong when the game is copied or moved.
        let found = dependencies.get("diorama").is_some_and(|engine| {
            let path = engine.get("path").and_then(Value::as_str);
            path.is_none_or(|path| folder.join(path).join("Cargo.toml").is_file())
        });
        ensure!(
            found,
            "{}: the dependency `diorama` is missing, or its path does not lead to the engine\n\
             help: under [dependencies], write `diorama = {{ path = {:?} }}`",
            file.display(),
            engine::LINK
        );
        let of_targets = target
            .iter_mut()
            .filter_map(|(_, target)| target.get_mut("dependencies")?.as_table_mut());
        for (_, dependency) in of_targets.chain([dependencies]).flatten() {
            if let Some(Value::String(path)) = dependency.get_mut("path") {
                *path = folder.join(&path).display().to_string();
            }
        }
        Ok(library)
    }

    /// Its name in symbols.
    pub fn crate_name(&self) -> String {
        let name = self.lib.name.as_ref().unwrap_or(&self.package.name);
        name.replace('-', "_")
    }

    /// How a generated crate depends on it.
    pub fn as_dependency(&self) -> Value {
        let package = self.package.name.as_str();
        toml! { package = package path = "../../../.." }.into()
    }

    /// The manifest of a crate beside the other generated ones, which sees what the library does.
    fn manifest(&self, name: &str) -> Result<Table> {
        let mut tables = self.tables.clone();
        tables
            .dependencies
            .insert("__library".into(), self.as_dependency());
        // It is off in the game's own manifest, which is the one that editors read.
        let features = tables
            .features
            .entry("default")
            .or_insert(Value::Array(Vec::new()));
        let features = features
            .as_array_mut()
            .context("the game's default features are no list")?;
        features.push("diorama/cut".into());
        let mut package = toml! { name = name };
        let edition = self.package.edition.clone();
        package.extend(edition.map(|edition| ("edition".into(), edition)));
        let mut manifest = Table::try_from(tables).context("cannot copy the game's Cargo.toml")?;
        manifest.insert("package".into(), package.into());
        Ok(manifest)
    }
}

/// The crate that holds an overlay. It depends on that overlay's name alone.
pub fn crate_of(overlay: &Overlay) -> String {
    let module = &overlay.name.module;
    match overlay.kind {
        Kind::Map => {
            let area = module.split('_').next().unwrap_or(module);
            format!("diorama_maps_{area}")
        }
        _ if overlay.is_stock => "diorama_stock".to_owned(),
        _ => format!(
            "diorama_group_{}",
            crc32fast::hash(module.as_bytes()) % GROUPS
        ),
    }
}

impl Game {
    /// What its `Cargo.toml` calls it.
    pub(crate) fn package_name(&self) -> &str {
        &self.library.package.name
    }

    /// Whether the crate in `folder` is one that the build has written.
    pub(crate) fn is_generated(&self, folder: &Path) -> bool {
        folder.starts_with(self.generated()) || folder == self.folder.join(engine::LINK)
    }

    /// Writes the crates of the overlays, and gives their names.
    pub(super) fn write_crates(&self) -> Result<Vec<String>> {
        let mut crates = BTreeMap::<_, Vec<_>>::new();
        for (index, overlay) in self.overlays.iter().enumerate() {
            crates.entry(crate_of(overlay)).or_default().push(index);
        }
        for (name, overlays) in &crates {
            let source = format!(
                "{}#![no_std]\n\nextern crate alloc;\n\npub use __library::*;\n{}",
                names::BANNER,
                names::modules(self, overlays)?
            );
            let folder = self.crate_folder(name);
            files::update(&folder.join("src/lib.rs"), source)?;
            let manifest = self.library.manifest(name)?;
            files::update(&folder.join("Cargo.toml"), manifest.to_string())?;
        }
        Ok(crates.into_keys().collect())
    }

    pub(super) fn crate_folder(&self, name: &str) -> PathBuf {
        self.generated().join("crates").join(name)
    }
}
