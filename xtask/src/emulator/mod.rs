//! Runs ROMs in emulators: ares for players, tests and cycle counts, and cen64 as a second opinion.
//!
//! ```no_run
//! # use diorama_cli::emulator::{Launch, Plan, Session};
//! let plan = Plan { ticks: 60, pictures: vec![59], ..Plan::default() };
//! let outcome = Session::start(Launch { plan, ..Launch::new("game.z64", "game.elf") })?.finish()?;
//! outcome.pictures[0].save("one-second.png")?;
//! # anyhow::Ok(())
//! ```

mod ares;
mod cen64;
mod debian;
mod display;
mod gdb;
mod live;
mod log;
mod outcome;
mod plan;
mod probe;
mod recording;
mod session;
mod stream;
pub(crate) mod tools;

pub use ares::{KEYS, Region, has_display};
pub use cen64::Cen64;
pub use live::{Live, Setting};
pub(crate) use log::Decoder;
pub use outcome::Outcome;
pub use plan::{Plan, Profiling};
pub(crate) use probe::probe_renderer;
pub use recording::Recording;
pub use session::{Launch, Session};
pub(crate) use tools::cache_path;
pub use tools::{ARES, CEN64, GDB, Tool, XDOTOOL, XVFB};
