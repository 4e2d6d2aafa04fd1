//! Reads SoundFonts, and finds their presets and samples.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use diorama_importers::{Error, Problem, Report, contain};
use rustysynth::SoundFont;

use super::channel::{DRUM_BANK, Preset};
use super::zone::{Clip, Zone};
use crate::Result;
use crate::wave::{FULL_SCALE, Wave};

const MAX_FILE_MIB: u64 = 1024;
/// What errors call the stock one.
const STOCK: &str = "the stock SoundFont";

/// Those that have been read. The stock one has no file.
#[derive(Default)]
pub struct Fonts(Mutex<HashMap<Option<PathBuf>, Arc<Font>>>);

impl Fonts {
    pub fn get(&self, file: Option<&Path>, report: &mut Report) -> Result<Arc<Font>, Error> {
        report.files.extend(file.map(Path::to_owned));
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match known.entry(file.map(Path::to_owned)) {
            Entry::Occupied(known) => Ok(known.get().clone()),
            Entry::Vacant(place) => {
                let font =
                    file.map_or_else(|| Font::parse(diorama_synth::sound_font()), Font::read);
                let font = font.map_err(|it| it.of(file.unwrap_or(STOCK.as_ref())))?;
                Ok(place.insert(font.into()).clone())
            }
        }
    }
}

pub struct Font(SoundFont);

impl Font {
    fn read(file: &Path) -> Result<Self> {
        Self::parse(&Report::default().read_up_to(file, MAX_FILE_MIB, "use a smaller one")?)
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let damaged = |cause: &dyn Display| {
            let fix = "choose a whole `.sf2` file; Polyphone converts `.sf3` and `.sfz`";
            Problem::new(format!("this is not a SoundFont 2 file: {cause}"), fix)
        };
        let font = contain(|| SoundFont::new(&mut &*bytes));
        let font = font.ok_or_else(|| damaged(&"its tables do not agree"))?;
        font.map(Self).map_err(|error| damaged(&error))
    }

    /// The preset, or else the one that General MIDI falls back on, or else the first of its kind.
    pub fn preset(
        &self,
        (bank, program): Preset,
        report: &mut Report,
    ) -> Result<&rustysynth::Preset> {
        let number = |it: &rustysynth::Preset| (it.get_bank_number(), it.get_patch_number());
        let presets = self.0.get_presets().iter();
        let find = |bank: u8| {
            presets
                .clone()
                .find(|it| number(it) == (bank.into(), program.into()))
        };
        let is_drums = bank == DRUM_BANK;
        if let Some(found) = find(bank).or_else(|| find(0).filter(|_| !is_drums)) {
            return Ok(found);
        }
        let wanted = format!(
            "{} {}",
            if is_drums { "drum kit" } else { "program" },
            program + 1
        );
        let kind = presets.filter(|it| (number(it).0 == i32::from(DRUM_BANK)) == is_drums);
        let first = kind.min_by_key(|it| number(it)).ok_or_else(|| {
            let cause = format!("the SoundFont has no {wanted}, and nothing like it");
            Problem::new(cause, "choose a General MIDI one with `sound_font`")
        })?;
        let name = first.get_name();
        report.reduced(format!("the SoundFont has no {wanted}, so {name:?} plays"));
        Ok(first)
    }

    /// What a key of `preset` plays. A stereo pair is one zone.
    pub fn zones(&self, preset: &rustysynth::Preset, key: u8, velocity: u8) -> Vec<Zone> {
        let (key, velocity) = (key.into(), velocity.into());
        let mut zones = Vec::<Zone>::new();
        for outer in (preset.get_regions().iter()).filter(|it| it.contains(key, velocity)) {
            let regions = self.0.get_instruments()[outer.get_instrument_id()].get_regions();
            for inner in regions.iter().filter(|it| it.contains(key, velocity)) {
                let header = &self.0.get_sample_headers()[inner.get_sample_id()];
                let zone = Zone::new(outer, inner, header, key);
                if !zones.iter_mut().any(|other| other.merge(&zone)) {
                    zones.push(zone);
                }
            }
        }
        zones
    }

    /// The samples of a clip, with those of its other side mixed in at the same power.
    pub fn wave(&self, clip: &Clip) -> Wave {
        let side = |start: usize| {
            let samples = self.0.get_wave_data()[start..][..clip.length].iter();
            Wave {
                samples: samples.map(|&it| f32::from(it) / FULL_SCALE).collect(),
                rate: clip.rate.into(),
                repeat: clip.repeat,
            }
        };
        let first = side(clip.start);
        let Some(second) = clip.other_side.map(side) else {
            return first;
        };
        let energy = (first.energy() + second.energy()) / 2.0;
        let mix = Wave::mix(vec![first.clone(), second]);
        // Sides that cancel each other are better not mixed.
        match energy / mix.energy() {
            loss if loss < 2.5 => mix.scaled(loss.sqrt() as f32),
            _ => first,
        }
    }
}
