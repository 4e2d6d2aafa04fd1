//! Tokens to a syntax tree: scripts and statements.

mod expression;

use diorama_evt::bytecode::Op;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, Result, Token, braced, parenthesized, token};

use crate::syntax::{Binding, Block, Expression, ExpressionKind, Script, Statement, StatementKind};
use expression::{call, compound_assignment, expression};

/// How deep brackets may nest, and apart from them operators. It bounds every recursion.
const MAX_DEPTH: usize = 64;

mod keyword {
    syn::custom_keyword!(script);
    syn::custom_keyword!(spawn);
    syn::custom_keyword!(thread);
    syn::custom_keyword!(wait);
}

pub fn block(input: TokenStream) -> Result<Block> {
    check_nesting(input.clone(), 0)?;
    let parser = |input: ParseStream| {
        let mut scope = quote!(Here);
        if input.parse::<Option<Token![in]>>()?.is_some() {
            scope = rust_type(input)?;
            input.parse::<Token![;]>()?;
        }
        let mut scripts = Vec::new();
        while !input.is_empty() {
            scripts.push(script(input)?);
        }
        Ok(Block { scope, scripts })
    };
    parser.parse2(input)
}

fn check_nesting(tokens: TokenStream, depth: usize) -> Result<()> {
    tokens.into_iter().try_for_each(|token| match token {
        TokenTree::Group(group) => check_nesting(group.stream(), deeper(depth, group.span())?),
        _ => Ok(()),
    })
}

fn deeper(depth: usize, span: Span) -> Result<usize> {
    if depth >= MAX_DEPTH {
        let message = format!("this nests more than {MAX_DEPTH} deep; split it up");
        return Err(Error::new(span, message));
    }
    Ok(depth + 1)
}

fn script(input: ParseStream) -> Result<Script> {
    let mut attributes = TokenStream::new();
    while input.peek(Token![#]) && input.peek2(token::Bracket) {
        attributes.extend([input.parse::<TokenTree>()?, input.parse()?]);
    }
    let visibility = input.parse()?;
    input.parse::<keyword::script>()?;
    let name = input.parse()?;
    let parameters = list(input, |input| {
        let binding = binding(input)?;
        input.parse::<Token![:]>()?;
        Ok((binding, rust_type(input)?))
    })?;
    Ok(Script {
        attributes,
        visibility,
        name,
        parameters,
        body: body(input)?,
    })
}

/// Items in parentheses, separated by commas.
fn list<T>(input: ParseStream, item: impl Fn(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    let content;
    parenthesized!(content in input);
    let mut items = Vec::new();
    while !content.is_empty() {
        items.push(item(&content)?);
        if !content.is_empty() {
            content.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}

fn binding(input: ParseStream) -> Result<Binding> {
    Ok(Binding {
        mutable: input.parse::<Option<Token![mut]>>()?.is_some(),
        name: input.parse()?,
    })
}

/// The tokens of a type, which rustc will parse.
fn rust_type(input: ParseStream) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    let mut open = 0_usize;
    while !input.is_empty() && !input.peek(Token![;]) && !input.peek(Token![=]) {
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

fn body(input: ParseStream) -> Result<Vec<Statement>> {
    let content;
    braced!(content in input);
    let mut statements = Vec::new();
    while !content.is_empty() {
        let span = content.span();
        let kind = statement(&content)?;
        statements.push(Statement { kind, span });
    }
    Ok(statements)
}

fn statement(input: ParseStream) -> Result<StatementKind> {
    if input.peek(Token![if]) {
        conditional(input)
    } else if input.parse::<Option<Token![loop]>>()?.is_some() {
        Ok(StatementKind::Loop(None, body(input)?))
    } else if input.parse::<Option<Token![while]>>()?.is_some() {
        Ok(StatementKind::Loop(
            Some(expression(input, 0)?),
            body(input)?,
        ))
    } else if input.peek(keyword::thread) && input.peek2(token::Brace) {
        input.parse::<keyword::thread>()?;
        Ok(StatementKind::Thread(body(input)?))
    } else {
        let statement = simple_statement(input)?;
        if !input.is_empty() {
            input.parse::<Token![;]>()?;
        }
        Ok(statement)
    }
}

fn conditional(input: ParseStream) -> Result<StatementKind> {
    let mut branches = Vec::new();
    while input.parse::<Option<Token![if]>>()?.is_some() {
        branches.push((expression(input, 0)?, body(input)?));
        if input.parse::<Option<Token![else]>>()?.is_none() {
            return Ok(StatementKind::If(branches, Vec::new()));
        }
    }
    Ok(StatementKind::If(branches, body(input)?))
}

/// A statement that ends in `;`.
fn simple_statement(input: ParseStream) -> Result<StatementKind> {
    if input.parse::<Option<Token![let]>>()?.is_some() {
        let binding = binding(input)?;
        let colon = input.parse::<Option<Token![:]>>()?;
        let annotation = colon.map(|_| rust_type(input)).transpose()?;
        input.parse::<Token![=]>()?;
        Ok(StatementKind::Let(
            binding,
            annotation,
            expression(input, 0)?,
        ))
    } else if input.parse::<Option<Token![break]>>()?.is_some() {
        Ok(StatementKind::Break)
    } else if input.parse::<Option<Token![continue]>>()?.is_some() {
        Ok(StatementKind::Continue)
    } else if input.parse::<Option<Token![return]>>()?.is_some() {
        Ok(StatementKind::Return)
    } else if input.peek(keyword::wait) && input.peek2(token::Paren) {
        let wait = input.parse::<keyword::wait>()?;
        let [duration] = list(input, |input| expression(input, 0))?
            .try_into()
            .map_err(|_| {
                Error::new(wait.span, "`wait` takes one duration, such as `0.5.secs()`")
            })?;
        Ok(StatementKind::Wait(duration))
    } else if input.peek(keyword::spawn) && !input.peek2(token::Paren) && !is_assignment(input) {
        input.parse::<keyword::spawn>()?;
        Ok(StatementKind::Start(Op::Exec, call(input, 0)?))
    } else if is_assignment(input) {
        assignment(input)
    } else if starts_path(input) {
        let call = call(input, 0)?;
        if input.parse::<Option<Token![.]>>()?.is_none() {
            return Ok(StatementKind::Call(call));
        }
        input.parse::<Token![await]>()?;
        Ok(StatementKind::Start(Op::ExecWait, call))
    } else {
        Err(input.error(
            "expected a call, an assignment, `let`, `if`, `loop`, `while`, `break`, `continue`, \
             `return`, `wait`, `thread` or `spawn`",
        ))
    }
}

fn starts_path(input: ParseStream) -> bool {
    input.peek(Ident)
        || input.peek(Token![::])
        || input.peek(Token![crate])
        || input.peek(Token![super])
        || input.peek(Token![self])
}

fn is_assignment(input: ParseStream) -> bool {
    input.peek(Ident) && (input.peek2(Token![=]) || input.peek3(Token![=]))
}

fn assignment(input: ParseStream) -> Result<StatementKind> {
    let name: Ident = input.parse()?;
    let span = input.span();
    let Some(operator) = compound_assignment(input)? else {
        input.parse::<Token![=]>()?;
        return Ok(StatementKind::Assign(name, expression(input, 0)?));
    };
    let current = Expression {
        kind: ExpressionKind::Path(name.clone().into()),
        span: name.span(),
    };
    let kind = ExpressionKind::Binary(operator, current.into(), expression(input, 0)?.into());
    Ok(StatementKind::Assign(name, Expression { kind, span }))
}
