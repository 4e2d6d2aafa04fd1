//! Imports a game's images, and names them in code.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use diorama_engine::Image;
use diorama_formats::hud::STILL;
use diorama_formats::image::Bitmap;
use diorama_importers::{self as importers, Name, import_image};

use super::assets::print_notes;
use super::bundles::Bundles;
use super::cache::Cache;
use super::{files, names, parallel};

/// The number of an [`Image`] is its place in both lists.
#[derive(Default)]
pub struct Images {
    pub names: Vec<Name>,
    pub bitmaps: Vec<Bitmap>,
}

impl Images {
    /// Those of `assets/images`, with the stock ones.
    pub fn import(game: &Path, cache: &Cache, bundles: &mut Bundles) -> Result<Self> {
        let mut found =
            files::list_with_stock(game, "images", "images", importers::Image::is_file)?;
        let own = |name: &Name| Image::OWN.iter().position(|own| *own == name.constant);
        found.sort_by_key(|(name, _)| own(name).unwrap_or(usize::MAX));
        ensure!(
            found.iter().filter_map(|(name, _)| own(name)).count() == Image::OWN.len(),
            "{}: some of the stock images are missing\nhelp: restore this folder",
            files::stock().join("images").display()
        );
        let mut images = Self::default();
        images.extend(found, cache, bundles)?;
        Ok(images)
    }

    pub fn extend(
        &mut self,
        files: Vec<(Name, PathBuf)>,
        cache: &Cache,
        bundles: &mut Bundles,
    ) -> Result<()> {
        ensure!(
            self.names.len() + files.len() <= STILL.into(),
            "the game has more than {STILL} images\nhelp: remove some"
        );
        let images = parallel::map(&files, |(_, file)| {
            cache.get(file, || Ok(import_image(file)?), |_| Vec::new())
        })?;
        for ((name, file), image) in files.into_iter().zip(images) {
            // A maker can do nothing about a stock file.
            if !file.starts_with(files::stock()) {
                print_notes(&file, &image.report);
            }
            let bundle = bundles.add("image", &name.module, image.parts.clone());
            self.bitmaps.push(image.bitmap(bundle));
            self.names.push(name);
        }
        Ok(())
    }

    /// The value of `Game::area_images`: each image that is called `AREA_NAME`, for one called `NAME`.
    pub fn of_areas<'a>(&self, maps: impl Iterator<Item = &'a Name>) -> Result<String> {
        let areas = BTreeSet::from_iter(maps.filter_map(|map| map.text.split('_').next()));
        let known = HashSet::<&str>::from_iter(self.names.iter().map(|name| &*name.constant));
        let mut out = String::new();
        for area in areas {
            let prefix = Name::new(area).constant + "_";
            for Name { constant: own, .. } in &self.names {
                if let Some(usual) = own.strip_prefix(&prefix).filter(|it| known.contains(it)) {
                    write!(out, "({area:?}, image::{usual}, image::{own}), ")?;
                }
            }
        }
        Ok(format!("&[{out}]"))
    }

    /// The module `image`, and the table `IMAGES`.
    pub fn code(&self) -> Result<String> {
        let mut out = "\n/// The files of `assets/images`.\npub mod image {\n".to_owned();
        for (index, name) in self.names.iter().enumerate() {
            let value = format!("diorama::Image({index})");
            names::constant(&mut out, name, "diorama::Image", &value)?;
        }
        out += "}\n\nconst IMAGES: &[diorama::draw::Bitmap] = {\n    use diorama::{Bundle, draw::Bitmap};\n    &[\n";
        for bitmap in &self.bitmaps {
            writeln!(out, "        {bitmap:?},")?;
        }
        Ok(out + "    ]\n};\n")
    }
}
