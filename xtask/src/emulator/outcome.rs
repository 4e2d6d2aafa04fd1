//! What a run produced, and the verdict on it.

use std::mem::take;

use anyhow::{Context, Result, bail, ensure};
use diorama_formats::harness::{Kind, Meter, Times};
use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use diorama_rdp_cost::{Cost, Model};
use diorama_rdp_validator::Validator;
use image::RgbImage;
use zerocopy::FromBytes;

use super::ares;
use super::log::Decoder;
use super::recording::Recording;

/// How the kernel's report of a crash begins.
const CRASH: &str = "diorama: crash:";
/// How many entries of a long list an error shows.
const SHOWN: usize = 10;
/// A program that draws this many warnings may well do so for ever.
const MOST_WARNINGS: usize = 1000;

/// Everything that the console and ares said in a run.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The console's log, decoded.
    pub log: Vec<String>,
    /// The lines of a recording, which are not among those.
    pub recorded: Vec<String>,
    /// How many ticks began.
    pub ticks: u32,
    /// Emulated time from the start of the first of those to the start of the last.
    pub seconds: f64,
    /// The CPU's counts from the kernel's entry until it showed a picture.
    pub counts_to_first_picture: Option<u32>,
    /// The pictures, in the order in which they were taken.
    pub pictures: Vec<RgbImage>,
    /// What the console played, if the plan was to listen.
    pub sound: Option<Recording>,
    /// The RDP's commands, list by list, if they were kept.
    pub rdp_lists: Vec<Vec<u64>>,
    /// How many words of RDP commands the validator saw.
    pub rdp_words: usize,
    /// Those of each timed tick, with the RDP's modelled cost if its commands were given.
    pub times: Vec<(Times, Option<Cost>)>,
    /// Where the CPU was at each sample.
    pub samples: Vec<u32>,
    /// The blocks of kind `Data`.
    pub data: Vec<Vec<u8>>,
    /// The game's state after its last tick.
    pub report: Option<Vec<u8>>,
    /// The bytes of the heap, and of the overlays' pool, that a game had free after its last tick.
    pub free_memory: Option<[u32; 2]>,
    /// How many gaps the sound had, each because a block came too late.
    pub underruns: u32,
    /// What a game's save chip held after its last tick.
    pub chip: Vec<u8>,
    /// The kernel's report of a crash.
    pub crash: Option<String>,
    /// What ares found wrong, such as a missed cache write-back.
    pub warnings: Vec<String>,
    /// What the RDP validator found wrong.
    pub findings: Vec<String>,
}

impl Outcome {
    /// Fails on a crash, a script's fault, a warning, a finding or a gap in the sound.
    pub fn check(&self) -> Result<()> {
        let problems = self.problems();
        if !problems.is_empty() {
            bail!(problems.join("\n"));
        }
        Ok(())
    }

    fn problems(&self) -> Vec<String> {
        let list = |title, entries: &[String]| {
            let shown = entries[..entries.len().min(SHOWN)].join("\n");
            (!entries.is_empty()).then(|| format!("{title} ({} in all):\n{shown}", entries.len()))
        };
        let crash = self
            .crash
            .as_ref()
            .map(|report| format!("the program crashed:\n{report}"));
        let warnings = list("ares warns of what would fail on a console", &self.warnings);
        let findings = list("the RDP's commands would fail on a console", &self.findings);
        let faults = crate::faults::check(&self.log)
            .err()
            .map(|error| error.to_string());
        let gaps = (self.underruns > 0).then(|| {
            format!(
                "the sound had {} gaps, as it was mixed too late",
                self.underruns
            )
        });
        [crash, faults, warnings, findings, gaps]
            .into_iter()
            .flatten()
            .collect()
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.warnings.len() > MOST_WARNINGS
    }

    /// The lines that help to explain a run that never finished.
    pub(super) fn last_words(&self) -> String {
        let tail = &self.log[self.log.len().saturating_sub(SHOWN)..];
        let mut parts = self.problems();
        parts.push(format!(
            "after {} ticks, the log ends:\n{}",
            self.ticks,
            tail.join("\n")
        ));
        format!("\n{}", parts.join("\n"))
    }
}

/// Sorts a run's output into an [`Outcome`].
pub struct Recorder {
    pub outcome: Outcome,
    last_tick: Option<u32>,
    decoder: Decoder,
    keep_rdp: bool,
    validator: Validator,
    /// The list that is being given, or else the last.
    rdp_list: Vec<u64>,
    has_list_ended: bool,
    model: Model,
    /// Where the next block of memory lies.
    address: u32,
}

impl Recorder {
    pub fn new(decoder: Decoder, keep_rdp: bool) -> Self {
        Self {
            outcome: Outcome::default(),
            last_tick: None,
            decoder,
            keep_rdp,
            validator: Validator::new(),
            rdp_list: Vec::new(),
            has_list_ended: false,
            model: Model::default(),
            address: 0,
        }
    }

