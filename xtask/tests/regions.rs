//! The hamlet is the same game on every console.

use anyhow::Result;
use diorama_cli::console::Profile;
use diorama_cli::emulator::{Launch, Plan, Region, Session};
use diorama_cli::game::{Compiled, Start};
use diorama_cli::hamlet;
use diorama_cli::input::Replay;

use crate::support::assert_golden;

#[test]
fn a_replay_takes_as_long_on_pal_as_on_ntsc_and_ends_in_the_same_state() -> Result<()> {
    const TICKS: u32 = 240;

    let (compiled, start) = (
        Compiled::new(&hamlet(), Profile::Release)?,
        Start::on("woods_path"),
    );
    let scratch = tempfile::tempdir()?;
    let rom = scratch.path().join("game.z64");
    compiled.rom(&start)?.write(&rom)?;
    let replay = Replay::parse("west", "0 x=-80\n200 A x=-80")?;
    let expected = compiled.simulate(&start, TICKS, &replay)?;
    assert_eq!(
        (&*expected.mode, &*expected.map),
        ("WORLD", "village_green")
    );

    let seconds = |region| -> Result<f64> {
        let plan = Plan {
            ticks: TICKS,
            replay: Some(replay.clone()),
            // Either keeps the game to its clock. Drawing takes the emulator five times as long.
            listen: true,
            draw_only_pictures: std::env::var_os("DIORAMA_FULL").is_none(),
            // That nothing is plugged in is shown, and is no part of the state.
            unplugged: true,
            pictures: vec![TICKS - 1],
            ..Plan::default()
        };
        let launch = Launch {
            plan,
            region,
            has_expansion_pak: region == Region::Pal,
            ..Launch::new(&rom, rom.with_extension("elf"))
        };
        let outcome = Session::start(launch)?.finish()?;
        assert_golden("no-pad", &outcome.pictures[0]);
        let report = compiled
            .game
            .report(&outcome.report.unwrap(), outcome.log)?;
        assert_eq!(report.state_hash, expected.state_hash, "{region:?}");
        Ok(outcome.seconds)
    };
    let (ntsc, pal) = (seconds(Region::Ntsc)?, seconds(Region::Pal)?);
    println!("NTSC {ntsc:.4} s, PAL {pal:.4} s");
    assert!((pal / ntsc - 1.0).abs() < 0.01, "{ntsc} s and {pal} s");
    // The two loads may add a little.
    assert!((3.95..4.3).contains(&ntsc), "{ntsc} s");
    Ok(())
}
