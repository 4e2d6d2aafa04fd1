//! What a program means: a plain walk of its tree, which shares no code with the compiler or the
//! machine.

use diorama_evt::Cause;

use crate::declared::{self, Declared};
use crate::stage::{Record, TICK_RATE};
use crate::tree::Value::{Bool, Float, Int};
use crate::tree::{Body, Expression, Name, Pattern, Script, Statement, Type, Value};

/// Why the next statement does not run.
enum Stop {
    Break,
    Continue,
    Return(Vec<Value>),
    Fault(Cause),
}

type Outcome<T = ()> = Result<T, Stop>;
/// Each local with its value, or with its items.
type Locals = Vec<(Name, Vec<Value>)>;

/// One script or thread.
struct Walker<'a> {
    scripts: &'a [Script],
    record: &'a mut Record,
    /// The values of the variables and tables.
    declared: &'a mut [Vec<Value>],
    locals: Locals,
    /// Each `finally` block that has been reached, and how many locals it sees.
    finally: Vec<(&'a Body, usize)>,
}

/// Runs the last script.
pub fn evaluate(scripts: &[Script]) -> Record {
    let mut record = Record::default();
    run(
        scripts,
        &mut record,
        &mut declared::ALL.each_ref().map(Declared::initial),
        &scripts[scripts.len() - 1].body,
        Vec::new(),
    );
    record
}

/// Gives the results, unless there was a fault before them.
fn run(
    scripts: &[Script],
    record: &mut Record,
    declared: &mut [Vec<Value>],
    body: &Body,
    locals: Locals,
) -> Option<Vec<Value>> {
    let mut walker = Walker {
        scripts,
        record,
        declared,
        locals,
        finally: Vec::new(),
    };
    let results = match body.iter().try_for_each(|each| walker.statement(each)) {
        Err(Stop::Fault(cause)) => {
            walker.record.note(cause);
            None
        }
        Err(Stop::Return(results)) => Some(results),
        _ => Some(Vec::new()),
    };
    while let Some((body, seen)) = walker.finally.pop() {
        walker.locals.truncate(seen);
        if let Err(Stop::Fault(cause)) = walker.block(None, body) {
            walker.record.note(cause);
        }
    }
    results
}

impl<'a> Walker<'a> {
    fn block(&mut self, own: Option<(Name, Value)>, body: &'a Body) -> Outcome {
        let outer = self.locals.len();
        self.locals
            .extend(own.map(|(name, value)| (name, vec![value])));
        let outcome = body.iter().try_for_each(|each| self.statement(each));
        self.locals.truncate(outer);
        outcome
    }

    /// One pass of a loop, and whether there may be another.
    fn pass(&mut self, own: Option<(Name, Value)>, body: &'a Body) -> Outcome<bool> {
        match self.block(own, body) {
            Ok(()) | Err(Stop::Continue) => Ok(true),
            Err(Stop::Break) => Ok(false),
            Err(other) => Err(other),
        }
    }

    fn statement(&mut self, statement: &'a Statement) -> Outcome {
        match statement {
            Statement::Let(names, value) => {
                let values = self.values(value)?;
                let parts = values.chunks(values.len() / names.len()).map(Vec::from);
                self.locals.extend(names.iter().copied().zip(parts));
            }
            Statement::Assign(place, operator, value) => {
                let (name, index) = self.place(place)?;
                let mut value = self.value(value)?;
                if !operator.is_empty() {
                    value = operate(operator, self.local(name)[index], value)?;
                }
                if let Some(variable) = declared::find(name) {
                    value = variable.stored(value).map_err(Stop::Fault)?;
                }
                self.local(name)[index] = value;
            }
            // Nobody misses the results of a script that has stopped.
            Statement::Effect(Expression::Await(script, arguments)) => {
                self.call(*script, arguments)?;
                self.record.tick += 1;
            }
            Statement::Effect(effect) => drop(self.values(effect)?),
            Statement::If(branches, otherwise) => {
                for (condition, body) in branches {
                    if self.holds(condition)? {
                        return self.block(None, body);
                    }
                }
                self.block(None, otherwise)?;
            }
            Statement::Match(subject, arms) => {
                let subject = self.value(subject)?;
                for (patterns, body) in arms {
                    if self.matches(subject, patterns)? {
                        return self.block(None, body);
                    }
                }
            }
            Statement::Loop(None, body) => while self.pass(None, body)? {},
            Statement::Loop(Some(condition), body) => {
                while self.holds(condition)? && self.pass(None, body)? {}
            }
            Statement::Count(name, from, dots, to, body) => {
                let (from, to) = (self.int(from)?, self.int(to)?);
                for count in i64::from(from)..i64::from(to) + i64::from(*dots == "..=") {
                    if !self.pass(name.map(|(name, _)| (name, Int(count as i32))), body)? {
                        break;
                    }
                }
            }
            Statement::Each(name, array, body) => {
                for index in 0..self.local(*array).len() {
                    let item = self.local(*array)[index];
                    if !self.pass(Some((*name, item)), body)? {
                        break;
                    }
                }
            }
            Statement::Lerp(name, operands, body) => {
                let [Float(from), Float(to), Int(length)] = self.each(operands)?[..] else {
                    panic!("a `lerp` has the wrong types");
                };
                for elapsed in 0..=duration(length)? {
                    let between = from + (to - from) * (elapsed as f32 / length as f32);
                    let value = float(if elapsed == length { to } else { between })?;
                    if !self.pass(Some((*name, value)), body)? || elapsed == length {
                        break;
                    }
                    self.record.tick += 1;
                }
            }
            Statement::Wait(time) => self.record.tick += duration(self.int(time)?)?,
            Statement::Break => return Err(Stop::Break),
            Statement::Continue => return Err(Stop::Continue),
            Statement::Return(None) => return Err(Stop::Return(Vec::new())),
            Statement::Return(Some(value)) => return Err(Stop::Return(self.values(value)?)),
            Statement::Thread(body) => {
                run(
                    self.scripts,
                    self.record,
                    self.declared,
                    body,
                    self.locals.clone(),
                );
                self.record.tick += 1;
            }
            Statement::Finally(body) => self.finally.push((body, self.locals.len())),
        }
        Ok(())
    }

