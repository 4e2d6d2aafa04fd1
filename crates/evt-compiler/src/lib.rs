//! The compiler for EVT scripts: tokens, to a syntax tree, to bytecode, to Rust statics.
//!
//! It checks all that tokens can show. Names and types are Rust's, so it restates those questions
//! for rustc: see [`diorama_evt::assemble`].

mod generate;
mod parse;
mod rust;
mod syntax;

use proc_macro2::TokenStream;

/// Compiles the input of `evt!` to one Rust static for each script.
pub fn compile(input: TokenStream) -> syn::Result<TokenStream> {
    let block = parse::block(input)?;
    let statics = block.scripts.iter().map(|script| {
        let listing = generate::script(script)?;
        Ok(rust::script(&block.scope, script, &listing))
    });
    statics.collect()
}
