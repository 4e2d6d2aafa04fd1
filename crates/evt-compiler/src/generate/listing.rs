//! A compiled script: its bytecode, with holes that rustc fills once it knows the types.

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Error, LitStr, Path, Result};

#[derive(Default)]
pub struct Listing {
    pub words: Vec<Word>,
    pub checks: Vec<Check>,
    pub natives: Table<Path>,
    pub links: Table<Link>,
    /// Where each statement starts.
    pub lines: Vec<(u16, Span)>,
}

/// Stands for the value of an expression: the result of one [`Check`].
#[derive(Clone, Copy)]
pub struct Witness {
    pub check: usize,
    /// Where a wrong type is reported.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum Word {
    Known(u32),
    /// An instruction in its integer form, which becomes its float form if the witness is a float.
    Typed(u32, Witness),
    /// The value of a constant.
    Constant(Witness),
}

/// A question for rustc about the types of `operands`.
pub struct Check {
    pub rule: Rule,
    pub operands: Vec<Witness>,
    pub span: Span,
}

pub enum Rule {
    /// Any value of a Rust type.
    Any(TokenStream),
    /// The value of a Rust expression.
    Constant(TokenStream),
    /// A function of `diorama_evt::assemble`.
    Builtin(&'static str),
    /// `secs()`, which depends on the host.
    Secs,
    Native(Path),
    Start(Path),
    /// A script as an argument.
    Handle(Path),
}

pub enum Link {
    Script(Path),
    Text(LitStr),
}

/// Things that instructions name by a byte, each listed once.
pub struct Table<T> {
    pub entries: Vec<T>,
    indices: HashMap<String, u8>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            indices: HashMap::new(),
        }
    }
}

impl<T> Table<T> {
    /// The index of `entry`, which is written as `tokens`. `what` names the table in an error.
    pub fn index(&mut self, tokens: &impl ToTokens, entry: T, what: &str) -> Result<u8> {
        let key = tokens.to_token_stream().to_string();
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        let index = u8::try_from(self.entries.len()).map_err(|_| {
            let message = format!("a script can name 256 {what} at most; split it up");
            Error::new_spanned(tokens, message)
        })?;
        self.entries.push(entry);
        self.indices.insert(key, index);
        Ok(index)
    }
}
