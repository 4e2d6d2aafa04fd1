//! Statements, and classic commands among them.

use diorama_evt::Easing;
use diorama_evt::bytecode::{MAX_RESULTS, Op};
use syn::parse::ParseStream;
use syn::{Error, Ident, Lifetime, Result, Token, braced, token};
use zerocopy::TryFromBytes;

use super::expression::{compound_assignment, expression, named, patterns, range_operator, take};
use super::{binding, keyword, lacking, list, rust_type};
use crate::generate::{classic_operand_count, is_constant};
use crate::syntax::{
    Body, Command, Expression, ExpressionKind, Lerp, Pattern, Sequence, Statement, StatementKind,
};

/// Whether `name` is that of a classic command.
pub fn is_classic_command(name: &str) -> bool {
    classic_operand_count(name).is_some()
}

pub fn body(input: ParseStream) -> Result<Body> {
    let content;
    braced!(content in input);
    let mut statements = Vec::new();
    while !content.is_empty() {
        let span = content.span();
        let kind = match block_statement(&content)? {
            Some(kind) => kind,
            None => {
                simple_statement(&content).and_then(|kind| end(&content, ";").map(|()| kind))?
            }
        };
        statements.push(Statement { kind, span });
    }
    Ok(statements)
}

/// Takes the `separator` after an item, which the last may leave out.
fn end(input: ParseStream, separator: &str) -> Result<()> {
    if input.is_empty() || take(input, separator)? {
        return Ok(());
    }
    Err(input.error(format!("expected `{separator}`")))
}

/// A statement that ends in a block, if one comes next.
fn block_statement(input: ParseStream) -> Result<Option<StatementKind>> {
    if input.peek(token::Brace) {
        return Err(
            input.error("scripts have no bare blocks; remove the braces, or write `if true { }`")
        );
    } else if input.peek(Lifetime) {
        return Err(input.error("scripts have no loop labels; leave an outer loop with a `bool` local, or with `return`"));
    }
    let Some((first, _)) = input.cursor().ident() else {
        return Ok(None);
    };
    let word = first.to_string();
    let begins = match &*word {
        "if" | "match" | "loop" | "while" | "for" => true,
        "finally" => input.peek2(token::Brace),
        "lerp" => input.peek2(Ident) || input.peek2(Token![_]),
        _ => {
            return thread(input)
                .map(|op| Ok(StatementKind::Thread(op, None, body(input)?)))
                .transpose();
        }
    };
    if !begins || !keyword(input, &word) {
        return Ok(None);
    }
    Ok(Some(match &*word {
        "if" => conditional(input)?,
        "match" => matching(input)?,
        "loop" => StatementKind::Loop(None, body(input)?),
        "while" => StatementKind::Loop(Some(expression(input, 0)?), body(input)?),
        "for" => StatementKind::For(binding(input)?, sequence(input)?, body(input)?),
        "finally" => StatementKind::Finally(body(input)?),
        _ => lerp(input)?,
    }))
}

/// Takes `thread` or `child thread`, if one comes next with its block.
fn thread(input: ParseStream) -> Option<Op> {
    let is_child = input.peek2(Ident) && input.peek3(token::Brace) && keyword(input, "child");
    let op = if is_child {
        Op::ChildThread
    } else {
        Op::Thread
    };
    (input.peek2(token::Brace) && keyword(input, "thread")).then_some(op)
}

fn conditional(input: ParseStream) -> Result<StatementKind> {
    let mut branches = Vec::new();
    loop {
        branches.push((expression(input, 0)?, body(input)?));
        if !keyword(input, "else") {
            return Ok(StatementKind::If(branches, Vec::new()));
        } else if !keyword(input, "if") {
            return Ok(StatementKind::If(branches, body(input)?));
        }
    }
}

fn matching(input: ParseStream) -> Result<StatementKind> {
    let subject = expression(input, 0)?;
    let (content, mut arms);
    braced!(content in input);
    arms = Vec::new();
    while !content.is_empty() {
        let patterns = patterns(&content, 0)?;
        lacking::refuse(&content, lacking::AFTER_PATTERN)?;
        patterns.iter().try_for_each(refuse_binding)?;
        content.parse::<Token![=>]>()?;
        let span = content.span();
        if content.peek(token::Brace) {
            arms.push((patterns, body(&content)?));
            take(&content, ",")?;
        } else if let Some(kind) = block_statement(&content)? {
            arms.push((patterns, vec![Statement { kind, span }]));
            take(&content, ",")?;
        } else {
            arms.push((
                patterns,
                vec![Statement {
                    kind: simple_statement(&content)?,
                    span,
                }],
            ));
            end(&content, ",")?;
        }
    }
    Ok(StatementKind::Match(subject, arms))
}

/// In Rust a bare name matches anything, even if a local has that name.
fn refuse_binding(pattern: &Pattern) -> Result<()> {
    if let Pattern::Equal(value) = pattern
        && let ExpressionKind::Path(path) = &value.kind
        && path.get_ident().is_some()
        && !is_constant(path)
    {
        return Err(Error::new(
            value.span,
            "a pattern cannot bind a name; write `_` to match anything, or compare with a local by `if` and `==`",
        ));
    }
    Ok(())
}

