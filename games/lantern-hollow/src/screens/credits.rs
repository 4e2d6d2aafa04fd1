//! The curtain call. B or Start skips to its last picture.

use super::*;
use crate::backdrop;
use msg::credits as text;

/// The players walk on from one side, bow between the cottages, and walk off at the other.
const WINGS: f32 = 135.0;
const SPOT: f32 = -28.0;
/// The middle of the sky that is beside the Great Lantern, and its width, in pixels.
const CAPTION_X: f32 = 120.0;
const CAPTION_WIDTH: f32 = 208.0;

/// Each in turn: how they walk, how they take their applause, and what became of them.
const CAST: [(Animation, Animation, Message); 13] = [
    (anim::mayor::WALK, anim::mayor::TALK, text::MAYOR),
    (
        anim::constable::WALK,
        anim::constable::TALK,
        text::CONSTABLE,
    ),
    (anim::oddment::WALK, anim::oddment::CHEER, text::ODDMENT),
    (anim::dormer::WALK, anim::dormer::SLEEP, text::DORMER),
    (anim::crumb::WALK, anim::crumb::HURT, text::CRUMB),
    (anim::twin::WALK, anim::twin::CHEER, text::TWIN),
    (anim::angler::WALK, anim::angler::CHEER, text::ANGLER),
    (
        anim::professor::WALK,
        anim::professor::TALK,
        text::PROFESSOR,
    ),
    (anim::gran::WALK, anim::gran::TALK, text::GRAN),
    (anim::snuffer::WALK, anim::snuffer::TALK, text::SNUFFER),
    (anim::glim::WALK, anim::glim::GLOW, text::GLIM),
    (anim::motley::WALK, anim::motley::CHEER, text::MOTLEY),
    (anim::pip::RUN, anim::pip::BOW, text::PIP),
];

#[native]
fn player_at(_: &World, turn: i32) -> (Animation, Animation, Message) {
    CAST[turn as usize]
}

evt! {
    pub script main() {
        play_music(song::FINALE);
        backdrop::show_hollow().await;
        let parade = child thread {
            for turn in 0..const { CAST.len() as i32 } {
                let (walk, bow, caption) = player_at(turn);
                child thread { cross_stage(walk, bow).await; }
                show_caption(caption, 2.4.secs()).await;
            }
            wait(1.secs());
        };
        while is_running(parade) && !is_pressed(Button::B) && !is_pressed(Button::Start) {
            wait(1.ticks());
        }
        kill(parade);
        the_end().await;
        go_to_screen(screen::TITLE);
    }

    script cross_stage(walk: Animation, bow: Animation) {
        let player = add_figure(walk, -WINGS, 0.0, 0.0);
        finally { remove_figure(player); }
        turn_figure(player, 90.0);
        lerp x in -WINGS..SPOT over 0.7.secs() ease SinOut { move_figure(player, x, 0.0, 0.0); }
        set_animation(player, bow);
        wait(1.4.secs());
        set_animation(player, walk);
        lerp x in SPOT..WINGS over 1.2.secs() ease CosIn { move_figure(player, x, 0.0, 0.0); }
    }

    /// Shows three lines of `caption` in the sky.
    script show_caption(caption: Message, time: Ticks) {
        for line in 0..3 {
            child thread {
                let words = add_hud_text(caption, CAPTION_X, 34.0 + 17.0 * line as f32);
                finally { remove_hud(words); }
                set_hud_alpha(words, 0.0);
                set_hud_line(words, caption, line, CAPTION_WIDTH);
                lerp alpha in 0.0..1.0 over 8.ticks() { set_hud_alpha(words, alpha); }
                wait(time);
            }
        }
        wait(time);
    }

    script the_end() {
        log("THE END");
        add_hud_text(text::THE_END, CAPTION_X, 104.0);
        enter(anim::glim::CHEER, -74.0, 90.0).await;
        enter(anim::pip::CHEER, -42.0, 90.0).await;
        enter(anim::candela::CHEER, -8.0, 270.0).await;
        enter(anim::motley::CHEER, 22.0, 270.0).await;
        show_caption(text::CANDELA, 2.5.secs()).await;
        child thread { show_caption(text::MADE_WITH, 3600.secs()).await; }
        while !is_pressed(Button::A) && !is_pressed(Button::Start) { wait(1.ticks()); }
    }

    script enter(pose: Animation, x: f32, yaw: f32) {
        let player = add_figure(pose, x, 0.0, 0.0);
        turn_figure(player, yaw);
        lerp size in 0.0..1.0 over 10.ticks() ease SinOut { scale_figure(player, 1.0, size); }
    }
}
