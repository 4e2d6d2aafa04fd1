//! A host that logs what scripts do.

use diorama_evt::{
    Code, Fault, Host, Machine, Overlays, Private, Resident, Scope, Script, ScriptHandle, ScriptId,
    Start, State,
};
use diorama_macros::native;

#[derive(Default)]
pub struct Stage {
    pub tick: u32,
    /// Each value logged, after its tick.
    pub trace: Vec<(u32, i32)>,
    pub notes: Vec<String>,
    pub faults: Vec<String>,
    pub variables: diorama_evt::Variables,
    pub bound: Option<(ScriptId, ScriptHandle<Stage, (i32,)>)>,
}

impl Host for Stage {
    const TICK_RATE: u32 = 30;

    fn report(&mut self, fault: &Fault<'_>) {
        self.faults.push(fault.to_string());
    }

    fn variables(&mut self) -> &mut diorama_evt::Variables {
        &mut self.variables
    }

    fn print(&mut self, line: std::fmt::Arguments<'_>) {
        self.notes.push(line.to_string());
    }
}

pub struct Here;

impl Scope for Here {
    type Host = Stage;
}

impl Private for Here {}

#[native]
pub fn log(stage: &mut Stage, value: i32) {
    stage.trace.push((stage.tick, value));
}

#[native]
pub fn log_float(stage: &mut Stage, value: f32) {
    stage.notes.push(format!("{value:?}"));
}

/// Logs 1 or 0, and gives `value` back.
#[native]
pub fn log_bool(stage: &mut Stage, value: bool) -> bool {
    log(stage, value.into());
    value
}

/// A stage, a machine and one resident overlay.
pub struct Rig {
    pub stage: Stage,
    pub machine: Machine<Stage>,
    pub overlays: Overlays,
    pub overlay: Resident<()>,
}

impl Rig {
    pub fn new() -> Self {
        let mut overlays = Overlays::new();
        Self {
            stage: Stage::default(),
            machine: Machine::new(),
            overlay: overlays.admit(&()).unwrap(),
            overlays,
        }
    }

    pub fn handle<A>(&self, code: &'static Code<Stage, A>) -> ScriptHandle<Stage, A> {
        self.overlay.script(&self.overlays, |()| code).unwrap()
    }

    pub fn start<A: State>(
        &mut self,
        script: &'static Script<Here, A>,
        arguments: A,
        start: Start,
    ) -> ScriptId {
        let script = self.handle(script.code());
        self.machine
            .start(&self.overlays, script, arguments, start)
            .unwrap()
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.stage.tick += 1;
            self.machine.tick(&mut self.stage, &self.overlays);
        }
    }
}

/// The stage after `script` has had 100 ticks.
pub fn play(script: &'static Script<Here>) -> Stage {
    let mut rig = Rig::new();
    rig.start(script, (), Start::default());
    rig.run(100);
    rig.stage
}

/// What `script` logs, and when. It must not fault.
pub fn trace(script: &'static Script<Here>) -> Vec<(u32, i32)> {
    let stage = play(script);
    assert_eq!(stage.faults, [""; 0]);
    stage.trace
}

/// What `script` logs. It must not fault.
pub fn values(script: &'static Script<Here>) -> Vec<i32> {
    trace(script).into_iter().map(|(_, value)| value).collect()
}

/// The only fault of `stage`, without its place and its starters.
pub fn cause(stage: &Stage) -> &str {
    assert_eq!(stage.faults.len(), 1, "{:?}", stage.faults);
    let first_line = stage.faults[0].lines().next().unwrap();
    first_line.split_once("`: ").unwrap().1
}
