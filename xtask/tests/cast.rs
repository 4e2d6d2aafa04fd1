//! A cast that is larger than the cache of parts, on the console.

use std::fs;

use anyhow::{Context, Result};
use diorama_cli::console::Profile;
use diorama_cli::emulator::{Launch, Outcome, Plan, Session};
use diorama_cli::game::{Compiled, Start};
use diorama_cli::input::Replay;
use diorama_formats::cartridge;
use diorama_formats::rom::{Directory, ENGINE_MEMORY, SOUND_MEMORY};
use fastrand::Rng;
use image::{Rgb, RgbImage};
use zerocopy::FromBytes;

use crate::support::HamletCopy;

const CAST: u32 = 16;
/// A texel is a byte.
const SIDE: u32 = 176;
const PART_MEMORY: usize = diorama_engine::Tables::USUAL.cache_memory();
const _: () = assert!((CAST * SIDE * SIDE) as usize > PART_MEMORY * 5 / 4);
/// When the parade starts: after the fade.
const START: u32 = 30;
/// The ticks of one round of it.
const ROUND: u32 = 2 * CAST;

/// One at a time goes round for ever. From the east entry, none leaves.
const PARADE: &str = r#"
use super::*;

const CAST: [Animation; COUNT] = [NAMES];

evt! {
    pub script main() {
        thread {
            wait(START.ticks());
            let (x, y, z) = at(PLAYER);
            loop {
                for index in 0..COUNT {
                    let figure = add_figure(CAST[index], x, y, z + 20.0);
                    wait(2.ticks());
                    if !entered_by(entry::EAST) { remove_figure(figure); }
                }
            }
        }
    }
}
"#;

fn game() -> Result<HamletCopy> {
    let copy = HamletCopy::new();
    let mut rng = Rng::with_seed(16);
    let mut names = String::new();
    for index in 0..CAST {
        let noise = RgbImage::from_fn(SIDE, SIDE, |_, _| Rgb([0; 3].map(|_| 80 * rng.u8(..4))));
        noise.save(copy.path(&format!("assets/sprites/extra_{index}.png")))?;
        names += &format!("anim::extra_{index}::IDLE, ");
    }
    let parade = (PARADE.replace("NAMES", &names))
        .replace("COUNT", &CAST.to_string())
        .replace("START", &START.to_string());
    copy.write("src/maps/village_green.rs", &parade);
    Ok(copy)
}

#[test]
fn a_large_cast_streams_and_its_faults_are_named() -> Result<()> {
    let copy = game()?;
    let game = Compiled::new(&copy.path(""), Profile::Dev)?;
    let (mut rom, path) = (
        game.rom(&Start::on("village_green"))?,
        copy.path("cast.z64"),
    );
    rom.write(&path)?;
    let play = |rom: &[u8], pictures: &[u32], draw_only_pictures| -> Result<Outcome> {
        fs::write(&path, rom)?;
        let plan = Plan {
            ticks: START + 2 * ROUND,
            replay: Some(Replay::default()),
            pictures: pictures.into(),
            draw_only_pictures,
            ..Plan::default()
        };
        let launch = Launch::new(&path, path.with_extension("elf"));
        Session::start(Launch { plan, ..launch })?.wait()
    };

    // In the second round each takes another's place in the cache. Alone, these few all have room.
    let pictures = [5, 11, 17, 23, 29].map(|tick| START + ROUND + tick);
    let crowded = play(&rom.bytes, &pictures, false)?;
    let alone = play(&rom.bytes, &pictures, true)?;
    crowded.check()?;
    alone.check()?;
    assert_eq!(alone.pictures.len(), pictures.len());
    assert!(crowded.pictures == alone.pictures);
    for pair in alone.pictures.windows(2) {
        let pixels = pair[0].pixels().zip(pair[1].pixels());
        assert!(pixels.filter(|(a, b)| a != b).count() > 10_000);
    }

    // What `size` says is free must be.
    let [free, _] = crowded.free_memory.context("no figures")?;
    let spans = &rom.bytes[cartridge::Directory::OFFSET as usize..];
    let (spans, _) = cartridge::Directory::read_from_prefix(spans).unwrap();
    let payload = &rom.bytes[spans.payload.offset.get() as usize..];
    let assets = Directory::read(payload)?.map_memory() + Directory::length(payload)?;
    let reels =
        (spans.payload.offset.get() + Directory::read(payload)?.header.reels.get()) as usize;
    let used = (rom.memory.heap - free) as usize;
    let engine = used - assets - PART_MEMORY - SOUND_MEMORY;
    println!("the engine has {} KiB of the heap", engine.div_ceil(1024));
    assert!(engine <= ENGINE_MEMORY);

    let all = game.rom(&Start::on("village_green:east"))?;
    let crash = play(&all.bytes, &[START + ROUND + 2], true)?.crash;
    let crash = crash.unwrap_or_default();
    assert!(crash.contains("too much is shown at once"), "{crash}");

    // Only parts lie this near the reels.
    let tail = rom.bytes[..reels].iter_mut().rev().take(PART_MEMORY);
    tail.step_by(512).for_each(|byte| *byte ^= 1);
    let damaged = play(
        &rom.bytes,
        &Vec::from_iter((START..START + ROUND).step_by(2)),
        true,
    )?;
    let crash = damaged.crash.unwrap_or_default();
    assert!(crash.contains("the ROM is damaged"), "{crash}");
    Ok(())
}
