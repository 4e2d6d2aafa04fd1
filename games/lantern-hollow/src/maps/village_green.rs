//! The village green, on a bright morning. The path east leads into the woods.

use super::*;

const SKY: Rgb = Rgb(0x9CD4F4);
const SUNSHINE: Rgb = Rgb(0x887860);
const SHADE: Rgb = Rgb(0x98A0B0);

evt! {
    pub script main() {
        log("village green");
        set_sky(SKY);
        set_light(SUNSHINE, SHADE);
        walk_exit(collider::EAST_EXIT, entry::EAST, to::woods_path::WEST);

        spawn turn_sails();
        if entered_by(entry::START) {
            spawn step_out();
        }
    }

    script turn_sails() {
        let mut angle = 0.0;
        loop {
            angle = (angle + 0.5) % 360.0;
            rotate_model(model::SAILS, angle, Axis::Z);
            wait(1.ticks());
        }
    }

    /// The game opens with Pip taking a few steps.
    script step_out() {
        lock_input();
        walk_player_to(player_x() + 30.0, player_z(), 0.5.secs());
    }
}
