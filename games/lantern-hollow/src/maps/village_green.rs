//! The village green on Lantern Night, where the story begins and ends.
//!
//! The set is there twice, with different light baked in: as the group `LIT`, and as `DARK`.

use super::*;
use crate::village::{self, FESTIVE, FORLORN, LAMPLIGHT, MOONLIGHT, hop, inspect, news, outdoors};
use crate::{Story, game};

const LANTERN_LIGHT: Rgb = Rgb(0xFFF0D8);
/// How far above its place the jam jar is out of sight.
const JAR_ALOFT: f32 = 190.0;
const BARRIER_RAISED: f32 = -80.0;

const TWIN: Character = Character::new(anim::twin::IDLE)
    .walks(anim::twin::WALK)
    .ai(Ai::WANDER)
    .within(territory::PLAY)
    .described_by(msg::village_folk::ABOUT_TWINS);
const MOTLEY: Character = Character::new(anim::motley::IDLE)
    .walks(anim::motley::WALK)
    .at(npc::MOTLEY);

/// Those who are always on the green.
static LOCALS: Group = Group::new(&[
    Character::new(anim::mayor::IDLE)
        .at(npc::MAYOR)
        .described_by(msg::village_folk::ABOUT_MAYOR)
        .on(Occasion::Interact, &talk_to_mayor),
    Character::new(anim::constable::IDLE)
        .walks(anim::constable::WALK)
        .at(npc::CONSTABLE)
        .described_by(msg::village_folk::ABOUT_CONSTABLE)
        .on(Occasion::Interact, &talk_to_constable),
    TWIN.at(npc::NIP).on(Occasion::Interact, &talk_to_nip),
    TWIN.at(npc::TUCK).on(Occasion::Interact, &talk_to_tuck),
]);

/// Those who come out for the opening and the finale.
static CROWD: Group = Group::new(&[
    village::GRAN.at(npc::GRAN),
    village::ODDMENT.at(npc::ODDMENT),
    village::DORMER.at(npc::DORMER),
    village::CRUMB.at(npc::CRUMB),
    village::ANGLER.at(npc::ANGLER),
    village::PROFESSOR.at(npc::PROFESSOR),
]);

/// He is as wide as his jar.
static PRISONER: Character = MOTLEY
    .size(44.0, 56.0)
    .on(Occasion::Interact, &talk_to_prisoner);

/// All who cheer and panic, and how each of them does it.
const REVELLERS: [Figure; 8] = [
    npc::ODDMENT.get(),
    npc::CRUMB.get(),
    npc::ANGLER.get(),
    npc::NIP.get(),
    npc::PROFESSOR.get(),
    npc::TUCK.get(),
    npc::MAYOR.get(),
    npc::GRAN.get(),
];
const CHEERS: [Animation; REVELLERS.len()] = [
    anim::oddment::CHEER,
    anim::crumb::CHEER,
    anim::angler::CHEER,
    anim::twin::CHEER,
    anim::professor::CHEER,
    anim::twin::CHEER,
    anim::mayor::CHEER,
    anim::gran::CHEER,
];

evt! {
    pub script main() {
        outdoors().await;
        describe_map(msg::village::ABOUT_GREEN);
        walk_exit(collider::EAST_EXIT, entry::EAST, to::woods_path::WEST);
        walk_exit(collider::WEST_EXIT, entry::WEST, to::village_lane::EAST);
        door_exit(collider::HOME_DOOR, model::HOME_DOOR, entry::HOME, to::village_home::DOOR);
        when(Contact::PressesAAt, collider::GREAT_LANTERN, inspect_plaque);
        add_entity(entity::SAVE_BLOCK, point::SAVE_BLOCK);
        add_entity(entity::SIGN, point::SIGNPOST, msg::village::LANE_SIGN);
        describe_entity(point::SAVE_BLOCK, msg::village::ABOUT_SAVE_BLOCK);
        describe_entity(point::SIGNPOST, msg::village::ABOUT_LANE_SIGN);
        add_npcs(&LOCALS);
        set_palette(npc::TUCK, palette::twin::TUCK);

        light_green(false).await;
        add_lamp(LAMPLIGHT, at(point::DOORSTEP), 150.0);
        add_lamp(LAMPLIGHT, at(point::JAR), 150.0);
        spawn turn_forever(model::SAILS, 14.secs());
        spawn turn_forever(model::RAYS, 40.secs());

        if game::STORY < Story::MotleyJoined {
            add_npc(&PRISONER);
        } else {
            show_model(model::JAR, false);
            rotate_model(model::BARRIER, BARRIER_RAISED, Axis::X);
            enable_collider(collider::BARRIER, false);
        }
        if entered_by(entry::START) {
            match game::STORY {
                Story::Opening => { spawn opening(); }
                Story::EmberFreed => { spawn finale(); }
                _ => {}
            }
        }
    }

    script turn_forever(model: Model, period: Ticks) {
        loop {
            lerp angle in 0.0..360.0 over period { rotate_model(model, angle, Axis::Z); }
        }
    }

    /// Floods the green with the Great Lantern's light, or leaves it to the moon.
    script light_green(is_lit: bool) {
        show_model(model::LIT, is_lit);
        show_model(model::DARK, !is_lit);
        if is_lit { shade_figures(LANTERN_LIGHT); } else { shade_figures(MOONLIGHT); }
    }

    script inspect_plaque() {
        inspect(msg::village::PLAQUE).await;
    }

    script talk_to_mayor(mayor: Figure) {
        speak(mayor, news(msg::village_folk::MAYOR));
    }

    script talk_to_nip(nip: Figure) {
        speak(nip, news(msg::village_folk::NIP));
    }

    script talk_to_tuck(tuck: Figure) {
        speak(tuck, news(msg::village_folk::TUCK));
    }

    script talk_to_prisoner(motley: Figure) {
        speak(motley, msg::village_folk::PRISONER);
    }

    script talk_to_constable(constable: Figure) {
        if game::STORY == Story::Trained {
            appeal().await;
        } else {
            speak(constable, news(msg::village_folk::CONSTABLE));
        }
    }
}

