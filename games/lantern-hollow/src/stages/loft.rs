//! The loft, under its round window. Candela sleeps through it all.

use super::*;
use crate::works::NIGHT;

evt! {
    pub script main() {
        set_sky(NIGHT);
        set_acoustics(1, 0);
        add_figure(anim::candela::SLEEP, at_model(model::QUILT));
    }
}
