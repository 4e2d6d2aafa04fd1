//! The compiler for EVT scripts: tokens, to a syntax tree, to steps, to optimised bytecode.
//!
//! It checks all that tokens can show. Names and types are Rust's, so [`compile`] restates those
//! questions for rustc: see [`diorama_evt::assemble`]. [`load`] answers them itself, for scripts that
//! use no Rust constants, and so can run them at once.

mod generate;
mod known;
mod layout;
mod listing;
mod load;
mod optimise;
mod parse;
mod rust;
mod simplify;
mod steps;
mod syntax;

pub use known::{Known, Meaning};
pub use load::{Kind, Native, load, load_knowing};
pub use parse::is_classic_command;
use proc_macro2::TokenStream;

/// Compiles the input of `evt!` to one Rust static for each script and each piece of data.
pub fn compile(input: TokenStream) -> syn::Result<TokenStream> {
    let block = parse::block(input)?;
    let data = block
        .data
        .iter()
        .map(|data| Ok(rust::data(&block.scope, data, &generate::data(data)?)));
    let scripts = block.scripts.iter().map(|script| {
        Ok(rust::script(
            &block.scope,
            script,
            &generate::script(script)?,
        ))
    });
    data.chain(scripts).collect()
}
