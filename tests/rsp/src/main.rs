//! Runs each image of DMEM and IMEM in the payload until it breaks, and publishes DMEM.

#![no_std]
#![no_main]

use core::ptr::with_exposed_provenance_mut;

use diorama::cartridge;
use diorama::harness::{self, Kind};

const DMEM: usize = 0xA400_0000;
const DMEM_BYTES: usize = 4096;
const IMAGE_BYTES: usize = 2 * DMEM_BYTES;
const SP_STATUS: usize = 0xA404_0010;
const SP_PC: usize = 0xA408_0000;
/// Clear halt, broke, and the interrupt at a `break`.
const START: u32 = 1 << 0 | 1 << 2 | 1 << 7;
const HALTED: u32 = 1;

diorama::entry!(main);

fn read(address: usize) -> u32 {
    // SAFETY: every address in this program is a word of the RSP, which nothing else uses here.
    unsafe { with_exposed_provenance_mut::<u32>(address).read_volatile() }
}

fn write(address: usize, value: u32) {
    // SAFETY: as for `read`.
    unsafe { with_exposed_provenance_mut::<u32>(address).write_volatile(value) }
}

fn main() -> ! {
    let payload = harness::payload();
    for start in (0..payload.len()).step_by(IMAGE_BYTES) {
        let image = cartridge::load(payload.slice(start as u32, IMAGE_BYTES as u32));
        for (word, address) in image.as_chunks().0.iter().zip((DMEM..).step_by(4)) {
            write(address, u32::from_be_bytes(*word));
        }
        write(SP_PC, 0);
        write(SP_STATUS, START);
        while read(SP_STATUS) & HALTED == 0 {}
        let words: [_; DMEM_BYTES / 4] =
            core::array::from_fn(|index| read(DMEM + 4 * index).to_be_bytes());
        harness::publish(Kind::Data, words.as_flattened());
    }
    harness::finish()
}
