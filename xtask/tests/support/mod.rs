//! What several tests share.

mod copy;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub use copy::HamletCopy;
use image::RgbImage;

/// The program, with these arguments.
pub fn diorama(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_diorama"));
    command.args(arguments);
    command
}

/// Checks a command's exit status, and that it printed each of `phrases`.
#[track_caller]
pub fn assert_exit(output: &Output, status: i32, phrases: &[&str]) {
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{text}");
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

/// Where the approved picture of this name is kept.
pub fn golden_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.png"))
}

/// Compares a picture with the approved one, or replaces that if `DIORAMA_BLESS` is set.
#[track_caller]
pub fn assert_golden(name: &str, picture: &RgbImage) {
    assert_all_golden([(name.to_owned(), picture)]);
}

/// As [`assert_golden`], but saves every picture that differs before it fails.
#[track_caller]
pub fn assert_all_golden<'a>(pictures: impl IntoIterator<Item = (String, &'a RgbImage)>) {
    let mut differences = String::new();
    for (name, picture) in pictures {
        let golden = golden_path(&name);
        if std::env::var_os("DIORAMA_BLESS").is_some() {
            picture.save(&golden).unwrap();
        }
        if !image::open(&golden).is_ok_and(|approved| approved.to_rgb8() == *picture) {
            let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
            picture.save(&actual).unwrap();
            differences += &format!("{} differs from {}\n", actual.display(), golden.display());
        }
    }
    assert!(
        differences.is_empty(),
        "{differences}help: look at it; if it is right, run the test again with DIORAMA_BLESS=1"
    );
}
