//! Where the CPU's time goes, by samples of where it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;

const SHOWN: usize = 60;

/// The busiest of the core's `functions`, which are symbols with their addresses.
pub fn table(functions: &[(String, u32)], samples: &[u32]) -> String {
    let starts = BTreeMap::from_iter(functions.iter().map(|(name, start)| (*start, &**name)));
    let last = starts.last_key_value().map_or(0, |it| *it.0);
    let mut tallies = BTreeMap::<_, usize>::new();
    for &address in samples {
        let before = starts.range(..=address).next_back();
        let function = before.filter(|_| address < last).map(|it| *it.1);
        *tallies.entry(function.unwrap_or("overlays")).or_default() += 1;
    }
    let mut tallies = Vec::from_iter(tallies);
    tallies.sort_by_key(|it| Reverse(it.1));
    let row = |&(symbol, count): &(&str, usize)| {
        let name = addr2line::demangle_auto(symbol.into(), None);
        format!(
            "{:>6.1}  {name}\n",
            100.0 * count as f64 / samples.len() as f64
        )
    };
    let rows: String = tallies.iter().take(SHOWN).map(row).collect();
    format!("% of {} samples, emulated\n{rows}", samples.len())
}
