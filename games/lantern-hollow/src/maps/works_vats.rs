//! The vats. A ferry crosses the hot wax, a spring reaches the pier, and Motley the gantry and its key.

use super::*;
use crate::foes::{CONKER, DRIP};
use crate::scenes::{add_sign, describe_as, remark};
use crate::works::{enter_works, snuffer_calls, turn_gear};
use crate::{game, item};

/// How high the spring throws the player: a little over the pier.
const BOUNCE: f32 = 120.0;

static CREW: Group = Group::new(&[
    DRIP.at(npc::CREW_1)
        .within(territory::CREW)
        .watches(territory::EAST_BANK),
    CONKER
        .at(npc::CREW_2)
        .within(territory::CREW)
        .watches(territory::EAST_BANK),
])
.fights(battle::works::VAT_CREW)
.stays_defeated();

evt! {
    pub script main() {
        enter_works().await;
        describe_map_with(hint);
        double_door_exit(collider::HALL_DOOR, model::HALL_LEFT, model::HALL_RIGHT, entry::HALL, to::works_hall::VATS);
        add_sign(point::WARNING, msg::works::WARNING, msg::works::ABOUT_WARNING).await;
        add_entity(entity::ITEM_BLOCK, point::HONEY, item::HONEY_DROP, &game::FOUND_VAT_HONEY);
        add_entity(entity::SPRING, point::SPRING, BOUNCE);
        describe_entity(point::SPRING, msg::works::ABOUT_SPRING);
        add_entity(entity::CHEST, point::CHEST, item::BRASS_KEY, &game::FOUND_BRASS_KEY);
        if !game::FOUND_BRASS_KEY { when_set(&game::FOUND_BRASS_KEY, key_taken); }
        add_npcs(&CREW);

        loop_sound_at(sound::BUBBLING, at(point::VAT));
        play_effect(effect::smoke::STEAM, at(point::VAT));
        scroll_model(model::HOT_WAX, 0.0, 0.12);
        scroll_model(model::POURS, 0.0, 0.8);
        if game::MACHINERY_RUNS {
            play_ambience(sound::MACHINERY, 45, 1.secs());
            spawn turn_gear(model::BIG_GEAR, 0.6);
            spawn turn_gear(model::SMALL_GEAR, -0.9);
            spawn turn_gear(model::LOW_GEAR, 0.8);
            spawn run_ferry();
        }
    }

    script run_ferry() {
        let span = distance(at(point::FERRY_WEST), at(point::FERRY_EAST));
        loop {
            sail(0.0, span).await;
            sail(span, 0.0).await;
        }
    }

    /// Waits for passengers, and crosses.
    script sail(from: f32, to: f32) {
        wait(1.5.secs());
        lerp x in from..to over 2.5.secs() ease CosInOut { move_model(model::FERRY, x, 0.0, 0.0); }
        play_sound_at(Sound::BLOCK_HIT, at_model(model::FERRY));
    }

    script key_taken() {
        unbind_trigger();
        while !has_item(item::BRASS_KEY) || !has_pad() { wait(1.ticks()); }
        lock_input();
        freeze_time(Freeze::Partial);
        snuffer_calls(model::TUBE, msg::works::TUBE_VATS).await;
        remark(msg::works::MOTLEY_KEY, msg::works::GLIM_KEY).await;
    }

    script hint() {
        let (_, height, _) = at(PLAYER);
        let (_, pier, _) = at(point::PIER);
        if game::FOUND_BRASS_KEY {
            describe_as(msg::works::MOTLEY_TO_CELLAR, msg::works::GLIM_TO_CELLAR).await;
        } else if !game::MACHINERY_RUNS {
            describe_as(msg::works::MOTLEY_NO_FERRY, msg::works::GLIM_NO_FERRY).await;
        } else if height < pier / 2.0 {
            describe_as(msg::works::MOTLEY_FERRY, msg::works::GLIM_FERRY).await;
        } else {
            describe_as(msg::works::MOTLEY_GAP, msg::works::GLIM_GAP).await;
        }
    }
}
