//! The hall of the Wickworks. The store starts the vats, and the vats have the key to the cellar.

use super::*;
use crate::foes::DRIP;
use crate::scenes::{add_sign, describe_as, remark};
use crate::works::{enter_works, snuffer_calls, turn_gear};
use crate::{Story, game, item};

static DRIPS: Group = Group::new(&[
    DRIP.at(npc::DRIP_1).within(territory::DRIPS),
    DRIP.at(npc::DRIP_2).within(territory::DRIPS),
])
.fights(battle::works::DRIPS)
.stays_defeated();

evt! {
    pub script main() {
        enter_works().await;
        describe_map_with(hint);
        double_door_exit(collider::FRONT_DOOR, model::FRONT_LEFT, model::FRONT_RIGHT, entry::FRONT, to::woods_gate::DOOR);
        double_door_exit(collider::STORE_DOOR, model::STORE_LEFT, model::STORE_RIGHT, entry::STORE, to::works_store::HALL);
        double_door_exit(collider::VATS_DOOR, model::VATS_LEFT, model::VATS_RIGHT, entry::VATS, to::works_vats::HALL);
        add_entity(entity::PADLOCK, point::PADLOCK, item::BRASS_KEY, &game::CELLAR_UNLOCKED);
        describe_entity(point::PADLOCK, msg::works::ABOUT_PADLOCK);
        if game::CELLAR_UNLOCKED {
            open_cellar().await;
        } else {
            thread {
                while !game::CELLAR_UNLOCKED { wait(1.ticks()); }
                play_sound(sound::PUZZLE_SOLVED);
                open_cellar().await;
            }
        }

        add_entity(entity::SAVE_BLOCK, point::SAVE_BLOCK);
        add_sign(point::RULES, msg::works::RULES, msg::works::ABOUT_RULES).await;
        add_sign(point::SAFETY, msg::works::SAFETY, msg::works::ABOUT_SAFETY).await;
        add_npcs(&DRIPS);

        if game::MACHINERY_RUNS {
            play_ambience(sound::MACHINERY, 25, 1.secs());
            spawn turn_gear(model::BIG_GEAR, 0.5);
            spawn turn_gear(model::SMALL_GEAR, -0.7);
            spawn turn_gear(model::TOP_GEAR, 0.7);
            spawn turn_gear(model::MINUTE_HAND, -1.2);
            spawn turn_gear(model::HOUR_HAND, -0.1);
        }
        if game::STORY == Story::GlimJoined && !game::SNUFFER_GREETED { spawn greeting(); }
    }

    script open_cellar() {
        double_door_exit(collider::CELLAR_DOOR, model::CELLAR_LEFT, model::CELLAR_RIGHT, entry::CELLAR, to::works_cellar::HALL);
    }

    script greeting() {
        lock_input();
        freeze_time(Freeze::Partial);
        walk_to(PLAYER, at(point::LISTENER), 0.7.secs());
        snuffer_calls(model::TUBE, msg::works::TUBE_HALL).await;
        pan_camera_to(at(point::PADLOCK), 1.2.secs());
        wait(0.8.secs());
        reset_camera(1.secs());
        remark(msg::works::MOTLEY_GREETED, msg::works::GLIM_GREETED).await;
        game::SNUFFER_GREETED = true;
    }

    script hint() {
        if game::FOUND_BRASS_KEY {
            describe_as(msg::works::MOTLEY_TO_CELLAR, msg::works::GLIM_TO_CELLAR).await;
        } else if game::MACHINERY_RUNS {
            describe_as(msg::works::MOTLEY_TO_VATS, msg::works::GLIM_TO_VATS).await;
        } else {
            describe_as(msg::works::MOTLEY_TO_STORE, msg::works::GLIM_TO_STORE).await;
        }
    }
}
