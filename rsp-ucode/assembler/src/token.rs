//! Splits a line into tokens, and steps through them.

use std::fmt;
use std::rc::Rc;

use crate::error::Outcome;

/// The most tokens in a line, after macro arguments are put in.
pub const MAX_TOKENS: usize = 1024;

/// Longer symbols come first.
const SYMBOLS: [&str; 28] = [
    "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "..", "<", ">", "=", "!", "&", "|", "^", "~",
    "+", "-", "*", "/", "%", "(", ")", "[", "]", ",", ":",
];

/// The regions in which a local label is looked for, innermost last.
pub type Regions = Rc<[usize]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Name(Rc<str>),
    /// A directive or a local label, with its dot. As a macro's argument it keeps the caller's
    /// regions.
    Dotted(Rc<str>, Option<Regions>),
    Number(i64),
    /// The letter of `1h`, `0q` or `5b`.
    Suffix(char),
    Text(Rc<str>),
    Symbol(&'static str),
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) | Self::Dotted(name, _) => write!(f, "{name}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Suffix(letter) => write!(f, "{letter}"),
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Symbol(symbol) => write!(f, "{symbol}"),
        }
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the word that `text` starts with. A dot belongs to it if more word follows.
fn word_length(text: &str) -> usize {
    let ends = |&(at, character): &(usize, char)| {
        !(is_word(character) || character == '.' && text[at + 1..].starts_with(is_word))
    };
    text.char_indices()
        .find(ends)
        .map_or(text.len(), |(at, _)| at)
}

fn number(word: &str, tokens: &mut Vec<Token>) -> Outcome {
    let plain = word.replace('_', "");
    let (digits, radix, suffix) = match plain.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16, None),
        Some(("0b", digits)) if !digits.is_empty() => (digits, 2, None),
        _ => match plain.strip_suffix(['h', 'q', 'b']) {
            Some(digits) => (digits, 10, plain.chars().last()),
            None => (&*plain, 10, None),
        },
    };
    let value = i64::from_str_radix(digits, radix)
        .map_err(|cause| format!("`{word}` is not a number: {cause}"))?;
    tokens.push(Token::Number(value));
    tokens.extend(suffix.map(Token::Suffix));
    Ok(())
}

pub fn tokenise(line: &str) -> Outcome<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next().filter(|&first| first != ';') {
        let length = if let Some(symbol) = SYMBOLS.iter().find(|&s| rest.starts_with(s)) {
            tokens.push(Token::Symbol(symbol));
            symbol.len()
        } else if first == '"' {
            let (text, _) = rest[1..]
                .split_once('"')
                .ok_or("this text has no closing quote")?;
            tokens.push(Token::Text(text.into()));
            text.len() + 2
        } else {
            let word = &rest[..word_length(rest)];
            match first {
                _ if word.is_empty() => return Err(format!("{first:?} has no meaning here")),
                '0'..='9' => number(word, &mut tokens)?,
                '.' => tokens.push(Token::Dotted(word.into(), None)),
                _ => tokens.push(Token::Name(word.into())),
            }
            word.len()
        };
        check_length(&tokens)?;
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

pub fn check_length(tokens: &[Token]) -> Outcome {
    if tokens.len() > MAX_TOKENS {
        return Err(format!(
            "this line has more than {MAX_TOKENS} tokens: split it"
        ));
    }
    Ok(())
}

/// The tokens of a line that are still to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [Token]);

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> Option<&'a Token> {
        self.0.first()
    }

    pub fn advance(&mut self) {
        self.0.split_off_first();
    }

    /// Steps over the symbol or name `word`, if it is next.
    pub fn eat(&mut self, word: &str) -> bool {
        let found = match self.peek() {
            Some(Token::Symbol(symbol)) => *symbol == word,
            Some(Token::Name(name)) => **name == *word,
            _ => false,
        };
        if found {
            self.advance();
        }
        found
    }

    pub fn expected<T>(&self, what: &str) -> Outcome<T> {
        Err(match self.peek() {
            Some(token) => format!("expected {what}, found `{token}`"),
            None => format!("expected {what}, but the line ends"),
        })
    }

    pub fn expect(&mut self, word: &str) -> Outcome {
        if self.eat(word) {
            return Ok(());
        }
        self.expected(&format!("`{word}`"))
    }

    pub fn name(&mut self) -> Outcome<&'a Rc<str>> {
        let Some(Token::Name(name)) = self.peek() else {
            return self.expected("a name");
        };
        self.advance();
        Ok(name)
    }

    pub fn text(&mut self) -> Outcome<&'a Rc<str>> {
        let Some(Token::Text(text)) = self.peek() else {
            return self.expected("text in double quotes");
        };
        self.advance();
        Ok(text)
    }

    /// Reads one of `words`, and gives its position among them.
    pub fn choice(&mut self, words: &[&str]) -> Outcome<u32> {
        match words.iter().position(|word| self.eat(word)) {
            Some(index) => Ok(index as u32),
            None => self.expected(&format!("one of {}", words.join(", "))),
        }
    }

    /// Reads one or more items with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn end(&self) -> Outcome {
        match self.peek() {
            None => Ok(()),
            Some(_) => self.expected("the end of the line"),
        }
    }
}
