//! Input files: what the pad holds, tick by tick.
//!
//! The line `120 A x=80 y=0` holds A and that stick position from tick 120 until the next line.
//! Lines such as `map = woods` say where it starts, and `expect coins = 3` how it ends.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use diorama_engine::{Buttons, Pad};
use diorama_formats::dev::PAD_PREFIX;

use crate::game::Start;
use crate::game::state::equation;
use crate::text;

/// A recording of one pad. The default is a pad that nobody touches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replay {
    /// In rising order of tick.
    changes: Vec<(u32, Pad)>,
    save: Option<PathBuf>,
    /// Where it starts, unless the command line says otherwise.
    pub start: Start,
    /// What should hold after its last tick, each with its file and line.
    pub(crate) expectations: Vec<(String, String)>,
    /// Whether `sim` has no save chip at all. ares always has one.
    pub lacks_chip: bool,
}

impl Replay {
    /// Reads an input file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(
            &path.display().to_string(),
            &text::read(path, "input file")?,
        )
    }

    /// Reads the text of an input file, which errors call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut replay = Self::default();
        for (number, line) in text::lines(text) {
            let place = || format!("{name}:{number}");
            replay.add_line(line, place).with_context(place)?;
        }
        Ok(replay)
    }

    /// The one that a console has logged, as it played from `start`.
    pub(crate) fn recorded(start: Start, log: &[String]) -> Self {
        let change = |line: &String| {
            let (tick, bits) = line.strip_prefix(PAD_PREFIX)?.split_once(' ')?;
            Some((
                tick.parse().ok()?,
                Pad::from_bytes(bits.parse::<u32>().ok()?.to_be_bytes()),
            ))
        };
        let mut changes = Vec::from_iter(log.iter().filter_map(change));
        // After the console's reset button, the ticks start again.
        changes.truncate(
            changes
                .chunk_by(|a, b| a.0 < b.0)
                .next()
                .map_or(0, <[_]>::len),
        );
        let last = changes.pop();
        changes.dedup_by_key(|it| it.1);
        changes.extend(last);
        Self {
            changes,
            start,
            ..Self::default()
        }
    }

    /// How many ticks it lasts: up to that of its last line.
    pub fn ticks(&self) -> u32 {
        self.changes.last().map_or(0, |it| it.0.saturating_add(1))
    }

    /// The same, for a console whose save chip is kept in `file`. Without one the chip starts blank.
    pub fn saving_to(self, file: Option<PathBuf>) -> Result<Self> {
        crate::chip::read(file.as_deref())?;
        crate::output::check(&file)?;
        Ok(Self { save: file, ..self })
    }

    /// That file.
    pub fn save(&self) -> Option<&Path> {
        self.save.as_deref()
    }

    /// What the pad holds in a tick.
    pub fn pad(&self, tick: u32) -> Pad {
        let begun = self.changes.partition_point(|&(from, _)| from <= tick);
        self.changes[..begun]
            .last()
            .map_or_else(Pad::default, |&(_, pad)| pad)
    }

    fn add_line(&mut self, orders: &str, place: impl Fn() -> String) -> Result<()> {
        let mut words = orders.split_whitespace();
        let Some(first) = words.next() else {
            return Ok(());
        };
        ensure!(
            !orders.contains(|letter: char| letter.is_control() && !letter.is_whitespace()),
            "this line is not plain text\nhelp: give a text file with lines such as `120 A x=80 y=0`"
        );
        let start = match &*first.split('=').next().unwrap_or(first).to_lowercase() {
            "map" => Some(&mut self.start.map),
            "battle" => Some(&mut self.start.battle),
            "preset" => Some(&mut self.start.preset),
            "expect" => {
                let wanted = orders[first.len()..].trim();
                equation(wanted)?;
                self.expectations.push((place(), wanted.to_owned()));
                return Ok(());
            }
            _ => None,
        };
        if let Some(start) = start {
            let (name, value) = equation(orders)?;
            ensure!(
                start.replace(value.to_owned()).is_none(),
                "an earlier line sets `{name}` too\nhelp: remove one of them"
            );
            return Ok(());
        }
        let Ok(tick) = first.parse() else {
            bail!(
                "{first:.40} is not a tick\nhelp: start each line with a whole number, as in `120 A x=80 y=0`, or with # for a comment"
            );
        };
        if let Some(&(previous, _)) = self.changes.last() {
            ensure!(
                tick > previous,
                "tick {tick} does not come after tick {previous}\nhelp: write one line a tick, in rising order"
            );
        }
        self.changes.push((tick, parse_pad(words)?));
        Ok(())
    }
}

