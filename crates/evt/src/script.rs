//! A compiled script, and the handle by which it is started.

use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use crate::{NativeFn, Overlays, Place, Resident, Scope};

/// What `evt!` makes of `script name(..) { .. }`: a static of scope `S` that takes the tuple `A`.
pub struct Script<S: Scope, A = ()>(Code<S::Host, A>);

impl<S: Scope, A> Script<S, A> {
    #[doc(hidden)]
    pub const fn new(program: Program<S::Host>) -> Self {
        Self(Code(program, PhantomData))
    }

    /// The script without its scope, for an overlay's header to name.
    pub const fn code(&self) -> &Code<S::Host, A> {
        &self.0
    }
}

/// A script for the host `H` that takes the tuple `A`. [`Resident::script`] makes it startable.
pub struct Code<H: 'static, A = ()>(Program<H>, PhantomData<fn(A)>);

impl<H, A> Code<H, A> {
    pub(crate) const fn program(&self) -> &Program<H> {
        &self.0
    }
}

/// Bytecode and all that it refers to.
pub struct Program<H: 'static> {
    /// The instructions.
    pub words: &'static [u32],
    /// The natives that it calls.
    pub natives: &'static [NativeFn<H>],
    /// Whatever else it names that does not fit a register.
    pub links: &'static [Link<H>],
    /// Stands for the script in a state hash, where its address cannot.
    pub fingerprint: u32,
    /// Where it was written.
    pub source: &'static Source,
}

impl<H> Program<H> {
    pub(crate) fn script(&self, link: usize) -> Option<&'static Self> {
        match self.links.get(link)? {
            Link::Script(program) => Some(program),
            Link::Text(_) => None,
        }
    }
}

/// Something with an address, which an operand names by its index.
pub enum Link<H: 'static> {
    /// A script to start, or to pass to a native.
    Script(&'static Program<H>),
    /// A string literal.
    Text(&'static str),
}

/// What an error report says of a script.
pub struct Source {
    /// The script's name.
    pub name: &'static str,
    /// The file that it is in.
    pub file: &'static str,
    /// The word index at which each statement starts, in rising order, and its line.
    pub lines: &'static [(u16, u32)],
}

impl Source {
    pub(crate) fn place(&self, position: u16) -> Place<'_> {
        let statement = self.lines.iter().rfind(|(start, _)| *start <= position);
        Place {
            script: self.name,
            file: self.file,
            line: statement.map_or(0, |&(_, line)| line),
        }
    }
}

/// A checked handle to a script that takes the tuple `A`. It is safe to keep for any length of
/// time: once the script's overlay is gone, starting it is an error.
pub struct ScriptHandle<H: 'static, A = ()> {
    program: Resident<Program<H>>,
    fingerprint: u32,
    arguments: PhantomData<fn(A)>,
}

impl<H, A> ScriptHandle<H, A> {
    /// A handle to a program that `referrer`, which is resident now, refers to.
    pub(crate) fn within<T>(referrer: &Resident<T>, program: &'static Program<H>) -> Self {
        Self {
            program: referrer.beside(program),
            fingerprint: program.fingerprint,
            arguments: PhantomData,
        }
    }

    /// The script's name, unless its overlay is gone.
    pub fn name<'a>(&self, overlays: &'a Overlays) -> Option<&'a str> {
        Some(self.program(overlays)?.source.name)
    }

    #[inline]
    pub(crate) fn program<'a>(&self, overlays: &'a Overlays) -> Option<&'a Program<H>> {
        self.program.get(overlays)
    }

    /// A handle to a script that this one links to.
    pub(crate) fn linked<B>(&self, program: &'static Program<H>) -> ScriptHandle<H, B> {
        ScriptHandle::within(&self.program, program)
    }

    pub(crate) fn untyped(self) -> ScriptHandle<H> {
        ScriptHandle {
            program: self.program,
            fingerprint: self.fingerprint,
            arguments: PhantomData,
        }
    }
}

impl<H, A> Clone for ScriptHandle<H, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H, A> Copy for ScriptHandle<H, A> {}

impl<H, A> Hash for ScriptHandle<H, A> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        (self.program, self.fingerprint).hash(state);
    }
}
