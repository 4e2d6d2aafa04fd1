//! The frame loop on the console: it ticks the engine by the clock, loads what the engine asks
//! for, and draws when there is time.

mod recorder;
pub mod store;

use alloc::boxed::Box;
use core::convert::Infallible;

use diorama_engine::draw::DrawList;
use diorama_engine::{Engine, Game, Loaded, Pad, Request};
use diorama_formats::harness::Times;
use diorama_formats::layout::Layout;
use diorama_formats::overlay::PAGE;
use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use zerocopy::IntoBytes;

use crate::cartridge::Sram;
use crate::graphics::{Assets, Graphics};
use crate::harness::{self, Kind};
use crate::load::{Damaged, Loader};
use crate::overlay::Residents;
use crate::parts::Parts;
use crate::video::{self, Standard};
use crate::{audio, clock, cpu, crash, heap, interrupt, log, pads, rsp, watchdog};
use recorder::Recorder;
use store::{Cartridge, MapAssets};

/// The most ticks that are caught up on. A game that is further behind cannot keep up even without
/// drawing, and is better slow than unseen.
const MAX_LAG: u32 = 15;
/// A tick that takes this many seconds, apart from loading, is stuck.
const PATIENCE: u8 = 5;
const NO_PAD: &str = "No controller.\nPlug one into any port.";

/// Plays `game` for as long as the console is on.
pub fn run(game: &'static Game) -> ! {
    let Err(damage) = play(game);
    crash::fault(format_args!("{damage}"))
}

fn play(game: &'static Game) -> Result<Infallible, Damaged> {
    let directory = store::load_directory()?;
    audio::start(&directory);
    #[cfg_attr(not(debug_assertions), expect(unused_mut))]
    let mut engine = Engine::of_rom(game, &directory);
    let mut session = Session {
        recorder: engine.prelude().records.then(Recorder::default),
        #[cfg(debug_assertions)]
        tools: crate::tools::Tools::new(&mut engine),
        engine,
        busy: 0,
        times: None,
        list: empty_list(),
        graphics: Graphics::new(),
        loader: Loader::new(),
        overlays: Residents::new(game, directory.overlays),
        assets: MapAssets::new(&directory),
        has_map: false,
        chip: Sram::open(),
        parts: Parts::new(Cartridge::new(directory), game.tables.cache_memory()),
        played: 0,
        ticks_without_pad: 0,
        due: clock::ticks(),
        drawn_blank: None,
    };
    session.chip.is_mirrored = session.engine.prelude().mirrors_chip;
    loop {
        watchdog::feed(PATIENCE);
        session.tick()?;
    }
}

/// It passes through the stack. In a frame of its own, it does not take that room for the whole game.
#[inline(never)]
fn empty_list() -> Box<DrawList> {
    Box::default()
}

/// All that a running game has.
struct Session<'a> {
    engine: Box<Engine>,
    recorder: Option<Recorder>,
    #[cfg(debug_assertions)]
    tools: crate::tools::Tools,
    /// The CPU's counts for the last tick, and for its draw list once that is filled.
    busy: u32,
    /// Those of a timed tick whose list may still be running.
    times: Option<Times>,
    list: Box<DrawList>,
    graphics: Graphics,
    loader: Loader,
    overlays: Residents<'a>,
    assets: MapAssets<'a>,
    /// Whether the assets of the map that was last asked for are all there.
    has_map: bool,
    parts: Parts<Cartridge<'a>>,
    chip: Sram,
    /// How many ticks the engine has had.
    played: u32,
    ticks_without_pad: u8,
    /// The tick of the clock at which the engine's next is due.
    due: u32,
    /// The vertical blank after which the last picture was started.
    drawn_blank: Option<u32>,
}

