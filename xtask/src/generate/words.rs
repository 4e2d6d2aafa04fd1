//! Random messages.

use std::fmt::Write;

use anyhow::Result;
use diorama_formats::overlay::Kind::{Actor, Map, Partner};
use fastrand::Rng;

use super::plot::ally_name;
use super::size::{FOLK, Size, TOPICS};

const WORDS: [&str; 16] = [
    "lantern", "hollow", "misty", "bridge", "keeper", "gate", "wisp", "mill", "the", "a", "of",
    "quite", "jumps", "beyond", "frozen", "every",
];
const TAGS: [&str; 4] = ["red", "wave", "shake", "bold"];

pub fn phrase(rng: &mut Rng, words: usize) -> String {
    Vec::from_iter((0..words).map(|_| WORDS[rng.usize(..WORDS.len())])).join(" ")
}

/// The name and the text of each file: one for each area, and `names`.
pub fn files(size: Size, rng: &mut Rng) -> Result<Vec<(String, String)>> {
    let mut areas = vec![String::new(); size.areas()];
    for map in 0..size.count(Map) {
        let out = &mut areas[size.area(map)];
        writeln!(out, "== welcome{map}\n{}\n", page(rng))?;
        for (npc, topic) in (0..FOLK).flat_map(|npc| TOPICS.map(|topic| (npc, topic))) {
            let pages = Vec::from_iter((0..rng.usize(1..4)).map(|_| page(rng)));
            writeln!(out, "== {topic}{map}_{npc}\n{}\n", pages.join("\n\n"))?;
        }
    }
    let mut names = String::new();
    let items = (0..size.items()).map(|item| format!("item{item}"));
    let enemies = (0..size.count(Actor)).map(|actor| size.name(Actor, actor));
    let allies = (0..=size.count(Partner)).map(ally_name);
    for thing in items.chain(enemies).chain(allies) {
        let (name, about) = (phrase(rng, 2), phrase(rng, 8));
        writeln!(names, "== {thing}\n{name}\n\n== about_{thing}\n{about}.\n")?;
    }
    let files = (0..).map(|area| format!("area{area}")).zip(areas);
    Ok(files.chain([("names".to_owned(), names)]).collect())
}

fn page(rng: &mut Rng) -> String {
    let [start, stressed, end] = [5, 1, 4].map(|words| phrase(rng, words));
    let tag = TAGS[rng.usize(..TAGS.len())];
    format!("Oh, {start} {{{tag}}}{stressed}{{/}} {end}!")
}
