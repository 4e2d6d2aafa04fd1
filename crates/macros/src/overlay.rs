//! `#[overlay]`: puts a header in the section from which the build carves its overlay.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, ItemStatic, LitStr, Result, Token};

pub fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let section = format!(".overlay.{}", name.parse2(options)?);
    let header: ItemStatic = syn::parse2(item)?;
    Ok(quote! {
        #[cfg_attr(target_arch = "mips64", used, unsafe(link_section = #section))]
        #header
    })
}

fn name(input: ParseStream) -> Result<String> {
    let kind: Ident = input.parse()?;
    input.parse::<Token![=]>()?;
    let literal: LitStr = input.parse()?;
    let name = literal.value();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        let message = "an overlay's name is made of letters, digits and `_`";
        return Err(Error::new(literal.span(), message));
    }
    Ok(format!("{kind}.{name}"))
}
