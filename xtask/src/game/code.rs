//! The Rust files that become a game's overlays.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use diorama_formats::overlay::Kind;
use diorama_importers::Name;

use super::assets::Assets;
use super::cache::Cache;
use super::files;
use super::outline::{Outline, Signature};

/// Their indices are 16 bits.
const MAX_OVERLAYS: usize = u16::MAX as usize;
/// Their indices are 8 bits.
const MAX_EXPORTS: usize = 256;

pub struct Overlay {
    pub kind: Kind,
    pub name: Name,
    pub source: PathBuf,
    pub outline: Outline,
}

impl Overlay {
    /// The scripts that other overlays may start, in the order of their indices.
    pub fn exports(&self) -> impl Iterator<Item = &Signature> {
        let scripts = self.outline.scripts.iter();
        scripts.filter(|script| self.kind != Kind::Map && script.name != "main")
    }

    fn check_exports(&self) -> Result<()> {
        let (file, count) = (self.source.display(), self.exports().count());
        ensure!(
            count <= MAX_EXPORTS,
            "{file}: it exports {count} scripts, and the most is {MAX_EXPORTS}\n\
             help: take `pub` from those that no other overlay starts"
        );
        if let Some(name) = self.outline.own_types.first().filter(|_| count != 0) {
            bail!(
                "{file}: a `pub script` takes or gives a `{name}`, which other overlays cannot name\n\
                 help: move `{name}` to shared code, or take `pub` from the script"
            );
        }
        Ok(())
    }

    /// Its module, from the root of the crate that holds it.
    pub fn path(&self) -> String {
        format!("{}::{}", self.kind.folder(), self.name.module)
    }
}

/// The Rust files in the folder of `kind`.
pub fn sources(game: &Path, kind: Kind) -> Result<Vec<(Name, PathBuf)>> {
    let folder = game.join("src").join(kind.folder());
    files::list(&folder, kind.folder(), |file| {
        file.extension() == Some("rs".as_ref())
    })
}

/// Every overlay, in the order of their indices.
pub fn overlays(game: &Path, assets: &Assets, cache: &Cache) -> Result<Vec<Overlay>> {
    let mut overlays = Vec::new();
    for kind in Kind::ALL {
        let files = if kind == Kind::Map {
            let maps = assets.maps.iter();
            maps.map(|map| (map.name.clone(), map.source.clone()))
                .collect()
        } else {
            sources(game, kind)?
        };
        for (name, source) in files {
            let outline = cache.get(&source, || Outline::read(&source), |_| Vec::new())?;
            check_main(kind, &source, &outline)?;
            let overlay = Overlay {
                kind,
                name,
                source,
                outline,
            };
            overlay.check_exports()?;
            overlays.push(overlay);
        }
    }
    ensure!(
        overlays.len() <= MAX_OVERLAYS,
        "a game has at most {MAX_OVERLAYS} overlays"
    );
    Ok(overlays)
}

fn check_main(kind: Kind, source: &Path, outline: &Outline) -> Result<()> {
    let (file, word) = (source.display(), kind.word());
    let Some(main) = outline.scripts.iter().find(|script| script.name == "main") else {
        bail!(
            "{file}: this {word} has no `pub script main()`\n\
             help: add `evt! {{ pub script main() {{}} }}`, or move code that is no {word} out of src/{}",
            kind.folder()
        );
    };
    ensure!(
        main.parameters == "()" && main.result == "()",
        "{file}: the engine starts this {word}'s `main`, so it has no parameters and no result\n\
         help: declare it as `pub script main()`"
    );
    Ok(())
}
