//! Runs machine code on labels in place of values: each byte holds a hash of all that made it.
//! It decodes the words itself, and shares nothing with the scheduler.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    Scalar(u32),
    Vector(u32, u32),
    Memory(u32),
    Divider,
    Carry,
    Compare,
    Extension,
    Low,
    High,
}
use Place::*;

const CLEAR: u64 = 0;

/// What a run did, in a form that does not depend on its order.
#[derive(Debug, Default, PartialEq)]
pub struct Trace {
    /// A hash of each instruction with what it read, sorted.
    results: Vec<u64>,
    places: BTreeMap<Place, u64>,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn bytes(register: u32, bytes: impl IntoIterator<Item = u32>) -> Vec<Place> {
    let bytes = bytes.into_iter();
    bytes.map(|byte| Vector(register, byte % 16)).collect()
}

fn memory(addresses: std::ops::Range<u32>) -> Vec<Place> {
    addresses.map(Memory).collect()
}

fn vector_operation(word: u32) -> (Vec<Place>, Vec<Place>) {
    let [e, vt, vs, vd] = [21, 16, 11, 6].map(|at| word >> at & 31);
    let group = 1 << (e % 16).max(1).ilog2();
    let lanes = (0..8).map(|lane| lane / group * group + e % group);
    let vt = bytes(vt, lanes.flat_map(|lane| [2 * lane, 2 * lane + 1]));
    let (both, whole) = ([&vt[..], &bytes(vs, 0..16)].concat(), bytes(vd, 0..16));
    let lane = bytes(vd, 2 * vs..2 * vs + 2);
    let (reads, hidden_reads, writes, hidden_writes): (_, &[_], _, &[_]) = match word & 63 {
        2 | 10 => (vt, &[Low, High], whole, &[Low, High]),
        11 => (vec![], &[High], whole, &[High]),
        0..8 => (both, &[], whole, &[Low, High]),
        8..16 => (both, &[Low, High], whole, &[Low, High]),
        16 | 17 => (both, &[Carry], whole, &[Low, Carry]),
        20 | 21 => (both, &[], whole, &[Low, Carry]),
        29 if e % 16 == 10 => (vec![], &[Low], whole, &[]),
        29 => (vec![], &[High], whole, &[]),
        32..36 => (both, &[Carry], whole, &[Low, Carry, Compare]),
        36 => (
            both,
            &[Carry, Compare, Extension],
            whole,
            &[Low, Carry, Compare, Extension],
        ),
        37 | 38 => (both, &[], whole, &[Low, Carry, Compare, Extension]),
        39 => (both, &[Compare], whole, &[Low, Carry]),
        51 => (vt, &[], lane, &[Low]),
        48..55 => (vt, &[Divider], lane, &[Low, Divider]),
        55 => (vec![], &[], vec![], &[]),
        _ => (both, &[], whole, &[Low]),
    };
    (
        [&reads, hidden_reads].concat(),
        [&writes, hidden_writes].concat(),
    )
}

fn vector_transfer(word: u32, base: u32, stores: bool) -> (Vec<Place>, Vec<Place>) {
    let (vt, kind, e) = (word >> 16 & 31, word >> 11 & 31, word >> 7 & 15);
    let size = [1, 2, 4, 8, 16, 16, 8, 8, 16, 16, 16, 16][kind as usize];
    let at = base.wrapping_add_signed(((word as i32) << 25 >> 25) * size as i32);
    let run = |count: u32| bytes(vt, (e..e + count).filter(|&byte| stores || byte < 16));
    let window = memory(at & !7..(at & !7) + 16);
    let diagonal = |lane| bytes(vt / 8 * 8 + (e / 2 + lane) % 8, 2 * lane..2 * lane + 2);
    let (register, dmem) = match kind {
        0..4 => (run(size), memory(at..at + size)),
        4 => (run(16 - at % 16), memory(at..(at | 15) + 1)),
        5 => (bytes(vt, 0..16), memory(at & !15..at)),
        6 | 7 if stores || e == 0 => (bytes(vt, 0..16), memory(at..at + 8)),
        11 => ((0..8).flat_map(diagonal).collect(), window),
        _ => (bytes(vt, 0..16), window),
    };
    if stores {
        (register, dmem)
    } else {
        (dmem, register)
    }
}

/// Follows `words`. Only `addiu` may change a base register.
pub fn trace(words: &[u32]) -> Trace {
    let (mut trace, mut bases) = (Trace::default(), [0_u32; 32]);
    for &word in words {
        let [rs, rt, rd] = [21, 16, 11].map(|at| word >> at & 31);
        let (opcode, base) = (word >> 26, bases[rs as usize]);
        let at = base.wrapping_add_signed((word as i16).into());
        let dmem = || memory(at..at + opcode % 4 + 1);
        let control = || vec![[Carry, Compare, Extension][rd as usize]];
        let element = word >> 7 & 15;
        let (mut reads, writes) = match (opcode, rs) {
            (0, _) => (vec![Scalar(rt)], vec![Scalar(rd)]),
            (8..=16, _) => (vec![], vec![Scalar(rt)]),
            (18, 0) => (bytes(rd, element..element + 2), vec![Scalar(rt)]),
            (18, 2) => (control(), vec![Scalar(rt)]),
            (18, 4) => (vec![Scalar(rt)], bytes(rd, element..(element + 2).min(16))),
            (18, 6) => (vec![Scalar(rt)], control()),
            (18, _) => vector_operation(word),
            (32..40, _) => (dmem(), vec![Scalar(rt)]),
            (40..48, _) => (vec![Scalar(rt)], dmem()),
            _ => vector_transfer(word, base, opcode == 58),
        };
        reads.extend((opcode != 18).then_some(Scalar(rs)));
        let values: Vec<_> = reads.iter().map(|place| trace.places.get(place)).collect();
        let result = hash((word, values));
        trace.results.push(result);
        trace
            .places
            .extend(writes.iter().map(|&place| (place, result)));
        if opcode == 18 && rs >= 16 && matches!(word & 63, 16 | 17 | 32..=36 | 38 | 39) {
            trace.places.insert(Carry, CLEAR);
        }
        if opcode == 9 {
            bases[rt as usize] = at;
        }
    }
    trace.results.sort_unstable();
    // What a block need not keep. The tests discard into v29.
    trace
        .places
        .retain(|place, _| matches!(place, Scalar(_) | Vector(..29, _) | Memory(_) | Divider));
    trace
}
