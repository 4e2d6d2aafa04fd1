//! The flooded cellar. Its bridge is there only in Glim's light, and beyond it lies Candela's letter.

use super::*;
use crate::foes::GLOOMER;
use crate::scenes::{add_sign, close_in, describe_as, wait_for_landing};
use crate::works::{enter_works, gather_friends, part_friends};
use crate::{Story, game, item};

/// The light on the walls and on the figures, without Glim's.
const GLOOM: Rgb = Rgb(0x7870B0);
const FIGURES_IN_GLOOM: Rgb = Rgb(0xA8A8D8);
const CANDLELIGHT: Rgb = Rgb(0xFFC070);
/// How many ticks the light takes to spread.
const DAWN: i32 = 12;

static GLOOMERS: Group = Group::new(&[
    GLOOMER.at(npc::GLOOMER_1).within(territory::GLOOMERS),
    GLOOMER.at(npc::GLOOMER_2).within(territory::GLOOMERS),
])
.fights(battle::works::CELLAR_GLOOM)
.stays_defeated();

/// The colour that is a `share` of the way from [`GLOOM`] to white.
#[native]
fn brightened(_: &World, share: f32) -> Rgb {
    let [_, red, green, blue] = GLOOM
        .0
        .to_be_bytes()
        .map(|it| it + (f32::from(255 - it) * share) as u8);
    Rgb(u32::from_be_bytes([0, red, green, blue]))
}

evt! {
    pub script main() {
        enter_works().await;
        set_acoustics(3, 0);
        describe_map_with(hint);
        double_door_exit(collider::HALL_DOOR, model::HALL_LEFT, model::HALL_RIGHT, entry::HALL, to::works_hall::CELLAR);
        double_door_exit(collider::STAIR_DOOR, model::STAIR_LEFT, model::STAIR_RIGHT, entry::STAIR, to::works_stair::CELLAR);
        add_sign(point::BRIDGE_NOTICE, msg::works::BRIDGE, msg::works::ABOUT_BRIDGE).await;
        add_entity(entity::CHEST, point::SECRET, item::LUCKY_MATCH, &game::FOUND_LUCKY_MATCH);
        add_npcs(&GLOOMERS);

        shade_figures(FIGURES_IN_GLOOM);
        add_lamp(CANDLELIGHT, at(point::LETTER), 170.0);
        scroll_model(model::WATER, 0.05, 0.0);
        spawn follow_light();
        if game::STORY == Story::GlimJoined {
            when_above(collider::LETTER, read_letter);
        } else {
            show_model(model::LETTER, false);
        }
    }

    /// Keeps the room and the bridge in step with Glim.
    script follow_light() {
        let mut light = 0;
        loop {
            if is_shining() {
                if light < DAWN { light += 1; }
                move_model(model::GLIM_LIGHT, at(PARTNER));
            } else if light > 0 {
                light -= 1;
            }
            let share = light as f32 / DAWN as f32;
            tint_model(model::CELLAR, brightened(share));
            set_model_opacity(model::GLIM_LIGHT, share);
            // A trace of the bridge stays, as a clue.
            set_model_opacity(model::BRIDGE, 0.08 + 0.92 * share);
            set_model_opacity(model::STEPPING_STONES, share);
            enable_collider(collider::BRIDGE, light > 0);
            wait(1.ticks());
        }
    }

    script read_letter() {
        unbind_trigger();
        lock_input();
        freeze_time(Freeze::Partial);
        wait_for_landing().await;
        hold_partner(true);
        fade_out_music(Deck::Main, 2.secs());
        show_emote(PLAYER, effect::emote::QUESTION, 0.8.secs());
        close_in(point::READER, 380.0).await;
        wait(0.8.secs());
        walk_at(PLAYER, at(point::READER), 90.0);
        turn_figure(PLAYER, yaw_at(point::READER));
        let (motley, glim) = gather_friends(point::LEFT_FRIEND, point::RIGHT_FRIEND).await;
        speak(motley, msg::works_story::RANSOM_NOTE);

        play_sound(sound::PAPER);
        show_model(model::LETTER, false);
        wait(0.4.secs());
        show_message(msg::works_story::LETTER);
        play_music(song::LULLABY);
        show_message(msg::works_story::LETTER_ENDS);
        play_sound(sound::PAPER);
        face_figure(PLAYER, motley);
        show_emote(PLAYER, effect::emote::SILENCE, 1.5.secs());
        wait(1.6.secs());
        speak(motley, msg::works_story::NOT_STOLEN);
        face_figure(PLAYER, glim);
        speak(glim, msg::works_story::WHAT_SNUFFERS_DO);

        show_emote(PLAYER, effect::emote::SURPRISE, 0.8.secs());
        show_emote(motley, effect::emote::SURPRISE, 0.8.secs());
        play_sound(Sound::ALERT);
        shake_camera(0.8.secs(), 2.0);
        play_music(song::WORKS);
        speak(motley, msg::works_story::UPSTAIRS);
        game::STORY = Story::LetterRead;
        release_camera(0.8.secs());
        part_friends(motley, glim).await;
    }

    script hint() {
        if game::STORY >= Story::LetterRead {
            describe_as(msg::works::MOTLEY_CELLAR, msg::works::GLIM_CELLAR).await;
        } else {
            describe_as(msg::works::MOTLEY_DARK, msg::works::GLIM_DARK).await;
        }
    }
}
