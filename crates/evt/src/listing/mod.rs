//! Bytecode to text, in the words of the classic commands.

mod reachable;

use std::fmt::Write;
use std::format;
use std::prelude::rust_2024::*;

pub use reachable::disassemble_reachable;
use zerocopy::TryFromBytes;

use crate::assemble::{Link, Program};
use crate::bytecode::{Encoding, Ending, Form, Instruction, Op, Place, STRIDE, argument};
use crate::{Easing, NativeFn};

/// One line for each instruction: its position, the line that its statement is on, and what it does.
pub fn disassemble<H>(program: &Program<H>) -> String {
    disassemble_calling(program, &[])
}

/// The same, with the names of these natives in place of their numbers.
pub fn disassemble_calling<H>(program: &Program<H>, natives: &[(&str, NativeFn<H>)]) -> String {
    let mut lines = program.source.lines().peekable();
    let mut reader = Reader {
        program,
        natives,
        position: 0,
    };
    let mut text = format!("script {}\n", program.source.name());
    while reader.position < program.code.words().len() {
        let position = reader.position;
        let line = lines.next_if(|&(start, _)| usize::from(start) <= position);
        let line = line
            .map(|(_, line)| format!("line {line}"))
            .unwrap_or_default();
        let command = reader.command().unwrap_or_else(|| "(corrupt)".into());
        writeln!(text, "{position:>5}  {line:<10} {command}").expect("a string takes any text");
    }
    text
}

struct Reader<'a, H: 'static> {
    program: &'a Program<H>,
    natives: &'a [(&'a str, NativeFn<H>)],
    position: usize,
}

