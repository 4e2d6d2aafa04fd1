//! Run-time errors.

use core::fmt::{self, Display, Formatter};

use crate::classic::{CELLS, POINTERS};
use crate::{MAX_SCRIPTS, STEP_BUDGET, Site, Source};

/// Why a script was stopped, and where.
pub struct Fault<'a> {
    /// The instruction at fault.
    pub site: Site,
    /// What went wrong.
    pub cause: Cause,
    /// For [`Cause::Native`], the native's name and its error.
    pub message: &'a str,
    /// Where the script was started, where that one was, and so on while they are known.
    pub starters: &'a [Site],
}

impl Display for Fault<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}{}", self.site, self.cause, self.message)?;
        self.starters
            .iter()
            .try_for_each(|site| write!(f, "\n  started at {site}"))
    }
}

/// What stops a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Cause {
    #[error("looped {STEP_BUDGET} times in one tick; put a `wait` in the loop")]
    NeverYields,
    #[error("division by zero")]
    DivisionByZero,
    #[error("a shift is by 0 to 31 bits, not {0}")]
    BadShift(i32),
    #[error("the result is not a finite `f32`")]
    FloatOutOfRange,
    #[error("a duration is negative or too long")]
    BadDuration,
    #[error("index {index} is outside an array of {len}")]
    OutOfBounds { index: i32, len: u16 },
    #[error("{0} does not fit the variable")]
    DoesNotFit(i32),
    #[error("a priority or a group is from 0 to 255, not {0}")]
    NotAByte(i32),
    #[error("a time scale is from 0 to {}", crate::MAX_TIME_SCALE)]
    BadTimeScale,
    #[error("there is no label {0} that this `Goto` can reach")]
    NoLabel(i32),
    #[error("no array or buffer is in use, or the value is not one")]
    NotAnArray,
    #[error("the value is not a script")]
    NotAScript,
    #[error("classic arrays and data have {CELLS} words in all, and those in use leave no room")]
    ArraysFull,
    #[error("classic commands can point to {POINTERS} arrays and scripts at once")]
    PointersFull,
    #[error("the script that it awaited was stopped before it gave a result")]
    NoResult,
    #[error("a `finally` block cannot wait")]
    FinallyWaits,
    #[error("a script cannot await itself")]
    AwaitsItself,
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("its overlay is not loaded; start this only while that overlay's `main` runs")]
    Absent,
    #[error("it outlived its overlay")]
    OverlayGone,
    #[error("a native cannot take this value")]
    BadArgument,
    #[error("the bytecode is corrupt")]
    Corrupt,
    /// A native returned an error, which is the fault's message.
    #[error("")]
    Native,
}

/// Why a script could not start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    /// [`MAX_SCRIPTS`] are alive.
    #[error("all {MAX_SCRIPTS} script slots are taken, {copies} of them by `{}` in {}", commonest.name(), commonest.file())]
    Full {
        /// The script with the most copies alive, counting its threads.
        commonest: Source,
        /// How many those are.
        copies: u8,
    },
    /// Scripts keep starting others within one tick.
    #[error("too many scripts started in one tick; put a `wait` between them")]
    TooManyStarts,
    /// The handle is stale.
    #[error("the script to start is in an overlay that is gone")]
    OverlayGone,
}

/// What a failed native said. What does not fit is left off.
pub type Message = heapless::String<256>;
