//! Imports a game's sprites, and names their animations, palettes and events.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use diorama_engine::{Action, Bundle, Game, PlayerSprite};
use diorama_importers::{self as importers, Kind, Name, import_sprite};

use super::assets::{find, print_notes};
use super::bundles::Bundles;
use super::cache::Cache;
use super::names::constant;
use super::{files, parallel};

pub struct Sprite {
    pub name: Name,
    bundle: Bundle,
    /// Its parts have gone to the bundle.
    pub asset: importers::Sprite,
}

/// In the order of their names.
pub fn import(game: &Path, cache: &Cache, bundles: &mut Bundles) -> Result<Vec<Sprite>> {
    let folder = game.join("assets/sprites");
    let is_art = |file: &Path| Kind::of(file) == Some(Kind::Sprite);
    let found = files::list(&folder, "sprites", is_art)?;
    let assets = parallel::map(&found, |(_, file)| {
        let description = |_: &_| vec![file.with_extension("toml")];
        cache.get(file, || Ok(import_sprite(file)?), description)
    })?;
    let mut sprites = Vec::new();
    for ((name, file), mut asset) in found.into_iter().zip(assets) {
        print_notes(&file, &asset.report);
        let parts = asset.parts.drain(..).map(|part| part.into_vec());
        let bundle = bundles.add("sprite", &name.module, parts.collect());
        sprites.push(Sprite {
            name,
            bundle,
            asset,
        });
    }
    check_descriptions(&folder, &sprites)?;
    Ok(sprites)
}

/// Finds the sprite that `wanted` names, and the player's animations in it.
pub fn player(sprites: &[Sprite], wanted: &str) -> Result<PlayerSprite> {
    let names = sprites.iter().map(|sprite| &sprite.name);
    let sprite = &sprites[usize::from(find("sprite in assets/sprites", names, wanted)?)];
    let (drawn, mut animations) = (&sprite.asset.animations, Game::EMPTY.player.animations);
    for (action, name, stand_in) in Action::ANIMATIONS {
        let stand_in = animations[stand_in as usize];
        animations[action as usize] = find("animation", drawn, name).unwrap_or_else(|_| {
            // The rest are for moves that a game may never use.
            if matches!(
                action,
                Action::Idle | Action::Walk | Action::Run | Action::Jump | Action::Fall
            ) {
                let shown = &drawn[usize::from(stand_in)].text;
                eprintln!(
                    "note: the player's sprite has no animation `{name}`, so it shows `{shown}`"
                );
            }
            stand_in
        });
    }
    Ok(PlayerSprite {
        sprite: sprite.bundle.0,
        animations,
    })
}

/// Writes the modules `anim`, `palette` and `notify`, each with a module for each sprite.
pub fn constants(out: &mut String, sprites: &[Sprite]) -> Result<()> {
    let mut module = |module, kind, names: fn(&importers::Sprite) -> &[Name]| {
        writeln!(
            out,
            "\n/// Each `{kind}` of each sprite.\npub mod {module} {{"
        )?;
        for Sprite {
            name,
            bundle,
            asset,
        } in sprites
        {
            writeln!(
                out,
                "    /// Those of one sprite.\n    pub mod {} {{",
                name.module
            )?;
            for (index, name) in names(asset).iter().enumerate() {
                let value = format!("{kind}::new(diorama::{bundle:?}, {index})");
                constant(out, name, kind, &value)?;
            }
            *out += "    }\n";
        }
        anyhow::Ok(writeln!(out, "}}")?)
    };
    module("anim", "diorama::Animation", |asset| &asset.animations)?;
    module("palette", "diorama::Palette", |asset| &asset.palettes)?;
    module("notify", "diorama::Notify", |asset| &asset.events)
}

/// A sheet whose description is misnamed would pass for a sprite of one frame.
fn check_descriptions(folder: &Path, sprites: &[Sprite]) -> Result<()> {
    let is_toml = |file: &Path| {
        file.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    };
    let read: HashSet<_> = sprites
        .iter()
        .flat_map(|sprite| &sprite.asset.report.files)
        .filter_map(|file| file.canonicalize().ok())
        .collect();
    for (_, file) in files::list(folder, "sprite descriptions", is_toml)? {
        ensure!(
            file.canonicalize().is_ok_and(|file| read.contains(&file)),
            "{}: this file describes no sprite\n\
             help: give it its art's name, letter for letter, with the extension `.toml`, or remove it",
            file.display()
        );
    }
    Ok(())
}
