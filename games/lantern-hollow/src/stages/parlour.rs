//! Gran's parlour, with the furniture pushed back for a lesson.

use super::*;

evt! {
    pub script main() {
        set_sky(Rgb(0x302860));
        play_effect(effect::fire::WARM, at_model(model::LOGS), 0.7);
    }
}
