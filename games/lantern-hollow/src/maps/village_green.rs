//! The village green on Lantern Night, where the story begins and ends.
//!
//! The set is there twice, with different light baked in: as the group `LIT`, and as `DARK`.

#[path = "village_green/appeal.rs"]
mod appeal;
#[path = "village_green/crowd.rs"]
mod crowd;
#[path = "village_green/finale.rs"]
mod finale;
#[path = "village_green/opening.rs"]
mod opening;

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

/// He is as wide as his jar.
static PRISONER: Character = MOTLEY
    .size(44.0, 56.0)
    .on(Occasion::Interact, &talk_to_prisoner);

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
                Story::Opening => { spawn opening::play(); }
                Story::CandelaFreed => { spawn finale::play(); }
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

    /// Begins to move the camera to `boom` from `subject`.
    script look_at(subject: Place, boom: f32, time: Ticks) {
        frame_shot(at(subject));
        set_shot_boom(boom);
        pan_camera(time);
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
            appeal::play().await;
        } else {
            speak(constable, news(msg::village_folk::CONSTABLE));
        }
    }
}
