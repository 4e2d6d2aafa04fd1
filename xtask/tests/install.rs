//! `cargo install`, and then a first game, as a new user has them: with no checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use diorama_cli::engine_root;

use crate::support::assert_exit;

/// Runs a program that must succeed, with nothing of this checkout's in its environment.
#[track_caller]
fn run(folder: &Path, program: impl AsRef<Path>, arguments: &[&str], phrases: &[&str]) {
    let mut command = Command::new(program.as_ref());
    command
        .args(arguments)
        .current_dir(folder)
        .env_remove("DIORAMA_CHECKOUT");
    command.env("DIORAMA_ENGINES", folder.join("engines"));
    assert_exit(&command.output().unwrap(), 0, phrases);
}

/// Installs from `source`, removes what that came from, and plays a new game.
fn install_and_play(folder: &Path, source: &[&str], origin: &str) {
    // Both tests share what cargo has compiled.
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("install");
    let place = [
        "--root",
        "installed",
        "--target-dir",
        built.to_str().unwrap(),
    ];
    run(
        folder,
        "cargo",
        &[&["install"], source, &place].concat(),
        &[],
    );
    fs::remove_dir_all(folder.join(origin)).unwrap();

    let diorama = folder.join("installed/bin/diorama");
    run(folder, &diorama, &["new", "my first game"], &["To play it"]);
    let play = [
        "run",
        "--game=my first game",
        "--headless",
        "--fast",
        "--frames=200",
        "--shot=title.png",
    ];
    run(
        folder,
        &diorama,
        &play,
        &["diorama: ready", "after 200 ticks: TITLE"],
    );
    let picture = image::open(folder.join("title.png")).unwrap().to_rgb8();
    assert!(picture.pixels().any(|it| it.0 > [200; 3]));
    run(
        folder,
        &diorama,
        &["test", "--game=my first game"],
        &["test result: ok"],
    );
    run(
        folder,
        &diorama,
        &["release", "--game=my first game"],
        &["my-first-game-0.1.0.z64.sha256", "LICENSES.txt"],
    );
    let sprite = "my first game/assets/maps/village.glb";
    run(
        folder,
        &diorama,
        &["import", sprite, "--preview=village.png"],
        &[],
    );
}

#[test]
#[ignore = "it takes ten minutes or more; run by --full"]
fn a_game_is_made_and_booted_after_installing_from_git() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, checkout) = (folder.path(), engine_root().to_str().unwrap());
    run(
        folder,
        "git",
        &["clone", "--bare", checkout, "diorama.git"],
        &[],
    );
    let url = format!("file://{}/diorama.git", folder.display());
    install_and_play(
        folder,
        &["--locked", "--git", &url, "diorama-cli"],
        "diorama.git",
    );
}

#[test]
#[ignore = "it takes ten minutes or more; run by --full"]
fn the_same_after_installing_from_packages() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let patches = unpack_packages(folder);
    let cli = format!("packages/diorama-cli-{}", env!("CARGO_PKG_VERSION"));
    install_and_play(folder, &["--path", &cli, "--config", &patches], "packages");
}

/// What the program is built with, it must also find among the packages.
#[test]
fn the_packages_hold_all_that_an_installed_program_carries() {
    let list = |package| {
        let mut command = Command::new("cargo");
        command.args(["package", "--list", "--allow-dirty", "--package", package]);
        command.current_dir(engine_root()).output().unwrap()
    };
    let engine = [
        "assets/screens/pause.rs",
        "games/template/game.toml",
        "linker/console.ld",
        "mips-n64.json",
        "docs/tutorial.md",
    ];
    assert_exit(&list("diorama"), 0, &engine);
    assert_exit(&list("diorama-cli"), 0, &["build.rs", "rig/src/main.rs"]);
}

/// Gives the file of settings by which cargo takes them for those of crates.io.
fn unpack_packages(folder: &Path) -> String {
    let made = folder.join("made");
    let package = [
        "package",
        "--workspace",
        "--no-verify",
        "--allow-dirty",
        "--target-dir",
        made.to_str().unwrap(),
    ];
    run(engine_root(), "cargo", &package, &[]);
    let (unpacked, mut patches) = (folder.join("packages"), String::from("[patch.crates-io]\n"));
    fs::create_dir(&unpacked).unwrap();
    for entry in fs::read_dir(made.join("package")).unwrap() {
        let file = entry.unwrap().path();
        if file.extension() == Some("crate".as_ref()) {
            run(&unpacked, "tar", &["xzf", file.to_str().unwrap()], &[]);
            let stem = file.file_stem().unwrap().to_str().unwrap();
            patches += &format!(
                "{}.path = {:?}\n",
                stem.rsplit_once('-').unwrap().0,
                unpacked.join(stem)
            );
        }
    }
    let file = folder.join("patches.toml");
    fs::write(&file, patches).unwrap();
    file.display().to_string()
}
