//! The table of elements.
//!
//! An element's record is several cache lines, and most are at rest in any one tick. So what each
//! tick and picture reads of them is kept apart, in small arrays by slot.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use diorama_formats::hud::MAX_REACH;
use glam::{IVec2, Vec3};
use zerocopy::{FromBytes, IntoBytes};

use super::element::{Anchor, Content, Element, HudFlags, STEPS};
use super::order::{Layer, Order, Rank};
use super::paint::Brush;
use super::script::{HudScript, Pause, Runner};
use super::window::Window;
use crate::draw::{Kept, Projection};
use crate::evt::{List, Value};
use crate::figures::Figures;
use crate::slots::{Handle, Item, Slots};
use crate::tables::or_raise;
use crate::{Game, Refusal};

/// An image or a line of text on the HUD. It lasts until it is removed, or its map or battle ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct HudElement(Handle);

impl Value for HudElement {}

impl Item for Element {
    const PLURAL: &str = "HUD elements";
    const ADVICE: &str = or_raise!("remove those that are no longer seen", hud_elements);
}

fn rank(element: &Element) -> Rank {
    let layer = match element.anchor {
        Anchor::Window(_) => Layer::Windows,
        _ if element.flags.contains(HudFlags::FRONT) => Layer::Front,
        _ => Layer::Back,
    };
    (layer, element.order)
}

/// What a script can do to the order.
enum Upset {
    Deleted(HudElement),
    Ranked(Rank),
}

/// A turn that never comes.
const NEVER: u32 = u32::MAX;

pub struct Elements {
    table: Slots<Element>,
    order: Order,
    /// By slot: the tick of the script's next turn.
    turns: Vec<u32>,
    /// By slot: [`Element::as_piece`].
    pieces: Rc<Kept>,
}

impl Elements {
    pub fn new(list: List, most: u16) -> Self {
        Self {
            table: Slots::new(list, most),
            order: Order::with_capacity(most.into()),
            turns: Vec::with_capacity(most.into()),
            pieces: Rc::new(Kept::new(most.into())),
        }
    }

    pub fn clear(&mut self) {
        self.table.retain(|_, _| false);
        self.order.clear();
        self.turns.clear();
    }

    pub fn add(&mut self, element: Element) -> Result<HudElement, Refusal> {
        let (rank, turn) = (rank(&element), element.progress.map_or(NEVER, |_| 0));
        let handle = self.table.add(element)?;
        let slot = handle.slot();
        if slot == self.turns.len() {
            self.turns.push(turn);
        }
        self.turns[slot] = turn;
        Rc::make_mut(&mut self.pieces).set(slot, None);
        self.order.insert(rank, slot);
        Ok(HudElement(handle))
    }

    pub fn get(&self, HudElement(handle): HudElement) -> Option<&Element> {
        self.table.get(handle)
    }

    pub fn change(
        &mut self,
        HudElement(handle): HudElement,
        game: &Game,
        change: impl FnOnce(&mut Element),
    ) -> Result<(), Refusal> {
        let element = self.table.get_mut(handle)?;
        let before = rank(element);
        change(element);
        let after = rank(element);
        refresh(&mut self.pieces, handle.slot(), element, game);
        if after != before {
            self.order.rerank(after, handle.slot());
        }
        Ok(())
    }

    /// Has the element begin `script` in this tick.
    pub fn start(&mut self, element: HudElement, script: HudScript) -> Result<(), Refusal> {
        self.table.get_mut(element.0)?.progress = Some(script.into());
        self.turns[element.0.slot()] = 0;
        Ok(())
    }

    pub fn remove(&mut self, HudElement(handle): HudElement) {
        if self.table.remove(handle).is_some() {
            self.turns[handle.slot()] = NEVER;
            self.order.withdraw(handle.slot());
        }
    }

    pub fn remove_all_in(&mut self, window: Window) {
        for handle in Vec::from_iter(self.all_in(window).map(|&(handle, _)| handle)) {
            self.remove(HudElement(handle));
        }
    }

