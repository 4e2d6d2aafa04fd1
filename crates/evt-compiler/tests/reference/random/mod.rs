//! Random programs that are well typed, and that end.

mod expression;

use fastrand::Rng;

use crate::declared::{self, Holds};
use crate::tree::Type::{Bool, Float, Int};
use crate::tree::{Body, Expression, Name, Pattern, Script, Statement, Type, Value};

/// No more locals are declared once they take this many registers.
const ROOM: usize = 16;

#[derive(Clone, Copy)]
struct Local {
    name: Name,
    of: Type,
    /// Its length, if it is an array.
    len: Option<usize>,
    mutable: bool,
}

/// What may be written here.
#[derive(Clone, Default)]
struct Context {
    locals: Vec<Local>,
    in_loop: bool,
    may_wait: bool,
    /// What `return` gives, if it is allowed.
    results: Option<Vec<Type>>,
    depth: usize,
}

struct Writer {
    rng: Rng,
    /// A script calls only earlier ones.
    scripts: Vec<Script>,
    at: Context,
    /// The variables and tables of this program. They are few, so that what is stored is read.
    declared: Vec<Local>,
}

pub fn program(seed: u64) -> Vec<Script> {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        scripts: Vec::new(),
        at: Context::default(),
        declared: Vec::new(),
    };
    writer.declared = writer.several(0..9, |this| {
        let index = this.rng.usize(..declared::ALL.len());
        let it = &declared::ALL[index];
        Local {
            name: declared::FIRST + index,
            of: it.of,
            len: it.len,
            mutable: !matches!(it.holds, Holds::Constant(_)),
        }
    });
    for [parameters, results] in [[6, 5], [6, 2], [1, 1]] {
        let (parameters, results) = (writer.types(parameters), writer.types(results));
        let local = |(name, &of)| Local {
            name,
            of,
            len: None,
            mutable: true,
        };
        writer.at = Context {
            locals: parameters.iter().enumerate().map(local).collect(),
            may_wait: true,
            results: Some(results.clone()),
            ..Context::default()
        };
        let mut body = writer.flow();
        body.push(writer.give(&results));
        writer.scripts.push(Script {
            parameters,
            results,
            body,
        });
    }
    // However the program ends, its variables are seen.
    let last = Statement::Finally(show(writer.declared));
    writer.scripts[2].body.insert(0, last);
    writer.scripts
}

fn int(value: i32) -> Expression {
    Expression::Literal(Value::Int(value))
}

fn binary(operator: &'static str, left: Expression, right: Expression) -> Expression {
    Expression::Binary(operator, left.into(), right.into())
}

fn shown(of: Type, value: Expression) -> Expression {
    Expression::Native(["int", "float", "truth"][of as usize], vec![value])
}

