//! Diorama's game logic, the same on the host and on the console.

#![no_std]
#![forbid(unsafe_code)]

pub mod draw;
mod pad;

pub use pad::{Buttons, Pad};
