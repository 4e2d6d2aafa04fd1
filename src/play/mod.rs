//! The frame loop on the console: it ticks the engine by the clock, loads what the engine asks
//! for, and draws when there is time.

mod store;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::ptr::{self, NonNull};

use diorama_engine::draw::DrawList;
use diorama_engine::{Destination, Engine, Game, LoadedMap, Map};
use diorama_formats::rom::Directory;
use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use zerocopy::IntoBytes;

use crate::graphics::{Assets, Graphics};
use crate::harness::{self, Kind};
use crate::load::{Damaged, Loader};
use crate::video::{self, Standard};
use crate::{cache, clock, crash, interrupt, log, pads};
use store::MapAssets;

/// The most ticks that are caught up on. A game that is further behind cannot keep up even without
/// drawing, and is better slow than unseen.
const MAX_LAG: u32 = 15;

/// Plays `game` for as long as the console is on.
pub fn run(game: &'static Game) -> ! {
    let Err(damage) = play(game);
    crash::fault(format_args!("{damage}"))
}

fn play(game: &'static Game) -> Result<Infallible, Damaged> {
    let directory = store::load_directory()?;
    let directory = Directory::read(&directory)?;
    let mut loader = Loader::new();
    let sprites = store::load_sprites(&directory, &mut loader)?;
    let mut assets = MapAssets::new(&directory);
    let mut session = Session {
        engine: Engine::new(game, Destination::start_of(&directory)),
        list: Box::default(),
        graphics: Graphics::new(),
        sprites,
        played: 0,
        due: clock::ticks(),
        drawn_blank: None,
    };
    let mut wanted = session.until_request(None, None);
    loop {
        let overlay = directory.overlays[usize::from(wanted.0)];
        let code = ptr::with_exposed_provenance_mut(overlay.address.get() as usize);
        let code = NonNull::new(code).expect("overlays are in RDRAM");
        // The last picture of the old map may still be reading its scenery.
        session.graphics.wait_idle();
        // SAFETY: the engine lets go of a map before it asks for another.
        unsafe { loader.queue(overlay.file, code) };
        assets.load(wanted, &mut loader);
        while !session.engine.needs_map() {
            session.tick(None, None);
        }
        loader.finish()?;
        cache::forget_instructions(NonNull::slice_from_raw_parts(code, overlay.file.len()));
        // If the load was late, the game has waited for it and has nothing to catch up on.
        session.due = session.due.max(clock::ticks());
        let (layout, scenery) = assets.parts();
        // SAFETY: the build puts a `MapCode` first in every map's overlay.
        let code = unsafe { code.cast().as_ref() };
        let map = LoadedMap { code, layout };
        wanted = session.until_request(Some(&map), Some(scenery));
    }
}

/// What lasts from map to map.
struct Session<'a> {
    engine: Box<Engine>,
    list: Box<DrawList>,
    graphics: Graphics,
    sprites: Vec<&'a [u8]>,
    /// How many ticks the engine has had.
    played: u32,
    /// The tick of the clock at which the engine's next is due.
    due: u32,
    /// The vertical blank after which the last picture was started.
    drawn_blank: Option<u32>,
}

impl Session<'_> {
    /// Ticks until the engine asks for a map.
    fn until_request(&mut self, map: Option<&LoadedMap>, scenery: Option<&[u8]>) -> Map {
        loop {
            if let Some(wanted) = self.tick(map, scenery) {
                return wanted;
            }
        }
    }

    /// Waits for the next tick, plays it, and perhaps draws it.
    fn tick(&mut self, map: Option<&LoadedMap>, scenery: Option<&[u8]>) -> Option<Map> {
        let step = harness::step(self.played);
        let pad = match step.pad {
            // A replay that nobody sees has no reason to wait.
            Some(pad) if !step.draw => {
                self.due = clock::ticks();
                pad
            }
            replayed => {
                let [held, ..] = pads::at_tick(self.due);
                replayed.or(held).unwrap_or_default()
            }
        };
        let requests = self.engine.tick(pad, map);
        let requests = requests.unwrap_or_else(|fault| crash::fault(format_args!("{fault}")));
        for line in requests.log.lines() {
            log::line(format_args!("{line}"));
        }
        let load = requests.load;
        self.played = self.played.wrapping_add(1);
        self.due += 1;

        if step.picture {
            self.publish_picture(scenery);
        } else if step.draw && load.is_none() {
            // A tick that asks for a map is black, and the load should not wait for that.
            self.draw_if_in_time(scenery);
        }
        if step.last {
            self.graphics.wait_idle();
            harness::publish(Kind::Report, self.engine.report().as_bytes());
            harness::finish();
        }
        load
    }

    /// Draws once for each vertical blank, unless the next tick comes first.
    fn draw_if_in_time(&mut self, scenery: Option<&[u8]>) {
        if clock::ticks() > self.due + MAX_LAG {
            self.due = clock::ticks() + 1;
        }
        let in_time = interrupt::wait_for(|| {
            if clock::ticks() >= self.due {
                return Some(false);
            }
            (self.drawn_blank != Some(video::blanks()) && self.graphics.ready()).then_some(true)
        });
        if in_time {
            // PAL's blanks fall between ticks, so its pictures show the game one tick ago.
            let is_pal = video::standard() == Standard::Pal;
            self.draw(if is_pal { clock::fraction() } else { 1.0 }, scenery);
        }
    }

    /// Draws this very tick, however long that takes, and hands the runner what is then shown.
    fn publish_picture(&mut self, scenery: Option<&[u8]>) {
        interrupt::wait_until(|| self.graphics.ready());
        self.draw(1.0, scenery);
        self.graphics.wait_idle();
        let finished = video::blanks();
        interrupt::wait_until(|| video::blanks() > finished);
        let shown = interrupt::wait_for(video::shown);
        let bytes = usize::from(SCREEN_WIDTH) * usize::from(SCREEN_HEIGHT) * size_of::<u16>();
        harness::publish_rdram(Kind::Picture, shown, bytes);
        self.due = clock::ticks() + 1;
    }

    fn draw(&mut self, blend: f32, scenery: Option<&[u8]>) {
        self.drawn_blank = Some(video::blanks());
        self.engine.draw(blend, &mut self.list);
        let assets = Assets {
            scenery,
            sprites: &self.sprites,
        };
        if let Err(error) = self.graphics.draw(&self.list, assets) {
            crash::fault(format_args!("cannot draw: {error}"));
        }
    }
}
