//! Pieces of scenes, for any map.

use diorama::evt::Shared;
use diorama::prelude::*;

use crate::{entity, partner};

evt! {
    in Shared<World>;

    /// Waits until the player has landed, even from a flight with Motley.
    pub script wait_for_landing() {
        while player_action() == Action::Ride { wait(1.ticks()); }
        wait_for_player();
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