// What the scenes share.
evt! {
    /// Begins to move the camera to `boom` from `subject`.
    script look_at(subject: Place, boom: f32, time: Ticks) {
        frame_shot(at(subject));
        set_shot_boom(boom);
        pan_camera(time);
    }

    script gather_crowd() {
        add_npcs(&CROWD);
        place_figure(npc::CONSTABLE, at(point::BEAT));
        enable_npc_ai(npc::NIP, false);
        enable_npc_ai(npc::TUCK, false);
    }

    /// The crowd cheers, for as long as this script lasts.
    script cheer() {
        play_sound(sound::CHEER);
        for i in 0..REVELLERS.len() {
            child thread {
                let before = animation_of(REVELLERS[i]);
                finally { set_animation(REVELLERS[i], before); }
                set_animation(REVELLERS[i], CHEERS[i]);
                loop { wait(1.secs()); }
            }
            wait(3.ticks());
        }
        children.await;
    }

    /// The crowd jumps out of its skin, one after another.
    script startle(emote: Effect) {
        play_sound(sound::ALERT);
        for who in REVELLERS {
            show_emote(who, emote, 1.secs());
            spawn hop(who);
            wait(4.ticks());
        }
        wait(0.7.secs());
    }
}

// The opening: the lantern goes out, and a moth is blamed.
evt! {
    script opening() {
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

// The appeal: Pip gets Motley out of the jar.
evt! {
    script appeal() {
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

// The finale: Ember names her terms, and goes back to work.
evt! {
    script finale() {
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

        let ember = add_figure(anim::ember::IDLE, at(PLAYER));
        add_lamp(LAMPLIGHT, at(point::EMBER), 160.0);
        play_sound(sound::GLOW);
        jump_to(ember, at(point::EMBER), 30.0, 0.6.secs());
        startle(effect::emote::SURPRISE).await;
        name_terms(ember, glim, snuffer).await;
        relight(ember).await;
        ask_out(motley, ember).await;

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

    script name_terms(ember: Figure, glim: Figure, snuffer: Figure) {
        look_at(point::EMBER, 430.0, 1.secs()).await;
        speak_to(ember, npc::MAYOR, msg::village_scenes::TERMS);
        speak(npc::MAYOR, msg::village_scenes::WHO_COVERS);
        hop(glim).await;
        speak(glim, msg::village_scenes::GLIM_COVERS);
        speak_to(ember, snuffer, msg::village_scenes::TUCKING_IN);
        speak(snuffer, msg::village_scenes::SNUFFER_ACCEPTS);
        speak_to(ember, npc::MAYOR, msg::village_scenes::LAST_TERM);
        fade_out_music(Deck::Main, 1.secs());
        show_emote(npc::MAYOR, effect::emote::WORRY, 1.5.secs());
        wait(1.8.secs());
        speak(npc::MAYOR, msg::village_scenes::SHORTEST_SPEECH);
        speak_to(ember, PLAYER, msg::village_scenes::HOLD_THE_LADDER);
    }

    script relight(ember: Figure) {
        look_at(point::LANTERN, 380.0, 2.secs()).await;
        walk_at(PLAYER, at(point::LADDER), 60.0);
        turn_figure(PLAYER, 270.0);
        play_sound(sound::JUMP);
        jump_to(ember, at(point::RUNG), 24.0, 0.7.secs());
        play_sound(sound::JUMP);
        jump_to(ember, at(point::WICK), 24.0, 0.7.secs());
        show_shadow(ember, false);
        wait(0.8.secs());

        play_sound(sound::KINDLE);
        lerp size in 1.0..1.5 over 0.6.secs() ease QuadraticIn { scale_figure(ember, size, size); }
        fade_out(LANTERN_LIGHT, 0.15.secs());
        light_green(true).await;
        game::STORY = Story::Relit;
        set_animation(ember, anim::ember::CHEER);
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
        set_animation(ember, anim::ember::IDLE);
    }

    script ask_out(motley: Figure, ember: Figure) {
        look_at(point::LANTERN, 380.0, 1.5.secs()).await;
        play_sound(sound::WINGS);
        show_shadow(motley, false);
        walk_to(motley, at(point::PERCH), 1.5.secs());
        speak_to(motley, ember, msg::village_scenes::PROPOSAL);
        speak_to(ember, motley, msg::village_scenes::TUESDAY);
        play_sound(sound::HEART);
        show_emote(motley, effect::emote::LOVE, 3.secs());
        speak(motley, msg::village_scenes::SWOON);
        look_at(point::GREEN, 500.0, 1.secs()).await;
        set_animation(motley, anim::motley::HURT);
        jump_to(motley, at(point::FALLEN_MOTH), 20.0, 1.secs());
        play_sound(sound::LAND);
    }
}
