//! The values that scripts hold, and the state that natives keep.

use zerocopy::{FromBytes, IntoBytes, TryFromBytes};

/// A type that a script can hold in a local, pass and compare.
///
/// Implement it, with no items, for a newtype of one integer of up to 32 bits or for a field-less
/// enum. Several fields are refused when a script uses the type, because their order within a word
/// would differ between the console and the host.
#[diagnostic::on_unimplemented(
    message = "a script cannot hold a `{Self}`",
    note = "a call with no result gives `()`, a tuple needs `let (x, y) =`, and an enum `#[value]`"
)]
pub trait Value: Copy + IntoBytes + TryFromBytes {
    /// Whether the float form of an operation applies.
    #[doc(hidden)]
    const IS_FLOAT: bool = false;
    /// The highest word that Rust takes from a script. A difference of durations can be negative.
    #[doc(hidden)]
    const MOST: u32 = u32::MAX;
}

impl Value for i32 {}
impl Value for bool {}
impl Value for Ticks {
    const MOST: u32 = Self::MAX.0;
}
impl Value for f32 {
    const IS_FLOAT: bool = true;
}

/// A [`Value`] that scripts can compare with `<` and match by range, such as the story's progress.
///
/// The order is that of its number, so an enum's is that of its variants.
#[diagnostic::on_unimplemented(message = "a `{Self}` has no order")]
pub trait Ordered: Value {}

impl Ordered for i32 {}
impl Ordered for f32 {}
impl Ordered for Ticks {}

/// A length of time, written `30.ticks()` or `0.5.secs()` in a script.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, IntoBytes, FromBytes,
)]
#[repr(transparent)]
pub struct Ticks(pub u32);

impl Ticks {
    /// The longest that a script can wait: 77 hours at 60 ticks a second.
    pub const MAX: Self = Self((1 << 24) - 1);

    /// `None` if `count` is negative or too many.
    pub(crate) const fn from_count(count: i32) -> Option<Self> {
        if count as u32 > Self::MAX.0 {
            None
        } else {
            Some(Self(count as u32))
        }
    }

    /// The nearest number of ticks, or `None` if that is negative or too many to count.
    pub const fn from_seconds(seconds: f32, rate: u32) -> Option<Self> {
        let ticks = seconds * rate as f32 + 0.5;
        if seconds >= 0.0 && ticks < Self::MAX.0 as f32 {
            Some(Self(ticks as i32 as u32))
        } else {
            None
        }
    }
}

/// The register that holds `value`, unless it is a float that is not finite.
#[inline(always)]
pub(crate) const fn to_word<T: Value>(value: T) -> Option<u32> {
    wrapped_to_word::<T, T>(value)
}

/// The register that holds the `V` which `value` is or wraps.
#[inline(always)]
pub(crate) const fn wrapped_to_word<T: Copy + IntoBytes, V: Value>(value: T) -> Option<u32> {
    const {
        assert!(
            size_of::<T>() == align_of::<T>() && size_of::<T>() <= 4,
            "a script value must be a single number of 1, 2 or 4 bytes"
        );
    }
    let value = &raw const value;
    // SAFETY: each arm reads an integer of the value's own size, which is also its alignment, and
    // `IntoBytes` promises that every byte is initialised. (Its methods are not `const`.)
    let word = unsafe {
        match size_of::<T>() {
            1 => *value.cast::<u8>() as u32,
            2 => *value.cast::<u16>() as u32,
            _ => *value.cast::<u32>(),
        }
    };
    if V::IS_FLOAT {
        portable(word)
    } else {
        Some(word)
    }
}

/// The value in a register, or `None` if it holds no `T`.
#[inline]
pub(crate) fn from_word<T: Value>(word: u32) -> Option<T> {
    match size_of::<T>() {
        _ if word > T::MOST => None,
        1 => T::try_read_from_bytes(&[word as u8]).ok(),
        2 => T::try_read_from_bytes(&(word as u16).to_ne_bytes()).ok(),
        _ => T::try_read_from_bytes(&word.to_ne_bytes()).ok(),
    }
}

/// A finite float, with the same bits on every target: the console flushes denormals to zero.
#[inline(always)]
const fn portable(float: u32) -> Option<u32> {
    // Adding one to the exponent leaves its top seven bits clear only if it was all ones or zeros.
    if ((float >> 23) + 1) & 0xFE != 0 {
        return Some(float);
    }
    core::hint::cold_path();
    if float & 1 << 23 == 0 {
        Some(float & 1 << 31)
    } else {
        None
    }
}

/// The same for the result of arithmetic, which the console has flushed already.
#[inline(always)]
pub(crate) fn computed(float: f32) -> Option<u32> {
    if cfg!(target_arch = "mips64") {
        // Only an exponent of all ones carries into the sign.
        let bits = float.to_bits();
        ((bits.wrapping_add(1 << 23) ^ bits) as i32 >= 0).then_some(bits)
    } else {
        portable(float.to_bits())
    }
}

/// `as i32`, which takes many instructions to saturate.
#[inline(never)]
pub(crate) fn truncated(float: f32) -> u32 {
    float as i32 as u32
}

/// Values kept in a run of words: a blocking native's state, or a script's arguments.
///
/// Values, tuples and `Option`s have it, and a struct of them can `#[derive(State)]`.
#[diagnostic::on_unimplemented(
    message = "a script cannot keep a `{Self}`",
    note = "use script values, or a struct of them with `#[derive(State)]`"
)]
pub trait State: Sized {
    /// How many words it takes.
    const WORDS: usize;

    /// Writes the first [`WORDS`](Self::WORDS) words.
    fn store(self, words: &mut [u32]);

    /// Reads what [`store`](Self::store) wrote.
    fn load(words: &[u32]) -> Option<Self>;
}

impl<T: Value> State for T {
    const WORDS: usize = 1;

    fn store(self, words: &mut [u32]) {
        // A float that is not finite is kept as zero: each processor has its own NaN.
        words[0] = to_word(self).unwrap_or(0);
    }

    fn load(words: &[u32]) -> Option<Self> {
        from_word(words[0])
    }
}

impl<T: State> State for Option<T> {
    const WORDS: usize = 1 + T::WORDS;

    fn store(self, words: &mut [u32]) {
        words[0] = self.is_some().into();
        if let Some(inner) = self {
            inner.store(&mut words[1..]);
        }
    }

    fn load(words: &[u32]) -> Option<Self> {
        match words[0] {
            0 => Some(None),
            _ => T::load(&words[1..]).map(Some),
        }
    }
}

impl State for () {
    const WORDS: usize = 0;

    fn store(self, _: &mut [u32]) {}

    fn load(_: &[u32]) -> Option<Self> {
        Some(())
    }
}

/// Implements `State` for a tuple in terms of its tail, and then for the tail.
macro_rules! tuple_state {
    () => {};
    ($First:ident $first:ident $($Rest:ident $rest:ident)*) => {
        impl<$First: State, $($Rest: State),*> State for ($First, $($Rest,)*) {
            const WORDS: usize = $First::WORDS + <($($Rest,)*)>::WORDS;

            fn store(self, words: &mut [u32]) {
                let ($first, $($rest,)*) = self;
                $first.store(words);
                ($($rest,)*).store(&mut words[$First::WORDS..]);
            }

            fn load(words: &[u32]) -> Option<Self> {
                let ($($rest,)*) = State::load(&words[$First::WORDS..])?;
                Some(($First::load(words)?, $($rest,)*))
            }
        }
        tuple_state!($($Rest $rest)*);
    };
}

tuple_state!(A a B b C c D d E e F f G g H h);
