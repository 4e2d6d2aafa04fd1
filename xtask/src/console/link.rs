//! The final link, and the memory images that come of it.

use std::fmt::{self, Write};
use std::fs;

use anyhow::{Context, Result, anyhow, ensure};
use object::read::elf::ElfFile32;
use object::{BigEndian, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

use super::multiply::{self, Function};
use super::toolchain;
use crate::engine_root;

type Elf<'a> = ElfFile32<'a, BigEndian>;

const OVERLAY: &str = ".overlay.";

/// A linked console program.
pub struct Program {
    /// For tools: symbols, lines and the `defmt` table. Its code is as it was before mending.
    pub elf: Vec<u8>,
    /// Where it starts.
    pub entry: u32,
    /// What is always in memory.
    pub core: Image,
    /// The overlays, in the order in which they were named.
    pub overlays: Vec<Image>,
    /// The names and line tables of its scripts, which stay in the cartridge.
    pub sources: Vec<u8>,
    /// How much of the console it takes.
    pub memory: Memory,
}

/// Bytes that run at an address.
pub struct Image {
    /// The overlay's name, or "core".
    pub name: String,
    /// Where the first byte belongs.
    pub address: u32,
    /// Code and data.
    pub bytes: Vec<u8>,
}

/// Bytes taken out of a budget.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// Taken.
    pub used: u32,
    /// Allowed.
    pub budget: u32,
}

/// What a program takes of each region of memory. It displays as a line for each.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    /// Resident code and initialised data.
    pub core: Usage,
    /// Zeroed statics.
    pub statics: Usage,
    /// The largest map overlay.
    pub map: Usage,
    /// Bytes left for the heap.
    pub heap: u32,
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, Usage { used, budget }) in [
            ("code and data", self.core),
            ("statics", self.statics),
            ("map overlay", self.map),
        ] {
            let (used, budget) = (used.div_ceil(1024), budget / 1024);
            writeln!(f, "{name:>13} {used:>5} KiB of {budget}")?;
        }
        write!(f, "{:>13} {:>5} KiB", "heap", self.heap / 1024)
    }
}

/// Links `object`, and mends the multiplies that early consoles get wrong.
///
/// The overlay `NAME` is made of the section `.overlay.NAME.header`, then all `.overlay.NAME.*`.
pub fn link(object: &[u8], overlays: &[String]) -> Result<Program> {
    let bytes = run_linker(object, overlays)?;
    let elf = Elf::parse(bytes.as_slice())?;
    let symbol = |name: &str| match elf.symbol_by_name(name) {
        Some(symbol) => Ok(symbol.address() as u32),
        None => Err(anyhow!("the linked program has no `{name}`")),
    };

    let core_start = symbol("__core_start")?;
    let core_budget = symbol("__core_end")? - core_start;
    let core = image(&elf, "core", core_start, core_budget, |section| {
        !overlays.iter().any(|name| is_overlay(section, name))
    })?;
    let map_start = symbol("__map_start")?;
    let map_budget = symbol("__map_end")? - map_start;
    let overlays = overlays.iter().map(|name| {
        image(&elf, name, map_start, map_budget, |section| {
            is_overlay(section, name)
        })
    });
    let overlays = overlays.collect::<Result<Vec<_>>>()?;

    let (statics_start, statics_end) = (symbol("__bss_start")?, symbol("__bss_end")?);
    let size = |image: &Image| image.bytes.len() as u32;
    let memory = Memory {
        core: Usage {
            used: size(&core),
            budget: core_budget,
        },
        statics: Usage {
            used: statics_end - statics_start,
            budget: symbol("__statics_end")? - statics_start,
        },
        map: Usage {
            used: overlays.iter().map(size).max().unwrap_or(0),
            budget: map_budget,
        },
        heap: symbol("__heap_end")? - statics_end,
    };
    Ok(Program {
        entry: elf.entry() as u32,
        sources: elf
            .section_by_name(".sources")
            .context("the linked program has no `.sources`")?
            .data()?
            .to_vec(),
        elf: bytes,
        core,
        overlays,
        memory,
    })
}

