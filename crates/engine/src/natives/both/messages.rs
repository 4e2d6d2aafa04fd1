//! Natives that show messages. Each blocks until its message has closed or yielded.

use alloc::rc::Rc;

use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use diorama_macros::native;
use glam::Vec3Swizzles;

use crate::evt::{Caller, Status};
use crate::message::{Filling, Messages, Request, Source, Speaker};
use crate::{Animation, Blank, Figure, Language, Message, MessageError, Refusal, Theatre};

/// Has `speaker` say `message`. While the text prints it plays its sprite's `talk`, if there is one.
#[doc(alias("SpeakToPlayer", "ActorSpeak"))]
#[native]
pub fn speak(
    host: &mut impl Theatre,
    caller: &Caller,
    speaker: Figure,
    message: Message,
) -> Result<Status, MessageError> {
    if host.scene().messages.is_awaited_by(caller.id) {
        return finish(host, caller);
    }
    host.scene().figures.get(speaker)?;
    let speaker = Speaker {
        figure: speaker,
        talk: None,
        idle: None,
    };
    show(host, caller, message, Source::Speaker(speaker))
}

/// The same, with the animations for while the text prints and for otherwise.
#[doc(alias("SpeakToPlayer", "ActorSpeak"))]
#[native]
pub fn speak_with(
    host: &mut impl Theatre,
    caller: &Caller,
    speaker: Figure,
    talk: Animation,
    idle: Animation,
    message: Message,
) -> Result<Status, MessageError> {
    if !host.scene().messages.is_awaited_by(caller.id) {
        host.scene().figures.get(speaker)?;
    }
    let speaker = Speaker {
        figure: speaker,
        talk: Some(talk),
        idle: Some(idle),
    };
    show(host, caller, message, Source::Speaker(speaker))
}

/// Turns `speaker` toward `listener`, and has it [`speak()`].
#[doc(alias("SpeakToNpc", "SpeakToPlayer"))]
#[native]
pub fn speak_to(
    host: &mut impl Theatre,
    caller: &Caller,
    speaker: Figure,
    listener: Figure,
    message: Message,
) -> Result<Status, MessageError> {
    let scene = host.scene();
    if !scene.messages.is_awaited_by(caller.id) {
        let place = scene.figures.get(listener)?.position();
        let speaker = scene.figures.get_mut(speaker)?;
        speaker.face((place - speaker.position()).xz());
    }
    speak(host, caller, speaker, message)
}

/// Shows `message` in the usual place of its style.
#[native]
pub fn show_message(
    host: &mut impl Theatre,
    caller: &Caller,
    message: Message,
) -> Result<Status, MessageError> {
    show(host, caller, message, Source::Nowhere)
}

/// Shows `message` at a pixel: a bubble points there, and any other box has its middle there.
#[doc(alias = "ShowMessageAtScreenPos")]
#[native]
pub fn show_message_at(
    host: &mut impl Theatre,
    caller: &Caller,
    message: Message,
    x: i32,
    y: i32,
) -> Result<Status, MessageError> {
    Refusal::unless_in(0.0..=SCREEN_WIDTH.into(), "x", x as f32)?;
    Refusal::unless_in(0.0..=SCREEN_HEIGHT.into(), "y", y as f32)?;
    show(host, caller, message, Source::Pixel(x as i16, y as i16))
}

/// Offers the options of `message`, and gives the one that the player picks, from 0.
#[doc(alias = "ShowChoice")]
#[native]
pub fn choose(
    host: &mut impl Theatre,
    caller: &Caller,
    message: Message,
) -> Result<Status<i32>, MessageError> {
    let request = Request {
        message,
        is_choice: true,
        source: Source::Nowhere,
    };
    begin(host, caller, |messages| messages.open(caller.id, request))?;
    host.scene().messages.poll(caller.id)
}

/// Goes on with `message` in the box that this script's last message left open with `{yield}`.
#[doc(alias = "ContinueSpeech")]
#[native]
pub fn continue_speech(
    host: &mut impl Theatre,
    caller: &Caller,
    message: Message,
) -> Result<Status, MessageError> {
    begin(host, caller, |it| it.resume(caller.id, message, None))?;
    finish(host, caller)
}

