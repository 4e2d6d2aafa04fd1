//! A brook below a waterfall. Its bridge has burnt through, so Motley must fly Pip across.

use super::*;
use crate::scenes::{add_sign, close_in, describe_as, remark, wait_for_landing};
use crate::woods::moonlight;
use crate::{Story, foes, game};

static FLITTERMICE: Group = Group::new(&[foes::FLITTERMOUSE
    .at(npc::FLITTERMOUSE)
    .within(territory::WEST_BANK)])
.fights(battle::woods::FLITTERMICE)
.stays_defeated();

static WAXBACKS: Group = Group::new(&[foes::WAXBACK.at(npc::WAXBACK).within(territory::EAST_BANK)])
    .fights(battle::woods::WAXBACKS)
    .stays_defeated();

evt! {
    pub script main() {
        moonlight().await;
        describe_map_with(describe);
        walk_exit(collider::WEST_EXIT, entry::WEST, to::woods_path::EAST);
        walk_exit(collider::EAST_EXIT, entry::EAST, to::woods_glade::WEST);

        add_npcs(&FLITTERMICE);
        add_npcs(&WAXBACKS);
        add_sign(point::SIGN, msg::woods_brook::SIGN, msg::woods_brook::ABOUT_SIGN).await;
        add_entity(entity::CHEST, point::CHEST, item::BIG_HEART, &game::ISLAND_CHEST);
        add_entity(entity::ITEM_BLOCK, point::HONEY_BLOCK, item::HONEY_DROP, &game::BROOK_HONEY);
        place_item(Item::COIN, at(point::COIN_1), &game::BROOK_COINS[0]);
        place_item(Item::COIN, at(point::COIN_2), &game::BROOK_COINS[1]);
        place_item(Item::COIN, at(point::COIN_3), &game::BROOK_COINS[2]);

        loop_sound_at(sound::STREAM, at(point::ISLAND));
        play_effect(effect::smoke::STEAM, at(point::SMOULDER));
        play_effect(effect::FIREFLIES, at(point::GAP));
        spawn churn();
        when(Contact::StandsOn, collider::WATER, fall_in);
        if game::STORY == Story::MotleyJoined && !game::FLIGHT_OFFERED {
            when_above(collider::BANK, offer_flight);
        }
    }

    script describe() {
        describe_as(msg::woods_brook::MOTLEYS_VIEW, msg::woods_brook::GLIMS_VIEW).await;
    }

    script churn() {
        loop {
            lerp swell in 0.8..1.15 over 0.3.secs() ease SinOut { scale_model(model::FOAM, 1.0, swell, 1.0); }
            lerp swell in 1.15..0.8 over 0.4.secs() ease CosIn { scale_model(model::FOAM, 1.0, swell, 1.0); }
        }
    }

    script offer_flight() {
        unbind_trigger();
        lock_input();
        freeze_time(Freeze::Partial);
        wait_for_landing().await;
        close_in(point::GAP, 460.0).await;
        walk_at(PLAYER, at(point::BRIDGEHEAD), 110.0);
        walk_at(PLAYER, at(point::WEST_BANK), 70.0);
        show_emote(PLAYER, effect::emote::SURPRISE, 0.7.secs());
        play_sound(Sound::ALERT);
        wait(0.7.secs());
        speak(PARTNER, msg::woods_brook::BURNT_BRIDGE);
        show_emote(PLAYER, effect::emote::QUESTION, 0.7.secs());
        wait(0.7.secs());
        speak(PARTNER, msg::woods_brook::OFFER);
        game::FLIGHT_OFFERED = true;
        reset_camera(0.5.secs());
    }

    /// The partner's advice comes once a visit, when Pip is back on dry land.
    script fall_in() {
        unbind_trigger();
        wait_for_landing().await;
        lock_input();
        freeze_time(Freeze::Partial);
        remark(msg::woods_brook::MOTLEYS_ADVICE, msg::woods_brook::GLIMS_ADVICE).await;
    }
}
