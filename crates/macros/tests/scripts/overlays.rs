//! Nothing runs from an overlay that is gone, and no address reaches the state hash.

use std::hash::{Hash, Hasher};

use diorama_evt::{Code, Overlays, OverlaysFull, Start, StartError};
use diorama_macros::{evt, overlay};

use crate::natives::bind;
use crate::stage::*;

struct Header {
    entry: &'static Code<Stage>,
}

#[overlay(map = "garden")]
static GARDEN: Header = Header { entry: main.code() };

evt! {
    script main() { bind(count); spawn count(1); }
    script count(mut from: i32) { loop { log(from); from += 1; wait(1.ticks()); } }
}

#[test]
fn scripts_and_handles_go_stale_even_if_the_overlay_comes_back() {
    let mut rig = Rig::new();
    let garden = rig.overlays.admit(&GARDEN).unwrap();
    let entry = garden.script(&rig.overlays, |header| header.entry).unwrap();
    rig.machine
        .start(&rig.overlays, entry, (), Start::default())
        .unwrap();
    rig.run(2);

    rig.overlays.evict(garden);
    let again = rig.overlays.admit(&GARDEN).unwrap();
    rig.overlays.evict(garden);
    rig.run(2);
    assert_eq!(rig.stage.trace, [(2, 1)]);
    assert_eq!(cause(&rig.stage), "it outlived its overlay");
    assert_eq!(rig.machine.alive(), 0);

    let (_, bound) = rig.stage.bound.unwrap();
    let started = rig
        .machine
        .start(&rig.overlays, bound, (0,), Start::default());
    assert_eq!(started, Err(StartError::OverlayGone));
    assert!(garden.get(&rig.overlays).is_none());
    assert!(again.get(&rig.overlays).is_some());
}

#[test]
fn a_full_table_refuses_another_overlay() {
    let mut overlays = Overlays::new();
    let admitted = (0..256).filter(|_| overlays.admit(&()).is_ok());
    assert_eq!(admitted.count(), 256);
    assert_eq!(overlays.admit(&()).err(), Some(OverlaysFull));
}

/// Takes only what is the same on every target.
struct Portable(Vec<u32>);

impl Hasher for Portable {
    fn write_u8(&mut self, value: u8) {
        self.0.push(value.into());
    }

    fn write_u16(&mut self, value: u16) {
        self.0.push(value.into());
    }

    fn write_usize(&mut self, value: usize) {
        self.0.push(value.try_into().unwrap());
    }

    fn write_u32(&mut self, value: u32) {
        self.0.push(value);
    }

    fn write(&mut self, bytes: &[u8]) {
        panic!("{bytes:?} may depend on the target");
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

fn state_after(ticks: u32, prepare: impl FnOnce(&mut Rig)) -> Vec<u32> {
    let mut rig = Rig::new();
    prepare(&mut rig);
    rig.run(ticks);
    let mut hasher = Portable(Vec::new());
    (&rig.machine, &rig.overlays, rig.stage.bound.unwrap()).hash(&mut hasher);
    hasher.0
}

#[test]
fn the_state_hash_sees_what_scripts_hold_and_not_where_they_lie() {
    // Scripts of one name and module, at two addresses.
    let first = |rig: &mut Rig| {
        evt! { script twin() { bind(count); count(1).await; } }
        rig.start(&twin, (), Start::default());
    };
    let second = |rig: &mut Rig| {
        evt! { script twin() { bind(count); count(1).await; } }
        rig.start(&twin, (), Start::default());
    };
    let renamed = |rig: &mut Rig| {
        evt! { script other() { bind(count); count(1).await; } }
        rig.start(&other, (), Start::default());
    };
    assert_eq!(state_after(3, first), state_after(3, second));
    assert_ne!(state_after(3, first), state_after(3, renamed));
    assert_ne!(state_after(3, first), state_after(4, first));
}

#[test]
fn classic_data_is_given_back_with_its_overlay() {
    evt! {
        data row = [7, 8, 9, 10, 11];
        script visit() { UseBuf(row); BufRead1(LVar0); Call(log, LVar0); }
    }
    static VISITOR: Header = Header {
        entry: visit.code(),
    };
    let mut rig = Rig::new();
    for _ in 0..600 {
        let overlay = rig.overlays.admit(&VISITOR).unwrap();
        let entry = overlay
            .script(&rig.overlays, |header| header.entry)
            .unwrap();
        rig.machine
            .start(&rig.overlays, entry, (), Start::default())
            .unwrap();
        rig.run(1);
        rig.overlays.evict(overlay);
    }
    assert_eq!((rig.stage.trace.len(), rig.stage.faults), (600, vec![]));
}
