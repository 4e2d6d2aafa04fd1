//! A misty path through the woods at dusk, where a wisp hovers. The village is to the west.

use super::*;

const MIST: Rgb = Rgb(0x8078A8);

evt! {
    pub script main() {
        log("woods path");
        set_sky(MIST);
        set_fog(MIST, 400.0, 2200.0);
        play_music(song::WOODS);
        play_ambience(sound::WIND, 55, 1.secs());
        play_ambience(sound::CRICKETS, 70, 2.secs());
        walk_exit(collider::WEST_EXIT, entry::WEST, to::village_green::EAST);

        thread {
            loop {
                move_model(model::WISP, wave(10.0, 5.0), wave(6.0, 2.0), 0.0);
                wait(1.ticks());
            }
        }
    }
}

/// Swings between `-reach` and `reach`, once in `period` seconds.
#[native]
fn wave(world: &World, reach: f32, period: f32) -> f32 {
    reach * sin(world.seconds() / period * core::f32::consts::TAU)
}
