//! Goes through the source once, obeying directives and laying out what it finds.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::Assembler;
use crate::encode::{self, is_mnemonic};
use crate::error::{Errors, Origin, Outcome};
use crate::expression::{Expression, constant};
use crate::isa::Instruction;
use crate::layout::Layout;
use crate::macros::{Call, Macro};
use crate::names::{Meaning, Names};
use crate::register::{DISCARD, Element, Register};
use crate::source::{self, Line, MAX_DEPTH, Node};
use crate::token::{Cursor, Token};

/// The most tokens that a source may expand to: some hundred times a full IMEM's worth.
const MAX_WORK: usize = 1_000_000;

pub struct Reader<'a> {
    assembler: &'a Assembler,
    pub names: Names,
    pub layout: Layout,
    pub errors: Errors,
    /// The files that were read from disk.
    pub files: Vec<PathBuf>,
    parsed: HashMap<PathBuf, Vec<Rc<Node>>>,
    macros: HashMap<Rc<str>, Macro>,
    assertions: Vec<(Origin, Expression, Rc<str>)>,
    /// The variable of each open `.for`.
    counters: Vec<(Token, i64)>,
    depth: usize,
    work: usize,
    /// Whether a limit was passed, so that the rest of the source is unread.
    stopped: bool,
}

impl<'a> Reader<'a> {
    /// Reads `root` and all that it includes. It fails only if it could not get to the end.
    pub fn read(assembler: &'a Assembler, root: &Path) -> Result<Self, Errors> {
        let mut reader = Self {
            assembler,
            names: Names::new(),
            layout: Layout::default(),
            errors: Errors::default(),
            files: Vec::new(),
            parsed: HashMap::new(),
            macros: HashMap::new(),
            assertions: Vec::new(),
            counters: Vec::new(),
            depth: 0,
            work: 0,
            stopped: false,
        };
        if let Err(message) = reader.predefine().and_then(|()| reader.include(root)) {
            let line = Rc::new(Line {
                file: root.to_string_lossy().into(),
                ..Line::default()
            });
            let origin = Origin { line, caller: None };
            reader.errors.report(&origin, message);
        }
        if reader.stopped {
            return Err(reader.errors);
        }
        reader.names.complete = true;
        for (origin, condition, message) in &reader.assertions {
            match condition.evaluate(&reader.names) {
                Ok(0) => reader.errors.report(origin, &**message),
                Ok(_) => {}
                Err(message) => reader.errors.report(origin, message),
            }
        }
        Ok(reader)
    }

    fn predefine(&mut self) -> Outcome {
        for (name, value) in &self.assembler.constants {
            let value = value.ok_or_else(|| format!("`{name}` does not fit in an i64"))?;
            let meaning = Meaning::Constant(value);
            self.names.define(&name.as_str().into(), meaning)?;
        }
        Ok(())
    }

    fn include(&mut self, path: &Path) -> Outcome {
        if !self.parsed.contains_key(path) {
            let text = match self.assembler.sources.get(path) {
                Some(text) => text.clone(),
                None => {
                    self.files.push(path.into());
                    let bytes = fs::read(path)
                        .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
                    String::from_utf8_lossy(&bytes).into_owned()
                }
            };
            let nodes = source::parse(&path.to_string_lossy().into(), &text, &mut self.errors);
            self.parsed.insert(path.into(), nodes);
        }
        self.nodes(&self.parsed[path].clone(), &Call::default())
    }

    fn spend(&mut self, work: usize) -> Outcome {
        self.work += work;
        if self.work > MAX_WORK {
            self.stopped = true;
            return Err(format!("the source expands to over {MAX_WORK} tokens"));
        }
        Ok(())
    }

