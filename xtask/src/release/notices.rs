//! The licence notices of all that is in a ROM, as one text that names no path of this machine.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::console::packages::{self, Package};
use crate::console::{boot_code, toolchain};
use crate::engine_root;
use crate::game::Game;

/// How the names of licence files, and of folders of them, begin.
const PREFIXES: [&str; 7] = [
    "attribution",
    "copying",
    "copyright",
    "licence",
    "license",
    "notice",
    "unlicense",
];

const BOOT_CODE: &str = "\
The IPL3 of libdragon, https://github.com/DragonMinded/libdragon, which its
authors have put in the public domain. It comes from the nust64 crate, whose
licence follows.
";
const FONT_DATA: &str = "\
Its glyphs are in the public domain. They are Daniel Hepper's font8x8, after
Marcel Sondaar and IBM's VGA fonts.
";
const RUST_AUTHORS: &str = "The Rust Project Developers (see https://thanks.rust-lang.org)";

/// One thing in the ROM.
struct Notice {
    title: String,
    /// Whole lines.
    summary: String,
    /// By the names of their files.
    texts: BTreeMap<String, String>,
}

/// Those of a game that has been built. Notes go to standard error.
pub fn of(game: &Game) -> Result<String> {
    let mut linked = packages::linked(&game.console_launcher()?)?;
    linked.retain(|it| !game.is_generated(it.folder()));
    let mut take = |folder: &Path| -> Result<Package> {
        let folder = folder.canonicalize()?;
        let is_there = |it: &Package| it.folder().canonicalize().is_ok_and(|it| it == folder);
        let index = linked.iter().position(is_there);
        let index = index.with_context(|| format!("{} is not linked", folder.display()))?;
        Ok(linked.remove(index))
    };
    let title = format!("{} {}", game.header.title, game.header.version());
    let own = Notice::of_package(title, &take(game.folder())?)?;
    let engine = take(engine_root())?;
    let engine = Notice::of_package(format!("Diorama {}", engine.version), &engine)?;
    linked
        .retain(|it| !(it.name.starts_with("diorama-") && it.folder().starts_with(engine_root())));

    let mut notices = vec![own, engine, Notice::of_boot_code()?];
    notices.extend(Notice::of_rust()?);
    for package in &linked {
        let title = format!("{} {}", package.name, package.version);
        let mut notice = Notice::of_package(title, package)?;
        if package.name == "font8x8" {
            notice.summary += FONT_DATA;
        }
        notices.push(notice);
    }
    Ok(join(&notices))
}

impl Notice {
    fn of_package(title: String, package: &Package) -> Result<Self> {
        let texts = licence_texts(package)?;
        if texts.is_empty() {
            let given = package.license.as_ref().map_or_else(
                || "and names no licence in its Cargo.toml".to_owned(),
                |license| format!("so its notice says only `{license}`"),
            );
            eprintln!("note: {title} has no licence file, {given}");
        }
        let authors = Some(package.authors.join(", ")).filter(|it| !it.is_empty());
        let facts = [
            ("Licence", &package.license),
            ("Authors", &authors),
            ("Source", &package.repository),
        ];
        let summary = (facts.iter())
            .filter_map(|(label, fact)| Some(format!("{label}: {}\n", fact.as_ref()?)))
            .collect();
        Ok(Self {
            title,
            summary,
            texts,
        })
    }

    fn of_boot_code() -> Result<Self> {
        Ok(Self {
            title: "The boot code".into(),
            summary: BOOT_CODE.into(),
            texts: licence_texts(&boot_code::package()?)?,
        })
    }

    /// Cargo lists none of the standard library, whose texts come with the toolchain.
    fn of_rust() -> Result<[Self; 2]> {
        let sysroot = toolchain::sysroot()?;
        let mut texts = read_texts(
            &sysroot.join("share/doc/rust/licenses"),
            ["Apache-2.0.txt", "MIT.txt", "Unicode-3.0.txt"],
        )?;
        if let Some(template) = texts.get_mut("MIT.txt") {
            *template = template.replace("<year> <copyright holders>", RUST_AUTHORS);
        }
        let core = Self {
            title: "Rust's core and alloc".into(),
            summary: format!(
                "Licence: MIT OR Apache-2.0, and Unicode-3.0 for the tables of characters\n\
                 Copyright: {RUST_AUTHORS}\n"
            ),
            texts,
        };
        let builtins = Self {
            title: "Rust's compiler-builtins".into(),
            summary: "Licence: MIT AND Apache-2.0 WITH LLVM-exception\n".into(),
            texts: read_texts(
                &sysroot.join(toolchain::LIBRARY).join("compiler-builtins"),
                ["LICENSE.txt", "libm/LICENSE.txt"],
            )?,
        };
        Ok([core, builtins])
    }
}

fn licence_texts(package: &Package) -> Result<BTreeMap<String, String>> {
    let folder = package.folder();
    let mut names = licence_files(folder)?;
    names.extend(package.license_file.iter().map(|it| portable(it)));
    // A crate from git may have only those of its repository, whose top cargo marks.
    match folder.ancestors().find(|it| it.join(".cargo-ok").exists()) {
        Some(top) if names.is_empty() => read_texts(top, licence_files(top)?),
        _ => read_texts(folder, names),
    }
}

fn licence_files(folder: &Path) -> Result<Vec<String>> {
    let is_licence = |path: &Path| {
        let name = path.strip_prefix(folder).map(portable).unwrap_or_default();
        let name = name.to_lowercase();
        PREFIXES.iter().any(|it| name.starts_with(it)) && !name.ends_with('~')
    };
    let entries = WalkDir::new(folder).min_depth(1).into_iter();
    let mut names = Vec::new();
    for entry in entries.filter_entry(|it| is_licence(it.path())) {
        let path = entry?.into_path();
        if !path.is_dir() {
            names.push(portable(path.strip_prefix(folder)?));
        }
    }
    Ok(names)
}

fn portable(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn read_texts(
    folder: &Path,
    names: impl IntoIterator<Item = impl Into<String>>,
) -> Result<BTreeMap<String, String>> {
    let read = |name: String| {
        let bytes = super::read(&folder.join(&name))?;
        let text = String::from_utf8(bytes).unwrap_or_else(|other| {
            // This follows the mark at the start of UTF-16.
            (encoding_rs::WINDOWS_1252.decode(other.as_bytes()).0).into_owned()
        });
        Ok((name, text.replace("\r\n", "\n")))
    };
    names.into_iter().map(Into::into).map(read).collect()
}

/// A list of contents, and then each notice. A text that several share is given once.
fn join(notices: &[Notice]) -> String {
    let mut all = String::from("This ROM holds the following, whose notices are below.\n\n");
    all.extend(notices.iter().map(|it| format!("  {}\n", it.title)));
    let rule = "=".repeat(79);
    let mut given = HashMap::new();
    for notice in notices {
        all += &format!("\n{rule}\n{}\n{rule}\n{}", notice.title, notice.summary);
        for (name, text) in &notice.texts {
            all += &format!("\n--- {name} ---\n\n");
            let words = Vec::from_iter(text.split_whitespace());
            if let Some((name, title)) = given.get(&words) {
                all += &format!("The same text as {name} of {title}, above.\n");
            } else {
                all += &format!("{}\n", text.trim_end());
                given.insert(words, (name, &notice.title));
            }
        }
    }
    all
}
