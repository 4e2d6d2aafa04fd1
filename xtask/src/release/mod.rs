//! The `release` command: a folder that is ready to publish.

mod notices;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::console::Profile;
use crate::game::{Game, Start};
use crate::output;

const NOTICES: &str = "LICENSES.txt";
const READMES: [&str; 3] = ["README.md", "README.txt", "README"];

/// The arguments of `release`.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to fill, in which nothing is replaced [default: target/NAME-VERSION in the game's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// A file's name and contents.
type File = (String, Vec<u8>);

/// Runs the command.
pub fn run(folder: &Path, args: &Args) -> Result<()> {
    let game = Game::open(folder, &Start::default())?;
    let name = format!("{}-{}", game.package_name(), game.header.version());
    let out = (args.out.clone()).unwrap_or_else(|| folder.join("target").join(&name));
    let rom_name = format!("{name}.z64");
    // The files of an earlier release may be read-only, and need no writing if they are right.
    let rom_path = out.join(&rom_name);
    output::check((!rom_path.is_file()).then_some(&rom_path))?;

    let files = contents(&game, rom_name)?;
    if args.out.is_some() {
        refuse_to_replace(&out, &files)?;
    }
    for (name, bytes) in &files {
        let path = out.join(name);
        if !holds(&path, bytes) {
            output::write(&path, bytes)?;
        }
        let size = bytes.len().div_ceil(1024);
        writeln!(std::io::stdout(), "{}: {size} KiB", path.display())?;
    }
    Ok(())
}

fn contents(game: &Game, rom_name: String) -> Result<Vec<File>> {
    let rom = game.rom(Profile::Release)?.bytes;
    let checksum = hex::encode(hmac_sha256::Hash::hash(&rom));
    let checksum = format!("{checksum}  {rom_name}\n");
    let checksum_name = format!("{rom_name}.sha256");
    let mut files = vec![
        (rom_name, rom),
        (checksum_name, checksum.into()),
        (NOTICES.into(), notices::of(game)?.into()),
    ];
    if let Some(name) = READMES.iter().find(|it| game.folder().join(it).is_file()) {
        files.push((name.to_string(), read(&game.folder().join(name))?));
    }
    Ok(files)
}

/// Fails if anything else in `folder` has the name of one of `files`.
fn refuse_to_replace(folder: &Path, files: &[File]) -> Result<()> {
    let in_the_way = files.iter().filter_map(|(name, bytes)| {
        let path = folder.join(name);
        (path.symlink_metadata().is_ok() && !holds(&path, bytes)).then_some(name.as_str())
    });
    let in_the_way = Vec::from_iter(in_the_way);
    ensure!(
        in_the_way.is_empty(),
        "the release would replace {} in {}\nhelp: move that away, or give --out another folder",
        in_the_way.join(", "),
        folder.display()
    );
    Ok(())
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|old| old == bytes)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