impl<H> Reader<'_, H> {
    fn word(&mut self) -> Option<u32> {
        self.position += 1;
        self.program.code.words().get(self.position - 1).copied()
    }

    fn command(&mut self) -> Option<String> {
        use Op::*;

        let it = Instruction(self.word()?);
        let Encoding { op, form, ending } = Encoding::of(it.code())?;
        let name = match op {
            CallNone | CallOne | CallFour => "Call".into(),
            _ => format!("{op:?}"),
        };
        let constant = |word: u32| {
            if name.ends_with('F') {
                format!("Float({:?})", f32::from_bits(word))
            } else {
                (word as i32).to_string()
            }
        };
        let b = match form {
            Form::Register => register(it.b()),
            Form::Small => constant(it.b() as i8 as u32),
            Form::Wide => constant(self.word()?),
            Form::Variable => variable(self.word()? as u16),
        };
        let (a, d, n) = (register(it.a()), register(it.d()), it.n());
        let target = (self.position as u16).wrapping_add(n);
        let link = self.link(it.a());
        let operands = match op {
            Add | Sub | Mul | Div | Mod | BitwiseAnd | BitwiseOr | BitwiseXor | ShiftLeft
            | ShiftRight | AddF | SubF | MulF | DivF | ModF
                if a == d =>
            {
                format!("{d} {b}")
            }
            Add | Sub | Mul | Div | Mod | BitwiseAnd | BitwiseOr | BitwiseXor | ShiftLeft
            | ShiftRight | AddF | SubF | MulF | DivF | ModF | SetEq | SetNe | Peek | Poke => {
                format!("{d} {a} {b}")
            }
            Set | ToFloat | ToInt | ToBool | Secs | Ticks | LoadAt | StoreAt | MallocArray
            | IsThreadRunning | ExecFrame => format!("{d} {b}"),
            IfEq | IfNe | IfLt | IfGe | IfGt | IfLe | IfFlag | IfNotFlag | IfEqF | IfNeF
            | IfLtF | IfGeF | IfGtF | IfLeF => {
                format!("{a} {b} Goto {}", self.position + usize::from(it.d()))
            }
            DivBy => format!(
                "{d} {a} {}",
                (1_u64 << it.b().min(63)).div_ceil(self.word()?.max(1).into())
            ),
            ModBy => format!("{d} {a} {}", self.word().and(self.word())?),
            IfZero | IfNotZero => format!("{b} Goto {}", self.position + usize::from(it.d())),
            Store | AddTo | AddToF => format!("{} {b}", variable(n)),
            Load => format!("{b} {}", variable(n)),
            Get | GetF | GetAny => format!("{b} {}", place(n)?),
            Put | PutF | PutAny => format!("{} {b}", place(n)?),
            Element => format!("{d} {link} {b}"),
            Address => format!("{b} {link}"),
            DebugLog => link,
            Lerp => format!("{b} {:?}", Easing::try_read_from_bytes(&[it.a()]).ok()?),
            WaitGoto => format!("{} {target}", u16::from(it.b()) + 1),
            Goto | Finally => target.to_string(),
            Import => format!("Overlay({n}) {}", it.b()),
            Bound => format!("{b} {n}"),
            EndLoop | Next => format!("{b} {target}"),
            Thread | ChildThread => format!("{b} {target} copying {}", self.word()? / 4),
            Switch => {
                let end = self.position as u16 + n / 2;
                let pairs = (0..n / 2).map(|_| {
                    let targets = self.word().map(|pair| {
                        [pair, pair >> 16].map(|distance| end.wrapping_add(distance as u16))
                    });
                    targets.map(|[first, second]| format!(" {first} {second}"))
                });
                b + &pairs.collect::<Option<String>>()?
            }
            CallNone => format!("{} >{d}", self.native(it.a())),
            CallOne => format!("{} {b} >{d}", self.native(it.a())),
            CallFour => {
                let rest = Instruction(self.word()?);
                let all = [it.b(), rest.a(), rest.d(), rest.b()].map(register);
                format!(
                    "{} {} >{d}",
                    self.native(it.a()),
                    all.get(..rest.code().into())?.join(" ")
                )
            }
            Call => format!("{}{} >{d}", self.native(it.a()), self.arguments(it.b())?),
            Poll => {
                let back = self.word()? as usize;
                let again = (self.position + usize::from(it.b())).checked_sub(back)?;
                format!(
                    "{}{} >{d} Goto {again}",
                    self.native(it.a()),
                    self.arguments(it.b())?
                )
            }
            Exec | ExecAsk => format!("{link}{} >{d}", self.arguments(it.b())?),
            ExecWait => link + &self.arguments(it.b())?,
            Return => (0..it.a())
                .map(|result| register(it.b().wrapping_add(result.wrapping_mul(4))))
                .collect::<Vec<_>>()
                .join(" "),
            BreakPoint | AwaitChildren | Gone => String::new(),
            Wait | NoLabel | DebugPrintVar | ExecWaitFrame | Jump | KillThread | SuspendThread
            | ResumeThread | SuspendGroup | ResumeGroup | SuspendOthers | ResumeOthers
            | SetPriority | SetGroup | SetTimescale | SetGlobalRate | AwaitThread => b,
        };
        let then = match ending {
            Ending::Plain | Ending::InPlace => String::new(),
            Ending::Plus => format!(", Add {}", self.word()? as i32),
            Ending::Masked => format!(", BitwiseAnd {}", self.word()? as i32),
        };
        Some(format!("{name} {operands}{then}").trim_end().into())
    }

    fn link(&self, index: u8) -> String {
        let link = self.program.links.get(usize::from(index));
        match link.map(|link| link.resolved()) {
            Some(Link::Script(script)) => script.source.name().to_string(),
            Some(Link::Text(text)) => format!("{text:?}"),
            Some(Link::Table(_)) => format!("Table({index})"),
            _ => format!("Data({index})"),
        }
    }

    fn native(&self, index: u8) -> String {
        let entry = self.program.code.natives().get(usize::from(index));
        let is_it = |(_, it): &&(_, NativeFn<H>)| {
            entry.is_some_and(|&entry| std::ptr::fn_addr_eq(entry, *it))
        };
        let known = self.natives.iter().find(is_it);
        known.map_or_else(|| format!("Native({index})"), |&(name, _)| name.into())
    }

    fn arguments(&mut self, words: u8) -> Option<String> {
        let (end, mut text) = (self.position + usize::from(words), String::new());
        while self.position < end {
            for byte in self.word()?.to_le_bytes() {
                text += &match byte {
                    argument::NONE => continue,
                    argument::WIDE => format!(" {:#x}", self.word()?),
                    _ if byte.is_multiple_of(4) => format!(" {}", register(byte)),
                    _ => format!(" {}", byte as i8 >> 1),
                };
            }
        }
        Some(text)
    }
}

fn register(field: u8) -> String {
    format!("R{}", field / 4)
}

fn variable(descriptor: u16) -> String {
    format!("Variable({})", descriptor / STRIDE)
}

fn place(n: u16) -> Option<String> {
    Some(match Place::decode(n)? {
        (Place::LocalVar, index) => format!("LVar{index:X}"),
        (Place::Buffer, index) => format!("Buffer(R{index})"),
        (kind, index) => format!("{kind:?}({index})"),
    })
}
