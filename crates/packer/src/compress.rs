//! Finds the cheapest [sequences](diorama_formats::lz) for a chunk.

use diorama_formats::archive::{LINE, MAX_CHUNK};
use diorama_formats::lz::{Sequence, WORD};

/// What a sequence costs beside a stored byte's 1: its own bytes, and the time to decode it. With
/// this weight the CPU and the cartridge, which work at once, take about as long as each other.
const SEQUENCE_COST: u32 = Sequence::SIZE as u32 + 1;
/// A shorter repeat saves nothing.
const SHORTEST: usize = 4;
/// How many earlier places that begin alike are tried.
const TRIES: usize = 48;
const HASH_BITS: u32 = 12;

const _: () = assert!(MAX_CHUNK - WORD <= Sequence::FARTHEST);

/// What to store for `chunk`, which is whole lines: fewer lines, or else the chunk itself.
pub fn compress(chunk: &[u8]) -> Vec<u8> {
    let (body, last) = chunk.split_at(chunk.len() - WORD);
    let mut stored = Vec::new();
    let mut rest = body;
    for sequence in parse(body) {
        stored.extend(sequence.to_bytes());
        stored.extend(&rest[..sequence.literals]);
        rest = &rest[sequence.literals + sequence.repeated..];
    }
    stored.resize((stored.len() + WORD).next_multiple_of(LINE) - WORD, 0);
    stored.extend(last);
    if stored.len() < chunk.len() {
        stored
    } else {
        chunk.to_vec()
    }
}

/// The cheapest known way to some place in the chunk, and the sequence that it ends with.
#[derive(Clone, Copy)]
struct Way {
    cost: u32,
    last: Sequence,
}

fn parse(body: &[u8]) -> Vec<Sequence> {
    let only = |literals| Sequence {
        literals,
        repeated: 0,
        distance: 0,
    };
    let unreached = Way {
        cost: u32::MAX,
        last: only(0),
    };
    // Ways that end with a whole sequence.
    let mut ways = vec![unreached; body.len() + 1];
    ways[0].cost = 0;
    let mut finder = Finder::new(body);
    // The cheapest way that ends with the literals of a sequence that is not yet paid for.
    let mut open = ways[0];
    for at in 0..=body.len() {
        if at > 0 {
            open.cost += 1;
            open.last.literals += 1;
            let (cost, last) = (open.cost + SEQUENCE_COST, open.last);
            if cost < ways[at].cost {
                ways[at] = Way { cost, last };
            }
            if ways[at].cost <= open.cost || open.last.literals == Sequence::LONGEST {
                (open.cost, open.last) = (ways[at].cost, only(0));
            }
        }
        let (longest, distance) = finder.longest_repeat(at);
        let cost = open.cost + SEQUENCE_COST;
        for repeated in SHORTEST..=longest {
            let way = &mut ways[at + repeated];
            if cost < way.cost {
                let last = Sequence {
                    repeated,
                    distance,
                    ..open.last
                };
                *way = Way { cost, last };
            }
        }
    }

    let mut sequences = Vec::new();
    let mut at = body.len();
    while at > 0 {
        let last = ways[at].last;
        sequences.push(last);
        at -= last.literals + last.repeated;
    }
    sequences.reverse();
    sequences
}

/// Chains of the places that begin with the same few bytes.
struct Finder<'a> {
    body: &'a [u8],
    latest: Vec<Option<u16>>,
    previous: Vec<Option<u16>>,
}

impl<'a> Finder<'a> {
    fn new(body: &'a [u8]) -> Self {
        Self {
            body,
            latest: vec![None; 1 << HASH_BITS],
            previous: vec![None; body.len()],
        }
    }

    /// The length and distance of the best repeat at `at`. Each place is asked about in turn.
    fn longest_repeat(&mut self, at: usize) -> (usize, usize) {
        let wanted = &self.body[at..self.body.len().min(at + Sequence::LONGEST)];
        let mut best = (0, 0);
        let Some(&first) = wanted.first_chunk::<SHORTEST>() else {
            return best;
        };
        let hash = u32::from_le_bytes(first).wrapping_mul(0x9E37_79B1) >> (32 - HASH_BITS);
        self.previous[at] = self.latest[hash as usize].replace(at as u16);
        let chain = std::iter::successors(self.previous[at], |&it| self.previous[usize::from(it)]);
        for earlier in chain.take(TRIES).map(usize::from) {
            if self.body[earlier + best.0] != wanted[best.0] {
                continue;
            }
            let distance = at - earlier;
            // A word is read before any of it is written, so a near repeat cannot feed on itself.
            let most = if distance < WORD {
                distance
            } else {
                usize::MAX
            };
            let pairs = self.body[earlier..].iter().zip(wanted).take(most);
            let length = pairs.take_while(|(a, b)| a == b).count();
            if length > best.0 {
                best = (length, distance);
            }
            if length == wanted.len() {
                break;
            }
        }
        best
    }
}
