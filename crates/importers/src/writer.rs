//! Builds the bytes of an asset.

use std::collections::HashMap;
use std::marker::PhantomData;

use diorama_formats::{Run, Table};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::error::{Problem, Result};

/// What every block, and the asset's length, is a multiple of. The RDP can crash on a texture
/// that starts just past such a boundary.
const ALIGNMENT: usize = 16;

/// An asset that starts with the header `H`.
pub(crate) struct Writer<H> {
    bytes: Vec<u8>,
    offsets: HashMap<Vec<u8>, u32>,
    header: PhantomData<H>,
}

impl<H: IntoBytes + Immutable> Writer<H> {
    pub fn new() -> Self {
        Self {
            bytes: vec![0; size_of::<H>().next_multiple_of(ALIGNMENT)],
            offsets: HashMap::new(),
            header: PhantomData,
        }
    }

    /// Adds `bytes`, unless they are there already, and gives their offset.
    pub fn block(&mut self, bytes: &[u8]) -> u32 {
        *self.offsets.entry(bytes.to_vec()).or_insert_with(|| {
            let offset = self.bytes.len();
            self.bytes.extend(bytes);
            self.bytes
                .resize(self.bytes.len().next_multiple_of(ALIGNMENT), 0);
            offset as u32
        })
    }

    /// The offset of the next new block.
    pub fn end(&self) -> usize {
        self.bytes.len()
    }

    /// Where each block so far begins, and where the last ends.
    pub fn edges(&self) -> Vec<usize> {
        let starts = self.offsets.values().map(|&offset| offset as usize);
        let mut edges = Vec::from_iter(starts.chain([self.bytes.len()]));
        edges.sort_unstable();
        edges
    }

    pub fn table<T: FromBytes + IntoBytes + Immutable>(&mut self, items: &[T]) -> Table<T> {
        Table::new(self.block(items.as_bytes()), items.len() as u32)
    }

    pub fn finish(mut self, header: &H) -> Vec<u8> {
        self.bytes[..size_of::<H>()].copy_from_slice(header.as_bytes());
        self.bytes
    }
}

/// Adds `items` to `table`, and gives their place in it. `kind` names them in the plural.
pub(crate) fn append<T>(
    kind: &str,
    table: &mut Vec<T>,
    items: impl IntoIterator<Item = T>,
) -> Result<Run> {
    let first = table.len();
    table.extend(items);
    let end = u16::try_from(table.len()).map_err(|_| {
        Problem::new(
            format!("it needs more than {} {kind}", u16::MAX),
            "simplify it, or split it into several files",
        )
    })?;
    let first = first as u16;
    Ok(Run {
        first: first.into(),
        count: (end - first).into(),
    })
}
