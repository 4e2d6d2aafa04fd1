//! Scripts written with the macros, run on the machine.

extern crate self as diorama;
pub use diorama_evt as evt;

mod arrays;
mod classic;
mod control;
mod data;
mod debugger;
mod endings;
mod faults;
mod language;
mod natives;
mod overlays;
mod scheduling;
mod stage;
mod variables;
