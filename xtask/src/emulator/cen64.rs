//! cen64, a second opinion: it has its own CPU, RSP and RDP, and it boots with dirty memory.
//!
//! It lacks the instructions by which a game answers a [`Plan`], so it has only the log and the screen.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use diorama_formats::harness::{TIMES_PREFIX, Times};
use image::RgbImage;
use tempfile::TempDir;
use zerocopy::FromBytes;

use super::ares::read_rom;
use super::display::Display;
use super::log::Decoder;
use super::outcome::Recorder;
use super::plan::Plan;
use super::session::PATIENCE;
use super::stream::{Event, Stream};
use super::tools::CEN64;
use crate::process::Process;

/// Our stand-in for the console's boot ROM. It copies the cartridge's first 4 KiB to DMEM, leaves
/// the registers that boot code reads, and runs it.
const BOOT: [u32; 16] = [
    0x3C08_B000, // lui   t0, 0xB000     the cartridge
    0x3C09_A400, // lui   t1, 0xA400     DMEM
    0x250A_1000, // addiu t2, t0, 0x1000
    0x8D0B_0000, // lw    t3, 0(t0)
    0x2508_0004, // addiu t0, t0, 4
    0xAD2B_0000, // sw    t3, 0(t1)
    0x150A_FFFC, // bne   t0, t2, the lw
    0x2529_0004, // addiu t1, t1, 4
    0x2413_0000, // li    s3, 0          from a cartridge
    0x2414_0001, // li    s4, 1          NTSC
    0x2415_0000, // li    s5, 0          a cold start
    0x2416_003F, // li    s6, 0x3F       the lock-out chip's seed
    0x2417_0000, // li    s7, 0          the console's version
    0x252B_F040, // addiu t3, t1, 0x40 - 0x1000
    0x0160_0008, // jr    t3
    0x0000_0000, // nop
];
const BOOT_ROM_SIZE: usize = 2048;

/// cen64 refuses boot code unless its CRC-32 is that of a lock-out chip that it knows.
const KNOWN_CRC: u32 = 0x90BB_6CB5;

/// What cen64 says of its own RSP's empty pipeline whenever the RSP starts.
const EMPTY_PIPELINE: &str = "Unimplemented instruction: INVALID [0x00000000] @ 0x00000000";

/// A run in cen64, which ends when this is dropped.
pub struct Cen64 {
    events: Receiver<Result<Event>>,
    recorder: Recorder,
    // In the order in which they must go.
    _emulator: Process,
    display: Display,
    _home: TempDir,
}

impl Cen64 {
    /// Switches the console on.
    pub fn start(rom: &Path, elf: &Path) -> Result<Self> {
        Self::start_with(read_rom(rom)?, elf)
    }

    /// Plays `plan`, and gives the times of so many ticks as it times.
    pub(crate) fn time(rom: &Path, elf: &Path, plan: Plan, count: usize) -> Result<Vec<Times>> {
        let mut cartridge = read_rom(rom)?;
        crate::console::attach(
            &mut cartridge,
            &Plan {
                alone: true,
                ..plan
            }
            .to_bytes()?,
        )?;
        let mut cen64 = Self::start_with(cartridge, elf)?;
        let next = |_| {
            let line = cen64.wait_for_line(TIMES_PREFIX)?.last();
            let list = line.and_then(|it| it.split_once(TIMES_PREFIX));
            let digits = list.unwrap_or_default().1.replace(['[', ',', ' ', ']'], "");
            let times = Times::read_from_bytes(&hex::decode(digits)?).ok();
            times.context("cen64 logged broken times")
        };
        (0..count).map(next).collect()
    }

    fn start_with(mut cartridge: Vec<u8>, elf: &Path) -> Result<Self> {
        let home = tempfile::Builder::new().prefix("diorama-").tempdir()?;
        force_crc(&mut cartridge[0x40..0x1000], KNOWN_CRC);
        fs::write(home.path().join("game.z64"), cartridge)?;
        let mut boot = BOOT.map(u32::to_be_bytes).concat();
        boot.resize(BOOT_ROM_SIZE, 0);
        fs::write(home.path().join("boot.bin"), boot)?;

        // cen64 never flushes its log.
        let mut command = Command::new("stdbuf");
        command.arg("-oL").arg(CEN64.command()?.get_program());
        let display = Display::start(home.path())?;
        display.host(&mut command);
        command
            .current_dir(&home)
            .args(["-noaudio", "-is-viewer", "boot.bin", "game.z64"]);
        let (emulator, output) = Process::spawn(command)?;
        Ok(Self {
            events: Stream::new(output).in_background(),
            recorder: Recorder::new(Decoder::new(elf)?, false),
            _emulator: emulator,
            display,
            _home: home,
        })
    }

    /// Runs until the log has a new line with `text` in it, and returns the whole log, cen64's own lines too.
    pub fn wait_for_line(&mut self, text: &str) -> Result<&[String]> {
        loop {
            let seen = self.recorder.outcome.log.len();
            let event = self.events.recv_timeout(PATIENCE).with_context(|| {
                format!(
                    "cen64 never logged {text:?}{}",
                    self.recorder.outcome.last_words()
                )
            })?;
            if let Event::Line(line) = event? {
                ensure!(
                    !line.starts_with("Unimplemented") || line == EMPTY_PIPELINE,
                    "cen64 cannot run this program: {line}"
                );
                self.recorder.line(&line);
            }
            if self.recorder.outcome.log[seen..]
                .iter()
                .any(|line| line.contains(text))
            {
                return Ok(&self.recorder.outcome.log);
            }
        }
    }

    /// Watches the screen until `accept` likes it.
    pub fn wait_for_picture(&self, accept: impl Fn(&RgbImage) -> bool) -> Result<RgbImage> {
        let start = Instant::now();
        loop {
            let picture = self.display.screenshot()?;
            if accept(&picture) {
                return Ok(picture);
            }
            ensure!(
                start.elapsed() < PATIENCE,
                "cen64 never showed the expected picture"
            );
            std::thread::sleep(Duration::from_millis(250));
        }
    }
}

/// Rewrites the last four bytes, which only satisfy the real chip's checksum, so that the CRC-32 of all is `wanted`.
fn force_crc(bytes: &mut [u8], wanted: u32) {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let (body, tail) = bytes.split_at_mut(bytes.len() - 4);
    // Each step of the shift register can be undone.
    let before_tail = (0..32).fold(!wanted, |state, _| match state >> 31 {
        1 => (state ^ POLYNOMIAL) << 1 | 1,
        _ => state << 1,
    });
    tail.copy_from_slice(&(before_tail ^ !crc32fast::hash(body)).to_le_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_bytes_set_the_crc() {
        let mut bytes = *b"any boot code....";
        force_crc(&mut bytes, KNOWN_CRC);
        assert_eq!(crc32fast::hash(&bytes), KNOWN_CRC);
        assert!(bytes.starts_with(b"any boot code"));
    }
}
