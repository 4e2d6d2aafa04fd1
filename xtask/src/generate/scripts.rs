//! Random scripts with the sizes and the mix of commands of the original's. They run without a fault.

use std::f64::consts::TAU;
use std::ops::Range;

use fastrand::Rng;

// The commands of the original's scripts: the median, the most, and the spread that gives their mean of 27.
const MEDIAN: f64 = 12.0;
const LARGEST: usize = 550;
const SPREAD: f64 = 1.32;
/// Of a hundred commands. It allows for blocks that must close, so that 40 in the end are calls.
const CALLS: u32 = 42;
const MAX_NESTING: usize = 4;
/// How many natives the scripts of a whole game call, `native_0` and so on.
pub const NATIVES: usize = 150;
/// How many of those one file calls. Its overlay has a copy of each, as they are the game's own.
pub const NATIVES_A_FILE: usize = 20;
/// Every small number is below this, and has a constant: `K1` and so on.
pub const NUMBERS: u8 = 100;

/// A command in the language and in its classic form. `#` is any small number and `@` any local.
type Command = [&'static str; 2];

const ALONE: [Command; 8] = [
    ["v@ = #;", "Set(LVar@, #);"],
    ["v@ = v@;", "Set(LVar@, LVar@);"],
    ["v@ += #;", "Add(LVar@, #);"],
    ["v@ = v@ * # + v@;", "AddF(LVar@, Float(#.5));"],
    ["wait(#.ticks());", "Wait(#);"],
    ["wait(#.5.secs());", "WaitSecs(Float(#.5));"],
    ["leaf().await;", "ExecWait(leaf);"],
    // Last, as it is left out of loops.
    ["spawn leaf();", "Exec(leaf);"],
];
const LOOP: [Command; 2] = [["for _ in 0..3 {", "Loop(3);"], ["}", "EndLoop;"]];
/// What opens each block, and what closes it. The last is left out of loops.
const BLOCKS: [[Command; 2]; 5] = [
    [["if v@ == # {", "IfEq(LVar@, #);"], ["}", "EndIf;"]],
    [["if v@ < v@ {", "IfLt(LVar@, LVar@);"], ["}", "EndIf;"]],
    LOOP,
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
const CALL_FORMS: [Command; 5] = [
    ["$(#);", "Call($, #);"],
    ["$(K#, #);", "Call($, K#, #);"],
    ["v@ = $(K#, v@);", "Call($, K#, LVar@, >LVar@);"],
    ["$(K#, #, v@, #.5);", "Call($, K#, #, LVar@, Float(#.5));"],
    ["$(K#, #, #, v@, #00);", "Call($, K#, #, #, LVar@, #00);"],
];

pub struct Writer {
    pub rng: Rng,
    /// The commands in each script so far.
    pub sizes: Vec<usize>,
    pub calls: usize,
    natives: usize,
}

impl Writer {
    /// Its scripts call the first so many `natives`.
    pub fn new(natives: usize) -> Self {
        Self {
            rng: Rng::with_seed(1),
            sizes: Vec::new(),
            calls: 0,
            natives,
        }
    }

    /// The scripts `s0`, `s1` and so on, every other one classic. They start only a script `leaf`.
    pub fn scripts(&mut self, count: usize) -> String {
        let first = self.rng.usize(..=self.natives - NATIVES_A_FILE);
        let natives = first..first + NATIVES_A_FILE;
        (0..count).map(|it| self.script(it, &natives)).collect()
    }

    fn script(&mut self, number: usize, natives: &Range<usize>) -> String {
        let normal = (-2.0 * (1.0 - self.rng.f64()).ln()).sqrt() * (TAU * self.rng.f64()).cos();
        let size = ((MEDIAN * (SPREAD * normal).exp()).round() as usize).clamp(1, LARGEST);
        self.sizes.push(size);

        let form = number % 2;
        let locals = ["let mut v0 = 0; let mut v1 = 0; let mut v2 = 0;", ""][form];
        let mut text = format!("script s{number}() {{ {locals}\n");
        let mut open: Vec<Command> = Vec::new();
        for left in (0..size).rev() {
            let (roll, native) = (self.rng.u32(..100), self.rng.usize(natives.clone()));
            let closes = open.len() > left || roll >= 85;
            // A loop that started scripts would fill their table.
            let spared = usize::from(open.contains(&LOOP[1]));
            let command = match open.pop_if(|_| closes) {
                Some(end) => end,
                None if roll < CALLS => {
                    self.calls += 1;
                    CALL_FORMS[native % CALL_FORMS.len()]
                }
                None if roll < CALLS + 14 && open.len() < MAX_NESTING.min(left) => {
                    let [start, end] = BLOCKS[self.rng.usize(..BLOCKS.len() - spared)];
                    open.push(end);
                    start
                }
                None => ALONE[self.rng.usize(..ALONE.len() - spared)],
            };
            for character in command[form].chars().chain(['\n']) {
                text += &match character {
                    '#' => self.rng.u8(1..NUMBERS).to_string(),
                    '@' => self.rng.u8(..3).to_string(),
                    '$' => format!("native_{native}"),
                    other => other.to_string(),
                };
            }
        }
        text + "}\n"
    }
}
