//! The stair to the loft, lined with the candles whom Lord Snuffer has already put to bed.

use super::*;
use crate::scenes::{add_sign, describe_as, remark, wait_for_landing};
use crate::works::{enter_works, snuffer_calls};
use crate::{Story, game};

evt! {
    pub script main() {
        enter_works().await;
        set_step_sound(Sound::STEP_SOFT);
        describe_map_with(hint);
        double_door_exit(collider::CELLAR_DOOR, model::CELLAR_LEFT, model::CELLAR_RIGHT, entry::CELLAR, to::works_cellar::STAIR);
        double_door_exit(collider::LOFT_DOOR, model::LOFT_LEFT, model::LOFT_RIGHT, entry::LOFT, to::works_loft::STAIR);
        add_entity(entity::SAVE_BLOCK, point::SAVE_BLOCK);
        add_entity(entity::HEAL_BLOCK, point::HEAL_BLOCK);
        add_sign(point::QUIET, msg::works::QUIET, msg::works::ABOUT_QUIET).await;
        spawn snore(point::LOW_SLEEPER, 3.secs());
        spawn snore(point::HIGH_SLEEPER, 4.3.secs());
        if game::STORY == Story::LetterRead && !game::SNUFFER_WARNED {
            when_above(collider::LANDING, last_warning);
        }
    }

    script snore(sleeper: Place, breath: Ticks) {
        play_effect(effect::emote::SLEEP, at(sleeper));
        loop {
            wait(breath);
            play_sound_at(sound::SNORE, at(sleeper));
        }
    }

    script last_warning() {
        unbind_trigger();
        lock_input();
        wait_for_landing().await;
        pan_camera_to(at_collider(collider::LOFT_DOOR), 0.6.secs());
        snuffer_calls(model::TUBE, msg::works::TUBE_STAIR).await;
        reset_camera(0.6.secs());
        remark(msg::works::MOTLEY_READY, msg::works::GLIM_READY).await;
        game::SNUFFER_WARNED = true;
    }

    script hint() {
        describe_as(msg::works::MOTLEY_STAIR, msg::works::GLIM_STAIR).await;
    }
}
