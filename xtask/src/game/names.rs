//! Writes the Rust around a maker's files: the name constants, and a module for each overlay.
//!
//! A maker's text appears only in string literals. Identifiers are the importers' ASCII ones.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use diorama_engine::PlayerSprite;
use diorama_formats::overlay::Kind;
use diorama_importers::Name;

use super::code::Overlay;
use super::outline::Signature;
use super::{Game, battles, effects};

pub const BANNER: &str = "// Generated from the game's files by every build.\n";

/// rust-analyzer puts the folder of each module before a `#[path]`, even one that is absolute.
const NO_FOLDER: &str = "#[path = \"\"]";
/// It also cannot reach a module's file in another package, as the stock ones are.
const NOT_IN_EDITORS: &str = "#[cfg(not(rust_analyzer))]";

/// What all of a game's code can name. It belongs in the root of the library.
pub fn shared(game: &Game, player: PlayerSprite, ledger: &str) -> Result<String> {
    let tables = game.tables;
    let area_images = (game.assets.images).of_areas(game.assets.maps.iter().map(|it| &it.name))?;
    let (emotes, battles) = (effects::emotes(&game.overlays), battles::fields(game)?);
    let mut out = format!(
        "
#[doc(hidden)]
pub use ::diorama;

#[doc(hidden)]
#[allow(non_upper_case_globals, clippy::identity_op, reason = \"it is generated\")]
pub static GAME: diorama::Game = diorama::Game {{
    player: diorama::{player:?},
    emotes: {emotes},
    items: CATALOGUE,
    {battles},
    area_images: {area_images},
    tables: diorama::{tables:?},
    ledger: {ledger},
    images: IMAGES,
    text: TEXT,
    hud: HUD,
    overlays: &[\n"
    );
    for Overlay { kind, name, .. } in &game.overlays {
        // The engine knows a stock screen's replacement by its name, however its file spells that.
        let name = if *kind == Kind::Screen {
            &name.module
        } else {
            &name.text
        };
        writeln!(out, "        (diorama::Kind::{kind:?}, {name:?}),")?;
    }
    out += "    ],\n};\n\n/// The entries of every map, as places to go to.\npub mod to {\n";
    let maps = game.assets.maps.iter().enumerate();
    for (index, map) in maps.filter(|(_, map)| map.geometry.is_none()) {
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
    out += "}\n";
    super::sprites::constants(&mut out, &game.assets.sprites)?;
    for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::Map) {
        let (folder, word) = (kind.folder(), kind.word());
        writeln!(out, "\n/// The files of `src/{folder}`.\npub mod {word} {{")?;
        for (index, overlay) in game.overlays.iter().enumerate() {
            if overlay.kind == kind {
                handle(&mut out, game, index)?;
            }
        }
        out += "}\n";
    }
    let title = &game.header.title;
    writeln!(
        out,
        "\n/// That of `game.toml`.\npub const GAME_TITLE: &str = {title:?};"
    )?;
    out += &game.assets.images.code()?;
    out += &game.assets.audio.code()?;
    out += &game.assets.text.code()?;
    out += &game.assets.text.catalogue()?;
    out += &game.assets.hud.code(&game.assets.images)?;
    Ok(out)
}

/// The constant that stands for an overlay, and the module of its exports.
fn handle(out: &mut String, game: &Game, index: usize) -> Result<()> {
    let overlay = &game.overlays[index];
    let Overlay { kind, name, .. } = overlay;
    let (handle, value) = match kind {
        Kind::Battle => ("BattleArea".to_owned(), format!("BattleArea({index})")),
        Kind::Effect => (
            format!("Effect<{}::Arguments>", name.module),
            format!("Effect::new({index}, 0)"),
        ),
        Kind::Entity => (
            format!("Entity<{}::Arguments>", name.module),
            format!("Entity::new({index})"),
        ),
        kind => (format!("{kind:?}"), format!("{kind:?}({index})")),
    };
    constant(
        out,
        name,
        &format!("::diorama::{handle}"),
        &format!("::diorama::{value}"),
    )?;
    if !matches!(kind, Kind::Effect | Kind::Entity | Kind::Battle)
        && overlay.exports().next().is_none()
    {
        return Ok(());
    }
    let (host, prelude) = host(*kind);
    let uses = overlay.outline.uses.iter();
    let uses: String = uses.map(|path| format!(" use {path};")).collect();
    writeln!(
        out,
        "    /// Its public scripts, and an effect's variations or an area's formations.
    #[allow(unused_imports, missing_docs, reason = \"copied from its file\")]
    pub mod {} {{
        use {prelude}::*;{uses}",
        name.module
    )?;
    if *kind == Kind::Effect {
        *out += &effects::names(index, &overlay.outline)?;
    }
    if *kind == Kind::Battle {
        *out += &battles::names(game, index)?;
    }
    let main = overlay.outline.main();
    if let Some(Signature { parameters, .. }) = main.filter(|_| *kind == Kind::Entity) {
        writeln!(out, "        pub type Arguments = {parameters};")?;
    }
    for (export, script) in overlay.exports().enumerate() {
        let Signature {
            name,
            parameters,
            result,
        } = script;
        writeln!(
            out,
            "        ::diorama::evt::import!(pub {name}: ::diorama::{host}, {parameters}, {result} = overlay {index}, export {export});"
        )?;
    }
    Ok(writeln!(out, "    }}")?)
}

/// What the scripts of `kind` act on, and its prelude.
fn host(kind: Kind) -> (&'static str, &'static str) {
    if kind.is_for_battle() {
        ("Battle", "::diorama::battle::prelude")
    } else {
        ("World", "::diorama::prelude")
    }
}

/// The modules of the overlays that have these indices, which are in order.
pub fn modules(game: &Game, indices: &[usize]) -> Result<String> {
    let mut out = String::new();
    let kind = |index: usize| game.overlays[index].kind;
    for indices in indices.chunk_by(|&a, &b| kind(a) == kind(b)) {
        let folder = kind(indices[0]).folder();
        writeln!(
            out,
            "\n/// The code in `src/{folder}`.\n{NO_FOLDER}\n\
             #[allow(unexpected_cfgs, reason = \"an editor sets it\")]\npub mod {folder} {{"
        )?;
        for &index in indices {
            module(&mut out, game, index)?;
        }
        out += "}\n";
    }
    Ok(out)
}

/// The module that an overlay owns. The maker's file is inside, and sees it as `super`.
fn module(out: &mut String, game: &Game, index: usize) -> Result<()> {
    let overlay = &game.overlays[index];
    let (kind, module) = (overlay.kind, &overlay.name.module);
    let source = overlay.source.to_str().with_context(|| {
        let path = overlay.source.display();
        format!("{path}: Rust cannot compile a file whose path is not Unicode\nhelp: rename it")
    })?;
    let (word, (host, prelude)) = (kind.word(), host(kind));
    let variables = match kind {
        Kind::Map | Kind::Battle => "",
        _ => " const HAS_MAP_VARIABLES: bool = false; ",
    };
    let exports: String = (overlay.exports())
        .map(|Signature { name, .. }| {
            format!("crate::{word}::{module}::{name}.provided_by(&code::{name}), ")
        })
        .collect();
    let main = match overlay.outline.main() {
        Some(_) => "code::main",
        None => "::diorama::battle::scripts::nothing",
    };
    let contents =
        format!("::diorama::Contents {{ main: {main}.code().erased(), exports: &[{exports}] }}");
    let (more, header) = match kind {
        Kind::Effect => (
            " pub use ::diorama::effects::prelude::*;",
            effects::header(overlay, &exports)?,
        ),
        _ if battles::is_declared(overlay) => ("", battles::header(overlay, &contents)),
        _ => ("", format!("::diorama::Header::{host}({contents})")),
    };
    let condition = if overlay.is_stock { NOT_IN_EDITORS } else { "" };
    writeln!(
        out,
        "\
/// One {word}.
{NO_FOLDER}{condition}
pub mod {module} {{
    pub use {prelude}::*;{more}
    pub use crate::{{blank, language, msg}};
    pub use crate::{{actor, battle, effect, entity, hud, image, item, partner, screen, stage, to}};
    pub use crate::{{anim, notify, palette, song, sound}};

    /// The scope of its scripts and names.
    pub struct Here;
    impl ::diorama::evt::Scope for Here {{
        type Host = ::diorama::{host};
    }}
    impl ::diorama::evt::Private for Here {{{variables}}}

    #[path = {source:?}]
    #[allow(clippy::duplicate_mod, reason = \"once for each geometry\")]
    mod code;

    #[doc(hidden)]
    #[::diorama::overlay({word} = {module:?})]
    pub static HEADER: ::diorama::Header = {header};
"
    )?;
    if let Some(map) = game.assets.set_of(kind, &overlay.name) {
        let asset = &map.asset;
        // Each module, the type of its constants, what makes one, and the number of the first.
        let tables = [
            ("model", "Model", "", &asset.models, 0),
            ("material", "Material", "", &asset.materials, 0),
            ("clip", "Clip", "", &asset.clips, 0),
            ("entry", "Entry", "", &asset.entries, 0),
            ("collider", "Collider", "", &asset.colliders, 0),
            ("zone", "Collider", "", &asset.zones, asset.colliders.len()),
            ("point", "Place", "::new", &asset.points, 0),
            ("path", "Path", "::new", &asset.paths, 0),
            ("territory", "Territory", "::new", &asset.territories, 0),
            ("npc", "Figure", "::named", &asset.npcs, 0),
        ];
        // Nobody enters a stage, or collides with it.
        let count = if kind == Kind::Map { tables.len() } else { 3 };
        for &(module, kind, make, names, first) in &tables[..count] {
            let local = format!("diorama::evt::Local<super::Here, diorama::{kind}>");
            constants(out, module, names, &local, |index| {
                format!(
                    "diorama::evt::Local::new(diorama::{kind}{make}({}))",
                    first + index
                )
            })?;
        }
    }
    if kind == Kind::Map {
        geometries(out, game, &overlay.source)?;
    }
    Ok(writeln!(out, "}}")?)
}

/// The constants for the other geometries of the map whose code is in `source`.
fn geometries(out: &mut String, game: &Game, source: &Path) -> Result<()> {
    let maps = game.assets.maps.iter().enumerate();
    let own = maps.filter(|(_, map)| map.geometry.is_some() && map.source == source);
    let (indices, names): (Vec<_>, Vec<_>) =
        (own.filter_map(|(index, map)| Some((index, map.geometry.clone()?)))).unzip();
    let local = "diorama::evt::Local<super::Here, diorama::Geometry>";
    constants(out, "geometry", &names, local, |it| {
        format!(
            "diorama::evt::Local::new(diorama::Geometry({}))",
            indices[it]
        )
    })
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
        "    /// Names from the glTF file.\n    pub mod {module} {{"
    )?;
    for (index, name) in names.iter().enumerate() {
        constant(out, name, kind, &value(index))?;
    }
    Ok(writeln!(out, "    }}")?)
}

pub fn constant(out: &mut String, name: &Name, kind: &str, value: &str) -> Result<()> {
    let doc = format!("`{}`", name.text.escape_debug());
    Ok(writeln!(
        out,
        "        #[doc = {doc:?}]\n        pub const {}: {kind} = {value};",
        name.constant
    )?)
}
