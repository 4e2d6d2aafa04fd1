//! What either partner does at C-up.

use diorama::evt::Shared;
use diorama::prelude::*;

evt! {
    in Shared<World>;

    /// Has the partner describe what is ahead, each time that the player asks.
    pub script commentate() {
        loop {
            wait(1.ticks());
            if is_pressed(Button::CUp) && has_pad() && player_action() in Action::Idle | Action::Walk | Action::Run {
                play_sound(Sound::PARTNER);
                ability::describe().await;
            }
        }
    }
}
