//! Packs a game's files behind their [directory](diorama_formats::rom).

use std::cmp::Reverse;
use std::fs;

use anyhow::{Result, anyhow};
use diorama_formats::Table;
use diorama_formats::archive::LINE;
use diorama_formats::rom::{File, Header, Map, Overlay, Seal};
use diorama_packer::{Memo, Packer};
use zerocopy::{FromZeros, IntoBytes};

use super::Game;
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
    /// `overlay`, `map` or `sprite`.
    pub kind: &'static str,
    /// Its name in code.
    pub name: String,
    /// Its bytes in memory.
    pub length: usize,
    /// The bytes that it adds to the ROM. What several files share counts for the first.
    pub stored: usize,
}

/// The payload of `game`, whose `overlays` are in the order of their indices.
pub fn write(game: &Game, overlays: &[&Image]) -> Result<Payload> {
    let (maps, sprites) = (&game.assets.maps, &game.assets.sprites);
    let maps_at = size_of::<Header>() + overlays.len() * size_of::<Overlay>();
    let sprites_at = maps_at + maps.len() * size_of::<Map>();
    let length = (sprites_at + sprites.len() * size_of::<File>()).next_multiple_of(LINE);
    let header = Header {
        seal: Seal::new_zeroed(),
        start_map: game.start.map().0.into(),
        start_entry: game.start.entry().0.into(),
        overlays: Table::new(size_of::<Header>() as u32, overlays.len() as u32),
        maps: Table::new(maps_at as u32, maps.len() as u32),
        sprites: Table::new(sprites_at as u32, sprites.len() as u32),
    };

    let memo_file = game.generated().join("chunks");
    let memo = fs::read(&memo_file).unwrap_or_default();
    let mut packer = Packer::new(length, Memo::read(&memo));
    let mut files = Vec::new();
    let mut add = |kind, name: &str, bytes: &[u8], cuts: &[usize]| {
        let before = packer.size();
        let file = packer.add(bytes, cuts);
        files.push(Packed {
            kind,
            name: name.to_owned(),
            length: bytes.len(),
            stored: packer.size() - before,
        });
        file
    };
    let mut directory = header.as_bytes().to_vec();
    for image in overlays {
        let overlay = Overlay {
            file: add("overlay", &image.name, &image.bytes, &[]),
            address: image.address.into(),
        };
        directory.extend(overlay.as_bytes());
    }
    for map in maps {
        let layout = map.asset.layout.as_slice();
        let assets = [layout, &map.asset.scenery].concat();
        let cuts = Vec::from_iter(map.asset.cuts.iter().map(|cut| layout.len() + cut));
        let map = Map {
            assets: add("map", &map.name.module, &assets, &cuts),
            layout_length: (layout.len() as u32).into(),
        };
        directory.extend(map.as_bytes());
    }
    for sprite in sprites {
        directory.extend(add("sprite", &sprite.name.module, &sprite.asset.bytes, &[]).as_bytes());
    }
    directory.resize(length, 0);

    // The simulation has no overlays, and its memo would make the next build forget them.
    if memo.is_empty() || overlays.iter().any(|image| !image.bytes.is_empty()) {
        output::write(&memo_file, packer.memo())?;
    }
    let mut bytes = packer.finish();
    bytes[..length].copy_from_slice(&directory);
    bytes[..LINE].copy_from_slice(Seal::of(&directory).as_bytes());
    files.sort_by_key(|file| Reverse(file.stored));
    Ok(Payload { bytes, files })
}

impl Payload {
    /// Makes the ROM of `program` and these files, or names the largest if they do not fit.
    pub fn pack(&self, program: &Program, title: &str) -> Result<Rom> {
        self.check_fit(console::pack(program, title, &[])?.bytes.len())?;
        console::pack(program, title, &self.bytes)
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
