//! The `.z64` file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use diorama_formats::cartridge::{Directory, LARGEST_ROM, Span};
use zerocopy::{FromBytes, IntoBytes};

use super::{Header, Memory, Program, boot_code};
use crate::output;

/// The boot code looks for the program on boundaries of this size.
const PROGRAM_ALIGNMENT: usize = 256;
/// Flashcarts copy whole sectors, and some emulators refuse a ROM that ends inside one.
const SECTOR: usize = 512;
const LARGEST: usize = LARGEST_ROM as usize;

/// A bootable image, with what tools need to know of the program in it.
pub struct Rom {
    /// The `.z64` file.
    pub bytes: Vec<u8>,
    /// See [`Program::elf`].
    pub elf: Vec<u8>,
    /// How much of the console the program takes.
    pub memory: Memory,
}

impl Rom {
    /// Adds what the kernel finds with `cartridge::payload`.
    pub(crate) fn add_payload(&mut self, payload: &[u8]) -> Result<()> {
        directory(&mut self.bytes)?.payload = append(&mut self.bytes, payload)?;
        Ok(())
    }

    /// Adds the rows of the menu of a `--dev` ROM.
    pub(crate) fn add_menu(&mut self, rows: &[u8]) -> Result<()> {
        directory(&mut self.bytes)?.menu = append(&mut self.bytes, rows)?;
        Ok(())
    }

    /// Writes the ROM to `path`, and its symbols beside it with the extension `elf`.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        // The ROM goes last, so that it wins if the two paths are one.
        output::write(&path.with_extension("elf"), &self.elf)?;
        output::write(path, &self.bytes)
    }
}

/// Makes a ROM of the core of `program` and `payload`, which the kernel finds with
/// `cartridge::payload`. Overlays belong in the payload.
pub fn pack(program: &Program, header: &Header, payload: &[u8]) -> Result<Rom> {
    let mut bytes = boot_code::read()?;
    header.write(&mut bytes);

    let directory_end = Directory::OFFSET as usize + size_of::<Directory>();
    bytes.resize(directory_end.next_multiple_of(PROGRAM_ALIGNMENT), 0);
    append(&mut bytes, &core_elf(program))?;
    directory(&mut bytes)?.sources = append(&mut bytes, &program.sources)?;
    directory(&mut bytes)?.symbols = append(&mut bytes, &program.symbols())?;
    let mut rom = Rom {
        bytes,
        elf: program.elf.clone(),
        memory: program.memory,
    };
    rom.add_payload(payload).map(|()| rom)
}

/// Adds `attachment` to a finished ROM. The kernel finds it with `cartridge::attachment`.
pub fn attach(rom: &mut Vec<u8>, attachment: &[u8]) -> Result<()> {
    directory(rom)?.attachment = append(rom, attachment)?;
    Ok(())
}

/// Fails unless a cartridge holds `size` bytes.
pub fn check_rom_size(size: usize) -> Result<()> {
    ensure!(
        size <= LARGEST,
        "the ROM would be {} KiB, and a cartridge holds {}\nhelp: shrink or remove assets",
        size.div_ceil(1024),
        LARGEST / 1024
    );
    Ok(())
}

fn append(rom: &mut Vec<u8>, bytes: &[u8]) -> Result<Span> {
    let offset = rom.len();
    let end = (offset + bytes.len()).next_multiple_of(SECTOR);
    check_rom_size(end)?;
    rom.extend_from_slice(bytes);
    rom.resize(end, 0);
    Ok(Span {
        offset: (offset as u32).into(),
        len: (bytes.len() as u32).into(),
    })
}

fn directory(rom: &mut [u8]) -> Result<&mut Directory> {
    let rest = rom
        .get_mut(Directory::OFFSET as usize..)
        .unwrap_or_default();
    let found = Directory::mut_from_prefix(rest).ok();
    Ok(found.context("the file is too short to be a ROM")?.0)
}

/// An ELF file of one segment. The boot code loads every segment that it finds, so it must not see
/// the overlays.
fn core_elf(program: &Program) -> Vec<u8> {
    use object::elf;
    use zerocopy::big_endian::{U16, U32};

    const HEADER: u16 = 52;
    const SEGMENT: u16 = 32;
    const CONTENTS: u32 = 96;

    let (address, size) = (program.core.address, program.core.bytes.len() as u32);
    let mut file = [
        // Big-endian, 32-bit, version 1.
        &elf::ELFMAG[..],
        &[1, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        // An executable for MIPS.
        [2, 8].map(U16::new).as_bytes(),
        // Version, entry, where the segment's header is, no sections, no flags.
        [1, program.entry, HEADER.into(), 0, 0]
            .map(U32::new)
            .as_bytes(),
        [HEADER, SEGMENT, 1, 0, 0, 0].map(U16::new).as_bytes(),
        // Load this, to read, write and run.
        [1, CONTENTS, address, address, size, size, 7, 8]
            .map(U32::new)
            .as_bytes(),
    ]
    .concat();
    file.resize(CONTENTS as usize, 0);
    file.extend(&program.core.bytes);
    file
}
