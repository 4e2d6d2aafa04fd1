//! Random songs, as MIDI files.

use anyhow::Result;
use fastrand::Rng;
use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};

/// Of a beat.
const TICKS: u16 = 96;
/// A minute, at MIDI's usual tempo.
const BEATS: u16 = 120;
const SCALE: [u8; 5] = [0, 2, 4, 7, 9];
/// Each part's channel, its lowest key, and its notes in a beat. The last is the drums.
const PARTS: [(u8, u8, u16); 5] = [(0, 72, 2), (1, 60, 2), (2, 60, 1), (3, 36, 1), (9, 36, 2)];

pub fn song(rng: &mut Rng) -> Result<Vec<u8>> {
    let mut song = Smf::new(Header::new(
        Format::Parallel,
        Timing::Metrical(TICKS.into()),
    ));
    for (channel, lowest, pace) in PARTS {
        let event = |delta: u16, message| TrackEvent {
            delta: u32::from(delta).into(),
            kind: TrackEventKind::Midi {
                channel: channel.into(),
                message,
            },
        };
        let program = if channel == 9 { 0 } else { rng.u8(..112) }.into();
        let mut track = vec![event(0, MidiMessage::ProgramChange { program })];
        for _ in 0..BEATS * pace {
            let key = (lowest + SCALE[rng.usize(..SCALE.len())]).into();
            let vel = rng.u8(60..90).into();
            track.push(event(0, MidiMessage::NoteOn { key, vel }));
            track.push(event(TICKS / pace, MidiMessage::NoteOff { key, vel }));
        }
        track.push(TrackEvent {
            delta: 0.into(),
            kind: TrackEventKind::Meta(MetaMessage::EndOfTrack),
        });
        song.tracks.push(track);
    }
    let mut bytes = Vec::new();
    song.write_std(&mut bytes)?;
    Ok(bytes)
}
