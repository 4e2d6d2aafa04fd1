//! Turns a mnemonic and its operands into instructions.

use crate::IMEM_SIZE;
use crate::error::{Outcome, within};
use crate::expression::{Expression, constant};
use crate::isa::field::{RD, RS, RT, VD};
use crate::isa::{self, Instruction, Operand};
use crate::names::{Meaning, Names};
use crate::register::{DISCARD, Element, Register};
use crate::token::{Cursor, Token};

/// An instruction that may still lack the value of one operand.
pub struct Unlinked {
    pub instruction: Instruction,
    value: Option<(Operand, Expression)>,
}

impl From<Instruction> for Unlinked {
    fn from(instruction: Instruction) -> Self {
        Self {
            instruction,
            value: None,
        }
    }
}

pub fn is_mnemonic(name: &str) -> bool {
    name == "li" || isa::lookup(name).is_some()
}

pub fn parse(mnemonic: &str, cursor: &mut Cursor, names: &Names) -> Outcome<Vec<Unlinked>> {
    let opcode = match mnemonic {
        "li" => return load_immediate(cursor, names),
        "jalr" if !cursor.0.contains(&Token::Symbol(",")) => isa::CALL_REGISTER,
        _ => opcode(mnemonic)?,
    };
    let mut unlinked = Unlinked::from(Instruction::new(opcode));
    for (index, &operand) in opcode.operands.iter().enumerate() {
        if index > 0 {
            cursor.expect(",")?;
        }
        unlinked.instruction.word |= unlinked.operand(operand, cursor, names)?;
    }
    Ok(vec![unlinked])
}

fn opcode(mnemonic: &str) -> Outcome<isa::Opcode> {
    isa::lookup(mnemonic)
        .ok_or_else(|| format!("`{mnemonic}` is not an instruction, nor a macro defined above"))
}

fn load_immediate(cursor: &mut Cursor, names: &Names) -> Outcome<Vec<Unlinked>> {
    let register = scalar(cursor, names)?;
    cursor.expect(",")?;
    let expression = Expression::parse(cursor, names)?;
    let step = |mnemonic, bits: u32, value| {
        let mut instruction = Instruction::new(opcode(mnemonic)?);
        instruction.word |= register << RT | bits;
        Ok(Unlinked { instruction, value })
    };
    let fits = |value| i16::try_from(value).is_ok();
    let Some(value) = expression.evaluate(names).ok().filter(|&v| !fits(v)) else {
        return step("addiu", 0, Some((Operand::Signed, expression))).map(|only| vec![only]);
    };
    let value = within("the value", value, i32::MIN.into()..=u32::MAX.into())? as u32;
    let steps = match (value >> 16, value & 0xFFFF) {
        (0, low) => vec![("ori", low)],
        (0xFFFF, low @ 0x8000..) => vec![("addiu", low)],
        (high, 0) => vec![("lui", high)],
        (high, low) => vec![("lui", high), ("ori", register << RS | low)],
    };
    let steps = steps.into_iter();
    steps.map(|(name, bits)| step(name, bits, None)).collect()
}

fn scalar(cursor: &mut Cursor, names: &Names) -> Outcome<u32> {
    let start = *cursor;
    match Register::parse(cursor, names)? {
        Register::Scalar(number) => Ok(number),
        Register::Vector(..) => start.expected("a scalar register"),
    }
}

fn vector(cursor: &mut Cursor, names: &Names) -> Outcome<(u32, Element)> {
    let start = *cursor;
    match Register::parse(cursor, names)? {
        Register::Vector(number, element) => Ok((number, element)),
        Register::Scalar(_) => start.expected("a vector register"),
    }
}

pub fn whole_vector(cursor: &mut Cursor, names: &Names) -> Outcome<u32> {
    match vector(cursor, names)? {
        (number, Element::Whole) => Ok(number),
        _ => Err("only the last operand can be an element".into()),
    }
}

