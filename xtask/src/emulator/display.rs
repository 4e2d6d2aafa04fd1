//! A private X display.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use image::RgbImage;

use super::tools::{XDOTOOL, XVFB};
use crate::process::{Process, output_of};

const WIDTH: u32 = 640;
const HEIGHT: u32 = 480;

/// An X server that nobody sees.
pub struct Display {
    name: String,
    /// The server keeps its pixels in this file.
    screen: PathBuf,
    _server: Process,
}

impl Display {
    /// Starts a server on a free display number. Its screen and its complaints go to files in `folder`.
    pub fn start(folder: &Path) -> Result<Self> {
        let complaints = folder.join("xvfb.log");
        let mut command = XVFB.command()?;
        command
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
            .args(["-screen", "0", &format!("{WIDTH}x{HEIGHT}x24"), "-fbdir"])
            .arg(folder)
            .stderr(File::create(&complaints)?);
        let (server, output) = Process::spawn(command)?;
        let mut number = String::new();
        BufReader::new(output).read_line(&mut number)?;
        ensure!(
            !number.is_empty(),
            "Xvfb did not start\n{}",
            fs::read_to_string(complaints)?
        );
        Ok(Self {
            name: format!(":{}", number.trim()),
            screen: folder.join("Xvfb_screen0"),
            _server: server,
        })
    }

    /// Makes a command open its windows here.
    pub fn host(&self, command: &mut Command) {
        command
            .env("DISPLAY", &self.name)
            .env_remove("WAYLAND_DISPLAY");
    }

    /// Presses or releases a key, by its X name.
    pub fn set_key(&self, key: &str, down: bool) -> Result<()> {
        let mut command = XDOTOOL.command()?;
        self.host(&mut command);
        output_of(command.args([if down { "keydown" } else { "keyup" }, key])).map(drop)
    }

    /// The whole screen.
    pub fn screenshot(&self) -> Result<RgbImage> {
        // The file ends with the pixels, a native word each.
        let file = fs::read(&self.screen)?;
        let (_, words) = file.as_rchunks();
        let pixels = &words[words.len() - (WIDTH * HEIGHT) as usize..];
        Ok(RgbImage::from_fn(WIDTH, HEIGHT, |x, y| {
            let [_, colour @ ..] =
                u32::from_ne_bytes(pixels[(y * WIDTH + x) as usize]).to_be_bytes();
            colour.into()
        }))
    }
}
