//! Macro arguments, and how they are put into a line.

use std::rc::Rc;

use crate::encode::is_mnemonic;
use crate::error::{Origin, Outcome};
use crate::expression::is_operator;
use crate::source::Node;
use crate::token::{Cursor, Regions, Token, check_length};

#[derive(Clone)]
pub struct Macro {
    pub parameters: Rc<[Rc<str>]>,
    pub definition: Rc<Node>,
}

/// The macro call that lines are being read for, if any.
#[derive(Default)]
pub struct Call {
    pub origin: Option<Rc<Origin>>,
    arguments: Vec<(Rc<str>, Vec<Token>)>,
}

impl Macro {
    /// Takes the rest of the line as this macro's arguments.
    pub fn call(&self, cursor: &mut Cursor, origin: &Origin, regions: &Regions) -> Outcome<Call> {
        let given: Vec<_> = match std::mem::take(&mut cursor.0) {
            [] => Vec::new(),
            tokens => tokens.split(|t| *t == Token::Symbol(",")).collect(),
        };
        if given.len() != self.parameters.len() {
            let (names, count) = (self.parameters.join(", "), given.len());
            return Err(format!("this macro takes ({names}), but is given {count}"));
        }
        let arguments = given.iter().map(|tokens| argument(tokens, regions));
        Ok(Call {
            origin: Some(Rc::new(origin.clone())),
            arguments: self.parameters.iter().cloned().zip(arguments).collect(),
        })
    }
}

/// Makes an argument mean in the macro what it means at the call: local labels stay the caller's,
/// and an expression gets brackets.
fn argument(tokens: &[Token], regions: &Regions) -> Vec<Token> {
    let (mut depth, mut has_operator, mut has_base) = (0, false, false);
    for (token, next) in tokens.iter().zip(tokens.iter().skip(1)) {
        match token {
            Token::Symbol("(" | "[") => depth += 1,
            Token::Symbol(")" | "]") => depth -= 1,
            _ => has_operator |= depth == 0 && is_operator(token),
        }
        let ends_value = matches!(
            token,
            Token::Symbol(")") | Token::Name(_) | Token::Number(_) | Token::Dotted(..)
        );
        has_base |= depth == 0 && ends_value && *next == Token::Symbol("(");
    }
    let bound = tokens.iter().map(|token| match token {
        Token::Dotted(name, None) => Token::Dotted(name.clone(), Some(regions.clone())),
        _ => token.clone(),
    });
    let bracket = |symbol| (has_operator && !has_base).then_some(Token::Symbol(symbol));
    (bracket("(").into_iter().chain(bound).chain(bracket(")"))).collect()
}

impl Call {
    pub fn substitute(&self, tokens: &[Token]) -> Outcome<Vec<Token>> {
        let mut result = Vec::new();
        for token in tokens {
            let argument = match token {
                // A parameter named `b` leaves the branch of that name alone.
                Token::Name(name) if !(result.is_empty() && is_mnemonic(name)) => {
                    self.arguments.iter().find(|(known, _)| known == name)
                }
                _ => None,
            };
            match argument {
                Some((_, tokens)) => result.extend_from_slice(tokens),
                None => result.push(token.clone()),
            }
            check_length(&result)?;
        }
        Ok(result)
    }
}
