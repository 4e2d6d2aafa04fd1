//! Prints a section with its timing.

use std::fmt::{self, Write};
use std::ops::Range;
use std::path::Path;

use crate::error::Origin;
use crate::expression::is_operator;
use crate::layout::Code;
use crate::pipeline::{Issue, Usage};
use crate::timing::{self, Loop, after_jump};
use crate::token::Token;
use crate::{IMEM_SIZE, Span};

pub struct Listing<'a> {
    pub code: &'a Code,
    pub issues: &'a [Issue],
}

impl Listing<'_> {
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
            "; schedule at {}: cycles {}, stalls {stalls}, vector {vector}, scalar {}",
            place(at),
            timing::span(self.code, range, self.issues).cycles,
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

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let code = self.code;
        let end = code.address_of(code.instructions.len());
        let (name, size, free) = (&code.name, end - code.address, IMEM_SIZE - end);
        writeln!(f, "; section {name}: {size} bytes, {free} free after it")?;
        writeln!(f, "; at word    cycle   stall")?;
        let mut cycle = 0;
        for (index, (placed, issue)) in code.instructions.iter().zip(self.issues).enumerate() {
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
            if let Some(Span { addresses, cycles }) =
                Loop::ending(code, index).map(|found| found.span())
            {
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
