//! A dell of glowing mushrooms, where Glim joins. The briar beyond it parts only for her light.

use diorama::evt::Local;

use super::*;
use crate::scenes::{add_sign, close_in, describe_as, remark, wait_for_landing};
use crate::{Story, foes, game};

const DEPTHS: Rgb = Rgb(0x283068);
const MIST: Rgb = Rgb(0x384888);
/// How bright the dell is while the gloomers are in it, from 0 to 1.
const GLOOM: f32 = 0.55;
/// How near the light must come before the briar shrinks from it.
const BRIAR_SHYNESS: f32 = 120.0;

static GLIM: Character = Character::new(anim::glim::COWER)
    .walks(anim::glim::WALK)
    .at(npc::GLIM);

const GLOOMER: Character = foes::GLOOMER.ai(Ai::NONE);
const BULLIES: [Local<Here, Figure>; 2] = [npc::GLOOMER_1, npc::GLOOMER_2];
static GLOOMERS: Group = Group::new(&[GLOOMER.at(npc::GLOOMER_1), GLOOMER.at(npc::GLOOMER_2)])
    .fights(battle::woods::GLOOMERS);

evt! {
    pub script main() {
        set_sky(DEPTHS);
        set_background(image::WOODS_DEEP, 0);
        set_fog(MIST, 450.0, 2200.0);
        play_music(song::WOODS);
        play_ambience(sound::CRICKETS, 40, 2.secs());
        describe_map_with(describe);
        walk_exit(collider::WEST_EXIT, entry::WEST, to::woods_brook::EAST);
        walk_exit(collider::EAST_EXIT, entry::EAST, to::woods_gate::WEST);

        add_sign(point::SIGN, msg::woods_glade::SIGN, msg::woods_glade::ABOUT_SIGN).await;
        add_entity(entity::HEAL_BLOCK, point::HEAL_BLOCK);
        add_entity(entity::HIDDEN_BLOCK, point::HIDDEN_BLOCK, item::TOFFEE_APPLE, &game::FAIRY_RING);
        add_entity(entity::ITEM_BLOCK, point::HIGH_BLOCK, item::FIRECRACKER, &game::GLADE_FIRECRACKER);
        place_item(Item::COIN, at(point::COIN_1), &game::GLADE_COINS[0]);
        place_item(Item::COIN, at(point::COIN_2), &game::GLADE_COINS[1]);
        place_item(Item::COIN, at(point::COIN_3), &game::GLADE_COINS[2]);
        play_effect(effect::fireflies::SPORES, at(point::SCENE));

        if game::STORY == Story::MotleyJoined {
            // One who has lost this fight, and had no save, comes back to it without Glim.
            if is_partner_out(partner::GLIM) { bring_out_partner(partner::MOTLEY); }
            set_partner_rank(partner::GLIM, 0);
            light_dell(GLOOM).await;
            add_npc(&GLIM);
            add_npcs(&GLOOMERS);
            when_above(collider::DELL, rescue_glim);
        }
        if game::BRIAR_PARTED {
            enable_collider(collider::BRIAR, false);
            shrink_briar(1.0).await;
        } else {
            when(Contact::Pushes, collider::BRIAR, meet_thorns);
            spawn part_briar_for_light();
        }
    }

    script describe() {
        describe_as(msg::woods_glade::MOTLEYS_VIEW, msg::woods_glade::GLIMS_VIEW).await;
    }

    script light_dell(brightness: f32) {
        tint_model(model::MUSHROOMS, twilight(brightness));
        tint_model(model::GROUND, twilight(0.6 + 0.4 * brightness));
    }

    script rescue_glim() {
        unbind_trigger();
        lock_input();
        wait_for_landing().await;
        overhear().await;
        take_heart().await;
        join().await;
        fight_npc(npc::GLOOMER_1);
        game::STORY = Story::GlimJoined;
        play_music(song::WOODS);
        take_stock().await;
    }

    script overhear() {
        fade_out_music(Deck::Main, 1.5.secs());
        close_in(point::SCENE, 440.0).await;
        wait_for_camera(1.0);
        speak(npc::GLOOMER_1, msg::woods_glade::TAUNT);
        speak_with(npc::GLIM, anim::glim::COWER, anim::glim::COWER, msg::woods_glade::SOCK);
        walk_at(PLAYER, at(point::STAND), 140.0);
        speak(PARTNER, msg::woods_glade::UNHAND);
        play_sound(sound::SQUEAK);
        jump_to(npc::GLIM, at(point::SPOTLIGHT), 30.0, 0.4.secs());
    }

    script take_heart() {
        close_in(point::SPOTLIGHT, 330.0).await;
        set_animation(npc::GLIM, anim::glim::IDLE);
        speak_to(npc::GLIM, PLAYER, msg::woods_glade::INTRODUCTION);
        speak(PARTNER, msg::woods_glade::THEN_GLOW);
        play_music(song::LULLABY);
        speak(npc::GLIM, msg::woods_glade::NIGHT_LIGHT);
        if choose(msg::woods_glade::ANSWER) == 0 {
            continue_speech(msg::woods_glade::CAME_ANYWAY);
        } else {
            continue_speech(msg::woods_glade::FIBBER);
        }
        show_emote(npc::GLIM, effect::emote::SILENCE, 1.secs());
        wait(1.2.secs());
        speak(npc::GLIM, msg::woods_glade::RESOLVE);

        close_in(point::SCENE, 520.0).await;
        set_animation(npc::GLIM, anim::glim::GLOW);
        play_sound(sound::GLOW);
        play_effect(effect::sparkles::HEAL, at(npc::GLIM));
        lerp brightness in GLOOM..1.0 over 0.8.secs() { light_dell(brightness).await; }
        play_sound(sound::FLASH);
        for bully in BULLIES {
            set_palette(bully, palette::gloomer::SHOWN);
            show_emote(bully, effect::emote::SURPRISE, 1.secs());
        }
        wait(1.secs());
        speak(npc::GLOOMER_1, msg::woods_glade::SEEN);
        show_emote(PARTNER, effect::emote::LOVE, 1.5.secs());
        speak(PARTNER, msg::woods_glade::SPOKEN_FOR);
    }

    /// Glim the NPC gives way to Glim the partner, on the same spot.
    script join() {
        play_effect(effect::smoke::POOF, at(PARTNER));
        play_sound(sound::WINGS);
        set_partner(partner::GLIM);
        while !is_npc_here(PARTNER) { wait(1.ticks()); }
        hold_partner(true);
        place_figure(PARTNER, at(npc::GLIM));
        remove_figure(npc::GLIM);
        set_animation(PARTNER, anim::glim::CHEER);
        set_player_action(Action::Cheer);
        play_jingle(song::JOINED);
        show_message(msg::woods_glade::JOINED);
        set_player_action(Action::Idle);
        set_animation(PARTNER, anim::glim::IDLE);
        speak_to(PARTNER, npc::GLOOMER_1, msg::woods_glade::BATTLE_CRY);
    }

    script take_stock() {
        close_in(point::STAND, 400.0).await;
        wait_for_camera(1.0);
        speak_to(PARTNER, PLAYER, msg::woods_glade::DID_IT);
        play_effect(effect::smoke::POOF, at(point::WINGS));
        play_sound(sound::WINGS);
        let motley = add_figure(anim::motley::IDLE, at(point::WINGS));
        speak_to(motley, PLAYER, msg::woods_glade::BILLING);
        play_effect(effect::smoke::POOF, at(motley));
        remove_figure(motley);
        reset_camera(0.7.secs());
    }

    script meet_thorns() {
        unbind_trigger();
        lock_input();
        play_sound_at(sound::RUSTLE, at(point::BRIAR));
        remark(msg::woods_glade::MOTLEY_ON_BRIAR, msg::woods_glade::GLIM_ON_BRIAR).await;
    }

    script part_briar_for_light() {
        while !is_shining() || distance(at(PLAYER), at(point::BRIAR)) > BRIAR_SHYNESS {
            wait(1.ticks());
        }
        game::BRIAR_PARTED = true;
        enable_collider(collider::BRIAR, false);
        play_sound_at(sound::RUSTLE, at(point::BRIAR));
        lerp share in 0.0..1.0 over 0.4.secs() ease CosInOut { shrink_briar(share).await; }
        play_sound(sound::PUZZLE_SOLVED);
    }

    /// Each half draws back toward its own root, by `share` of the way.
    script shrink_briar(share: f32) {
        let size = 1.0 - 0.65 * share;
        scale_model(model::BRIAR_BACK, size, size, size * size);
        scale_model(model::BRIAR_FRONT, size, size, size * size);
    }
}

/// A tint that turns blue as it darkens.
#[native]
fn twilight(_world: &World, brightness: f32) -> Rgb {
    let level = |share: f32| (share * 255.0) as u32;
    Rgb(level(brightness) * 0x01_0100 + level(0.4 + 0.6 * brightness))
}
