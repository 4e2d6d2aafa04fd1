//! A moonlit path from the village, which climbs to the Old Oak.

use super::*;
use crate::scenes::{add_sign, describe_as};
use crate::woods::moonlight;
use crate::{Story, foes, game};

static SOOTLINGS: Group = Group::new(&[
    foes::SOOTLING
        .at(npc::SOOTLING_1)
        .within(territory::CLEARING),
    foes::SOOTLING
        .at(npc::SOOTLING_2)
        .within(territory::CLEARING),
])
.fights(battle::woods::SOOTLINGS)
.stays_defeated();

static CONKERS: Group = Group::new(&[foes::CONKER.at(npc::CONKER).within(territory::OAK_SHADE)])
    .fights(battle::woods::CONKERS)
    .stays_defeated();

variables! {
    map {
        /// The glint in the Old Oak's hollow, which gives its secret away.
        GLINT: Playing,
        OAK_HAS_COUGHED: bool,
    }
}

evt! {
    pub script main() {
        moonlight().await;
        describe_map_with(describe);
        walk_exit(collider::WEST_EXIT, entry::WEST, to::village_green::EAST);
        walk_exit(collider::EAST_EXIT, entry::EAST, to::woods_brook::WEST);

        add_npcs(&SOOTLINGS);
        add_npcs(&CONKERS);
        add_sign(point::SIGN, msg::woods_path::SIGN, msg::woods_path::ABOUT_SIGN).await;
        add_sign(point::OAK_SIGN, msg::woods_path::OAK_SIGN, msg::woods_path::ABOUT_OAK_SIGN).await;
        add_entity(entity::ITEM_BLOCK, point::BUN_BLOCK, item::BUN, &game::PATH_BUN);
        add_entity(entity::COIN_BLOCK, point::COIN_BLOCK, 5, &game::PATH_COIN_BLOCK);
        place_item(Item::COIN, at(point::COIN_1), &game::PATH_COINS[0]);
        place_item(Item::COIN, at(point::COIN_2), &game::PATH_COINS[1]);
        place_item(Item::COIN, at(point::COIN_3), &game::PATH_COINS[2]);

        when(Contact::Hammers, collider::OLD_OAK, shake_oak);
        when(Contact::PressesAAt, collider::OLD_OAK, listen_to_oak);
        if !game::OAK_BADGE {
            map::GLINT = play_effect(effect::sparkles::GLITTER, at(point::OAK_HOLLOW));
            scale_effect(map::GLINT, 0.6);
        }
        if game::STORY == Story::MotleyJoined && !game::TRAIL_FOUND { spawn find_trail(); }
    }

    script describe() {
        describe_as(msg::woods_path::MOTLEYS_VIEW, msg::woods_path::GLIMS_VIEW).await;
    }

    script find_trail() {
        while !has_pad() { wait(1.ticks()); }
        lock_input();
        freeze_time(Freeze::Partial);
        show_emote(PARTNER, effect::emote::SURPRISE, 0.6.secs());
        play_sound(Sound::ALERT);
        wait(0.6.secs());
        speak_to(PARTNER, PLAYER, msg::woods_path::TRAIL);
        game::TRAIL_FOUND = true;
    }

    script has_badge_in_throat() -> bool {
        return !game::OAK_BADGE && !map::OAK_HAS_COUGHED;
    }

    script listen_to_oak() {
        freeze_time(Freeze::Partial);
        play_sound_at(sound::SNORE, at(point::OAK_HOLLOW));
        if has_badge_in_throat().await {
            show_message(msg::woods_path::OAK_RATTLES);
        } else {
            show_message(msg::woods_path::OAK_SLEEPS);
        }
    }

    script shake_oak() {
        play_sound_at(sound::RUSTLE, at(point::OAK_HOLLOW));
        lerp sway in 3.0..0.0 over 0.6.secs() ease FastOvershoot {
            rotate_model(model::OAK_LEAVES, sway, Axis::Z);
        }
        if has_badge_in_throat().await {
            map::OAK_HAS_COUGHED = true;
            dismiss_effect(map::GLINT);
            play_sound(sound::PUZZLE_SOLVED);
            play_effect(effect::smoke::POOF, at(point::OAK_HOLLOW));
            drop_item(item::HOBNAILS, at(point::OAK_PRIZE), &game::OAK_BADGE);
        }
    }
}
