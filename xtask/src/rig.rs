//! Runs command lists made on the host in an emulated console. See [`diorama_formats::rig`].

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use diorama_formats::archive;
use diorama_formats::mixer::Memory;
use diorama_formats::rig::{COLOUR, DEPTH, Hearing, START, STEPS, Step};
use diorama_formats::rom::Directory;
use diorama_formats::store::Record;
use diorama_render::{Error, List, Target};
use image::RgbImage;
use zerocopy::{FromBytes, IntoBytes};

use crate::console::{self, Profile};
use crate::emulator::{Launch, Outcome, Plan, Session};
use crate::game::files;

/// Where lists draw.
pub const TARGET: Target = Target {
    colour: COLOUR,
    depth: DEPTH,
};

/// The most that a list holds.
pub const LIST_WORDS: usize = 16 * 1024;
/// The RSP's cycles in one of the CPU's counts.
pub const RSP_CYCLES_PER_COUNT: f64 = 4.0 / 3.0;

/// The lists of one run, and the assets that they use.
pub struct Rig<'a> {
    image: Vec<u8>,
    steps: Vec<Step>,
    assets: Vec<(&'a [u8], u32)>,
}

/// What the lists of a run gave, in the order in which they were added.
pub struct Results {
    /// The picture after each list that was drawn.
    pub pictures: Vec<RgbImage>,
    /// The RDP commands of each list that was drawn.
    pub rdp_lists: Vec<Vec<u64>>,
    /// The emulated RSP cycles of each list that was timed.
    pub cycles: Vec<f64>,
    /// The bytes of each memory that was mixed, afterwards.
    pub mixed: Vec<Vec<u8>>,
}

impl<'a> Rig<'a> {
    /// A run in which lists can use `assets`.
    pub fn new(assets: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut rig = Self {
            image: vec![0; size_of::<[Step; STEPS]>()],
            steps: Vec::new(),
            assets: Vec::new(),
        };
        for asset in assets {
            rig.assets.push((asset, rig.next_address()));
            rig.append(asset);
        }
        rig
    }

    /// Adds a list whose picture and RDP commands are wanted.
    pub fn draw(&mut self, write: impl FnOnce(&mut List) -> Result<(), Error>) -> Result<()> {
        self.add(false, write)
    }

    /// Adds a list whose time is wanted.
    pub fn time(&mut self, write: impl FnOnce(&mut List) -> Result<(), Error>) -> Result<()> {
        self.add(true, write)
    }

    /// Has the mixer do the work of `memory`, `delay` counts after the last list that was added starts.
    pub fn mix(&mut self, memory: &Memory, delay: u32) -> Result<()> {
        let address = self.next_address();
        let step = self.steps.last_mut().context("there is no list")?;
        (step.mixer, step.mixer_delay) = (address.into(), delay.into());
        self.append(memory.as_bytes());
        Ok(())
    }

    /// Runs the lists. It fails if ares or the RDP validator finds fault with them.
    pub fn run(mut self) -> Result<Results> {
        let room = (COLOUR - START) as usize;
        ensure!(
            self.image.len() <= room,
            "{} KiB will not fit the {} KiB that the console has for it",
            self.image.len().div_ceil(1024),
            room / 1024
        );
        ensure!(self.steps.len() <= STEPS, "a run has at most {STEPS} lists");
        self.image[..size_of_val(&*self.steps)].copy_from_slice(self.steps.as_bytes());

        let plan = Plan {
            payload: self.image,
            ..Plan::default()
        };
        let outcome = start(&[], plan)?;
        let (mixed, counts): (Vec<_>, Vec<_>) =
            (outcome.data.into_iter()).partition(|it| it.len() == size_of::<Memory>());
        let counts = counts.concat();
        let cycles = |&count| f64::from(u32::from_be_bytes(count)) * RSP_CYCLES_PER_COUNT;
        Ok(Results {
            pictures: outcome.pictures,
            rdp_lists: outcome.rdp_lists,
            cycles: counts.as_chunks().0.iter().map(cycles).collect(),
            mixed,
        })
    }

