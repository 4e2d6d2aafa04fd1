//! `evt.compile_s`: a whole game's scripts through the compiler, on the host.
//!
//! The workspace optimises the compiler as a game's build does. The time includes reading the text,
//! but not what rustc then does with the expansion.

use std::f64::consts::TAU;
use std::time::Instant;

use anyhow::{Result, anyhow};
use fastrand::Rng;

use super::Measurement;

/// Of the host's own clock.
pub const UNIT: &str = "s";
const SCRIPTS: usize = 9000;
/// The original has about this many for each map.
const SCRIPTS_A_FILE: usize = 20;
// Its scripts' commands: the median, the most, and the spread that gives their mean of 27.
const MEDIAN: f64 = 12.0;
const LARGEST: usize = 550;
const SPREAD: f64 = 1.32;
/// Of a hundred commands. It allows for blocks that must close, so that 40 in the end are calls.
const CALLS: u32 = 42;
const MAX_NESTING: usize = 4;
const NATIVES: usize = 150;

/// A command in the language and in its classic form. `#` is any small number and `@` any local.
type Command = [&'static str; 2];

const ALONE: [Command; 8] = [
    ["v@ = #;", "Set(LVar@, #);"],
    ["v@ = v@;", "Set(LVar@, LVar@);"],
    ["v@ += #;", "Add(LVar@, #);"],
    ["v@ = v@ * # + v@;", "MulF(LVar@, Float(#.5));"],
    ["wait(#.ticks());", "Wait(#);"],
    ["wait(#.5.secs());", "Wait(LVar@);"],
    ["spawn s0();", "Exec(s0);"],
    ["s0().await;", "ExecWait(s0);"],
];
/// What opens each block, and what closes it.
const BLOCKS: [[Command; 2]; 5] = [
    [["if v@ == # {", "IfEq(LVar@, #);"], ["}", "EndIf;"]],
    [["if v@ < v@ {", "IfLt(LVar@, LVar@);"], ["}", "EndIf;"]],
    [["for _ in 0..# {", "Loop(#);"], ["}", "EndLoop;"]],
    [
        ["match v@ { # => {", "Switch(LVar@); CaseEq(#);"],
        ["} }", "EndSwitch;"],
    ],
    [
        [
            "thread { let mut v0 = v0; let mut v1 = v1; let mut v2 = v2;",
            "Thread;",
        ],
        ["}", "EndThread;"],
    ],
];
/// A native's number says which of these is its call.
const SIGNATURES: [Command; 5] = [
    ["$(#);", "Call($, #);"],
    ["$(K#, #);", "Call($, K#, #);"],
    ["v@ = $(K#, v@);", "Call($, K#, LVar@, >LVar@);"],
    ["$(K#, #, v@, #.5);", "Call($, K#, #, LVar@, Float(#.5));"],
    ["$(K#, #, #, v@, #00);", "Call($, K#, #, #, LVar@, #00);"],
];

pub fn measure() -> Result<Measurement> {
    let mut writer = Writer {
        rng: Rng::with_seed(1),
        sizes: Vec::new(),
        calls: 0,
    };
    let files: Vec<_> = (0..SCRIPTS / SCRIPTS_A_FILE)
        .map(|_| writer.file())
        .collect();
    let start = Instant::now();
    for file in &files {
        diorama_evt_compiler::compile(file.parse().map_err(|error| anyhow!("{error}"))?)?;
    }
    let value = start.elapsed().as_secs_f64();

    let Writer {
        mut sizes, calls, ..
    } = writer;
    sizes.sort_unstable();
    let commands: usize = sizes.iter().sum();
    let note = format!(
        "{SCRIPTS} scripts, half of them classic: {commands} commands, median {}, largest {}, {}% calls",
        sizes[SCRIPTS / 2],
        sizes[SCRIPTS - 1],
        100 * calls / commands
    );
    Ok(Measurement { value, note })
}

struct Writer {
    rng: Rng,
    /// The commands in each script so far.
    sizes: Vec<usize>,
    calls: usize,
}

impl Writer {
    fn file(&mut self) -> String {
        (0..SCRIPTS_A_FILE)
            .map(|number| self.script(number))
            .collect()
    }

    fn script(&mut self, number: usize) -> String {
        let normal = (-2.0 * (1.0 - self.rng.f64()).ln()).sqrt() * (TAU * self.rng.f64()).cos();
        let size = ((MEDIAN * (SPREAD * normal).exp()).round() as usize).clamp(1, LARGEST);
        self.sizes.push(size);

        let form = number % 2;
        let locals = ["let mut v0 = 0; let mut v1 = 0; let mut v2 = 0;", ""][form];
        let mut text = format!("script s{number}() {{ {locals}\n");
        let mut open: Vec<Command> = Vec::new();
        for left in (0..size).rev() {
            let (roll, native) = (self.rng.u32(..100), self.rng.usize(..NATIVES));
            let closes = open.len() > left || roll >= 85;
            let command = match open.pop_if(|_| closes) {
                Some(end) => end,
                None if roll < CALLS => {
                    self.calls += 1;
                    SIGNATURES[native % SIGNATURES.len()]
                }
                None if roll < CALLS + 14 && open.len() < MAX_NESTING.min(left) => {
                    let [start, end] = BLOCKS[self.rng.usize(..BLOCKS.len())];
                    open.push(end);
                    start
                }
                None => ALONE[self.rng.usize(..ALONE.len())],
            };
            for character in command[form].chars().chain(['\n']) {
                text += &match character {
                    '#' => self.rng.u8(1..100).to_string(),
                    '@' => self.rng.u8(..3).to_string(),
                    '$' => format!("native_{native}"),
                    other => other.to_string(),
                };
            }
        }
        text + "}\n"
    }
}
