//! The village green, on a bright morning. The path east leads into the woods.

use super::*;

evt! {
    pub script main() {
        log("village green");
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
