//! Writes the Rust that `diorama::game!()` includes: a game's name constants and its list of maps.
//!
//! A maker's text appears only in string literals. Identifiers are the importers' ASCII ones.

use std::fmt::Write;

use anyhow::{Context, Result};
use diorama_engine::PlayerSprite;
use diorama_importers::Name;

use super::assets::{Assets, Map};

pub fn source(assets: &Assets, player: PlayerSprite) -> Result<String> {
    let mut out = String::new();
    let names: Vec<_> = assets
        .maps
        .iter()
        .map(|map| format!("(diorama::Kind::Map, {:?})", map.name.text))
        .collect();
    let names = names.join(", ");
    writeln!(
        out,
        "\
// Generated from the game's files by every build.

#[doc(hidden)]
pub use ::diorama;

#[doc(hidden)]
pub static GAME: diorama::Game = diorama::Game {{
    overlays: &[{names}],
    player: diorama::{player:?},
}};

/// The entries of every map, as places to go to.
pub mod to {{"
    )?;
    for (index, map) in assets.maps.iter().enumerate() {
        constants(
            &mut out,
            &map.name.module,
            &map.asset.entries,
            "diorama::Destination",
            |entry| {
                format!("diorama::Destination::new(diorama::Map({index}), diorama::Entry({entry}))")
            },
        )?;
    }
    writeln!(out, "}}\n\n/// The maps.\npub mod maps {{")?;
    for map in &assets.maps {
        map_module(&mut out, map)?;
    }
    writeln!(out, "}}")?;
    Ok(out)
}

/// The module that a map's overlay owns. The maker's file is inside, and sees it as `super`.
fn map_module(out: &mut String, map: &Map) -> Result<()> {
    let module = &map.name.module;
    let source = map.source.to_str().with_context(|| {
        let path = map.source.display();
        format!("{path}: Rust cannot compile a file whose path is not Unicode\nhelp: rename it")
    })?;
    writeln!(
        out,
        "\
/// A map.
pub mod {module} {{
    pub use ::diorama::prelude::*;
    pub use crate::to;

    /// The scope of this map's scripts and names.
    pub struct Here;
    impl ::diorama::evt::Scope for Here {{
        type Host = World;
    }}
    impl ::diorama::evt::Private for Here {{}}

    #[path = {source:?}]
    mod code;

    #[doc(hidden)]
    #[::diorama::overlay(map = {module:?})]
    pub static HEADER: ::diorama::Header = ::diorama::Header::World(::diorama::Contents {{ main: code::main.code(), exports: &[] }});
"
    )?;
    for (module, kind, names) in [
        ("entry", "Entry", &map.asset.entries),
        ("model", "Model", &map.asset.models),
        ("collider", "Collider", &map.asset.colliders),
    ] {
        let local = format!("diorama::evt::Local<super::Here, diorama::{kind}>");
        constants(out, module, names, &local, |index| {
            format!("diorama::evt::Local::new(diorama::{kind}({index}))")
        })?;
    }
    Ok(writeln!(out, "}}")?)
}

/// A module with a constant of type `kind` for each of `names`.
fn constants(
    out: &mut String,
    module: &str,
    names: &[Name],
    kind: &str,
    value: impl Fn(usize) -> String,
) -> Result<()> {
    writeln!(
        out,
        "    /// Names from the map's glTF file.\n    pub mod {module} {{"
    )?;
    for (index, Name { text, constant, .. }) in names.iter().enumerate() {
        let doc = format!("`{}`", text.escape_debug());
        writeln!(
            out,
            "        #[doc = {doc:?}]\n        pub const {constant}: {kind} = {};",
            value(index)
        )?;
    }
    Ok(writeln!(out, "    }}")?)
}
