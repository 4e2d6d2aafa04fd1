//! Turns a maker's sounds and music into Diorama's [ROM layouts](diorama_formats::sound).
//!
//! An [`Importer`] makes a [`Piece`] of each file, and a [`Library`] links a game's pieces. They
//! write nothing, and refuse bad input with an [`Error`], never a panic.

#![forbid(unsafe_code)]

mod adpcm;
mod audition;
mod library;
mod midi;
mod piece;
mod recording;
mod resample;
mod settings;
mod song;
mod sound;
mod tape;
mod wave;

use std::path::{Path, PathBuf};

use diorama_importers::{Error, Problem, Report};

pub use library::{Cost, Library};
pub use piece::Piece;
use settings::Settings;

type Result<T, E = Problem> = std::result::Result<T, E>;

/// The longest sound or song, in minutes.
const MAX_MINUTES: u32 = 10;

/// What a file is imported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A file of `assets/sounds`.
    Sound,
    /// A file of `assets/music`.
    Song,
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// WAV, Ogg Vorbis or FLAC.
    Recording,
    /// A standard MIDI file.
    Midi,
    /// A TOML file that is not the settings of another.
    Layers,
}

impl Source {
    const EXTENSIONS: [(&str, Self); 5] = [
        ("wav", Self::Recording),
        ("ogg", Self::Recording),
        ("flac", Self::Recording),
        ("mid", Self::Midi),
        ("midi", Self::Midi),
    ];

    /// The kind that a file's extension stands for.
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_ascii_lowercase();
        let known = Self::EXTENSIONS.iter().find(|it| extension == it.0);
        (known.map(|it| it.1))
            .or_else(|| (extension == "toml" && Self::is_alone(file)).then_some(Self::Layers))
    }

    /// Whether `file` is audio that cannot be imported, with no export of it beside it.
    pub fn needs_export(file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        let others = ["mp3", "m4a", "aac", "opus", "aif", "aiff", "wma"];
        others.iter().any(|it| extension.eq_ignore_ascii_case(it)) && Self::is_alone(file)
    }

    /// Whether no recording or MIDI file beside `file` has its name.
    fn is_alone(file: &Path) -> bool {
        let spellings = Self::EXTENSIONS.map(|(it, _)| [it.to_owned(), it.to_uppercase()]);
        (spellings.as_flattened().iter()).all(|it| !file.with_extension(it).exists())
    }
}

/// Imports files, and reads each SoundFont once however many of them use it.
#[derive(Default)]
pub struct Importer {
    /// For the files whose settings name none. Without it, they use the stock one.
    sound_font: Option<PathBuf>,
    fonts: midi::Fonts,
}

impl Importer {
    /// One that plays MIDI files through this SoundFont, or else through the stock one.
    pub fn new(sound_font: Option<PathBuf>) -> Self {
        Self {
            sound_font,
            ..Self::default()
        }
    }

    /// Imports `file`, with the settings in the TOML file beside it.
    pub fn import(&self, file: &Path, role: Role) -> Result<Piece, Error> {
        let source = Source::of(file).ok_or_else(|| {
            let fix = "export it as WAV, Ogg Vorbis, FLAC or MIDI";
            Problem::new("this kind of file cannot be imported", fix).of(file)
        })?;
        let mut report = Report::default();
        let settings = Settings::read(file, role, source, &mut report)?;
        let piece = match source {
            Source::Midi => {
                let timeline = midi::Timeline::read(file, &mut report).map_err(|it| it.of(file))?;
                let chosen = settings.sound_font.as_ref().or(self.sound_font.as_ref());
                let font = self.fonts.get(chosen.map(|it| &**it), &mut report)?;
                match role {
                    Role::Sound => sound::of_midi(timeline, &font, &settings, report),
                    Role::Song => midi::song(timeline, &font, &settings, report),
                }
            }
            Source::Recording => {
                recording::read(file, &settings, &mut report).map(|channels| match role {
                    Role::Sound => sound::of(wave::Wave::mix(channels), &settings, report),
                    Role::Song => song::of(channels, &settings, report),
                })
            }
            Source::Layers => sound::of_layers(&settings, report),
        };
        piece.map_err(|problem| problem.of(file))
    }
}

fn too_long() -> Problem {
    let cause = format!("it lasts more than {MAX_MINUTES} minutes");
    Problem::new(cause, "shorten it, and let it loop")
}

/// A time for people, such as `1:02.500`.
fn clock(seconds: f64) -> String {
    let millis = (seconds * 1000.0).round() as u64;
    let (minutes, seconds) = (millis / 60_000, millis / 1000 % 60);
    format!("{minutes}:{seconds:02}.{:03}", millis % 1000)
}
