//! The loft, under its round window. Ember sleeps through it all.

use super::*;
use crate::works::NIGHT;

evt! {
    pub script main() {
        set_sky(NIGHT);
        set_acoustics(1, 0);
        add_figure(anim::ember::SLEEP, at_model(model::QUILT));
    }
}
