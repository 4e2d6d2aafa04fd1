//! The painted night behind the title, the credits and the game over.
//!
//! A figure at a height of zero stands on the painted road, and x is zero in the middle.

use diorama::evt::Shared;
use diorama::prelude::*;

use crate::{hud, image};

/// Where `title_hollow.svg` has the Great Lantern's flame, in pixels.
const FLAME_X: f32 = 256.0;
const FLAME_Y: f32 = 110.0;

evt! {
    in Shared<World>;

    /// Hangs a painting behind the figures, and looks at it squarely.
    pub script hang(painting: Image) {
        set_background(painting, 0);
        scroll_background(0.0, 0.0);
        frame_shot(0.0, 24.0, 0.0);
        set_shot_boom(360.0);
        set_shot_pitch(0.0, 0.0);
        pan_camera(0.ticks());
    }

    /// Shows the village, with the Great Lantern flickering and fireflies about.
    pub script show_hollow() {
        hang(image::TITLE_HOLLOW).await;
        spawn flicker();
        for _ in 0..12 { spawn firefly(); }
    }

    script flicker() {
        let glow = add_hud(hud::TITLE_GLOW, FLAME_X, FLAME_Y);
        set_hud_colour(glow, Rgb(0xFFE8A0));
        set_hud_scale(glow, 3.0);
        loop { wink(glow, random_between(0.3, 0.6), random_between(0.2, 0.6).secs()).await; }
    }

    script firefly() {
        let fly = add_hud(hud::TITLE_GLOW, 0.0, 0.0);
        set_hud_colour(fly, Rgb(0xE0FF80));
        set_hud_scale(fly, 0.3);
        loop {
            let x = random_between(16.0, 304.0);
            let y = random_between(140.0, 230.0);
            let drift = random_between(-30.0, 30.0);
            let half_life = random_between(0.8, 2.0).secs();
            child thread { wink(fly, 1.0, half_life).await; }
            lerp share in 0.0..1.0 over half_life + half_life {
                move_hud(fly, x + drift * share, y - 24.0 * share * share);
            }
        }
    }

    /// Brightens a light from nothing in `time`, and dims it again in as long.
    script wink(light: HudElement, peak: f32, time: Ticks) {
        lerp alpha in 0.0..peak over time ease SinOut { set_hud_alpha(light, alpha); }
        lerp alpha in peak..0.0 over time ease CosIn { set_hud_alpha(light, alpha); }
    }
}
