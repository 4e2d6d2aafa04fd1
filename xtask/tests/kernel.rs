//! Runs `tests/console`, the kernel's tests, in emulated consoles.

use std::path::PathBuf;
use std::sync::LazyLock;

use diorama_cli::console::{self, Profile, Program};
use diorama_cli::emulator::{Cen64, Launch, Outcome, Region, Session};
use diorama_cli::engine_root;
use tempfile::TempDir;

pub static OBJECT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let manifest = engine_root().join("tests/console/Cargo.toml");
    console::compile(&manifest, Profile::Release).unwrap()
});

pub static PROGRAM: LazyLock<Program> = LazyLock::new(|| console::link(&OBJECT).unwrap());

/// The test program, packed to run one scenario.
struct Cartridge {
    rom: PathBuf,
    elf: PathBuf,
    _folder: TempDir,
}

impl Cartridge {
    /// The payload is laid out as `tests/console/src/payload.rs` reads it.
    fn new(scenario: &str) -> Self {
        const PART: usize = 256;

        let mut payload = format!("{scenario:PART$}").into_bytes();
        payload.extend((0..251).cycle().take(100_000));

        let folder = tempfile::tempdir().unwrap();
        let rom = folder.path().join("tests.z64");
        let packed = console::pack(&PROGRAM, &console::Header::default(), &payload).unwrap();
        packed.write(&rom).unwrap();
        Self {
            elf: rom.with_extension("elf"),
            rom,
            _folder: folder,
        }
    }
}

pub fn run(scenario: &str, region: Region) -> Outcome {
    let cartridge = Cartridge::new(scenario);
    let launch = Launch {
        region,
        // So that one run shows that it changes nothing.
        has_expansion_pak: region == Region::Pal,
        ..Launch::new(&cartridge.rom, &cartridge.elf)
    };
    Session::start(launch).unwrap().wait().unwrap()
}

#[track_caller]
fn assert_logged(log: &[String], text: &str) {
    let count = log.iter().filter(|line| line.contains(text)).count();
    assert_eq!(count, 1, "lines with {text:?} in:\n{}", log.join("\n"));
}

#[track_caller]
fn passing(scenario: &str, region: Region) -> Vec<String> {
    let outcome = run(scenario, region);
    println!("{}", outcome.log.join("\n"));
    outcome.check().unwrap();
    assert_logged(&outcome.log, "all passed");
    outcome.log
}

#[test]
fn devices_work_on_ntsc() {
    let log = passing("devices", Region::Ntsc);
    assert_logged(&log, "diorama: ready");
    assert_logged(&log, "4 MiB");
    assert_logged(&log, "Ntsc: 60 pictures in 60 ticks");
    assert_logged(&log, "defmt -64 text 0.5");
    assert_logged(&log, &format!("{:?}", [7; 300]));
    assert!(!log.concat().contains("below the level of the log"));
}

#[test]
fn devices_work_on_pal_with_an_expansion_pak() {
    let log = passing("devices", Region::Pal);
    assert_logged(&log, "8 MiB");
    assert_logged(&log, "Pal: 50 pictures in 60 ticks");
}

#[test]
fn the_motor_runs_and_the_reset_buttons_handler_stops_every_device() {
    passing("reset", Region::Ntsc);
}

#[test]
fn a_log_from_a_flashcart_is_decoded() {
    let cartridge = Cartridge::new("devices");
    // The number of the program's message is among the first.
    let frames =
        (0..10).map(|number| format!("~{number:02x}00c0ffffff020000006869cdcccc3d\r\n\0\0"));
    let file = cartridge.rom.with_extension("log");
    std::fs::write(&file, String::from_iter(frames) + "the end").unwrap();
    let absent = PathBuf::from("absent.log");
    let decode = |log| {
        crate::support::diorama(&["log"])
            .args([&cartridge.elf, log])
            .output()
            .unwrap()
    };
    crate::support::assert_exit(&decode(&file), 0, &["\ndefmt -64 hi 0.1\n", "\nthe end\n"]);
    crate::support::assert_exit(
        &decode(&absent),
        1,
        &["cannot read the log from absent.log"],
    );
}

#[test]
fn devices_work_in_cen64() {
    let cartridge = Cartridge::new("devices");
    let mut cen64 = Cen64::start(&cartridge.rom, &cartridge.elf).unwrap();
    let log = cen64.wait_for_line("all passed").unwrap();
    assert_logged(log, "pads: [true, false, false, false]");
    let is_green = |pixel: &image::Rgb<u8>| matches!(pixel.0, [0..16, 240..=255, 0..16]);
    cen64
        .wait_for_picture(|picture| picture.pixels().filter(|p| is_green(p)).count() > 50_000)
        .unwrap();
}

#[test]
fn trapping_float_operations_complete() {
    passing("float", Region::Ntsc);
}

#[test]
fn what_a_cartridge_cannot_hold_is_refused() {
    let refusal = console::pack(&PROGRAM, &console::Header::default(), &vec![0; 64 << 20]).err();
    assert!(refusal.unwrap().to_string().contains("a cartridge holds"));
}
