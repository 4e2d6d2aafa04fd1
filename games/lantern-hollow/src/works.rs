//! What the rooms of the Wickworks share.

use diorama::evt::Shared;
use diorama::prelude::*;

use crate::{anim, effect, partner, song, sound};

/// What shows through a gap in the walls.
pub const NIGHT: Rgb = Rgb(0x181028);

evt! {
    in Shared<World>;

    /// Gives a room the factory's music and echo.
    pub script enter_works() {
        set_sky(NIGHT);
        play_music(song::WORKS);
        set_acoustics(2, 0);
        set_step_sound(Sound::STEP_HARD);
    }

    /// Turns `gear` for ever, by so many `degrees` anticlockwise in each tick.
    pub script turn_gear(gear: Model, degrees: f32) {
        let mut angle = 0.0;
        loop {
            angle = (angle + degrees) % 360.0;
            rotate_model(gear, angle, Axis::Z);
            wait(1.ticks());
        }
    }

    /// Lord Snuffer says `message` down a speaking `tube`.
    pub script snuffer_calls(tube: Model, message: Message) {
        // A bubble needs a figure to point at.
        let (x, y, z) = at_model(tube);
        let voice = add_figure(anim::glove::IDLE, x, y - 20.0, z);
        show_figure(voice, false);
        finally {
            remove_figure(voice);
            scale_model(tube, 1.0, 1.0, 1.0);
        }
        child thread {
            loop {
                lerp size in 1.3..1.0 over 14.ticks() { scale_model(tube, size, size, 1.0); }
            }
        }
        play_sound_at(sound::SQUEAK, x, y, z);
        show_emote(PLAYER, effect::emote::SURPRISE, 0.6.secs());
        face_figure(PLAYER, voice);
        wait(0.7.secs());
        speak(voice, message);
    }

    /// Brings both partners into a scene, and gives Motley and Glim. The caller holds the partner.
    pub script gather_friends(for_partner: Place, for_other: Place) -> (Figure, Figure) {
        let has_motley = is_partner_out(partner::MOTLEY);
        let mut idle = anim::motley::IDLE;
        if has_motley { idle = anim::glim::IDLE; }
        let other = add_figure(idle, at(PLAYER));
        play_sound(Sound::PARTNER);
        child thread { jump_to(other, at(for_other), 24.0, 0.4.secs()); }
        walk_to(PARTNER, at(for_partner), 0.5.secs());
        turn_figure(PARTNER, yaw_at(for_partner));
        turn_figure(other, yaw_at(for_other));
        if has_motley { return (PARTNER, other); }
        return (other, PARTNER);
    }

    /// Puts away the one whom [`gather_friends`] brought out.
    pub script part_friends(motley: Figure, glim: Figure) {
        let mut other = motley;
        if motley == PARTNER { other = glim; }
        play_sound(Sound::PARTNER);
        jump_to(other, at(PLAYER), 24.0, 0.4.secs());
        remove_figure(other);
    }
}
