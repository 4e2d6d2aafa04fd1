//! The `build` and `sim` commands, on the hamlet and on spoilt copies of it.

use std::fs;
use std::path::Path;
use std::process::Output;

use diorama_cli::game::Report;
use diorama_cli::{engine_root, hamlet};
use tempfile::TempDir;

use crate::support;
use crate::support::{HamletCopy, assert_exit};

fn diorama(game: &Path, arguments: &[&str]) -> Output {
    support::diorama(arguments)
        .arg("--game")
        .arg(game)
        .output()
        .unwrap()
}

/// The report of `sim` with the text of an input file.
fn sim(game: &Path, arguments: &[&str], input: &str) -> Report {
    let scratch = TempDir::new().unwrap();
    let [pads, report] =
        ["pads", "report"].map(|name| scratch.path().join(name).display().to_string());
    fs::write(&pads, input).unwrap();
    let output = diorama(
        game,
        &[&["sim", "--input", &pads, "--report", &report], arguments].concat(),
    );
    assert_exit(&output, 0, &[]);
    serde_json::from_slice(&fs::read(report).unwrap()).unwrap()
}

#[test]
fn the_hamlet_is_walked_to_the_woods_and_back() {
    let walk = || {
        sim(
            &hamlet(),
            &["--frames", "700", "--map", "village_green"],
            "0 x=80\n440 x=-80\n520",
        )
    };
    let report = walk();
    assert_eq!(report.log, ["village green", "woods path", "village green"]);
    assert_eq!(
        (&*report.mode, &*report.map, report.ticks),
        ("WORLD", "village_green", 700)
    );
    assert!((report.player.x - 390.0).abs() < 1.0, "{report}");
    assert_eq!(walk(), report);
}

#[test]
fn a_game_starts_on_the_chosen_map() {
    for (start, map, x) in [
        ("woods_path", "woods_path", -390.0),
        ("village_green:east", "village_green", 390.0),
    ] {
        let report = sim(&hamlet(), &["--frames", "60", "--map", start], "");
        assert!(
            report.map == map && (report.player.x - x).abs() < 1.0,
            "{report}"
        );
    }
}

#[test]
fn the_scripts_of_a_map_are_listed_beside_their_source() {
    let output = diorama(&hamlet(), &["evt", "list", "--map", "woods_path"]);
    assert_exit(&output, 0, &[]);
    let listing = String::from_utf8(output.stdout).unwrap();
    for part in [
        "woods_path.rs\nscript main\n",
        "// set_sky(MIST);\n",
        " Call ",
    ] {
        assert!(listing.contains(part), "{listing}");
    }
    assert!(!listing.contains("village_green.rs"), "{listing}");
}

#[test]
fn an_unknown_start_lists_the_known() {
    let game = HamletCopy::new();
    let start = |wanted| ["sim", "--frames", "1", "--map", wanted];
    game.fails(
        &start("wood"),
        &[
            "--map: no map",
            "help: choose one of village_green, woods_path",
        ],
    );
    game.fails(
        &start("village_green:north"),
        &["no entry of village_green", "one of east, start"],
    );
    game.edit("game.toml", "village_green:start", "town");
    game.fails(
        &["build"],
        &[
            "game.toml: `start`: no map",
            "one of village_green, woods_path",
        ],
    );
}

#[test]
fn a_mistake_in_the_settings_gives_its_line() {
    let game = HamletCopy::new();
    game.edit("game.toml", "sprite =", "sprit =");
    game.fails(
        &["build"],
        &[
            "game.toml",
            "line 7",
            "unknown field `sprit`, expected `sprite`",
            "help: ",
        ],
    );
}

