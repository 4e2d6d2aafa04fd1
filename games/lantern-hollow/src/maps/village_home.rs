//! Gran's cottage, where Pip learns to fight.

use super::*;
use crate::village::{self, indoors, inspect, news};
use crate::{Story, game};

const POCKET_MONEY: i32 = 25;
/// Star power enough for one song.
const ONE_BAR: i32 = 256;

static HOUSEHOLD: Group = Group::new(&[
    village::GRAN
        .at(npc::GRAN)
        .on(Occasion::Interact, &talk_to_gran),
    Character::new(anim::dummy::IDLE)
        .at(npc::DUMMY)
        .described_by(msg::village::ABOUT_DUMMY)
        .on(Occasion::Hit, &wobble),
]);

evt! {
    pub script main() {
        indoors(msg::village::ABOUT_HOME).await;
        door_exit(collider::DOOR, model::DOOR, entry::DOOR, to::village_green::HOME);
        when(Contact::PressesAAt, collider::HEARTH, inspect_portrait);
        play_effect(effect::fire::WARM, at_model(model::LOGS), 0.7);
        play_ambience(sound::FIRE, 30, 1.secs());
        add_npcs(&HOUSEHOLD);
    }

    script talk_to_gran(gran: Figure) {
        if game::STORY < Story::Trained {
            give_lesson(gran).await;
        } else {
            speak(gran, news(msg::village_folk::GRAN));
        }
    }

    script give_lesson(gran: Figure) {
        speak(gran, msg::village_scenes::BEFORE_LESSON);
        allow_defeat();
        fight(battle::village::LESSON);

        speak(gran, msg::village_scenes::AFTER_LESSON);
        set_stat(Stat::MaxStarPower, ONE_BAR);
        heal_fully();
        play_jingle(song::JOINED);
        set_player_action(Action::Cheer);
        play_effect(effect::sparkles::HEAL, at(PLAYER));
        show_message(msg::village_scenes::LEARNT_SONG);
        set_player_action(Action::Idle);

        add_stat(Stat::Coins, POCKET_MONEY);
        play_sound(sound::COIN);
        fill_number(blank::COINS, POCKET_MONEY);
        speak(gran, msg::village_scenes::POCKET_MONEY);
        game::STORY = Story::Trained;
    }

    script wobble(dummy: Figure) {
        play_sound_at(sound::HIT, at(dummy));
        play_animation(dummy, anim::dummy::HURT);
        set_animation(dummy, anim::dummy::IDLE);
    }

    script inspect_portrait() {
        inspect(msg::village::PORTRAIT).await;
    }
}
