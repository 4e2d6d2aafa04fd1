//! The Rust files of a generated game.

use std::fmt::Write;

use anyhow::Result;
use diorama_formats::overlay::Kind;

use super::plot::{Plot, ally_name, met};
use super::scripts::{NUMBERS, Writer};
use super::size::{FOLK, Size};
use super::words::phrase;

/// The parameters of the natives that [`Writer`] calls, what they make of them, and whether they
/// give that back.
const SIGNATURES: [(&str, &str, bool); 5] = [
    ("a: i32", "a", false),
    ("a: i32, b: i32", "a ^ b", false),
    ("a: i32, b: i32", "a.wrapping_sub(b)", true),
    (
        "a: i32, b: i32, c: i32, d: f32",
        "a ^ c ^ (b as f32 * d) as i32",
        false,
    ),
    (
        "a: i32, b: i32, c: i32, d: i32, e: i32",
        "(a * b + c + e) ^ d",
        false,
    ),
];

/// `src/lib.rs`: flags, items and rules, the natives of both hosts, and a module of helpers for each area.
pub fn library(size: Size) -> Result<String> {
    let folk = (0..size.count(Kind::Map)).flat_map(|map| (0..FOLK).map(move |npc| met(map, npc)));
    let flags = String::from_iter(folk.map(|flag| flag + ": bool,\n"));
    let items = String::from_iter((0..size.items()).map(|it| {
        format!("ITEM{it}: Ware::new(msg::names::ITEM{it}, image::ITEM{it}).described_by(msg::names::ABOUT_ITEM{it}).heals(5, 0),\n")
    }));
    let allies = String::from_iter((0..size.count(Kind::Partner)).map(|it| {
        let name = ally_name(it + 1).to_uppercase();
        format!("Ally::new(partner::PARTNER{it}, actor::{name}, msg::names::{name}),\n")
    }));
    let mut out = format!(
        "\
//! A generated game.

#![no_std]

use diorama::prelude::*;

diorama::game!();

variables! {{ game {{
TALLY: i32,
{flags}}} }}

items! {{
{items}}}

pub static RULES: Rules = Rules::new(actor::ALLY0).music(song::SONG0).allies(&[
{allies}]);
"
    );
    for (module, prelude, host, world) in [
        ("in_world", "prelude", "World", "host"),
        ("in_battle", "battle::prelude", "Battle", "host.world_mut()"),
    ] {
        writeln!(
            out,
            "
pub mod {module} {{
use diorama::evt::{{Cause, Shared}};
use diorama::{prelude}::*;

use crate::game;

/// Makes the state hash depend on `value`.
#[native]
pub fn tally(host: &mut {host}, value: i32) -> Result<(), Cause> {{
    let old = {world}.get(game::TALLY).unwrap_or(0);
    {world}.set(game::TALLY, old.rotate_left(5) ^ value)
}}

evt! {{ in Shared<{host}>; pub script leaf() {{ tally(1); }} }}"
        )?;
        for number in 1..NUMBERS {
            writeln!(out, "pub const K{number}: i32 = {number};")?;
        }
        for native in 0..size.natives() {
            let (parameters, value, gives) = SIGNATURES[native % SIGNATURES.len()];
            let (result, given) = if gives {
                ("i32", "value")
            } else {
                ("()", "()")
            };
            writeln!(
                out,
                "#[native]
pub fn native_{native}(host: &mut {host}, {parameters}) -> Result<{result}, Cause> {{
    let value = i32::wrapping_add({value}, {native});
    tally(host, value).map(|()| {given})
}}"
            )?;
        }
        out += "}\n";
    }
    for area in 0..size.areas() {
        writeln!(
            out,
            "
pub mod area{area} {{
use diorama::prelude::*;

#[native]
fn height(_: &World, turn: f32) -> f32 {{
    {area}.5 * sin(turn * 1.{area}) + cos(turn)
}}

evt! {{
    in diorama::evt::Shared<World>;

    pub script bob(card: Model) {{
        lerp turn in 0.0..6.0 over {}.ticks() {{ move_model(card, 0.0, height(turn), 0.0); }}
    }}
}}
}}",
            20 + area
        )?;
    }
    Ok(out)
}

/// One overlay's file. Its `work` logs `label`, runs each of its random scripts for a few ticks, and
/// calls each of its natives.
pub struct File<'a> {
    pub kind: Kind,
    pub label: &'a str,
    pub scripts: usize,
    pub natives: usize,
    pub plot: Plot,
}

impl File<'_> {
    pub fn write(&self, writer: &mut Writer) -> Result<String> {
        let (label, Plot { statics, scripts }) = (self.label, &self.plot);
        let (module, host) = match self.kind {
            kind if kind.is_for_battle() => ("in_battle", "Battle"),
            _ => ("in_world", "World"),
        };
        let mut out = format!("use super::*;\nuse crate::{module}::*;\n\n{statics}\n");
        let mut work = String::new();
        for script in 0..self.scripts {
            writeln!(work, "child thread {{ s{script}().await; }}")?;
        }
        for native in 0..self.natives {
            let rng = &mut writer.rng;
            let table: Vec<_> = (0..rng.usize(4..200)).map(|_| rng.i16(..)).collect();
            let (gain, length, text) = (rng.f32(), table.len(), phrase(rng, 6));
            writeln!(
                out,
                "
static TABLE{native}: [i16; {length}] = {table:?};

#[native]
fn own{native}(_: &{host}, text: &str, reach: f32) -> i32 {{
    let items = text.bytes().map(|byte| TABLE{native}[usize::from(byte) % {length}]);
    items.fold(reach, |sum, item| sum * {gain:?} + f32::from(item) * sin(sum)) as i32
}}"
            )?;
            writeln!(work, "tally(own{native}({text:?}, {native}.25));")?;
        }
        writeln!(
            out,
            "
evt! {{
{scripts}
script work() {{
log({label:?});
{work}wait(4.ticks());
}}
{}}}",
            writer.scripts(self.scripts)
        )?;
        Ok(out)
    }
}
