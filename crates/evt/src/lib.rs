//! The EVT script machine.
//!
//! It knows no hardware and no engine: natives act on a [`Host`] that the embedder defines. Its
//! tables are fixed, and it reaches code only through handles that [`Overlays`] has vouched for.
//!
//! Every [`Hash`](core::hash::Hash) here writes `u8` and `u32` values alone, never an address or
//! a `usize`, so a hasher with a fixed byte order gives one result on every target.

#![no_std]

pub mod assemble;
pub mod bytecode;
mod fault;
mod interpreter;
mod machine;
mod native;
mod overlay;
mod scope;
mod script;
mod thread;
mod value;

pub use fault::{Cause, Fault, Place, StartError};
pub use machine::{MAX_SCRIPTS, Machine, ScriptId, Start};
pub use native::{Argument, Call, Caller, NativeFn, Outcome, Status};
pub use overlay::{Overlays, OverlaysFull, Resident};
pub use scope::{Local, Private, Scope, Sees, Shared};
pub use script::{Code, Script, ScriptHandle};
pub use thread::{STATE_WORDS, STEP_BUDGET};
pub use value::{State, Ticks, Value};

/// What scripts act on: the first parameter of every native.
pub trait Host: 'static {
    /// Ticks in a second, by which `secs()` converts.
    const TICK_RATE: u32;

    /// Hears why a script is being stopped. The other scripts carry on.
    fn report(&mut self, fault: &Fault<'_>);
}
