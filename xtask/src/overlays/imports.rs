//! What the overlays need of the core. A table of it is added to the object, which both keeps it in
//! the link and tells where it went.

use std::collections::HashMap;

use anyhow::{Context, Result};
use object::elf::{self, Rela32, SectionHeader32};
use object::read::elf::{FileHeader, SectionHeader};
use object::{BigEndian, Object, ObjectSection, U32, pod};

use super::graph::{Elf, Reference};

/// The linker script keeps this section, outside the console's memory.
const SECTION: &str = ".imports";

/// The place in the table of each symbol and addend.
#[derive(Default)]
pub struct Imports(HashMap<(u32, i32), usize>);

/// The table, as the linker has filled it in.
pub struct Addresses(Imports, Vec<u32>);

impl Imports {
    pub fn add(&mut self, reference: &Reference) {
        let next = self.0.len();
        self.0
            .entry((reference.symbol, reference.addend))
            .or_insert(next);
    }

    /// A copy of `object` with the table, in which the sections `unwanted` no longer insist on being
    /// linked. Every index and offset stays as it is.
    pub fn added_to(
        &self,
        object: &[u8],
        unwanted: impl Iterator<Item = usize>,
    ) -> Result<Vec<u8>> {
        let elf = Elf::parse(object)?;
        let mut file = *elf.elf_header();
        let mut headers: Vec<SectionHeader32<_>> =
            file.section_headers(BigEndian, object)?.to_vec();
        for section in unwanted {
            headers[section].sh_flags = U32::new_u64_truncate(BigEndian, elf::SHF_ALLOC);
        }
        let names_at = file.shstrndx(BigEndian, object)? as usize;
        let old_names = headers[names_at].data(BigEndian, object)?;
        let word = |value: usize| U32::new(BigEndian, value as u32);

        let mut entries = Vec::from_iter(&self.0);
        entries.sort_unstable_by_key(|&(_, index)| index);
        let relocation = |(&(symbol, addend), index): (&(u32, i32), &usize)| Rela32 {
            r_offset: word(4 * index),
            r_info: Rela32::r_info(BigEndian, symbol, elf::R_MIPS_32),
            r_addend: object::I32::new(BigEndian, addend),
        };
        let relocations = Vec::from_iter(entries.into_iter().map(relocation));

        let mut copy = object.to_vec();
        let mut append = |bytes: &[u8]| {
            copy.resize(copy.len().next_multiple_of(4), 0);
            copy.extend_from_slice(bytes);
            (word(copy.len() - bytes.len()), word(bytes.len()))
        };
        let names = [old_names, b".rela", SECTION.as_bytes(), b"\0"].concat();
        (headers[names_at].sh_offset, headers[names_at].sh_size) = append(&names);
        let mut section = |name: usize, kind, flags, bytes: &[u8]| {
            let (sh_offset, sh_size) = append(bytes);
            SectionHeader32 {
                sh_name: word(old_names.len() + name),
                sh_type: U32::new(BigEndian, kind),
                sh_flags: U32::new_u64_truncate(BigEndian, flags),
                sh_addr: word(0),
                sh_offset,
                sh_size,
                sh_link: word(0),
                sh_info: word(0),
                sh_addralign: word(4),
                sh_entsize: word(0),
            }
        };
        let table = section(
            ".rela".len(),
            elf::SHT_PROGBITS,
            elf::SHF_ALLOC,
            &vec![0; 4 * relocations.len()],
        );
        let references = SectionHeader32 {
            sh_link: word(elf.elf_symbol_table().section().0),
            sh_info: word(headers.len()),
            sh_entsize: word(size_of::<Rela32<BigEndian>>()),
            ..section(
                0,
                elf::SHT_RELA,
                elf::SHF_INFO_LINK,
                pod::bytes_of_slice(&relocations),
            )
        };
        headers.extend([table, references]);
        // A large game has more sections than the file's header can count. The first section's can.
        headers[0].sh_size = word(headers.len());
        file.e_shnum.set(BigEndian, 0);
        (file.e_shoff, _) = append(pod::bytes_of_slice(&headers));
        copy[..size_of_val(&file)].copy_from_slice(pod::bytes_of(&file));
        Ok(copy)
    }

    /// Reads the table in the `linked` core.
    pub fn resolve(self, linked: &[u8]) -> Result<Addresses> {
        let elf = Elf::parse(linked)?;
        let table = elf
            .section_by_name(SECTION)
            .context("the linked program has no imports")?;
        let words = table
            .data()?
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_be_bytes);
        Ok(Addresses(self, words.collect()))
    }
}

impl Addresses {
    /// Where `reference` leads. It must have been [added](Imports::add).
    pub fn of(&self, reference: &Reference) -> u32 {
        self.1[self.0.0[&(reference.symbol, reference.addend)]]
    }
}
