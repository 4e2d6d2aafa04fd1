//! Where the CPU's time goes, by samples of where it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::console::order::name_of;

const SHOWN: usize = 40;
/// A function is busy if it has one sample in so many.
const BUSY: usize = 5000;
/// What all outside the core counts as.
const OVERLAYS: &str = "overlays";

/// How many samples each symbol has. It displays as a table of the busiest.
pub struct Functions<'a> {
    tallies: BTreeMap<&'a str, usize>,
    count: usize,
}

impl<'a> Functions<'a> {
    /// `core` is symbols with their addresses.
    pub fn new(core: &'a [(String, u32)], samples: &[u32]) -> Self {
        let starts = BTreeMap::from_iter(core.iter().map(|(name, start)| (*start, &**name)));
        let last = starts.last_key_value().map_or(0, |it| *it.0);
        let mut tallies = BTreeMap::new();
        for &address in samples {
            let before = starts.range(..=address).next_back();
            let symbol = before.filter(|_| address < last).map(|it| *it.1);
            *tallies.entry(symbol.unwrap_or(OVERLAYS)).or_default() += 1;
        }
        let count = samples.len();
        Self { tallies, count }
    }

    /// The names of the busy ones and of those that are `known`, by module. Those of one module
    /// call each other, and as neighbours do not evict each other from the cache.
    pub fn order(&self, known: &str) -> String {
        let busy = self.tallies.iter().filter(|it| it.1 * BUSY >= self.count);
        let busy = busy.map(|it| *it.0).filter(|&it| it != OVERLAYS);
        let mut names = Vec::from_iter(busy.map(name_of).chain(known.lines().map(Into::into)));
        names.sort_by_cached_key(|it| (it.replace(['<', '>'], ""), it.clone()));
        names.dedup();
        names.iter().map(|it| format!("{it}\n")).collect()
    }
}

impl Display for Functions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = Vec::from_iter(&self.tallies);
        all.sort_by_key(|it| Reverse(it.1));
        writeln!(f, "% of {} samples, emulated", self.count)?;
        all.into_iter()
            .take(SHOWN)
            .try_for_each(|(symbol, &tally)| {
                let share = 100.0 * tally as f64 / self.count as f64;
                writeln!(f, "{share:>6.1}  {}", name_of(symbol))
            })
    }
}
