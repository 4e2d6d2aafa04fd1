//! The title: Pip admires the Great Lantern, and Motley admires it from closer.

use super::*;
use crate::backdrop;

evt! {
    pub script main() {
        play_music(song::TITLE);
        backdrop::show_hollow().await;
        turn_figure(add_figure(anim::pip::IDLE, 26.0, 0.0, 0.0), 90.0);
        spawn court_the_flame();
        spawn lower_logo();

        let menu = add_menu(image::WINDOW_NIGHT, 80.0, 186.0, 1);
        add_entry(menu, msg::screens::PLAY);
        allow_cancel(menu, false);
        child thread {
            while !is_pressed(Button::Start) { wait(1.ticks()); }
            play_sound(Sound::CONFIRM);
            close_menu(menu);
        }
        pick(menu);
        go_to_screen(screen::FILE_SELECT);
    }

    script lower_logo() {
        let logo = add_hud(hud::TITLE_LOGO, 0.0, 0.0);
        lerp y in -52.0..62.0 over 1.2.secs() ease Bounce { move_hud(logo, 116.0, y); }
    }

    script court_the_flame() {
        let motley = add_figure(anim::motley::WALK, 0.0, 0.0, 0.0);
        scale_figure(motley, 0.6, 0.6);
        loop {
            swoop(motley, 1.0).await;
            swoop(motley, -1.0).await;
        }
    }

    /// Half a lap of the lantern. A `way` of 1 is under it to the right, and -1 over it to the left.
    script swoop(moth: Figure, way: f32) {
        turn_figure(moth, 180.0 - 90.0 * way);
        lerp across in -1.0..1.0 over 2.secs() ease CosInOut {
            let bulge = 1.0 - across * across;
            move_figure(moth, 64.0 + 30.0 * way * across, 64.0 - 26.0 * way * bulge, 0.0);
        }
    }
}
