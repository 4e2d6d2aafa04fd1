//! What `new` writes, and what it refuses to.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Fresh;
use crate::support::{HamletCopy, assert_exit, diorama};

/// All but what a build makes.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(folder).into_iter();
    let paths = entries
        .filter_entry(|it| it.file_name() != "target" && it.file_name() != ".generated")
        .map(|it| it.unwrap().into_path());
    paths.map(|it| (it.clone(), fs::read(it).ok())).collect()
}

#[test]
fn a_game_is_named_after_its_folder_and_has_its_own_saves() {
    let games = [(); 2].map(|()| Fresh::new("Caf\u{e9} Noir"));
    let [one, other] = &games;
    assert!(one.read("game.toml").contains("title = \"Cafe Noir\""));
    assert!(one.read("game.toml").contains("code = \"CAFE\""));
    assert!(one.read("Cargo.toml").contains("name = \"cafe-noir\""));
    assert!(one.read(".generated/names.rs").contains("NEIGHBOUR"));
    assert_ne!(one.read("saves.ids"), other.read("saves.ids"));
}

#[test]
fn a_refusal_changes_nothing() {
    let game = Fresh::new("game");
    game.edit("src/lib.rs", "Rules::new(actor::HERO)", "elsewhere::RULES");
    // The edit of this can be planned, but what comes of it does not import.
    game.write("assets/maps/meadow.toml", "npc = {}\n");
    let before = snapshot(&game.folder);
    for (arguments, cause) in [
        (&["."][..], "is not empty"),
        (&["game.toml"], "cannot make a game in"),
        (&["map", "Meadow"], "src/maps has a file of that name"),
        (&["npc", "neighbour"], "has `talk_to_neighbour` already"),
        (&["item", "apple"], "has `item::APPLE`"),
        (&["npc", "../"], "no use as a name"),
        (
            &["npc", "bo", "--map", "moor"],
            "choose one of meadow, village",
        ),
        (&["partner", "bo"], "the allies of `RULES` are not listed"),
        (&["enemy", "bo", "--map", "meadow"], "meadow.toml"),
    ] {
        assert_exit(&game.run(&[&["new"], arguments].concat()), 1, &[cause]);
        assert!(snapshot(&game.folder) == before, "{arguments:?}");
    }
}

/// The hamlet has no rules, stage or items. This copy has another language, and Windows's line ends.
fn grow_the_hamlet() -> HamletCopy {
    let copy = HamletCopy::new();
    let stock = diorama_cli::engine_root().join("assets/messages");
    for file in [
        stock.join("screens.txt"),
        stock.join("credits.txt"),
        copy.path("assets/messages/village.txt"),
    ] {
        let name = file.file_name().unwrap().to_str().unwrap();
        copy.write(
            &format!("assets/messages/fr/{name}"),
            &fs::read_to_string(&file).unwrap(),
        );
    }
    copy.edit("src/maps/village_green.rs", "\n", "\r\n");
    for [kind, name] in [
        ["enemy", "diorama"],
        ["item", "Self"],
        ["partner", "player"],
        ["npc", "player!?"],
        ["map", "\u{68ee}"],
    ] {
        let added = diorama(&["new", kind, name, "--game"])
            .arg(copy.0.path())
            .output();
        assert_exit(&added.unwrap(), 0, &["Edited "]);
    }
    copy
}

#[test]
fn a_game_gets_what_its_first_part_of_a_kind_needs() {
    let copy = grow_the_hamlet();
    let read = |file| fs::read_to_string(copy.path(file)).unwrap();
    assert!(read("src/lib.rs").contains("Rules::new(actor::HERO)"));
    assert!(read("src/actors/hero.rs").contains("Pose::Run, anim::pip::RUN"));
    assert!(read("src/battles/diorama_.rs").contains("stage::FIELD"));
    assert_eq!(
        read("assets/messages/fr/self_.txt"),
        read("assets/messages/self_.txt")
    );
    let map = read("src/maps/village_green.rs");
    assert_eq!(map.matches('\n').count(), map.matches("\r\n").count());
}

#[test]
#[ignore = "it compiles another game; run by --full"]
fn that_game_compiles_and_fights() {
    let copy = grow_the_hamlet();
    let played = diorama(&["sim", "--frames", "200", "--battle", "alone", "--game"])
        .arg(copy.0.path())
        .output();
    assert_exit(&played.unwrap(), 0, &["BATTLE"]);
}
