//! The final link, and the memory images that come of it.

use std::cmp::Reverse;
use std::fmt;
use std::fs;

use anyhow::{Context, Result, anyhow, bail, ensure};
use diorama_formats::overlay::{Kind, PAGE, POOL_PAGES};
use diorama_symbols::{Describer, Sections};
use object::read::elf::ElfFile32;
use object::{BigEndian, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use regex::Regex;

use super::multiply::{self, Function};
use super::{order, toolchain};
use crate::engine_root;
use crate::process::output_of;

type Elf<'a> = ElfFile32<'a, BigEndian>;

/// A linked console program.
pub struct Program {
    /// For tools: symbols, lines and the `defmt` table. Its code is as it was before mending.
    pub elf: Vec<u8>,
    /// Where it starts.
    pub entry: u32,
    /// What is always in memory.
    pub core: Image,
    /// The overlays, in order of kind and name.
    pub overlays: Vec<Image>,
    /// For each [`Kind`], where its region or the pool is in RDRAM.
    pub regions: [u32; Kind::ALL.len()],
    /// The names and line tables of its scripts, which stay in the cartridge.
    pub sources: Vec<u8>,
    /// How much of the console it takes.
    pub memory: Memory,
}

impl Program {
    /// The table from which a crash names functions and lines.
    pub fn symbols(&self) -> Vec<u8> {
        let images = [&self.core].into_iter().chain(&self.overlays);
        let span = |image: &Image| image.address..image.address + image.bytes.len() as u32;
        let parts = Vec::from_iter(images.map(|image| (span(image), image.symbols.as_slice())));
        diorama_symbols::table(&parts)
    }
}

/// Bytes that run at an address.
pub struct Image {
    /// The overlay's kind. The core has none.
    pub kind: Option<Kind>,
    /// The overlay's name, or "core".
    pub name: String,
    /// Where the first byte belongs.
    pub address: u32,
    /// Code and data.
    pub bytes: Vec<u8>,
    /// Its part of the table from which a crash names functions and lines.
    pub symbols: Vec<u8>,
    /// The symbol and the address of each of its functions.
    pub functions: Vec<(String, u32)>,
}

impl Image {
    /// Mends the multiplies of `functions`, and describes them. `debug` has each at its one of `places`.
    pub(crate) fn finish(
        &mut self,
        functions: &[Function<'_>],
        debug: &Describer<'_>,
        places: impl IntoIterator<Item = u32>,
    ) -> Result<()> {
        self.functions = Vec::from_iter(
            functions
                .iter()
                .map(|it| (it.name.to_owned(), it.code.start)),
        );
        let unmended = self.bytes.clone();
        let detours = multiply::mend(self, functions)?;
        let offset = |address| (address - self.address) as usize;
        let described = (functions.iter().zip(places)).map(|(Function { name, code }, place)| {
            diorama_symbols::Function {
                symbol: name,
                address: code.start,
                code: &unmended[offset(code.start)..offset(code.end)],
                described_at: place,
            }
        });
        self.symbols = (debug.part(&Vec::from_iter(described), &detours))
            .context("cannot read the compiler's debug information")?;
        Ok(())
    }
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
    /// For each [`Kind`], its largest overlay, and the most that one may have.
    pub overlays: [Usage; Kind::ALL.len()],
    /// Bytes left for the heap.
    pub heap: u32,
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let resident = [("code and data", self.core), ("statics", self.statics)]
            .map(|(name, usage)| (name.to_owned(), usage));
        let overlays = Kind::ALL.map(|kind| {
            (
                format!("largest {}", kind.word()),
                self.overlays[kind as usize],
            )
        });
        for (name, Usage { used, budget }) in resident
            .into_iter()
            .chain(overlays)
            .filter(|(_, usage)| usage.used != 0)
        {
            let (used, budget) = (used.div_ceil(1024), budget / 1024);
            writeln!(f, "{name:>15} {used:>5} KiB of {budget}")?;
        }
        write!(f, "{:>15} {:>5} KiB", "heap", self.heap / 1024)
    }
}

/// Links a program that has no overlays, and mends the multiplies that early consoles get wrong.
pub fn link(object: &[u8]) -> Result<Program> {
    link_core(object, [0; _])
}

/// The same for the core of any program. Each [`Kind`] that has a region gets one of so many `rooms`.
pub(crate) fn link_core(object: &[u8], rooms: [u32; Kind::ALL.len()]) -> Result<Program> {
    let bytes = run_linker(object, rooms)?;
    let elf = Elf::parse(bytes.as_slice())?;
    let symbol = |name: &str| match elf.symbol_by_name(name) {
        Some(symbol) => Ok(symbol.address() as u32),
        None => Err(anyhow!("the linked program has no `{name}`")),
    };

    let core_start = symbol("__core_start")?;
    let core_budget = symbol("__core_end")? - core_start;
    let core = core_image(&elf, core_start, symbol("__bss_start")? - core_start)?;
    let (mut regions, mut overlays) = ([0; _], [Usage { used: 0, budget: 0 }; _]);
    for kind in Kind::ALL {
        let region = if kind.is_pooled() {
            "pool"
        } else {
            kind.word()
        };
        regions[kind as usize] = symbol(&format!("__{region}_start"))?;
        overlays[kind as usize].budget = kind.limit();
    }
    let pool = (symbol("__pool_end")? - symbol("__pool_start")?) as usize;
    ensure!(
        pool == POOL_PAGES * PAGE,
        "the linker script's pool is not {POOL_PAGES} pages"
    );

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
        overlays,
        heap: symbol("__heap_end")? - symbol("__heap_start")?,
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
        overlays: Vec::new(),
        regions,
        memory,
    })
}