fn sequence(input: ParseStream) -> Result<Sequence> {
    input.parse::<Token![in]>()?;
    let first = expression(input, 0)?;
    Ok(match range_operator(input)? {
        Some(inclusive) => Sequence::Range(first, expression(input, 0)?, inclusive),
        None => Sequence::Array(first),
    })
}

fn lerp(input: ParseStream) -> Result<StatementKind> {
    let value = binding(input)?;
    let (from, to) = match sequence(input)? {
        Sequence::Range(from, to, _) => (from, to),
        Sequence::Array(only) => {
            return Err(Error::new(
                only.span,
                "expected a range, such as `0.0..80.0`",
            ));
        }
    };
    named(input, &[("over", ())])?;
    let duration = expression(input, 0)?;
    let mut easing = Easing::Linear;
    if keyword(input, "ease") {
        let all = (0..).map_while(|number: u8| Easing::try_read_from_bytes(&[number]).ok());
        easing = named(
            input,
            &all.map(|easing| (format!("{easing:?}"), easing))
                .collect::<Vec<_>>(),
        )?;
    }
    Ok(StatementKind::Lerp(
        Lerp {
            value,
            from,
            to,
            duration,
            easing,
            body: body(input)?,
        }
        .into(),
    ))
}

/// A statement that ends in `;`.
fn simple_statement(input: ParseStream) -> Result<StatementKind> {
    if keyword(input, "let") {
        return declaration(input);
    } else if keyword(input, "break") {
        return Ok(StatementKind::Break);
    } else if keyword(input, "continue") {
        return Ok(StatementKind::Continue);
    } else if keyword(input, "return") {
        return results(input).map(StatementKind::Return);
    } else if input
        .cursor()
        .ident()
        .is_some_and(|(name, _)| is_classic_command(&name.to_string()))
        && !input.peek2(Token![::])
    {
        return command(input).map(StatementKind::Classic);
    }
    let first = expression(input, 0)?;
    let operator = compound_assignment(input)?;
    if operator.is_some() || take(input, "=")? {
        return Ok(StatementKind::Assign(
            first,
            operator,
            expression(input, 0)?,
        ));
    }
    match first.kind {
        ExpressionKind::Call(_) | ExpressionKind::Spawn(_) | ExpressionKind::Await(_) => {
            Ok(StatementKind::Effect(first))
        }
        _ if input.is_empty() => Err(Error::new(
            first.span,
            "a block's last expression is not its value in a script; write `return` before it",
        )),
        _ => Err(Error::new(
            first.span,
            "this does nothing: expected a call, an assignment or a statement such as `let` or `if`",
        )),
    }
}

fn declaration(input: ParseStream) -> Result<StatementKind> {
    let span = input.span();
    let mut bindings = if input.peek(token::Paren) {
        list(input, binding)?
    } else {
        vec![binding(input)?]
    };
    if !(1..=MAX_RESULTS).contains(&bindings.len()) {
        return Err(Error::new(
            span,
            format!("a `let` takes from 1 to {MAX_RESULTS} results"),
        ));
    }
    let annotation = take(input, ":")?.then(|| rust_type(input)).transpose()?;
    input.parse::<Token![=]>()?;
    if bindings.len() == 1
        && annotation.is_none()
        && let Some(op) = thread(input)
    {
        return Ok(StatementKind::Thread(op, bindings.pop(), body(input)?));
    }
    Ok(StatementKind::Let(
        bindings,
        annotation,
        expression(input, 0)?,
    ))
}

/// What follows `return`.
fn results(input: ParseStream) -> Result<Vec<Expression>> {
    if input.is_empty() || input.peek(Token![;]) || input.peek(Token![,]) {
        return Ok(Vec::new());
    }
    let tuple = input.cursor().group(proc_macro2::Delimiter::Parenthesis);
    let has_comma = |inside: syn::buffer::Cursor| {
        inside.token_stream().into_iter().any(
            |token| matches!(token, proc_macro2::TokenTree::Punct(punct) if punct.as_char() == ','),
        )
    };
    if !tuple.is_some_and(|(inside, ..)| has_comma(inside)) {
        return Ok(vec![expression(input, 0)?]);
    }
    let span = input.span();
    let parts = list(input, |input| expression(input, 0))?;
    if parts.len() > MAX_RESULTS {
        return Err(Error::new(
            span,
            format!("a script can give {MAX_RESULTS} results at most"),
        ));
    }
    Ok(parts)
}

fn command(input: ParseStream) -> Result<Command> {
    let mut command = Command {
        name: input.parse()?,
        operands: Vec::new(),
        outputs: Vec::new(),
    };
    if input.peek(token::Paren) {
        for (is_output, operand) in list(input, |input| {
            Ok((take(input, ">")?, expression(input, 0)?))
        })? {
            if is_output {
                &mut command.outputs
            } else {
                &mut command.operands
            }
            .push(operand);
        }
    }
    Ok(command)
}
