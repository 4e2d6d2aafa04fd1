//! A generated game, which visits all of its overlays while A is tapped: a hundredth of the original's size,
//! or all of it with `--full`.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use diorama_cli::console::Profile;
use diorama_cli::emulator::{Launch, Plan, Session};
use diorama_cli::game::{Game, Start};
use diorama_cli::generate::generate;

#[test]
fn every_overlay_runs_alike_on_the_host_and_the_console() -> Result<()> {
    let is_full = std::env::var_os("DIORAMA_FULL").is_some();
    let generated = generate(if is_full { 100 } else { 1 })?;
    let game = Game::open(&generated.folder, &Start::default())?;
    let ticks = generated.replay.ticks();
    let host = game.simulate(ticks, &generated.replay)?;
    assert_eq!(
        BTreeSet::from_iter(&host.log),
        BTreeSet::from_iter(&generated.labels)
    );

    let rom = game.rom_path();
    game.rom(Profile::dev_if(!is_full))?.write(&rom)?;
    let launch = Launch {
        plan: Plan {
            ticks,
            replay: Some(generated.replay),
            draw_only_pictures: true,
            ..Plan::default()
        },
        ..Launch::new(&rom, rom.with_extension("elf"))
    };
    let outcome = Session::start(launch)?.finish()?;
    let console = game.report(&outcome.report.context("no report")?, outcome.log)?;
    assert_eq!(console, host);
    Ok(())
}
