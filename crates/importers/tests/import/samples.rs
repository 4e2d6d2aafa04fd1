//! The sample game's art, and other people's files where `DIORAMA_SAMPLES` names a folder of them.

use std::io::Write;
use std::path::{Path, PathBuf};

use diorama_importers::{Kind, Report, import_map, import_sprite};

use crate::console::draw;
use crate::sprites::pieces;

/// Imports each asset under `folder`, and reads it back.
fn import_all(folder: &Path) -> Vec<(PathBuf, Report)> {
    let mut reports = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        match Kind::of(&path) {
            Some(Kind::Map) => {
                let map = import_map(&path).unwrap();
                assert!(!draw(&map.scenery).is_empty());
                assert_eq!(
                    import_map(&path).unwrap().scenery,
                    map.scenery,
                    "two imports differ"
                );
                reports.push((path, map.report));
            }
            Some(Kind::Sprite) => {
                let sprite = import_sprite(&path).unwrap();
                for animation in 0..sprite.animations.len() {
                    assert!(!pieces(&sprite, animation as u16, 0, false).is_empty());
                }
                reports.push((path, sprite.report));
            }
            None if path.is_dir() => reports.extend(import_all(&path)),
            None => {}
        }
    }
    assert!(
        reports
            .iter()
            .all(|(path, report)| report.files.contains(path))
    );
    reports
}

#[test]
fn the_hamlet_loses_nothing() {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/hamlet/assets");
    let reports = import_all(&assets);
    assert!(!reports.is_empty());
    for (path, report) in reports {
        assert_eq!(report.reductions, [""; 0], "{}", path.display());
    }
}

#[test]
fn other_peoples_files_import() {
    match std::env::var_os("DIORAMA_SAMPLES") {
        Some(folder) => assert!(!import_all(folder.as_ref()).is_empty()),
        // The test runner would hide what `eprintln!` says.
        None => writeln!(
            std::io::stderr(),
            "DIORAMA_SAMPLES is not set: skipping its files"
        )
        .unwrap(),
    }
}
