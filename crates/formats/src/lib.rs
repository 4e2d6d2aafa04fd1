//! Every ROM layout of Diorama, defined once for its writer and its reader.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod adpcm;
pub mod archive;
pub mod cartridge;
pub mod collision;
pub mod dev;
pub mod goals;
pub mod harness;
pub mod hud;
pub mod image;
pub mod layout;
pub mod lz;
pub mod mesh;
pub mod message;
pub mod microcode;
pub mod mixer;
pub mod models;
pub mod overlay;
pub mod places;
pub mod rdp;
pub mod rig;
pub mod rom;
pub mod save;
pub mod scenery;
pub mod sound;
pub mod sprite;
pub mod store;
pub mod symbols;
mod table;
pub mod tmem;

pub use table::{Malformed, Run, Table};

/// Width of the picture in pixels.
pub const SCREEN_WIDTH: u16 = 320;
/// Height of the picture in pixels.
pub const SCREEN_HEIGHT: u16 = 240;
/// World units in one glTF metre. The player is about 37 units tall.
pub const UNITS_PER_METRE: f32 = 25.0;
