//! Makes the console's log readable, with the tables in the program's ELF.

use std::path::Path;
use std::sync::LazyLock;

use addr2line::Loader;
use anyhow::{Context, Result, anyhow};
use defmt_decoder::Table;
use regex::{Captures, Regex};

/// A cached address in RDRAM, as the kernel or ares writes it.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\b(?:0x)?(?:f{8})?(80[0-7][0-9a-f]{5})\b").expect("the pattern is valid")
});

/// Decodes the log of one program.
pub struct Decoder {
    /// A program that never logs has none.
    messages: Option<Table>,
    symbols: Loader,
}

impl Decoder {
    pub fn new(elf: &Path) -> Result<Self> {
        let unreadable = || format!("cannot read the program {}", elf.display());
        let bytes = std::fs::read(elf).with_context(unreadable)?;
        Ok(Self {
            messages: Table::parse(&bytes).with_context(unreadable)?,
            symbols: Loader::new(elf)
                .map_err(|cause| anyhow!("{cause}"))
                .with_context(unreadable)?,
        })
    }

    /// Turns a `defmt` frame, which is `~` and hex digits, into its message. Other lines stay as they are.
    pub fn decode(&self, line: &str) -> String {
        let message = || {
            let bytes = hex::decode(line.strip_prefix('~')?).ok()?;
            let (frame, _) = self.messages.as_ref()?.decode(&bytes).ok()?;
            Some(frame.display_message().to_string())
        };
        message().unwrap_or_else(|| line.to_owned())
    }

    /// Follows each address of code in a line with its function and its place in the source.
    pub fn symbolise(&self, line: &str) -> String {
        let explain = |found: &Captures| {
            let place = u64::from_str_radix(&found[1], 16)
                .ok()
                .and_then(|address| self.place(address));
            place.map_or_else(
                || found[0].to_owned(),
                |place| format!("{} ({place})", &found[0]),
            )
        };
        ADDRESS.replace_all(line, explain).into_owned()
    }

    fn place(&self, address: u64) -> Option<String> {
        let text = self.symbols.get_section_range(b".text")?;
        if !(text.begin..text.end).contains(&address) {
            return None;
        }
        let function = addr2line::demangle_auto(self.symbols.find_symbol(address)?.into(), None);
        let source = self.symbols.find_location(address).ok().flatten();
        Some(
            match source.and_then(|source| source.file.zip(source.line)) {
                Some((file, line)) => format!("{function} at {file}:{line}"),
                None => function.into_owned(),
            },
        )
    }
}
