//! A whole game's memory: that it is all given back, and what happens when it runs out.

use std::fs;

use anyhow::{Context, Result};
use diorama_cli::console::Profile;
use diorama_cli::emulator::{Launch, Outcome, Plan, Session};
use diorama_cli::game::{Game, Start};
use diorama_cli::input::Replay;

use crate::support::HamletCopy;

/// The village rests, goes to the woods and back 500 times, and rests again. Each visit uses the pool
/// and the partner's region, and some have a battle. From its east entry it overfills the pool.
const VILLAGE: &str = r#"
use super::*;
use crate::game;

evt! {
    pub script main() {
        start_entity(entity::CHEST);
        set_partner_rank(partner::MOTH, 1);
        if entered_by(entry::EAST) {
            play_effect(effect::HEAVY, 0.0, 0.0, 0.0);
            play_effect(effect::HEAVIER, 0.0, 0.0, 0.0);
        }
        thread {
            if game::CHANGES == 0 { wait(1.secs()); }
            if game::CHANGES % 200 == 100 { visit_stage(battle::BRAWL, stage::RING); }
            if game::CHANGES == 1000 { log("done"); return; }
            game::CHANGES += 2;
            set_partner(partner::MOTH);
            go_to_map(to::woods_path::WEST);
        }
    }
}
"#;

const WOODS: &str = "
use super::*;

evt! {
    pub script main() {
        play_effect(effect::SPARK, 0.0, 0.0, 0.0);
        set_partner(partner::NEWT);
        go_to_map(to::village_green::START);
    }
}
";

fn game() -> HamletCopy {
    let copy = HamletCopy::new();
    copy.edit("src/lib.rs", "STORY: Story,", "STORY: Story, CHANGES: i32,");
    copy.write("src/maps/village_green.rs", VILLAGE);
    copy.write("src/maps/woods_path.rs", WOODS);
    let write = |file, main: &str, rest: &str| {
        let text = format!("use super::*; evt! {{ pub script main() {{ {main} }} }} {rest}");
        copy.write(&format!("src/{file}.rs"), &text);
    };
    for file in [
        "entities/chest",
        "effects/spark",
        "partners/moth",
        "partners/newt",
        "stages/ring",
    ] {
        write(file, "wait(999.secs());", "");
    }
    write("actors/imp", r#"log("imp");"#, "");
    write(
        "battles/brawl",
        "let imp = add_actor(actor::IMP); imp.await;",
        "",
    );
    for (file, kib) in [("effects/heavy", 120), ("effects/heavier", 140)] {
        let weigh = format!(
            "#[native] fn weigh(_: &World) {{ static LOAD: [u8; {kib} * 1024] = [1; _]; core::hint::black_box(&LOAD); }}"
        );
        write(file, "weigh(); wait(999.secs());", &weigh);
    }
    copy
}

fn play(game: &Game, rom: &[u8], ticks: u32) -> Result<Outcome> {
    let path = game.rom_path();
    fs::write(&path, rom)?;
    let launch = Launch {
        plan: Plan {
            ticks,
            replay: Some(Replay::default()),
            draw_only_pictures: true,
            ..Plan::default()
        },
        ..Launch::new(&path, path.with_extension("elf"))
    };
    Session::start(launch)?.wait()
}

fn build(copy: &HamletCopy, map: Option<&str>) -> Result<(Game, Vec<u8>)> {
    let game = Game::open(
        &copy.path(""),
        &Start {
            map: map.map(Into::into),
            ..Start::default()
        },
    )?;
    let rom = game.rom(Profile::Dev)?;
    rom.write(game.rom_path())?;
    Ok((game, rom.bytes))
}

#[test]
fn memory_is_given_back_and_its_faults_are_named() -> Result<()> {
    let copy = game();
    let (game, rom) = build(&copy, None)?;
    let [before, after] = [50, 11_000].map(|ticks| play(&game, &rom, ticks));
    let (before, after) = (before?, after?);
    after.check()?;
    let count = |wanted: &str| after.log.iter().filter(|line| *line == wanted).count();
    assert_eq!((count("imp"), count("done")), (5, 1), "{:?}", after.log);
    assert_eq!(
        Some(before.free_memory.context("no figures")?),
        after.free_memory
    );

    let (game, rom) = build(&copy, Some("village_green:east"))?;
    let expected = "the effect `heavier` (144 KiB) does not fit the pool of 256 KiB; let some of its 2 \
                    overlays end first: the effect `heavy` (124 KiB), the entity `chest` (4 KiB)";
    let crash = play(&game, &rom, 50)?.crash.unwrap_or_default();
    assert!(crash.contains(expected), "{crash}");
    copy.fails(
        &["sim", "--frames=50", "--map=village_green:east"],
        &[expected],
    );
    Ok(())
}
