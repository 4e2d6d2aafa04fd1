//! A woodland set, with a paper moon on a string.

use super::*;

evt! {
    pub script main() {
        set_sky_gradient(const { Rgb(0x282868) }, const { Rgb(0xE098B8) });
        thread {
            loop {
                lerp angle in -1.0..1.0 over 2.secs() ease CosInOut { rotate_model(model::MOON, angle, Axis::Z); }
                lerp angle in 1.0..-1.0 over 2.secs() ease CosInOut { rotate_model(model::MOON, angle, Axis::Z); }
            }
        }
    }
}