/// Statements that show each of `locals`.
fn show(locals: Vec<Local>) -> Body {
    let items = |Local { name, of, len, .. }| {
        let item = move |index| {
            len.map_or(Expression::Local(name), |_| {
                Expression::Item(name, int(index as i32).into())
            })
        };
        (0..len.unwrap_or(1)).map(move |index| Statement::Effect(shown(of, item(index))))
    };
    locals.into_iter().flat_map(items).collect()
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(..odds) == 0
    }

    fn several<T>(
        &mut self,
        counts: std::ops::Range<usize>,
        item: impl Fn(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.rng.usize(counts)).map(|_| item(self)).collect()
    }

    fn any_type(&mut self) -> Type {
        self.pick(&[Int, Int, Float, Bool])
    }

    fn types(&mut self, below: usize) -> Vec<Type> {
        self.several(0..below, Self::any_type)
    }

    fn visible(&self) -> Vec<Local> {
        let all = &self.at.locals;
        let is_last = |&index: &usize| {
            all[index + 1..]
                .iter()
                .all(|later| later.name != all[index].name)
        };
        (0..all.len())
            .filter(is_last)
            .map(|index| all[index])
            .collect()
    }

    fn local(&mut self, wanted: impl Fn(&Local) -> bool) -> Option<Local> {
        let found: Vec<_> = self
            .visible()
            .into_iter()
            .chain(self.declared.iter().copied())
            .filter(wanted)
            .collect();
        self.rng.choice(found)
    }

    fn declare(&mut self, of: Type, len: Option<usize>, mutable: bool) -> Name {
        let name = self.rng.usize(..10);
        self.at.locals.push(Local {
            name,
            of,
            len,
            mutable,
        });
        name
    }

    /// Statements that show every local.
    fn show_locals(&self) -> Body {
        show(self.visible())
    }

    /// The body of a script or a thread.
    fn flow(&mut self) -> Body {
        let mut body = self.several(2..12, |this| {
            if !this.one_in(7) {
                return this.statement();
            }
            let (shown, own) = this.within(|this| {
                (this.at.may_wait, this.at.results) = (false, None);
                this.show_locals()
            });
            Statement::Finally(shown.into_iter().chain(own).collect())
        });
        body.extend(self.show_locals());
        body
    }

    /// A block, in the context that `prepare` makes. One that shows every local is often too long
    /// for a near branch.
    fn within<T>(&mut self, prepare: impl FnOnce(&mut Self) -> T) -> (T, Body) {
        let outer = self.at.clone();
        self.at.depth += 1;
        let prepared = prepare(self);
        let mut body = self.several(0..4, Self::statement);
        for _ in 0..self.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 7]) {
            body.extend(self.show_locals());
        }
        self.at = outer;
        (prepared, body)
    }

    fn block(&mut self) -> Body {
        self.within(|_| ()).1
    }

    fn passes<T>(&mut self, prepare: impl FnOnce(&mut Self) -> T) -> (T, Body) {
        self.within(|this| {
            this.at.in_loop = true;
            prepare(this)
        })
    }

    fn give(&mut self, results: &[Type]) -> Statement {
        Statement::Return(match results {
            [] => None,
            _ if let Some((call, _)) = self.call(1, |found| found == results) => Some(call),
            [only] => Some(self.expression(*only, 2)),
            _ => Some(Expression::Tuple(self.each(results, 2))),
        })
    }

    fn statement(&mut self) -> Statement {
        let of = self.any_type();
        let used: usize = self
            .at
            .locals
            .iter()
            .map(|local| local.len.unwrap_or(1))
            .sum();
        match self.rng.usize(..20) {
            0..4 if used < ROOM => self.declaration(of),
            4..10 if self.at.depth < 3 && self.rng.usize(..3) >= self.at.depth => self.compound(of),
            0..13 if let Some(local) = self.local(|local| local.mutable) => {
                let (place, depth) = (self.place(local, 1), self.rng.usize(..3));
                let operator = if self.rng.bool() {
                    self.operator(local.of)
                } else {
                    ""
                };
                Statement::Assign(place, operator, self.expression(local.of, depth))
            }
            13 if self.at.may_wait => Statement::Wait(self.duration()),
            14 if let Some((call, _)) = self.call(1, |_| true) => Statement::Effect(call),
            15 if self.at.in_loop => Statement::Break,
            16 if self.at.in_loop => Statement::Continue,
            17 if let Some(results) = self.at.results.clone().filter(|_| self.at.depth > 1) => {
                self.give(&results)
            }
            18 => Statement::Effect(Expression::Native("swap", self.each(&[Int, Float], 1))),
            _ => Statement::Effect(shown(of, self.expression(of, 3))),
        }
    }

    fn declaration(&mut self, of: Type) -> Statement {
        let len = self.rng.usize(1..5);
        let ((value, types), len) = match self.rng.usize(..10) {
            0 => (
                (Expression::Array(self.each(&vec![of; len], 1)), vec![of]),
                Some(len),
            ),
            1 => (
                (
                    Expression::Repeat(self.expression(of, 1).into(), len),
                    vec![of],
                ),
                Some(len),
            ),
            2 => (
                (
                    Expression::Native("swap", self.each(&[Int, Float], 2)),
                    vec![Float, Int, Bool],
                ),
                None,
            ),
            3 | 4 if let Some(call) = self.call(1, |results| !results.is_empty()) => (call, None),
            _ => ((self.expression(of, 2), vec![of]), None),
        };
        Statement::Let(
            types
                .iter()
                .map(|&of| self.declare(of, len, true))
                .collect(),
            value,
        )
    }

    /// The patterns of a `match` arm, none of which may be a bare local.
    fn arm(&mut self, of: Type) -> Vec<Pattern> {
        let allowed = |pattern| match pattern {
            Pattern::Equal(Expression::Local(_)) => Pattern::Anything,
            other => other,
        };
        self.patterns(of, 1).into_iter().map(allowed).collect()
    }

    fn compound(&mut self, of: Type) -> Statement {
        let more = Expression::Native("more", Vec::new());
        match self.rng.usize(..13) {
            0 => {
                let arms = self.several(0..4, |this| (this.arm(of), this.block()));
                Statement::Match(self.expression(of, 2), arms)
            }
            // Enough values close together make a table.
            1 | 2 => {
                let lowest = self.pick(&[0, 0, 1, -2, i32::MIN, i32::MAX - 5]);
                let value = |this: &mut Self| Pattern::Equal(int(lowest + this.rng.i32(0..6)));
                let mut arms = self.several(2..5, |this| (this.several(1..4, value), this.block()));
                arms.extend(self.several(0..2, |this| (this.arm(Int), this.block())));
                Statement::Match(binary("+", self.expression(Int, 1), int(lowest)), arms)
            }
            3 => {
                let leave = (Expression::Prefix("!", more.into()), vec![Statement::Break]);
                let mut body = self.passes(|_| ()).1;
                body.insert(0, Statement::If(vec![leave], Vec::new()));
                Statement::Loop(None, body)
            }
            4 => Statement::Loop(
                Some(binary("&&", self.expression(Bool, 2), more)),
                self.passes(|_| ()).1,
            ),
            5..8 => {
                let base = self.pick(&[0, 0, 0, 0, i32::MIN, i32::MAX - 3]);
                let [from, to] = [2, 4].map(|most| match self.rng.bool() {
                    true => int(base + self.rng.i32(0..most)),
                    false => binary("+", binary("&", self.expression(Int, 1), int(3)), int(base)),
                });
                let mutable = self.one_in(3);
                let (name, body) = self.passes(|this| {
                    this.rng
                        .bool()
                        .then(|| (this.declare(Int, None, mutable), mutable))
                });
                Statement::Count(name, from, self.pick(&["..", "..="]), to, body)
            }
            8 if let Some(array) = self.local(|local| local.len.is_some()) => {
                let (name, body) = self.passes(|this| {
                    for local in &mut this.at.locals {
                        local.mutable &= local.name != array.name;
                    }
                    this.declare(array.of, None, false)
                });
                Statement::Each(name, array.name, body)
            }
            9 if self.at.may_wait => {
                let operands = [
                    self.expression(Float, 1),
                    self.expression(Float, 1),
                    self.duration(),
                ];
                let (name, body) = self.passes(|this| this.declare(Float, None, false));
                Statement::Lerp(name, operands, body)
            }
            10 if self.at.may_wait => {
                let outer = self.at.clone();
                self.at
                    .locals
                    .iter_mut()
                    .for_each(|local| local.mutable = false);
                (self.at.in_loop, self.at.may_wait, self.at.results) =
                    (false, false, Some(Vec::new()));
                self.at.depth += 1;
                let body = self.flow();
                self.at = outer;
                Statement::Thread(body)
            }
            _ => Statement::If(
                self.several(1..3, |this| (this.expression(Bool, 3), this.block())),
                self.block(),
            ),
        }
    }
}
