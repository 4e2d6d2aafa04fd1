//! The runner notices each way in which a run can go wrong.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use diorama_cli::console::{self, Profile};
use diorama_cli::emulator::{Launch, Outcome, Session};

static ROM: LazyLock<PathBuf> = LazyLock::new(|| {
    let manifest = diorama_cli::engine_root().join("tests/misdeeds/Cargo.toml");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("misdeeds.z64");
    let rom = console::build(&manifest, Profile::Release, &[]).unwrap();
    rom.write(&path).unwrap();
    path
});

fn start(request: &[u8]) -> Result<Session> {
    let mut launch = Launch::new(&*ROM, ROM.with_extension("elf"));
    launch.plan.payload = request.to_vec();
    Session::start(launch)
}

#[track_caller]
fn assert_fails(outcome: Result<Outcome>, phrases: &[&str]) {
    let message = format!("{:#}", outcome.expect_err("the run should fail"));
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in:\n{message}");
    }
}

#[test]
fn every_byte_comes_back_and_the_log_is_decoded() -> Result<()> {
    let bytes: Vec<u8> = (0..=255).cycle().take(70_001).collect();
    let outcome = start(&bytes)?.finish()?;
    assert_eq!(outcome.log, ["asked for 70001 bytes"]);
    assert!(outcome.data == [bytes]);
    Ok(())
}

#[test]
fn a_crash_fails_and_names_its_function() -> Result<()> {
    assert_fails(start(b"trap")?.finish(), &["crashed", "read_nowhere"]);
    Ok(())
}

#[test]
fn a_warning_of_ares_fails() -> Result<()> {
    assert_fails(
        start(b"stale")?.finish(),
        &["ares warns", "missing cache writeback", "last written at"],
    );
    Ok(())
}

#[test]
fn a_finding_of_the_validator_fails() -> Result<()> {
    assert_fails(
        start(b"unsynced")?.finish(),
        &["RDP's commands", "full sync"],
    );
    Ok(())
}

#[test]
fn a_hang_fails_with_the_end_of_the_log() -> Result<()> {
    let mut session = start(b"hang")?;
    session.wait_for_line("asked for")?;
    session.patience = Duration::from_millis(200);
    assert_fails(session.finish(), &["hangs", "asked for 4 bytes"]);
    Ok(())
}
