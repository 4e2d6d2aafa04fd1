//! The messages that are open in a scene, and who speaks them.

mod frame;
mod galley;
mod ink;
mod label;
mod printer;
mod proof;
mod wording;

use core::hash::{Hash, Hasher};

use diorama_formats::message::Style;
use diorama_formats::store::Store;
use heapless::Vec;

use crate::draw::DrawList;
use crate::evt::{ScriptId, Status};
use crate::figures::Figures;
use crate::scene::{Moment, Tick};
use crate::{Animation, Buttons, Figure, Theatre};
pub(crate) use label::Label;
use printer::{Input, Printer, Stage};
pub(crate) use wording::BLANK_BYTES;
pub use wording::{Blank, Language, Message, MessageError, Text};
pub(crate) use wording::{Filling, Type, Wording};

/// Most messages that are open at once.
const MAX_BOXES: usize = 4;
/// How far the stick must lean to move a cursor, and how far back before it can again.
const FLICK: [i8; 2] = [40, 24];

/// In the order in which they opened. The newest that is not held open has the pad.
#[derive(Default, Hash)]
pub(crate) struct Messages {
    open: Vec<Showing, MAX_BOXES>,
    /// Up or down, while the stick leans that way.
    lean: Buttons,
}

/// What a script wants shown.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Request {
    pub message: Message,
    pub is_choice: bool,
    pub source: Source,
}

/// What a message comes from.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Source {
    Nowhere,
    Pixel(i16, i16),
    Speaker(Speaker),
}

#[derive(Clone, Copy, Hash)]
pub(crate) struct Speaker {
    pub figure: Figure,
    /// Without one, it is the sprite's `talk`.
    pub talk: Option<Animation>,
    /// Without one, the figure goes back to what it was doing.
    pub idle: Option<Animation>,
}

struct Showing {
    /// It closes when this script ends.
    owner: ScriptId,
    /// Whether that is waiting for it.
    is_awaited: bool,
    request: Request,
    /// Whether the request has yet to be read.
    is_new: bool,
    printer: Option<Printer>,
    failure: Option<MessageError>,
    /// What the speaker was doing, while it talks.
    interrupted: Option<Animation>,
    /// The speaker's height when it began, so that the bubble does not bob with its head.
    height: u16,
}

impl Messages {
    /// Whether the pad is kept from the player, and from menus.
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn clear(&mut self) {
        self.open.clear();
    }

    /// What the newest waits for.
    #[cfg(not(target_arch = "mips64"))]
    pub fn question(&self) -> Option<crate::Question> {
        let printer = self.open.last()?.printer.as_ref()?;
        match printer.stage {
            Stage::Waiting(_) => Some(crate::Question::ReadOn),
            Stage::Choosing => Some(crate::Question::Choice(printer.cursor)),
            _ => None,
        }
    }

    /// Whether `script` is waiting for a message.
    pub fn is_awaited_by(&self, script: ScriptId) -> bool {
        self.awaited(script).is_some()
    }

    /// Opens a box. But for a choice, it takes the place of one that `owner` holds open.
    pub fn open(&mut self, owner: ScriptId, request: Request) -> Result<(), MessageError> {
        if let Ok(held) = self.held(owner)
            && !request.is_choice
        {
            held.close();
        }
        let showing = Showing {
            owner,
            is_awaited: true,
            request,
            is_new: true,
            printer: None,
            failure: None,
            interrupted: None,
            height: 0,
        };
        self.open.push(showing).map_err(|_| MessageError::TooMany)
    }

    /// Puts `message` in the box that `owner` holds open.
    pub fn resume(
        &mut self,
        owner: ScriptId,
        message: Message,
        animations: Option<[Animation; 2]>,
    ) -> Result<(), MessageError> {
        let held = self.held(owner)?;
        if let (Source::Speaker(speaker), Some(new)) = (&mut held.request.source, animations) {
            [speaker.talk, speaker.idle] = new.map(Some);
        }
        (held.request.message, held.is_new, held.is_awaited) = (message, true, true);
        Ok(())
    }

    /// Closes the box that `owner` holds open.
    pub fn end(&mut self, owner: ScriptId) -> Result<(), MessageError> {
        let held = self.held(owner)?;
        held.close();
        held.is_awaited = true;
        Ok(())
    }

    /// Gives the option that the cursor was on, once the message that `script` waits for is over.
    pub fn poll(&mut self, script: ScriptId) -> Result<Status<i32>, MessageError> {
        let index = self.awaited(script).ok_or(MessageError::NotHeld)?;
        let showing = &mut self.open[index];
        if let Some(failure) = showing.failure.take() {
            return Err(failure);
        }
        let cursor = showing.printer.as_ref().map_or(0, |it| it.cursor as i32);
        match showing.stage() {
            Stage::Yielded => showing.is_awaited = false,
            Stage::Closed => drop(self.open.remove(index)),
            _ => return Ok(Status::Block),
        }
        Ok(Status::Done(cursor))
    }

