//! Reads a file as a tree of lines and the blocks that they open.

use std::rc::Rc;

use crate::error::{Errors, Location, Origin};
use crate::token::{Token, tokenise};

/// How deep blocks, macro calls, includes and expressions may nest.
pub const MAX_DEPTH: usize = 64;

/// The directives that open a block. `.if` ends at `.endif`, and so on.
const BLOCKS: [&str; 5] = ["macro", "for", "if", "scope", "schedule"];

/// A label or a statement.
#[derive(Default)]
pub struct Line {
    pub file: Rc<str>,
    pub number: usize,
    pub text: Rc<str>,
    pub tokens: Vec<Token>,
}

impl Line {
    pub fn location(&self) -> Location {
        Location {
            file: self.file.to_string(),
            line: self.number,
        }
    }

    /// The directive that the line starts with, without its dot.
    fn directive(&self) -> Option<&str> {
        match &self.tokens[..] {
            [_, Token::Symbol(":")] => None,
            [Token::Dotted(name, _), ..] => Some(&name[1..]),
            _ => None,
        }
    }
}

/// A line, and the lines inside it if it opens a block.
pub struct Node {
    pub line: Rc<Line>,
    pub body: Vec<Rc<Node>>,
    /// The lines after `.else`.
    pub otherwise: Option<Vec<Rc<Node>>>,
}

impl Node {
    fn new(line: Rc<Line>) -> Self {
        Self {
            line,
            body: Vec::new(),
            otherwise: None,
        }
    }
}

fn report(errors: &mut Errors, line: &Rc<Line>, message: impl Into<String>) {
    let (line, caller) = (line.clone(), None);
    errors.report(&Origin { line, caller }, message);
}

/// The file's lines, with each label on a line of its own.
fn lines(file: &Rc<str>, text: &str, errors: &mut Errors) -> Vec<Rc<Line>> {
    let mut lines = Vec::new();
    for (text, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        let text: Rc<str> = text.trim().into();
        let line = |tokens: &[Token]| {
            Rc::new(Line {
                file: file.clone(),
                number,
                text: text.clone(),
                tokens: tokens.to_vec(),
            })
        };
        let tokens = tokenise(&text).unwrap_or_else(|message| {
            report(errors, &line(&[]), message);
            Vec::new()
        });
        let mut rest = &tokens[..];
        while let [_, Token::Symbol(":"), after @ ..] = rest {
            lines.push(line(&rest[..2]));
            rest = after;
        }
        if !rest.is_empty() {
            lines.push(line(rest));
        }
    }
    lines
}

pub fn parse(file: &Rc<str>, text: &str, errors: &mut Errors) -> Vec<Rc<Node>> {
    let mut top = Vec::new();
    let mut open: Vec<Node> = Vec::new();
    for line in lines(file, text, errors) {
        let directive = line.directive().unwrap_or_default();
        let closed = directive.strip_prefix("end").filter(|n| BLOCKS.contains(n));
        if (closed.is_some() || directive == "else") && line.tokens.len() > 1 {
            report(errors, &line, format!("nothing may follow `.{directive}`"));
        }
        let node = if BLOCKS.contains(&directive) {
            if open.len() == MAX_DEPTH {
                report(errors, &line, format!("blocks nest over {MAX_DEPTH} deep"));
                return top;
            }
            open.push(Node::new(line));
            continue;
        } else if directive == "else" {
            match open.last_mut() {
                Some(node) if node.line.directive() == Some("if") && node.otherwise.is_none() => {
                    node.otherwise = Some(Vec::new());
                }
                _ => report(errors, &line, "this `.else` has no `.if`"),
            }
            continue;
        } else if let Some(name) = closed {
            let Some(node) = open.pop_if(|node| node.line.directive() == closed) else {
                let message = format!("the innermost open block is not a `.{name}`");
                report(errors, &line, message);
                continue;
            };
            node
        } else {
            Node::new(line)
        };
        let siblings = match open.last_mut() {
            Some(parent) => parent.otherwise.as_mut().unwrap_or(&mut parent.body),
            None => &mut top,
        };
        siblings.push(Rc::new(node));
    }
    for Node { line, .. } in open {
        let name = line.directive().unwrap_or_default();
        report(errors, &line, format!("this block has no `.end{name}`"));
    }
    top
}
