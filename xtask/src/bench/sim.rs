//! `sim.tick_us`: the sample's playthrough on the host, by its own clock.

use std::time::Instant;

use anyhow::Result;

use super::Measurement;
use crate::console::Profile;
use crate::game::Compiled;
use crate::input::Replay;
use crate::sample_game;

pub const UNIT: &str = "microseconds a tick";

pub fn measure() -> Result<Measurement> {
    let game = Compiled::new(&sample_game(), Profile::Dev)?;
    let replay = Replay::read(&sample_game().join("playthrough.input"))?;
    // The first run compiles the simulation.
    game.simulate(&replay.start, 1, &replay)?;
    let (start, ticks) = (Instant::now(), replay.ticks());
    game.simulate(&replay.start, ticks, &replay)?;
    let rate = f64::from(ticks) / start.elapsed().as_secs_f64();
    Ok(Measurement {
        value: 1e6 / rate,
        note: format!("{rate:.0} ticks a second, over {ticks}, with the packing of its files"),
    })
}