impl Unlinked {
    /// Reads one operand, and gives those of its bits that are known already.
    fn operand(&mut self, operand: Operand, cursor: &mut Cursor, names: &Names) -> Outcome<u32> {
        use Operand::*;
        Ok(match operand {
            In(field) | Out(field) => scalar(cursor, names)? << field,
            Signed | Unsigned | Shift | Near | Far => {
                self.value = Some((operand, Expression::parse(cursor, names)?));
                0
            }
            Address(..) => self.address(operand, cursor, names)?,
            Transfer(..) => {
                let (number, element) = vector(cursor, names)?;
                cursor.expect(",")?;
                number << RT | element.first_byte()? << 7 | self.address(operand, cursor, names)?
            }
            Cop0 => cursor.choice(&isa::COP0_REGISTERS)? << RD,
            Control(_) => cursor.choice(&["vco", "vcc", "vce"])? << RD,
            Moved(_) => {
                let (number, element) = vector(cursor, names)?;
                number << RD | element.first_byte()? << 7
            }
            Vd | VdLane if cursor.eat(DISCARD) => {
                let Some(Meaning::Register(Register::Vector(number, _))) = names.meaning(DISCARD)
                else {
                    return Err("`_` needs a register: give it one with `.discard v29`".into());
                };
                self.instruction.discards = true;
                match (operand, Element::parse(cursor, names)?) {
                    (Vd, Element::Whole) => number << VD,
                    (_, Element::Whole) => number << VD | 8 << RD,
                    (VdLane, element) => number << VD | (8 + element.lane()?) << RD,
                    _ => return Err("`_` takes no element here".into()),
                }
            }
            Vd => whole_vector(cursor, names)? << VD,
            Vs => whole_vector(cursor, names)? << RD,
            Vt => {
                let (number, element) = vector(cursor, names)?;
                number << RT | element.broadcast()? << RS
            }
            VdLane => {
                let (number, element) = vector(cursor, names)?;
                number << VD | (8 + element.lane()?) << RD
            }
            VtLane => {
                let (number, element) = vector(cursor, names)?;
                number << RT | (8 + element.lane()?) << RS
            }
            Third => (8 + cursor.choice(&["high", "mid", "low"])?) << RS,
            RoundHigh => (within("the shift flag", constant(cursor, names)?, 0..=1)? as u32) << RD,
        })
    }

    /// Reads `offset(base)`, where either part may be left out.
    fn address(&mut self, operand: Operand, cursor: &mut Cursor, names: &Names) -> Outcome<u32> {
        let mut ahead = *cursor;
        if !(ahead.eat("(") && Register::parse(&mut ahead, names).is_ok()) {
            self.value = Some((operand, Expression::parse(cursor, names)?));
        }
        if !cursor.eat("(") {
            return Ok(0);
        }
        let base = scalar(cursor, names)?;
        cursor.expect(")")?;
        Ok(base << RS)
    }

    /// The whole instruction, for its place at `address`.
    pub fn link(&self, address: u32, names: &Names) -> Outcome<Instruction> {
        let mut instruction = self.instruction;
        if let Some((operand, expression)) = &self.value {
            instruction.word |= bits(*operand, expression.evaluate(names)?, address)? as u32;
        }
        Ok(instruction)
    }
}

fn bits(operand: Operand, value: i64, address: u32) -> Outcome<i64> {
    let multiple = |what, size: i64| match value % size {
        0 => Ok(value / size),
        _ => Err(format!(
            "{what} is {value}, but must be a multiple of {size}"
        )),
    };
    let target = || {
        within("the target", value, 0..=i64::from(IMEM_SIZE) - 4)?;
        multiple("the target", 4)
    };
    Ok(match operand {
        Operand::Unsigned => within("the value", value, 0..=0xFFFF)?,
        Operand::Shift => within("the shift", value, 0..=31)? << VD,
        Operand::Far => target()?,
        Operand::Near => (target()? - i64::from(address / 4 + 1)) & 0xFFFF,
        Operand::Transfer(_, size, _) => {
            let size = i64::from(size);
            within("the offset", value, -64 * size..=63 * size)
                .map_err(|message| message + ": use a base register nearer to the data")?;
            multiple("the offset", size)? & 0x7F
        }
        _ => within("the value", value, -0x8000..=0x7FFF)? & 0xFFFF,
    })
}
