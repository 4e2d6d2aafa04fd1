//! Programs as trees, and their text.

use std::fmt::{Display, Formatter, Result};

use crate::declared;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Int(i32),
    Float(f32),
    Bool(bool),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Int,
    Float,
    Bool,
}

/// The number in the name of a local. A later one may hide an earlier one. Those from
/// [`declared::FIRST`] are of variables and tables.
pub type Name = usize;

pub enum Expression {
    Literal(Value),
    Local(Name),
    Item(Name, Box<Self>),
    Length(Name),
    Prefix(&'static str, Box<Self>),
    Binary(&'static str, Box<Self>, Box<Self>),
    Cast(Box<Self>, Type),
    /// `ticks` or `secs`.
    Duration(Box<Self>, &'static str),
    In(Box<Self>, Vec<Pattern>),
    Native(&'static str, Vec<Self>),
    Await(usize, Vec<Self>),
    Tuple(Vec<Self>),
    Array(Vec<Self>),
    Repeat(Box<Self>, usize),
}

pub enum Pattern {
    Anything,
    Equal(Expression),
    Range(Option<Expression>, &'static str, Option<Expression>),
    Flags(Expression),
}

pub type Body = Vec<Statement>;

pub enum Statement {
    Let(Vec<Name>, Expression),
    /// The operator is empty for plain `=`.
    Assign(Expression, &'static str, Expression),
    Effect(Expression),
    If(Vec<(Expression, Body)>, Body),
    Match(Expression, Vec<(Vec<Pattern>, Body)>),
    Loop(Option<Expression>, Body),
    /// The name comes with whether it can change.
    Count(
        Option<(Name, bool)>,
        Expression,
        &'static str,
        Expression,
        Body,
    ),
    Each(Name, Name, Body),
    Lerp(Name, [Expression; 3], Body),
    Wait(Expression),
    Break,
    Continue,
    Return(Option<Expression>),
    /// A thread that does not wait, and is awaited at once.
    Thread(Body),
    Finally(Body),
}

pub struct Script {
    pub parameters: Vec<Type>,
    pub results: Vec<Type>,
    pub body: Body,
}

pub fn text(scripts: &[Script]) -> String {
    let script = |(number, script): (usize, &Script)| {
        let parameters = script.parameters.iter().enumerate();
        let parameters = list(parameters.map(|(name, of)| format!("mut v{name}: {of}")));
        let results = match &script.results[..] {
            [] => String::new(),
            [only] => format!("-> {only}"),
            several => format!("-> ({})", list(several)),
        };
        format!(
            "script s{number}({parameters}) {results} {}\n",
            block(&script.body)
        )
    };
    scripts.iter().enumerate().map(script).collect()
}

fn spelt(name: Name) -> String {
    declared::find(name).map_or_else(|| format!("v{name}"), |it| it.path.into())
}

fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    joined(items, ", ")
}

fn block(body: &Body) -> String {
    format!("{{\n{}\n}}", joined(body, "\n"))
}

impl Expression {
    /// How tightly it binds, as in Rust.
    fn precedence(&self) -> u8 {
        match self {
            Self::In(..) | Self::Binary("||", ..) => 0,
            Self::Binary("&&", ..) => 1,
            Self::Binary("|", ..) => 3,
            Self::Binary("^", ..) => 4,
            Self::Binary("&", ..) => 5,
            Self::Binary("<<" | ">>", ..) => 6,
            Self::Binary("+" | "-", ..) => 7,
            Self::Binary("*" | "/" | "%", ..) => 8,
            Self::Binary(..) => 2,
            Self::Cast(..) => 9,
            Self::Prefix(..) | Self::Literal(_) => 10,
            _ => 11,
        }
    }

    /// Its text, in parentheses only if it binds less tightly than `needed`.
    fn binding(&self, needed: u8) -> String {
        if self.precedence() < needed {
            format!("({self})")
        } else {
            self.to_string()
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(["i32", "f32", "bool"][*self as usize])
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let own = self.precedence();
        match self {
            Self::Literal(Value::Int(value)) => write!(f, "{value}"),
            Self::Literal(Value::Float(value)) => write!(f, "{value:?}"),
            Self::Literal(Value::Bool(value)) => write!(f, "{value}"),
            Self::Local(name) => f.write_str(&spelt(*name)),
            Self::Item(name, index) => write!(f, "{}[{index}]", spelt(*name)),
            Self::Length(name) => write!(f, "{}.len()", spelt(*name)),
            Self::Prefix(operator, operand) => write!(f, "{operator}{}", operand.binding(own)),
            Self::Binary(operator, left, right) => write!(
                f,
                "{} {operator} {}",
                left.binding(own),
                right.binding(own + 1)
            ),
            Self::Cast(operand, to) => write!(f, "{} as {to}", operand.binding(own)),
            Self::Duration(operand, unit) => write!(f, "{}.{unit}()", operand.binding(own)),
            Self::In(subject, patterns) => {
                write!(f, "{} in {}", subject.binding(3), joined(patterns, " | "))
            }
            Self::Native(name, arguments) => write!(f, "{name}({})", list(arguments)),
            Self::Await(script, arguments) => write!(f, "s{script}({}).await", list(arguments)),
            Self::Tuple(parts) => write!(f, "({})", list(parts)),
            Self::Array(items) => write!(f, "[{}]", list(items)),
            Self::Repeat(item, count) => write!(f, "[{item}; {count}]"),
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let value = |value: &Expression| value.binding(4);
        let end = |end: &Option<_>| end.as_ref().map(value).unwrap_or_default();
        match self {
            Self::Anything => write!(f, "_"),
            Self::Equal(wanted) => write!(f, "{}", value(wanted)),
            Self::Range(from, dots, to) => write!(f, "{} {dots} {}", end(from), end(to)),
            Self::Flags(mask) => write!(f, "any {}", value(mask)),
        }
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Let(names, value) => {
                let bindings = list(names.iter().map(|name| format!("mut v{name}")));
                match names.len() {
                    1 => write!(f, "let {bindings} = {value};"),
                    _ => write!(f, "let ({bindings}) = {value};"),
                }
            }
            Self::Assign(place, operator, value) => write!(f, "{place} {operator}= {value};"),
            Self::Effect(effect) => write!(f, "{effect};"),
            Self::If(branches, otherwise) => {
                for (condition, body) in branches {
                    write!(f, "if {condition} {} else ", block(body))?;
                }
                f.write_str(&block(otherwise))
            }
            Self::Match(subject, arms) => {
                let arms = arms.iter().map(|(patterns, body)| {
                    format!("{} => {}", joined(patterns, " | "), block(body))
                });
                write!(f, "match {subject} {{ {} }}", list(arms))
            }
            Self::Loop(None, body) => write!(f, "loop {}", block(body)),
            Self::Loop(Some(condition), body) => write!(f, "while {condition} {}", block(body)),
            Self::Count(name, from, dots, to, body) => {
                let name = match name {
                    None => "_".into(),
                    Some((name, false)) => format!("v{name}"),
                    Some((name, true)) => format!("mut v{name}"),
                };
                write!(f, "for {name} in {from} {dots} {to} {}", block(body))
            }
            Self::Each(name, array, body) => {
                write!(f, "for v{name} in {} {}", spelt(*array), block(body))
            }
            Self::Lerp(name, [from, to, duration], body) => write!(
                f,
                "lerp v{name} in {from} .. {to} over {duration} {}",
                block(body)
            ),
            Self::Wait(duration) => write!(f, "wait({duration});"),
            Self::Break => write!(f, "break;"),
            Self::Continue => write!(f, "continue;"),
            Self::Return(None) => write!(f, "return;"),
            Self::Return(Some(value)) => write!(f, "return {value};"),
            Self::Thread(body) => {
                write!(f, "if true {{ let t = thread {}; t.await; }}", block(body))
            }
            Self::Finally(body) => write!(f, "finally {}", block(body)),
        }
    }
}
