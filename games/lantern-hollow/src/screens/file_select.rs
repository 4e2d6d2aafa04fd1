//! The four files: to play, to begin under a name, to copy and to erase.

use super::*;
use msg::screens as text;

const NAMES: [Blank; 4] = [blank::NAME1, blank::NAME2, blank::NAME3, blank::NAME4];
const CAPTIONS: [Message; 4] = [text::NAME1, text::NAME2, text::NAME3, text::NAME4];
/// The top of the first card, and from there to that of the next.
const TOP: f32 = 50.0;
const PITCH: f32 = 38.0;

const KEYS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-!?";
const COLUMNS: i32 = 13;
const ROWS: i32 = 5;
const LONGEST_NAME: usize = 8;

#[native]
fn fill_file_name(world: &mut World, blank: Blank, file: i32) -> Result<(), diorama::MessageError> {
    let name = world
        .saves()
        .summary(file as usize)
        .map(|it| it.name.clone());
    fill_text(world, blank, &name.unwrap_or_default())
}

/// The Unicode number of a key's character.
#[native]
fn key_at(_: &World, column: i32, row: i32) -> i32 {
    let key = KEYS.chars().nth((row * COLUMNS + column) as usize);
    key.unwrap_or('?') as i32
}

/// Adds a character to the player's name, and gives whether there was room.
#[native]
fn type_key(world: &mut World, code: i32) -> bool {
    let mut name = name_of(world);
    let key = char::from_u32(code as u32).filter(|_| name.chars().count() < LONGEST_NAME);
    let is_added = key.is_some_and(|it| name.push(it).is_ok());
    world.set_player_name(name);
    is_added
}

/// Takes the last one away, and gives whether there was one.
#[native]
fn rub_out(world: &mut World) -> bool {
    let mut name = name_of(world);
    let last = name.pop();
    world.set_player_name(name);
    last.is_some()
}

#[native]
fn has_name(world: &World) -> bool {
    !world.saves().name().is_empty()
}

fn name_of(world: &World) -> diorama::saves::Name {
    world.saves().name().try_into().unwrap_or_default()
}

/// Moves an element into a window, to begin at its position.
#[native]
fn put_left(world: &mut World, it: HudElement, window: Window) -> Result<(), Refusal> {
    set_hud_flags(world, it, HudFlags::LEFT, true)?;
    put_in_window(world, it, window)
}

#[native]
fn put_right(world: &mut World, it: HudElement, window: Window) -> Result<(), Refusal> {
    set_hud_flags(world, it, HudFlags::RIGHT, true)?;
    put_in_window(world, it, window)
}

