//! Gives code and data their addresses, then fills in the values that waited for labels.

use std::ops::Range;
use std::rc::Rc;

use crate::encode::Unlinked;
use crate::error::{Errors, Origin, Outcome, within};
use crate::expression::Expression;
use crate::isa::{Instruction, Kind};
use crate::names::Names;
use crate::token::Token;
use crate::{DMEM_SIZE, IMEM_SIZE};

/// An instruction, and the statement that it came from.
#[derive(Clone)]
pub struct Placed<T = Instruction> {
    pub code: T,
    pub origin: Origin,
    /// The statement with macro arguments put in.
    pub tokens: Rc<[Token]>,
}

/// The instructions of a `.schedule`, as indices into their section.
pub struct Block {
    pub origin: Origin,
    pub range: Range<usize>,
    /// The instruction after each `.barrier`.
    pub barriers: Vec<usize>,
}

pub struct Code<T = Instruction> {
    pub name: Rc<str>,
    pub address: u32,
    pub instructions: Vec<Placed<T>>,
    /// Each label, with the index of the instruction after it.
    pub labels: Vec<(usize, Rc<str>)>,
    pub blocks: Vec<Block>,
}

impl<T> Code<T> {
    pub fn address_of(&self, index: usize) -> u32 {
        self.address + 4 * index as u32
    }
}

impl Code<Unlinked> {
    fn in_delay_slot(&self) -> bool {
        let last = self.instructions.last();
        last.is_some_and(|placed| placed.code.instruction.has_delay_slot())
    }

    fn link(self, names: &Names, errors: &mut Errors) -> Code {
        if let Some(last) = self.instructions.last().filter(|_| self.in_delay_slot()) {
            errors.report(&last.origin, "the section ends without this delay slot");
        }
        let room = (IMEM_SIZE - self.address) as usize / 4;
        if let Some(first) = self.instructions.get(room) {
            let (name, excess) = (&self.name, 4 * (self.instructions.len() - room));
            let message = format!("IMEM is full here: section `{name}` is {excess} bytes too long");
            errors.report(&first.origin, message);
        }
        let link = |(index, placed): (usize, &Placed<Unlinked>)| {
            let linked = placed.code.link(self.address_of(index), names);
            Placed {
                code: linked.unwrap_or_else(|message| {
                    errors.report(&placed.origin, message);
                    placed.code.instruction
                }),
                origin: placed.origin.clone(),
                tokens: placed.tokens.clone(),
            }
        };
        Code {
            instructions: self.instructions.iter().enumerate().map(link).collect(),
            name: self.name,
            address: self.address,
            labels: self.labels,
            blocks: self.blocks,
        }
    }
}

/// One value of a `.byte`, `.half` or `.word`.
struct Datum {
    origin: Origin,
    address: i64,
    size: usize,
    value: Expression,
}

#[derive(Default)]
pub struct Layout {
    sections: Vec<Code<Unlinked>>,
    /// The code section that was last opened.
    current: Option<usize>,
    in_data: bool,
    /// The `.schedule` that is open.
    block: Option<Block>,
    data: Vec<Datum>,
    pub data_end: i64,
    /// The first line to pass the end of DMEM.
    data_overflow: Option<Origin>,
}

impl Layout {
    fn code(&mut self) -> Outcome<&mut Code<Unlinked>> {
        match self.current {
            Some(index) if !self.in_data => Ok(&mut self.sections[index]),
            _ => Err("this is outside any code section: open one with `.code NAME`".into()),
        }
    }

    fn outside_block(&self, what: &str) -> Outcome {
        match self.block {
            None => Ok(()),
            Some(_) => Err(format!("a `.schedule` block cannot hold {what}")),
        }
    }

    pub fn open_data(&mut self) -> Outcome {
        self.outside_block("a section")?;
        self.in_data = true;
        Ok(())
    }

    /// Starts a section, or goes on with the one of that name.
    pub fn open_code(&mut self, name: &Rc<str>, address: Option<i64>) -> Outcome {
        self.outside_block("a section")?;
        self.in_data = false;
        self.current = self.sections.iter().position(|code| code.name == *name);
        if self.current.is_some() {
            return match address {
                None => Ok(()),
                Some(_) => Err(format!("`{name}` has an address already: leave out `at`")),
            };
        }
        let address = address.unwrap_or(0);
        let valid = (0..=IMEM_SIZE.into()).contains(&address) && address % 4 == 0;
        self.current = Some(self.sections.len());
        self.sections.push(Code {
            name: name.clone(),
            address: if valid { address as u32 } else { 0 },
            instructions: Vec::new(),
            labels: Vec::new(),
            blocks: Vec::new(),
        });
        valid.then_some(()).ok_or_else(|| {
            format!("the address is {address}, but must be a multiple of 4 from 0 to {IMEM_SIZE}")
        })
    }

