//! The village green, on a bright morning. The path east leads into the woods.

use super::*;
use crate::{Story, game};

evt! {
    pub script main() {
        log("village green");
        play_music(song::VILLAGE);
        play_ambience(sound::WIND, 35, 1.secs());
        walk_exit(collider::EAST_EXIT, entry::EAST, to::woods_path::WEST);
        when(Contact::PressesAAt, collider::GREAT_LANTERN, inspect_lantern);
        // The fade in need not wait for it.
        thread { start_entity(entity::SAVE_BLOCK, point::SAVE_BLOCK); }

        thread {
            loop {
                lerp angle in 0.0..360.0 over 12.secs() {
                    rotate_model(model::SAILS, angle, Axis::Z);
                }
            }
        }
        if entered_by(entry::START) && game::STORY == Story::Opening {
            spawn step_out();
        }
    }

    script inspect_lantern() {
        show_message(msg::village::GREAT_LANTERN);
    }

    /// The game opens with Pip taking a few steps.
    script step_out() {
        lock_input();
        let (x, y, z) = at(PLAYER);
        walk_to(PLAYER, x + 30.0, y, z, 0.5.secs());
        game::STORY = Story::Morning;
    }
}
