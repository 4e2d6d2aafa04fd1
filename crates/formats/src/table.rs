//! References within an asset. They are offsets, so an asset works wherever DMA puts it.

use core::marker::PhantomData;

use zerocopy::big_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// An asset refers to something outside itself, or does not lie on a 16-byte boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

impl core::fmt::Display for Malformed {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("the asset is damaged")
    }
}

impl core::error::Error for Malformed {}

/// Where an array of `T` lies, counted from the start of its asset.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, packed)]
pub struct Table<T> {
    offset: U32,
    count: U32,
    item: PhantomData<T>,
}

impl<T: FromBytes + Immutable> Table<T> {
    /// The `count` items that start `offset` bytes into the asset.
    pub fn new(offset: u32, count: u32) -> Self {
        Self {
            offset: offset.into(),
            count: count.into(),
            item: PhantomData,
        }
    }

    /// The items, in place.
    pub fn read<'a>(&self, asset: &'a [u8]) -> Result<&'a [T], Malformed> {
        let bytes = asset.get(self.offset.get() as usize..).ok_or(Malformed)?;
        <[T]>::ref_from_prefix_with_elems(bytes, self.count.get() as usize)
            .map(|(items, _)| items)
            .map_err(|_| Malformed)
    }
}

/// Consecutive items of a [`Table`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Run {
    /// Index of the first item.
    pub first: U16,
    /// Number of items.
    pub count: U16,
}

impl Run {
    /// This run's part of `items`.
    pub fn of<T>(self, items: &[T]) -> Result<&[T], Malformed> {
        let first = usize::from(self.first.get());
        items
            .get(first..first + usize::from(self.count.get()))
            .ok_or(Malformed)
    }
}
