//! Imports a game's sounds and songs, and names them in code.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use diorama_audio_import::{Importer, Library, Piece, Role, Source};
use diorama_importers::Name;

use super::assets::print_notes;
use super::cache::Cache;
use super::manifest::Manifest;
use super::{files, names, parallel};

/// The files of `assets/sounds`, with the stock ones, and those of `assets/music`.
pub struct Audio {
    pub sounds: Vec<Name>,
    songs: Vec<Name>,
    pub library: Library,
}

impl Audio {
    pub fn import(game: &Path, manifest: &Manifest, cache: &Cache) -> Result<Self> {
        let sound_font = manifest.sound_font(game);
        let choice = cache.note("sound_font", format!("{sound_font:?}"))?;
        let importer = Importer::new(sound_font);
        let sounds = sound_files(game)?;
        let songs = files::list(&game.join("assets/music"), "songs", is_audio)?;
        let mut pieces = Vec::new();
        for (role, found) in [(Role::Sound, &sounds), (Role::Song, &songs)] {
            let imported = parallel::map(found, |(_, file)| {
                let is_midi = Source::of(file) == Some(Source::Midi);
                let read = |piece: &Piece| {
                    let files = piece.report.files.iter();
                    files.chain(is_midi.then_some(&choice)).cloned().collect()
                };
                let make = || {
                    let mut piece = importer.import(file, role)?;
                    piece.note_clipping().map_err(|it| it.of(file))?;
                    Ok(piece)
                };
                cache.get(file, make, read)
            })?;
            for ((name, file), piece) in found.iter().zip(imported) {
                print_notes(file, &piece.report);
                pieces.push((name.module.as_str(), piece));
            }
        }
        let library = Library::link(pieces.iter().map(|(name, piece)| (*name, piece)))
            .with_context(|| game.join("assets").display().to_string())?;
        let [sounds, songs] = [sounds, songs].map(|all| all.into_iter().map(|it| it.0).collect());
        Ok(Self {
            sounds,
            songs,
            library,
        })
    }

    /// The modules `sound` and `song`.
    pub fn code(&self) -> Result<String> {
        let mut out = String::new();
        for (module, folder, kind, all) in [
            ("sound", "sounds", "::diorama::Sound", &self.sounds),
            ("song", "music", "::diorama::Song", &self.songs),
        ] {
            writeln!(
                out,
                "\n/// The files of `assets/{folder}`.\npub mod {module} {{"
            )?;
            for name in all {
                let value = format!("{kind}::named({:?})", name.module);
                names::constant(&mut out, name, kind, &value)?;
            }
            out += "}\n";
        }
        Ok(out)
    }
}

pub fn sound_files(game: &Path) -> Result<Vec<(Name, PathBuf)>> {
    files::list_with_stock(game, "sounds", "sounds", is_audio)
}

fn is_audio(file: &Path) -> bool {
    Source::of(file).is_some() || Source::needs_export(file)
}
