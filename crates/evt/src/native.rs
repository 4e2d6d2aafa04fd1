//! How scripts call Rust. `#[native]` writes the code that uses most of this.

use core::fmt::Display;

use crate::script::{Link, Program};
use crate::thread::{Arguments, Thread};
use crate::value::{from_word, to_word};
use crate::{Cause, Fault, Host, STATE_WORDS, ScriptHandle, ScriptId, State, Value};

/// What a native that may take time returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status<T = ()> {
    /// Call again next tick, with the state kept and the arguments read anew.
    Block,
    /// Complete. The script carries on next tick.
    Yield(T),
    /// Complete. The script carries on at once.
    Done(T),
    /// Call again at once, with the state kept.
    Repeat,
    /// End the script, as `return` does.
    Finish,
}

/// The script that is calling. A native receives it by declaring a `&Caller` parameter.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    /// Its identity, to ask [`Machine::is_alive`](crate::Machine::is_alive) about later.
    pub id: ScriptId,
    /// Its priority.
    pub priority: u8,
}

/// The entry of a native: it reads the arguments, calls the function, and writes the result.
/// `None` means that the arguments were not what the compiler writes.
pub type NativeFn<H> = fn(&mut H, &mut Call<'_, H>) -> Option<Status>;

/// One call of a native.
pub struct Call<'a, H: 'static> {
    pub(crate) caller: &'a Caller,
    pub(crate) thread: &'a mut Thread<H>,
    pub(crate) program: &'a Program<H>,
    pub(crate) arguments: Arguments<'a>,
    pub(crate) result: u8,
}

impl<'a, H: Host> Call<'a, H> {
    /// The script that is calling.
    pub fn caller(&self) -> &'a Caller {
        self.caller
    }

    /// Argument number `index`. Each must be read once, in order.
    #[inline(always)]
    pub fn argument<T: Argument<'a, H>>(&mut self, index: usize) -> Option<T> {
        let word = self.arguments.read(index, &self.thread.registers)?;
        T::from_word(word, self)
    }

    /// The native's state: the default on the first call, and afterwards what it last kept.
    pub fn state<T: State + Default>(&self) -> Option<T> {
        if self.thread.in_call {
            T::load(&self.thread.state)
        } else {
            Some(T::default())
        }
    }

    /// Keeps the native's state for its next call.
    pub fn keep<T: State>(&mut self, state: T) {
        const {
            assert!(T::WORDS <= STATE_WORDS, "a native can keep 8 words at most");
        }
        state.store(&mut self.thread.state);
    }

    /// Hands the result to the script, or reports the error and ends the script.
    #[inline]
    pub fn complete(&mut self, host: &mut H, name: &str, outcome: impl Outcome) -> Status {
        let status = outcome.status(|error| self.fail(host, Cause::Native { name, error }));
        let result = self.thread.registers.at(self.result);
        match status {
            Status::Yield(output) => {
                output.give(result);
                Status::Yield(())
            }
            Status::Done(output) => {
                output.give(result);
                Status::Done(())
            }
            Status::Block => Status::Block,
            Status::Repeat => Status::Repeat,
            Status::Finish => Status::Finish,
        }
    }

    #[cold]
    fn fail(&self, host: &mut H, cause: Cause<'_>) {
        let place = Some(self.program.source.place(self.thread.position));
        host.report(&Fault { place, cause });
    }
}

/// A type that a native can take from a script: a [`Value`], a `&str` or a [`ScriptHandle`].
#[diagnostic::on_unimplemented(message = "a script cannot pass a `{Self}`")]
pub trait Argument<'a, H>: Sized {
    #[doc(hidden)]
    fn from_word(word: u32, call: &Call<'a, H>) -> Option<Self>;
}

#[diagnostic::do_not_recommend]
impl<H, T: Value> Argument<'_, H> for T {
    #[inline(always)]
    fn from_word(word: u32, _: &Call<'_, H>) -> Option<Self> {
        from_word(word)
    }
}

/// The text may be in an overlay, so it is lent for the call alone.
impl<'a, H> Argument<'a, H> for &'a str {
    fn from_word(word: u32, call: &Call<'a, H>) -> Option<Self> {
        match call.program.links.get(word as usize)? {
            Link::Text(text) => Some(text),
            Link::Script(_) => None,
        }
    }
}

impl<H, A> Argument<'_, H> for ScriptHandle<H, A> {
    fn from_word(word: u32, call: &Call<'_, H>) -> Option<Self> {
        Some(
            call.thread
                .script
                .linked(call.program.script(word as usize)?),
        )
    }
}

/// What a native can return: nothing, a [`Value`], a [`Status`] of either, or a `Result` of those.
#[diagnostic::on_unimplemented(
    message = "a native cannot return a `{Self}`",
    note = "return nothing, a script value, a `Status`, or a `Result` of one of those"
)]
pub trait Outcome {
    /// What the script gets.
    type Output: Output;

    #[doc(hidden)]
    fn status(self, fail: impl FnOnce(&dyn Display)) -> Status<Self::Output>;
}

/// Nothing, or a [`Value`].
#[diagnostic::on_unimplemented(message = "a script cannot hold a `{Self}`")]
pub trait Output {
    fn give(self, register: &mut u32);
}

impl Output for () {
    fn give(self, _: &mut u32) {}
}

impl<T: Value> Output for T {
    fn give(self, register: &mut u32) {
        *register = to_word(self);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Output> Outcome for T {
    type Output = T;

    fn status(self, _: impl FnOnce(&dyn Display)) -> Status<T> {
        Status::Done(self)
    }
}

impl<T: Output> Outcome for Status<T> {
    type Output = T;

    fn status(self, _: impl FnOnce(&dyn Display)) -> Self {
        self
    }
}

impl<T: Outcome, E: Display> Outcome for Result<T, E> {
    type Output = T::Output;

    fn status(self, fail: impl FnOnce(&dyn Display)) -> Status<T::Output> {
        match self {
            Ok(outcome) => outcome.status(fail),
            Err(error) => {
                fail(&error);
                Status::Finish
            }
        }
    }
}
