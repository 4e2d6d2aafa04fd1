//! Mistakes in the source, and where they are.

use std::fmt;
use std::rc::Rc;

use crate::source::Line;

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's path.
    pub file: String,
    /// Counted from 1. It is 0 for the file as a whole.
    pub line: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}", self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// One mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Where it is.
    pub location: Location,
    /// The line as it was written.
    pub text: String,
    /// What is wrong.
    pub message: String,
    /// The macro calls that led to the line, innermost first.
    pub calls: Vec<Location>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: error: {}", self.location, self.message)?;
        if !self.text.is_empty() {
            write!(f, "\n    {}", self.text)?;
        }
        for call in &self.calls {
            write!(f, "\n  in the macro called at {call}")?;
        }
        Ok(())
    }
}

/// The mistakes that one run found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Errors(pub Vec<Error>);

impl Errors {
    const LIMIT: usize = 100;

    /// Records a mistake, once however often a loop or macro repeats it.
    pub(crate) fn report(&mut self, origin: &Origin, message: impl Into<String>) {
        let (location, message) = (origin.line.location(), message.into());
        let repeated = |old: &Error| old.location == location && old.message == message;
        if self.0.len() < Self::LIMIT && !self.0.iter().any(repeated) {
            self.0.push(Error {
                location,
                text: origin.line.text.to_string(),
                message,
                calls: origin.calls().map(|call| call.line.location()).collect(),
            });
        }
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|error| writeln!(f, "{error}"))
    }
}

impl std::error::Error for Errors {}

/// A line, with the macro call that it was expanded for.
#[derive(Clone)]
pub(crate) struct Origin {
    pub line: Rc<Line>,
    pub caller: Option<Rc<Origin>>,
}

impl Origin {
    pub fn calls(&self) -> impl Iterator<Item = &Origin> {
        std::iter::successors(self.caller.as_deref(), |call| call.caller.as_deref())
    }
}

/// The result of work on one line: the caller knows where a failure happened.
pub(crate) type Outcome<T = ()> = Result<T, String>;

/// `value`, if it is in `range`.
pub(crate) fn within(what: &str, value: i64, range: std::ops::RangeInclusive<i64>) -> Outcome<i64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(format!(
        "{what} is {value}, but must be from {least} to {most}"
    ))
}
