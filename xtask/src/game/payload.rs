//! Lays out a game's files behind their [directory](diorama_formats::rom).

use anyhow::{Context, Result};
use diorama_formats::Table;
use diorama_formats::rom::{ALIGNMENT, File, Header, Map};
use zerocopy::IntoBytes;
use zerocopy::big_endian::U32;

use super::Game;

/// The payload of `game`. `overlay` gives the code of the map with a module's name.
pub fn write<'a>(game: &Game, overlay: impl Fn(&str) -> Result<&'a [u8]>) -> Result<Vec<u8>> {
    let (map_count, sprite_count) = (game.assets.maps.len(), game.assets.sprites.len());
    let sprites_at = size_of::<Header>() + map_count * size_of::<Map>();
    let length = sprites_at + sprite_count * size_of::<File>();
    let mut payload = vec![0; length];
    let mut add = |parts: &[&[u8]]| -> Result<File> {
        let offset = payload.len().next_multiple_of(ALIGNMENT);
        payload.resize(offset, 0);
        payload.extend(parts.iter().copied().flatten());
        Ok(File {
            offset: word(offset)?,
            length: word(payload.len() - offset)?,
        })
    };

    let header = Header {
        length: word(length)?,
        start_map: game.start.map().0.into(),
        start_entry: game.start.entry().0.into(),
        maps: Table::new(size_of::<Header>() as u32, map_count as u32),
        sprites: Table::new(sprites_at as u32, sprite_count as u32),
    };
    let mut directory = header.as_bytes().to_vec();
    for map in &game.assets.maps {
        let files = Map {
            overlay: add(&[overlay(&map.name.module)?])?,
            assets: add(&[&map.asset.layout, &map.asset.scenery])?,
            layout_length: word(map.asset.layout.len())?,
        };
        directory.extend(files.as_bytes());
    }
    for sprite in &game.assets.sprites {
        directory.extend(add(&[&sprite.asset.bytes])?.as_bytes());
    }
    payload[..length].copy_from_slice(&directory);
    Ok(payload)
}

fn word(bytes: usize) -> Result<U32> {
    u32::try_from(bytes)
        .map(U32::new)
        .context("the game's assets are far too large for a cartridge")
}
