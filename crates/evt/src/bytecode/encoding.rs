//! The forms that each operation has. The interpreter has code for each, which decodes nothing else.

use super::Op;

/// Where an operation finds its operand *B*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// In register *b*.
    Register,
    /// It is *b* itself, signed.
    Small,
    /// In the next word.
    Wide,
    /// In the variable that the next word describes.
    Variable,
}

/// What becomes of the result of arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It goes to *d*.
    Plain,
    /// The same, where *d* is *a*.
    InPlace,
    /// A further word is added to it first.
    Plus,
    /// A further word masks it first.
    Masked,
}

/// What the code of an instruction stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// What it does.
    pub op: Op,
    /// Where *B* is.
    pub form: Form,
    /// What becomes of the result.
    pub ending: Ending,
}

const FORMS: [Form; 4] = [Form::Register, Form::Small, Form::Wide, Form::Variable];
const ENDINGS: [Ending; 4] = [Ending::Plain, Ending::InPlace, Ending::Plus, Ending::Masked];
const OPS: usize = Op::LAST as usize + 1;

struct Tables {
    /// By ending, form and operation.
    codes: [[[Option<u8>; OPS]; FORMS.len()]; ENDINGS.len()],
    encodings: [Option<Encoding>; 256],
}

/// The plainest encodings come first, so that each operation's number is the code of that.
static TABLES: Tables = {
    let (mut codes, mut encodings) = ([[[None; _]; _]; _], [None; _]);
    let (mut index, mut code) = (0, 0);
    while index < ENDINGS.len() * FORMS.len() * OPS {
        let op = Op::numbered((index % OPS) as u8).expect("it is below their number");
        let (form, ending) = (FORMS[index / OPS % 4], ENDINGS[index / OPS / 4]);
        let encoding = Encoding { op, form, ending };
        if encoding.exists() {
            codes[ending as usize][form as usize][op as usize] = Some(code as u8);
            encodings[code] = Some(encoding);
            code += 1;
        }
        index += 1;
    }
    Tables { codes, encodings }
};

impl Encoding {
    /// Its code, if the operation has this form and ending.
    pub fn code(self) -> Option<u8> {
        TABLES.codes[self.ending as usize][self.form as usize][self.op as usize]
    }

    /// What `code` stands for.
    pub const fn of(code: u8) -> Option<Self> {
        TABLES.encodings[code as usize]
    }

    /// Each one lengthens the interpreter, which must fit the console's instruction cache.
    const fn exists(self) -> bool {
        use {Ending::*, Form::*, Op::*};

        match (self.op, self.form, self.ending) {
            (_, Register, Plain) => true,
            (Add | Sub | Mul | BitwiseAnd, Register | Small, Plus | Masked) => true,
            (_, _, Plus | Masked) | (_, Variable, InPlace) => false,
            (Add | Sub | Mul | BitwiseAnd | BitwiseOr, _, _) => true,
            (AddF | SubF | MulF, form, _) => !matches!(form, Small),
            (_, _, InPlace) => false,
            (Set | Store | AddTo, _, _) => true,
            (AddToF, form, _) => !matches!(form, Small),
            (IfZero | IfNotZero | ToFloat | ToInt | ToBool, form, _) => matches!(form, Variable),
            (_, Variable, _) => false,
            (SetEq | SetNe | CallOne | Wait, _, _) => true,
            (IfEq | IfNe | IfLt | IfGe | IfGt | IfLe | IfFlag | IfNotFlag, _, _) => true,
            (IfEqF | IfNeF | IfLtF | IfGeF | IfGtF | IfLeF, Wide, _) => true,
            (Div | Mod | DivF | BitwiseXor, Wide, _) => true,
            _ => false,
        }
    }
}
