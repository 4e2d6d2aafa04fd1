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
use crate::layout::{Block, Code};
use crate::pipeline::{Pipeline, Usage, VECTOR_LATENCY};
use crate::timing::{self, Loop};
use graph::Graph;
use ranges::{Ranges, Surroundings};

/// How many list schedules the search starts from the best of.
const LIST_ATTEMPTS: u32 = 24;
/// How many instructions after a block its results can still stall.
const TAIL: usize = 2 * VECTOR_LATENCY as usize;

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
    fn new(code: &Code, block: &Block) -> Self {
        let (start, end) = (block.range.start, block.range.end);
        let instructions = code.instructions.iter().map(|placed| &placed.code);
        let effects: Vec<_> = instructions.clone().map(Effects::of).collect();
        let usages: Vec<_> = instructions.map(Usage::of).collect();
        let (inside, after) = (start..end, end..usages.len());
        let mut surroundings = Surroundings::default();
        surroundings.add(&effects[..start], &effects[end..]);
        if let Some(Loop { range, .. }) = Loop::around(code, start) {
            let path = |at| [&effects[at..range.end], &effects[range.start..at]].concat();
            surroundings.add(&path(start), &path(end));
        }
        let ranges = Ranges::new(&effects[start..end], &surroundings);
        let barriers: Vec<_> = block.barriers.iter().map(|at| at - start).collect();
        let tail = after.take_while(|&index| !timing::after_jump(code, index));
        Self {
            graph: Graph::new(
                &effects[inside.clone()],
                &usages[inside.clone()],
                &barriers,
                &ranges,
            ),
            ranges,
            entry: timing::before(code, start),
            tail: tail.take(TAIL).map(|index| usages[index]).collect(),
            usages: usages[inside].to_vec(),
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
    for block in code.blocks.iter().filter(|block| block.range.len() > 1) {
        let order = Problem::new(code, block).solve();
        let source = &mut code.instructions[block.range.clone()];
        let reordered: Vec<_> = order.iter().map(|&index| source[index].clone()).collect();
        source.clone_from_slice(&reordered);
    }
}
