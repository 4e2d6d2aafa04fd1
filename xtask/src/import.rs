//! The `import` command: converts one asset, and says what it became and costs.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use diorama_importers::{Kind, Map, Report, Sprite, import_map, import_sprite};

/// The arguments of `import`.
#[derive(clap::Args)]
pub struct Args {
    /// A map (.glb or .gltf) or a sprite (.png)
    file: PathBuf,
}

/// An imported file.
pub enum Asset {
    /// A map.
    Map(Map),
    /// A sprite.
    Sprite(Sprite),
}

impl Asset {
    /// Imports `file` as the kind that its extension stands for.
    pub fn import(file: &Path) -> Result<Self> {
        Ok(match Kind::of(file) {
            Some(Kind::Map) => Self::Map(import_map(file)?),
            Some(Kind::Sprite) => Self::Sprite(import_sprite(file)?),
            None => bail!(
                "{}: this kind of file cannot be imported\n\
                 help: export a map as glTF (.glb or .gltf), and a sprite as PNG",
                file.display()
            ),
        })
    }

    fn summary(&self) -> (&'static str, &Report) {
        match self {
            Self::Map(map) => ("map", &map.report),
            Self::Sprite(sprite) => ("sprite", &sprite.report),
        }
    }
}

/// Runs the command.
pub fn run(args: &Args) -> Result<()> {
    let asset = Asset::import(&args.file)?;
    let (kind, report) = asset.summary();
    write!(
        std::io::stdout(),
        "{}: a {kind}\n{report}",
        args.file.display()
    )?;
    Ok(())
}
