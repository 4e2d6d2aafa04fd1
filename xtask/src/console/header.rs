//! The first 64 bytes of a ROM, from which flashcarts and emulators learn what it needs.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

/// The usual places of the code and the version are taken by [`NEEDS`]. These bytes are spare.
const CODE: Range<usize> = 0x18..0x1C;
const VERSION: Range<usize> = 0x1C..0x1F;
const TITLE: Range<usize> = 0x20..0x34;
/// A cartridge; "ED", which has the last byte read as what the ROM needs; North America; that byte.
const NEEDS: (Range<usize>, [u8; 5]) = (
    0x3B..0x40,
    [b'N', b'E', b'D', b'E', SRAM_256_KILOBITS | REGION_FREE],
);
const SRAM_256_KILOBITS: u8 = 3 << 4;
const REGION_FREE: u8 = 1 << 1;

/// What a ROM says of itself.
#[derive(Clone, Debug)]
pub struct Header {
    pub(crate) title: String,
    code: String,
    version: [u8; 3],
}

impl Header {
    /// That of version 1.0.0, with the title's first letters and digits as its code.
    pub fn new(title: &str) -> Result<Self> {
        ensure!(
            title.len() <= TITLE.len() && title.bytes().all(|byte| matches!(byte, b' '..=b'~')),
            "the title {title:?} does not fit a ROM's header\n\
             help: use at most {} ASCII characters",
            TITLE.len()
        );
        let letters = title.chars().filter(char::is_ascii_alphanumeric);
        Ok(Self {
            title: title.to_owned(),
            code: String::from_iter(letters.take(CODE.len())).to_uppercase(),
            version: [1, 0, 0],
        })
    }

    /// Sets the game's short name.
    pub fn set_code(&mut self, code: &str) -> Result<()> {
        let is_plain = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
        ensure!(
            (2..=CODE.len()).contains(&code.len()) && code.bytes().all(is_plain),
            "the code {code:?} does not fit a ROM's header\n\
             help: use 2 to 4 capitals or digits, such as \"LANT\""
        );
        self.code = code.to_owned();
        Ok(())
    }

    /// Sets the version, from one to three numbers with dots between them.
    pub fn set_version(&mut self, version: &str) -> Result<()> {
        let numbers = Option::<Vec<u8>>::from_iter(version.split('.').map(|it| it.parse().ok()));
        let numbers = numbers.filter(|it| it.len() <= VERSION.len());
        let numbers = numbers.with_context(|| {
            format!(
                "the version {version:?} does not fit a ROM's header\n\
                 help: use up to three numbers from 0 to 255, in quotes, such as \"1.2.0\""
            )
        })?;
        self.version = [0; 3];
        self.version[..numbers.len()].copy_from_slice(&numbers);
        Ok(())
    }

    /// All three numbers, with dots between them.
    pub(crate) fn version(&self) -> String {
        self.version.map(|number| number.to_string()).join(".")
    }

    pub(super) fn write(&self, rom: &mut [u8]) {
        for (place, text) in [(TITLE, &self.title), (CODE, &self.code)] {
            let width = place.len();
            rom[place].copy_from_slice(format!("{text:width$}").as_bytes());
        }
        rom[VERSION].copy_from_slice(&self.version);
        rom[NEEDS.0].copy_from_slice(&NEEDS.1);
    }
}

impl Default for Header {
    /// That of a program that is not a game.
    fn default() -> Self {
        Self::new("Diorama").expect("it fits")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(header: &Header) -> [u8; 64] {
        let mut rom = [0; 64];
        header.write(&mut rom);
        rom
    }

    #[test]
    fn a_header_names_the_game_and_asks_for_sram_in_any_region() -> Result<()> {
        let mut header = Header::new("A to-do")?;
        assert_eq!(&bytes(&header)[0x18..0x20], b"ATOD\x01\0\0\0");
        header.set_code("T2")?;
        header.set_version("0.255")?;
        let expected = b"T2  \0\xFF\0\0A to-do             \0\0\0\0\0\0\0NEDE\x32";
        assert_eq!(&bytes(&header)[0x18..], expected);
        Ok(())
    }

    #[test]
    fn what_a_header_cannot_hold_is_refused() {
        let says = |error: anyhow::Error, help| assert!(error.to_string().contains(help));
        for title in ["The Longest Lantern Ever", "Laterne über"] {
            says(Header::new(title).unwrap_err(), "at most 20 ASCII");
        }
        for code in ["", "A", "lant", "LANTE", "ÜB"] {
            says(Header::default().set_code(code).unwrap_err(), "2 to 4");
        }
        for version in ["", "256", "1.2.3.4", "1.", "-1", "one"] {
            says(Header::default().set_version(version).unwrap_err(), "255");
        }
    }
}
