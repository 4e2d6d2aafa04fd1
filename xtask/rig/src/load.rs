//! Loads every file and every part of a game's payload: alone and with cold caches for the host to time and
//! compare, and then in the other ways that a game does.

use alloc::vec::Vec;
use core::ptr::NonNull;

use diorama::dma::Buffer;
use diorama::harness::{self, Kind};
use diorama::load::{Damaged, Loader, Reader};
use diorama::play::store::{self, MapAssets};
use diorama::{Map, cpu};
use diorama_formats::archive::{LINE, checksum};
use diorama_formats::rom::{self, Directory, File};
use diorama_formats::store::MAX_PART;

/// Fills the line after a file, which the loader must leave alone.
const UNTOUCHED: u8 = 0xA5;

/// Publishes the counts that each file took, and then its bytes as RDRAM has them.
pub fn load_all() -> Result<(), Damaged> {
    let directory = store::load_directory()?;
    let mut loader = Loader::new();
    for file in directory.files() {
        let (memory, counts) = load(file, &mut loader)?;
        publish(counts, &memory[..file.len()]);
    }
    time_parts(&directory)?;
    overlays_arrive_together(&directory, &mut loader)?;
    maps_leave_each_other_whole(&directory, &mut loader)
}

fn publish(counts: u32, bytes: &[u8]) {
    harness::publish(Kind::Data, &counts.to_be_bytes());
    let physical = bytes.as_ptr().addr() as u32 & 0x1FFF_FFFF;
    harness::publish_rdram(Kind::Data, physical, bytes.len());
}

fn time_parts(directory: &Directory) -> Result<(), Damaged> {
    let (mut reader, mut memory) = (Reader::new(), Buffer::new(MAX_PART + LINE));
    for record in directory.records() {
        let room = reader.find(record)?.room();
        memory[room..][..LINE].fill(UNTOUCHED);
        cpu::empty_caches();
        let began = cpu::count();
        let file = reader.find(record)?;
        reader.unpack(&mut [(file, &mut memory[..room])])?;
        publish(cpu::count().wrapping_sub(began), &memory[..file.len()]);
        assert_eq!(memory[room..][..LINE], [UNTOUCHED; LINE]);
    }
    Ok(())
}

/// The memory of `file`, and the counts that it took to fill.
fn load(file: File, loader: &mut Loader) -> Result<(Buffer, u32), Damaged> {
    let mut memory = Buffer::new(file.room() + LINE);
    memory[file.room()..].fill(UNTOUCHED);
    let to = NonNull::from(&mut *memory).cast();
    cpu::empty_caches();
    let began = cpu::count();
    // SAFETY: the buffer has the room, and is left alone until the loader has finished.
    unsafe { loader.queue(file, to) };
    loader.finish()?;
    let counts = cpu::count().wrapping_sub(began);
    assert_eq!(memory[file.room()..], [UNTOUCHED; LINE]);
    Ok((memory, counts))
}

fn overlays_arrive_together(directory: &Directory, loader: &mut Loader) -> Result<(), Damaged> {
    let queue = |&rom::Overlay { file, .. }| {
        let mut memory = Buffer::new(file.room());
        // SAFETY: the buffer has the room, and is left alone until the loader has finished.
        unsafe { loader.queue(file, NonNull::from(&mut *memory).cast()) };
        (file, memory)
    };
    let together = Vec::from_iter(directory.overlays.iter().map(queue));
    loader.finish()?;
    for (file, memory) in together {
        assert!(load(file, loader)?.0[..file.len()] == memory[..file.len()]);
    }
    Ok(())
}

fn maps_leave_each_other_whole(directory: &Directory, loader: &mut Loader) -> Result<(), Damaged> {
    let sum = |map: &rom::Map| {
        let (assets, _) = load(map.assets, loader)?;
        Ok(checksum(map.split(&assets).expect("a map").1))
    };
    let sums: Vec<_> = directory.maps.iter().map(sum).collect::<Result<_, _>>()?;
    let mut assets = MapAssets::new(directory);
    let mut current = None;
    // To each map, back to the last as from a battle's stage, and on again.
    let tour = (0..sums.len() as u16).flat_map(|map| [map, map.saturating_sub(1), map]);
    for (map, sum) in tour.map(|map| (Map(map), sums[usize::from(map)])) {
        assets.prefetch(map, loader);
        loader.finish()?;
        assert!(current.is_none_or(|sum| checksum(assets.scenery()) == sum));
        assets.load(map, loader);
        loader.finish()?;
        assert_eq!(checksum(assets.scenery()), sum);
        current = Some(sum);
    }
    Ok(())
}
