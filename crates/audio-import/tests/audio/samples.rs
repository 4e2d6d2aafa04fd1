//! Other people's files, where `DIORAMA_SAMPLES` names a folder of them.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_audio_import::{Importer, Role, Source};
use diorama_formats::sound::BLOCK;
use midly::{MidiMessage, Smf, Timing, TrackEventKind};
use rustysynth::{MidiFile, MidiFileSequencer, SoundFont, Synthesizer, SynthesizerSettings};

use crate::listen::{self, Heard, RATE, cents, decibels, hertz};
use crate::{assert_near, assert_refused};

/// From Debian's `fluid-soundfont-gm`.
const FLUID: &str = "/usr/share/sounds/sf2/FluidR3_GM.sf2";
const DRUMS: u8 = 9;
/// How much louder than `rustysynth` a song is, in decibels.
const LOUDER: f64 = 4.6;

fn samples(folders: &[&str]) -> Vec<PathBuf> {
    let Some(root) = std::env::var_os("DIORAMA_SAMPLES") else {
        // The test runner would hide what `eprintln!` says.
        writeln!(
            std::io::stderr(),
            "DIORAMA_SAMPLES is not set: skipping its {folders:?}"
        )
        .ok();
        return Vec::new();
    };
    let entries = folders
        .iter()
        .flat_map(|it| Path::new(&root).join(it).read_dir().unwrap());
    let mut files = Vec::from_iter(entries.map(|it| it.unwrap().path()));
    files.retain(|it| Source::of(it).is_some());
    assert!(!files.is_empty());
    files
}

