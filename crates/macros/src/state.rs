//! `#[derive(State)]`: lays a struct's fields out one after another.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemStruct, Result};

pub fn expand(item: TokenStream) -> Result<TokenStream> {
    let item: ItemStruct = syn::parse2(item)?;
    let state = quote!(::diorama::evt::State);
    let mut words = quote!(0);
    let mut offsets = Vec::new();
    for field in &item.fields {
        let field_type = &field.ty;
        offsets.push(words.clone());
        words.extend(quote!(+ <#field_type as #state>::WORDS));
    }
    let members: Vec<_> = item.fields.members().collect();
    let name = &item.ident;
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #state for #name #arguments #bounds {
            const WORDS: usize = #words;

            fn store(self, __words: &mut [u32]) {
                #(#state::store(self.#members, &mut __words[#offsets..]);)*
            }

            fn load(__words: &[u32]) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(Self {
                    #(#members: #state::load(&__words[#offsets..])?,)*
                })
            }
        }
    })
}
