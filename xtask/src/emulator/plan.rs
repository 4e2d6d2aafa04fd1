//! What a run is to do, attached to a copy of the ROM.

use anyhow::{Result, ensure};
use diorama_formats::harness::Orders;

use crate::input::Replay;

/// The runner's orders to the console. The default lets a program run until it finishes by itself.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// How many ticks a game plays before it reports and finishes.
    pub ticks: u32,
    /// What the pad holds. With none, the game reads the emulated controller.
    pub replay: Option<Replay>,
    /// Has the game find no pad in any port. A replay still plays.
    pub unplugged: bool,
    /// The ticks, counted from zero, after which a picture is taken.
    pub pictures: Vec<u32>,
    /// Draws those ticks alone, which is several times as fast.
    pub draw_only_pictures: bool,
    /// Takes every picture that reaches the television, and the CPU's count at that time as data.
    pub film: bool,
    /// Draws every tick. Each but the `pictures` gives its times, and the RSP's list as data.
    pub timed: bool,
    /// Times some ticks, and has the RDP draw nothing.
    pub profile: Option<Profiling>,
    /// Keeps to the clock whatever is drawn, and records the sound.
    pub listen: bool,
    /// Publishes nothing, and plays on after the last tick.
    pub alone: bool,
    /// Bytes for a test program, which finds them with `harness::payload`.
    pub payload: Vec<u8>,
}

/// Which ticks to time, and what else to find out about them.
#[derive(Clone, Debug)]
pub struct Profiling {
    /// In rising order.
    pub ticks: Vec<u32>,
    /// Those of them that give the RDP's commands.
    pub modelled: Vec<u32>,
    /// Whether to sample where the CPU is, which disturbs its times.
    pub samples: bool,
}

impl Plan {
    /// Four and a half hours, which take 8 MB of the cartridge.
    pub const MOST_TICKS: u32 = 1_000_000;

    /// The plan as the console reads it.
    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        ensure!(
            self.ticks <= Self::MOST_TICKS,
            "a run in the emulator is at most {} ticks\nhelp: use `sim` for a longer one",
            Self::MOST_TICKS
        );
        let mut orders = vec![self.usual_orders(); self.ticks as usize];
        for &tick in &self.pictures {
            ensure!(
                tick < self.ticks,
                "the run ends before the picture of tick {tick}"
            );
            orders[tick as usize] |= Orders::DRAW | Orders::PICTURE;
            orders[tick as usize] -= Orders::TIME | Orders::LIST;
        }
        if let Some(profile) = &self.profile {
            for &tick in &profile.ticks {
                let orders = &mut orders[tick as usize];
                *orders |= Orders::TIME;
                orders.set(
                    Orders::COMMANDS,
                    profile.modelled.binary_search(&tick).is_ok(),
                );
                orders.set(Orders::SAMPLE, profile.samples);
            }
        }

        let mut bytes = Vec::from(self.ticks.to_be_bytes());
        bytes.extend((self.payload.len() as u32).to_be_bytes());
        for (tick, orders) in (0..).zip(orders) {
            let pad = self.replay.as_ref().map(|replay| replay.pad(tick));
            bytes.extend(pad.unwrap_or_default().to_bytes());
            bytes.extend(orders.bits().to_be_bytes());
        }
        bytes.extend(&self.payload);
        Ok(bytes)
    }

    fn usual_orders(&self) -> Orders {
        let mut orders = Orders::empty();
        orders.set(Orders::REPLAY, self.replay.is_some());
        orders.set(Orders::DRAW, !self.draw_only_pictures);
        orders.set(Orders::UNPLUG, self.unplugged);
        orders.set(Orders::FILM, self.film);
        orders.set(Orders::TIME | Orders::LIST, self.timed);
        orders.set(Orders::FREEZE, self.profile.is_some() && !self.alone);
        orders.set(Orders::LISTEN, self.listen);
        orders.set(Orders::ALONE, self.alone);
        orders
    }
}
