//! Pip gets Motley out of the jar.

use super::*;

evt! {
    pub script play() {
        look_at(point::HEARING, 420.0, 0.8.secs()).await;
        walk_at(PLAYER, at(point::HEARING), 90.0);
        face_figure(PLAYER, npc::CONSTABLE);
        speak_to(npc::CONSTABLE, PLAYER, msg::village_scenes::CASE_CLOSED);
        if choose(msg::village_scenes::EVIDENCE) == 1 {
            continue_speech(msg::village_scenes::HONEST_FACE);
        } else {
            end_speech();
        }
        look_at(point::FOOTPRINTS, 340.0, 0.8.secs()).await;
        turn_figure(PLAYER, 270.0);
        wait_for_camera(1.0);
        show_message(msg::village_scenes::FOOTPRINTS);
        look_at(point::HEARING, 420.0, 0.6.secs()).await;
        face_figure(PLAYER, npc::CONSTABLE);
        speak(npc::MOTLEY, msg::village_scenes::NEVER_WALKED);
        show_emote(npc::CONSTABLE, effect::emote::SILENCE, 1.secs());
        wait(1.2.secs());
        speak(npc::CONSTABLE, msg::village_scenes::TECHNICALITY);

        play_sound(sound::SPRING);
        lerp height in 0.0..JAR_ALOFT over 0.5.secs() ease QuadraticIn { move_model(model::JAR, 0.0, height, 0.0); }
        show_model(model::JAR, false);
        speak_to(npc::MOTLEY, PLAYER, msg::village_scenes::MOTLEY_JOINS);
        recruit_motley().await;

        play_sound(sound::GATE);
        lerp angle in 0.0..BARRIER_RAISED over 0.8.secs() ease SlowOvershoot {
            rotate_model(model::BARRIER, angle, Axis::X);
        }
        enable_collider(collider::BARRIER, false);
        speak(npc::CONSTABLE, msg::village_scenes::MOVE_ALONG);
        reset_camera(0.6.secs());
    }

    script recruit_motley() {
        play_sound(sound::WINGS);
        jump_to(npc::MOTLEY, at(PLAYER), 30.0, 0.5.secs());
        remove_figure(npc::MOTLEY);
        set_partner(partner::MOTLEY);
        game::STORY = Story::MotleyJoined;
        play_jingle(song::JOINED);
        play_effect(effect::sparkles::BURST, at(PLAYER));
        set_player_action(Action::Cheer);
        show_message(msg::village_scenes::MOTLEY_JOINED);
        set_player_action(Action::Idle);
    }
}
