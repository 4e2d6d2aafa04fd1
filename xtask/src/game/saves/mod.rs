//! Keeps a game's saves right through its maker's edits, and tells the engine how they name things.

mod declared;
mod ids;

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::io::ErrorKind;

use anyhow::{Context, Result, bail, ensure};
use declared::Variable;
pub use declared::{Declared, Place};
use diorama_engine::saves::largest_save;
use diorama_engine::{Destination, Entry, Item, Map};
use diorama_formats::overlay;
use diorama_formats::save::MAX_BODY;
use ids::{Ids, Kind, Thing};
use zerocopy::transmute;

use super::{Game, files, start};

/// It lies beside `game.toml`.
pub const FILE: &str = "saves.ids";

/// The start of a new game's file. Two games from one template must not take each other's saves.
pub fn fresh_identity() -> String {
    format!("{}game {:08x}\n", ids::HEADING, fastrand::u32(1..))
}

/// The types that are saved as they are, each with the value that takes most room.
const NUMBERS: [(&str, i32); 9] = [
    ("u8", u8::MAX as i32),
    ("i8", i8::MIN as i32),
    ("Wrapping<i8>", i8::MIN as i32),
    ("i32", i32::MIN),
    ("f32", i32::MIN),
    ("Ticks", i32::MIN),
    ("Rgb", i32::MIN),
    // These two are hashes of names.
    ("Sound", i32::MIN),
    ("Song", i32::MIN),
];
/// The engine's types that are saved by ID, and the tables for them.
const NAMED: [(&str, Kind); 5] = [
    ("Item", Kind::Item),
    ("Map", Kind::Map),
    ("Destination", Kind::Entry),
    ("Partner", Kind::Partner),
    ("Language", Kind::Language),
];

/// All that a game has now which a save can name, each with its value in this build.
#[derive(Default)]
struct Present(Vec<(Thing, u32)>);

