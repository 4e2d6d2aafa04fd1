//! The notation of case files, translated line for line to the text of an `evt!`.
//!
//! No word of a file is copied unless it is a known command, number or variable. The names of its
//! scripts and data can be anything, so numbered identifiers stand for them.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use diorama_evt_cases::MAX_STATUSES;
use diorama_evt_cases::evt::MAX_SCRIPTS;
use diorama_evt_compiler::is_classic_command;
use regex::{Captures, Regex};

const MAX_BYTES: u64 = 4 << 20;
const MAX_FRAMES: u32 = 1_000_000;
/// Each is padded to [`MAX_STATUSES`] operands, so they cost far more than their text.
const MAX_SEQS: usize = 1000;
/// What the identifier of a script or data has before its number.
const PREFIX: &str = "__named";

static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{PREFIX}([0-9]+)")));
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = "(Local|Map|Array)(Var|Flag)|(Area|Game)(Byte|Flag)";
    pattern(&format!(
        r"^(L(Var|Flag)[0-9A-F]|({kinds})\([0-9]{{1,9}}\))$"
    ))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A file of scripts and data, and how to run them.
#[derive(Default)]
pub struct Case {
    /// What messages call the file.
    pub file: String,
    /// What `evt!` takes. Each of its lines comes from that line of the file.
    pub source: String,
    /// The identifier, priority and group of each script to start.
    pub starts: Vec<(String, u8, u8)>,
    /// How many frames to run.
    pub frames: Option<u32>,
    /// Of scripts and data, by the number in their identifiers.
    names: Vec<String>,
}

impl Case {
    /// Reads and translates a file. What follows a `trace` line is no part of the case.
    pub fn read(path: &Path) -> Result<Self> {
        let (file, mut bytes) = (path.display().to_string(), Vec::new());
        File::open(path)
            .and_then(|opened| opened.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {file}"))?;
        ensure!(
            bytes.len() as u64 <= MAX_BYTES,
            "{file} is larger than {} MiB\nhelp: split it up",
            MAX_BYTES >> 20
        );
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let lines: Vec<Vec<_>> = text
            .lines()
            .flat_map(|line| line.split('\r'))
            .map(|line| line.split_once('#').map_or(line, |(item, _)| item))
            .map(|item| item.split_whitespace().collect())
            .take_while(|words| *words != ["trace"])
            .collect();

        let mut translator = Translator::default();
        let place = |number| format!("{file}:{number}");
        for (number, words) in (1..).zip(&lines) {
            translator.declare(words).with_context(|| place(number))?;
        }
        for (number, words) in (1..).zip(&lines) {
            let line = translator.line(number, words);
            translator.case.source += &(line.with_context(|| place(number))? + "\n");
        }
        if let Some(number) = translator.open {
            bail!("{}: this script has no `End`", place(number));
        }
        Ok(Self {
            file,
            ..translator.case
        })
    }

    /// A message or a listing, with the file's names in place of our identifiers.
    pub fn with_own_names(&self, text: &str) -> String {
        let name = |found: &Captures| {
            let known = found[1]
                .parse()
                .ok()
                .and_then(|at: usize| self.names.get(at));
            known.map_or(&found[0], String::as_str).to_owned()
        };
        IDENTIFIER.replace_all(text, name).into_owned()
    }
}

#[derive(Default)]
struct Translator<'a> {
    case: Case,
    /// For each name, its identifier and whether it is a script's.
    declared: HashMap<&'a str, (String, bool)>,
    /// The line of the script that has yet to end.
    open: Option<usize>,
    seqs: usize,
}