evt! {
    pub script main() {
        set_sky_gradient(Rgb(0x211850), Rgb(0xF8A070));
        set_background(image::SCREEN_HILLS, 0);
        scroll_background(0.0, -6.0);
        if !has_save_chip() {
            show_message(text::NO_CHIP);
            if enter_name().await { begin_file(0); } else { go_to_screen(screen::TITLE); }
            return;
        }
        let mut file = 0;
        loop {
            let (chosen, plays) = manage(file).await;
            file = chosen;
            if file == CANCELLED {
                go_to_screen(screen::TITLE);
                return;
            } else if plays && play(file).await {
                return;
            }
        }
    }

    /// Begins or resumes a file, and gives whether it has.
    script play(file: i32) -> bool {
        if file_state(file) != FileState::Empty {
            if resume_file(file) { return true; }
            show_message(text::UNREADABLE);
        } else if enter_name().await {
            begin_file(file);
            return true;
        }
        return false;
    }

    /// Shows the files until one may have changed. Gives the one that was picked, and whether to play it.
    script manage(cursor: i32) -> (i32, bool) {
        let heading = add_hud_text(text::PICK_FILE, 160.0, 30.0);
        let hint = add_hud_text(text::FILE_BUTTONS, 160.0, 214.0);
        let glow = open_window(image::SCREEN_GLOW, 21.0, TOP - 3.0 + PITCH * cursor as f32, 277.0, 38.0);
        finally { remove_hud(heading); remove_hud(hint); close_window(glow); }
        for index in 0..NAMES.len() {
            child thread { show_card(index).await; }
        }
        let mut file = cursor;
        loop {
            file = pick_file(file, glow).await;
            if file == CANCELLED { return (CANCELLED, false); }
            fill_number(blank::FILE, file + 1);
            match file_state(file) {
                FileState::Empty => return (file, true),
                FileState::Good => {}
                FileState::Mended => show_message(text::MENDED),
                _ => {
                    if clear(file).await { return (file, false); }
                    continue;
                }
            }
            match choose(text::FILE_ACTIONS) {
                0 => return (file, true),
                1 => {
                    set_hud_text(heading, text::PICK_COPY);
                    copy(file, pick_file(file, glow).await).await;
                    return (file, false);
                }
                2 => {
                    if clear(file).await { return (file, false); }
                }
                _ => {}
            }
        }
    }

    script copy(from: i32, to: i32) {
        if to == CANCELLED || to == from { return; }
        fill_number(blank::FILE, to + 1);
        match file_state(to) {
            FileState::Empty => {}
            // It is not erased first, so a cut in the power leaves one game or the other.
            FileState::Good | FileState::Mended => {
                if choose(text::ASK_REPLACE) != 1 { return; }
            }
            _ => {
                if !clear(to).await { return; }
            }
        }
        if copy_file(from, to) { play_sound(Sound::SAVE); } else { show_message(text::UNWRITABLE); }
    }

    /// Says what a file holds and asks to erase it. Gives whether that was done.
    script clear(file: i32) -> bool {
        match file_state(file) {
            FileState::Damaged => show_message(text::WHY_DAMAGED),
            FileState::Newer => show_message(text::WHY_NEWER),
            FileState::Foreign => show_message(text::WHY_FOREIGN),
            _ => {}
        }
        if choose(text::ASK_ERASE) != 1 { return false; }
        if erase_file(file) { return true; }
        show_message(text::UNWRITABLE);
        return false;
    }

    script pick_file(cursor: i32, glow: Window) -> i32 {
        let mut file = cursor;
        loop {
            move_window(glow, 21.0, TOP - 3.0 + PITCH * file as f32);
            wait(1.ticks());
            let (_, down) = pad_step();
            if is_pressed(Button::A) || is_pressed(Button::Start) {
                play_sound(Sound::CONFIRM);
                return file;
            } else if is_pressed(Button::B) {
                play_sound(Sound::CANCEL);
                return CANCELLED;
            } else if down != 0 {
                play_sound(Sound::CURSOR);
                file = (file + down + NAMES.len()) % NAMES.len();
            }
        }
    }

    /// Shows the summary of a file until this script is ended.
    script show_card(file: i32) {
        let card = open_window(image::WINDOW_PAPER, 24.0, TOP + PITCH * file as f32, 272.0, 34.0);
        finally { close_window(card); }
        put_in_window(add_hud_number(file + 1, 17.0, 16.0), card);
        fill_file_name(NAMES[file], file);
        let caption = add_hud_text(CAPTIONS[file], 30.0, 16.0);
        put_left(caption, card);
        match file_state(file) {
            FileState::Empty => set_hud_text(caption, text::EMPTY),
            FileState::Damaged => set_hud_text(caption, text::DAMAGED),
            FileState::Newer => set_hud_text(caption, text::NEWER),
            FileState::Foreign => set_hud_text(caption, text::FOREIGN),
            _ => {
                let (level, seconds, coins, _) = file_summary(file);
                put_right(add_hud_text(text::SHORT_LEVEL, 138.0, 16.0), card);
                put_left(add_hud_number(level, 141.0, 16.0), card);
                put_in_window(add_hud(hud::COIN, 174.0, 16.0), card);
                put_left(add_hud_number(coins, 184.0, 16.0), card);
                put_right(add_hud_number(seconds / 3600, 240.0, 16.0), card);
                let colon = add_hud_number(0, 243.0, 16.0);
                set_hud_character(colon, const { ':' as i32 });
                put_in_window(colon, card);
                put_right(add_hud_number(seconds / 600 % 6, 253.0, 16.0), card);
                put_left(add_hud_number(seconds / 60 % 10, 253.0, 16.0), card);
            }
        }
        loop { wait(60.secs()); }
    }

    /// Has the player spell a name, and gives whether they did.
    script enter_name() -> bool {
        while rub_out() {}
        fill_player_name(blank::NAME);
        let heading = add_hud_text(text::ASK_NAME, 160.0, 30.0);
        let hint = add_hud_text(text::NAME_BUTTONS, 160.0, 214.0);
        let field = open_window(image::WINDOW_NIGHT, 100.0, 44.0, 120.0, 32.0);
        let board = open_window(image::WINDOW_PAPER, 24.0, 80.0, 272.0, 120.0);
        finally { remove_hud(heading); remove_hud(hint); close_window(field); close_window(board); }
        put_in_window(add_hud_text(text::TYPED, 60.0, 15.0), field);
        let cursor = add_hud(const { HudScript::still(image::SCREEN_GLOW) }, 0.0, 0.0);
        set_hud_size(cursor, 19.0, 19.0);
        put_in_window(cursor, board);
        for y in 0..ROWS {
            for x in 0..COLUMNS {
                let key = add_hud_number(0, 22.0 + 19.0 * x as f32, 19.0 + 20.0 * y as f32);
                set_hud_character(key, key_at(x, y));
                put_in_window(key, board);
            }
        }
        let mut column = 0;
        let mut row = 0;
        loop {
            fill_player_name(blank::NAME);
            move_hud(cursor, 21.5 + 19.0 * column as f32, 19.5 + 20.0 * row as f32);
            wait(1.ticks());
            let (right, down) = pad_step();
            if right != 0 || down != 0 { play_sound(Sound::CURSOR); }
            column = (column + right + COLUMNS) % COLUMNS;
            row = (row + down + ROWS) % ROWS;
            if is_pressed(Button::A) {
                if type_key(key_at(column, row)) { play_sound(Sound::TICK); } else { play_sound(Sound::REFUSE); }
            } else if is_pressed(Button::B) {
                play_sound(Sound::CANCEL);
                if !rub_out() { return false; }
            } else if is_pressed(Button::Start) && has_name() {
                play_sound(Sound::CONFIRM);
                return true;
            } else if is_pressed(Button::Start) {
                play_sound(Sound::REFUSE);
            }
        }
    }
}
