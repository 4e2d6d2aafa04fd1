//! Imports a game's messages and fonts, and names them in code.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use diorama_engine::Phrase;
use diorama_formats::store::Bundle;
use diorama_importers::Name;
use diorama_importers::text::{Sources, Translation, import_text, is_font, is_messages};

use super::bundles::Bundles;
use super::cache::Cache;
use super::images::Images;
use super::{audio, files, names};

/// What code calls the language of the files that are in no folder.
const FIRST_LANGUAGE: &str = "DEFAULT";

/// The file of the messages that a game with items has.
pub const ITEM_MESSAGES: &str = "stock";

/// The number of a message, a language or a blank is its place in these lists.
pub struct Text {
    files: Vec<(Name, Vec<Name>)>,
    /// Those after the first.
    pub languages: Vec<Name>,
    blanks: Vec<Name>,
    faces: Vec<u32>,
    glyph_count: u16,
    /// The messages follow it.
    glyphs: Bundle,
    /// Whether the game declares items, and so has `stock.txt`.
    has_items: bool,
}

impl Text {
    /// Those of `game`, with the engine's files that are called `stock`.
    pub fn import(
        game: &Path,
        stock: &[&str],
        images: &Images,
        cache: &Cache,
        bundles: &mut Bundles,
    ) -> Result<Self> {
        let folder = game.join("assets/messages");
        let list = |folder: &Path| files::list(folder, "files of messages", is_messages);
        let translation = |(name, folder): (Name, PathBuf)| {
            ensure!(
                name.constant != FIRST_LANGUAGE,
                "{}: this is the name of the first language\nhelp: move its files up into assets/messages",
                folder.display()
            );
            let files = list(&folder)?;
            Ok(Translation {
                name,
                folder,
                files,
            })
        };
        let languages = files::list(&folder, "languages", Path::is_dir)?;
        let has_items = stock.contains(&ITEM_MESSAGES);
        let mut files = files::list_with_stock(game, "messages", "files of messages", is_messages)?;
        files.retain(|(name, file)| {
            !file.starts_with(files::stock()) || stock.contains(&&*name.module)
        });
        let sources = Sources {
            files,
            translations: languages
                .into_iter()
                .map(translation)
                .collect::<Result<_>>()?,
            ..surroundings(game, images)?
        };
        let inventory = cache.note("text", format!("{sources:?}"))?;
        let text = cache.get(
            &folder,
            || Ok(import_text(&sources)?),
            |text| [&text.report.files[..], &[inventory]].concat(),
        )?;

        let glyphs = bundles.add("font", "glyphs", text.glyphs);
        let files = Vec::from_iter(sources.files.into_iter().map(|(name, _)| name));
        let languages = Vec::from_iter(sources.translations.into_iter().map(|it| it.name));
        let folders = languages.iter().map(|name| format!("{}/", name.module));
        let paths = [String::new()].into_iter().chain(folders);
        let paths =
            paths.flat_map(|folder| files.iter().map(move |file| folder.clone() + &file.module));
        for (path, parts) in paths.zip(text.bundles) {
            bundles.add("messages", &path, parts);
        }
        Ok(Self {
            files: files.into_iter().zip(text.names).collect(),
            languages,
            blanks: text.blanks,
            faces: text.faces,
            glyph_count: text.glyph_count,
            glyphs,
            has_items,
        })
    }

    /// The numbers of the file and of the message that `FILE::NAME` stands for, in either case.
    pub fn find(&self, file: &str, name: &str) -> Option<(u16, u16)> {
        let is_called = |it: &Name, text: &str| it.constant.eq_ignore_ascii_case(text);
        let file = self.files.iter().position(|it| is_called(&it.0, file))?;
        let index = self.files[file]
            .1
            .iter()
            .position(|it| is_called(it, name))?;
        Some((file as u16, index as u16))
    }

