//! The frame loop on the host: the program that `diorama sim` builds from a game.
//!
//! Its arguments are a file that holds the ROM's payload, a file for the report, and one that holds
//! the save chip. At first the second lists the slots whose values should follow the report, and
//! perhaps goals for the pilot. Without those it plays one tick for each pad on standard input.
//! It writes the log to standard output.

extern crate std;

mod recorder;

use std::boxed::Box;
use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};
use std::error::Error;
use std::fmt::Display;
use std::io::{self, BufRead, Read, Write};
use std::process::{self, ExitCode};
use std::vec::Vec;
use std::{env, eprintln, fs, vec};

use diorama_engine::{Bundle, Engine, Game, Header, Loaded, Map, Pad, Request};
use diorama_formats::archive::{self, Damaged, File};
use diorama_formats::dev::{self, Slot};
use diorama_formats::goals::Goals;
use diorama_formats::layout::Layout;
use diorama_formats::rom::Directory;
use diorama_formats::store::Record;
use zerocopy::IntoBytes;

use crate::parts::{Parts, Source};
use crate::pool::Pool;
use recorder::Recorder;

/// Plays `game`, whose `overlays` have these headers.
pub fn main(game: &'static Game, overlays: &[&'static Header]) -> ExitCode {
    match play(game, overlays) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn play(game: &'static Game, overlays: &[&'static Header]) -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args_os().skip(1);
    let mut file = || arguments.next().ok_or("run this with `diorama sim`");
    let (payload, report, chip) = (fs::read(file()?)?, file()?, file()?);
    let (slots, goals): (Vec<Slot>, Option<Goals>) =
        dev::decode(&fs::read(&report)?).or(Err("the orders are damaged"))?;
    let mut console = Simulation::new(game, overlays, &payload, fs::read(&chip)?)?;
    match goals {
        Some(goals) => Recorder::fly(&mut console, &goals)?,
        None => {
            let mut pads = io::stdin().lock();
            while !pads.fill_buf()?.is_empty() {
                let mut pad = [0; 4];
                pads.read_exact(&mut pad)?;
                console.tick(Pad::from_bytes(pad))?;
            }
        }
    }
    fs::write(chip, console.chip.into_inner())?;
    let mut engine = console.engine;
    let values = Vec::from_iter(slots.into_iter().map(|it| engine.world_mut().read(it)));
    Ok(fs::write(
        report,
        [engine.report().as_bytes(), values.as_bytes()].concat(),
    )?)
}

/// A console that has only an engine, a cartridge and a save chip.
struct Simulation<'a> {
    engine: Box<Engine>,
    overlays: &'a [&'static Header],
    resident: Vec<Option<&'static Header>>,
    pool: Pool,
    payload: Payload<'a>,
    parts: Parts<Payload<'a>>,
    layout: Option<Layout<'static>>,
    /// The engine is lent a `'static` layout, so each is unpacked once and kept.
    layouts: HashMap<u16, Layout<'static>>,
    chip: RefCell<Vec<u8>>,
}

impl<'a> Simulation<'a> {
    fn new(
        game: &'static Game,
        overlays: &'a [&'static Header],
        payload: &'a [u8],
        chip: Vec<u8>,
    ) -> Result<Self, Box<dyn Error>> {
        let payload = Payload(payload, Directory::read(payload)?);
        Ok(Self {
            engine: Engine::of_rom(game, &payload.1),
            overlays,
            resident: vec![None; overlays.len()],
            pool: Pool::new(game),
            payload,
            parts: Parts::new(payload, game.tables.cache_memory()),
            layout: None,
            layouts: HashMap::new(),
            chip: RefCell::new(chip),
        })
    }

    /// Plays a tick, and prints and gives what it has logged.
    fn tick(&mut self, pad: Pad) -> Result<&str, Box<dyn Error>> {
        let Payload(payload, directory) = self.payload;
        let requests = self.engine.tick(
            pad,
            &Loaded {
                layout: self.layout,
                header: &|overlay| self.resident[usize::from(overlay)],
                store: &self.parts,
                chip: &self.chip,
            },
        );
        self.parts.end_tick();
        let requests = requests.map_err(Clone::clone)?;
        io::stdout().write_all(requests.log.as_bytes())?;
        for &request in requests.loads {
            match request {
                Request::Foresee(_) => {}
                Request::Assets(Map(index)) => {
                    self.layout = Some(match self.layouts.entry(index) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(place) => {
                            let files = directory.maps[usize::from(index)];
                            let bytes = archive::unpack(payload, files.assets)?;
                            *place.insert(Layout::read(files.split(&bytes)?.0.to_vec().leak())?)
                        }
                    });
                }
                Request::Load(overlay) => {
                    // A game without a pooled overlay needs no sizes, and its payload has none.
                    let index = usize::from(overlay);
                    let linked = directory.overlays.get(index);
                    (self.pool).admit(overlay, linked.map_or(0, |linked| linked.file.len()))?;
                    self.resident[index] = Some(self.overlays[index]);
                }
                Request::Unload(overlay) => {
                    self.pool.release(overlay);
                    self.resident[usize::from(overlay)] = None;
                }
            }
        }
        Ok(requests.log)
    }
}

/// The parts of bundles as the host has them. Nothing is drawn.
#[derive(Clone, Copy)]
struct Payload<'a>(&'a [u8], Directory<'a>);

impl Source for Payload<'_> {
    fn find(&self, bundle: Bundle, part: u16) -> Result<Option<File>, Damaged> {
        let record = self.1.record(bundle, part);
        record.map(|at| Record::find(self.0, at)).transpose()
    }

    fn unpack(&self, files: &mut [(File, &mut [u8])]) -> Result<(), Damaged> {
        files.iter_mut().try_for_each(|(file, to)| {
            archive::unpack(self.0, *file).map(|bytes| to[..bytes.len()].copy_from_slice(&bytes))
        })
    }

    fn drawing(&self) -> usize {
        0
    }

    fn wait_for_pictures(&self) {}

    fn stop(&self, cause: &dyn Display) -> ! {
        eprintln!("{cause}");
        process::exit(1)
    }
}
