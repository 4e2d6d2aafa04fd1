//! Reorders `.schedule` blocks to take fewer cycles.
//!
//! Registers and memory give a fixed [`graph`] of what must come before what. The accumulator and
//! the flags are written too often for that, so they are [`ranges`] that may come in any order but
//! not overlap. A [`list`] scheduler finds a good order, and a [`search`] improves it.

mod graph;
mod list;
mod ranges;
mod search;

use oorandom::Rand32;

use crate::effects::Effects;
use crate::layout::{Code, Placed};
use crate::listing::step;
use crate::pipeline::{Pipeline, Usage, VECTOR_LATENCY};
use graph::Graph;
use ranges::Ranges;

/// How many list schedules the search starts from the best of.
const LIST_ATTEMPTS: u32 = 24;

/// A block in its surroundings. An order is a list of indices into `usages`.
struct Problem {
    usages: Vec<Usage>,
    graph: Graph,
    ranges: Ranges,
    entry: Pipeline,
    /// The instructions after the block that its last ones could stall.
    tail: Vec<Usage>,
}

impl Problem {
    fn new(block: &[Placed], barriers: &[usize], after: &[Placed], entry: Pipeline) -> Self {
        let effects_of = |placed: &Placed| Effects::of(&placed.code);
        let usage_of = |placed: &Placed| Usage::of(&placed.code);
        let effects: Vec<_> = block.iter().map(effects_of).collect();
        let usages: Vec<_> = block.iter().map(usage_of).collect();
        let ranges = Ranges::new(&effects, after.iter().map(effects_of));
        let reach = 2 * VECTOR_LATENCY as usize;
        let jump = after.iter().position(|placed| placed.code.always_jumps());
        let reach = jump.map_or(reach, |at| reach.min(at + 2));
        Self {
            graph: Graph::new(&effects, &usages, barriers, &ranges),
            usages,
            ranges,
            entry,
            tail: after.iter().take(reach).map(usage_of).collect(),
        }
    }

    fn tail_cycles(&self, mut pipeline: Pipeline) -> u32 {
        self.tail.iter().map(|u| pipeline.issue(u).cycles()).sum()
    }

    fn cycles(&self, order: &[usize]) -> u32 {
        let mut pipeline = self.entry;
        let issue = |&index: &usize| pipeline.issue(&self.usages[index]).cycles();
        order.iter().map(issue).sum::<u32>() + self.tail_cycles(pipeline)
    }

    fn solve(&self) -> Vec<usize> {
        let mut random = Rand32::new(0);
        let mut best: Vec<_> = (0..self.usages.len()).collect();
        for attempt in 0..LIST_ATTEMPTS {
            let order = list::schedule(self, attempt, &mut random);
            if self.cycles(&order) < self.cycles(&best) {
                best = order;
            }
        }
        search::improve(self, best, &mut random)
    }
}

pub fn reorder(code: &mut Code) {
    let (mut pipeline, mut issued) = (Pipeline::default(), 0);
    for block in code.blocks.iter().filter(|block| block.range.len() > 1) {
        let (start, end) = (block.range.start, block.range.end);
        for index in issued..start {
            step(&mut pipeline, code, index);
        }
        issued = start;
        let barriers: Vec<_> = block.barriers.iter().map(|at| at - start).collect();
        let (source, after) = code.instructions[start..].split_at(end - start);
        let order = Problem::new(source, &barriers, after, pipeline).solve();
        let reordered: Vec<_> = order.iter().map(|&index| source[index].clone()).collect();
        code.instructions[start..end].clone_from_slice(&reordered);
    }
}
