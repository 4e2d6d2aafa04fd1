//! Random expressions and patterns.

use super::{Local, Writer, binary, int, shown};
use crate::tree::Type::{Bool, Float, Int};
use crate::tree::{Expression, Pattern, Type, Value};

const ARITHMETIC: [&str; 8] = ["+", "-", "*", "+", "-", "*", "/", "%"];
const BITWISE: [&str; 3] = ["&", "|", "^"];

impl Writer {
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

    pub(super) fn place(&mut self, local: Local, depth: usize) -> Expression {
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

    pub(super) fn operator(&mut self, of: Type) -> &'static str {
        if of == Int && self.one_in(12) {
            self.pick(&["<<", ">>"])
        } else if of == Bool || of == Int && self.one_in(3) {
            self.pick(&BITWISE)
        } else {
            self.pick(&ARITHMETIC)
        }
    }

    pub(super) fn each(&mut self, types: &[Type], depth: usize) -> Vec<Expression> {
        types.iter().map(|&of| self.expression(of, depth)).collect()
    }

    /// A call of a script whose results are `wanted`, and their types.
    pub(super) fn call(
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

    pub(super) fn expression(&mut self, of: Type, depth: usize) -> Expression {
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
                if of == Bool || of == Int && self.rng.bool() {
                    "!"
                } else {
                    "-"
                },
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

    pub(super) fn patterns(&mut self, of: Type, depth: usize) -> Vec<Pattern> {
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

    pub(super) fn duration(&mut self) -> Expression {
        if self.one_in(5) {
            return binary(
                self.pick(&["+", "+", "-"]),
                self.duration(),
                self.duration(),
            );
        }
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
}