impl<'a> Translator<'a> {
    fn declare(&mut self, words: &[&'a str]) -> Result<()> {
        ensure!(
            !words.iter().any(|word| word.contains(char::is_control)),
            "this line is not plain text\nhelp: give a text file that starts as `script main` does"
        );
        let &[kind @ ("script" | "data"), name, ..] = words else {
            return Ok(());
        };
        ensure!(
            name.parse::<i64>().is_err() && !VARIABLE.is_match(name),
            "`{name:.40}` is an operand already\nhelp: choose another name"
        );
        let identifier = format!("{PREFIX}{}", self.case.names.len());
        self.case.names.push(name.into());
        let earlier = self.declared.insert(name, (identifier, kind == "script"));
        ensure!(earlier.is_none(), "`{name:.40}` is declared twice");
        Ok(())
    }

    fn line(&mut self, number: usize, words: &[&str]) -> Result<String> {
        match (words, self.open) {
            ([], _) | (["alive", _], None) => {}
            (["data", name, items @ ..], None) => {
                let items = self.operands(items)?.join(", ");
                return Ok(format!("data {} = [{items}];", self.declared[name].0));
            }
            (["script", name], None) => {
                self.open = Some(number);
                return Ok(format!("script {}() {{", self.declared[name].0));
            }
            (["start", name, priority, group], None) => self.start(name, priority, group)?,
            (["frames", count], None) => {
                let frames = count.parse().ok().filter(|&count| count <= MAX_FRAMES);
                let frames = frames.with_context(|| {
                    format!("a run has from 0 to {MAX_FRAMES} frames, not `{count:.40}`")
                })?;
                let earlier = self.case.frames.replace(frames);
                ensure!(earlier.is_none(), "there is a `frames` line already");
            }
            (_, None) => bail!(
                "expected `script NAME`, `data NAME WORD...`, `start NAME PRIORITY GROUP`, `frames N` or `trace`"
            ),
            (["script" | "data" | "start" | "frames", ..], Some(line)) => {
                bail!("expected `End` for the script on line {line} before this")
            }
            (["End"], _) => {
                self.open = None;
                return Ok("End; }".into());
            }
            (["Call", native, operands @ ..], _) => return self.call(native, operands),
            (["DebugLog", text @ ..], _) => return Ok(format!("DebugLog({:?});", text.join(" "))),
            (["BreakPoint", ..], _) => bail!("there is no debugger here for a `BreakPoint`"),
            ([command, operands @ ..], _) => {
                ensure!(
                    is_classic_command(command),
                    "there is no command `{command:.40}`\nhelp: docs/classic-commands.md lists them"
                );
                return Ok(format!(
                    "{command}({});",
                    self.operands(operands)?.join(", ")
                ));
            }
        }
        Ok(String::new())
    }

    fn start(&mut self, name: &str, priority: &str, group: &str) -> Result<()> {
        let Some((script, true)) = self.declared.get(name) else {
            bail!("there is no script `{name:.40}`");
        };
        let (Ok(priority), Ok(group)) = (priority.parse(), group.parse()) else {
            bail!("a priority and a group are from 0 to 255");
        };
        ensure!(
            self.case.starts.len() < MAX_SCRIPTS,
            "{MAX_SCRIPTS} scripts can be alive at once"
        );
        self.case.starts.push((script.clone(), priority, group));
        Ok(())
    }

    fn call(&mut self, native: &str, words: &[&str]) -> Result<String> {
        let mut operands = self.operands(words)?;
        Ok(match (native, &operands[..]) {
            // A native never sees an address.
            ("Store", [to, name]) if name.starts_with(PREFIX) => format!("Set({to}, {name});"),
            _ if operands.iter().any(|operand| operand.starts_with(PREFIX)) => {
                bail!("`{native:.40}` takes numbers and variables, not scripts or data")
            }
            ("Log", [value]) => format!("Call(log, {value});"),
            ("LogF", [value]) => format!("Call(log_f, {value});"),
            ("Store", [to, value]) => format!("Call(store, {value}, >{to});"),
            ("StoreF", [to, value]) => format!("Call(store_f, {value}, >{to});"),
            ("Until", [value]) => format!("Call(until, {value});"),
            ("GlobalRate", [rate]) => format!("SetGlobalRate({rate});"),
            ("Seq", _) if (1..=MAX_STATUSES).contains(&words.len()) => {
                self.seqs += 1;
                ensure!(self.seqs <= MAX_SEQS, "a file can have {MAX_SEQS} `Seq`s");
                let has_float = operands.iter().any(|status| status.starts_with("Float"));
                ensure!(!has_float, "a status is an integer or a variable");
                operands.resize(MAX_STATUSES, "0".into());
                format!("Call(seq, {}, [{}]);", words.len(), operands.join(", "))
            }
            _ => bail!(
                "there is no native `{native:.40}` that takes {} operands\n\
                 help: they are `Log V`, `LogF V`, `Store VAR V`, `StoreF VAR V`, `Until V`, \
                 `GlobalRate V`, and `Seq` with 1 to {MAX_STATUSES} statuses",
                words.len()
            ),
        })
    }

    fn operands(&self, words: &[&str]) -> Result<Vec<String>> {
        words.iter().map(|word| self.operand(word)).collect()
    }

    fn operand(&self, word: &str) -> Result<String> {
        let float = word
            .strip_prefix("Float(")
            .and_then(|rest| rest.strip_suffix(')'));
        if let Some((identifier, _)) = self.declared.get(word) {
            Ok(identifier.clone())
        } else if VARIABLE.is_match(word) {
            Ok(word.into())
        } else if let Ok(integer) = word.parse().or(word.parse().map(u32::cast_signed)) {
            Ok(integer.to_string())
        } else if let Some(float) = float.and_then(|number| number.parse::<f32>().ok()) {
            ensure!(float.is_finite(), "`{word:.40}` is not a finite `f32`");
            Ok(format!("Float({float:?})"))
        } else {
            bail!(
                "`{word:.40}` is not a 32-bit integer, a `Float(x)`, a variable, or the name of a script or data"
            )
        }
    }
}
