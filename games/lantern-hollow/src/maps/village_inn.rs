//! The inn, where Mrs Dormer lets a bed to anyone who can wake her.

use super::*;
use crate::village::{self, indoors, news};

static DORMER: Character = village::DORMER
    .at(npc::DORMER)
    .on(Occasion::Idle, &snore)
    .on(Occasion::Interact, &offer_bed);

evt! {
    pub script main() {
        indoors(msg::village::ABOUT_INN).await;
        door_exit(collider::DOOR, model::DOOR, entry::DOOR, to::village_lane::INN);
        add_npc(&DORMER);
    }

    script snore(dormer: Figure) {
        loop {
            wait(2.secs());
            play_sound_at(sound::SNORE, at(dormer));
            show_emote(dormer, effect::emote::SLEEP, 1.secs());
            wait(2.secs());
        }
    }

    script offer_bed(dormer: Figure) {
        speak(dormer, news(msg::village_folk::DORMER));
        speak(dormer, msg::village_folk::OFFER_BED);
        if choose(msg::village_folk::TAKE_BED) == 0 {
            continue_speech(msg::village_folk::GOOD_NIGHT);
            sleep().await;
            speak_to(dormer, PLAYER, msg::village_folk::GOOD_MORNING);
        } else {
            continue_speech(msg::village_folk::NO_BED);
        }
    }

    script sleep() {
        set_player_physics(false);
        walk_at(PLAYER, at(point::BEDSIDE), 90.0);
        play_sound(sound::JUMP);
        jump_to(PLAYER, at(point::BED), 24.0, 0.4.secs());
        show_emote(PLAYER, effect::emote::SLEEP, 2.secs());
        play_jingle(song::LULLABY);
        wipe_out(Wipe::Iris, Rgb::BLACK, 1.5.secs());
        heal_fully();
        wait(2.secs());
        wipe_in(Wipe::Iris, 1.secs());
        play_sound(sound::HEAL);
        play_effect(effect::sparkles::HEAL, at(PLAYER));
        jump_to(PLAYER, at(point::BEDSIDE), 24.0, 0.4.secs());
    }
}
