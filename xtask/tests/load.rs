//! The kernel's loader, in the emulator. The rig's own checks are in `xtask/rig/src/load.rs`.

use anyhow::Result;
use diorama_cli::rig;
use diorama_formats::archive::{Chunk, MAX_CHUNK};
use diorama_formats::rom::{Directory, MAP_MEMORY};
use diorama_packer::{Contents, Map, pack};
use fastrand::Rng;

/// Noise, and repeats of every length from near and far.
fn file(rng: &mut Rng, len: usize) -> Vec<u8> {
    let mut bytes = vec![rng.u8(..)];
    let [noise, repeat] = [0; 2].map(|_| 2 << rng.usize(..8));
    while bytes.len() < len {
        bytes.extend((0..rng.usize(..noise)).map(|_| rng.u8(..)));
        let reach = bytes.len().min(1 << rng.usize(..13));
        let start = bytes.len() - rng.usize(1..=reach);
        for at in start..start + rng.usize(..repeat) {
            bytes.push(bytes[at]);
        }
    }
    bytes.truncate(len);
    bytes
}

#[test]
fn the_console_unpacks_what_the_host_does() -> Result<()> {
    let mut rng = Rng::with_seed(64);
    let edges = [0, 1, 15, 16, 17, MAX_CHUNK - 1, MAX_CHUNK, MAX_CHUNK + 1];
    let others = Vec::from_iter((0..100).map(|_| rng.usize(..6000)));
    let lengths = edges.into_iter().chain(others);
    let sprites = Vec::from_iter(lengths.map(|len| file(&mut rng, len)));
    // Neighbours overlap in the arena: not at all, partly from either end, and wholly.
    let lengths = [3000, 500_000, 300_001, MAP_MEMORY - 256, 5000];
    let sceneries = lengths.map(|len| file(&mut rng, len));
    let contents = Contents {
        sprites: sprites.iter().map(Vec::as_slice).collect(),
        maps: Vec::from_iter(sceneries.iter().map(|scenery| Map {
            layout: &[0; 256],
            scenery,
            cuts: &[16, 32, 2080],
        })),
        ..Contents::default()
    };
    let counts = rig::load(&pack(&contents, &[]).payload)?;
    assert_eq!(counts.len(), sprites.len() + sceneries.len());
    Ok(())
}

#[test]
fn damage_anywhere_is_reported() -> Result<()> {
    let sprite = file(&mut Rng::with_seed(1), 5 * MAX_CHUNK);
    let contents = Contents {
        sprites: vec![&sprite],
        ..Contents::default()
    };
    let payload = pack(&contents, &[]).payload;
    let list = Directory::read(&payload)?.sprites[0].list.get() as usize;
    let second = list + size_of::<Chunk>();
    for (what, at) in [
        ("the directory's length", 1),
        ("the directory", Directory::length(&payload)? - 16),
        ("a chunk", list / 2),
        ("a chunk's offset", second),
        ("a chunk's length", second + 6),
    ] {
        let mut damaged = payload.clone();
        damaged[at] ^= 0x40;
        let error = format!("{:#}", rig::load(&damaged).expect_err(what));
        let reported = error.contains("the program crashed") && error.contains("ROM is damaged");
        assert!(reported, "{what}: {error}");
    }
    Ok(())
}