    pub fn tick(&mut self, runner: &mut Runner) {
        let mut next = 0;
        while let Some((slot, upset)) = self.take_turns(next, runner) {
            match upset {
                Upset::Deleted(element) => self.remove(element),
                Upset::Ranked(rank) => self.order.rerank(rank, slot),
            }
            next = slot + 1;
        }
    }

    /// Runs the scripts that are due from the slot `first` on, until one upsets the order.
    #[inline(never)]
    fn take_turns(&mut self, first: usize, runner: &mut Runner) -> Option<(usize, Upset)> {
        let (now, pieces) = (runner.now, Rc::make_mut(&mut self.pieces));
        for (slot, turn) in (first..).zip(&mut self.turns[first..]) {
            if *turn > now {
                continue;
            }
            let Some((handle, element)) = self.table.at_mut(slot) else {
                continue;
            };
            let flags = element.flags;
            *turn = match runner.run(element) {
                Pause::Ticks(ticks) => now.saturating_add(ticks.into()),
                Pause::Ended => NEVER,
                Pause::Deleted => return Some((slot, Upset::Deleted(HudElement(*handle)))),
            };
            pieces.set(slot, element.as_piece(runner.tick.game));
            if (flags ^ element.flags).contains(HudFlags::FRONT) {
                return Some((slot, Upset::Ranked(rank(element))));
            }
        }
        None
    }

    pub fn all_in(&self, window: Window) -> impl Iterator<Item = &(Handle, Element)> {
        let slots = self.order.runs(Layer::Windows).flatten();
        let all = slots.filter_map(|slot| self.table.at(slot));
        all.filter(move |(_, element)| element.anchor == Anchor::Window(window))
    }

    pub fn draw(&self, layer: Layer, figures: &Figures, brush: &mut Brush) {
        let mut projection = None;
        for mut run in self.order.runs(layer) {
            while !run.is_empty() {
                let (first, kept) = (run.start, self.pieces.streak(run.clone()));
                if kept > 0 {
                    brush.list.flats.share(&self.pieces, first..first + kept);
                } else if let Some((_, element)) = self.table.at(first) {
                    draw_anchored(element, figures, &mut projection, brush);
                }
                run.start += kept.max(1);
            }
        }
    }
}

/// Brings the piece of an element that has changed up to date.
#[inline(never)]
fn refresh(pieces: &mut Rc<Kept>, slot: usize, element: &Element, game: &Game) {
    Rc::make_mut(pieces).set(slot, element.as_piece(game));
}

/// An element whose anchor is far off the screen, or has gone, is not drawn.
#[inline(never)]
fn draw_anchored(
    element: &Element,
    figures: &Figures,
    projection: &mut Option<Projection>,
    brush: &mut Brush,
) {
    let blend = brush.moment.blend;
    let point = match element.anchor {
        Anchor::Screen | Anchor::Window(_) => return element.draw(IVec2::ZERO, brush),
        Anchor::Figure(figure) => match figures.get(figure) {
            Ok(figure) => figure.position_at(blend) + Vec3::Y * figure.height(),
            Err(_) => return,
        },
        Anchor::Point { now, before, moved } => {
            let has_moved = moved == brush.now as u16;
            let from = if has_moved { before } else { now };
            from.as_vec3().lerp(now.as_vec3(), blend) / STEPS as f32
        }
    };
    if let Content::Image(image, frame) = element.content
        && element.flags & (HudFlags::IN_SCENE | HudFlags::HIDDEN) == HudFlags::IN_SCENE
    {
        return element.stand(image, frame, point, brush);
    }
    let projection = projection.get_or_insert_with(|| brush.moment.view.projection());
    if let Some(pixel) = projection.project(point)
        && pixel.abs().max_element() < MAX_REACH.into()
    {
        element.draw((pixel * STEPS as f32).as_ivec2(), brush);
    }
}

impl Hash for Elements {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.table, &self.order).hash(state);
        // A slice of numbers would hash in the machine's own byte order.
        self.turns.iter().for_each(|turn| turn.hash(state));
    }
}