    fn local(&mut self, name: Name) -> &mut Vec<Value> {
        if let Some(index) = name.checked_sub(declared::FIRST) {
            return &mut self.declared[index];
        }
        let local = self.locals.iter_mut().rfind(|(own, _)| *own == name);
        &mut local.expect("it is in scope").1
    }

    fn place(&mut self, place: &Expression) -> Outcome<(Name, usize)> {
        let (name, index) = match place {
            Expression::Item(name, index) => (*name, self.int(index)?),
            Expression::Local(name) => (*name, 0),
            other => panic!("`{other}` is no place"),
        };
        let len = self.local(name).len() as u16;
        if !(0..len.into()).contains(&index) {
            return Err(Stop::Fault(Cause::OutOfBounds { index, len }));
        }
        Ok((name, index as usize))
    }

    fn call(&mut self, script: usize, arguments: &[Expression]) -> Outcome<Option<Vec<Value>>> {
        let arguments = self.each(arguments)?.into_iter().map(|value| vec![value]);
        let body = &self.scripts[script].body;
        Ok(run(
            self.scripts,
            self.record,
            self.declared,
            body,
            arguments.enumerate().collect(),
        ))
    }

    fn each(&mut self, expressions: &[Expression]) -> Outcome<Vec<Value>> {
        expressions.iter().map(|each| self.value(each)).collect()
    }

    fn holds(&mut self, condition: &Expression) -> Outcome<bool> {
        Ok(self.value(condition)? == Bool(true))
    }

    fn int(&mut self, expression: &Expression) -> Outcome<i32> {
        Ok(match self.value(expression)? {
            Int(value) => value,
            Float(value) => value as i32,
            Bool(value) => value.into(),
        })
    }

    fn value(&mut self, expression: &Expression) -> Outcome<Value> {
        Ok(self.values(expression)?[0])
    }

    fn values(&mut self, expression: &Expression) -> Outcome<Vec<Value>> {
        let only = match expression {
            Expression::Literal(Float(value)) => float(*value)?,
            Expression::Literal(value) => *value,
            Expression::Local(_) | Expression::Item(..) => {
                let (name, index) = self.place(expression)?;
                self.local(name)[index]
            }
            Expression::Length(name) => Int(self.local(*name).len() as i32),
            Expression::Prefix(operator, operand) => match self.value(operand)? {
                Int(value) if *operator == "!" => Int(!value),
                Int(value) => Int(value.wrapping_neg()),
                Float(value) => Float(-value),
                Bool(value) => Bool(!value),
            },
            Expression::Binary("&&", left, right) => Bool(self.holds(left)? && self.holds(right)?),
            Expression::Binary("||", left, right) => Bool(self.holds(left)? || self.holds(right)?),
            Expression::Binary(operator, left, right) => {
                operate(operator, self.value(left)?, self.value(right)?)?
            }
            Expression::Cast(operand, Type::Float) => Float(self.int(operand)? as f32),
            Expression::Cast(operand, _) => Int(self.int(operand)?),
            Expression::Duration(operand, unit) => match (self.value(operand)?, *unit) {
                (Int(count @ 0..), "ticks") => Int(count),
                (Int(seconds @ 0..), _) => Int(seconds * TICK_RATE as i32),
                (Float(seconds @ 0.0..), _) => Int((seconds * TICK_RATE as f32 + 0.5) as i32),
                _ => return Err(Stop::Fault(Cause::BadDuration)),
            },
            Expression::In(subject, patterns) => {
                let subject = self.value(subject)?;
                Bool(self.matches(subject, patterns)?)
            }
            Expression::Native(name, arguments) => {
                let arguments = self.each(arguments)?;
                let results = self.record.native(name, &arguments);
                self.record.tick += i32::from(*name == "slow");
                return Ok(results);
            }
            Expression::Await(script, arguments) => {
                let results = self
                    .call(*script, arguments)?
                    .ok_or(Stop::Fault(Cause::NoResult))?;
                self.record.tick += 1;
                return Ok(results);
            }
            Expression::Tuple(parts) | Expression::Array(parts) => return self.each(parts),
            Expression::Repeat(item, count) => return Ok(vec![self.value(item)?; *count]),
        };
        Ok(vec![only])
    }

