//! Glim in the field, as a lamp.

use super::*;
use crate::commentary::commentate;

static ME: Character = Character::new(anim::glim::IDLE)
    .walks(anim::glim::WALK)
    .size(20.0, 24.0);

evt! {
    pub script main() {
        join_player(&ME);
        child thread { commentate().await; }
        loop {
            wait_for_ability();
            let glowing = child thread { glow().await; };
            ability::light().await;
            kill(glowing);
            play_sound_with(sound::GLOW, 60, -5);
        }
    }

    script glow() {
        play_sound(sound::GLOW);
        let halo = play_effect(effect::shine::GLOW, at(PARTNER));
        finally { dismiss_effect(halo); }
        loop {
            let (x, y, z) = at(PARTNER);
            move_effect(halo, x, y + 16.0, z);
            wait(1.ticks());
        }
    }
}
