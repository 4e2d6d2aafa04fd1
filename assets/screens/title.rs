//! The game's title, which leads to the files or the credits.

use super::*;

#[native]
fn fill_title(world: &mut World) -> Result<(), diorama::MessageError> {
    fill_text(world, blank::TITLE, crate::GAME_TITLE)
}

evt! {
    pub script main() {
        fade_out_music(Deck::Main, 1.secs());
        set_sky_gradient(Rgb(0x211850), Rgb(0xF8A070));
        set_background(image::SCREEN_HILLS, 0);
        scroll_background(0.0, -6.0);
        fill_title();
        add_hud_text(msg::screens::TITLE, 160.0, 76.0);

        let menu = add_menu(image::WINDOW_PAPER, 120.0, 122.0, 2);
        let play = add_entry(menu, msg::screens::PLAY);
        add_entry(menu, msg::screens::CREDITS);
        allow_cancel(menu, false);
        child thread {
            while !is_pressed(Button::Start) { wait(1.ticks()); }
            play_sound(Sound::CONFIRM);
            close_menu(menu);
        }
        let entry = pick(menu);
        if entry == play || entry == CANCELLED {
            go_to_screen(screen::FILE_SELECT);
        } else {
            go_to_screen(screen::CREDITS);
        }
    }
}
