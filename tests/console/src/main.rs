//! Tests of the kernel that run inside the console. `xtask/tests/kernel.rs` builds and runs them.

#![no_std]
#![no_main]
#![feature(asm_experimental_arch, core_intrinsics)]
#![expect(
    internal_features,
    reason = "only an intrinsic gives the compiler's own trap"
)]

extern crate alloc;

mod cartridge;
mod crashes;
mod float;
mod hangs;
mod interrupts;
mod memory;
mod multiply;
mod payload;
mod reset;
mod timing;

use diorama::{defmt, harness, log};

diorama::entry!(main);

/// Runs each test, and logs its name once it has passed. A test fails by panicking.
macro_rules! run {
    ($($test:path),* $(,)?) => {$(
        $test();
        log::line(format_args!("ok {}", stringify!($test)));
    )*};
}

fn main() -> ! {
    let scenario = payload::scenario();
    match str::from_utf8(&scenario).expect("a name").trim_end() {
        "devices" => devices(),
        "float" => floats(),
        name if let Some(part) = name.strip_prefix("stuck ") => hangs::provoke(part),
        "reset" => resets(),
        crash => crashes::provoke(crash),
    }
    pass()
}

fn pass() -> ! {
    log::line(format_args!("all passed"));
    harness::finish()
}

fn devices() {
    run![
        timing::the_first_picture_comes_quickly,
        timing::pictures_change_only_at_the_blank,
        timing::a_late_interrupt_does_not_flip,
        timing::the_clock_ticks_evenly_sixty_times_a_second,
        timing::the_pads_answer_at_every_tick,
        interrupts::whole_registers_survive,
        interrupts::critical_sections_nest,
        memory::the_heap_is_as_large_as_budgeted_and_reused,
        memory::buffers_own_whole_cache_lines,
        memory::devices_see_what_was_shared,
        cartridge::every_length_arrives_whole,
        cartridge::reads_queue_up_in_order,
        cartridge::the_bus_is_shared_with_a_long_read,
        cartridge::urgent_reads_overtake_a_long_load,
        multiply::mended_multiplies_still_multiply,
    ];
    defmt::info!("defmt {=i32} {=str} {=f32}", -64, "text", 0.5);
    defmt::warn!("{=[u8]}", [7; 300]);
    defmt::debug!("below the level of the log");
}

fn resets() {
    run![
        reset::the_rdrams_current_is_fixed,
        reset::the_motor_starts_and_stops,
        reset::every_device_comes_to_rest_in_time,
    ];
}

fn floats() {
    run![
        float::singles_give_rusts_results,
        float::doubles_give_rusts_results,
        float::long_integers_convert,
        float::roots_and_roundings_complete,
        float::branches_go_on_after_their_slot,
        interrupts::a_handler_can_trap,
    ];
}
