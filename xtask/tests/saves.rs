//! A maker edits a game, and its earlier saves stay right.

use std::fs;

use crate::support::{HamletCopy, assert_exit, diorama};

const WARE: &str = "Ware::new(msg::village::GREAT_LANTERN, Image::HEART)";

/// Replaces what the hamlet declares.
fn declare(game: &HamletCopy, steps: &str, variables: &str, items: &[&str]) {
    let items = String::from_iter(items.iter().map(|it| format!("{it}: {WARE},")));
    let library = format!(
        "#![no_std]\nuse diorama::prelude::*;\ndiorama::game!();\n\
        #[value] pub enum Story {{ {steps} }}\nvariables! {{ {variables} }}\nitems! {{ {items} }}"
    );
    game.write("src/lib.rs", &library);
}

fn add_map(game: &HamletCopy, name: &str, main: &str) {
    let scene = game.path(&format!("assets/maps/{name}.glb"));
    fs::copy(
        diorama_cli::hamlet().join("assets/maps/woods_path.glb"),
        scene,
    )
    .unwrap();
    let source = format!(
        "use super::*; use crate::*;\nevt! {{ pub script main() {{ thread {{ {main} }} }} }}"
    );
    game.write(&format!("src/maps/{name}.rs"), &source);
}

fn remove_map(game: &HamletCopy, name: &str) {
    game.remove(&format!("assets/maps/{name}.glb"));
    game.remove(&format!("src/maps/{name}.rs"));
}

#[test]
fn saves_survive_edits_of_flags_steps_items_and_maps() {
    let game = HamletCopy::new();
    let play = |phrases: &[&str]| {
        let mut sim = diorama(&["sim", "--frames=400", "--map=home", "--save=chip.sav"]);
        assert_exit(&sim.current_dir(&game.0).output().unwrap(), 0, phrases);
    };
    for map in ["village_green", "woods_path"] {
        remove_map(&game, map);
    }
    game.remove("saves.ids");
    game.write(
        "game.toml",
        "title = \"Tale\"\nstart = \"home\"\n[player]\nsprite = \"pip\"",
    );
    let variables = "game { STORY: Story, A: bool, B: bool, C: bool, LAMPS: [bool; 3], GIFT: Item, N: u8 } area { HERE: i32 }";
    declare(
        &game,
        "Dawn, Noon, Dusk, Night",
        variables,
        &["APPLE", "FIG", "PEAR"],
    );
    add_map(
        &game,
        "home",
        "if current_file() < 0 { begin_file(0); } else { go_to_map(to::cave::WEST); }",
    );
    let first = "game::STORY = Story::Dusk; game::A = true; game::C = true; game::LAMPS[2] = true; game::N = 200;
        game::GIFT = item::PEAR; area::HERE = 5; add_item(item::FIG); add_item(item::PEAR); mark_save_point();
        if save_game() && copy_file(0, 1) { go_to_map(to::pond::WEST); }";
    add_map(&game, "cave", first);
    add_map(
        &game,
        "pond",
        "area::HERE = 6; mark_save_point(); if save_game() { log(\"saved twice\"); }",
    );
    play(&["saved twice"]);

    // All is reordered, something of each kind comes and goes, and the cave and a flag are renamed.
    let variables = "area { HERE: i32 } game { N: i32, NEW: bool, LAMPS: [bool; 5], GIFT: Item, SEEN: bool, B: bool, STORY: Story }";
    declare(
        &game,
        "Dawn, Night, Tea, Noon",
        variables,
        &["PLUM", "PEAR", "APPLE"],
    );
    for map in ["cave", "pond"] {
        remove_map(&game, map);
    }
    let check = "if game::STORY == Story::Noon && game::SEEN && !game::B && !game::NEW && game::N == 200 { log(\"variables\"); }
        if game::LAMPS[2] && !game::LAMPS[1] && !game::LAMPS[3] { log(\"array\"); }
        let (held, _) = pocket_size(Pocket::Bag);
        if game::GIFT == item::PEAR && has_item(item::PEAR) && held == 1 { log(\"items\"); }
        if entered_at_save_point() && area::HERE == 5 { log(\"grotto\"); }
        resume_file(0);";
    add_map(&game, "attic", "");
    add_map(&game, "the_grotto", check);
    let home = "if current_file() < 0 { resume_file(1); } else if area::HERE == 0 && game::SEEN { log(\"fallback\"); }";
    add_map(&game, "home", home);
    let before = fs::read_to_string(game.path("saves.ids")).unwrap();
    game.fails(
        &["sim", "--frames=1"],
        &[
            "saves.ids",
            "gone item FIG",
            "rename map cave",
            "rename variable game.C",
        ],
    );
    let said = "rename map cave the_grotto\ngone map pond\nrename variable game.C game.SEEN\ngone variable game.A\n\
        gone item FIG\ngone step Story.Dusk\n";
    game.write("saves.ids", &(before + said));
    play(&["variables\narray\nitems\ngrotto\nfallback"]);

    for (more, cause) in [
        ("HUGE: [i32; 600]", "a save of this game could take"),
        ("WHO: Figure", "`game::WHO`: a `Figure` cannot be saved"),
        (
            "ROW: [bool; 2 * 4]",
            "`game::ROW`: the build must know this array's length",
        ),
    ] {
        let variables = variables.replace("N: i32,", &format!("N: i32, {more},"));
        declare(
            &game,
            "Dawn, Night, Tea, Noon",
            &variables,
            &["PLUM", "PEAR", "APPLE"],
        );
        game.fails(&["sim", "--frames=1"], &[cause]);
    }
    game.write("short.sav", "no chip");
    let short = game.path("short.sav").display().to_string();
    game.fails(
        &["sim", "--frames=1", "--save", &short],
        &["short.sav: a save has 32768 bytes"],
    );
}

#[test]
fn what_saves_would_miss_is_refused() {
    let game = HamletCopy::new();
    let ware = format!("items! {{ FIG: {WARE} }}");
    for (file, more) in [
        ("maps/woods_path.rs", "variables! { game { GATE: bool } }"),
        ("maps/woods_path.rs", "variables! { area { LIT: bool } }"),
        ("maps/woods_path.rs", &ware),
        ("old.rs", &ware),
        ("lib.rs", "mod state { variables! { area { LIT: bool } } }"),
        (
            "lib.rs",
            "macro_rules! flags { ($($it:ident)*) => { variables! { area { $($it: bool),* } } } }",
        ),
    ] {
        let path = format!("src/{file}");
        let before = fs::read_to_string(game.path(&path)).unwrap_or_default();
        game.write(&path, &format!("{before}{more}"));
        game.fails(&["sim", "--frames=1"], &[file, "saves would miss"]);
        game.write(&path, &before);
    }
}
