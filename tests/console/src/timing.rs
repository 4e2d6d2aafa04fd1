//! Video, the tick clock and the pads.

use diorama::cpu::{self, COUNTS_PER_SECOND};
use diorama::interrupt::{wait_for, wait_until};
use diorama::video::{self, Standard};
use diorama::{boot, clock, log, pads};

const GREEN: u16 = 0x07C1;

fn next_blank() {
    let blanks = video::blanks();
    wait_until(|| video::blanks() != blanks);
}

fn green_frame() -> video::Frame {
    let mut frame = video::acquire().expect("a free framebuffer");
    frame.pixels().as_flattened_mut().fill(GREEN);
    frame
}

pub fn the_first_picture_comes_quickly() {
    assert_eq!(video::shown(), None);
    green_frame().present();
    let counts = wait_for(boot::counts_to_first_picture);
    log::line(format_args!(
        "boot: {} ms",
        counts / (COUNTS_PER_SECOND / 1000)
    ));
    assert!(counts < COUNTS_PER_SECOND / 10);
}

pub fn pictures_change_only_at_the_blank() {
    let (skipped, newest) = (green_frame(), green_frame());
    assert!(video::acquire().is_none());
    let (old, new) = (video::shown(), newest.physical());
    assert!(
        [new, skipped.physical(), video::depth()]
            .iter()
            .all(|at| at % 64 == 0)
    );

    next_blank();
    skipped.present();
    newest.present();
    assert_eq!(video::shown(), old);
    let again = video::acquire().expect("the frame that was skipped");
    assert!(video::acquire().is_none());
    next_blank();
    assert_eq!(video::shown(), Some(new));
    assert_eq!(video::acquire().map(|frame| frame.physical()), old);
    drop(again);
}

pub fn a_late_interrupt_does_not_flip() {
    let (frame, old) = (green_frame(), video::shown());
    next_blank();
    let blanks = video::blanks();
    critical_section::with(|_| {
        frame.present();
        // Into the middle of the next picture.
        let start = cpu::count();
        while cpu::count().wrapping_sub(start) < COUNTS_PER_SECOND / 36 {}
    });
    wait_until(|| video::blanks() != blanks);
    assert_eq!(video::shown(), old);
    next_blank();
    assert_ne!(video::shown(), old);
}

pub fn the_clock_ticks_evenly_sixty_times_a_second() {
    const TICK: u32 = COUNTS_PER_SECOND / 60;

    let first = clock::ticks() + 7;
    let moment = |tick| {
        wait_until(|| clock::ticks() == tick);
        assert!(clock::fraction() < 0.05);
        (cpu::count(), video::blanks())
    };
    let start = moment(first);
    let mut last = start;
    for tick in first + 1..=first + 60 {
        let now = moment(tick);
        let gap = now.0.wrapping_sub(last.0);
        assert!(gap.abs_diff(TICK) < TICK / 50, "tick {tick} took {gap}");
        wait_until(|| clock::fraction() > 0.9);
        last = now;
    }
    let (standard, blanks) = (video::standard(), last.1 - start.1);
    log::line(format_args!("{standard:?}: {blanks} pictures in 60 ticks"));
    assert_eq!(blanks, if standard == Standard::Pal { 50 } else { 60 });
}

pub fn the_pads_answer_at_every_tick() {
    let first = clock::ticks() + 1;
    for tick in first..first + 12 {
        assert_eq!(pads::at_tick(tick)[0], Some(Default::default()));
        assert_eq!(clock::ticks(), tick);
    }
    let plugged = pads::at_tick(0).map(|pad| pad.is_some());
    log::line(format_args!("pads: {plugged:?}"));
}
