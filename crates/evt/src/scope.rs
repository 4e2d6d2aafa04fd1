//! Where a script belongs, which decides the names that it may use.

use core::marker::PhantomData;

use zerocopy::IntoBytes;

use crate::Host;

/// A place that scripts belong to, such as one map.
pub trait Scope: 'static {
    /// What the scope's natives act on.
    type Host: Host;
}

/// A scope with names and scripts of its own, which no other may use.
pub trait Private: Scope {
    /// Whether it may declare `map` variables. Only one scope at a time can have their words.
    const HAS_MAP_VARIABLES: bool = true;
}

/// The scope of scripts that every scope of the host `H` may start.
pub struct Shared<H>(PhantomData<H>);

impl<H: Host> Scope for Shared<H> {
    type Host = H;
}

/// Scripts of this scope may use what belongs to `Owner`.
#[diagnostic::on_unimplemented(
    message = "this belongs to `{Owner}`, so a script in `{Self}` cannot use it",
    label = "belongs to `{Owner}`"
)]
pub trait Sees<Owner>: Scope {}

#[diagnostic::do_not_recommend]
impl<S: Private> Sees<S> for S {}

#[diagnostic::do_not_recommend]
impl<S: Scope> Sees<Shared<S::Host>> for S {}

#[diagnostic::do_not_recommend]
impl<S: Scope> Sees<crate::assemble::Everyone> for S {}

/// A constant that means something in the scope `S` alone, such as a model of one map.
///
/// To that scope's scripts it is a plain `T`. To any other it is a type error.
#[derive(IntoBytes)]
#[repr(transparent)]
pub struct Local<S, T>(T, PhantomData<fn() -> S>);

impl<S, T: Copy> Local<S, T> {
    /// Ties `value` to `S`.
    pub const fn new(value: T) -> Self {
        Self(value, PhantomData)
    }

    /// The value, for Rust code that knows it is in `S`.
    pub const fn get(self) -> T {
        self.0
    }
}

impl<S, T: Copy> Clone for Local<S, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, T: Copy> Copy for Local<S, T> {}
