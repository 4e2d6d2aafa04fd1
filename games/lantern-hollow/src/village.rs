//! What the maps of the village share: its people, their news, and its air indoors and out.

use diorama::evt::Shared;
use diorama::prelude::*;

use crate::{Story, anim, game, image, msg, song, sound};

pub const GRAN: Character = Character::new(anim::gran::IDLE)
    .walks(anim::gran::WALK)
    .described_by(msg::village_folk::ABOUT_GRAN);
pub const ODDMENT: Character = Character::new(anim::oddment::IDLE)
    .walks(anim::oddment::WALK)
    .described_by(msg::village_folk::ABOUT_ODDMENT);
pub const DORMER: Character =
    Character::new(anim::dormer::SLEEP).described_by(msg::village_folk::ABOUT_DORMER);
pub const CRUMB: Character = Character::new(anim::crumb::IDLE)
    .walks(anim::crumb::WALK)
    .described_by(msg::village_folk::ABOUT_CRUMB);
pub const ANGLER: Character =
    Character::new(anim::angler::IDLE).described_by(msg::village_folk::ABOUT_ANGLER);
pub const PROFESSOR: Character =
    Character::new(anim::professor::IDLE).described_by(msg::village_folk::ABOUT_PROFESSOR);

/// The light on figures out of doors, while the Great Lantern is out.
pub const MOONLIGHT: Rgb = Rgb(0xB8C0F8);
/// What a lamp adds to that.
pub const LAMPLIGHT: Rgb = Rgb(0x805820);

/// The variations of the village's song.
pub const FESTIVE: i32 = 0;
pub const FORLORN: i32 = 1;
const INDOORS: i32 = 2;

/// What a villager says at this stage of the story. Each has four messages in a row, from `first`:
/// for when the lantern is out, Motley has joined, Glim has joined, and the letter has been read.
#[native]
pub fn news(world: &World, first: Message) -> Message {
    let story = world.get(game::STORY).unwrap_or(Story::Opening);
    [Story::MotleyJoined, Story::GlimJoined, Story::LetterRead]
        .into_iter()
        .filter(|&stage| story >= stage)
        .fold(first, |message, _| message.next())
}

evt! {
    in Shared<World>;

    /// Sets the sky, the light and the sounds of the village by night.
    pub script outdoors() {
        set_sky(Rgb(0x383C74));
        set_background(image::VILLAGE_DUSK, 0);
        scroll_background(0.12, 0.0);
        shade_figures(MOONLIGHT);
        set_acoustics(0, FORLORN);
        play_music(song::VILLAGE);
        play_ambience(sound::CRICKETS, 45, 1.secs());
    }

    /// The same for a room, of which a partner says `about`.
    pub script indoors(about: Message) {
        describe_map(about);
        set_sky_gradient(Rgb(0x141438), Rgb(0x302860));
        shade_figures(Rgb(0xFFF0E0));
        set_step_sound(sound::STEP_HARD);
        set_acoustics(1, INDOORS);
        play_music(song::VILLAGE);
    }

    /// Shows what Pip makes of a piece of scenery.
    pub script inspect(remark: Message) {
        play_sound(sound::WINDOW_OPEN);
        show_message(remark);
    }

    /// Has `who` jump on the spot.
    pub script hop(who: Figure) {
        jump_to(who, at(who), 14.0, 0.3.secs());
    }
}
