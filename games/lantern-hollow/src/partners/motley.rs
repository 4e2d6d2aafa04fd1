//! Motley.

use super::*;

static ME: Character = Character::new(anim::pip::IDLE).ai(Ai::NONE.travels(Travel::Fly(30)));

evt! {
    pub script main() {
        join_player(&ME);
        loop {
            wait_for_ability();
            ability::carry().await;
        }
    }
}