fn is_overlay(section: &str, name: &str) -> bool {
    section.strip_prefix(OVERLAY) == Some(name)
}

fn run_linker(object: &[u8], overlays: &[String]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().context("cannot make a folder to link in")?;
    fs::write(folder.path().join("program.o"), object)?;
    fs::write(folder.path().join("overlays.ld"), overlay_script(overlays)?)?;
    let mut linker = toolchain::linker()?;
    linker
        .current_dir(&folder)
        .args([
            "program.o",
            "--gc-sections",
            "--nmagic",
            "--output=program.elf",
        ])
        .arg("--script")
        .arg(engine_root().join("linker/console.ld"));
    crate::process::output_of(&mut linker).map_err(|complaint| {
        let help = if complaint.to_string().contains("will not fit in region") {
            "\nhelp: the console's memory is budgeted: move constant data into assets, large \
             statics to the heap, and code into a map; split a map that is too large"
        } else {
            ""
        };
        anyhow!("the program does not link: {complaint:#}{help}")
    })?;
    Ok(fs::read(folder.path().join("program.elf"))?)
}

fn overlay_script(overlays: &[String]) -> Result<String> {
    let mut script = String::new();
    for name in overlays {
        ensure!(
            name.chars().all(|c| c.is_alphanumeric() || c == '_'),
            "{name:?} cannot name an overlay\nhelp: use letters, digits and underscores"
        );
        let section = format!("{OVERLAY}{name}");
        writeln!(
            script,
            r#"  "{section}" {{ KEEP(*("{section}.header")) *("{section}.*") }}"#
        )?;
    }
    if !overlays.is_empty() {
        // The load addresses mean nothing, since the ROM is laid out later, but must not collide.
        script = format!("OVERLAY : NOCROSSREFS AT(0x10000000) {{\n{script}}} > map\n");
    }
    Ok(script)
}

/// The sections that `includes` accepts, laid out from `address` and mended.
fn image(
    elf: &Elf<'_>,
    name: &str,
    address: u32,
    budget: u32,
    includes: impl Fn(&str) -> bool,
) -> Result<Image> {
    use SectionKind::{Data, ReadOnlyData, ReadOnlyString, Text};

    let mut bytes = Vec::new();
    let mut sections = Vec::new();
    for section in elf.sections() {
        let loaded = matches!(section.kind(), Text | Data | ReadOnlyData | ReadOnlyString);
        if !loaded || !includes(section.name()?) {
            continue;
        }
        let start = (section.address() as u32).wrapping_sub(address);
        ensure!(
            start <= budget,
            "the section `{}` has no place in the console's memory\n\
             help: remove its `#[link_section]`",
            section.name()?
        );
        let (start, data) = (start as usize, section.data()?);
        bytes.resize(bytes.len().max((start + data.len()).next_multiple_of(4)), 0);
        bytes[start..][..data.len()].copy_from_slice(data);
        sections.push(section.index());
    }

    let functions: Vec<_> = (elf.symbols())
        .filter(|symbol| symbol.kind() == SymbolKind::Text)
        .filter(|symbol| {
            symbol
                .section_index()
                .is_some_and(|i| sections.contains(&i))
        })
        .map(|symbol| Function {
            name: symbol.name().unwrap_or_default(),
            code: symbol.address() as u32..(symbol.address() + symbol.size()) as u32,
        })
        .collect();
    let mut image = Image {
        name: name.to_owned(),
        address,
        bytes,
    };
    multiply::mend(&mut image, &functions)?;
    ensure!(
        image.bytes.len() <= budget as usize,
        "`{name}` takes {} bytes, and its region of memory has {budget}\n\
         help: move constant data into assets, or split the map in two",
        image.bytes.len()
    );
    Ok(image)
}
