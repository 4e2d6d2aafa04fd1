//! The factory floor: a vat, and gears that turn.

use super::*;
use crate::works::NIGHT;

evt! {
    pub script main() {
        set_sky(NIGHT);
        set_acoustics(2, 0);
        play_effect(effect::smoke::STEAM, at_model(model::VAT_TOP));
        thread {
            loop {
                lerp angle in 0.0..360.0 over 18.secs() {
                    rotate_model(model::BIG_GEAR, angle, Axis::Z);
                    rotate_model(model::SMALL_GEAR, -2.0 * angle, Axis::Z);
                }
            }
        }
    }
}
