//! The harness of `evt run`: a host that logs, and its natives. The console's tests use it too.

#![no_std]

extern crate alloc;
extern crate self as diorama;

use alloc::boxed::Box;
use core::fmt::{self, Arguments};

pub use diorama_evt as evt;
use diorama_macros::native;
use evt::assemble::Program;
use evt::{Fault, Host, Machine, Overlays, Shared, Start, StartError, Status, Variables};

/// Most statuses that one [`seq`] can be given.
pub const MAX_STATUSES: usize = 64;

/// The scope of a case's scripts.
pub type Here = Shared<Harness>;

/// What kind of line a run gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// `FRAME VALUE`, or the last one, `alive N`.
    Trace,
    /// Why a script was stopped.
    Fault,
    /// What a debugging command says.
    Debug,
}

/// Takes each line of a run. An error ends the run after that frame.
pub type Sink = dyn FnMut(Line, Arguments<'_>) -> fmt::Result;

/// What a case's scripts act on.
pub struct Harness {
    frame: u32,
    faults: usize,
    variables: Variables,
    sink: Box<Sink>,
    written: fmt::Result,
}

impl Harness {
    fn write(&mut self, kind: Line, line: Arguments<'_>) {
        self.written = self.written.and_then(|()| (self.sink)(kind, line));
    }
}

impl Host for Harness {
    const TICK_RATE: u32 = 30;

    fn variables(&mut self) -> &mut Variables {
        &mut self.variables
    }

    fn report(&mut self, fault: &Fault<'_>) {
        self.faults += 1;
        self.write(Line::Fault, format_args!("{fault}"));
    }

    fn print(&mut self, line: Arguments<'_>) {
        self.write(Line::Debug, line);
    }
}

/// Why a run has no whole trace.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum RunError {
    /// There are too many to start.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The sink failed.
    #[error("cannot write the trace")]
    Write(#[from] fmt::Error),
}

/// Starts each script with its priority and group, runs `frames` frames, and counts the faults.
pub fn run(
    starts: &[(&'static Program<Harness>, u8, u8)],
    frames: u32,
    sink: Box<Sink>,
) -> Result<usize, RunError> {
    let mut harness = Box::new(Harness {
        frame: 0,
        faults: 0,
        variables: Variables::new(),
        sink,
        written: Ok(()),
    });
    let (mut machine, mut overlays) = (Box::<Machine<_>>::default(), Overlays::new());
    let case = overlays.admit(&()).expect("a new table has room");
    for &(program, priority, group) in starts {
        let script = case.program(program);
        let start = Start {
            priority,
            group,
            ..Start::default()
        };
        machine.start(&overlays, script, (), start)?;
    }
    for frame in 1..=frames {
        harness.frame = frame;
        machine.tick(&mut harness, &overlays);
        harness.written?;
    }
    harness.write(Line::Trace, format_args!("alive {}", machine.alive()));
    harness.written?;
    Ok(harness.faults)
}

/// Logs an integer.
#[native]
pub fn log(harness: &mut Harness, value: i32) {
    let frame = harness.frame;
    harness.write(Line::Trace, format_args!("{frame} {value}"));
}

/// Logs a float, in 1024ths.
#[native]
pub fn log_f(harness: &mut Harness, value: f32) {
    log(harness, (1024.0 * value) as i32);
}

/// Gives an integer back.
#[native]
pub fn store(_: &Harness, value: i32) -> i32 {
    value
}

/// Gives a float back.
#[native]
pub fn store_f(_: &Harness, value: f32) -> f32 {
    value
}

/// Blocks while `value` is zero.
#[native]
pub fn until(_: &Harness, value: i32) -> Status {
    match value {
        0 => Status::Block,
        _ => Status::Done(()),
    }
}

/// Why a [`seq`] failed.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum SeqError {
    /// A negative status, or one that means nothing.
    #[error("its status is {0}")]
    Status(i32),
    /// Its last status asked for another call.
    #[error("it has run out of statuses")]
    Exhausted,
}

/// Returns the first `count` statuses, one a call. It logs 9100 and then 9001, 9002 and so on.
#[native]
pub fn seq(
    harness: &mut Harness,
    calls: &mut i32,
    count: i32,
    statuses: [i32; MAX_STATUSES],
) -> Result<Status, SeqError> {
    log(harness, if *calls == 0 { 9100 } else { 9000 + *calls });
    let status = statuses.get(*calls as usize).filter(|_| *calls < count);
    *calls += 1;
    Ok(match *status.ok_or(SeqError::Exhausted)? {
        0 => Status::Block,
        1 => Status::Yield(()),
        2 => Status::Done(()),
        3 => Status::Repeat,
        255 => Status::Finish,
        other => return Err(SeqError::Status(other)),
    })
}