fn run_linker(object: &[u8], rooms: [u32; Kind::ALL.len()]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().context("cannot make a folder to link in")?;
    fs::write(folder.path().join("program.o"), object)?;
    fs::write(
        folder.path().join("order.txt"),
        order::busy_symbols(object)?,
    )?;
    let mut linker = toolchain::linker()?;
    linker
        .current_dir(&folder)
        .args([
            "program.o",
            "--gc-sections",
            "--nmagic",
            "--output=program.elf",
        ])
        .args(Kind::ALL.map(|it| format!("--defsym=__{}_size={}", it.word(), rooms[it as usize])))
        .args([
            "--no-warn-symbol-ordering",
            "--symbol-ordering-file=order.txt",
        ])
        .arg("--script")
        .arg(engine_root().join("linker/console.ld"));
    let Err(complaint) = output_of(&mut linker) else {
        return Ok(fs::read(folder.path().join("program.elf"))?);
    };
    ensure!(
        complaint.to_string().contains("will not fit in region"),
        "the program does not link: {complaint:#}"
    );
    // This fails in the same way, but only after it has written the map.
    linker.arg("--Map=program.map").output()?;
    bail!(
        "the program does not link: {complaint:#}\nthe largest items are:{}\n\
         help: the console's memory is budgeted: move constant data into assets, large statics to \
         the heap, and code into overlays",
        largest_items(&fs::read_to_string(folder.path().join("program.map"))?)?
    )
}

/// A line for each of the largest functions and statics in the linker's map.
fn largest_items(map: &str) -> Result<String> {
    const NAMED: usize = 5;
    // An address in RAM, a load address, a size and an alignment. Symbols are indented furthest.
    let symbol = Regex::new("(?m)^ *8[0-9a-f]{7} +[0-9a-f]+ +([0-9a-f]+) +1 {17}([^=\n]+)$")?;
    let mut items = Vec::new();
    for (_, [size, name]) in symbol.captures_iter(map).map(|found| found.extract()) {
        items.push((u32::from_str_radix(size, 16)?.div_ceil(1024), name));
    }
    items.sort_by_key(|&(size, _)| Reverse(size));
    let line = |(size, name): &(u32, &str)| format!("\n{size:>7} KiB  {name}");
    Ok(items.iter().take(NAMED).map(line).collect())
}

/// The sections that the console loads, laid out from `address` and mended.
fn core_image(elf: &Elf<'_>, address: u32, budget: u32) -> Result<Image> {
    use SectionKind::{Data, ReadOnlyData, ReadOnlyString, Text};

    let mut bytes = Vec::new();
    let mut sections = Vec::new();
    for section in elf.sections() {
        let loaded = matches!(section.kind(), Text | Data | ReadOnlyData | ReadOnlyString);
        if !loaded || matches!(section.name()?, ".imports" | ".eh_frame") {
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
        kind: None,
        name: "core".to_owned(),
        address,
        bytes,
        symbols: Vec::new(),
        functions: Vec::new(),
    };
    let debug = Sections::read(elf.data())?;
    let places = functions.iter().map(|function| function.code.start);
    image.finish(&functions, &Describer::new(&debug)?, places)?;
    ensure!(
        image.bytes.len() <= budget as usize,
        "with its detours round risky multiplies the core takes {} bytes, and has room for {budget}\n\
         help: move code that is heavy with arithmetic into overlays",
        image.bytes.len()
    );
    Ok(image)
}