    fn matches(&mut self, subject: Value, patterns: &[Pattern]) -> Outcome<bool> {
        let mut is = |operator, other: Option<&Expression>| {
            other.map_or(Ok(true), |other| {
                let outcome = operate(operator, subject, self.value(other)?)?;
                Ok(outcome != Bool(false) && outcome != Int(0))
            })
        };
        for pattern in patterns {
            let matched = match pattern {
                Pattern::Anything => true,
                Pattern::Equal(value) => is("==", Some(value))?,
                Pattern::Flags(mask) => is("&", Some(mask))?,
                Pattern::Range(from, dots, to) => {
                    is(">=", from.as_ref())?
                        && is(if *dots == ".." { "<" } else { "<=" }, to.as_ref())?
                }
            };
            if matched {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A difference of durations is checked where it is used.
fn duration(ticks: i32) -> Outcome<i32> {
    match ticks {
        0.. => Ok(ticks),
        _ => Err(Stop::Fault(Cause::BadDuration)),
    }
}

/// A script's floats are finite, and those that are too small to be normal are zero.
fn float(value: f32) -> Outcome<Value> {
    if !value.is_finite() {
        return Err(Stop::Fault(Cause::FloatOutOfRange));
    }
    Ok(Float(if value.is_subnormal() {
        0_f32.copysign(value)
    } else {
        value
    }))
}

fn operate(operator: &str, left: Value, right: Value) -> Outcome<Value> {
    let order = match (left, right) {
        (Int(a), Int(b)) => a.cmp(&b),
        (Float(a), Float(b)) => a.partial_cmp(&b).expect("floats are finite"),
        (Bool(a), Bool(b)) => a.cmp(&b),
        _ => panic!("{left:?} and {right:?} differ in type"),
    };
    Ok(match (left, operator, right) {
        (_, "==", _) => Bool(order.is_eq()),
        (_, "!=", _) => Bool(order.is_ne()),
        (_, "<", _) => Bool(order.is_lt()),
        (_, "<=", _) => Bool(order.is_le()),
        (_, ">", _) => Bool(order.is_gt()),
        (_, ">=", _) => Bool(order.is_ge()),
        (_, "/" | "%", Int(0) | Float(0.0)) => return Err(Stop::Fault(Cause::DivisionByZero)),
        (Int(a), "+", Int(b)) => Int(a.wrapping_add(b)),
        (Int(a), "-", Int(b)) => Int(a.wrapping_sub(b)),
        (Int(a), "*", Int(b)) => Int(a.wrapping_mul(b)),
        (Int(a), "/", Int(b)) => Int(a.wrapping_div(b)),
        (Int(a), "%", Int(b)) => Int(a.wrapping_rem(b)),
        (Int(a), "&", Int(b)) => Int(a & b),
        (Int(a), "|", Int(b)) => Int(a | b),
        (Int(a), "^", Int(b)) => Int(a ^ b),
        (Int(a), "<<", Int(b @ 0..32)) => Int(a << b),
        (Int(a), ">>", Int(b @ 0..32)) => Int(a >> b),
        (_, "<<" | ">>", Int(b)) => return Err(Stop::Fault(Cause::BadShift(b))),
        (Float(a), "+", Float(b)) => float(a + b)?,
        (Float(a), "-", Float(b)) => float(a - b)?,
        (Float(a), "*", Float(b)) => float(a * b)?,
        (Float(a), "/", Float(b)) => float(a / b)?,
        (Float(a), "%", Float(b)) => float(a % b)?,
        (Bool(a), "&", Bool(b)) => Bool(a & b),
        (Bool(a), "|", Bool(b)) => Bool(a | b),
        (Bool(a), "^", Bool(b)) => Bool(a ^ b),
        _ => panic!("{left:?} has no `{operator}`"),
    })
}
