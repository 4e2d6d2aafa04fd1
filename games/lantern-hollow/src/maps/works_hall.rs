//! The Wickworks' hall.

use super::*;

evt! {
    pub script main() {
        play_music(song::WORKS);
    }
}
