//! The frame loop on the host: the program that `diorama sim` builds from a game.
//!
//! Its arguments are a file that holds the ROM's payload and a file for the report. It plays one
//! tick for each pad on standard input, and writes the log to standard output.

extern crate std;

use std::boxed::Box;
use std::error::Error;
use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;
use std::{env, eprintln, fs};

use diorama_engine::{Destination, Engine, Game, LoadedMap, Map, MapCode, Pad};
use diorama_formats::archive;
use diorama_formats::layout::Layout;
use diorama_formats::rom::Directory;
use zerocopy::IntoBytes;

/// Plays `game`, whose maps have the code of `overlays`.
pub fn main(game: &'static Game, overlays: &[&'static MapCode]) -> ExitCode {
    match play(game, overlays) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn play(game: &'static Game, overlays: &[&'static MapCode]) -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args_os().skip(1);
    let mut file = || arguments.next().ok_or("run this with `diorama sim`");
    let (payload, report) = (fs::read(file()?)?, file()?);
    let directory = Directory::read(&payload)?;
    let mut engine = Engine::new(game, Destination::start_of(&directory));
    let (mut pads, mut log) = (io::stdin().lock(), io::stdout().lock());
    let mut loaded = None;
    while !pads.fill_buf()?.is_empty() {
        let mut pad = [0; 4];
        pads.read_exact(&mut pad)?;
        let requests = engine
            .tick(Pad::from_bytes(pad), loaded.as_ref())
            .map_err(Clone::clone)?;
        log.write_all(requests.log.as_bytes())?;
        if let Some(Map(index)) = requests.load {
            let files = &directory.maps[usize::from(index)];
            let (layout, _) = files.split(archive::unpack(&payload, files.assets)?.leak())?;
            let (code, layout) = (overlays[usize::from(index)], Layout::read(layout)?);
            loaded = Some(LoadedMap { code, layout });
        }
    }
    Ok(fs::write(report, engine.report().as_bytes())?)
}
