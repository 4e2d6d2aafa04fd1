//! What the maps of the woods share.

use diorama::evt::Shared;
use diorama::prelude::*;

use crate::{image, song, sound};

/// The lowest row of the sky's picture, which carries on beneath it.
const TREELINE: Rgb = Rgb(0x484C84);
const MIST: Rgb = Rgb(0x7068A0);

evt! {
    in Shared<World>;

    /// The sky, the mist and the sounds of a night in the open.
    pub script moonlight() {
        set_sky(TREELINE);
        set_background(image::WOODS_SKY, 0);
        scroll_background(0.05, 0.0);
        set_fog(MIST, 450.0, 2200.0);
        play_music(song::WOODS);
        play_ambience(sound::WIND, 45, 1.secs());
        play_ambience(sound::CRICKETS, 70, 2.secs());
    }
}
