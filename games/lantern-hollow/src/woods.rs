//! What the maps of the woods share.

use diorama::evt::Shared;
use diorama::prelude::*;

use crate::{entity, image, partner, song, sound};

/// The lowest row of the sky's picture, which carries on beneath it.
const TREELINE: Rgb = Rgb(0x484C84);
const MIST: Rgb = Rgb(0x7068A0);

evt! {
    in Shared<World>;

    /// The sky, the mist and the sounds of a night in the open.
    pub script moonlight() {
        set_sky(TREELINE);
        set_background(image::WOODS_SKY, 0);
        scroll_background(0.05, 0.0);
        set_fog(MIST, 450.0, 2200.0);
        play_music(song::WOODS);
        play_ambience(sound::WIND, 45, 1.secs());
        play_ambience(sound::CRICKETS, 70, 2.secs());
    }

    /// Gives the words of whichever partner is out.
    pub script partners_line(motley: Message, glim: Message) -> Message {
        if is_partner_out(partner::GLIM) { return glim; }
        return motley;
    }

    /// Has whichever partner is out say its own words to Pip.
    pub script remark(motley: Message, glim: Message) {
        let line = partners_line(motley, glim).await;
        speak_to(PARTNER, PLAYER, line);
    }

    /// Has whichever partner is out describe the map in its own words.
    pub script describe_as(motley: Message, glim: Message) {
        let line = partners_line(motley, glim).await;
        describe_map(line);
    }

    /// Puts up a sign, of which a partner has an opinion.
    pub script add_sign(point: Place, text: Message, opinion: Message) {
        add_entity(entity::SIGN, point, text);
        describe_entity(point, opinion);
    }

    /// Begins to move the camera in on a scene.
    pub script close_in(on: Place, boom: f32) {
        frame_shot(at(on));
        set_shot_boom(boom);
        pan_camera(1.secs());
    }
}