/// Brings the game's file of IDs up to date, and gives the Rust for its `Ledger`.
pub fn ledger(game: &Game, start: Destination) -> Result<String> {
    let (file, present) = (game.folder.join(FILE), Present::of(game)?);
    let place = || file.display().to_string();
    let bytes = match fs::read(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        bytes => bytes.with_context(place)?,
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut ids = Ids::parse(&text).with_context(place)?;
    let things = Vec::from_iter(present.0.iter().map(|it| it.0.clone()));
    ids.reconcile(&game.header.title, &things)
        .with_context(place)?;
    let code = present.code(game, &ids, start)?;
    if ids.text != text {
        files::update(&file, &ids.text)?;
    }
    Ok(code)
}

impl Present {
    fn of(game: &Game) -> Result<Self> {
        let mut present = Self::default();
        let declared = || game.shared.iter().map(|it| &it.saved);
        for variable in declared().flat_map(|it| &it.variables) {
            let place = || {
                format!(
                    "{}: `{}`",
                    game.folder.join("src/lib.rs").display(),
                    variable.name.replace('.', "::")
                )
            };
            present.add_variable(game, variable).with_context(place)?;
        }
        for (index, name) in (0..).zip(declared().flat_map(|it| &it.items)) {
            present.add_item(name, Item::declared(index));
        }
        for (name, token) in [
            (".coin", Item::COIN),
            (".heart", Item::HEART),
            (".flower", Item::FLOWER),
        ] {
            if present.has_a("Item") {
                present.add_item(name, token);
            }
        }
        let has_places = present.has_a("Destination");
        for (index, map) in (0..)
            .zip(&game.assets.maps)
            .filter(|it| it.1.geometry.is_none())
        {
            present.add(Kind::Map, &map.name.module, index.into());
            for (entry, name) in (0..).zip(&map.asset.entries).filter(|_| has_places) {
                let place = transmute!(Destination::new(Map(index), Entry(entry)));
                present.add(
                    Kind::Entry,
                    &format!("{}.{}", map.name.module, name.module),
                    place,
                );
            }
        }
        for (index, it) in (0..)
            .zip(&game.overlays)
            .filter(|it| it.1.kind == overlay::Kind::Partner)
        {
            present.add(Kind::Partner, &it.name.module, index);
        }
        for (index, name) in (1..).zip(&game.assets.text.languages) {
            present.add(Kind::Language, &name.module, index);
        }
        Ok(present)
    }

    fn add(&mut self, kind: Kind, name: &str, value: u32) {
        self.0.push((Thing::new(kind, name), value));
    }

    fn add_item(&mut self, name: &str, item: Item) {
        let number: u16 = transmute!(item);
        self.add(Kind::Item, name, number.into());
    }

    fn variables(&self) -> impl Iterator<Item = &Thing> {
        self.0
            .iter()
            .map(|it| &it.0)
            .filter(|it| it.kind == Kind::Variable)
    }

    fn has_a(&self, rust_type: &str) -> bool {
        self.variables().any(|it| it.detail == rust_type)
    }

    fn add_variable(&mut self, game: &Game, variable: &Variable) -> Result<()> {
        let rust_type = &*variable.rust_type;
        let count = variable.count().context(
            "the build must know this array's length\nhelp: write it as a number, up to 3072",
        )?;
        let enums = game.shared.iter().flat_map(|it| &it.saved.enums);
        let is_known = rust_type == "bool"
            || NUMBERS.iter().any(|it| it.0 == rust_type)
            || NAMED.iter().any(|it| it.0 == rust_type);
        match *Vec::from_iter(enums.filter(|it| it.0 == rust_type)) {
            [] if is_known => {}
            [(_, variants)] if !is_known => {
                let before = [""].into_iter().chain(variants.iter().map(|it| &**it));
                let steps = (0..)
                    .zip(variants)
                    .zip(before)
                    .filter(|_| !self.has_a(rust_type));
                let steps = Vec::from_iter(steps.map(|((index, name), before)| {
                    let detail = before.to_owned();
                    (
                        Thing {
                            detail,
                            ..Thing::new(Kind::Step, format!("{rust_type}.{name}"))
                        },
                        index,
                    )
                }));
                self.0.extend(steps);
            }
            [] => bail!(
                "a `{rust_type}` cannot be saved\nhelp: make it a `bool`, a number, a `#[value]` enum of this game's, or one of {}; or make it a `map` variable",
                NAMED.map(|it| it.0).join(", ")
            ),
            _ => bail!(
                "more than one type is called `{rust_type}`\nhelp: rename the enum, as saves know it by its name"
            ),
        }
        let detail = rust_type.to_owned();
        self.0.push((
            Thing {
                detail,
                count,
                ..Thing::new(Kind::Variable, &*variable.name)
            },
            0,
        ));
        Ok(())
    }

    /// The IDs of a kind whose names start with `prefix`, with their values. Those that are present come first.
    fn table(&self, ids: &Ids, kind: Kind, prefix: &str) -> Vec<(u16, u32)> {
        let own = self.0.iter().filter(|it| it.0.kind == kind);
        let values: HashMap<_, _> = own.map(|(thing, value)| (&*thing.name, *value)).collect();
        let known = Vec::from_iter(
            (1..)
                .zip(&ids.things)
                .filter(|it| it.1.kind == kind && it.1.name.starts_with(prefix)),
        );
        let kept = known
            .iter()
            .filter_map(|(id, thing)| Some((*id, *values.get(&*thing.name)?)));
        // A story that was at a step which is gone goes back to the one before.
        let before = |step: &&Thing| {
            known
                .iter()
                .map(|it| it.1)
                .find(|it| it.name == format!("{prefix}{}", step.detail))
        };
        let gone = known
            .iter()
            .filter(|it| kind == Kind::Step && !values.contains_key(&*it.1.name));
        let replaced = gone.filter_map(|&(id, step)| {
            let mut earlier = std::iter::successors(Some(step), before).take(known.len());
            Some((id, *earlier.find_map(|it| values.get(&*it.name))?))
        });
        kept.chain(replaced).collect()
    }

    fn code(&self, game: &Game, ids: &Ids, start: Destination) -> Result<String> {
        let variables: HashMap<_, _> = self.variables().map(|it| (&it.name, it)).collect();
        let (mut flags, mut numbers, mut passed) = (String::new(), String::new(), HashMap::new());
        let (mut bits, mut widest, mut tables) = (0, Vec::new(), Vec::new());
        for run in ids.things.iter().filter(|it| it.kind == Kind::Variable) {
            let (now, count) = (variables.get(&run.name), run.count);
            let passed: &mut u16 = passed.entry(&run.name).or_default();
            let kept = now.map_or(0, |it| it.count.saturating_sub(*passed).min(count));
            let word = match kept {
                0 => "0".to_owned(),
                _ => format!("{}.word() + {passed}", run.name.replace('.', "::")),
            };
            *passed = passed.saturating_add(count);
            let rust_type = &now.unwrap_or(&run).detail;
            let plain = NUMBERS.iter().find(|it| it.0 == rust_type).map(|it| it.1);
            let names = if kept == 0 || plain.is_some() || rust_type == "bool" {
                "None".to_owned()
            } else {
                tables.extend(Some(rust_type).filter(|it| !tables.contains(it)));
                format!("Some({}_IDS)", rust_type)
            };
            let out = if run.detail == "bool" {
                bits += usize::from(count);
                &mut flags
            } else {
                widest.extend(
                    (0..count).map(|it| i32::from(it < kept) * plain.unwrap_or(u16::MAX.into())),
                );
                &mut numbers
            };
            writeln!(
                out,
                "        diorama::saves::Run {{ word: {word}, count: {count}, kept: {kept}, names: {names} }},"
            )?;
        }
        let partners = self.table(ids, Kind::Partner, "");
        let size = largest_save(partners.len(), bits, widest).size();
        ensure!(
            size <= MAX_BODY,
            "a save of this game could take {size} bytes, and its slot has {MAX_BODY}\n\
             help: have fewer `game` and `area` variables, or smaller ones: a `bool` takes an eighth of a byte, a `u8` two and an `i32` five"
        );

        let mut out = String::from("{\n");
        for rust_type in tables {
            let table = match NAMED.iter().find(|it| it.0 == rust_type) {
                Some(&(_, kind)) => self.table(ids, kind, ""),
                None => self.table(ids, Kind::Step, &format!("{rust_type}.")),
            };
            writeln!(
                out,
                "    const {rust_type}_IDS: diorama::saves::Names = &{table:?};"
            )?;
        }
        let maps = self
            .table(ids, Kind::Map, "")
            .into_iter()
            .filter_map(|(id, index)| {
                let usual = start::on_map(&game.assets, index as u16, None);
                Some((id, transmute!(usual.ok()?)))
            });
        let (maps, start): (Vec<(u16, u32)>, u32) = (maps.collect(), transmute!(start));
        let [items, languages] = [Kind::Item, Kind::Language].map(|it| self.table(ids, it, ""));
        let (id, count) = (ids.game, ids.things.len());
        Ok(out
            + &format!(
                "    diorama::saves::Ledger {{
        owner: diorama::saves::Owner {{ game: {id}, ids: {count} }},
        flags: &[\n{flags}        ],
        numbers: &[\n{numbers}        ],
        items: &{items:?},
        maps: &{maps:?},
        partners: &{partners:?},
        languages: &{languages:?},
        start: {start},
    }}
}}"
            ))
    }
}