#[test]
fn recordings_import_and_lose_little_to_adpcm() {
    for file in samples(&["wav", "kenney"]) {
        let (name, bytes) = (
            file.file_name().unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
        let settings = Path::new(name).with_extension("toml");
        let [packed, plain] = [&b""[..], b"pcm = true"].map(|text| {
            let files = [(name, &*bytes), (settings.to_str().unwrap(), text)];
            listen::sound(&crate::import(Role::Sound, &files).unwrap())
        });
        let noise = Heard(packed.0.iter().zip(&plain.0).map(|(a, b)| a - b).collect());
        println!("{name}: {:.1} dB", decibels(plain.level(), noise.level()));
        assert!(noise.level() <= plain.level() / 8.0, "{name}");
        assert_eq!(packed.0.len(), plain.0.len());
    }
}

/// The seconds, channel and key of each note. These files keep the usual tempo.
fn notes(bytes: &[u8]) -> Vec<(f64, u8, u8)> {
    let smf = Smf::parse(bytes).unwrap();
    let Timing::Metrical(quarter) = smf.header.timing else {
        panic!("it is timed in frames");
    };
    let mut notes = Vec::new();
    for track in smf.tracks {
        let mut time = 0.0;
        for event in track {
            time += f64::from(event.delta.as_int()) / f64::from(quarter.as_int()) / 2.0;
            if let TrackEventKind::Midi { channel, message } = event.kind
                && let MidiMessage::NoteOn { key, vel } = message
                && vel > 0
            {
                notes.push((time, channel.as_int(), key.as_int()));
            }
        }
    }
    assert!(!notes.is_empty());
    notes
}

fn reference(font: &Arc<SoundFont>, mut bytes: &[u8]) -> [Heard; 2] {
    let mut settings = SynthesizerSettings::new(RATE as i32);
    (settings.enable_reverb_and_chorus, settings.block_size) = (false, 16);
    let mut sequencer = MidiFileSequencer::new(Synthesizer::new(font, &settings).unwrap());
    let file = Arc::new(MidiFile::new(&mut bytes).unwrap());
    sequencer.play(&file, false);
    let mut sides = [(); 2].map(|()| vec![0.0; ((file.get_length() + 0.5) * RATE) as usize]);
    let [left, right] = &mut sides;
    sequencer.render(left, right);
    sides.map(|it| Heard(it.into_iter().map(f64::from).collect()))
}

/// By how many seconds the note at `time` is later in `ours`, where the two waves are most alike.
fn lateness(ours: &Heard, theirs: &Heard, time: f64) -> f64 {
    const REACH: f64 = 0.01;
    let model = theirs.during(time - REACH..time + 0.06).0;
    let near = ours.during(time - 2.0 * REACH..time + 0.06 + REACH).0;
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let likeness = near
        .windows(model.len())
        .map(|it| dot(it, &model) / (dot(it, it) + 1e-12).sqrt());
    let best = likeness.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    best.unwrap().0 as f64 / RATE - REACH
}

#[test]
fn midi_files_sound_as_they_do_in_rustysynth() {
    let files = samples(&["midi"]);
    if files.is_empty() {
        return;
    }
    let mut font = BufReader::new(File::open(FLUID).expect("install fluid-soundfont-gm"));
    let font = Arc::new(SoundFont::new(&mut font).unwrap());
    let (importer, folder) = (
        Importer::new(Some(FLUID.into())),
        tempfile::tempdir().unwrap(),
    );
    for mut file in files {
        let name = file.file_name().unwrap().to_str().unwrap().to_owned();
        let copy = folder.path().join(&name);
        fs::copy(&file, &copy).unwrap();
        fs::write(copy.with_extension("toml"), "reverb = 0\nloop = false").unwrap();
        let piece = importer.import(&copy, Role::Song);
        if name.contains("not-a-midi") {
            assert_refused(
                piece.map_err(|it| it.to_string()),
                &[&name, "not a MIDI file"],
            );
            continue;
        } else if name.contains("running-status") {
            // `rustysynth` plays only half of it, and it says that it is the same scale.
            file.set_file_name("test-c-major-scale.mid");
        }
        let (piece, bytes) = (piece.unwrap(), fs::read(&file).unwrap());
        assert_eq!(piece.report.reductions, [""; 0]);
        let ours = listen::sides(&piece, 0).map(|mut it| Heard(it.0.split_off(BLOCK)));
        let sides = [ours, reference(&font, &bytes)];
        let both = sides.clone().map(Heard::middle);
        // In milliseconds, decibels and cents.
        let mut worst = [0.0_f64; 3];
        for (time, channel, key) in notes(&bytes) {
            let level = |side: &Heard| side.during(time..time + 0.2).level();
            let [ours, theirs] = sides
                .each_ref()
                .map(|it| level(&it[0]).hypot(level(&it[1])));
            let pitches = both
                .each_ref()
                .map(|it| it.during(time..time + 0.4).pitch(hertz(key.into())));
            let errors = [
                lateness(&both[0], &both[1], time) * 1000.0,
                decibels(ours, theirs) - LOUDER,
                if channel == DRUMS {
                    0.0
                } else {
                    cents(pitches[0], pitches[1])
                },
            ];
            worst = std::array::from_fn(|it| worst[it].max(errors[it].abs()));
        }
        println!("{name}: {worst:.1?}");
        // Where a stereo sample's sides cancel, the likest place can be a few cycles from the true one.
        assert!(worst[0] < 6.0 && worst[1] < 5.0 && worst[2] < 2.0, "{name}");
        if name.contains("bend") {
            compare_bends(&both);
        }
    }
}

/// Each of five notes is bent down and then up, and held there from 3.5 s to 4 s after its start.
/// The range that the file calls half a semitone is written as 64 cents.
fn compare_bends(both: &[Heard; 2]) {
    for (start, range) in [
        (0.0, 2.0),
        (6.0, 0.64),
        (12.0, 12.0),
        (18.0, 24.0),
        (24.0, 36.0),
    ] {
        let wanted = hertz(48.0 + range);
        let [ours, theirs] = both
            .each_ref()
            .map(|it| it.during(start + 3.6..start + 4.0));
        assert_near(cents(ours.pitch(wanted), theirs.pitch(wanted)), 0.0, 2.0);
        // The organ's own samples are a little out of tune.
        assert_near(cents(ours.pitch(wanted), wanted), 0.0, 10.0);
        assert_near(decibels(ours.level(), theirs.level()), LOUDER, 1.0);
    }
}
