//! A waterside set, whose rows of cut-out waves slide past one another.

use super::*;

evt! {
    pub script main() {
        set_sky_gradient(const { Rgb(0x202860) }, const { Rgb(0x88A0E0) });
        scroll_model(model::MIDDLE_WAVES, -0.3, 0.0);
        loop_sound(sound::STREAM);
    }
}
