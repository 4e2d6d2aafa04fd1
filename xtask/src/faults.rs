//! The faults of scripts, which a game logs as it carries on.

use anyhow::{Result, ensure};
use diorama_engine::FAULT_PREFIX;

/// How many lines of reports an error shows. A trigger's script can go wrong in every tick.
const SHOWN: usize = 20;

/// Fails if `log` reports a fault.
pub fn check(log: &[String]) -> Result<()> {
    let reports = log
        .iter()
        .filter_map(|line| line.strip_prefix(FAULT_PREFIX));
    let mut lines: Vec<_> = reports.take(SHOWN + 1).collect();
    if let Some(last) = lines.get_mut(SHOWN) {
        *last = "and more, in the log";
    }
    ensure!(
        lines.is_empty(),
        "a fault stopped a script:\n{}",
        lines.join("\n")
    );
    Ok(())
}
