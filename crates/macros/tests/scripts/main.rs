//! Scripts written with the macros, run on the machine.

extern crate self as diorama;
pub use diorama_evt as evt;

mod faults;
mod language;
mod natives;
mod overlays;
mod scheduling;
mod stage;
