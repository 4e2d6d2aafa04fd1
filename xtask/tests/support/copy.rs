use std::fs;
use std::path::PathBuf;

use diorama_cli::{engine_root, hamlet};
use tempfile::TempDir;

use super::{assert_exit, diorama};

/// A copy of the hamlet, in a folder with an awkward name. It starts straight on its first map.
pub struct HamletCopy(pub TempDir);

impl HamletCopy {
    pub fn new() -> Self {
        let copy = Self(TempDir::with_prefix("Caf\u{e9} {game} ").unwrap());
        for folder in [
            "",
            "src",
            "src/maps",
            "assets/maps",
            "assets/messages",
            "assets/music",
            "assets/sprites",
        ] {
            fs::create_dir_all(copy.path(folder)).unwrap();
            for entry in fs::read_dir(hamlet().join(folder)).unwrap() {
                let file = entry.unwrap().path();
                if file.is_file() {
                    fs::copy(&file, copy.path(folder).join(file.file_name().unwrap())).unwrap();
                }
            }
        }
        copy.edit("Cargo.toml", r#""../..""#, &format!("{:?}", engine_root()));
        copy.edit(
            "game.toml",
            "\n[player]",
            "first_screen = \"none\"\n[player]",
        );
        copy
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.path(file)).unwrap();
    }

    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(old), "{file} has no {old}");
        self.write(file, &text.replace(old, new));
    }

    /// Runs a command that must fail with a message that has each of `parts`.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str], parts: &[&str]) {
        let output = diorama(arguments).arg("--game").arg(self.0.path()).output();
        assert_exit(&output.unwrap(), 1, parts);
    }
}
