//! Which sections of a relocatable object refer to which.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use object::read::elf::ElfFile32;
use object::{
    BigEndian, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolKind,
};

pub type Elf<'a> = ElfFile32<'a, BigEndian>;

/// What `#[overlay(map = ..)]` puts before the name of its header's section.
const MAP_HEADER: &str = ".overlay.map.";

pub struct Graph {
    /// By their index in the object.
    pub sections: Vec<Section>,
    /// In order of name.
    pub overlays: Vec<Overlay>,
}

#[derive(Clone, Default)]
pub struct Section {
    /// The path of the Rust item in it. Literals and jump tables have none.
    pub item: Option<String>,
    pub size: u64,
    pub content: Content,
    /// Whether assembly or the linker script may use it, which no relocation would show.
    pub pinned: bool,
    pub refers_to: Vec<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Content {
    Code,
    Constant,
    Writable,
    /// Not in the console's memory: debug information, or the linker's own tables.
    #[default]
    Unloaded,
}

pub struct Overlay {
    pub name: String,
    pub header: usize,
    /// The header's module, all of which is private to the overlay.
    pub module: String,
}

impl Graph {
    pub fn read(object: &[u8]) -> Result<Self> {
        let elf = Elf::parse(object).context("the compiled game is not a MIPS object")?;
        let mut sections = vec![Section::default(); elf.elf_section_table().len()];
        for section in elf.sections() {
            sections[section.index().0] = Section::read(&elf, &section)?;
        }

        let mut overlays = BTreeMap::new();
        for symbol in elf.symbols() {
            let Some(index) = symbol.section_index() else {
                continue;
            };
            let section = &mut sections[index.0];
            let Ok(path) = rustc_demangle::try_demangle(symbol.name()?) else {
                section.pinned |= symbol.is_global() && symbol.kind() != SymbolKind::Section;
                continue;
            };
            let path = section.item.insert(format!("{path:#}"));
            let Some(name) = elf
                .section_by_index(index)?
                .name()?
                .strip_prefix(MAP_HEADER)
            else {
                continue;
            };
            let (module, _) = path.rsplit_once("::").unwrap_or_default();
            let overlay = Overlay {
                name: name.to_owned(),
                header: index.0,
                module: module.to_owned(),
            };
            if let Some(other) = overlays.insert(name, overlay) {
                bail!(
                    "`{}` and `{module}` both declare the overlay `{name}`\nhelp: rename one",
                    other.module
                );
            }
        }
        let overlays = overlays.into_values().collect();
        Ok(Self { sections, overlays })
    }
}

impl Section {
    fn read<'a>(elf: &Elf<'a>, section: &impl ObjectSection<'a>) -> Result<Self> {
        let name = section.name()?;
        let content = match section.kind() {
            // The linker script keeps the log's strings and the scripts' lines out of memory.
            _ if name.starts_with(".defmt") || name == ".sources" => return Ok(Self::default()),
            SectionKind::Text => Content::Code,
            SectionKind::ReadOnlyData | SectionKind::ReadOnlyString => Content::Constant,
            SectionKind::Data | SectionKind::UninitializedData => Content::Writable,
            _ => return Ok(Self::default()),
        };
        let mut refers_to = Vec::new();
        for (_, relocation) in section.relocations() {
            if let RelocationTarget::Symbol(symbol) = relocation.target() {
                let target = elf.symbol_by_index(symbol)?.section_index();
                refers_to.extend(target.map(|index| index.0));
            }
        }
        Ok(Self {
            item: None,
            size: section.size(),
            content,
            pinned: name == ".vectors",
            refers_to,
        })
    }
}
