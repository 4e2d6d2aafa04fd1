//! List scheduling: always issue what stalls least, and of those what has the longest way to go.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use oorandom::Rand32;

use super::Problem;
use super::ranges::Open;
use crate::pipeline::Pipeline;

struct Scheduler<'a> {
    problem: &'a Problem,
    pipeline: Pipeline,
    open: Open,
    cycle: u32,
    issued_at: Vec<Option<u32>>,
    /// The instructions still to issue, in an order that is known to work. Opening a range at the
    /// wrong time would lead to a dead end, so no choice is made without a new such order.
    rest: Vec<usize>,
    /// What the open ranges need in order to close.
    owed: FixedBitSet,
}

/// An order for the block. `noise` is how many cycles chance may add to a priority.
pub fn schedule(problem: &Problem, noise: u32, random: &mut Rand32) -> Vec<usize> {
    let count = problem.usages.len();
    let heights = problem.graph.heights.iter();
    let priorities: Vec<_> = heights
        .map(|h| h + random.rand_range(0..noise + 1))
        .collect();
    let mut scheduler = Scheduler {
        problem,
        pipeline: problem.entry,
        open: problem.ranges.entry,
        cycle: 0,
        issued_at: vec![None; count],
        rest: (0..count).collect(),
        owed: FixedBitSet::with_capacity(count),
    };
    std::iter::from_fn(|| scheduler.issue_best(&priorities)).collect()
}

impl Scheduler<'_> {
    fn issue_best(&mut self, priorities: &[u32]) -> Option<usize> {
        let Problem { graph, ranges, .. } = self.problem;
        let mut ready: Vec<_> = (self.rest.iter().copied())
            .filter(|&index| {
                graph.parents[index]
                    .iter()
                    .all(|&p| self.issued_at[p].is_some())
            })
            .filter_map(|index| Some((index, ranges.step(self.open, index)?)))
            .collect();
        ready.sort_by_cached_key(|&(index, _)| (self.delay(index), Reverse(priorities[index])));
        let (index, open, rest) = (ready.into_iter())
            .find_map(|(index, open)| Some((index, open, self.rest_after(index, open)?)))?;
        self.cycle += self.pipeline.issue(&self.problem.usages[index]).cycles();
        self.issued_at[index] = Some(self.cycle);
        self.owed.union_with(&graph.needs[index]);
        (self.open, self.rest) = (open, rest);
        Some(index)
    }

    /// The cycles that issuing `index` adds, with the stalls of the accumulator chain that follows.
    fn delay(&self, index: usize) -> u32 {
        let Problem { graph, usages, .. } = self.problem;
        let own = self.pipeline.clone().issue(&usages[index]).cycles();
        let next = |&link: &usize| {
            let mut readers = graph.readers[link].iter().copied();
            readers.find(|&reader| usages[reader].accumulates)
        };
        if usages[index].accumulates {
            return own;
        }
        let chain = std::iter::successors(Some(index), next).zip(0..).skip(1);
        let waits = chain.flat_map(|(link, distance)| {
            let outside = graph.inputs[link].iter();
            let outside =
                outside.filter(|&&(i, _)| i != index && !graph.ancestors[i].contains(index));
            outside.map(move |&(input, latency)| {
                let ready = self.issued_at[input].unwrap_or(self.cycle + 1) + latency;
                ready.saturating_sub(self.cycle + distance)
            })
        });
        waits.fold(own, u32::max)
    }

    /// A working order for the rest, if `index` issues now.
    fn rest_after(&self, index: usize, open: Open) -> Option<Vec<usize>> {
        let Problem { graph, ranges, .. } = self.problem;
        let mut rest = self.rest.clone();
        rest.retain(|&other| other != index);
        if ranges.can_finish(open, rest.iter().copied()) {
            return Some(rest);
        }
        rest.sort_by_key(|&i| !(self.owed.contains(i) || graph.needs[index].contains(i)));
        (ranges.can_finish(open, rest.iter().copied())).then_some(rest)
    }
}
