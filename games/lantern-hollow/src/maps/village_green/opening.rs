//! The lantern goes out, and a moth is blamed.

use super::crowd::{cheer, gather_crowd, startle};
use super::*;

evt! {
    pub script play() {
        lock_input();
        light_green(true).await;
        set_acoustics(0, FESTIVE);
        move_model(model::JAR, 0.0, JAR_ALOFT, 0.0);
        let flame = play_effect(effect::fire::WARM, at(point::WICK), 1.2);
        let courtship = spawn circle_lantern();
        look_at(point::ROAD, 420.0, 0.secs()).await;
        gather_crowd().await;

        look_at(point::LANTERN, 400.0, 7.secs()).await;
        wait(1.5.secs());
        show_message(msg::village_scenes::PROLOGUE);
        wait_for_camera(0.9);
        look_at(point::GREEN, 540.0, 1.5.secs()).await;
        show_message(msg::village_scenes::PROLOGUE_PIP);
        hop(PLAYER).await;

        let applause = spawn cheer();
        play_effect(effect::confetti::POPPER, at(npc::MAYOR));
        wait(1.5.secs());
        kill(applause);
        speak(npc::MAYOR, msg::village_scenes::SPEECH);
        gutter().await;
        speak(npc::MAYOR, msg::village_scenes::NEVER);

        remove_effect(flame);
        kill(courtship);
        go_out().await;
        uproar().await;
        arrest().await;
        summons().await;
        game::STORY = Story::LanternOut;
    }

    script circle_lantern() {
        loop {
            lerp share in 0.0..1.0 over 4.secs() { move_figure(npc::MOTLEY, along(path::ORBIT, share)); }
        }
    }

    script gutter() {
        for _ in 0..2 {
            play_sound_with(sound::SNUFF, 40, 5);
            light_green(false).await;
            wait(4.ticks());
            light_green(true).await;
            wait(16.ticks());
        }
        show_emote(PLAYER, effect::emote::WORRY, 1.secs());
    }

    script go_out() {
        fade_out_music(Deck::Main, 0.1.secs());
        play_sound(sound::SNUFF);
        rumble(0.3.secs());
        light_green(false).await;
        play_effect(effect::smoke::POOF, at(point::WICK));
        set_animation(npc::MOTLEY, anim::motley::HURT);
        jump_to(npc::MOTLEY, at(point::FALLEN_MOTH), 20.0, 0.8.secs());
        play_sound(sound::LAND);
        wait(1.2.secs());
        speak(npc::MAYOR, msg::village_scenes::OUT);
    }

    script uproar() {
        set_acoustics(0, FORLORN);
        play_music(song::VILLAGE);
        thread { shake_camera(0.6.secs(), 3.0); }
        startle(effect::emote::SURPRISE).await;
        enable_npc_ai(npc::NIP, true);
        enable_npc_ai(npc::TUCK, true);
        speak(npc::CRUMB, msg::village_scenes::UPROAR_CRUMB);
        speak(npc::ODDMENT, msg::village_scenes::UPROAR_ODDMENT);
        speak(npc::PROFESSOR, msg::village_scenes::UPROAR_PROFESSOR);
    }

    script arrest() {
        look_at(point::FALLEN_MOTH, 400.0, 0.8.secs()).await;
        walk_at(npc::CONSTABLE, at(point::ARREST), 130.0);
        speak(npc::CONSTABLE, msg::village_scenes::ACCUSATION);
        set_animation(npc::MOTLEY, anim::motley::IDLE);
        speak_to(npc::MOTLEY, npc::CONSTABLE, msg::village_scenes::YEARNING);
        speak(npc::CONSTABLE, msg::village_scenes::CONFESSION);

        wipe_out(Wipe::Right, Rgb::BLACK, 0.4.secs());
        disperse_crowd().await;
        place_figure(npc::MOTLEY, at(point::JAR));
        place_figure(npc::CONSTABLE, at(point::SENTRY));
        look_at(point::JAR, 400.0, 0.secs()).await;
        wipe_in(Wipe::Right, 0.4.secs());
        thread {
            wait(0.25.secs());
            play_sound(sound::BLOCK_HIT);
        }
        lerp height in JAR_ALOFT..0.0 over 0.7.secs() ease Bounce { move_model(model::JAR, 0.0, height, 0.0); }
        speak(npc::MOTLEY, msg::village_scenes::JARRED);
    }

    script disperse_crowd() {
        remove_figure(npc::ODDMENT);
        remove_figure(npc::DORMER);
        remove_figure(npc::CRUMB);
        remove_figure(npc::ANGLER);
        remove_figure(npc::PROFESSOR);
    }

    /// Gran sends for Pip, and shows the way home.
    script summons() {
        place_figure(npc::GRAN, at(point::ARREST));
        reset_camera(1.secs());
        speak_to(npc::GRAN, PLAYER, msg::village_scenes::SUMMONS);
        walk_at(npc::GRAN, at(point::HOMEWARD), 150.0);
        remove_figure(npc::GRAN);
        play_sound_with(sound::DOOR_SHUT, 60, 0);
    }
}
