//! A scrolling list to choose from.

use alloc::vec::Vec;

use glam::IVec2;
use zerocopy::{FromBytes, IntoBytes};

use super::element::{Content, Element, HudFlags, LINE, STEPS};
use super::paint::{Brush, ONE, approach, bump, fade, safe_area};
use super::script::{Icon, Runner};
use super::window::Pane;
use crate::evt::{ScriptId, Status, Value};
use crate::message::Label;
use crate::pad::Repeater;
use crate::slots::{Handle, Item};
use crate::tables::or_raise;
use crate::{Buttons, Image, Language, Message, Pad, Refusal, Sound};

/// What `pick` gives when the player presses B.
pub const CANCELLED: i32 = -1;
/// Most rows that fit the safe area.
pub const MAX_ROWS: i32 = 10;
const MAX_ENTRIES: usize = 128;

/// These are in pixels.
const ROW: i32 = 18;
const PADDING: IVec2 = IVec2::new(8, 9);
const CURSOR_WIDTH: i32 = 14;
const ICON_WIDTH: i32 = 22;
const NUMBER_GAP: i32 = 12;
/// How far an arrow reaches beyond the frame.
const ARROW_REACH: i32 = 5;

const DISABLED_ALPHA: u8 = 125;

/// A list to choose from. It lasts until it is closed, or the script that added it ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Menu(pub(crate) Handle);

impl Value for Menu {}

#[derive(Hash)]
pub struct Entry {
    pub text: Message,
    pub icon: Option<Icon>,
    pub number: Option<i32>,
    pub is_enabled: bool,
}

#[derive(Hash)]
pub struct Listing {
    pub pane: Pane,
    owner: ScriptId,
    entries: Vec<Entry>,
    /// The most that are seen at once.
    rows: i32,
    pub cursor: i32,
    /// The first entry that is seen.
    top: i32,
    /// Where those two have glided to, in pixels from the first entry.
    cursor_y: i32,
    top_y: i32,
    pub can_cancel: bool,
    /// It opens when it is first picked from.
    pub is_shown: bool,
    /// The language that it has been fitted to, unless it has changed since.
    measured: Option<Language>,
    /// The script that waits for an answer.
    pub picker: Option<ScriptId>,
    answer: Option<i32>,
    /// The step that is held, and the ticks until it repeats.
    held: (i32, u8),
}

impl Item for Listing {
    const PLURAL: &str = "menus";
    const ADVICE: &str = or_raise!("close some", menus);
}

impl Listing {
    pub fn new(frame: Image, corner: IVec2, rows: i32, owner: ScriptId) -> Self {
        Self {
            pane: Pane::new(frame, corner, IVec2::ZERO),
            owner,
            entries: Vec::new(),
            rows,
            cursor: 0,
            top: 0,
            cursor_y: 0,
            top_y: 0,
            can_cancel: true,
            is_shown: false,
            measured: None,
            picker: None,
            answer: None,
            held: (0, 0),
        }
    }

    /// Gives the entry's index.
    pub fn add(&mut self, text: Message, icon: Option<Icon>) -> Result<i32, Refusal> {
        if self.entries.len() == MAX_ENTRIES {
            return Err(Refusal::Full {
                table: "entries of a menu",
                size: MAX_ENTRIES,
                advice: "split it",
            });
        }
        self.measured = None;
        self.entries.push(Entry {
            text,
            icon,
            number: None,
            is_enabled: true,
        });
        Ok(self.len() - 1)
    }

    pub fn entry(&mut self, index: i32) -> Result<&mut Entry, Refusal> {
        if self.entries.is_empty() {
            return Err(Refusal::EmptyMenu);
        }
        Refusal::unless_in(0.0..=(self.len() - 1) as f32, "entry", index as f32)?;
        self.measured = None;
        Ok(&mut self.entries[index as usize])
    }

    /// Opens it for `picker`, and on later calls gives the answer. A second picker waits its turn.
    pub fn pick(&mut self, picker: ScriptId) -> Result<Status<i32>, Refusal> {
        if self.pane.is_closing {
            return Ok(Status::Done(CANCELLED));
        }
        if self.picker.is_none() {
            self.entry(self.cursor)?;
            (self.picker, self.is_shown) = (Some(picker), true);
        }
        let Some(answer) = self.answer.take_if(|_| self.picker == Some(picker)) else {
            return Ok(Status::Block);
        };
        self.picker = None;
        Ok(Status::Done(answer))
    }

