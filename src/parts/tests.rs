extern crate std;

use std::collections::{BTreeSet, VecDeque};
use std::vec::Vec;

use fastrand::Rng;
use zerocopy::FromZeros;

use super::*;

/// Bundle `n` has 2,000 parts of `n` bytes each.
#[derive(Default)]
struct Shelf {
    reads: Cell<usize>,
    deliveries: Cell<usize>,
    /// What each picture that is being drawn has yet to read, the oldest picture first.
    pictures: RefCell<VecDeque<Vec<Lent>>>,
}

type Lent = (NonNull<[u8]>, u16);

fn contents(len: usize, part: u16) -> impl Iterator<Item = u8> {
    let seed = Rng::with_seed((len << 16) as u64 + u64::from(part)).u64(..);
    seed.to_le_bytes().into_iter().cycle().take(len)
}

fn assert_whole(&(bytes, part): &Lent) {
    // SAFETY: the cache must still be keeping them, which is what is being tested.
    let bytes = unsafe { bytes.as_ref() };
    assert!(bytes.iter().copied().eq(contents(bytes.len(), part)));
}

impl Shelf {
    fn finish_pictures(&self, left: usize) {
        let mut pictures = self.pictures.borrow_mut();
        let finished = pictures.len().saturating_sub(left);
        (pictures.drain(..finished).flatten()).for_each(|lent| assert_whole(&lent));
    }
}

impl Source for Shelf {
    fn find(&self, Bundle(len): Bundle, part: u16) -> Result<Option<File>, Damaged> {
        let mut file = File::new_zeroed();
        (file.length, file.list) = (u32::from(len).into(), u32::from(part).into());
        Ok((part < 2000).then_some(file))
    }

    fn unpack(&self, files: &mut [(File, &mut [u8])]) -> Result<(), Damaged> {
        self.deliveries.update(|deliveries| deliveries + 1);
        for (file, to) in files {
            assert!(to.as_ptr().addr().is_multiple_of(LINE));
            self.reads.update(|reads| reads + 1);
            to.fill(0);
            let bytes = contents(file.len(), file.list.get() as u16);
            to.iter_mut().zip(bytes).for_each(|(to, byte)| *to = byte);
        }
        Ok(())
    }

    fn drawing(&self) -> usize {
        self.pictures.borrow().len()
    }

    fn wait_for_pictures(&self) {
        self.finish_pictures(0);
    }

    fn stop(&self, cause: &dyn Display) -> ! {
        panic!("{cause}")
    }
}

fn use_part(parts: &Parts<Shelf>, len: u16, part: u16) -> Lent {
    let bytes = parts.get(Bundle(len), part).unwrap();
    assert_eq!(bytes.len(), len.into());
    let lent = (bytes.into(), part);
    assert_whole(&lent);
    lent
}

fn order_part(parts: &Parts<Shelf>, len: u16, part: u16) -> Lent {
    let bytes = parts.order(Bundle(len), part).unwrap();
    (NonNull::new(bytes.cast_mut()).unwrap(), part)
}

#[test]
fn ordered_parts_come_together_unless_one_is_read_first() {
    let parts = Parts::new(Shelf::default(), 64 * 1024);
    use_part(&parts, 100, 0);
    let ordered = Vec::from_iter((1..=40).map(|part| order_part(&parts, 100, part)));
    use_part(&parts, 100, 0);
    assert_eq!(parts.source.deliveries.get(), 2);
    use_part(&parts, 100, 40);
    assert_eq!(parts.source.deliveries.get(), 3);
    ordered.iter().for_each(assert_whole);
}

#[test]
fn every_turn_within_the_budget_gets_its_parts_and_no_picture_loses_one() {
    const BUDGET: usize = 8 * 1024;
    const LENGTHS: [u16; 8] = [0, 1, 16, 17, 100, 500, 1024, 3000];
    let mut rng = Rng::with_seed(5);
    let mut parts = Parts::new(Shelf::default(), BUDGET);
    let mut borrowings = 0;
    for _ in 0..2000 {
        let (mut left, mut seen, mut lent) = (rng.usize(..=BUDGET), BTreeSet::new(), Vec::new());
        for _ in 0..rng.usize(..40) {
            let (len, part) = (rng.choice(LENGTHS).unwrap(), rng.u16(..12));
            let is_new = !seen.contains(&(len, part));
            if let Some(rest) = left.checked_sub(usize::from(is_new) * layout(len.into()).size()) {
                left = rest;
                seen.insert((len, part));
                let take = if rng.bool() { use_part } else { order_part };
                lent.push(take(&parts, len, part));
            }
        }
        parts.deliver();
        lent.iter().for_each(assert_whole);
        borrowings += usize::from(parts.has_borrowed.get());
        if rng.bool() {
            parts.source.finish_pictures(rng.usize(..PICTURES));
            parts.source.pictures.borrow_mut().push_back(lent);
            parts.end_picture();
        } else {
            parts.end_tick();
        }
        let kept = parts.slots.iter().map(Cell::get);
        let kept = kept.filter(|it| it.key != VACANT);
        let used = kept.map(|it| layout(it.bytes.len()).size()).sum();
        assert_eq!(parts.used.get(), used);
    }
    assert!(borrowings > 0, "the gaps were never too small");
}

#[test]
fn what_is_used_all_the_time_is_read_once_while_other_parts_pass_through() {
    // The first runs out of bytes, and the second of slots.
    for len in [1000, 1] {
        let mut parts = Parts::new(Shelf::default(), 64 * 1024);
        for passing in 0..2000 {
            assert_whole(&use_part(&parts, len, passing));
            (0..20).for_each(|kept| assert_whole(&use_part(&parts, 64, kept)));
            parts.end_tick();
        }
        assert_eq!(parts.source.reads.get(), 2000 + 20);
    }
}

#[test]
fn a_part_that_does_not_exist_is_none() {
    let parts = Parts::new(Shelf::default(), 1024);
    assert_eq!(parts.get(Bundle(1), 2000), None);
    assert_eq!(parts.get(Bundle(u16::MAX), u16::MAX), None);
}

#[test]
#[should_panic = "no room for 1024 more bytes. This frame already uses 8 KiB of its 8, in 8 parts"]
fn too_many_bytes_in_one_turn_are_explained() {
    let parts = Parts::new(Shelf::default(), 8 * 1024);
    for part in 0..9 {
        use_part(&parts, 1024, part);
    }
}

#[test]
#[should_panic = "in 1280 parts of at most 1280"]
fn too_many_parts_in_one_turn_are_explained() {
    let parts = Parts::new(Shelf::default(), 64 * 1024);
    for part in 0..=MOST_PARTS as u16 {
        use_part(&parts, 1, part);
    }
}