#[test]
fn a_setting_that_cannot_serve_is_named() {
    for (old, new, cause) in [
        (
            "Lantern Hollow",
            "Caf\u{e9}",
            "game.toml: `title`: the title",
        ),
        ("LANT", "lant", "game.toml: `code`: the code"),
        ("\"0.1.0\"", "300", "game.toml: `version`: the version"),
        ("\"0.1.0\"", "1.10", "game.toml: `version` is a number"),
        ("Lantern Hollow", "", "game.toml: `title` is empty"),
        ("pip", "pop", "game.toml: `player.sprite`: no sprite"),
    ] {
        let game = HamletCopy::new();
        game.edit("game.toml", old, new);
        game.fails(&["build"], &[cause, "\nhelp: "]);
    }
}

#[test]
fn a_game_that_has_lost_the_engine_is_told_its_path() {
    let dependency = format!("diorama = {{ path = {:?} }}", engine_root());
    for mistake in ["", r#"diorama = { path = "../elsewhere" }"#] {
        let game = HamletCopy::new();
        game.edit("Cargo.toml", &dependency, mistake);
        game.fails(
            &["build"],
            &[
                "Cargo.toml: the dependency `diorama`",
                r#"path = ".diorama""#,
            ],
        );
    }
}

#[test]
fn a_misnamed_sheet_description_is_not_ignored() {
    let game = HamletCopy::new();
    let [old, new] = ["pip", "pipp"].map(|name| game.path(&format!("assets/sprites/{name}.toml")));
    fs::rename(old, new).unwrap();
    game.fails(&["build"], &["pipp.toml: this file describes no sprite"]);
}

#[test]
fn a_missing_file_gives_the_cause_and_the_fix() {
    for (file, cause, fix) in [
        (
            "assets/maps/woods_path.glb",
            "woods_path.rs: this map has no glTF file",
            "help: export it as",
        ),
        (
            "src/maps/woods_path.rs",
            "woods_path.glb: this map has no code",
            "help: create",
        ),
        (
            "assets/sprites/pip.svg",
            "pip.toml: this file describes no sprite",
            "help: give it its art's name",
        ),
        (
            "Cargo.toml",
            "Cargo.toml: ",
            "help: a game is a library package",
        ),
    ] {
        let game = HamletCopy::new();
        game.remove(file);
        game.fails(&["build"], &[cause, fix]);
    }
}

#[test]
fn a_stage_without_code_is_refused() {
    let game = HamletCopy::new();
    std::fs::create_dir(game.path("assets/stages")).unwrap();
    game.write("assets/stages/Old Cove.gltf", "{}");
    let cause = "Old Cove.gltf: this stage has no code";
    game.fails(&["build"], &[cause, "stages/old_cove.rs, holding"]);
}

#[test]
fn a_broken_asset_gives_the_cause_and_the_fix() {
    for file in ["assets/maps/woods_path.glb", "assets/sprites/pip.svg"] {
        let game = HamletCopy::new();
        let bytes = fs::read(game.path(file)).unwrap();
        fs::write(game.path(file), &bytes[..bytes.len() / 2]).unwrap();
        game.fails(&["build"], &[&format!("{file}: "), "\nhelp: "]);
    }
}