impl Session<'_> {
    /// Waits for the next tick, plays it, perhaps draws it, and loads in the time that is left.
    fn tick(&mut self) -> Result<(), Damaged> {
        if self.engine.needs_loads() {
            let is_late = self.loader.work()?;
            self.overlays.finish(&mut self.loader)?;
            if !core::mem::replace(&mut self.has_map, true) {
                harness::note_loaded(self.assets.scenery());
            }
            if is_late {
                // The game has waited, and has nothing to catch up on.
                self.due = self.due.max(clock::ticks());
            }
        }
        let step = harness::step(self.played);
        let pad = match step.pad {
            // A replay that nobody sees or hears has no reason to wait.
            Some(pad) if !step.paced => {
                self.due = clock::ticks();
                pad
            }
            replayed => {
                let held = pads::at_tick(self.due).into_iter().flatten().next();
                let held = held.filter(|_| !step.unplugged);
                self.note_pad(held.is_some());
                replayed.or(held).unwrap_or_default()
            }
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.note(self.played, pad);
        }
        let is_games = cfg_select! {
            debug_assertions => { self.tools.tick(pad, &mut self.engine) }
            _ => { true }
        };
        self.parts.reads.set(0);
        let began = cpu::count();
        if is_games {
            self.play(pad)?;
        }
        self.parts.end_tick();
        self.busy = cpu::count().wrapping_sub(began);
        self.played = self.played.wrapping_add(1);
        self.due += 1;

        if step.picture {
            self.publish_times();
            self.publish_picture();
        } else if step.timed {
            self.time();
        } else if is_games && self.engine.is_in_a_hurry() && self.list.view.is_none() {
            // The last picture was covered, as this one would be.
            self.due = self.due.min(clock::ticks());
        } else if step.draw && self.has_map {
            // A tick that asks for a map is black, and the load should not wait for that.
            self.draw_if_in_time();
        }
        if step.last {
            self.publish_times();
            self.graphics.wait_idle();
            harness::publish(Kind::Report, self.engine.report().as_bytes());
            let free = [heap::free(), self.overlays.free_pages() * PAGE];
            harness::publish(Kind::FreeMemory, free.as_bytes());
            harness::publish(Kind::Sound, audio::meter().as_bytes());
            harness::publish_chip(&self.chip);
            harness::finish();
        }
        while step.paced && clock::ticks() < self.due && self.loader.work()? {}
        Ok(())
    }

    /// Tells the player of a pad that stays away. The engine only sees one that nobody touches.
    fn note_pad(&mut self, is_there: bool) {
        /// Longer than a loose plug's flicker, or than it takes to find a pad at boot.
        const TICKS: u8 = 20;

        self.ticks_without_pad = match is_there {
            true => 0,
            false => self.ticks_without_pad.saturating_add(1),
        };
        self.graphics.warning = (self.ticks_without_pad > TICKS).then_some(NO_PAD);
    }

    /// Gives the engine one tick, and does what it asks.
    fn play(&mut self, pad: Pad) -> Result<(), Damaged> {
        let loaded = Loaded {
            // SAFETY: the engine lets go of it at the end of the tick, and lends it to none for longer.
            layout: (self.has_map).then(|| unsafe {
                core::mem::transmute::<Layout<'_>, Layout<'static>>(self.assets.layout())
            }),
            store: &self.parts,
            chip: &self.chip,
            // SAFETY: the build puts a `Header` first in every overlay. The engine keeps it only
            // behind a handle, which it makes stale before it asks for the overlay to be unloaded.
            header: &|overlay| Some(unsafe { self.overlays.header(overlay)?.cast().as_ref() }),
        };
        let requests = self.engine.tick(pad, &loaded);
        let requests = requests.unwrap_or_else(|fault| crash::fault(format_args!("{fault}")));
        audio::obey(&requests.score);
        pads::set_rumble(requests.rumbles);
        for line in requests.log.lines() {
            log::line(format_args!("{line}"));
        }
        for &request in requests.loads {
            match request {
                Request::Foresee(map) => self.assets.prefetch(map, &mut self.loader),
                Request::Assets(map) => {
                    // The last picture of the old map may still be reading its scenery.
                    self.graphics.wait_idle();
                    self.assets.load(map, &mut self.loader);
                    self.has_map = false;
                }
                // SAFETY: the engine has had whatever shared its region unloaded.
                Request::Load(overlay) => unsafe { self.overlays.load(overlay, &mut self.loader) }
                    .unwrap_or_else(|full| crash::fault(format_args!("{full}"))),
                Request::Unload(overlay) => {
                    // SAFETY: the engine has let go of it.
                    unsafe { self.overlays.unload(overlay, &mut self.loader) }?
                }
            }
        }
        Ok(())
    }

    /// Draws once for each vertical blank, unless the next tick comes first.
    fn draw_if_in_time(&mut self) {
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
            self.draw(if is_pal { clock::fraction() } else { 1.0 });
        }
    }

    /// Draws this very tick, however long that takes, and hands the runner what is then shown.
    fn publish_picture(&mut self) {
        interrupt::wait_until(|| self.graphics.ready());
        self.draw(1.0);
        self.graphics.wait_idle();
        let finished = video::blanks();
        interrupt::wait_until(|| video::blanks() > finished);
        let shown = interrupt::wait_for(video::shown);
        let bytes = usize::from(SCREEN_WIDTH) * usize::from(SCREEN_HEIGHT) * size_of::<u16>();
        harness::publish_rdram(Kind::Picture, shown, bytes);
        self.due = clock::ticks() + 1;
    }

    /// Draws this very tick, and notes the times. The next tick goes on while the RSP works.
    fn time(&mut self) {
        let (tick, began) = (self.busy, cpu::count());
        self.describe(1.0);
        let draw = cpu::count().wrapping_sub(began);
        self.publish_times();
        interrupt::wait_until(|| self.graphics.ready());
        let began = cpu::count();
        self.render();
        self.times = Some(Times {
            tick: tick.into(),
            draw: draw.into(),
            render: cpu::count().wrapping_sub(began).into(),
            rsp: 0.into(),
            list_bytes: (self.graphics.list_bytes as u32).into(),
            parts_read: self.parts.reads.get().into(),
            map: self.engine.world().map().0.into(),
            is_battle: self.engine.shows_battle().into(),
            is_covered: self.list.view.is_none().into(),
        });
        self.due = clock::ticks() + 1;
    }

    /// Hands the runner those that were last noted, once the RSP has finished.
    fn publish_times(&mut self) {
        if let Some(times) = self.times.take() {
            self.graphics.wait_idle();
            let rsp = rsp::last_duration().into();
            harness::publish_times(&Times { rsp, ..times });
        }
    }

    fn draw(&mut self, blend: f32) {
        let began = cpu::count();
        self.describe(blend);
        self.busy = self.busy.wrapping_add(cpu::count().wrapping_sub(began));
        self.render();
    }

    // One copy of each serves play and the benchmarks, which would otherwise time other code.
    #[inline(never)]
    fn describe(&mut self, blend: f32) {
        self.drawn_blank = Some(video::blanks());
        self.engine.draw(blend, &self.parts, &mut self.list);
    }

    #[inline(never)]
    fn render(&mut self) {
        let assets = Assets {
            scenery: (self.has_map && !self.list.is_bare).then(|| self.assets.scenery()),
            store: &self.parts,
        };
        #[cfg(debug_assertions)]
        let (is_seen, began) = (self.tools.is_seen(), cpu::count());
        #[cfg(debug_assertions)]
        let paint = &mut |pixels: &mut video::Pixels, submitted: u32| {
            let scene = crate::tools::Scene {
                layout: self.has_map.then(|| self.assets.layout()),
                view: self.list.view,
                cpu_counts: self.busy.wrapping_add(submitted.wrapping_sub(began)),
                free_pages: self.overlays.free_pages(),
            };
            // The screen drops what it has no room for.
            let _ = self.tools.paint(pixels, &mut self.engine, &scene);
        };
        let paint = cfg_select! {
            debug_assertions => { is_seen.then_some(paint as crate::graphics::Painter) }
            _ => { None }
        };
        if let Err(error) = self.graphics.draw(&self.list, assets, paint) {
            crash::fault(format_args!("cannot draw: {error}"));
        }
        self.list.flats.clear();
        self.parts.end_picture();
    }
}
