//! The loft, where Lord Snuffer is about to put Candela out. Pip fights him, and then thanks her.

use super::*;
use crate::scenes::{close_in, wait_for_landing};
use crate::works::{enter_works, gather_friends, part_friends};
use crate::{Story, game};

static SNUFFER: Character = Character::new(anim::snuffer::IDLE)
    .at(npc::SNUFFER)
    .size(44.0, 85.0);
static CANDELA: Character = Character::new(anim::candela::SLEEP).at(npc::CANDELA);

variables! {
    map {
        /// The emote over Candela.
        SNORES: Playing,
    }
}

evt! {
    pub script main() {
        enter_works().await;
        set_acoustics(1, 0);
        set_step_sound(Sound::STEP_SOFT);
        describe_map(msg::works::ABOUT_LOFT);
        double_door_exit(collider::STAIR_DOOR, model::STAIR_LEFT, model::STAIR_RIGHT, entry::STAIR, to::works_stair::LOFT);
        if game::STORY == Story::LetterRead {
            fade_out_music(Deck::Main, 1.secs());
            play_ambience(sound::WIND, 30, 2.secs());
            add_npc(&SNUFFER);
            add_npc(&CANDELA);
            map::SNORES = show_emote(npc::CANDELA, effect::emote::SLEEP, 3600.secs());
            when_above(collider::AUDIENCE, confront);
        }
    }

    script confront() {
        unbind_trigger();
        lock_input();
        wait_for_landing().await;
        hold_partner(true);
        bedtime().await;
        challenge().await;
        show_emote(npc::SNUFFER, effect::hit_stars::DIZZY, 3.secs());
        wait(1.secs());
        let (motley, glim) = gather_friends(point::LEFT_FRIEND, point::RIGHT_FRIEND).await;
        speak_with(npc::SNUFFER, anim::snuffer::DENTED_TALK, anim::snuffer::DENTED, msg::works_story::DENTED);
        wake_candela(motley).await;
        thank_candela(glim).await;
        go_home().await;
    }

    /// Lord Snuffer does not yet know that he has company.
    script bedtime() {
        close_in(point::CORNER, 420.0).await;
        play_music(song::LULLABY);
        walk_to(PLAYER, at(point::CHALLENGER), 1.5.secs());
        play_sound_at(sound::SNORE, at(npc::CANDELA));
        speak(npc::SNUFFER, msg::works_story::LULLABY);
        lerp lean in 0.0..-22.0 over 1.secs() ease CosInOut { rotate_figure(npc::SNUFFER, lean); }
    }

    script challenge() {
        fade_out_music(Deck::Main, 0.2.secs());
        frame_shot(at(point::MIDDLE));
        pan_camera(0.5.secs());
        let (motley, glim) = gather_friends(point::LEFT_FRIEND, point::RIGHT_FRIEND).await;
        speak(motley, msg::works_story::UNHAND_HER);
        rotate_figure(npc::SNUFFER, 0.0);
        speak_to(npc::SNUFFER, PLAYER, msg::works_story::INTRODUCTION);
        speak(glim, msg::works_story::ONLY_A_NAP);
        speak(npc::SNUFFER, msg::works_story::THE_OFFER);
        play_sound(Sound::HAMMER);
        play_animation(PLAYER, anim::pip::HAMMER);
        set_animation(PLAYER, anim::pip::IDLE);
        play_sound(sound::BELL_SLAM);
        set_animation(npc::SNUFFER, anim::snuffer::ANGRY);
        shake_camera(0.5.secs(), 4.0);
        let left = summon_glove(point::LEFT_GLOVE).await;
        let right = summon_glove(point::RIGHT_GLOVE).await;
        speak_with(npc::SNUFFER, anim::snuffer::ANGRY, anim::snuffer::ANGRY, msg::works_story::LIGHTS_OUT);
        part_friends(motley, glim).await;
        fight(battle::works::SNUFFER);

        remove_figure(left);
        remove_figure(right);
        set_animation(npc::SNUFFER, anim::snuffer::DENTED);
        place_figure(npc::SNUFFER, at(point::CORNER));
    }

    script summon_glove(place: Place) -> Figure {
        let glove = add_figure(anim::glove::IDLE, at(place));
        face_figure(glove, PLAYER);
        play_sound(sound::SLAP);
        play_effect(effect::smoke::POOF, at(place));
        wait(0.3.secs());
        return glove;
    }

    script wake_candela(motley: Figure) {
        remove_effect(map::SNORES);
        set_animation(npc::CANDELA, anim::candela::IDLE);
        show_emote(npc::CANDELA, effect::emote::QUESTION, 1.secs());
        wait(1.secs());
        play_sound(Sound::JUMP);
        jump_to(npc::CANDELA, at(point::BEDSIDE), 40.0, 0.8.secs());
        close_in(point::BEDSIDE, 480.0).await;
        speak_to(npc::CANDELA, PLAYER, msg::works_story::WHO_WOKE_ME);
        show_emote(motley, effect::emote::LOVE, 1.5.secs());
        speak(motley, msg::works_story::IT_IS_I);
    }

    /// Candela asks until she hears the one thing that nobody has said.
    script thank_candela(glim: Figure) {
        speak(npc::CANDELA, msg::works_story::SAY_IT);
        loop {
            match choose(msg::works_story::WHAT_TO_SAY) {
                0 => continue_speech(msg::works_story::IT_IS_DARK),
                1 => continue_speech(msg::works_story::THE_MAYOR),
                _ => break,
            }
        }
        end_speech();
        play_animation(PLAYER, anim::pip::BOW);
        set_animation(PLAYER, anim::pip::IDLE);
        show_emote(npc::CANDELA, effect::emote::SILENCE, 1.5.secs());
        wait(1.8.secs());
        play_music(song::LULLABY);
        speak(npc::CANDELA, msg::works_story::OH);
        play_sound(sound::KINDLE);
        play_effect(effect::sparkles::BURST, at(npc::CANDELA));
        set_animation(npc::CANDELA, anim::candela::CHEER);
        lerp size in 1.0..1.25 over 1.secs() ease SlowOvershoot { scale_figure(npc::CANDELA, size, size); }
        speak(glim, msg::works_story::CRYING);
        set_animation(npc::CANDELA, anim::candela::IDLE);
    }

    script go_home() {
        speak(npc::CANDELA, msg::works_story::TERMS);
        speak_with(npc::SNUFFER, anim::snuffer::DENTED_TALK, anim::snuffer::DENTED, msg::works_story::AND_I);
        speak_to(npc::CANDELA, npc::SNUFFER, msg::works_story::COME_ALONG);
        face_figure(npc::CANDELA, PLAYER);
        play_sound(Sound::JUMP);
        child thread {
            lerp size in 1.25..0.3 over 0.6.secs() { scale_figure(npc::CANDELA, size, size); }
        }
        jump_to(npc::CANDELA, at(PLAYER), 36.0, 0.6.secs());
        children.await;
        remove_figure(npc::CANDELA);
        play_effect(effect::sparkles::BURST, at(PLAYER));
        play_music(song::JOINED);
        set_player_action(Action::Cheer);
        show_message(msg::works_story::CANDELA_RIDES);
        game::STORY = Story::CandelaFreed;
        fade_out_music(Deck::Main, 1.secs());
        set_map_wipe(Wipe::Iris, Rgb::WHITE);
        go_to_map(to::village_green::START);
    }
}
