//! The `bench` command, and the limits that its figures must keep.

use anyhow::Result;
use serde_json::Value;

use crate::support::{assert_exit, diorama};

#[test]
#[ignore = "the benchmarks take minutes; run by --full"]
fn the_figures_are_within_their_limits() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let output = diorama(&["bench", "--json=figures.json"])
        .current_dir(&scratch)
        .output()?;
    assert_exit(&output, 0, &["libdragon"]);
    let figures: Value =
        serde_json::from_slice(&std::fs::read(scratch.path().join("figures.json"))?)?;
    // The least are what no working clock could undercut: the DMA of a triangle's 176 bytes at 8 a
    // cycle, the DMA of the first map and of compressed bytes, one picture, and
    // a few cycles or bits for each command of a script and each piece that is drawn.
    let all = [
        ("rsp.grid", 22.0..=91.0),
        ("rsp.backface", 3.0..=18.0),
        ("rsp.offscreen", 3.0..=12.0),
        ("draw.sprites_cpu_percent", 1.0..=15.0),
        ("draw.sprites_rsp_percent", 1.0..=15.0),
        ("draw.effects_cpu_percent", 1.0..=15.0),
        ("draw.effects_rsp_percent", 0.3..=15.0),
        ("draw.hud_cpu_percent", 1.0..=15.0),
        ("draw.hud_rsp_percent", 0.3..=15.0),
        ("draw.message_cpu_percent", 1.0..=15.0),
        ("draw.message_rsp_percent", 0.1..=15.0),
        ("world.full_cpu_percent", 5.0..=35.0),
        ("battle.full_cpu_percent", 3.0..=35.0),
        ("audio.voice_pcm", 1.0..=6.4),
        ("audio.voice_adpcm", 1.0..=10.0),
        ("audio.full_rsp_percent", 2.0..=20.0),
        ("audio.full_cpu_percent", 0.5..=4.2),
        ("boot.ms", 10.0..=250.0),
        ("load.cycles_per_byte", 4.0..=14.0),
        ("load.map_change_ms", 10.0..=100.0),
        ("load.battle_ms", 10.0..=100.0),
        ("evt.mean", 1.0..=11.0),
        ("evt.size", 1.0..=50.0),
    ];
    let scene = std::env::var_os("DIORAMA_SAMPLES").map(|_| ("rsp.scene", 11.0..=118.0));
    for (name, limits) in all.into_iter().chain(scene) {
        let value = figures[name]["value"].as_f64();
        assert!(
            value.is_some_and(|value| limits.contains(&value)),
            "{figures:#}"
        );
    }
    Ok(())
}

#[test]
fn a_scene_that_is_absent_is_said_to_be_unmeasured() -> Result<()> {
    let output = diorama(&["bench", "rsp.scene"])
        .env_remove("DIORAMA_SAMPLES")
        .output()?;
    assert_exit(&output, 0, &["not measured", "DIORAMA_SAMPLES"]);
    Ok(())
}
