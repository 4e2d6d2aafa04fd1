//! The front of the Wickworks, where two guards mind the door and the footprints end.

use super::*;
use crate::scenes::{add_sign, close_in, describe_as, remark, wait_for_landing};
use crate::woods::moonlight;
use crate::{Story, foes, game};

static GUARDS: Group = Group::new(&[
    foes::WAXBACK.ai(Ai::NONE).at(npc::SERGEANT),
    foes::CONKER.ai(Ai::NONE).at(npc::PRIVATE),
])
.fights(battle::woods::GATE_GUARDS)
.defeat_sets(game::GUARDS_BEATEN.flag());

evt! {
    pub script main() {
        moonlight().await;
        describe_map_with(describe);
        walk_exit(collider::WEST_EXIT, entry::WEST, to::woods_glade::EAST);
        set_door_sounds(sound::GATE, Sound::DOOR_SHUT);
        double_door_exit(collider::DOOR, model::LEFT_DOOR, model::RIGHT_DOOR, entry::DOOR, to::works_hall::FRONT);

        add_entity(entity::SAVE_BLOCK, point::SAVE_BLOCK);
        add_entity(entity::HEAL_BLOCK, point::HEAL_BLOCK);
        add_sign(point::SIGN, msg::woods_gate::SIGN, msg::woods_gate::ABOUT_SIGN).await;
        place_item(item::NETTLE_TEA, at(point::TEA_BREAK), &game::GUARDS_TEA);
        play_effect(effect::smoke::CHIMNEY, at(point::CHIMNEY_1));
        play_effect(effect::smoke::CHIMNEY, at(point::CHIMNEY_2));

        if game::STORY == Story::GlimJoined && !game::GUARDS_BEATEN {
            add_npcs(&GUARDS);
            when_above(collider::GATEWAY, challenge);
        }
    }

    script describe() {
        describe_as(msg::woods_gate::MOTLEYS_VIEW, msg::woods_gate::GLIMS_VIEW).await;
    }

    script challenge() {
        unbind_trigger();
        lock_input();
        wait_for_landing().await;
        close_in(point::FRONT, 620.0).await;
        walk_at(PLAYER, at(point::PARLEY), 110.0);
        wait(0.4.secs());
        speak(npc::SERGEANT, msg::woods_gate::HALT);
        speak(npc::PRIVATE, msg::woods_gate::BLURT);
        show_emote(npc::SERGEANT, effect::emote::ANGER, 1.secs());
        speak_to(npc::SERGEANT, npc::PRIVATE, msg::woods_gate::REBUKE);
        speak_to(npc::SERGEANT, PLAYER, msg::woods_gate::CHARGE);
        fight_npc(npc::SERGEANT);
        study_doormat().await;
    }

    /// The first hint that the flame left of her own accord.
    script study_doormat() {
        frame_shot(at(point::DOORSTEP));
        set_shot_boom(340.0);
        set_shot_pitch(24.0, -2.0);
        pan_camera(1.secs());
        walk_at(PLAYER, at(point::DOORSTEP), 70.0);
        wait_for_camera(1.0);
        show_emote(PLAYER, effect::emote::QUESTION, 1.secs());
        wait(1.secs());
        remark(msg::woods_gate::MOTLEY_ON_MAT, msg::woods_gate::GLIM_ON_MAT).await;
        reset_camera(0.7.secs());
    }
}
