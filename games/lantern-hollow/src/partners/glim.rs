//! Glim.

use super::*;

static ME: Character = Character::new(anim::pip::IDLE);

evt! {
    pub script main() {
        join_player(&ME);
        loop {
            wait_for_ability();
            ability::light().await;
        }
    }
}
