//! The tools of a `--dev` ROM: a menu, outlines, a meter, a free camera, and the link to the host.
//! The CPU draws them over the finished picture, so they need nothing of the game's.

mod link;
mod menu;
mod pages;

use core::fmt::{self, Write};

use diorama_engine::dev::{Line, Outlined};
use diorama_engine::draw::View;
use diorama_engine::{Buttons, Engine, Pad};
use diorama_formats::layout::Layout;
use diorama_formats::overlay::POOL_PAGES;
use menu::{Menu, Next, Switches};

use crate::screen::Screen;
use crate::video::Pixels;
use crate::{cpu, heap, log, rsp};

const OPENS_MENU: Buttons = Buttons::L.union(Buttons::R);
/// The meter shows the worst of so many pictures, or its figures could not be read.
const METER_PICTURES: u32 = 20;
const COUNTS_PER_PERCENT: u32 = cpu::COUNTS_PER_SECOND / 60 / 100;
const RDP_CYCLES_PER_PERCENT: u32 = COUNTS_PER_PERCENT * 4 / 3;

/// What has the pad.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Game,
    Menu,
    Camera,
}

pub(crate) struct Tools {
    /// A recording has no menu, as it could not be played again.
    has_menu: bool,
    holder: Holder,
    /// The buttons that changed the holder are not for the next.
    awaits_release: bool,
    menu: Menu,
    switches: Switches,
    /// Percentages of a frame, for the CPU, the RSP and each counter of the RDP: the worst so far, and
    /// those that are shown.
    costs: [[u32; 5]; 2],
    pictures: u32,
}

/// What the tools show besides the engine.
pub(crate) struct Scene<'a> {
    pub layout: Option<Layout<'a>>,
    pub view: Option<View>,
    /// What this tick and its picture took.
    pub cpu_counts: u32,
    pub free_pages: usize,
}

impl Tools {
    pub fn new(engine: &mut Engine) -> Self {
        link::open(engine, engine.prelude().is_debugged);
        Self {
            has_menu: !engine.prelude().records,
            holder: Holder::Game,
            awaits_release: false,
            menu: Menu::default(),
            switches: Switches::default(),
            costs: Default::default(),
            pictures: 0,
        }
    }

    /// Comes before each tick, and says whether the game has it.
    pub fn tick(&mut self, pad: Pad, engine: &mut Engine) -> bool {
        link::serve(engine);
        self.awaits_release &= !pad.buttons.is_empty();
        let next = match self.holder {
            _ if self.awaits_release => return false,
            Holder::Game if pad.buttons == OPENS_MENU && self.has_menu => Holder::Menu,
            Holder::Game => return true,
            Holder::Menu => match self.menu.tick(pad, engine.world_mut(), &mut self.switches) {
                Next::Stay => return false,
                Next::Close => Holder::Game,
                Next::FlyCamera => Holder::Camera,
            },
            Holder::Camera if pad.buttons.contains(Buttons::B) => Holder::Menu,
            Holder::Camera => {
                self.fly(pad, engine);
                return false;
            }
        };
        engine.free_camera = (next == Holder::Camera).then(|| engine.copy_camera());
        (self.holder, self.awaits_release) = (next, true);
        false
    }

    fn fly(&mut self, pad: Pad, engine: &mut Engine) {
        if let Some(camera) = &mut engine.free_camera {
            camera.steer(pad);
            if pad.buttons.contains(Buttons::A) {
                log::line(format_args!("{camera}"));
                self.awaits_release = true;
            }
        }
    }

    /// Whether [`paint`](Self::paint) has anything to do. That holds up the RSP, so most pictures go without.
    pub fn is_seen(&self) -> bool {
        self.holder != Holder::Game || self.switches.contains(&true)
    }

    pub fn paint(
        &mut self,
        pixels: &mut Pixels,
        engine: &mut Engine,
        scene: &Scene,
    ) -> fmt::Result {
        let [colliders, zones, meter] = self.switches;
        if let Some((layout, view)) = scene.layout.zip(scene.view).filter(|_| colliders || zones) {
            engine.outline(&layout, &view, |line| {
                if if line.of == Outlined::Zone {
                    zones
                } else {
                    colliders
                } {
                    plot(pixels, line);
                }
            });
        }
        match (self.holder, &engine.free_camera) {
            (Holder::Menu, _) => self.menu.paint(pixels, engine.world_mut(), &self.switches),
            (_, Some(camera)) => write!(Screen::over(pixels), "{camera}"),
            _ if meter => self.paint_meter(pixels, engine, scene),
            _ => Ok(()),
        }
    }

    fn paint_meter(&mut self, pixels: &mut Pixels, engine: &Engine, scene: &Scene) -> fmt::Result {
        let [worst, shown] = &mut self.costs;
        let [cpu, rsp] = [scene.cpu_counts, rsp::last_duration()].map(|it| it / COUNTS_PER_PERCENT);
        let [commands, pipe, loads] =
            rsp::take_rdp_counters().map(|it| it / RDP_CYCLES_PER_PERCENT);
        for (worst, cost) in worst.iter_mut().zip([cpu, rsp, commands, pipe, loads]) {
            *worst = cost.max(*worst);
        }
        if self.pictures.is_multiple_of(METER_PICTURES) {
            *shown = core::mem::take(worst);
        }
        self.pictures = self.pictures.wrapping_add(1);
        let [cpu, rsp, commands, pipe, loads] = shown;
        write!(
            Screen::over(pixels),
            "CPU {cpu}%  RSP {rsp}%  scripts {}\n\
             RDP {commands}%  pipe {pipe}%  loads {loads}%\n\
             free: heap {} KiB, pool {}/{POOL_PAGES}",
            engine.scripts_alive(),
            heap::free() / 1024,
            scene.free_pages,
        )
    }
}

fn plot(
    pixels: &mut Pixels,
    Line {
        ends: [from, to],
        of,
    }: Line,
) {
    let colour = match of {
        Outlined::Solid => 0xF801,
        Outlined::Trigger => 0xFFC1,
        Outlined::Zone => 0x07FF,
    };
    let steps = (to - from).abs().max_element() as u32 + 1;
    let (mut at, step) = (from + 0.5, (to - from) / steps as f32);
    for _ in 0..=steps {
        pixels[at.y as usize][at.x as usize] = colour;
        at += step;
    }
}
