//! The end of a program that cannot go on: the same report in the log and on the screen.

mod exception;
mod screen;

use core::fmt::{self, Write};
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::exception::Context;
use crate::{cpu, harness, log, reset, video};

static CRASHES: AtomicU32 = AtomicU32::new(0);

/// Stops the program and shows `report`. Its first line should say what went wrong.
pub fn fault(report: fmt::Arguments<'_>) -> ! {
    cpu::disable_interrupts();
    match CRASHES.fetch_add(1, Relaxed) {
        // Formatting a report can crash in turn. That crash is reported, but not a third.
        0 | 1 => {
            log::line(format_args!("diorama: crash: {report}"));
            reset::quiesce();
            // SAFETY: interrupts are off, the RSP has stopped, and this never returns.
            let mut screen = screen::Screen::clear(unsafe { video::seize() });
            // A report that is longer than the screen is whole in the log.
            let _ = screen.write_fmt(report);
        }
        _ => {}
    }
    log::line(format_args!("diorama: halted"));
    harness::publish(harness::Kind::Finished, &[]);
    reset::halt()
}

pub(crate) fn exception(context: &Context) -> ! {
    fault(format_args!("{}", exception::Report(context)))
}

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    match info.location() {
        Some(place) => fault(format_args!("panic: {}\nat {place}", info.message())),
        None => fault(format_args!("panic: {}", info.message())),
    }
}