    /// The constant `CATALOGUE`, and the module `item` if the game has none.
    pub fn catalogue(&self) -> Result<String> {
        if !self.has_items {
            return Ok("\ndiorama::items! {}\nconst CATALOGUE: diorama::Catalogue = diorama::Catalogue { wares: WARES, ..diorama::Catalogue::EMPTY };\n".to_owned());
        }
        let phrases = self.stock(ITEM_MESSAGES, Phrase::NAMES)?;
        // A game's own words need not mention all three.
        let blanks = ["ITEM", "ABOUT", "PRICE"].map(|name| match has(&self.blanks, name) {
            true => format!("Some(blank::{name})"),
            false => "None".to_owned(),
        });
        Ok(format!(
            "\nconst CATALOGUE: diorama::Catalogue = diorama::Catalogue {{ wares: WARES, phrases: {phrases}, blanks: [{}] }};\n",
            blanks.join(", ")
        ))
    }

    /// A slice of the messages that the engine needs of `file`, which may be a game's own.
    pub fn stock(&self, file: &str, names: &[&str]) -> Result<String> {
        let found = self.files.iter().find(|(name, _)| name.module == file);
        let mut out = String::new();
        for name in names {
            ensure!(
                found.is_some_and(|(_, messages)| has(messages, name)),
                "assets/messages/{file}.txt has no message `{}`\n\
                 help: copy what it lacks from the engine's assets/messages/{file}.txt",
                name.to_lowercase()
            );
            write!(out, "msg::{file}::{name}, ")?;
        }
        Ok(format!("&[{out}]"))
    }

    /// The modules `msg`, `language` and `blank`, and the constant `TEXT`.
    pub fn code(&self) -> Result<String> {
        let mut out = "\n/// The files of `assets/messages`.\npub mod msg {\n".to_owned();
        for (file, (name, messages)) in self.files.iter().enumerate() {
            writeln!(out, "    /// Its messages.\n    pub mod {} {{", name.module)?;
            for (index, name) in messages.iter().enumerate() {
                let value = format!("diorama::Message::new({file}, {index})");
                names::constant(&mut out, name, "diorama::Message", &value)?;
            }
            out += "    }\n";
        }
        out += "}\n\n/// The blanks in messages, each written `{$name}`.\npub mod blank {\n";
        for (index, name) in self.blanks.iter().enumerate() {
            let value = format!("diorama::Blank({index})");
            names::constant(&mut out, name, "diorama::Blank", &value)?;
        }
        writeln!(
            out,
            "}}

/// The folders of `assets/messages`.
pub mod language {{
    /// That of the files that are in no folder. A game starts in it.
    pub const {FIRST_LANGUAGE}: diorama::Language = diorama::Language(0);"
        )?;
        for (index, name) in (1..).zip(&self.languages) {
            let value = format!("diorama::Language({index})");
            names::constant(&mut out, name, "diorama::Language", &value)?;
        }
        let Self {
            glyphs: Bundle(glyphs),
            glyph_count,
            faces,
            ..
        } = self;
        let blanks = Vec::from_iter(self.blanks.iter().map(|name| &name.module));
        writeln!(
            out,
            "}}

const TEXT: diorama::Text = diorama::Text {{
    glyphs: diorama::Bundle({glyphs}),
    glyph_count: {glyph_count},
    messages: diorama::Bundle({}),
    files: {},
    faces: &{faces:?},
    blanks: &{blanks:?},
}};",
            glyphs + 1,
            self.files.len(),
        )?;
        Ok(out)
    }
}

fn has(names: &[Name], wanted: &str) -> bool {
    names.iter().any(|it| it.constant == wanted)
}

/// The fonts, images and sounds that a game's messages can use.
pub fn surroundings(game: &Path, images: &Images) -> Result<Sources> {
    let sizes = images.bitmaps.iter().map(|bitmap| bitmap.size);
    Ok(Sources {
        fonts: files::list_with_stock(game, "fonts", "fonts", is_font)?,
        images: images.names.iter().cloned().zip(sizes).collect(),
        sounds: Vec::from_iter(audio::sound_files(game)?.into_iter().map(|it| it.0)),
        ..Sources::default()
    })
}
