//! What rustc would say of a name, for scripts that are compiled without it.

use proc_macro2::{Span, TokenStream};
use syn::{Error, Result};

use crate::Kind;

/// A variable or a constant table that loaded scripts can name.
pub struct Known {
    /// What they call it, such as `game::COINS`.
    pub path: &'static str,
    /// Its kind, or that of its items.
    pub kind: Kind,
    /// What it is.
    pub meaning: Meaning,
}

/// What a [`Known`] name stands for.
#[derive(Clone, Copy)]
pub enum Meaning {
    /// A declared variable.
    Variable {
        /// The word of [`assemble::variable`](diorama_evt::assemble::variable).
        descriptor: u32,
        /// Its number of items, if it is an array.
        len: u32,
    },
    /// A constant table.
    Table(&'static [u32]),
}

impl Known {
    pub(crate) fn find<'a>(all: &'a [Self], path: &TokenStream, span: Span) -> Result<&'a Self> {
        let path = path.to_string().replace(' ', "");
        let found = all.iter().find(|known| known.path == path);
        found.ok_or_else(|| Error::new(span, format!("there is no variable or table `{path}`")))
    }
}
