//! A compiled script to the Rust static that holds it.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;

use crate::generate::listing::{Check, Link, Listing, Rule, Witness, Word};
use crate::syntax::{Script, span_of};

pub fn script(scope: &TokenStream, script: &Script, listing: &Listing) -> TokenStream {
    let Script {
        attributes,
        visibility,
        name,
        ..
    } = script;
    let text = name.unraw().to_string();
    let parameters = script.parameters.iter().map(|(_, rust_type)| rust_type);
    let checks = listing.checks.iter().enumerate().map(check);
    let words = listing.words.iter().map(word);
    let links = listing.links.entries.iter().map(link);
    let natives = listing
        .natives
        .entries
        .iter()
        .map(|native| quote_spanned!(at(span_of(native))=> <#native>::ENTRY));
    let lines = listing
        .lines
        .iter()
        .map(|&(start, span)| quote_spanned!(span=> (#start, ::core::line!())));
    let (word_count, line_count) = (words.len(), lines.len());
    // Words and lines have statics of their own, because LLVM pools small nameless constants
    // with those of other overlays.
    quote! {
        #attributes
        #[allow(non_upper_case_globals)]
        #visibility static #name: ::diorama::evt::Script<#scope, (#(#parameters,)*)> = {
            use ::diorama::evt::assemble as __evt;
            type __Scope = #scope;
            static __WORDS: [u32; #word_count] = {
                #(#checks)*
                [#(#words),*]
            };
            static __LINES: [(u16, u32); #line_count] = [#(#lines),*];
            ::diorama::evt::Script::new(__evt::Program {
                words: &__WORDS,
                natives: &[#(#natives),*],
                links: &[#(#links),*],
                fingerprint: __evt::fingerprint(::core::concat!(::core::module_path!(), "::", #text)),
                source: &__evt::Source {
                    name: #text,
                    file: ::core::file!(),
                    lines: &__LINES,
                },
            })
        };
    }
}

/// A span for our own tokens that errors show as `span`.
fn at(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

fn variable(Witness { check, span }: Witness) -> Ident {
    format_ident!("_witness_{check}", span = at(span))
}

fn check((index, check): (usize, &Check)) -> TokenStream {
    let span = at(check.span);
    let operands = check.operands.iter().copied().map(variable);
    let value = match &check.rule {
        Rule::Any(rust_type) => quote_spanned!(span=> __evt::Type::<#rust_type>::ANY),
        Rule::Constant(value) => quote_spanned!(span=> __evt::constant::<__Scope, _>(#value)),
        Rule::Builtin(function) => {
            let function = Ident::new(function, span);
            quote_spanned!(span=> __evt::#function(#(#operands),*))
        }
        Rule::Secs => quote_spanned!(span=> __evt::secs::<__Scope, _>(#(#operands),*)),
        Rule::Native(native) => quote_spanned!(span=> <#native>::call(#(#operands),*)),
        Rule::Start(script) => {
            quote_spanned!(span=> __evt::start::<__Scope, _, _>(&#script, (#(#operands,)*)))
        }
        Rule::Handle(script) => quote_spanned!(span=> __evt::handle::<__Scope, _, _>(&#script)),
    };
    let variable = variable(Witness { check: index, span });
    quote!(let #variable = #value;)
}

fn word(word: &Word) -> TokenStream {
    match *word {
        Word::Known(word) => quote!(#word),
        Word::Typed(word, by) => {
            let witness = variable(by);
            quote_spanned!(at(by.span)=> __evt::typed(#word, #witness))
        }
        Word::Constant(witness) => {
            let witness = variable(witness);
            quote!(#witness.word)
        }
    }
}

fn link(link: &Link) -> TokenStream {
    match link {
        Link::Script(script) => quote_spanned!(at(span_of(script))=> __evt::link(&#script)),
        Link::Text(text) => quote!(__evt::Link::Text(#text)),
    }
}
