//! The stage of the works.

use super::*;

evt! {
    pub script main() {
        set_sky(const { Rgb(0x403868) });
    }
}
