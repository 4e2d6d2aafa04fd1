//! Turns a maker's files into Diorama's ROM layouts.

#![forbid(unsafe_code)]

mod error;
pub mod layout;
pub mod names;
mod writer;

pub use error::{Error, Problem};
