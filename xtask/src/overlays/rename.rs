//! Renames sections of an object, leaving every index and offset as it is.

use anyhow::Result;
use object::elf::SectionHeader32;
use object::read::elf::{FileHeader, SectionHeader};
use object::{BigEndian, pod};

use super::graph::Elf;

/// A copy of `object` in which each section of `renames`, by index, has its new name.
pub fn sections(object: &[u8], renames: impl Iterator<Item = (usize, String)>) -> Result<Vec<u8>> {
    let elf = Elf::parse(object)?;
    let file = elf.elf_header();
    let mut headers: Vec<SectionHeader32<_>> = file.section_headers(BigEndian, object)?.to_vec();
    let table = file.shstrndx(BigEndian, object)? as usize;

    let mut names = headers[table].data(BigEndian, object)?.to_vec();
    for (section, name) in renames {
        headers[section]
            .sh_name
            .set(BigEndian, names.len().try_into()?);
        names.extend(name.bytes().chain([0]));
    }
    // The longer table of names no longer fits where it was, so it goes at the end.
    headers[table]
        .sh_offset
        .set(BigEndian, object.len().try_into()?);
    headers[table]
        .sh_size
        .set(BigEndian, names.len().try_into()?);

    let mut renamed = [object, &names].concat();
    let headers = pod::bytes_of_slice(&headers);
    renamed[file.e_shoff(BigEndian) as usize..][..headers.len()].copy_from_slice(headers);
    Ok(renamed)
}
