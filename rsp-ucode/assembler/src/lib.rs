//! An assembler for the Nintendo 64's RSP, for use in a build script. `docs/rsp-assembler.md`
//! describes the language.
//!
//! ```
//! let program = diorama_rsp_asm::Assembler::new()
//!     .define("Vertex.colour", 12)
//!     .source("main.s", ".code main\n lw r1, Vertex.colour(r2)")
//!     .assemble("main.s")?;
//! assert_eq!(program.sections[0].bytes, [0x8C, 0x41, 0x00, 0x0C]);
//! # Ok::<(), diorama_rsp_asm::Errors>(())
//! ```

mod effects;
mod encode;
mod error;
mod expression;
mod isa;
mod layout;
mod listing;
mod macros;
mod names;
mod pipeline;
mod reader;
mod register;
mod schedule;
mod source;
mod timing;
mod token;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use error::{Error, Errors, Location};
use listing::Listing;
use reader::Reader;
use timing::Loop;

/// Bytes of instruction memory.
pub const IMEM_SIZE: u32 = 4096;
/// Bytes of data memory.
pub const DMEM_SIZE: u32 = 4096;

/// The constants and in-memory files that a source is assembled with.
#[derive(Clone, Debug, Default)]
pub struct Assembler {
    /// `None` for a value that is too large.
    constants: BTreeMap<String, Option<i64>>,
    sources: BTreeMap<PathBuf, String>,
}

/// Assembled microcode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// DMEM from address 0 to the last initialised byte.
    pub dmem: Vec<u8>,
    /// The code sections, in the order of their first `.code`.
    pub sections: Vec<Section>,
    /// The global labels and constants. Addresses count from the start of their own memory.
    pub symbols: BTreeMap<String, i64>,
    /// The files that were read from disk, for `cargo::rerun-if-changed`.
    pub files: Vec<PathBuf>,
    /// Every instruction with its address, encoding and timing.
    pub listing: String,
}

/// The code of one `.code` name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// Its name.
    pub name: String,
    /// Where in IMEM it runs.
    pub address: u32,
    /// Its instructions, big-endian.
    pub bytes: Vec<u8>,
    /// Its `.schedule` blocks.
    pub blocks: Vec<Span>,
    /// Its backward branches, each with the cycles of one turn that takes no other branch.
    pub loops: Vec<Span>,
}

/// Some instructions, and the time that they take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Where they are in IMEM.
    pub addresses: Range<u32>,
    /// Modelled RSP cycles.
    pub cycles: u32,
}

impl Assembler {
    /// An assembler with no constants.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the source a constant, such as an offset in a Rust type. The name may hold dots.
    pub fn define(&mut self, name: impl Into<String>, value: impl TryInto<i64>) -> &mut Self {
        self.constants.insert(name.into(), value.try_into().ok());
        self
    }

    /// Supplies the file at `path` from memory.
    pub fn source(&mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> &mut Self {
        self.sources.insert(path.into(), text.into());
        self
    }

    /// Assembles the file at `root`, with all that it includes.
    pub fn assemble(&self, root: impl AsRef<Path>) -> Result<Program, Errors> {
        let mut reader = Reader::read(self, root.as_ref())?;
        let reserved = reader.layout.data_end;
        let (dmem, sections) = reader.layout.link(&reader.names, &mut reader.errors);
        if !reader.errors.0.is_empty() {
            return Err(reader.errors);
        }
        let mut program = Program {
            listing: format!("; data: {reserved} bytes, {} initialised\n", dmem.len()),
            dmem,
            sections: Vec::new(),
            symbols: reader.names.symbols(),
            files: reader.files,
        };
        for mut code in sections {
            schedule::reorder(&mut code);
            let (code, issues) = (&code, &timing::issues(&code));
            let words = code.instructions.iter().map(|placed| placed.code.word);
            let slots = 0..code.instructions.len();
            program.listing += &format!("\n{}", Listing { code, issues });
            program.sections.push(Section {
                name: code.name.to_string(),
                address: code.address,
                bytes: words.flat_map(u32::to_be_bytes).collect(),
                blocks: code
                    .blocks
                    .iter()
                    .map(|b| timing::span(code, &b.range, issues))
                    .collect(),
                loops: slots
                    .filter_map(|slot| Some(Loop::ending(code, slot)?.span()))
                    .collect(),
            });
        }
        Ok(program)
    }
}
