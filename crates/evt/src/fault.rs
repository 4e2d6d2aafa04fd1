//! Run-time errors.

use core::fmt::{self, Display, Formatter};

use crate::{MAX_SCRIPTS, STEP_BUDGET};

/// Why a script was stopped, and where. It borrows from an overlay, so format it at once.
pub struct Fault<'a> {
    /// `None` if the script's overlay is gone, and its name with it.
    pub place: Option<Place<'a>>,
    /// What went wrong.
    pub cause: Cause<'a>,
}

impl Display for Fault<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(Place { script, file, line }) = self.place {
            write!(f, "{file}:{line}: script `{script}`: ")?;
        }
        self.cause.fmt(f)
    }
}

/// A line of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// The script's name.
    pub script: &'a str,
    /// Its file.
    pub file: &'a str,
    /// The line, counted from 1.
    pub line: u32,
}

/// What stops a script.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    /// It used up [`STEP_BUDGET`].
    NeverYields,
    /// The right side of `/` or `%` was zero.
    DivisionByZero,
    /// A float result was infinite or not a number.
    FloatOutOfRange,
    /// A duration was negative, or too long to count.
    BadDuration,
    /// It could not start another script.
    Start(StartError<'a>),
    /// Its overlay was evicted while it was alive.
    OverlayGone,
    /// Its bytecode is not the compiler's.
    Corrupt,
    /// A native returned an error.
    Native {
        /// The native's name.
        name: &'a str,
        /// Its error.
        error: &'a dyn Display,
    },
}

impl Display for Cause<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeverYields => write!(
                f,
                "looped {STEP_BUDGET} times in one tick; put a `wait` in the loop"
            ),
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::FloatOutOfRange => f.write_str("the result is not a finite `f32`"),
            Self::BadDuration => f.write_str("a duration is negative or too long"),
            Self::Start(error) => error.fmt(f),
            Self::OverlayGone => f.write_str("a script outlived its overlay"),
            Self::Corrupt => f.write_str("the bytecode is corrupt"),
            Self::Native { name, error } => write!(f, "`{name}`: {error}"),
        }
    }
}

/// Why a script could not start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError<'a> {
    /// [`MAX_SCRIPTS`] are alive.
    #[error("all {MAX_SCRIPTS} script slots are taken, {copies} of them by `{commonest}`")]
    Full {
        /// The script with the most copies alive, counting its threads.
        commonest: &'a str,
        /// How many those are.
        copies: usize,
    },
    /// Scripts keep starting others within one tick.
    #[error("too many scripts started in one tick; put a `wait` between them")]
    TooManyStarts,
    /// The handle is stale.
    #[error("the script to start is in an overlay that is gone")]
    OverlayGone,
}
