//! `load.*`: from the cartridge to usable memory.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use diorama_formats::rom::Directory;

use super::Measurement;
use super::boot::COUNTS_PER_MILLISECOND;
use crate::console::Profile;
use crate::emulator::{Launch, Outcome, Plan, Session};
use crate::game::{Game, Start};
use crate::input::Replay;
use crate::{rig, sample_game};

const CYCLES_PER_COUNT: f64 = 2.0;

/// One step of a 16-bit colour. A fade's last picture, which stays up during the load, has no more.
const DIMMEST: u8 = 8;

/// Where the player starts, the pad that takes them into the largest map, and for how many ticks.
const WAY_IN: (&str, &str, u32) = ("woods_path:west", "61 x=-80", 150);

/// Loads each of the game's overlays and maps with the kernel's loader.
pub fn cycles_per_byte(game: &Path) -> Result<Measurement> {
    let payload = Game::open(game, &Start::default())?
        .link(Profile::Release)?
        .payload;
    let counts = rig::load(&payload.bytes)?;
    let directory = Directory::read(&payload.bytes)?;
    let (counts, parts) = counts.split_at(directory.files().count());
    let files = (payload.files.iter()).filter(|file| ["overlay", "map"].contains(&file.kind));
    let bytes: usize = files.clone().map(|file| file.length).sum();
    let stored: usize = files.map(|file| file.stored).sum();
    let mut parts = parts.to_vec();
    parts.sort_unstable();
    let [median, slowest] = [parts.len() / 2, parts.len() - 1]
        .map(|index| f64::from(parts[index]) / COUNTS_PER_MILLISECOND);
    let cycles = counts.iter().copied().map(f64::from).sum::<f64>() * CYCLES_PER_COUNT;
    Ok(Measurement {
        value: cycles / bytes as f64,
        note: format!(
            "{} files of {bytes} bytes are stored in {stored}: a ratio of {:.2} to 1; \
             of {} parts, the median takes {median:.2} ms and the slowest {slowest:.2}",
            counts.len(),
            bytes as f64 / stored as f64,
            parts.len(),
        ),
    })
}

/// Films the sample's change to its largest map, and finds how long the screen is black.
pub fn map_change() -> Result<Measurement> {
    let (start, pad, ticks) = WAY_IN;
    let game = Game::open(&sample_game(), &Start::on(start))?;
    let linked = game.link(Profile::Release)?;
    let folder = tempfile::tempdir()?;
    let rom = folder.path().join("game.z64");
    linked
        .pack(&crate::console::Header::default())?
        .write(&rom)?;
    let outcome = film(&rom, Replay::parse("the way in", pad)?, ticks)?;
    let spells = black_spells(&outcome);
    let report = outcome.report.context("the game gave no report")?;
    let arrival = game.report(&report, outcome.log)?.map;
    let maps = linked.payload.files.iter().filter(|it| it.kind == "map");
    let largest = maps.max_by_key(|it| it.length).context("there is no map")?;
    ensure!(
        arrival == largest.name,
        "the replay ends on {arrival}, and the largest map is {}",
        largest.name
    );

    Ok(Measurement {
        value: *spells
            .first()
            .context("the screen did not go black and light again")?,
        note: format!(
            "from the first black picture to the next that is not, entering {arrival}, of {} KiB",
            largest.length.div_ceil(1024)
        ),
    })
}

/// The same for the way into one of the gallery's battles, and the way out.
pub fn battle() -> Result<Measurement> {
    let folder = tempfile::tempdir()?;
    let rom = folder.path().join("gallery.z64");
    super::draw::gallery()?
        .rom(&Start::on("battle_ring"))?
        .write(&rom)?;
    let replay = Replay::parse("the way in", "40 START\n41")?;
    let [way_in, way_out] = black_spells(&film(&rom, replay, 160)?)[..] else {
        bail!("the screen did not go black twice");
    };
    Ok(Measurement {
        value: way_in.max(way_out),
        note: format!(
            "{way_in:.1} ms on the way in, to six kinds of actor, and {way_out:.1} on the way out"
        ),
    })
}

pub(super) fn film(rom: &Path, replay: Replay, ticks: u32) -> Result<Outcome> {
    let launch = Launch {
        plan: Plan {
            ticks,
            replay: Some(replay),
            film: true,
            ..Plan::default()
        },
        ..Launch::new(rom, rom.with_extension("elf"))
    };
    Session::start(launch)?.finish()
}

/// The milliseconds from the first picture of each run of black ones to the next that is not.
pub(super) fn black_spells(film: &Outcome) -> Vec<f64> {
    let counts = film.data.concat();
    let counts = counts
        .as_chunks()
        .0
        .iter()
        .map(|&it| u32::from_be_bytes(it));
    let is_black = |picture: &image::RgbImage| picture.iter().all(|&level| level <= DIMMEST);
    // The game itself begins with a fade from black.
    let shots = counts.zip(film.pictures.iter().map(is_black));
    let mut changes = Vec::from_iter(shots.skip_while(|&(_, black)| black));
    changes.dedup_by_key(|&mut (_, black)| black);
    let spells = changes.get(1..).unwrap_or_default().as_chunks().0.iter();
    let length = |[(dark, _), (lit, _)]: &[(u32, bool); 2]| f64::from(lit.wrapping_sub(*dark));
    spells
        .map(|it| length(it) / COUNTS_PER_MILLISECOND)
        .collect()
}