    fn add(
        &mut self,
        timed: bool,
        write: impl FnOnce(&mut List) -> Result<(), Error>,
    ) -> Result<()> {
        let mut words = vec![0; LIST_WORDS];
        let address = self.next_address();
        let assets = self
            .assets
            .iter()
            .map(|&(asset, address)| (span(asset), address));
        let places: Vec<_> = assets.chain([(span(words.as_bytes()), address)]).collect();
        let locate = |bytes: *const [u8]| {
            let start = bytes.addr();
            let place = places.iter().find(|(span, _)| span.contains(&start));
            let (span, address) = place.expect("a list uses only the rig's assets");
            address + (start - span.start) as u32
        };
        let mut list = List::new(&mut words, &locate);
        write(&mut list)?;
        let len = list.finish()?;
        self.append(&words.as_bytes()[..len]);
        self.steps.push(Step {
            list: address.into(),
            timed: u32::from(timed).into(),
            mixer: 0.into(),
            mixer_delay: 0.into(),
        });
        Ok(())
    }

    fn next_address(&self) -> u32 {
        START + self.image.len() as u32
    }

    fn append(&mut self, bytes: &[u8]) {
        self.image.extend(bytes);
        self.image.resize(self.image.len().next_multiple_of(16), 0);
    }
}

/// The host addresses of `bytes`.
fn span(bytes: &[u8]) -> Range<usize> {
    let pointers = bytes.as_ptr_range();
    pointers.start.addr()..pointers.end.addr()
}

/// Loads each file and then each part of a game's `payload` in the console, and gives the CPU's
/// counts that each took. It fails unless RDRAM then holds what the host unpacks.
pub fn load(payload: &[u8]) -> Result<Vec<u32>> {
    let data = start(payload, Plan::default())?.data.concat();
    let mut rest = data.as_slice();
    let directory = Directory::read(payload)?;
    let parts = directory.records().map(|at| Record::find(payload, at));
    let files = directory.files().map(Ok).chain(parts).enumerate();
    let check = |(index, file): (_, Result<_, _>)| {
        let (count, loaded) = rest.split_first_chunk().context("the rig stopped early")?;
        rest = loaded
            .strip_prefix(archive::unpack(payload, file?)?.as_slice())
            .with_context(|| format!("the console unpacked file {index} wrongly"))?;
        Ok(u32::from_be_bytes(*count))
    };
    files.map(check).collect()
}

/// Plays a second of silence with sound off, and then of each song of `payload` in the console.
pub fn hear(payload: &[u8]) -> Result<Vec<Hearing>> {
    let plan = Plan {
        payload: vec![0; size_of::<Step>()],
        ..Plan::default()
    };
    let read = |it: &Vec<u8>| Hearing::read_from_bytes(it).ok();
    let all: Option<_> = start(payload, plan)?.data.iter().map(read).collect();
    all.context("the rig sent something else")
}

/// Writes the rig's manifest. Cargo would leave its sources out of this package if they had one.
pub(crate) fn manifest() -> Result<std::path::PathBuf> {
    const MANIFEST: &str = r#"[package]
name = "diorama-rig"
edition = "2024"

[[bin]]
name = "diorama-rig"
path = "../../xtask/rig/src/main.rs"

[dependencies]
critical-section = "1.2"
diorama = { path = "../.." }
diorama-audio = { path = "../../crates/audio" }
diorama-formats = { path = "../../crates/formats" }
zerocopy = "0.8"

[lints.clippy]
undocumented_unsafe_blocks = "warn"

[workspace]
"#;
    let (root, folder) = (
        crate::engine_root(),
        crate::engine_root().join("target/rig"),
    );
    files::copy_lock(&root.join("Cargo.lock"), &folder)?;
    files::update(&folder.join("Cargo.toml"), MANIFEST)?;
    Ok(folder.join("Cargo.toml"))
}

fn start(payload: &[u8], plan: Plan) -> Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let rom = folder.path().join("rig.z64");
    console::build(&manifest()?, Profile::Release, payload)?.write(&rom)?;
    let launch = Launch {
        plan,
        keep_rdp: true,
        ..Launch::new(&rom, rom.with_extension("elf"))
    };
    Session::start(launch)?.finish()
}