    pub fn line(&mut self, line: &str) {
        let Self {
            outcome, decoder, ..
        } = self;
        if ares::is_warning(line) {
            outcome.warnings.push(decoder.symbolise(line));
        } else if let Some(warning) = outcome
            .warnings
            .last_mut()
            .filter(|_| line.starts_with('\t'))
        {
            *warning += &format!("\n{}", decoder.symbolise(line));
        } else if outcome.crash.is_some() || line.starts_with(CRASH) {
            let report = outcome.crash.get_or_insert_default();
            if !line.is_empty() {
                *report += &format!("{line}\n");
            }
        } else if line.starts_with(diorama_formats::dev::PAD_PREFIX) {
            outcome.recorded.push(line.to_owned());
        } else if !line.is_empty() && !ares::is_status(line) {
            outcome.log.push(decoder.decode(line));
        }
    }

    pub fn block(&mut self, kind: Kind, bytes: Vec<u8>) -> Result<()> {
        match kind {
            Kind::Picture => self.outcome.pictures.push(picture(&bytes)?),
            Kind::RdpCommands => self.rdp_commands(&bytes)?,
            Kind::RdpListEnd => self.end_rdp_list(),
            Kind::Report => self.outcome.report = Some(bytes),
            Kind::Data => self.outcome.data.push(bytes),
            Kind::Tick => self.tick(bytes.try_into().map_or(0, u32::from_be_bytes)),
            Kind::Ready => {
                self.outcome.counts_to_first_picture = bytes.try_into().ok().map(u32::from_be_bytes)
            }
            Kind::FreeMemory => {
                let words = bytes.as_chunks().0.iter().copied().map(u32::from_be_bytes);
                self.outcome.free_memory = Vec::from_iter(words).try_into().ok();
            }
            Kind::Sound => {
                let meter = Meter::read_from_bytes(&bytes).unwrap_or_default();
                self.outcome.underruns = meter.underruns.get();
            }
            Kind::Chip => self.outcome.chip.extend(bytes),
            Kind::Times => {
                let times = Times::read_from_bytes(&bytes).ok();
                let times = times.context("the console sent broken times")?;
                let list = self.take_ended_list();
                let cost = list.map(|it| self.model.cost(&it));
                self.outcome.times.push((times, cost));
            }
            Kind::Address => self.address = bytes.try_into().map_or(0, u32::from_be_bytes),
            Kind::Memory => self.model.store(self.address, &bytes),
            Kind::Sample => (self.outcome.samples).extend(bytes.try_into().map(u32::from_be_bytes)),
            Kind::Finished => {}
        }
        Ok(())
    }

    /// A tick has begun at this `count` of the CPU.
    fn tick(&mut self, count: u32) {
        const COUNTS_PER_SECOND: f64 = 46_875_000.0;

        self.outcome.ticks += 1;
        if let Some(last) = self.last_tick.replace(count) {
            self.outcome.seconds += f64::from(count.wrapping_sub(last)) / COUNTS_PER_SECOND;
        }
    }

    fn rdp_commands(&mut self, bytes: &[u8]) -> Result<()> {
        let (words, rest) = bytes.as_chunks();
        ensure!(rest.is_empty(), "the console sent part of an RDP word");
        let words: Vec<_> = words.iter().copied().map(u64::from_be_bytes).collect();
        self.validator.feed(&words);
        self.note_findings();
        self.outcome.rdp_words += words.len();
        self.take_ended_list();
        self.rdp_list.extend(words);
        Ok(())
    }

    fn take_ended_list(&mut self) -> Option<Vec<u64>> {
        take(&mut self.has_list_ended).then(|| take(&mut self.rdp_list))
    }

    fn end_rdp_list(&mut self) {
        self.validator.end_list();
        self.note_findings();
        self.has_list_ended = true;
        if self.keep_rdp {
            self.outcome.rdp_lists.push(self.rdp_list.clone());
        }
    }

    fn note_findings(&mut self) {
        self.outcome.findings = self
            .validator
            .findings()
            .iter()
            .map(ToString::to_string)
            .collect();
    }
}

/// Widens a framebuffer's five bits a channel to eight.
pub(super) fn picture(bytes: &[u8]) -> Result<RgbImage> {
    let (width, height) = (u32::from(SCREEN_WIDTH), u32::from(SCREEN_HEIGHT));
    let (pixels, _) = bytes.as_chunks();
    ensure!(
        pixels.len() == (width * height) as usize,
        "the console sent a picture of {} bytes, which is not a whole framebuffer",
        bytes.len()
    );
    Ok(RgbImage::from_fn(width, height, |x, y| {
        let pixel = u16::from_be_bytes(pixels[(y * width + x) as usize]);
        let channel = |shift: u16| (pixel >> shift & 31) as u8;
        [11, 6, 1]
            .map(channel)
            .map(|value| value << 3 | value >> 2)
            .into()
    }))
}
