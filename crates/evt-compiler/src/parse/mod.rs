//! Tokens to a syntax tree.

mod expression;
mod lacking;
mod statement;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, Result, Token, bracketed, parenthesized, token};

use crate::syntax::{Binding, Block, Data, Heading, Script};
use expression::expression;
pub use statement::is_classic_command;

/// How deep brackets may nest, and apart from them operators. It bounds every recursion.
const MAX_DEPTH: usize = 64;
/// How long a number may be. The time to read one grows as the square of that.
const MAX_DIGITS: usize = 200;

pub fn block(input: TokenStream) -> Result<Block> {
    check_limits(input.clone(), 0)?;
    let parser = |input: ParseStream| {
        let mut block = Block {
            scope: quote!(Here),
            scripts: Vec::new(),
            data: Vec::new(),
        };
        if input.parse::<Option<Token![in]>>()?.is_some() {
            block.scope = rust_type(input)?;
            input.parse::<Token![;]>()?;
        }
        while !input.is_empty() {
            item(input, &mut block)?;
        }
        Ok(block)
    };
    parser.parse2(input)
}

fn check_limits(tokens: TokenStream, depth: usize) -> Result<()> {
    tokens.into_iter().try_for_each(|token| match token {
        TokenTree::Group(group) => check_limits(group.stream(), deeper(depth, group.span())?),
        TokenTree::Literal(literal) if is_long_number(&literal.to_string()) => Err(Error::new(
            literal.span(),
            format!("a number can have {MAX_DIGITS} characters at most"),
        )),
        _ => Ok(()),
    })
}

fn is_long_number(text: &str) -> bool {
    text.len() > MAX_DIGITS
        && text.starts_with(|first: char| first.is_ascii_digit() || first == '-')
}

fn deeper(depth: usize, span: Span) -> Result<usize> {
    if depth >= MAX_DEPTH {
        let message = format!("this nests more than {MAX_DEPTH} deep; split it up");
        return Err(Error::new(span, message));
    }
    Ok(depth + 1)
}

fn item(input: ParseStream, block: &mut Block) -> Result<()> {
    let mut attributes = TokenStream::new();
    while input.peek(Token![#]) && input.peek2(token::Bracket) {
        attributes.extend([input.parse::<TokenTree>()?, input.parse()?]);
    }
    let visibility = input.parse()?;
    let is_data = keyword(input, "data");
    if !is_data && !keyword(input, "script") {
        return Err(input.error("expected `script` or `data`"));
    }
    let heading = Heading {
        attributes,
        visibility,
        name: input.parse()?,
    };
    if is_data {
        input.parse::<Token![=]>()?;
        let content;
        bracketed!(content in input);
        block.data.push(Data {
            heading,
            items: separated(&content, |input| expression(input, 0))?,
        });
        return input.parse::<Token![;]>().map(drop);
    }
    let parameters = list(input, |input| {
        let binding = binding(input)?;
        input.parse::<Token![:]>()?;
        if input.peek(token::Bracket) {
            return Err(input.error("a script cannot take an array; pass each item, or declare the array with `variables!`"));
        }
        Ok((binding, rust_type(input)?))
    })?;
    let result = input
        .parse::<Option<Token![->]>>()?
        .map(|_| rust_type(input))
        .transpose()?;
    block.scripts.push(Script {
        heading,
        parameters,
        result,
        body: statement::body(input)?,
    });
    Ok(())
}

/// Takes the name `word`, if that comes next.
fn keyword(input: ParseStream, word: &str) -> bool {
    is_next(input, word) && input.parse::<TokenTree>().is_ok()
}

fn is_next(input: ParseStream, word: &str) -> bool {
    input.cursor().ident().is_some_and(|(name, _)| name == word)
}

/// Items in parentheses, separated by commas.
fn list<T>(input: ParseStream, item: impl Fn(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    let content;
    parenthesized!(content in input);
    separated(&content, item)
}

/// Items separated by commas, to the end of `content`.
fn separated<T>(content: ParseStream, item: impl Fn(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while !content.is_empty() {
        items.push(item(content)?);
        if !content.is_empty() {
            content.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}

fn binding(input: ParseStream) -> Result<Binding> {
    let mutable = keyword(input, "mut");
    let span = input.span();
    let name = (!keyword(input, "_")).then(|| input.parse()).transpose()?;
    Ok(Binding {
        name,
        mutable,
        span,
    })
}

/// The tokens of a type, which rustc will parse.
fn rust_type(input: ParseStream) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    let mut open = 0_usize;
    while !input.is_empty()
        && !input.peek(Token![;])
        && !input.peek(Token![=])
        && !input.peek(token::Brace)
    {
        if input.peek(Token![<]) {
            open += 1;
        } else if input.peek(Token![>]) {
            open = open.saturating_sub(1);
        } else if input.peek(Token![,]) && open == 0 {
            break;
        }
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
    }
    if tokens.is_empty() {
        return Err(input.error("expected a type"));
    }
    Ok(tokens)
}

fn starts_path(input: ParseStream) -> bool {
    input.peek(Ident)
        || input.peek(Token![::])
        || input.peek(Token![crate])
        || input.peek(Token![super])
        || input.peek(Token![self])
}
