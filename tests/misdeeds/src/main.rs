//! Does what the plan's payload names, so that the runner's own checks can be tested.

#![no_std]
#![no_main]

use diorama::harness::{self, Kind};
use diorama::{cartridge, defmt};

diorama::entry!(main);

fn main() -> ! {
    let mut request = cartridge::load(harness::payload());
    defmt::info!("asked for {=usize} bytes", request.len());
    match &*request {
        b"hang" => loop {
            core::hint::spin_loop();
        },
        b"trap" => read_nowhere(),
        b"stale" => {
            request[0] = 0;
            let uncached = request.as_ptr().map_addr(|address| address | 0xA000_0000);
            // SAFETY: it is the same byte, read past the cache that holds its new value.
            unsafe { uncached.read_volatile() };
        }
        b"unsynced" => {
            const SYNC_PIPE: u64 = 0x27 << 56;
            harness::publish(Kind::RdpCommands, &SYNC_PIPE.to_be_bytes());
            harness::publish(Kind::RdpListEnd, &[]);
        }
        bytes => harness::publish(Kind::Data, bytes),
    }
    harness::finish()
}

#[inline(never)]
fn read_nowhere() {
    // SAFETY: nothing is mapped there, so the read faults and the program goes no further.
    unsafe { core::ptr::without_provenance::<u32>(0x1000).read_volatile() };
}
