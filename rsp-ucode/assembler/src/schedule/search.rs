//! Simulated annealing: move an instruction a short way, and time only what that changes.

use std::ops::Range;

use oorandom::Rand32;

use super::Problem;
use super::ranges::Open;
use crate::pipeline::Pipeline;

const MOVES_PER_INSTRUCTION: u32 = 2000;
/// The furthest that one move goes.
const REACH: u32 = 64;
/// The chance at the start, out of 2^32, of accepting a move that loses a cycle. It falls to 0.
const HEAT: u32 = u32::MAX / 80;

/// The state between two instructions.
#[derive(Clone, Copy)]
struct Point {
    pipeline: Pipeline,
    open: Open,
    /// What the instruction before it costs. The last also bears the cost of the tail.
    cycles: u32,
}

struct Search<'a> {
    problem: &'a Problem,
    order: Vec<usize>,
    positions: Vec<usize>,
    /// The state before each position, and after the last.
    points: Vec<Point>,
    /// The instructions that a move replaced.
    replaced: Vec<usize>,
    moved: Vec<usize>,
    new_points: Vec<Point>,
}

/// An order that is no slower than `order`.
pub fn improve(problem: &Problem, order: Vec<usize>, random: &mut Rand32) -> Vec<usize> {
    let mut cycles = i64::from(problem.cycles(&order));
    let (mut fewest, mut best) = (cycles, order.clone());
    let moves = MOVES_PER_INSTRUCTION * order.len() as u32;
    let mut search = Search::new(problem, order);
    for left in (0..moves).rev() {
        let chance = HEAT / moves * left;
        let allowance = (0..).take_while(|_| random.rand_u32() < chance).count();
        cycles += search.try_move(allowance as i64, random);
        if cycles < fewest {
            fewest = cycles;
            best.clone_from(&search.order);
        }
    }
    best
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem, order: Vec<usize>) -> Self {
        let entry = Point {
            pipeline: problem.entry,
            open: problem.ranges.entry,
            cycles: 0,
        };
        let all = 0..order.len();
        let mut search = Self {
            problem,
            positions: vec![0; order.len()],
            points: vec![entry; order.len() + 1],
            order,
            replaced: Vec::new(),
            moved: Vec::new(),
            new_points: Vec::new(),
        };
        search.locate(&all);
        search.retime(&all, i64::MAX);
        search
    }

    fn locate(&mut self, window: &Range<usize>) {
        for position in window.clone() {
            self.positions[self.order[position]] = position;
        }
    }

    /// Makes a random move, unless it loses more than `allowance` cycles. Gives what it lost.
    fn try_move(&mut self, allowance: i64, random: &mut Rand32) -> i64 {
        let count = self.order.len() as u32;
        let reach = random.rand_range(1..REACH + 1).min(count - 1);
        let length = random.rand_range(2..reach + 2);
        let start = random.rand_range(0..count - length + 1);
        let window = start as usize..(start + length) as usize;
        let choice = random.rand_u32();
        self.replaced.clear();
        self.replaced.extend(&self.order[window.clone()]);
        self.carry_across(choice & 1 == 0);
        if choice & 2 == 0 {
            self.order[window.clone()].copy_from_slice(&self.moved);
        } else {
            self.keep_units(&window);
        }
        if self.order[window.clone()] == self.replaced {
            return 0;
        }
        self.locate(&window);
        if self.follows_parents(&window)
            && let Some(loss) = self.retime(&window, allowance)
        {
            return loss;
        }
        self.order[window.clone()].copy_from_slice(&self.replaced);
        self.locate(&window);
        0
    }

    /// Takes the window's last instruction to its start, or its first to its end, with all that
    /// cannot be left behind.
    fn carry_across(&mut self, upwards: bool) {
        let ancestors = &self.problem.graph.ancestors;
        let (first, last) = (self.replaced[0], self.replaced[self.replaced.len() - 1]);
        let leads = |index: usize| match upwards {
            true => index == last || ancestors[last].contains(index),
            false => index != first && !ancestors[index].contains(first),
        };
        let all = self.replaced.iter();
        self.moved.clear();
        self.moved
            .extend(all.clone().filter(|&&index| leads(index)));
        self.moved.extend(all.filter(|&&index| !leads(index)));
    }

    /// Puts the moved instructions where ones of the same unit were, so that pairs survive.
    fn keep_units(&mut self, window: &Range<usize>) {
        for unit in [false, true] {
            let in_unit = |index: usize| self.problem.usages[index].is_vector == unit;
            let slots = self.order[window.clone()].iter_mut();
            let moved = self.moved.iter().filter(|&&index| in_unit(index));
            for (slot, &index) in slots.filter(|slot| in_unit(**slot)).zip(moved) {
                *slot = index;
            }
        }
    }

    fn follows_parents(&self, window: &Range<usize>) -> bool {
        window.clone().all(|position| {
            let mut parents = self.problem.graph.parents[self.order[position]].iter();
            parents.all(|&parent| self.positions[parent] < position)
        })
    }

    /// Times the order from the window on, until the state is what it was before the move. Keeps
    /// the result and gives the cycles lost, if the ranges hold and the loss is allowed.
    fn retime(&mut self, window: &Range<usize>, allowance: i64) -> Option<i64> {
        let Problem { usages, ranges, .. } = self.problem;
        let (mut point, mut loss) = (self.points[window.start], 0);
        self.new_points.clear();
        for position in window.start..self.order.len() {
            let (index, old) = (self.order[position], &self.points[position + 1]);
            point.open = ranges.step(point.open, index)?;
            point.cycles = point.pipeline.issue(&usages[index]).cycles();
            if position + 1 == self.order.len() {
                ranges.may_end(point.open).then_some(())?;
                point.cycles += self.problem.tail_cycles(point.pipeline);
            }
            loss += i64::from(point.cycles) - i64::from(old.cycles);
            self.new_points.push(point);
            if position >= window.end && point.open == old.open && point.pipeline == old.pipeline {
                break;
            }
        }
        (loss <= allowance).then(|| {
            let changed = &mut self.points[window.start + 1..][..self.new_points.len()];
            changed.copy_from_slice(&self.new_points);
            loss
        })
    }
}
