//! From a console crate to a bootable ROM: [`compile`], [`link`], [`pack`].

pub(crate) mod boot_code;
mod cargo;
mod header;
mod link;
mod multiply;
pub(crate) mod order;
pub(crate) mod packages;
mod rom;
mod symbols;
pub(crate) mod toolchain;

use std::path::Path;

use anyhow::Result;
pub(crate) use cargo::compile_for_host;
pub use cargo::{Profile, clippy, compile};
pub use header::Header;
pub(crate) use link::link_core;
pub use link::{Image, Memory, Program, Usage, link};
pub(crate) use multiply::{Function, room_for_detours};
pub use rom::{Rom, attach, check_rom_size, pack};
pub(crate) use symbols::link_symbols;

/// Every step, for a program that has no overlays.
pub fn build(manifest: &Path, profile: Profile, payload: &[u8]) -> Result<Rom> {
    pack(
        &link(&compile(manifest, profile)?)?,
        &Header::default(),
        payload,
    )
}