/// As an input file, without what it expects.
impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Start {
            map,
            battle,
            preset,
        } = &self.start;
        for (name, value) in [("map", map), ("battle", battle), ("preset", preset)] {
            value
                .iter()
                .try_for_each(|it| writeln!(f, "{name} = {it}"))?;
        }
        for (tick, Pad { buttons, x, y }) in &self.changes {
            write!(f, "{tick}")?;
            buttons
                .iter_names()
                .try_for_each(|(name, _)| write!(f, " {name}"))?;
            for (axis, value) in [('x', x), ('y', y)].into_iter().filter(|it| *it.1 != 0) {
                write!(f, " {axis}={value}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

fn parse_pad<'a>(words: impl Iterator<Item = &'a str>) -> Result<Pad> {
    let (mut buttons, mut x, mut y) = (Buttons::empty(), None, None);
    for word in words {
        let (axis, value) = match word.split_once('=') {
            Some(("x" | "X", value)) => (&mut x, value),
            Some(("y" | "Y", value)) => (&mut y, value),
            _ => {
                buttons |= parse_button(word)?;
                continue;
            }
        };
        let Ok(value) = value.parse() else {
            bail!(
                "{word:.40} is not a stick position\nhelp: give a whole number from -128 to 127; a real stick reaches about 80"
            );
        };
        ensure!(
            axis.replace(value).is_none(),
            "{word:.40} sets an axis that this line has already set\nhelp: give x and y once each"
        );
    }
    Ok(Pad {
        buttons,
        x: x.unwrap_or(0),
        y: y.unwrap_or(0),
    })
}

pub(crate) fn parse_button(word: &str) -> Result<Buttons> {
    Buttons::from_name(&word.to_ascii_uppercase().replace('-', "_")).with_context(|| {
        let names: Vec<_> = Buttons::all().iter_names().map(|(name, _)| name).collect();
        format!(
            "{word:.40} is neither a button nor an axis\nhelp: write x=N, y=N or one of {}",
            names.join(" ")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const WALK: &str = "# There and back\n10 A x=80 y=-5\n\n20 # let go\n30 c-up Z\n";

    #[test]
    fn a_line_holds_until_the_next() {
        let replay = Replay::parse("walk", WALK).unwrap();
        let held = Pad {
            buttons: Buttons::A,
            x: 80,
            y: -5,
        };
        let idle = Pad::default();
        assert_eq!(
            [9, 10, 19, 20].map(|tick| replay.pad(tick)),
            [idle, held, held, idle]
        );
        assert_eq!(replay.pad(u32::MAX).buttons, Buttons::C_UP | Buttons::Z);
    }

    #[test]
    fn files_from_any_editor_read_alike() {
        let windows = format!("\u{feff}{}", WALK.replace('\n', "\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let old_mac = WALK.replace('\n', "\r").replace(' ', "\t");
        for bytes in [windows.into_bytes(), utf16, old_mac.into_bytes()] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(
                Replay::read(file.path()).unwrap(),
                Replay::parse("walk", WALK).unwrap()
            );
        }
    }

    #[test]
    fn mistakes_name_the_line_the_cause_and_the_way_out() {
        for (text, cause) in [
            ("\nA", "walk:2: A is not a tick"),
            ("glTF\u{2}\0", "walk:1: this line is not plain text"),
            ("-1", "walk:1: -1 is not a tick"),
            ("5\r\n5 A", "walk:2: tick 5 does not come after tick 5"),
            ("0 x=128", "walk:1: x=128 is not a stick position"),
            ("0 y=1 y=2", "walk:1: y=2 sets an axis"),
            ("0 jump", "walk:1: jump is neither a button nor an axis"),
        ] {
            let message = format!("{:#}", Replay::parse("walk", text).unwrap_err());
            assert!(message.starts_with(cause), "{message}");
            assert!(message.contains("\nhelp: "), "{message}");
        }
    }
}
