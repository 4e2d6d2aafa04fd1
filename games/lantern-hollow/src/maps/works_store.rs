//! The store. Two blocks on two plates raise a gate, and the switch behind it starts the machinery.

use super::*;
use crate::foes::{SOOTLING, WAXBACK};
use crate::scenes::{add_sign, describe_as, remark};
use crate::works::{enter_works, snuffer_calls, turn_gear};
use crate::{game, item};

const LAMP_LIT: Rgb = Rgb(0xFFD040);
const LAMP_OUT: Rgb = Rgb(0x686080);
/// How far the gate rises.
const GATE_HEIGHT: f32 = 46.0;

static STOREKEEPERS: Group = Group::new(&[
    WAXBACK.at(npc::KEEPER_1).within(territory::KEEPERS),
    SOOTLING.at(npc::KEEPER_2).within(territory::KEEPERS),
])
.fights(battle::works::STOREKEEPERS)
.stays_defeated();

variables! {
    map {
        /// How many plates have a block on them.
        PLATES_DOWN: i32,
    }
}

evt! {
    pub script main() {
        enter_works().await;
        describe_map_with(hint);
        double_door_exit(collider::HALL_DOOR, model::HALL_LEFT, model::HALL_RIGHT, entry::HALL, to::works_hall::STORE);
        add_sign(point::INSTRUCTIONS, msg::works::INSTRUCTIONS, msg::works::ABOUT_INSTRUCTIONS).await;
        add_sign(point::NOTHING, msg::works::NOTHING, msg::works::ABOUT_NOTHING).await;
        add_npcs(&STOREKEEPERS);
        set_out_blocks().await;

        add_entity(entity::SWITCH, point::SWITCH, &game::MACHINERY_RUNS);
        if game::MACHINERY_RUNS {
            run_engine().await;
        } else {
            when_set(&game::MACHINERY_RUNS, start_engine);
        }
        if game::FOUND_THUMPER {
            remove_plug().await;
        } else {
            when(Contact::Hammers, collider::WAX_PLUG, break_plug);
        }
    }

    script set_out_blocks() {
        let floor = add_push_grid(territory::FLOOR, image::WAX_BLOCK);
        tint_model(model::LEFT_LAMP, LAMP_OUT);
        tint_model(model::RIGHT_LAMP, LAMP_OUT);
        if game::STORE_GATE_OPEN {
            set_push_cell(floor, at(point::LEFT_PLATE), Occupant::Block);
            set_push_cell(floor, at(point::RIGHT_PLATE), Occupant::Block);
            tint_model(model::LEFT_LAMP, LAMP_LIT);
            tint_model(model::RIGHT_LAMP, LAMP_LIT);
            move_model(model::GATE, 0.0, GATE_HEIGHT, 0.0);
            enable_collider(collider::GATE, false);
            return;
        }
        set_push_cell(floor, at(point::LEFT_BLOCK), Occupant::Block);
        set_push_cell(floor, at(point::RIGHT_BLOCK), Occupant::Block);
        spawn weigh(floor, point::LEFT_PLATE, model::LEFT_LAMP);
        spawn weigh(floor, point::RIGHT_PLATE, model::RIGHT_LAMP);
    }

    /// Lights `lamp` while a block rests on `plate`, until the gate is open.
    script weigh(floor: PushGrid, plate: Place, lamp: Model) {
        loop {
            while is_pushing() || push_cell(floor, at(plate)) != Occupant::Block { wait(1.ticks()); }
            play_sound_at(Sound::SWITCH, at(plate));
            play_effect(effect::sparkles::BURST, at(plate));
            tint_model(lamp, LAMP_LIT);
            map::PLATES_DOWN += 1;
            if map::PLATES_DOWN == 2 { break; }

            while push_cell(floor, at(plate)) == Occupant::Block { wait(1.ticks()); }
            if game::STORE_GATE_OPEN { return; }
            play_sound_at(Sound::CANCEL, at(plate));
            tint_model(lamp, LAMP_OUT);
            map::PLATES_DOWN -= 1;
        }
        raise_gate().await;
    }

    script raise_gate() {
        lock_input();
        freeze_time(Freeze::Partial);
        game::STORE_GATE_OPEN = true;
        pan_camera_to(at(point::GATE), 0.7.secs());
        play_sound(sound::GATE);
        lerp height in 0.0..GATE_HEIGHT over 0.9.secs() ease QuadraticIn {
            move_model(model::GATE, 0.0, height, 0.0);
        }
        enable_collider(collider::GATE, false);
        shake_camera(0.3.secs(), 2.0);
        play_sound(sound::PUZZLE_SOLVED);
        wait(0.6.secs());
        reset_camera(0.6.secs());
    }

    script start_engine() {
        unbind_trigger();
        lock_input();
        freeze_time(Freeze::Partial);
        wait_for_player();
        pan_camera_to(at(point::ENGINE), 0.8.secs());
        play_sound(sound::GATE);
        rumble(0.6.secs());
        shake_camera(0.9.secs(), 3.0);
        run_engine().await;
        wait(1.2.secs());
        snuffer_calls(model::TUBE, msg::works::TUBE_STORE).await;
        reset_camera(0.6.secs());
        remark(msg::works::MOTLEY_TO_VATS, msg::works::GLIM_TO_VATS).await;
    }

    script run_engine() {
        loop_sound_at(sound::MACHINERY, at(point::ENGINE));
        play_effect(effect::smoke::STEAM, at(point::STEAM));
        spawn turn_gear(model::FLYWHEEL, 1.0);
        spawn turn_gear(model::PINION, -2.0);
    }

    script break_plug() {
        play_sound_at(Sound::BREAK, at(point::SECRET));
        play_effect(effect::smoke::POOF, at_collider(collider::WAX_PLUG));
        remove_plug().await;
        place_item(item::THUMPER, at(point::SECRET), &game::FOUND_THUMPER);
        shake_camera(0.3.secs(), 2.0);
        play_sound(sound::PUZZLE_SOLVED);
    }

    script remove_plug() {
        show_model(model::WAX_PLUG, false);
        enable_collider(collider::WAX_PLUG, false);
    }

    script hint() {
        if game::MACHINERY_RUNS {
            describe_as(msg::works::MOTLEY_STORE, msg::works::GLIM_STORE).await;
        } else if game::STORE_GATE_OPEN {
            describe_as(msg::works::MOTLEY_SWITCH, msg::works::GLIM_SWITCH).await;
        } else {
            describe_as(msg::works::MOTLEY_BLOCKS, msg::works::GLIM_BLOCKS).await;
        }
    }
}
