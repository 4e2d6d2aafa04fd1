//! Loads every file of a game's payload, each alone and with cold caches.

use core::ptr::NonNull;

use diorama::dma::Buffer;
use diorama::harness::{self, Kind};
use diorama::load::{Damaged, Loader};
use diorama::play::store;
use diorama::{cpu, crash};
use diorama_formats::rom::{Directory, File};

/// Publishes the counts that each file took, and then its bytes as RDRAM has them.
pub fn run() -> ! {
    if let Err(damage) = load_all() {
        crash::fault(format_args!("{damage}"))
    }
    harness::finish()
}

fn load_all() -> Result<(), Damaged> {
    let directory = store::load_directory()?;
    let mut loader = Loader::new();
    let mut files = Directory::read(&directory)?.files();
    files.try_for_each(|file| load(file, &mut loader))
}

fn load(file: File, loader: &mut Loader) -> Result<(), Damaged> {
    let mut memory = Buffer::new(file.room());
    let to = NonNull::from(&mut *memory).cast();
    cpu::empty_caches();
    let began = cpu::count();
    // SAFETY: the buffer has the room, and is left alone until the loader has finished.
    unsafe { loader.queue(file, to) };
    loader.finish()?;
    harness::publish(Kind::Data, &cpu::count().wrapping_sub(began).to_be_bytes());
    harness::publish_rdram(Kind::Data, to.addr().get() as u32 & 0x1FFF_FFFF, file.len());
    Ok(())
}
