//! Tests of the kernel that run inside the console.

#![no_std]
#![no_main]

use diorama::{cartridge, defmt, interrupt, log, pads, video};

diorama::entry!(main);

fn main() -> ! {
    let mut frame = interrupt::wait_for(video::acquire);
    frame.pixels().as_flattened_mut().fill(0x07C1);
    frame.present();
    defmt::info!("payload {=[u8]}", &*cartridge::load(cartridge::payload()));
    log::line(format_args!("{:?}", pads::at_tick(5)));
    panic!("{}", core::hint::black_box(3e10_f32) as i32);
}