    /// What it asks, while it is open and has no answer.
    #[cfg(not(target_arch = "mips64"))]
    pub fn question(&self) -> Option<crate::Question> {
        (self.pane.is_open() && self.answer.is_none()).then(|| crate::Question::Menu {
            cursor: self.cursor as usize,
            entries: Vec::from_iter(self.entries.iter().map(|it| (it.text, it.is_enabled))),
            can_cancel: self.can_cancel,
        })
    }

    fn len(&self) -> i32 {
        self.entries.len() as i32
    }

    fn rows(&self) -> i32 {
        self.rows.min(self.len())
    }

    /// Says whether it is still there.
    pub fn tick(&mut self, has_pad: bool, runner: &mut Runner) -> bool {
        let tick = runner.tick;
        self.pane.is_closing |= !(tick.is_alive)(self.owner);
        if self.picker.is_some_and(|picker| !(tick.is_alive)(picker)) {
            (self.picker, self.answer) = (None, None);
        }
        if !self.is_shown {
            return !self.pane.is_closing;
        }
        let is_new = self.pane.size == IVec2::ZERO;
        let language = tick.text.wording.language();
        if self.measured.replace(language) != Some(language) {
            self.measure(runner);
        }
        if has_pad && self.pane.is_open() && self.answer.is_none() {
            self.steer(runner);
        }
        // One entry beyond the cursor stays in view, if there is room.
        let spare = i32::from(self.rows() > 2);
        let lowest = self.cursor + spare + 1 - self.rows();
        self.top = self.top.clamp(lowest, self.cursor - spare);
        self.top = self.top.clamp(0, self.len() - self.rows());
        let parts = if is_new { 1 } else { 3 };
        self.top_y = approach(self.top_y, self.top * ROW, parts);
        self.cursor_y = approach(self.cursor_y, self.cursor * ROW, parts);
        let icons = self.entries.iter_mut().filter_map(|it| it.icon.as_mut());
        icons.for_each(|icon| icon.tick(runner));
        self.pane.tick()
    }

    /// Where the text of an entry starts.
    fn indent(&self) -> i32 {
        let has_icons = self.entries.iter().any(|entry| entry.icon.is_some());
        PADDING.x + CURSOR_WIDTH + if has_icons { ICON_WIDTH } else { 2 }
    }

    /// Fits the frame to the entries, and the safe area. It never gets narrower.
    fn measure(&mut self, runner: &Runner) {
        let width = |label: Label| i32::from(label.width(runner.tick.text));
        let widths = self.entries.iter().map(|entry| {
            let number = entry.number.map(Label::Number).map(width);
            width(Label::Message(entry.text)) + number.map_or(0, |width| NUMBER_GAP + width)
        });
        let wanted = self.indent() + widths.max().unwrap_or(0) + PADDING.x + 5;
        let [first, room] = safe_area();
        let reach = IVec2::Y * ARROW_REACH;
        let height = self.rows() * ROW + 2 * PADDING.y;
        let pane = &mut self.pane;
        pane.size = IVec2::new(wanted.max(pane.size.x).min(room.x), height);
        pane.corner = (pane.corner).clamp(first + reach, first + room - reach - pane.size);
    }

    fn steer(&mut self, runner: &mut Runner) {
        let (step, last) = (self.step(runner.tick.pad), self.len() - 1);
        let is_fresh = step != self.held.0;
        self.held.1 = self.held.1.saturating_sub(1);
        if step != 0 && (is_fresh || self.held.1 == 0) {
            self.held.1 = Repeater::TICKS[usize::from(!is_fresh)];
            // A held direction stops at the end, and a new press goes round.
            let next = if is_fresh && step.abs() == 1 {
                (self.cursor + step).rem_euclid(self.len())
            } else {
                (self.cursor + step).clamp(0, last)
            };
            if core::mem::replace(&mut self.cursor, next) != next {
                runner.cue(Sound::CURSOR);
            }
        }
        self.held.0 = step;

        let pressed = runner.tick.pressed;
        if pressed.contains(Buttons::A) {
            let is_enabled = self.entries[self.cursor as usize].is_enabled;
            self.answer = is_enabled.then_some(self.cursor);
            runner.cue(if is_enabled {
                Sound::CONFIRM
            } else {
                Sound::REFUSE
            });
        } else if pressed.contains(Buttons::B) && self.can_cancel {
            self.answer = Some(CANCELLED);
            runner.cue(Sound::CANCEL);
        }
    }