    pub fn draw(&self, figures: &Figures, moment: &Moment, list: &mut DrawList) {
        for showing in &self.open {
            if let Some(printer) = &showing.printer {
                let (source, height) = (showing.request.source, showing.height);
                let anchor = frame::Anchor::of(source, height, figures, moment);
                frame::draw(printer, anchor, moment.game, &mut list.flats);
            }
        }
    }

    fn awaited(&self, script: ScriptId) -> Option<usize> {
        (self.open.iter()).position(|showing| showing.owner == script && showing.is_awaited)
    }

    fn held(&mut self, owner: ScriptId) -> Result<&mut Showing, MessageError> {
        let is_it = |it: &&mut Showing| it.owner == owner && it.stage() == Stage::Yielded;
        self.open
            .iter_mut()
            .find(is_it)
            .ok_or(MessageError::NotHeld)
    }

    /// The buttons that have just gone down, with a flick of the stick as the cross.
    fn input(&mut self, tick: &Tick) -> Input {
        let least = FLICK[usize::from(!self.lean.is_empty())];
        let mut lean = Buttons::empty();
        lean.set(Buttons::UP, tick.pad.y > least);
        lean.set(Buttons::DOWN, tick.pad.y < -least);
        Input {
            pressed: tick.pressed | (lean - core::mem::replace(&mut self.lean, lean)),
            held: tick.pad.buttons,
        }
    }
}

/// Comes after the scripts.
pub(crate) fn tick(host: &mut impl Theatre, tick: &Tick) {
    let scene = host.scene();
    for cue in advance(&mut scene.messages, &mut scene.figures, tick) {
        host.world().sheet.play(cue);
    }
}

fn advance(
    messages: &mut Messages,
    figures: &mut Figures,
    tick: &Tick,
) -> Vec<diorama_audio::Cue, MAX_BOXES> {
    let (mut input, mut cues) = (messages.input(tick), Vec::new());
    for showing in messages.open.iter_mut().rev() {
        if !(tick.is_alive)(showing.owner) {
            showing.is_awaited = false;
            showing.close();
        }
        if core::mem::take(&mut showing.is_new) {
            showing.failure = showing.read(tick.text, figures).err();
        }
        let listens = !matches!(showing.stage(), Stage::Yielded | Stage::Closed);
        let own = if listens {
            core::mem::take(&mut input)
        } else {
            Input::default()
        };
        cues.extend(
            showing
                .printer
                .as_mut()
                .and_then(|printer| printer.tick(own)),
        );
        showing.animate(figures, tick.store);
    }
    (messages.open).retain(|showing| showing.is_awaited || showing.stage() != Stage::Closed);
    cues
}

impl Showing {
    fn stage(&self) -> Stage {
        match &self.printer {
            _ if self.is_new => Stage::Opening,
            Some(printer) => printer.stage,
            None => Stage::Closed,
        }
    }

    fn close(&mut self) {
        self.is_new = false;
        self.printer.iter_mut().for_each(Printer::close);
    }

    fn read(&mut self, text: Type, figures: &mut Figures) -> Result<(), MessageError> {
        let last = self.printer.take();
        let layout = text.lay_out(self.request.message)?;
        if self.request.is_choice != (layout.style == Style::Choice) {
            return Err(MessageError::Choice);
        }
        if let Source::Speaker(speaker) = self.request.source
            && let (Some(idle), Ok(figure)) = (speaker.idle, figures.get_mut(speaker.figure))
        {
            figure.play(idle);
        }
        let last = last.filter(|last| last.layout.style == layout.style);
        self.printer = Some(Printer::new(layout, last.map(|last| last.layout.size)));
        Ok(())
    }

    fn animate(&mut self, figures: &mut Figures, store: &dyn Store) {
        let Source::Speaker(speaker) = self.request.source else {
            return;
        };
        let Ok(figure) = figures.get_mut(speaker.figure) else {
            return;
        };
        if self.height == 0 {
            self.height = figure.height() as u16;
        }
        let Some(talk) = speaker.talk.or_else(|| figure.talk(store)) else {
            return;
        };
        if self.printer.as_ref().is_some_and(Printer::is_talking) {
            if self.interrupted.is_none() {
                self.interrupted = Some(figure.animation());
                figure.play(talk);
            }
        } else if let Some(before) = self.interrupted.take()
            // Another script may have given it something else to do.
            && figure.animation() == talk
        {
            figure.play(speaker.idle.unwrap_or(before));
        }
    }
}

impl Hash for Showing {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self {
            owner,
            is_awaited,
            request,
            is_new,
            printer,
            failure,
            interrupted,
            height,
        } = self;
        (owner, is_awaited, request, is_new, printer).hash(state);
        (failure.is_some(), interrupted, height).hash(state);
    }
}
