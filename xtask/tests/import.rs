//! The `import` command, as a maker runs it.

pub mod support;

use std::path::{Path, PathBuf};
use std::process::Output;

use support::{assert_exit, assert_golden, diorama};

fn import(file: &Path) -> Output {
    diorama(&["import"]).arg(file).output().unwrap()
}

fn sample(file: &str) -> PathBuf {
    diorama_cli::sample_game().join("assets").join(file)
}

#[test]
fn it_says_what_an_asset_became() {
    for (file, fact) in [
        ("maps/village_green.glb", "entries: EAST, START\n"),
        (
            "sprites/pip.png",
            "animations: FALL, IDLE, JUMP, RUN, WALK\n",
        ),
    ] {
        assert_exit(&import(&sample(file)), 0, &[fact, "size: "]);
    }
}

#[test]
fn the_console_draws_the_preview() {
    let scratch = tempfile::tempdir().unwrap();
    let picture = scratch.path().join("new folder/preview.png");
    for (file, golden) in [
        ("maps/village_green.glb", "preview-map"),
        ("sprites/pip.png", "preview-sprite"),
    ] {
        let mut command = diorama(&["import", "--preview"]);
        command.args([&picture, &sample(file)]);
        assert_exit(&command.output().unwrap(), 0, &[]);
        assert_golden(golden, &image::open(&picture).unwrap().to_rgb8());
    }
}

#[test]
fn a_missing_or_broken_asset_gives_the_cause_and_the_fix() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("broken.glb"), "glTF").unwrap();
    for (file, cause) in [
        ("missing.png", "cannot read the file"),
        ("broken.glb", "it is not valid glTF"),
        ("map.blend", "this kind of file cannot be imported"),
    ] {
        let output = import(&folder.path().join(file));
        assert_exit(&output, 1, &[&format!("{file}: {cause}"), "\nhelp: "]);
    }
}