    fn nodes(&mut self, nodes: &[Rc<Node>], call: &Call) -> Outcome {
        if self.depth == MAX_DEPTH {
            self.stopped = true;
            return Err(format!(
                "macros, includes and blocks nest over {MAX_DEPTH} deep: does one use itself?"
            ));
        }
        self.spend(1)?;
        self.depth += 1;
        for node in nodes {
            let origin = Origin {
                line: node.line.clone(),
                caller: call.origin.clone(),
            };
            if let Err(message) = self.statement(node, &origin, call) {
                self.errors.report(&origin, message);
            }
            if self.stopped {
                break;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn statement(&mut self, node: &Rc<Node>, origin: &Origin, call: &Call) -> Outcome {
        self.spend(node.line.tokens.len())?;
        let tokens = call.substitute(&node.line.tokens)?;
        self.spend(tokens.len().saturating_sub(node.line.tokens.len()))?;
        let mut cursor = Cursor(&tokens);
        cursor.advance();
        match &tokens[..] {
            [Token::Name(name), Token::Symbol(":")] => {
                return self.names.define_label(name, self.layout.label(name)?);
            }
            [Token::Dotted(name, regions), Token::Symbol(":")] => {
                let regions = regions.clone().unwrap_or_else(|| self.names.regions());
                let address = self.layout.label(name)?;
                return self.names.define_local(name, &regions, address);
            }
            [Token::Dotted(name, _), ..] => {
                self.directive(&name[1..], &mut cursor, node, origin, call)?;
            }
            [Token::Name(name), ..] if self.macros.contains_key(name) => {
                let called = self.macros[name].clone();
                let call = called.call(&mut cursor, origin, &self.names.regions())?;
                self.in_region(&called.definition.body, &call)?;
            }
            [Token::Name(name), ..] => match encode::parse(name, &mut cursor, &self.names) {
                Ok(statement) => {
                    self.layout
                        .emit(statement, origin, &self.with_counters(&tokens))?
                }
                Err(message) => {
                    // Its place is kept, or the next line would seem to be in a delay slot.
                    let stand_in = vec![Instruction::NOP.into()];
                    return self.layout.emit(stand_in, origin, &[]).and(Err(message));
                }
            },
            _ => return Cursor(&tokens).expected("a label, an instruction or a directive"),
        }
        cursor.end()
    }

    /// A statement as the listing shows it.
    fn with_counters(&self, tokens: &[Token]) -> Vec<Token> {
        let shown = |token: &Token| match self.counters.iter().rfind(|(name, _)| name == token) {
            Some(&(_, value)) => Token::Number(value),
            None => token.clone(),
        };
        tokens.iter().map(shown).collect()
    }

    /// Reads lines whose local labels are their own.
    fn in_region(&mut self, nodes: &[Rc<Node>], call: &Call) -> Outcome {
        self.names.open_region();
        let outcome = self.nodes(nodes, call);
        self.names.close_region();
        outcome
    }

    fn in_scope(&mut self, read: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.names.open_scope();
        let outcome = read(self);
        self.names.close_scope();
        outcome
    }

    fn directive(
        &mut self,
        directive: &str,
        cursor: &mut Cursor,
        node: &Rc<Node>,
        origin: &Origin,
        call: &Call,
    ) -> Outcome {
        match directive {
            "include" => {
                let path = Path::new(&*node.line.file).with_file_name(&**cursor.text()?);
                self.include(&path)
            }
            "macro" => self.define_macro(cursor, node, call),
            "for" => self.repeat(cursor, node, call),
            "if" => match constant(cursor, &self.names)? {
                0 => self.nodes(node.otherwise.as_deref().unwrap_or_default(), call),
                _ => self.nodes(&node.body, call),
            },
            "scope" => self.in_scope(|reader| reader.nodes(&node.body, call)),
            "schedule" => {
                self.layout.open_block(origin)?;
                let outcome = self.nodes(&node.body, call);
                self.layout.close_block().and(outcome)
            }
            "barrier" => self.layout.barrier(),
            "const" => self.bind(cursor, |cursor, names| {
                constant(cursor, names).map(Meaning::Constant)
            }),
            "reg" => self.bind(cursor, |cursor, names| {
                Register::parse(cursor, names).map(Meaning::Register)
            }),
            "discard" => {
                let number = encode::whole_vector(cursor, &self.names)?;
                let meaning = Meaning::Register(Register::Vector(number, Element::Whole));
                self.names.define(&DISCARD.into(), meaning)
            }
            "assert" => {
                let condition = Expression::parse(cursor, &self.names)?;
                cursor.expect(",")?;
                let message = cursor.text()?.clone();
                self.assertions.push((origin.clone(), condition, message));
                Ok(())
            }
            "code" => {
                let name = cursor.name()?;
                let address = cursor.eat("at").then(|| constant(cursor, &self.names));
                self.layout.open_code(name, address.transpose()?)
            }
            "data" => self.layout.open_data(),
            "byte" => self.data(1, cursor, origin),
            "half" => self.data(2, cursor, origin),
            "word" => self.data(4, cursor, origin),
            "space" => self.layout.space(constant(cursor, &self.names)?, origin),
            "align" => self.layout.align(constant(cursor, &self.names)?, origin),
            _ => Err(format!(
                "`.{directive}` is not a directive; a label needs a colon"
            )),
        }
    }

    /// Reads `name = meaning, ...`.
    fn bind(
        &mut self,
        cursor: &mut Cursor,
        meaning: fn(&mut Cursor, &Names) -> Outcome<Meaning>,
    ) -> Outcome {
        let binding = |cursor: &mut Cursor| {
            let name = cursor.name()?;
            cursor.expect("=")?;
            self.names.define(name, meaning(cursor, &self.names)?)
        };
        cursor.list(binding).map(drop)
    }

    fn data(&mut self, size: usize, cursor: &mut Cursor, origin: &Origin) -> Outcome {
        for value in cursor.list(|cursor| Expression::parse(cursor, &self.names))? {
            self.layout.datum(size, value, origin)?;
        }
        Ok(())
    }

    fn define_macro(&mut self, cursor: &mut Cursor, node: &Rc<Node>, call: &Call) -> Outcome {
        let name = cursor.name()?;
        if call.origin.is_some() {
            return Err("a macro cannot be defined inside another".into());
        }
        if is_mnemonic(name) || self.macros.contains_key(name) {
            return Err(format!("`{name}` is an instruction or a macro already"));
        }
        let parameters = match cursor.peek() {
            None => Vec::new(),
            Some(_) => cursor.list(|cursor| cursor.name().cloned())?,
        };
        if let Some(at) = (1..parameters.len()).find(|&i| parameters[..i].contains(&parameters[i]))
        {
            return Err(format!("two parameters are named `{}`", parameters[at]));
        }
        let definition = Macro {
            parameters: parameters.into(),
            definition: node.clone(),
        };
        self.macros.insert(name.clone(), definition);
        Ok(())
    }

    fn repeat(&mut self, cursor: &mut Cursor, node: &Node, call: &Call) -> Outcome {
        let name = cursor.name()?;
        cursor.expect("in")?;
        let start = constant(cursor, &self.names)?;
        cursor.expect("..")?;
        for value in start..constant(cursor, &self.names)? {
            self.in_scope(|reader| {
                reader.names.define(name, Meaning::Constant(value))?;
                reader.counters.push((Token::Name(name.clone()), value));
                let outcome = reader.in_region(&node.body, call);
                reader.counters.pop();
                outcome
            })?;
            if self.stopped {
                break;
            }
        }
        Ok(())
    }
}