    /// Notes a label for the listing, and gives its address.
    pub fn label(&mut self, name: &Rc<str>) -> Outcome<i64> {
        self.outside_block("a label")?;
        if self.in_data {
            return Ok(self.data_end);
        }
        let code = self.code()?;
        code.labels.push((code.instructions.len(), name.clone()));
        Ok(code.address_of(code.instructions.len()).into())
    }

    /// Adds the instructions of one statement.
    pub fn emit(&mut self, statement: Vec<Unlinked>, origin: &Origin, tokens: &[Token]) -> Outcome {
        let kind = statement.first().map(|first| first.instruction.opcode.kind);
        let (count, branches) = (statement.len(), matches!(kind, Some(Kind::Branch { .. })));
        if branches || kind == Some(Kind::Break) {
            self.outside_block("a branch or a break")?;
        }
        let section = self.code()?;
        let in_delay_slot = section.in_delay_slot();
        let tokens: Rc<[Token]> = tokens.into();
        let place = |code| Placed {
            code,
            origin: origin.clone(),
            tokens: tokens.clone(),
        };
        section
            .instructions
            .extend(statement.into_iter().map(place));
        if in_delay_slot && branches {
            Err("a branch cannot be in a delay slot: put a `nop` before it".into())
        } else if in_delay_slot && count > 1 {
            Err("this needs two instructions, and a delay slot holds one".into())
        } else {
            Ok(())
        }
    }

    pub fn open_block(&mut self, origin: &Origin) -> Outcome {
        self.outside_block("another")?;
        let code = self.code()?;
        if code.in_delay_slot() {
            return Err("a `.schedule` block cannot start in a delay slot: fill that first".into());
        }
        let start = code.instructions.len();
        self.block = Some(Block {
            origin: origin.clone(),
            range: start..start,
            barriers: Vec::new(),
        });
        Ok(())
    }

    pub fn barrier(&mut self) -> Outcome {
        let next = self.code()?.instructions.len();
        if let Some(block) = &mut self.block {
            block.barriers.push(next);
        }
        Ok(())
    }

    pub fn close_block(&mut self) -> Outcome {
        if let Some(mut block) = self.block.take() {
            let code = self.code()?;
            block.range.end = code.instructions.len();
            code.blocks.push(block);
        }
        Ok(())
    }

    pub fn space(&mut self, size: i64, origin: &Origin) -> Outcome {
        if !self.in_data {
            return Err("data belongs after `.data`".into());
        }
        self.data_end += within("the size", size, 0..=i32::MAX.into())?;
        if self.data_end > DMEM_SIZE.into() {
            self.data_overflow.get_or_insert_with(|| origin.clone());
        }
        Ok(())
    }

    pub fn datum(&mut self, size: usize, value: Expression, origin: &Origin) -> Outcome {
        let address = self.data_end;
        self.space(size as i64, origin)?;
        if self.data_overflow.is_none() {
            self.data.push(Datum {
                origin: origin.clone(),
                address,
                size,
                value,
            });
        }
        Ok(())
    }

    pub fn align(&mut self, alignment: i64, origin: &Origin) -> Outcome {
        self.outside_block("`.align`")?;
        if within("the alignment", alignment, 1..=IMEM_SIZE.into())?.count_ones() != 1 {
            return Err(format!("the alignment {alignment} is not a power of two"));
        }
        if self.in_data {
            return self.space((-self.data_end).rem_euclid(alignment), origin);
        }
        let code = self.code()?;
        let address = i64::from(code.address_of(code.instructions.len()));
        let nop = [Token::Name("nop".into())];
        // Past the end of IMEM the section has failed already.
        if address < IMEM_SIZE.into() {
            for _ in 0..(-address).rem_euclid(alignment) / 4 {
                self.emit(vec![Instruction::NOP.into()], origin, &nop)?;
            }
        }
        Ok(())
    }

    /// The DMEM image and the code sections.
    pub fn link(self, names: &Names, errors: &mut Errors) -> (Vec<u8>, Vec<Code>) {
        if let Some(origin) = &self.data_overflow {
            let excess = self.data_end - i64::from(DMEM_SIZE);
            let message = format!("DMEM is full here: the data is {excess} bytes too long");
            errors.report(origin, message);
        }
        let mut image = Vec::new();
        for datum in &self.data {
            let limit = 1 << (8 * datum.size);
            let value = datum.value.evaluate(names);
            match value.and_then(|value| within("the value", value, -limit / 2..=limit - 1)) {
                Ok(value) => {
                    image.resize(datum.address as usize, 0);
                    image.extend(&value.to_be_bytes()[8 - datum.size..]);
                }
                Err(message) => errors.report(&datum.origin, message),
            }
        }
        let sections = self.sections.into_iter();
        (image, sections.map(|c| c.link(names, errors)).collect())
    }
}
