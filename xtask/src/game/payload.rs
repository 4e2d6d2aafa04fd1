//! Packs a game's files behind their [directory](diorama_formats::rom).

use std::cmp::Reverse;
use std::fs;

use anyhow::{Result, anyhow};
use diorama_formats::overlay::Kind;
use diorama_packer::{Contents, Map};

use super::Game;
use super::start::Outset;
use crate::console::{self, Image, Program, Rom};
use crate::output;

/// All of a ROM that is loaded while the game runs.
pub struct Payload {
    /// The directory and the archive.
    pub bytes: Vec<u8>,
    /// Every file, those that take most of the ROM first.
    pub files: Vec<Packed>,
}

/// What became of one file.
pub struct Packed {
    /// `overlay`, `map`, `stage`, or a kind of bundle or of audio.
    pub kind: &'static str,
    /// Its name in code. An overlay's comes after its kind.
    pub name: String,
    /// Its bytes in memory.
    pub length: usize,
    /// The bytes that it adds to the ROM. What several files share counts for the first.
    pub stored: usize,
}

/// The payload of `game`, whose `overlays` are in the order of their indices.
pub(super) fn write(game: &Game, start: &Outset, overlays: &[Image]) -> Result<Payload> {
    let (maps, stages) = (&game.assets.maps, &game.assets.stages);
    let library = &game.assets.audio.library;
    let prelude =
        (start.prelude != Default::default()).then(|| postcard::to_stdvec(&start.prelude));
    let contents = Contents {
        prelude: &prelude.transpose()?.unwrap_or_default(),
        start_map: start.place.map().0,
        start_entry: start.place.entry().0,
        start_fight: start.fight.unwrap_or_default().0,
        start_screen: start.screen.unwrap_or_default().0,
        overlays: Vec::from_iter(overlays.iter().map(|it| (it.address, it.bytes.as_slice()))),
        maps: Vec::from_iter(maps.iter().chain(stages).map(|map| Map {
            layout: &map.asset.layout,
            scenery: &map.asset.scenery,
            cuts: &map.asset.cuts,
        })),
        bundles: Vec::from_iter(game.assets.bundles.iter().map(|it| it.parts.as_slice())),
        catalogue: library.catalogue(),
        reels: library.reels(),
    };
    let memo_file = game.generated().join("chunks");
    let memo = fs::read(&memo_file).unwrap_or_default();
    let archive = diorama_packer::pack(&contents, &memo);
    // A simulation may have no overlays, and its memo would make the next build forget them.
    if memo.is_empty() || overlays.iter().any(|image| !image.bytes.is_empty()) {
        output::write(&memo_file, archive.memo)?;
    }

    let overlays = overlays.iter().map(|it| {
        let name = format!("{} {}", it.kind.map_or("", Kind::word), it.name);
        ("overlay", name, it.bytes.len())
    });
    let maps = [("map", maps), ("stage", stages)]
        .into_iter()
        .flat_map(|(kind, sets)| {
            sets.iter()
                .map(move |it| (kind, it.name.module.clone(), it.memory()))
        });
    let bundles = (game.assets.bundles.iter()).map(|it| {
        (
            it.kind,
            it.name.clone(),
            it.parts.iter().map(Vec::len).sum(),
        )
    });
    let audio = library.costs().iter();
    let audio = audio.map(|it| ((it.kind, it.name.clone(), it.length), it.stored));
    let files = (overlays.chain(maps).chain(bundles).zip(archive.stored)).chain(audio);
    let mut files = Vec::from_iter(files.map(|((kind, name, length), stored)| Packed {
        kind,
        name,
        length,
        stored,
    }));
    files.sort_by_key(|file| Reverse(file.stored));
    Ok(Payload {
        bytes: archive.payload,
        files,
    })
}

impl Payload {
    /// Makes the ROM of `program` and these files, or names the largest if they do not fit.
    pub fn pack(&self, program: &Program, header: &console::Header) -> Result<Rom> {
        let mut rom = console::pack(program, header, &[])?;
        self.check_fit(rom.bytes.len())?;
        rom.add_payload(&self.bytes).map(|()| rom)
    }

    fn check_fit(&self, program: usize) -> Result<()> {
        const NAMED: usize = 10;
        let largest = self.files.iter().take(NAMED).map(|file| {
            let [stored, length] = [file.stored, file.length].map(|bytes| bytes.div_ceil(1024));
            let Packed { kind, name, .. } = file;
            format!("\n{stored:>7} KiB  {kind} {name} ({length} KiB unpacked)")
        });
        console::check_rom_size(program + self.bytes.len())
            .map_err(|error| anyhow!("{error}; the largest are:{}", String::from_iter(largest)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cartridge_names_the_largest_files() {
        let map = |index: usize| Packed {
            kind: "map",
            name: format!("cave_{index}"),
            length: 768 << 10,
            stored: (700 - index) << 10,
        };
        let payload = Payload {
            bytes: vec![0; 63 << 20],
            files: (0..100).map(map).collect(),
        };
        assert!(payload.check_fit(512 << 10).is_ok());
        let error = payload.check_fit(1 << 20).unwrap_err().to_string();
        let start = "the ROM would be 65536 KiB, and a cartridge holds 65407\n\
            help: shrink or remove assets; the largest are:\n    \
            700 KiB  map cave_0 (768 KiB unpacked)\n";
        assert!(error.starts_with(start), "{error}");
        assert!(error.ends_with("cave_9 (768 KiB unpacked)"), "{error}");
    }
}
