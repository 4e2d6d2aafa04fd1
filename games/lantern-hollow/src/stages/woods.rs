//! The stage of the woods.

use super::*;

evt! {
    pub script main() {
        set_sky(const { Rgb(0x403868) });
    }
}
