//! Times a section, and prints it with its timing.

use std::fmt::{self, Write};
use std::ops::Range;
use std::path::Path;

use crate::error::Origin;
use crate::expression::is_operator;
use crate::layout::Code;
use crate::pipeline::{Issue, Pipeline, Usage};
use crate::token::Token;
use crate::{IMEM_SIZE, Span};

/// A section, timed from top to bottom with no conditional branch taken.
pub struct Timed<'a> {
    code: &'a Code,
    issues: Vec<Issue>,
}

/// Issues the instruction at `index` of a walk down the section.
pub fn step(pipeline: &mut Pipeline, code: &Code, index: usize) -> Issue {
    if after_jump(code, index) {
        *pipeline = Pipeline::default();
        pipeline.jump(code.address_of(index));
    }
    pipeline.issue(&Usage::of(&code.instructions[index].code))
}

/// Whether the instruction at `index` can be reached only by a jump or a return.
fn after_jump(code: &Code, index: usize) -> bool {
    index >= 2 && code.instructions[index - 2].code.always_jumps()
}

impl<'a> Timed<'a> {
    pub fn new(code: &'a Code) -> Self {
        let mut pipeline = Pipeline::default();
        let issue = |index| step(&mut pipeline, code, index);
        let issues = (0..code.instructions.len()).map(issue).collect();
        Self { code, issues }
    }

    fn span(&self, range: &Range<usize>, cycles: u32) -> Span {
        Span {
            addresses: self.code.address_of(range.start)..self.code.address_of(range.end),
            cycles,
        }
    }

    pub fn block(&self, range: &Range<usize>) -> Span {
        let cycles = self.issues[range.clone()].iter().map(Issue::cycles).sum();
        self.span(range, cycles)
    }

    /// The loop whose delay slot is at `slot`, with the cycles of a turn after the first.
    pub fn loop_ending(&self, slot: usize) -> Option<Span> {
        let (code, branch) = (self.code, slot.checked_sub(1)?);
        let target = (code.instructions[branch].code).target(code.address_of(branch))?;
        let range = target.checked_sub(code.address)? as usize / 4..slot + 1;
        if range.start > branch || (range.start + 1..range.end).any(|i| after_jump(code, i)) {
            return None;
        }
        let mut pipeline = Pipeline::default();
        let mut turn = || {
            let body = code.instructions[range.clone()].iter();
            let cycles = body.map(|placed| pipeline.issue(&Usage::of(&placed.code)).cycles());
            cycles.sum::<u32>() + pipeline.jump(target)
        };
        turn();
        Some(self.span(&range, turn()))
    }

    fn block_heading(
        &self,
        f: &mut fmt::Formatter,
        range: &Range<usize>,
        at: &Origin,
    ) -> fmt::Result {
        let body = self.code.instructions[range.clone()].iter();
        let vector = body.filter(|p| Usage::of(&p.code).is_vector).count();
        let stalls: u32 = self.issues[range.clone()].iter().map(|i| i.stalls).sum();
        writeln!(
            f,
            "; schedule at {}: {} cycles, {stalls} stalled, for {vector} vector and {} scalar",
            place(at),
            self.block(range).cycles,
            range.len() - vector,
        )
    }
}

fn place(origin: &Origin) -> String {
    let file = Path::new(&*origin.line.file).file_name();
    format!(
        "{}:{}",
        file.unwrap_or_default().display(),
        origin.line.number
    )
}

fn statement(tokens: &[Token]) -> Result<String, fmt::Error> {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let follows_value = index > 1
            && matches!(
                tokens[index - 1],
                Token::Symbol(")") | Token::Name(_) | Token::Number(_) | Token::Dotted(..)
            );
        match token {
            _ if index == 0 => write!(text, "{:<7}", token.to_string())?,
            Token::Symbol(",") => text.push_str(", "),
            _ if follows_value && is_operator(token) => write!(text, " {token} ")?,
            _ => write!(text, "{token}")?,
        }
    }
    Ok(text)
}

impl fmt::Display for Timed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let code = self.code;
        let end = code.address_of(code.instructions.len());
        let (name, size, free) = (&code.name, end - code.address, IMEM_SIZE - end);
        writeln!(f, "; section {name}: {size} bytes, {free} free after it")?;
        writeln!(f, "; at word    cycle  stall")?;
        let mut cycle = 0;
        for (index, (placed, issue)) in code.instructions.iter().zip(&self.issues).enumerate() {
            for (_, label) in code.labels.iter().filter(|(at, _)| *at == index) {
                writeln!(f, "{label}:")?;
                if !label.starts_with('.') {
                    cycle = 0;
                }
            }
            for block in code.blocks.iter().filter(|b| b.range.start == index) {
                self.block_heading(f, &block.range, &block.origin)?;
            }
            cycle += issue.cycles();
            let stall = issue.cause.map(|cause| format!("{} {cause}", issue.stalls));
            let places = [&placed.origin].into_iter().chain(placed.origin.calls());
            writeln!(
                f,
                "{:03x} {:08x} {cycle:4} {} {:<7} {:<48} ; {}",
                code.address_of(index),
                placed.code.word,
                if issue.paired { '+' } else { ' ' },
                stall.unwrap_or_default(),
                statement(&placed.tokens)?,
                places.map(place).collect::<Vec<_>>().join(" < "),
            )?;
            if code.blocks.iter().any(|block| block.range.end == index + 1) {
                writeln!(f, "; end of schedule")?;
            }
            if let Some(Span { addresses, cycles }) = self.loop_ending(index) {
                writeln!(
                    f,
                    "; loop from {:03x}: {cycles} cycles a turn",
                    addresses.start
                )?;
            }
            if after_jump(code, index + 1) {
                cycle += 1;
            }
        }
        Ok(())
    }
}
