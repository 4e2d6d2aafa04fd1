//! The syntax tree.

use diorama_evt::bytecode::Op;
use proc_macro2::{Span, TokenStream};
use syn::{Ident, LitStr, Path, Visibility};

/// The whole of one `evt!`.
pub struct Block {
    /// The Rust type of the scripts' scope.
    pub scope: TokenStream,
    pub scripts: Vec<Script>,
}

pub struct Script {
    pub attributes: TokenStream,
    pub visibility: Visibility,
    pub name: Ident,
    pub parameters: Vec<(Binding, TokenStream)>,
    pub body: Vec<Statement>,
}

/// The name that a parameter or a `let` introduces.
pub struct Binding {
    pub name: Ident,
    pub mutable: bool,
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Let(Binding, Option<TokenStream>, Expression),
    Assign(Ident, Expression),
    /// Each condition with its body, then the body of `else`.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    /// `while`, or `loop` if there is no condition.
    Loop(Option<Expression>, Vec<Statement>),
    Break,
    Continue,
    Return,
    Wait(Expression),
    Thread(Vec<Statement>),
    /// [`Op::Exec`] or [`Op::ExecWait`].
    Start(Op, Call),
    Call(Call),
}

pub struct Call {
    pub callee: Path,
    pub arguments: Vec<Expression>,
}

pub struct Expression {
    pub kind: ExpressionKind,
    /// Its principal token: the operator, or the last name of a path.
    pub span: Span,
}

pub enum ExpressionKind {
    Int(i32),
    Float(f32),
    Bool(bool),
    Text(LitStr),
    /// A local, a constant or a script.
    Path(Path),
    /// `const { .. }`
    Rust(TokenStream),
    Call(Call),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<Expression>, Box<Expression>),
}

#[derive(Clone, Copy)]
pub enum Unary {
    Negate,
    Not,
    ToInt,
    ToFloat,
    Ticks,
    Secs,
}

/// A binary operator, by the types that it takes, with its integer operation.
#[derive(Clone, Copy)]
pub enum Binary {
    Arithmetic(Op),
    Bitwise(Op),
    Equality(Op),
    Ordering(Op),
    /// `&&` or `||`, with the jump that skips the right side.
    Lazy(Op),
}

/// The span of a path's last name.
pub fn span_of(path: &Path) -> Span {
    let last = path.segments.last();
    last.map_or_else(Span::call_site, |segment| segment.ident.span())
}
