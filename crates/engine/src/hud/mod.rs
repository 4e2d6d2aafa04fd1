//! What lies over the scene: elements, windows, the status bar and menus.

mod element;
mod elements;
mod lines;
mod menu;
mod order;
mod paint;
mod script;
mod status;
mod window;

use alloc::vec::Vec;

pub use element::HudFlags;
pub(crate) use element::{Anchor, Content, Element, STEPS};
use elements::Elements;
pub use elements::HudElement;
pub use menu::{CANCELLED, Menu};
pub(crate) use menu::{Listing, MAX_ROWS};
use order::Layer;
pub(crate) use paint::{Brush, LIGHT_INK, SHADOW};
pub use script::HudScript;
pub(crate) use script::Icon;
use script::Runner;
pub use status::Showing;
pub(crate) use status::StatusBar;
pub(crate) use window::Pane;
pub use window::Window;

use crate::draw::DrawList;
use crate::evt::List;
use crate::figures::Figures;
use crate::scene::{Moment, Tick};
use crate::slots::{Handle, Item, Slots};
use crate::{Refusal, Tables, Theatre};

/// A table in which each new item is over those before it.
#[derive(Hash)]
pub(crate) struct Stack<T> {
    pub table: Slots<T>,
    order: Vec<Handle>,
}

impl<T: Item> Stack<T> {
    fn new(list: List, most: u16) -> Self {
        Self {
            table: Slots::new(list, most),
            order: Vec::with_capacity(most.into()),
        }
    }

    pub fn add(&mut self, item: T) -> Result<Handle, Refusal> {
        let handle = self.table.add(item)?;
        self.order.push(handle);
        Ok(handle)
    }

    fn retain(&mut self, keep: impl FnMut(Handle, &mut T) -> bool) {
        self.table.retain(keep);
        self.order
            .retain(|&handle| self.table.get(handle).is_some());
    }

    /// From the bottom to the top.
    fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (self.order.iter()).filter_map(|&handle| Some((handle, self.table.get(handle)?)))
    }
}

/// That of the world, or of a battle.
#[derive(Hash)]
pub(crate) struct Hud {
    pub elements: Elements,
    pub windows: Stack<Pane>,
    pub menus: Stack<Listing>,
    pub lines: lines::Lines,
    /// Ticks since the map or the battle began.
    pub now: u32,
    seed: u32,
}

impl Hud {
    pub fn new(list: List, tables: &Tables) -> Self {
        Self {
            elements: Elements::new(list, tables.hud_elements),
            windows: Stack::new(list, tables.windows),
            menus: Stack::new(list, tables.menus),
            lines: Default::default(),
            now: 0,
            seed: 0,
        }
    }

    pub fn clear(&mut self) {
        self.elements.clear();
        self.windows.retain(|_, _| false);
        self.menus.retain(|_, _| false);
        self.now = 0;
    }

    pub fn begin_tick(&mut self) {
        self.now = self.now.saturating_add(1);
    }

    /// Whether a menu keeps the pad from the player.
    pub fn holds_pad(&self) -> bool {
        self.menus.iter().any(|(_, menu)| menu.is_shown)
    }

    /// The menu that has the pad.
    #[cfg(not(target_arch = "mips64"))]
    pub fn question(&self) -> Option<crate::Question> {
        let waiting = self.menus.iter().filter(|(_, menu)| menu.picker.is_some());
        waiting.last()?.1.question()
    }

    fn tick(&mut self, has_pad: bool, runner: &mut Runner) {
        self.elements.tick(runner);
        self.lines.tick(runner.tick);
        self.windows.retain(|handle, pane| {
            let stays = pane.tick();
            if !stays {
                self.elements.remove_all_in(Window(handle));
            }
            stays
        });
        let waiting = self.menus.iter().filter(|(_, menu)| menu.picker.is_some());
        let top = waiting.last().map(|(handle, _)| handle).filter(|_| has_pad);
        (self.menus).retain(|handle, menu| menu.tick(Some(handle) == top, runner));
    }

    pub fn brush<'a>(&self, moment: &'a Moment, list: &'a mut DrawList) -> Brush<'a> {
        Brush {
            moment,
            list,
            now: self.now,
            alpha: u8::MAX,
            is_on_light: false,
        }
    }

    /// Draws all that lies under messages.
    pub fn draw_back(&self, figures: &Figures, moment: &Moment, list: &mut DrawList) {
        let brush = &mut self.brush(moment, list);
        self.elements.draw(Layer::Back, figures, brush);
        moment.status_bar.iter().for_each(|bar| bar.draw(brush));
        for (handle, pane) in self.windows.iter() {
            pane.draw(brush, |brush| {
                for (_, element) in self.elements.all_in(Window(handle)) {
                    element.draw(pane.corner * STEPS, brush);
                }
            });
        }
        self.menus.iter().for_each(|(_, menu)| menu.draw(brush));
    }

    pub fn draw_front(&self, figures: &Figures, moment: &Moment, list: &mut DrawList) {
        (self.elements).draw(Layer::Front, figures, &mut self.brush(moment, list));
    }
}

pub(crate) fn tick<H: Theatre>(host: &mut H, tick: &Tick) {
    let has_pad = !host.scene().messages.is_open();
    let hud = &mut host.scene().hud;
    let mut runner = Runner {
        tick,
        now: hud.now,
        seed: hud.seed,
        sounds: heapless::Vec::new(),
        refusal: None,
        scripts: heapless::Vec::new(),
    };
    hud.tick(has_pad, &mut runner);
    let world = host.world();
    world.status_bar.tick(H::LIST == List::Battle, &mut runner);
    runner.sounds.iter().for_each(|&sound| world.cue(sound));
    if let Some(refusal) = runner.refusal {
        world.complain(format_args!("on the HUD: {refusal}"));
    }
    host.scene().hud.seed = runner.seed;
}