    /// How many entries the pad asks to move by: one, or sideways on the cross a page.
    fn step(&self, pad: Pad) -> i32 {
        let holds = |button| pad.buttons.contains(button);
        if holds(Buttons::UP) || pad.y > Repeater::TILT {
            -1
        } else if holds(Buttons::DOWN) || pad.y < -Repeater::TILT {
            1
        } else {
            (i32::from(holds(Buttons::RIGHT)) - i32::from(holds(Buttons::LEFT))) * self.rows()
        }
    }

    pub fn draw(&self, brush: &mut Brush) {
        if self.pane.size == IVec2::ZERO {
            return;
        }
        let Pane { corner, size, .. } = self.pane;
        let first = corner + IVec2::new(0, PADDING.y - self.top_y);
        let sway = |period, pixels: i32| bump(brush.now % period, period) * pixels * STEPS / ONE;
        let (nod, poke) = (sway(40, 2), sway(32, 3));
        self.pane.draw(brush, |brush| {
            let is_on_light = brush.is_on_light;
            let row = first + IVec2::new(PADDING.x - 2, self.cursor_y);
            let bar = IVec2::new(size.x - 2 * PADDING.x + 3, ROW);
            brush.frame(Image::HIGHLIGHT, row, bar, [u8::MAX; 3]);
            brush.is_on_light = is_on_light;
            self.draw_entries(first, brush);
            let tip = (row + IVec2::new(6, ROW / 2)) * STEPS;
            if self.picker.is_some() {
                still(Image::CURSOR).draw(tip + IVec2::X * poke, brush);
            }
        });
        if self.pane.is_open() {
            let (mut arrow, top) = (still(Image::ARROW_DOWN), corner + IVec2::X * size / 2);
            if self.top + self.rows() < self.len() {
                let bottom = top + IVec2::Y * (size.y - 3);
                arrow.draw(bottom * STEPS + IVec2::Y * nod, brush);
            }
            if self.top > 0 {
                arrow.flags = HudFlags::MIRROR_Y;
                arrow.draw((top + IVec2::Y * 2) * STEPS - IVec2::Y * nod, brush);
            }
        }
    }

    fn draw_entries(&self, first: IVec2, brush: &mut Brush) {
        let (indent, alpha, ink) = (self.indent(), brush.alpha, brush.ink());
        let seen = (0..).zip(&self.entries).skip((self.top_y / ROW) as usize);
        for (index, entry) in seen {
            let y = index * ROW - self.top_y;
            // An entry fades as it scrolls out.
            let beyond = (-y).max(y - (self.rows() - 1) * ROW).max(0);
            if beyond >= ROW {
                break;
            }
            let own = if entry.is_enabled {
                u8::MAX
            } else {
                DISABLED_ALPHA
            };
            brush.alpha = fade(fade(alpha, own), (255 - 255 * beyond / ROW) as u8);
            let start = first + IVec2::new(indent, index * ROW + (ROW - LINE) / 2);
            if let Some(icon) = &entry.icon {
                let centre = start + IVec2::new(-ICON_WIDTH, LINE) / 2;
                icon.element.draw(centre * STEPS, brush);
            }
            let has_shadow = !brush.is_on_light && entry.is_enabled;
            let text = Label::Message(entry.text);
            brush.text(text, start, ink, brush.alpha, has_shadow);
            if let Some(number) = entry.number.map(Label::Number) {
                let x = first.x + self.pane.size.x - PADDING.x - 4 - brush.width(number);
                brush.text(number, start.with_x(x), ink, brush.alpha, has_shadow);
            }
        }
        brush.alpha = alpha;
    }
}

fn still(image: Image) -> Element {
    Element::new(Content::Image(image, diorama_formats::hud::WHOLE))
}
