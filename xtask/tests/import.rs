//! The `import` command, as a maker runs it.

use std::path::Path;
use std::process::Command;

/// The command's exit status, and all that it printed.
fn import(file: &Path) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_diorama"));
    let output = command.arg("import").arg(file).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code(), printed)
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
        let (status, printed) = import(&diorama_cli::sample_game().join("assets").join(file));
        assert_eq!(status, Some(0), "{printed}");
        assert!(
            printed.contains(fact) && printed.contains("size: "),
            "{printed}"
        );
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
        let (status, printed) = import(&folder.path().join(file));
        assert_eq!(status, Some(1), "{printed}");
        assert!(printed.contains(&format!("{file}: {cause}")), "{printed}");
        assert!(printed.contains("\nhelp: "), "{printed}");
    }
}
