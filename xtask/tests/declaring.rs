//! How a game declares its overlays, what `size` makes of them, and the mistakes that it can make.

use diorama_cli::console;

use crate::support::{HamletCopy, assert_exit, diorama};

const GOBLIN: &str = "src/actors/goblin.rs";

fn with_main(body: &str, rest: &str) -> String {
    format!("use super::*;\nevt! {{ pub script main() {{ {body} }} }}\n{rest}")
}

/// Runs a command that must succeed, and gives what it prints with single spaces.
#[track_caller]
fn printed(game: &HamletCopy, arguments: &[&str]) -> String {
    let mut command = diorama(arguments);
    let output = command.arg("--game").arg(game.path("")).output().unwrap();
    assert_exit(&output, 0, &[]);
    let text = String::from_utf8(output.stdout).unwrap();
    Vec::from_iter(text.split(' ').filter(|word| !word.is_empty())).join(" ")
}

#[test]
fn a_mistake_in_main_or_an_export_is_refused_before_it_is_compiled() {
    let game = HamletCopy::new();
    let absent = "goblin.rs: this actor has no `pub script main()`\nhelp: add";
    for (text, cause) in [
        ("", absent),
        ("evt! { script main() {} }", absent),
        ("// evt! { pub script main() {} }", absent),
        ("evt! { pub script main(x: i32) {} }", "no parameters"),
        ("evt! { pub script main() -> i32 {} }", "no result"),
        ("evt! { pub script main() {\n}", "unclosed delimiter"),
        (
            "enum Mood {} evt! { pub script main() {} pub script sulk(mood: Mood) {} }",
            "help: move `Mood` to shared code",
        ),
    ] {
        game.write(GOBLIN, text);
        game.fails(&["build"], &[GOBLIN, cause]);
    }
}

#[test]
fn a_mistake_in_an_effect_is_refused_before_it_is_compiled() {
    const EFFECT: &str = "src/effects/puff.rs";
    let game = HamletCopy::new();
    let draw = |parameters| format!("pub fn draw(it: &mut Sight, {parameters}) {{}}");
    let tick =
        |parameters| draw("") + &format!("pub fn tick(it: &mut Instance, {parameters}) {{}}");
    for (text, cause) in [
        (String::new(), "has no `pub fn draw`"),
        (
            draw("a: i32, b: i32, c: i32, d: i32, e: i32"),
            "takes 5 arguments",
        ),
        (
            draw("mood: Mood") + "enum Mood {}",
            "move `Mood` to shared code",
        ),
        (tick("speed: f32"), "`speed: f32`, and `draw` does not"),
        (tick("a: &mut f32, b: &mut f32"), "more than one memory"),
    ] {
        game.write(EFFECT, &text);
        game.fails(&["build"], &[EFFECT, cause]);
    }
}

#[test]
fn each_kind_is_added_with_one_file_and_is_measured() {
    let game = HamletCopy::new();
    game.edit(
        "src/lib.rs",
        "variables! {",
        "pub mod moods { #[diorama::prelude::value] pub enum Mood { Calm, Cross } }
        pub const ANYWHERE: Effect = effect::DUST;
        variables! {",
    );
    game.edit(
        "Cargo.toml",
        "[dependencies]",
        "[lib]\nname = \"tale\"\n[dependencies]\ndiorama.workspace = true\n[workspace.dependencies]",
    );
    let taunt = r#"use crate::moods::Mood;
        evt! { pub script taunt(mood: Mood) -> i32 {
            if mood == Mood::Cross { log("nyah"); }
            return 7;
        } }"#;
    let brawl = r#"add_actor(actor::GOBLIN);
        if actor::goblin::taunt(crate::moods::Mood::Cross).await == 7 { log("seven"); }"#;
    let ballast = "#[native] fn weigh(_: &World) {
        static LOAD: [u8; 9000] = [1; _];
        core::hint::black_box(&LOAD);
    }";
    for (file, body, rest) in [
        ("actors/goblin", "wait(9.secs());", taunt),
        ("actors/unused", "", ""),
        ("battles/Big Brawl", brawl, ""),
        ("stages/ring", r#"log("ring");"#, ""),
        ("partners/moth", r#"log("moth");"#, ""),
        (
            "entities/chest",
            "play_effect(effect::SPARK, 0.0, 0.0, 0.0);",
            "",
        ),
        ("effects/spark", r#"weigh(); log("spark");"#, ballast),
        ("effects/dust", "", ""),
        ("screens/pause", "", ""),
        ("maps/village_green", "", ""),
        (
            "maps/woods_path",
            "thread {
                set_partner(partner::MOTH);
                wait(5.ticks());
                start_entity(entity::CHEST);
                visit_stage(battle::BIG_BRAWL, stage::RING);
            }",
            "",
        ),
    ] {
        game.write(&format!("src/{file}.rs"), &with_main(body, rest));
    }
    let log = printed(&game, &["sim", "--frames=200", "--map=woods_path"]);
    assert!(log.starts_with("moth\nspark\nring\nnyah\nseven\n"), "{log}");
    let listing = printed(&game, &["evt", "list"]);
    assert!(listing.contains("goblin.rs\nscript taunt"), "{listing}");
    console::clippy(&game.path("Cargo.toml")).expect("editors see the game as one crate");

    // Dust and the engine's emotes count everywhere, and the pause screen on maps. The woods add a
    // page of chest, and through it three of spark.
    let size = printed(&game, &["size", "--dev"]);
    for (scene, pages) in [("village_green", 3), ("woods_path", 7), ("big_brawl", 3)] {
        let row = size.lines().find(|row| row.trim().starts_with(scene));
        let found = row.and_then(|row| row.rsplit(' ').next()?.parse().ok());
        assert_eq!(found, Some(pages), "{scene} in {size}");
    }
    assert!(
        !size.contains("fx_puff"),
        "no other stock effect is used: {size}"
    );
    for part in [
        "largest effect",
        "sprite pip",
        "spark",
        "in all",
        "sound coin",
        "song village",
        "instruments of village",
    ] {
        assert!(size.contains(part), "{size}");
    }

    game.edit("src/lib.rs", "pub const ANYWHERE", "const ANYWHERE");
    game.edit("src/entities/chest.rs", "effect::SPARK", "crate::ANYWHERE");
    game.fails(&["build", "--dev"], &["chest.rs:2", "only what is `pub`"]);
}

#[test]
fn a_core_that_does_not_fit_names_its_largest_item() {
    let game = HamletCopy::new();
    let atlas = "#[unsafe(no_mangle)] #[used] static ATLAS: [u8; 900 * 1024] = [1; _];";
    game.edit(
        "src/lib.rs",
        "variables! {",
        &format!("{atlas} variables! {{"),
    );
    game.fails(
        &["build", "--dev"],
        &[
            "region 'core'",
            "largest items are:\n    900 KiB  ATLAS\n",
            "::take_turns",
        ],
    );
}
