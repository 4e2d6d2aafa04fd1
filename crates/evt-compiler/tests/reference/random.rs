//! Random programs that are well typed, and that end.

use fastrand::Rng;

use crate::tree::Type::{Bool, Float, Int};
use crate::tree::{Body, Expression, Name, Pattern, Script, Statement, Type, Value};

/// No more locals are declared once they take this many registers.
const ROOM: usize = 16;
const ARITHMETIC: [&str; 8] = ["+", "-", "*", "+", "-", "*", "/", "%"];
const BITWISE: [&str; 3] = ["&", "|", "^"];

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
}

pub fn program(seed: u64) -> Vec<Script> {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        scripts: Vec::new(),
        at: Context::default(),
    };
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
        let found: Vec<_> = self.visible().into_iter().filter(wanted).collect();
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

    fn literal(&mut self, of: Type) -> Expression {
        // These are the edges of each way to encode a constant, and of each type.
        const INTS: [i32; 11] = [
            63,
            64,
            -64,
            -65,
            127,
            128,
            -128,
            -129,
            70_000,
            i32::MAX,
            i32::MIN,
        ];
        const FLOATS: [f32; 7] = [0.0, -0.0, 3e38, -3e38, 2e-38, 1e-40, 3e9];
        Expression::Literal(match (of, self.one_in(8)) {
            (Int, true) => Value::Int(self.pick(&INTS)),
            (Int, false) => Value::Int(self.rng.i32(-2..9)),
            (Float, true) => Value::Float(self.pick(&FLOATS)),
            (Float, false) => Value::Float(self.rng.i32(-8..16) as f32 / 4.0),
            (Bool, _) => Value::Bool(self.rng.bool()),
        })
    }

    fn place(&mut self, local: Local, depth: usize) -> Expression {
        let Some(len) = local.len else {
            return Expression::Local(local.name);
        };
        let index = match self.rng.usize(..12) {
            0 => binary("%", self.expression(Int, depth), int(len as i32 + 1)),
            1..6 => binary("&", self.expression(Int, depth), int(len as i32 - 1)),
            _ => int(self.rng.i32(0..len as i32)),
        };
        Expression::Item(local.name, index.into())
    }

    fn operator(&mut self, of: Type) -> &'static str {
        if of == Bool || of == Int && self.one_in(3) {
            self.pick(&BITWISE)
        } else {
            self.pick(&ARITHMETIC)
        }
    }

    fn each(&mut self, types: &[Type], depth: usize) -> Vec<Expression> {
        types.iter().map(|&of| self.expression(of, depth)).collect()
    }

    /// A call of a script whose results are `wanted`, and their types.
    fn call(
        &mut self,
        depth: usize,
        wanted: impl Fn(&[Type]) -> bool,
    ) -> Option<(Expression, Vec<Type>)> {
        let callable = |&script: &usize| self.at.may_wait && wanted(&self.scripts[script].results);
        let found: Vec<_> = (0..self.scripts.len()).filter(callable).collect();
        let script = self.rng.choice(found)?;
        let arguments = self.each(&self.scripts[script].parameters.clone(), depth);
        Some((
            Expression::Await(script, arguments),
            self.scripts[script].results.clone(),
        ))
    }

    fn expression(&mut self, of: Type, depth: usize) -> Expression {
        let Some(less) = depth.checked_sub(1).filter(|_| !self.one_in(4)) else {
            return match self.local(|local| local.of == of) {
                Some(local) if !self.one_in(3) => self.place(local, 0),
                _ => self.literal(of),
            };
        };
        let other = self.any_type();
        match (of, self.rng.usize(..14)) {
            (_, 0 | 1) => shown(of, self.expression(of, less)),
            (_, 2) => Expression::Prefix(
                if of == Bool { "!" } else { "-" },
                self.expression(of, less).into(),
            ),
            (_, 3) if let Some((call, _)) = self.call(less, |results| results == [of]) => call,
            (_, 4) if let Some(local) = self.local(|local| local.of == of) => {
                self.place(local, less)
            }
            (Int, 5) => Expression::Cast(self.expression(other, less).into(), Int),
            (Int, 6) if self.rng.bool() => Expression::Native("count", Vec::new()),
            (Int, 6) => Expression::Native(
                "many",
                self.each(&[Int, Float, Bool, Int, Float], less.min(1)),
            ),
            (Int, 7) if self.at.may_wait => Expression::Native("slow", self.each(&[Int], less)),
            (Float, 5) => Expression::Cast(self.expression(Int, less).into(), Float),
            (Bool, 5 | 6) => binary(
                self.pick(&["&&", "||"]),
                self.expression(Bool, less),
                self.expression(Bool, less),
            ),
            (Bool, 7 | 8) => Expression::In(
                self.expression(other, less).into(),
                self.patterns(other, less),
            ),
            (Bool, 9) => {
                let masked = binary("&", self.expression(Int, less), self.expression(Int, less));
                binary(self.pick(&["==", "!="]), masked, int(0))
            }
            (Bool, 10..13) => {
                let operators = ["==", "!=", "<", "<=", ">", ">="];
                let operator = self.pick(&operators[..if other == Bool { 2 } else { 6 }]);
                binary(
                    operator,
                    self.expression(other, less),
                    self.expression(other, less),
                )
            }
            _ => binary(
                self.operator(of),
                self.expression(of, less),
                self.expression(of, less),
            ),
        }
    }

    fn patterns(&mut self, of: Type, depth: usize) -> Vec<Pattern> {
        self.several(1..3, |this| match (of, this.rng.usize(..12)) {
            (_, 0) => Pattern::Anything,
            (Int, 1 | 2) => Pattern::Flags(this.expression(of, depth)),
            (Int | Float, 3) => Pattern::Range(Some(this.expression(of, depth)), "..", None),
            (Int | Float, 4..8) => Pattern::Range(
                (!this.one_in(3)).then(|| this.expression(of, depth)),
                this.pick(&["..", "..="]),
                Some(this.expression(of, depth)),
            ),
            _ => Pattern::Equal(this.expression(of, depth)),
        })
    }

    fn duration(&mut self) -> Expression {
        let unit = self.pick(&["ticks", "secs"]);
        let (count, unit) = match self.rng.usize(..8) {
            0 => (binary("%", self.expression(Int, 1), int(3)), unit),
            1 => (
                binary(
                    "%",
                    self.expression(Float, 1),
                    Expression::Literal(Value::Float(0.9)),
                ),
                "secs",
            ),
            2 | 3 if let Some(array) = self.local(|local| local.len.is_some()) => {
                (Expression::Length(array.name), unit)
            }
            4 | 5 => (binary("&", self.expression(Int, 1), int(1)), unit),
            _ => (int(self.rng.i32(0..3)), unit),
        };
        Expression::Duration(count.into(), unit)
    }

    /// Statements that show every local.
    fn show_locals(&self) -> Body {
        let items = |Local { name, of, len, .. }| {
            let item = move |index| {
                len.map_or(Expression::Local(name), |_| {
                    Expression::Item(name, int(index as i32).into())
                })
            };
            (0..len.unwrap_or(1)).map(move |index| Statement::Effect(shown(of, item(index))))
        };
        self.visible().into_iter().flat_map(items).collect()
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

    fn compound(&mut self, of: Type) -> Statement {
        let more = Expression::Native("more", Vec::new());
        match self.rng.usize(..13) {
            0 => {
                let arms = self.several(0..4, |this| (this.patterns(of, 1), this.block()));
                Statement::Match(self.expression(of, 2), arms)
            }
            // Enough values close together make a table.
            1 | 2 => {
                let lowest = self.pick(&[0, 0, 1, -2, i32::MIN, i32::MAX - 5]);
                let value = |this: &mut Self| Pattern::Equal(int(lowest + this.rng.i32(0..6)));
                let mut arms = self.several(2..5, |this| (this.several(1..4, value), this.block()));
                arms.extend(self.several(0..2, |this| (this.patterns(Int, 1), this.block())));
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
                let (name, body) = self.passes(|this| this.declare(array.of, None, false));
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
