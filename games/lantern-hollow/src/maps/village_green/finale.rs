//! Candela names her terms, and goes back to work.

use super::crowd::{cheer, gather_crowd, startle};
use super::*;

evt! {
    pub script play() {
        lock_input();
        put_partner_away();
        place_figure(PLAYER, at(point::HOMECOMING));
        look_at(point::GREEN, 500.0, 0.secs()).await;
        let motley = add_figure(anim::motley::IDLE, at(point::SUITOR));
        let glim = add_figure(anim::glim::IDLE, at(point::GLIM));
        let snuffer = add_figure(anim::snuffer::DENTED, at(point::SNUFFER));
        face_figure(motley, npc::MAYOR);
        face_figure(glim, npc::MAYOR);
        face_figure(snuffer, npc::MAYOR);
        gather_crowd().await;
        wait(1.secs());
        speak(npc::MAYOR, msg::village_scenes::STILL_SPEAKING);

        let candela = add_figure(anim::candela::IDLE, at(PLAYER));
        add_lamp(LAMPLIGHT, at(point::CANDELA), 160.0);
        play_sound(sound::GLOW);
        jump_to(candela, at(point::CANDELA), 30.0, 0.6.secs());
        startle(effect::emote::SURPRISE).await;
        name_terms(candela, glim, snuffer).await;
        relight(candela).await;
        ask_out(motley, candela).await;

        speak_to(npc::GRAN, PLAYER, msg::village_scenes::GRAN_APPROVES);
        set_player_action(Action::Cheer);
        spawn cheer();
        look_at(point::GREEN, 680.0, 6.secs()).await;
        wait(2.secs());
        show_message(msg::village_scenes::EPILOGUE);
        aim_wipes(at(point::FLAME));
        wipe_out(Wipe::Iris, Rgb::BLACK, 2.secs());
        go_to_screen(screen::CREDITS);
    }

    script name_terms(candela: Figure, glim: Figure, snuffer: Figure) {
        look_at(point::CANDELA, 430.0, 1.secs()).await;
        speak_to(candela, npc::MAYOR, msg::village_scenes::TERMS);
        speak(npc::MAYOR, msg::village_scenes::WHO_COVERS);
        hop(glim).await;
        speak(glim, msg::village_scenes::GLIM_COVERS);
        speak_to(candela, snuffer, msg::village_scenes::TUCKING_IN);
        speak(snuffer, msg::village_scenes::SNUFFER_ACCEPTS);
        speak_to(candela, npc::MAYOR, msg::village_scenes::LAST_TERM);
        fade_out_music(Deck::Main, 1.secs());
        show_emote(npc::MAYOR, effect::emote::WORRY, 1.5.secs());
        wait(1.8.secs());
        speak(npc::MAYOR, msg::village_scenes::SHORTEST_SPEECH);
        speak_to(candela, PLAYER, msg::village_scenes::HOLD_THE_LADDER);
    }

    script relight(candela: Figure) {
        look_at(point::LANTERN, 380.0, 2.secs()).await;
        walk_at(PLAYER, at(point::LADDER), 60.0);
        turn_figure(PLAYER, 270.0);
        play_sound(sound::JUMP);
        jump_to(candela, at(point::RUNG), 24.0, 0.7.secs());
        play_sound(sound::JUMP);
        jump_to(candela, at(point::WICK), 24.0, 0.7.secs());
        show_shadow(candela, false);
        wait(0.8.secs());

        play_sound(sound::KINDLE);
        lerp size in 1.0..1.5 over 0.6.secs() ease QuadraticIn { scale_figure(candela, size, size); }
        fade_out(LANTERN_LIGHT, 0.15.secs());
        light_green(true).await;
        game::STORY = Story::Relit;
        set_animation(candela, anim::candela::CHEER);
        play_effect(effect::sparkles::GLITTER, at(point::FLAME));
        rumble(0.5.secs());
        play_music(song::FINALE);
        look_at(point::GREEN, 540.0, 2.5.secs()).await;
        thread { fade_in(1.secs()); }
        lerp size in 0.2..1.0 over 1.5.secs() ease CubicOut { scale_model(model::RAYS, size, size, 1.0); }

        play_effect(effect::confetti::SHOWER, at(point::GREEN));
        let applause = spawn cheer();
        wait(3.secs());
        kill(applause);
        set_animation(candela, anim::candela::IDLE);
    }

    script ask_out(motley: Figure, candela: Figure) {
        look_at(point::LANTERN, 380.0, 1.5.secs()).await;
        play_sound(sound::WINGS);
        show_shadow(motley, false);
        walk_to(motley, at(point::PERCH), 1.5.secs());
        speak_to(motley, candela, msg::village_scenes::PROPOSAL);
        speak_to(candela, motley, msg::village_scenes::TUESDAY);
        play_sound(sound::HEART);
        show_emote(motley, effect::emote::LOVE, 3.secs());
        speak(motley, msg::village_scenes::SWOON);
        look_at(point::GREEN, 500.0, 1.secs()).await;
        set_animation(motley, anim::motley::HURT);
        jump_to(motley, at(point::FALLEN_MOTH), 20.0, 1.secs());
        play_sound(sound::LAND);
    }
}
