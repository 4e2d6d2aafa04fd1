//! Carving, on what the compiler really makes of `tests/overlays`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use diorama_cli::console::{self, Image, Profile, Program};
use diorama_cli::emulator::{Launch, Session};
use diorama_cli::{engine_root, overlays};
use object::{Object, ObjectSection, ObjectSymbol};

fn fixture() -> PathBuf {
    engine_root().join("tests/overlays")
}

fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

/// The images that hold `bytes`.
fn holders<'a>(program: &'a Program, bytes: &[u8]) -> Vec<&'a str> {
    let images = [&program.core].into_iter().chain(&program.overlays);
    let holds = |image: &&Image| image.bytes.windows(bytes.len()).any(|run| run == bytes);
    images
        .filter(holds)
        .map(|image| image.name.as_str())
        .collect()
}

/// The sections of the linked program in which the symbols whose path has `part` lie.
fn sections(program: &Program, part: &str) -> Result<Vec<String>> {
    let elf = object::File::parse(program.elf.as_slice())?;
    let mut sections = Vec::new();
    for symbol in elf.symbols() {
        let path = format!("{:#}", rustc_demangle::demangle(symbol.name()?));
        if let Some(index) = symbol.section_index().filter(|_| path.contains(part)) {
            sections.push(elf.section_by_index(index)?.name()?.to_owned());
        }
    }
    sections.sort();
    sections.dedup();
    Ok(sections)
}

/// What the fixture logs when it has `overlay` to load.
fn run(program: &Program, overlay: &Image, profile: Profile) -> Result<Vec<String>> {
    let path = scratch().join(format!("overlays-{profile:?}.z64"));
    console::pack(program, "Overlays", &[])?.write(&path)?;
    let mut launch = Launch::new(&path, path.with_extension("elf"));
    launch.plan.payload = overlay.bytes.clone();
    Ok(Session::start(launch)?.finish()?.log)
}

fn check_carving(profile: Profile) -> Result<()> {
    let program = overlays::link(&console::compile(&fixture().join("Cargo.toml"), profile)?)?;
    for (map, operand) in [("attic", 0x0A77_1C00_u32), ("cellar", 0x0CE1_1A00)] {
        assert_eq!(holders(&program, &operand.to_be_bytes()), [map]);
        assert_eq!(
            holders(&program, format!("only the {map}").as_bytes()),
            [map]
        );
        for item in ["enter", "prime"] {
            let mut found = sections(&program, &format!("::{map}::{item}"))?;
            found.retain(|section| section != ".sources");
            assert_eq!(found, [format!(".overlay.{map}")], "{item}");
        }
    }
    assert_eq!(holders(&program, b"both maps use this"), ["core"]);
    // Names and lines stay in the cartridge. Their text is packed from the low byte of each word.
    let name = b"eerg";
    assert!(program.sources.windows(4).any(|word| word == name));
    assert_eq!(holders(&program, name), [""; 0]);
    assert_eq!(holders(&program, b"greet"), [""; 0]);
    assert_eq!(sections(&program, "__SOURCE")?, [".sources"]);
    assert_eq!(sections(&program, "_tests::say")?, [".text"]);

    let [attic, cellar] = program.overlays.as_slice() else {
        panic!("there should be two overlays");
    };
    assert_eq!(attic.address, cellar.address);
    let expected = [
        "both maps use this 175578112",
        "only the attic says this 11",
    ];
    assert_eq!(run(&program, attic, profile)?, expected);
    let expected = [
        "both maps use this 216078848",
        "only the cellar says this 13",
        "src/cellar.rs:14: script `enter`: division by zero",
    ];
    assert_eq!(run(&program, cellar, profile)?, expected);
    Ok(())
}

#[test]
fn each_map_has_its_own_scripts_and_natives_and_runs_alone() -> Result<()> {
    check_carving(Profile::Release)
}

#[test]
fn a_dev_build_carves_alike() -> Result<()> {
    check_carving(Profile::Dev)
}

/// Checks that the fixture with the feature `mistake` is refused with each of `phrases`.
fn check_refusal(mistake: &str, phrases: &[&str]) -> Result<()> {
    let folder = scratch().join(mistake);
    fs::create_dir_all(&folder)?;
    let quoted = |path: &Path| serde_json::to_string(path);
    let manifest = fs::read_to_string(fixture().join("Cargo.toml"))?
        .replace("\"../..\"", &quoted(engine_root())?)
        .replace(
            "[features]",
            &format!("[features]\ndefault = [\"{mistake}\"]"),
        );
    let source = quoted(&fixture().join("src/main.rs"))?;
    let path = folder.join("Cargo.toml");
    fs::write(
        &path,
        format!("{manifest}[[bin]]\nname = \"game\"\npath = {source}\n"),
    )?;
    fs::copy(engine_root().join("Cargo.lock"), folder.join("Cargo.lock"))?;

    let refusal = overlays::link(&console::compile(&path, Profile::Release)?).err();
    let message = refusal.expect("the build should fail").to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in:\n{message}");
    }
    Ok(())
}

#[test]
fn a_writable_static_is_refused() -> Result<()> {
    let culprit = "the map `cellar` has a writable static, `game::cellar::prime::VISITS` (4 bytes)";
    check_refusal("writable", &[culprit, "used by `<game::cellar::prime>"])
}

#[test]
fn the_core_cannot_name_a_map() -> Result<()> {
    let phrases = [
        "the core reaches into the map `attic`",
        "refers to `game::attic::enter` (",
    ];
    check_refusal("core-names-a-map", &phrases)
}

#[test]
fn one_map_cannot_name_another() -> Result<()> {
    let phrases = [
        "the map `cellar` reaches into the map `attic`",
        "`<game::cellar::prime>",
        "refers to `game::attic::enter` (",
    ];
    check_refusal("map-names-a-map", &phrases)
}

#[test]
fn an_overlay_must_fit() -> Result<()> {
    check_refusal(
        "oversized",
        &[
            "'.overlay.cellar' will not fit in region 'map'",
            "overflowed by",
        ],
    )
}
