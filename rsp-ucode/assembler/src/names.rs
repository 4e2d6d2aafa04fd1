//! What each name stands for at the present point of the source.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::error::Outcome;
use crate::register::Register;
use crate::token::Regions;

#[derive(Clone, Copy)]
pub enum Meaning {
    Constant(i64),
    Label(i64),
    Register(Register),
}

type Scope = HashMap<Rc<str>, Meaning>;

pub struct Names {
    global: Scope,
    /// Innermost last.
    scopes: Vec<Scope>,
    /// The region of the last global label, then one for each open macro call and loop turn.
    regions: Vec<usize>,
    region_count: usize,
    locals: HashMap<(usize, Rc<str>), i64>,
    /// Whether the whole source has been read.
    pub complete: bool,
}

impl Names {
    pub fn new() -> Self {
        Self {
            global: Scope::new(),
            scopes: Vec::new(),
            regions: vec![0],
            region_count: 0,
            locals: HashMap::new(),
            complete: false,
        }
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        let mut scopes = self.scopes.iter().rev().chain([&self.global]);
        let defined = scopes.find_map(|scope| scope.get(name).copied());
        defined.or_else(|| Register::built_in(name).map(Meaning::Register))
    }

    /// A register's name may be bound again. Constants and labels may only be hidden by an inner
    /// scope.
    pub fn define(&mut self, name: &Rc<str>, meaning: Meaning) -> Outcome {
        if Register::built_in(name).is_some() {
            return Err(format!("`{name}` is a register: choose another name"));
        }
        let scope = match (meaning, self.scopes.last_mut()) {
            (Meaning::Label(_), _) | (_, None) => &mut self.global,
            (_, Some(scope)) => scope,
        };
        match (scope.get(name), meaning) {
            (None, _) | (Some(Meaning::Register(_)), Meaning::Register(_)) => {
                scope.insert(name.clone(), meaning);
                Ok(())
            }
            _ => Err(format!(
                "`{name}` is already defined: rename it, or use a `.scope` or a local label"
            )),
        }
    }

    pub fn define_label(&mut self, name: &Rc<str>, address: i64) -> Outcome {
        self.region_count += 1;
        self.regions[0] = self.region_count;
        self.define(name, Meaning::Label(address))
    }

    pub fn define_local(&mut self, name: &Rc<str>, regions: &[usize], address: i64) -> Outcome {
        let region = regions.last().copied().unwrap_or_default();
        match self.locals.insert((region, name.clone()), address) {
            None => Ok(()),
            Some(_) => Err(format!("`{name}` is already defined here: rename it")),
        }
    }

    fn undefined(&self, name: &str) -> String {
        if self.complete {
            format!("`{name}` is not defined")
        } else {
            format!("`{name}` is not defined above this line, which needs its value at once")
        }
    }

    pub fn global(&self, name: &str) -> Outcome<i64> {
        match self.global.get(name) {
            Some(Meaning::Constant(value) | Meaning::Label(value)) => Ok(*value),
            _ => Err(self.undefined(name)),
        }
    }

    pub fn local(&self, name: &Rc<str>, regions: &[usize]) -> Outcome<i64> {
        let find = |&region| self.locals.get(&(region, name.clone())).copied();
        let address = regions.iter().rev().find_map(find);
        address.ok_or_else(|| self.undefined(name))
    }

    pub fn regions(&self) -> Regions {
        self.regions.as_slice().into()
    }

    pub fn open_region(&mut self) {
        self.region_count += 1;
        self.regions.push(self.region_count);
    }

    pub fn close_region(&mut self) {
        self.regions.pop();
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(Scope::new());
    }

    pub fn close_scope(&mut self) {
        self.scopes.pop();
    }

    /// The global labels and constants.
    pub fn symbols(&self) -> BTreeMap<String, i64> {
        let symbol = |name: &Rc<str>| Some((name.to_string(), self.global(name).ok()?));
        self.global.keys().filter_map(symbol).collect()
    }
}
