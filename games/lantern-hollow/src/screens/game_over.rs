//! What follows a lost battle: the last save, or the title.

use super::*;
use crate::backdrop;

evt! {
    pub script main() {
        fade_out_music(Deck::Main, 0.secs());
        fade_out_music(Deck::Second, 0.secs());
        play_sound(sound::SNUFF);
        backdrop::hang(image::SCREEN_HILLS).await;
        turn_figure(add_figure(anim::pip::DOWN, -4.0, 0.0, 0.0), 90.0);
        add_hud_text(msg::screens::GAME_OVER, 160.0, 44.0);
        add_hud_text(msg::game_over::EXCUSE, 160.0, 72.0);
        wait(1.secs());

        let menu = add_menu(image::WINDOW_NIGHT, 68.0, 94.0, 2);
        let carry_on = add_entry(menu, msg::game_over::CARRY_ON);
        add_entry(menu, msg::screens::GIVE_UP);
        allow_cancel(menu, false);
        if pick(menu) != carry_on {
            go_to_screen(screen::TITLE);
        } else if current_file() < 0 || !resume_file(current_file()) {
            // With no save to go back to, the player keeps what they have.
            heal_fully();
            go_to_save_point();
        }
    }
}
