//! Builds, runs and tests Diorama games: the `diorama` program, as a library for its own tests.

mod bench;
mod chip;
mod cli;
pub mod console;
mod debug;
mod doctor;
pub mod emulator;
mod engine;
pub mod evt;
mod faults;
mod flash;
pub mod game;
pub mod generate;
pub mod import;
pub mod input;
mod log;
mod output;
pub mod overlays;
mod play;
pub mod preview;
mod process;
mod profile;
mod release;
pub mod rig;
mod run;
mod soundfont;
mod test;
mod text;
mod watch;

pub use cli::main;
pub use engine::engine_root;

/// The folder of the sample game.
pub fn sample_game() -> std::path::PathBuf {
    engine_root().join("games/lantern-hollow")
}

/// The folder of the small game that tests play, copy and spoil.
pub fn hamlet() -> std::path::PathBuf {
    engine_root().join("tests/hamlet")
}

/// The folder of the game that shows each thing that the engine can draw.
pub fn gallery() -> std::path::PathBuf {
    engine_root().join("games/gallery")
}
