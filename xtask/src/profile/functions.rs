//! Where the CPU's time goes, by samples of where it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

const SHOWN: usize = 40;
/// A function is busy if it has one sample in so many.
const BUSY: usize = 5000;
/// What all outside the core counts as.
const OVERLAYS: &str = "overlays";

/// Each function's symbol, with how far through its frame each of its samples was.
/// It displays as a table of the busiest.
pub struct Functions<'a> {
    moments: BTreeMap<&'a str, Vec<f32>>,
    count: usize,
}

impl<'a> Functions<'a> {
    /// `core` is symbols with their addresses, and each of `frames` is addresses in order of time.
    pub fn new(core: &'a [(String, u32)], frames: &[Vec<u32>]) -> Self {
        let starts = BTreeMap::from_iter(core.iter().map(|(name, start)| (*start, &**name)));
        let last = starts.last_key_value().map_or(0, |it| *it.0);
        let mut moments = BTreeMap::<_, Vec<_>>::new();
        for frame in frames {
            for (index, &address) in frame.iter().enumerate() {
                let before = starts.range(..=address).next_back();
                let symbol = before
                    .filter(|_| address < last)
                    .map_or(OVERLAYS, |it| *it.1);
                let moment = index as f32 / frame.len() as f32;
                moments.entry(symbol).or_default().push(moment);
            }
        }
        (moments.values_mut()).for_each(|it| it.sort_by(f32::total_cmp));
        let count = frames.iter().map(Vec::len).sum();
        Self { moments, count }
    }

    /// The symbols of the busy ones. Those that run at the same time are neighbours, and so do not
    /// evict each other from the cache.
    pub fn order(&self) -> String {
        let all = self.moments.iter().filter(|it| *it.0 != OVERLAYS);
        let mut busy = Vec::from_iter(all.filter(|it| it.1.len() * BUSY >= self.count));
        let middle = |moments: &[f32]| moments[moments.len() / 2];
        busy.sort_by(|a, b| middle(a.1).total_cmp(&middle(b.1)));
        busy.iter().map(|it| format!("{}\n", it.0)).collect()
    }
}

impl Display for Functions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = Vec::from_iter(&self.moments);
        all.sort_by_key(|it| Reverse(it.1.len()));
        writeln!(f, "% of {} samples, emulated", self.count)?;
        all.into_iter()
            .take(SHOWN)
            .try_for_each(|(&symbol, moments)| {
                let share = 100.0 * moments.len() as f64 / self.count as f64;
                writeln!(
                    f,
                    "{share:>6.1}  {}",
                    addr2line::demangle_auto(symbol.into(), None)
                )
            })
    }
}