/// The same, with other animations for its speaker.
#[doc(alias = "ContinueSpeech")]
#[native]
pub fn continue_speech_with(
    host: &mut impl Theatre,
    caller: &Caller,
    talk: Animation,
    idle: Animation,
    message: Message,
) -> Result<Status, MessageError> {
    let animations = Some([talk, idle]);
    begin(host, caller, |it| it.resume(caller.id, message, animations))?;
    finish(host, caller)
}

/// Closes the box that this script's last message left open with `{yield}`.
#[doc(alias = "EndSpeech")]
#[native]
pub fn end_speech(host: &mut impl Theatre, caller: &Caller) -> Result<Status, MessageError> {
    begin(host, caller, |messages| messages.end(caller.id))?;
    finish(host, caller)
}

/// Whether any message is on the screen.
#[native]
pub fn is_message_open(host: &mut impl Theatre) -> bool {
    host.scene().messages.is_open()
}

/// Puts a number in `blank`, for every message that opens from now on.
#[doc(alias = "SetMessageValue")]
#[native]
pub fn fill_number(host: &mut impl Theatre, blank: Blank, number: i32) -> Result<(), Refusal> {
    fill(host, blank, Filling::Number(number))
}

/// Puts up to 32 bytes of text in `blank`. It is shown as it is, and never read as tags.
#[native]
pub fn fill_text(host: &mut impl Theatre, blank: Blank, text: &str) -> Result<(), MessageError> {
    let text = text.try_into().map_err(|_| MessageError::LongText)?;
    Ok(fill(host, blank, Filling::Text(text))?)
}

/// Puts the words of `message` in `blank`, without its tags.
#[doc(alias = "SetMessageText")]
#[native]
pub fn fill_message(
    host: &mut impl Theatre,
    blank: Blank,
    message: Message,
) -> Result<(), Refusal> {
    fill(host, blank, Filling::Message(message))
}

/// Chooses the language of every message that opens from now on, and of the HUD.
#[native]
pub fn set_language(host: &mut impl Theatre, language: Language) -> Result<(), Refusal> {
    let world = host.world();
    Refusal::unless_below(world.game.text.faces.len(), "language", language.0)?;
    Rc::make_mut(&mut world.wording).set_language(language);
    Ok(())
}

/// The language that is being read.
#[native]
pub fn current_language(host: &mut impl Theatre) -> Language {
    host.world().wording.language()
}

/// How many languages the game has.
#[native]
pub fn count_languages(host: &mut impl Theatre) -> i32 {
    host.world().game.text.faces.len() as i32
}

fn fill(host: &mut impl Theatre, Blank(blank): Blank, filling: Filling) -> Result<(), Refusal> {
    let world = host.world();
    let count = world.game.text.blanks.len();
    Refusal::unless_below(count, "blank", blank)?;
    let blanks = Rc::make_mut(&mut world.wording).blanks_mut();
    blanks.resize(count, None);
    blanks[usize::from(blank)] = Some(filling);
    Ok(())
}

fn show(
    host: &mut impl Theatre,
    caller: &Caller,
    message: Message,
    source: Source,
) -> Result<Status, MessageError> {
    let request = Request {
        message,
        is_choice: false,
        source,
    };
    begin(host, caller, |messages| messages.open(caller.id, request))?;
    finish(host, caller)
}

/// Does `start`, unless this is a later tick of the same call.
fn begin(
    host: &mut impl Theatre,
    caller: &Caller,
    start: impl FnOnce(&mut Messages) -> Result<(), MessageError>,
) -> Result<(), MessageError> {
    let messages = &mut host.scene().messages;
    if messages.is_awaited_by(caller.id) {
        return Ok(());
    }
    start(messages)
}

fn finish(host: &mut impl Theatre, caller: &Caller) -> Result<Status, MessageError> {
    Ok(match host.scene().messages.poll(caller.id)? {
        Status::Block => Status::Block,
        _ => Status::Done(()),
    })
}
