//! The frame loop draws once for each vertical blank, and ticks 60 times a second regardless.

use anyhow::Result;
use diorama_cli::console::Profile;
use diorama_cli::emulator::{Launch, Plan, Region, Session};
use diorama_cli::game::{Game, Start};
use diorama_cli::hamlet;

#[test]
fn sixty_ticks_are_sixty_pictures_on_ntsc_and_fifty_on_pal() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let rom = scratch.path().join("game.z64");
    Game::open(&hamlet(), &Start::on("village_green"))?
        .rom(Profile::Release)?
        .write(&rom)?;
    for (region, expected) in [(Region::Ntsc, 60), (Region::Pal, 50)] {
        let pictures = |ticks| -> Result<usize> {
            let plan = Plan {
                ticks,
                ..Plan::default()
            };
            let launch = Launch {
                plan,
                region,
                keep_rdp: true,
                ..Launch::new(&rom, rom.with_extension("elf"))
            };
            Ok(Session::start(launch)?.finish()?.rdp_lists.len())
        };
        // The difference leaves out the boot.
        assert_eq!(pictures(90)? - pictures(30)?, expected);
    }
    Ok(())
}