#[test]
fn a_map_is_added_with_two_files_and_its_mistakes_are_explained() {
    let game = HamletCopy::new();
    let (source, run) = (
        "src/maps/old_mill.rs",
        ["sim", "--frames", "60", "--map", "old_mill"],
    );
    let main = |body| {
        game.write(
            source,
            &format!("use super::*;\nevt! {{ pub script main() {{\n{body}\n}} }}"),
        )
    };
    fs::copy(
        game.path("assets/maps/woods_path.glb"),
        game.path("assets/maps/Old Mill.GLB"),
    )
    .unwrap();
    game.write("assets/maps/._Old Mill.GLB", "what a file manager leaves");
    game.edit("game.toml", "\n", "\r\n");
    game.edit("game.toml", "title", "\u{feff}title");

    game.write(
        source,
        r#"use super::*;
        #[value] pub enum Wheel { Still, Turning }
        variables! { map { WHEEL: Wheel } }
        #[native] fn release(world: &mut World) -> Result<(), diorama::evt::Cause> {
            world.set(map::WHEEL, Wheel::Turning)
        }
        evt! { pub script main() {
            release();
            if map::WHEEL > Wheel::Still { log("mill"); }
            go_to_map(to::woods_path::WEST);
        } }"#,
    );
    assert_eq!(
        sim(game.0.path(), &run[1..], "").log,
        ["mill", "woods path"]
    );
    let written = || {
        fs::metadata(game.path(".generated/names.rs"))
            .unwrap()
            .modified()
            .unwrap()
    };
    let first = written();

    main("show_model(crate::maps::village_green::model::SAILS, false);");
    game.fails(
        &run,
        &["old_mill.rs:3", "`village_green`", "does not compile"],
    );
    main("ExecOnActor(1, 2);");
    game.fails(&run, &["old_mill.rs:3", "the engine lacks this command"]);
    main("set_camera(0.0, 15.0, 0.0);");
    game.fails(
        &run,
        &[
            "map `Old Mill`",
            "old_mill.rs:3: script `main`",
            "`boom` is 0, but must be",
        ],
    );
    assert_eq!(
        written(),
        first,
        "generated code that is the same is left alone"
    );
}

#[test]
fn build_writes_a_rom_and_says_what_it_takes() {
    let scratch = TempDir::new().unwrap();
    let rom = scratch.path().join("new folder/game.z64");
    let output = diorama(&hamlet(), &["build", "--out", rom.to_str().unwrap()]);
    assert_exit(&output, 0, &[]);
    let (bytes, said) = (
        fs::read(rom).unwrap(),
        String::from_utf8(output.stdout).unwrap(),
    );
    assert!(bytes[0x20..].starts_with(b"Lantern Hollow"));
    for part in [
        &format!("game.z64: {} KiB", bytes.len() / 1024),
        "code and data",
        "map assets",
        "cache of parts",
    ] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn a_fault_on_the_console_is_the_one_that_sim_gives() {
    let game = HamletCopy::new();
    game.edit("src/maps/woods_path.rs", "wave(6.0, 2.0)", "wave(6.0, 0.0)");
    let [report, shot] = ["report", "shot.png"].map(|name| game.path(name).display().to_string());
    let start = ["--frames", "60", "--map", "woods_path", "--report", &report];
    let parts = [
        "a fault stopped a script:\nmap `woods_path`",
        "woods_path.rs:",
        "script `main`: the result is not a finite `f32`",
        "started at ",
    ];
    let commands = [&["sim"][..], &["run", "--headless", "--shot", &shot]];
    let [host, console] = commands.map(|command| {
        game.fails(&[command, &start].concat(), &parts);
        let found: Report = serde_json::from_slice(&fs::read(&report).unwrap()).unwrap();
        game.remove("report");
        (found.ticks, found.mode, found.state_hash)
    });
    assert_eq!((host.0, &*host.1), (60, "WORLD"));
    assert_eq!(host, console);

    // The text has this copy's path, so only the panel is judged: blue, and over a lit map.
    let picture = image::open(shot).unwrap().to_rgb8();
    let [panel, map] = [(17, 17), (8, 17)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert_eq!(panel, [16, 16, 57]);
    assert!(map[1] > 64, "{map:?}");
    assert!(picture.pixels().filter(|pixel| pixel.0 == [255; 3]).count() > 1000);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let game = HamletCopy::new();
    // Any work would stop here, with another message.
    game.remove("Cargo.toml");
    for output in ["src", "game.toml/out"] {
        let output = game.path(output).display().to_string();
        for command in [
            &["build", "--out"][..],
            &["sim", "--frames=1", "--report"],
            &["run", "--headless", "--shot"],
            &["run", "--headless", "--wav"],
            &["run", "--headless", "--report"],
            &["import", "absent.png", "--preview"],
            &["bench", "boot", "--json"],
        ] {
            game.fails(
                &[command, &[&output]].concat(),
                &[&format!("cannot write {output}: "), "\nhelp: name a file"],
            );
        }
    }
}
