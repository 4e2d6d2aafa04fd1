//! A misty path through the woods, where a wisp hovers. The village is to the west.

use super::*;

const MIST: Rgb = Rgb(0x486878);
const MOONLIGHT: Rgb = Rgb(0x506070);
const GLOOM: Rgb = Rgb(0x8090A0);

evt! {
    pub script main() {
        log("woods path");
        set_sky(MIST);
        set_fog(MIST, 380.0, 950.0);
        set_light(MOONLIGHT, GLOOM);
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
