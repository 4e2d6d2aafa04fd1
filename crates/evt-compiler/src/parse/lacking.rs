//! Rust that the language lacks, by the token that gives it away, and what to write instead.

use syn::Result;
use syn::parse::ParseStream;

use super::expression::take;
use super::is_next;

type Table = &'static [(&'static str, &'static str)];

const BRANCH: &str =
    "`if` and `match` give no value in a script; declare a `let mut`, and assign it in each branch";
pub const VALUES: Table = &[("if", BRANCH), ("match", BRANCH)];

/// After the first expression in parentheses.
pub const IN_PARENTHESES: Table = &[
    (
        ",",
        "a tuple can only follow `return`; write one `let` or argument for each value",
    ),
    (
        "..",
        "a range takes no parentheses, nor methods such as `.rev()`; count down or in steps with `while`",
    ),
];

pub const AFTER_PATTERN: Table = &[(
    "if",
    "scripts have no `match` guards; put the `if` within the arm, or use `if` and `else if`",
)];

/// Fails if the next token is in `table`.
pub fn refuse(input: ParseStream, table: Table) -> Result<()> {
    for (token, message) in table {
        if is_next(input, token) || take(&input.fork(), token)? {
            return Err(input.error(message));
        }
    }
    Ok(())
}
