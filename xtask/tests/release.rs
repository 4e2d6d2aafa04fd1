//! The `release` command.

use std::fs;
use std::process::Command;

use diorama_cli::{engine_root, hamlet};

use crate::support::{assert_exit, diorama};

#[test]
fn a_release_has_its_checksum_and_notices_and_replaces_nothing() {
    let out = tempfile::tempdir().unwrap();
    let out = out.path();
    let release = || {
        let mut command = diorama(&["release", "--out"]);
        command.arg(out).arg("--game").arg(hamlet());
        command.output().unwrap()
    };
    let read = |name| fs::read_to_string(out.join(name)).unwrap();
    fs::write(out.join("diary.txt"), "mine").unwrap();
    assert_exit(&release(), 0, &["Hollow 0.1.0 has no licence file"]);

    let checksum = "hamlet-0.1.0.z64.sha256";
    let mut check = Command::new("sha256sum");
    check.args(["--check", checksum]).current_dir(out);
    assert_exit(&check.output().unwrap(), 0, &["hamlet-0.1.0.z64: OK"]);

    let notices = read("LICENSES.txt");
    for present in [
        "The Diorama contributors",
        "libdragon",
        "Copyright (c) The Rust Project Developers",
        "LLVM Exceptions to the Apache 2.0 License",
        "Copyright (c) 2017 Joaquin Rosales",
        "Daniel Hepper",
        "\n  heapless ",
    ] {
        assert!(notices.contains(present), "no {present:?}");
    }
    let root = engine_root().to_str().unwrap();
    for absent in ["\n  syn ", "\n  serde_derive ", "\n  diorama", root] {
        assert!(!notices.contains(absent), "{absent:?}");
    }

    // As it names no other file, those have come out the same again.
    fs::write(out.join(checksum), "mine").unwrap();
    assert_exit(&release(), 1, &[&format!("would replace {checksum} in")]);
    assert_eq!([read(checksum), read("diary.txt")], ["mine"; 2]);
}
