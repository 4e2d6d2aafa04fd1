//! Motley in the field. He carries Pip over gaps.

use super::*;
use crate::commentary::commentate;

static ME: Character = Character::new(anim::motley::IDLE)
    .walks(anim::motley::WALK)
    .ai(Ai::NONE.travels(Travel::Fly(12)));

evt! {
    pub script main() {
        join_player(&ME);
        child thread { commentate().await; }
        loop {
            wait_for_ability();
            let flapping = child thread { flap().await; };
            ability::carry().await;
            kill(flapping);
        }
    }

    script flap() {
        loop {
            set_animation(PARTNER, anim::motley::CARRY);
            play_sound_at(sound::WINGS, at(PARTNER));
            play_effect(effect::gust::WING_DUST, at(PARTNER));
            wait(24.ticks());
        }
    }
}
