//! The EVT script machine.
//!
//! It knows no hardware and no engine: natives act on a [`Host`] that the embedder defines. Its
//! tables are fixed, and it reaches code only through handles that [`Overlays`] has vouched for.
//!
//! No [`Hash`](core::hash::Hash) here writes an address, so a hasher that fixes the byte order and
//! the width of `usize` gives one result on every target.

#![no_std]
#![cfg_attr(target_arch = "mips64", feature(const_type_name))]

#[cfg(not(target_arch = "mips64"))]
extern crate std;

pub mod annotation;
pub mod assemble;
pub mod bytecode;
mod classic;
mod easing;
mod fault;
mod import;
mod interpreter;
#[cfg(not(target_arch = "mips64"))]
pub mod listing;
mod machine;
mod native;
mod overlay;
mod scope;
mod script;
mod source;
mod thread;
mod value;
mod variables;
mod words;

pub use classic::SavedFlag;
pub use easing::Easing;
pub use fault::{Cause, Fault, Message, StartError};
pub use import::{Export, Imported};
#[cfg(debug_assertions)]
pub use machine::debug::{Debugger, Inspected};
pub use machine::running::running_sites;
pub use machine::{MAX_SCRIPTS, MAX_TIME_SCALE, Machine, Owner, ScriptId, Shelf, Start};
pub use native::{Argument, Call, Caller, NativeFn, Outcome, Static, Status, Step};
pub use overlay::{Overlays, OverlaysFull, Resident};
pub use scope::{Local, Private, Scope, Sees, Shared};
pub use script::{Code, Data, Script, ScriptHandle};
pub use source::{Site, Source, package_path};
pub use thread::{STATE_WORDS, STEP_BUDGET};
pub use value::{Ordered, State, Ticks, Value};
pub use variables::{Flag, Keeping, List, Stored, Variable, Variables};
#[doc(hidden)]
pub use zerocopy;

/// What scripts act on: the first parameter of every native.
pub trait Host: Sized + 'static {
    /// Ticks in a second, by which `secs()` converts.
    const TICK_RATE: u32;
    /// Whose map variables its scripts use.
    const LIST: List = List::World;

    /// The variables, which the world and battles share.
    fn variables(&mut self) -> &mut Variables;

    /// Finds export number `index` of the overlay that has the number `overlay`, if that is resident.
    fn import(&self, _overlay: u16, _index: u8, _overlays: &Overlays) -> Option<Imported<Self>> {
        None
    }

    /// Hears why a script is being stopped. The other scripts carry on.
    fn report(&mut self, fault: &Fault<'_>);

    /// Hears what a debugging command of a script says.
    fn print(&mut self, line: core::fmt::Arguments<'_>);
}
