//! Stands between cargo and rustc, so that a ROM does not depend on where its source is.
//!
//! Cargo salts each crate's symbols with its folder, and their order then decides the layout.
//! It also has clippy lint the engine, which it would only compile for a game.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const CLIPPY: &str = "clippy-driver";

fn main() -> std::io::Result<ExitCode> {
    let mut arguments = Vec::from_iter(env::args_os().skip(1));
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let engine = env::var_os("DIORAMA_ENGINE").map(PathBuf::from);
    if (arguments.iter()).any(|it| Path::new(it).ends_with("mips-n64.json")) {
        let is_of_engine = engine.as_ref().is_some_and(|it| package.starts_with(it));
        let is_linted = Path::new(&arguments[0]).file_stem() == Some(CLIPPY.as_ref());
        if env::var_os("CLIPPY_ARGS").is_some() && is_of_engine && !is_linted {
            arguments.insert(0, CLIPPY.into());
        }
        let [name, version] =
            ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|it| env::var(it).unwrap_or_default());
        for salt in arguments
            .iter_mut()
            .filter(|it| it.as_encoded_bytes().starts_with(b"metadata="))
        {
            *salt = format!("metadata={name}-{version}").into();
        }
        // An overlay's file is outside its package, so cargo does not trim that path.
        if package
            .parent()
            .is_some_and(|it| it.ends_with("target/diorama/crates"))
        {
            arguments.extend(
                [engine.as_deref(), package.ancestors().nth(4)]
                    .into_iter()
                    .flatten()
                    .map(trimmed),
            );
        }
    }
    let status = Command::new(arguments.remove(0)).args(arguments).status()?;
    Ok(ExitCode::from(status.code().map_or(1, |it| it as u8)))
}

fn trimmed(folder: &Path) -> OsString {
    OsString::from_iter([
        "--remap-path-prefix=".as_ref(),
        folder.as_os_str(),
        "=".as_ref(),
    ])
}
