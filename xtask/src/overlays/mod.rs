//! Carves overlays out of a compiled game.
//!
//! Rust cannot be told where to put all that a map needs: its generics, closures, strings and jump
//! tables. So the game is first linked to one object with a section for each item. An overlay is
//! then whatever only its header leads to, and those sections are renamed for the final link.

mod graph;
mod placement;
mod rename;

use anyhow::Result;

use crate::console::{self, Program};
use graph::Graph;
use placement::Place;

/// Links the output of [`console::compile`], with an overlay for each `#[overlay]` header in it.
pub fn link(object: &[u8]) -> Result<Program> {
    let graph = Graph::read(object)?;
    let places = placement::place(&graph)?;
    let renames = places.iter().enumerate().filter_map(|(section, place)| {
        let Some(Place::Overlay(overlay)) = *place else {
            return None;
        };
        let overlay = &graph.overlays[overlay];
        let part = if section == overlay.header {
            "header"
        } else {
            "body"
        };
        Some((section, format!(".overlay.{}.{part}", overlay.name)))
    });
    let carved = rename::sections(object, renames)?;
    let names: Vec<_> = graph
        .overlays
        .into_iter()
        .map(|overlay| overlay.name)
        .collect();
    console::link(&carved, &names)
}
