//! The command line, and what it builds. As one program these are linked once, and a test that waits
//! for a build leaves its core to any other.

mod audio_files;
mod battles;
mod bench;
mod cast;
mod crashes;
mod declaring;
mod evt;
mod gallery;
mod game;
mod generated;
mod goals;
mod import;
mod install;
mod kernel;
mod load;
mod memory;
mod microcode;
mod overlays;
mod pace;
mod playthrough;
mod profile;
mod regions;
mod release;
mod rsp_assembler;
mod runner;
mod saves;
mod soundfont;
mod starter;
mod support;
mod tools;
mod walk;
mod world;
