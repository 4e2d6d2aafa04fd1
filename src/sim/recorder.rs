//! Lets the pilot play a simulation, and logs its pad as a console that records does.

extern crate std;

use std::boxed::Box;
use std::error::Error;
use std::format;
use std::io::{self, Write};
use std::string::String;
use std::vec::Vec;

use diorama_engine::{Engine, Pad};
use diorama_formats::dev::PAD_PREFIX;
use diorama_formats::goals::{Goals, STUCK_PREFIX};
use diorama_formats::layout::Layout;
use diorama_pilot::{Activity, Console};

use super::Simulation;

pub struct Recorder<'a, 'b> {
    simulation: &'a mut Simulation<'b>,
    pads: Vec<Pad>,
    log: String,
    /// What has stopped the game.
    failure: Option<Box<dyn Error>>,
}

impl<'a, 'b> Recorder<'a, 'b> {
    pub fn fly(simulation: &'a mut Simulation<'b>, goals: &Goals) -> Result<(), Box<dyn Error>> {
        let mut recorder = Self {
            simulation,
            pads: Vec::new(),
            log: String::new(),
            failure: None,
        };
        let flight = diorama_pilot::fly(&mut recorder, goals);
        let (mut out, pads) = (io::BufWriter::new(io::stdout()), recorder.pads);
        if let Some(failure) = recorder.failure {
            return Err(format!("in tick {}: {failure}", pads.len() - 1).into());
        }
        for (tick, pad) in pads.iter().enumerate() {
            if tick == 0 || tick == pads.len() - 1 || pads[tick - 1] != *pad {
                let bits = u32::from_be_bytes(pad.to_bytes());
                writeln!(out, "{PAD_PREFIX}{tick} {bits}")?;
            }
        }
        let spent = Activity::ALL.iter().zip(flight.ticks);
        let spent = Vec::from_iter(spent.map(|(it, ticks)| format!("{ticks} {it:?}")));
        writeln!(out, "pilot: ticks: {}", spent.join(", ").to_lowercase())?;
        writeln!(
            out,
            "pilot: missed {} of {} action commands, and lost {} battles",
            flight.misses, flight.commands, flight.losses
        )?;
        if let Some((line, cause)) = flight.stuck {
            writeln!(out, "{STUCK_PREFIX}{line}: {cause}")?;
        }
        Ok(out.flush()?)
    }
}

impl Console for Recorder<'_, '_> {
    fn tick(&mut self, pad: Pad) -> bool {
        self.pads.push(pad);
        match self.simulation.tick(pad) {
            Ok(lines) => self.log += lines,
            Err(failure) => self.failure = Some(failure),
        }
        self.failure.is_none()
    }

    fn engine(&mut self) -> (&mut Engine, Layout<'static>) {
        let Simulation { engine, layout, .. } = self.simulation;
        (engine, layout.unwrap_or_default())
    }

    fn log(&self) -> &str {
        &self.log
    }
}
