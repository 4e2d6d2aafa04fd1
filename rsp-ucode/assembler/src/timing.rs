//! Times a section, with no conditional branch taken but the one that closes a loop.

use std::ops::Range;

use crate::Span;
use crate::layout::Code;
use crate::pipeline::{Issue, Pipeline, Usage};

/// Whether the instruction at `index` can be reached only by a jump or a return.
pub fn after_jump(code: &Code, index: usize) -> bool {
    index >= 2 && code.instructions[index - 2].code.always_jumps()
}

fn issue(pipeline: &mut Pipeline, code: &Code, index: usize) -> Issue {
    let issue = pipeline.issue(&Usage::of(&code.instructions[index].code));
    if after_jump(code, index + 1) {
        *pipeline = Pipeline::default();
        pipeline.jump(code.address_of(index + 1));
    }
    issue
}

/// How each instruction issues on a walk from the top.
pub fn issues(code: &Code) -> Vec<Issue> {
    let mut pipeline = Pipeline::default();
    let indices = 0..code.instructions.len();
    indices
        .map(|index| issue(&mut pipeline, code, index))
        .collect()
}

pub fn span(code: &Code, range: &Range<usize>, issues: &[Issue]) -> Span {
    Span {
        addresses: code.address_of(range.start)..code.address_of(range.end),
        cycles: issues[range.clone()].iter().map(Issue::cycles).sum(),
    }
}

/// The instructions from a backward branch's target to its delay slot, with no jump among them.
pub struct Loop<'a> {
    code: &'a Code,
    pub range: Range<usize>,
}

impl<'a> Loop<'a> {
    /// The loop whose delay slot is at `slot`.
    pub fn ending(code: &'a Code, slot: usize) -> Option<Self> {
        let branch = slot.checked_sub(1)?;
        let target = code.instructions[branch]
            .code
            .target(code.address_of(branch))?;
        let range = target.checked_sub(code.address)? as usize / 4..slot + 1;
        let straight = !(range.start + 1..range.end).any(|index| after_jump(code, index));
        (range.start <= branch && straight).then_some(Self { code, range })
    }

    /// The innermost loop that holds the instruction at `index`.
    pub fn around(code: &'a Code, index: usize) -> Option<Self> {
        let mut loops =
            (index..code.instructions.len()).filter_map(|slot| Self::ending(code, slot));
        loops.find(|found| found.range.contains(&index))
    }

    fn turn(&self, pipeline: &mut Pipeline) -> u32 {
        let body = self.code.instructions[self.range.clone()].iter();
        let cycles = body.map(|placed| pipeline.issue(&Usage::of(&placed.code)).cycles());
        cycles.sum::<u32>() + pipeline.jump(self.code.address_of(self.range.start))
    }

    /// With the cycles of a turn that follows another.
    pub fn span(&self) -> Span {
        let mut pipeline = Pipeline::default();
        self.turn(&mut pipeline);
        Span {
            addresses: self.code.address_of(self.range.start)..self.code.address_of(self.range.end),
            cycles: self.turn(&mut pipeline),
        }
    }
}

/// The pipeline before the instruction at `index`. In a loop, that is on a turn after the first.
pub fn before(code: &Code, index: usize) -> Pipeline {
    let (mut pipeline, mut start) = (Pipeline::default(), 0);
    if let Some(innermost) = Loop::around(code, index) {
        innermost.turn(&mut pipeline);
        start = innermost.range.start;
    }
    for earlier in start..index {
        issue(&mut pipeline, code, earlier);
    }
    pipeline
}
