//! What the expansion of `evt!` calls, while rustc evaluates a script's static.
//!
//! The compiler sees only tokens, so it leaves types to rustc. It restates the script as calls to
//! these functions, over [`Type`] witnesses that carry the spans of the maker's tokens. A wrong
//! name or type is then rustc's own error at that token, and a right one picks the operation.

use core::marker::PhantomData;

use zerocopy::IntoBytes;

pub use crate::script::{Link, Program, Source};
use crate::value::wrapped_to_word;
use crate::{Host, Local, Scope, Script, ScriptHandle, Sees, Ticks, Value};

/// Stands for a value of type `T`.
pub struct Type<T> {
    /// The value itself if it is a constant, and otherwise zero.
    pub word: u32,
    of: PhantomData<fn() -> T>,
}

impl<T> Type<T> {
    /// A value that is known only at run time.
    pub const ANY: Self = Self::holding(0);

    const fn holding(word: u32) -> Self {
        let of = PhantomData;
        Self { word, of }
    }
}

impl<T> Clone for Type<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Type<T> {}

/// `i32` or `f32`.
#[diagnostic::on_unimplemented(message = "this needs an `i32` or `f32`, not `{Self}`")]
pub trait Number: Value {}

impl Number for i32 {}
impl Number for f32 {}

/// `i32` or `bool`.
#[diagnostic::on_unimplemented(message = "this needs an `i32` or `bool`, not `{Self}`")]
pub trait Bits: Value {}

impl Bits for i32 {}
impl Bits for bool {}

/// A Rust constant that scripts of the scope `S` can name.
#[diagnostic::on_unimplemented(
    message = "a script in `{S}` cannot use a `{Self}`",
    note = "it can use script values, and the names of its own map"
)]
pub trait Constant<S>: Copy + IntoBytes {
    /// What the script sees.
    type Value: Value;
}

#[diagnostic::do_not_recommend]
impl<S, T: Value> Constant<S> for T {
    type Value = T;
}

impl<S: Sees<Owner>, Owner, T: Value> Constant<S> for Local<Owner, T> {
    type Value = T;
}

/// The tuple of a script's parameters.
pub trait Parameters {
    /// A witness for each.
    type Types: Copy;
}

macro_rules! parameters {
    ($($First:ident $($Rest:ident)*)?) => {
        impl<$($First, $($Rest),*)?> Parameters for ($($First, $($Rest,)*)?) {
            type Types = ($(Type<$First>, $(Type<$Rest>,)*)?);
        }
        $(parameters!($($Rest)*);)?
    };
}

parameters!(A B C D E F G H);

/// A constant operand.
pub const fn constant<S, C: Constant<S>>(constant: C) -> Type<C::Value> {
    Type::holding(wrapped_to_word::<C, C::Value>(constant))
}

/// A local that starts as `initial`.
pub const fn local<T: Value>(_initial: Type<T>) -> Type<T> {
    Type::ANY
}

/// Requires that `found` has the type of `expected`.
pub const fn same<T>(_expected: Type<T>, _found: Type<T>) -> Type<T> {
    Type::ANY
}

/// `-`
pub const fn negation<T: Number>(_: Type<T>) -> Type<T> {
    Type::ANY
}

/// `!`
pub const fn not(_: Type<bool>) -> Type<bool> {
    Type::ANY
}

/// `as i32`
pub const fn to_int(_: Type<f32>) -> Type<i32> {
    Type::ANY
}

/// `as f32`
pub const fn to_float(_: Type<i32>) -> Type<f32> {
    Type::ANY
}

/// `+`, `-`, `*`, `/` and `%`
pub const fn arithmetic<T: Number>(_: Type<T>, _: Type<T>) -> Type<T> {
    Type::ANY
}

/// `&`, `|` and `^`
pub const fn bitwise<T: Bits>(_: Type<T>, _: Type<T>) -> Type<T> {
    Type::ANY
}

/// `==` and `!=`
pub const fn equality<T: Value>(_: Type<T>, _: Type<T>) -> Type<bool> {
    Type::ANY
}

/// `<`, `<=`, `>` and `>=`
pub const fn ordering<T: Number>(_: Type<T>, _: Type<T>) -> Type<bool> {
    Type::ANY
}

/// `ticks()`
#[track_caller]
pub const fn ticks(count: Type<i32>) -> Type<Ticks> {
    duration(Ticks::from_count(count.word as i32))
}

/// `secs()`
#[track_caller]
pub const fn secs<S: Scope, T: Number>(seconds: Type<T>) -> Type<Ticks> {
    let seconds = if T::IS_FLOAT {
        f32::from_bits(seconds.word)
    } else {
        seconds.word as i32 as f32
    };
    duration(Ticks::from_seconds(seconds, S::Host::TICK_RATE))
}

#[track_caller]
const fn duration(ticks: Option<Ticks>) -> Type<Ticks> {
    Type::holding(ticks.expect("this duration is negative or too long").0)
}

/// Starting `script` from the scope `S`.
pub const fn start<S: Sees<Owner>, Owner: Scope, A: Parameters>(
    _script: &Script<Owner, A>,
    _arguments: A::Types,
) {
}

/// Passing `script` to a native from the scope `S`.
pub const fn handle<S: Sees<Owner>, Owner: Scope, A>(
    _script: &Script<Owner, A>,
) -> Type<ScriptHandle<S::Host, A>> {
    Type::ANY
}

/// The link to `script`.
pub const fn link<S: Scope, A>(script: &'static Script<S, A>) -> Link<S::Host> {
    Link::Script(script.code().program())
}

/// Turns an instruction into its float form if `T` is `f32`.
pub const fn typed<T: Value>(instruction: u32, _: Type<T>) -> u32 {
    instruction + T::IS_FLOAT as u32
}

/// The FNV-1a hash of a script's path.
pub const fn fingerprint(path: &str) -> u32 {
    let mut hash = 0x811C_9DC5_u32;
    let mut bytes = path.as_bytes();
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        bytes = rest;
    }
    hash
}
