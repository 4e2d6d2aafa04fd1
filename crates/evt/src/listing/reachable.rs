//! The bytecode of a script and of all that it names, beside their source.

use std::collections::{HashMap, HashSet};
use std::prelude::rust_2024::*;
use std::{format, fs, ptr};

use super::disassemble;
use crate::assemble::{Item, Link, Program};

/// Disassembles `roots` and every script that they lead to, each once.
///
/// The text of each statement comes before its instructions, if its file can be read.
pub fn disassemble_reachable<H>(roots: &[&'static Program<H>]) -> String {
    let mut links: Vec<_> = roots.iter().rev().map(|&root| Link::Script(root)).collect();
    let (mut seen, mut files, mut listings) = (HashSet::new(), HashMap::new(), Vec::new());
    while let Some(link) = links.pop() {
        match link.resolved() {
            Link::Script(script) if seen.insert(ptr::from_ref(script).addr()) => {
                let file = script.source.path;
                let source = files.entry(file).or_insert_with(|| source_lines(file));
                listings.push(format!("// {file}\n{}", annotated(script, source)));
                links.extend(script.links.iter().rev());
            }
            Link::Data(data) if seen.insert(ptr::from_ref(data).addr()) => {
                links.extend(data.0.iter().rev().filter_map(|item| match item {
                    Item::Link(link) => Some(*link),
                    Item::Number { .. } => None,
                }));
            }
            _ => {}
        }
    }
    listings.join("\n")
}

fn source_lines(file: &str) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.lines().map(|line| line.trim().into()).collect()
}

fn annotated<H>(script: &Program<H>, source: &[String]) -> String {
    let mut statements = script.source.lines().peekable();
    let mut text = String::new();
    for instruction in disassemble(script).lines() {
        let position = instruction
            .split_whitespace()
            .next()
            .and_then(|first| first.parse().ok());
        let statement = statements.next_if(|&(start, _)| Some(start) <= position);
        if let Some(line) =
            statement.and_then(|(_, line)| source.get((line as usize).checked_sub(1)?))
        {
            text += &format!("       // {line}\n");
        }
        text += instruction;
        text.push('\n');
    }
    text
}
