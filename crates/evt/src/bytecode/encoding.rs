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

/// What the code of an instruction stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// What it does.
    pub op: Op,
    /// Where *B* is.
    pub form: Form,
    /// Whether *d* is the same as *a*.
    pub in_place: bool,
}

/// A form, whether it is in place, and the first and last operations that have it. The first run
/// makes each operation's number the code of its plainest form.
const RUNS: [(Form, bool, Op, Op); 9] = [
    (Form::Register, false, Op::Add, Op::LAST),
    (Form::Small, false, Op::Add, Op::AddToF),
    (Form::Wide, false, Op::Add, Op::AddToF),
    (Form::Register, true, Op::Add, Op::MulF),
    (Form::Small, true, Op::Add, Op::MulF),
    (Form::Wide, true, Op::Add, Op::MulF),
    (Form::Variable, false, Op::Add, Op::MulF),
    (Form::Variable, false, Op::Set, Op::Set),
    (Form::Variable, false, Op::IfZero, Op::AddToF),
];

impl Encoding {
    /// Its code, if the operation has this form.
    pub fn code(self) -> Option<u8> {
        let mut start = 0;
        for (form, in_place, first, last) in RUNS {
            let (op, first, last) = (self.op as u8, first as u8, last as u8);
            if (form, in_place) == (self.form, self.in_place) && (first..=last).contains(&op) {
                return Some(start + (op - first));
            }
            start += last - first + 1;
        }
        None
    }

    /// What `code` stands for.
    pub const fn of(mut code: u8) -> Option<Self> {
        let mut run = 0;
        while run < RUNS.len() {
            let (form, in_place, first, last) = RUNS[run];
            let len = last as u8 - first as u8 + 1;
            if code < len {
                let op = Op::numbered(first as u8 + code).expect("it is in a run");
                return Some(Self { op, form, in_place });
            }
            (code, run) = (code - len, run + 1);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_has_a_code_of_its_own() {
        let forms = RUNS.map(|(_, _, first, last)| last as usize - first as usize + 1);
        let codes =
            (0..=u8::MAX).filter(|&code| Encoding::of(code).and_then(Encoding::code) == Some(code));
        assert_eq!(codes.count(), forms.iter().sum());
    }
}
