//! `saves.ids`: the number of everything that a save has ever been able to name. Lines are only added.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};

pub const HEADING: &str = "\
# The numbers by which saves know this game's names. Commit this file, and only ever add to its end.
# The build adds what is new. For what you rename, add a line such as `rename item APPLE PEAR`.
";
const MOST_IDS: usize = u16::MAX as usize;
/// These can grow into an `i32`.
const BYTES: [&str; 3] = ["u8", "i8", "Wrapping<i8>"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Variable,
    /// A variant of an enum that a variable has, as `Story.Morning`.
    Step,
    Item,
    Map,
    /// `map.entry`, if a variable is a `Destination`.
    Entry,
    Partner,
    Language,
}

impl Kind {
    const ALL: [Self; 7] = [
        Self::Variable,
        Self::Step,
        Self::Item,
        Self::Map,
        Self::Entry,
        Self::Partner,
        Self::Language,
    ];

    fn parse(word: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|it| it.to_string() == word);
        let all = Self::ALL.map(|it| it.to_string()).join(", ");
        found.with_context(|| format!("`{word}` is none of {all}"))
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Something that has a name, or a run of an array's items.
#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    pub kind: Kind,
    pub name: String,
    /// A variable's type, or the variant that came before a step.
    pub detail: String,
    /// How many items of a variable.
    pub count: u16,
}

impl Thing {
    pub fn new(kind: Kind, name: impl Into<String>) -> Self {
        Self {
            kind,
            name: name.into(),
            detail: String::new(),
            count: 1,
        }
    }

    fn key(&self) -> Key {
        (self.kind, self.name.clone())
    }

    /// What it could have been renamed within: an enum, for a step.
    fn family(&self) -> (Kind, &str) {
        let owner = self.name.split('.').next().unwrap_or_default();
        (self.kind, if self.kind == Kind::Step { owner } else { "" })
    }
}

type Key = (Kind, String);

/// The file, with its renames carried out.
#[derive(Default)]
pub struct Ids {
    pub text: String,
    /// Zero until the file has been begun.
    pub game: u32,
    /// An ID is its place here, from 1.
    pub things: Vec<Thing>,
    gone: HashSet<Key>,
}

impl Ids {
    /// An error begins with its line's number.
    pub fn parse(text: &str) -> Result<Self> {
        let mut ids = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            (ids.obey(line)).map_err(|cause| anyhow!("line {number}: {cause:#}"))?;
        }
        ensure!(
            ids.game != 0 || ids.things.is_empty(),
            "its `game` line is missing\nhelp: restore the file from version control"
        );
        ids.text = text.to_owned();
        Ok(ids)
    }

    /// Adds lines until it agrees with what the game `has`, unless that could misread an old save.
    pub fn reconcile(&mut self, title: &str, has: &[Thing]) -> Result<()> {
        let mut known = HashMap::<_, Vec<_>>::new();
        for run in &self.things {
            known.entry(run.key()).or_default().push(run.clone());
        }
        let runs_of = |thing: &Thing| known.get(&thing.key()).into_iter().flatten();
        let present: HashSet<_> = has.iter().map(Thing::key).collect();
        let mut seen = self.gone.clone();
        let is_lost = |it: &&Thing| !present.contains(&it.key()) && seen.insert(it.key());
        let lost = Vec::from_iter(self.things.iter().filter(is_lost).cloned());
        let new = Vec::from_iter(has.iter().filter(|it| !known.contains_key(&it.key())));
        for variable in has.iter().filter(|it| it.kind == Kind::Variable) {
            runs_of(variable).try_for_each(|old| check_type(old, variable))?;
        }
        check_renames(&lost, &new)?;

        if self.game == 0 {
            self.text = HEADING.to_owned();
            // A file that is begun afresh numbers things otherwise, so its saves are another game's.
            let game = crc32fast::hash(format!("{title}{has:?}").as_bytes()).max(1);
            self.add(format!("game {game:08x}"))?;
        }
        for Thing { kind, name, .. } in lost {
            self.add(format!("gone {kind} {name}"))?;
        }
        for thing @ Thing {
            kind,
            name,
            detail,
            count,
        } in has
        {
            if self.gone.contains(&thing.key()) {
                self.add(format!("back {kind} {name}"))?;
            }
            let had = runs_of(thing).map(|it| it.count).sum();
            // A line of no items marks a wider type, so it cannot shrink again, and an earlier build
            // takes the saves for newer.
            let is_widened =
                *kind == Kind::Variable && runs_of(thing).all(|it| it.detail != *detail);
            let line = match (kind, count.saturating_sub(had)) {
                (_, 0) if !is_widened => continue,
                (Kind::Variable, more) => format!("{name} {detail} {more}"),
                (Kind::Step, _) if !detail.is_empty() => format!("{name} after {detail}"),
                _ => name.clone(),
            };
            self.add(format!("{} {kind} {line}", self.things.len() + 1))?;
        }
        Ok(())
    }

    fn has(&self, kind: Kind, name: &str) -> bool {
        (self.things.iter()).any(|it| it.kind == kind && it.name == name)
    }

    fn add(&mut self, line: String) -> Result<()> {
        self.obey(&line)?;
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        Ok(writeln!(self.text, "{line}")?)
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let words = line
            .split('#')
            .next()
            .unwrap_or_default()
            .split_whitespace();
        match *Vec::from_iter(words) {
            [] => {}
            ["game", number] if self.game == 0 => self.game = u32::from_str_radix(number, 16)?,
            ["gone", kind, name] => drop(self.gone.insert(self.known(kind, name)?)),
            ["back", kind, name] => drop(self.gone.remove(&self.known(kind, name)?)),
            ["rename", "enum", old, new] => self.rename_enum(old, new)?,
            ["rename", kind, old, new] => self.rename(self.known(kind, old)?, new)?,
            [id, kind, name, ref rest @ ..] if id.parse::<u32>().is_ok() => {
                let next = self.things.len() + 1;
                ensure!(
                    id == next.to_string() && next <= MOST_IDS,
                    "the number here should be {next}\n\
                     help: if a line was deleted, put it back; after a merge, renumber the lines that no save has used"
                );
                let mut thing = Thing::new(Kind::parse(kind)?, name);
                match (thing.kind, rest) {
                    (Kind::Variable, [detail, count]) => {
                        (thing.detail, thing.count) = ((*detail).into(), count.parse()?)
                    }
                    (Kind::Step, ["after", before]) => thing.detail = (*before).into(),
                    (kind, []) if kind != Kind::Variable => {}
                    _ => bail!(
                        "the end of this line has been changed\nhelp: restore it from version control"
                    ),
                }
                self.things.push(thing);
            }
            _ => bail!(
                "this is not a line that the file can have\nhelp: yours are `rename KIND OLD NEW` and `gone KIND NAME`"
            ),
        }
        Ok(())
    }

    fn known(&self, kind: &str, name: &str) -> Result<Key> {
        let thing = Thing::new(Kind::parse(kind)?, name);
        ensure!(
            self.has(thing.kind, name),
            "no {kind} above is called `{name}`\nhelp: spell it as its numbered line does"
        );
        Ok(thing.key())
    }

    fn rename(&mut self, (kind, old): Key, new: &str) -> Result<()> {
        let is_taken = self.has(kind, new);
        ensure!(
            kind != Kind::Variable || !is_taken,
            "`{new}` has a number already, and two variables cannot be joined\nhelp: choose a name that has never been used"
        );
        let variant = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
        let family = Thing::new(kind, &*old);
        for thing in &mut self.things {
            if kind == Kind::Step
                && thing.family() == family.family()
                && thing.detail == variant(&old)
            {
                thing.detail = variant(new);
            }
            if thing.kind == kind && thing.name == old {
                thing.name = new.to_owned();
            }
        }
        if kind == Kind::Map {
            self.rename_owner(Kind::Entry, &old, new);
        }
        self.gone.remove(&(kind, old));
        Ok(())
    }

    fn rename_enum(&mut self, old: &str, new: &str) -> Result<()> {
        ensure!(
            self.rename_owner(Kind::Step, old, new),
            "no enum above is called `{old}`"
        );
        let typed = self
            .things
            .iter_mut()
            .filter(|it| it.kind == Kind::Variable && it.detail == old);
        typed.for_each(|it| it.detail = new.to_owned());
        Ok(())
    }

    /// Changes the start of each name that is `old.something`, and gives whether there was one.
    fn rename_owner(&mut self, kind: Kind, old: &str, new: &str) -> bool {
        let mut found = false;
        for thing in self.things.iter_mut().filter(|it| it.kind == kind) {
            if let Some(own) = thing
                .name
                .strip_prefix(old)
                .filter(|it| it.starts_with('.'))
            {
                let (was_gone, name) = (self.gone.remove(&thing.key()), format!("{new}{own}"));
                (thing.name, found) = (name, true);
                self.gone.extend(was_gone.then(|| thing.key()));
            }
        }
        found
    }
}

fn check_type(old: &Thing, new: &Thing) -> Result<()> {
    let (name, was, is) = (&new.name, &*old.detail, &*new.detail);
    ensure!(
        was == is || BYTES.contains(&was) && is == "i32",
        "saves have `{name}` as a `{was}`, and it is now a `{is}`\n\
         help: if the type has only been renamed, add the line `rename enum {was} {is}`; \
         otherwise give the variable a new name"
    );
    Ok(())
}

/// A name that goes as another comes may be the same thing, which only the maker knows.
fn check_renames(lost: &[Thing], new: &[&Thing]) -> Result<()> {
    let mut advice = String::new();
    for old @ Thing { kind, name, .. } in lost {
        let mut rivals = new.iter().filter(|it| it.family() == old.family());
        if let Some(new) = rivals
            .clone()
            .find(|it| it.detail == old.detail)
            .or(rivals.next())
        {
            write!(
                advice,
                "\n    rename {kind} {name} {}\n  or\n    gone {kind} {name}\n",
                new.name
            )?;
        }
    }
    ensure!(
        advice.is_empty(),
        "a name that saves know has gone while another has come\n\
         help: for each, add one line to the end of the file, with the right new name:\n{advice}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variable(name: &str, detail: &str, count: u16) -> Thing {
        let detail = detail.into();
        Thing {
            detail,
            count,
            ..Thing::new(Kind::Variable, name)
        }
    }

    fn item(name: &str) -> Thing {
        Thing::new(Kind::Item, name)
    }

    /// What a build adds to `text`, or why it refuses.
    fn added(text: &str, has: &[Thing]) -> String {
        let built =
            Ids::parse(text).and_then(|mut ids| ids.reconcile("Tale", has).map(|()| ids.text));
        built.map_or_else(
            |error| error.to_string(),
            |new| new[text.len()..].trim().to_owned(),
        )
    }

    const OLD: &str = "game 1f\r\n1 variable game.LIT bool 2 # lamps\r\n\r\n2 item APPLE\r\n3 variable game.N u8 1";

    #[test]
    fn a_build_only_adds_lines() {
        let [lit, n] = [variable("game.LIT", "bool", 2), variable("game.N", "u8", 1)];
        assert_eq!(added(OLD, &[n.clone(), item("APPLE"), lit.clone()]), "");
        let grown = [
            variable("game.LIT", "bool", 5),
            variable("game.N", "i32", 1),
            item("FIG"),
            item("APPLE"),
        ];
        let lines = "4 variable game.LIT bool 3\n5 variable game.N i32 0\n6 item FIG";
        assert_eq!(added(OLD, &grown), lines);
        let widened = format!("{OLD}\n{lines}\n");
        assert_eq!(added(&widened, &grown), "");
        let narrowed = added(&widened, &[lit.clone(), n.clone()]);
        assert!(narrowed.starts_with("saves have `game.N` as a `i32`"));
        assert_eq!(added(OLD, &[lit.clone(), n.clone()]), "gone item APPLE");
        let without = format!("{OLD}\ngone item APPLE\n");
        assert_eq!(
            added(&without, &[lit.clone(), n.clone(), item("FIG")]),
            "4 item FIG"
        );
        assert_eq!(added(&without, &[lit, n, item("APPLE")]), "back item APPLE");
    }

    #[test]
    fn a_rename_must_be_said() {
        let has = [
            variable("game.LIT", "bool", 2),
            variable("game.N", "u8", 1),
            item("PEAR"),
        ];
        assert!(added(OLD, &has).ends_with("rename item APPLE PEAR\n  or\n    gone item APPLE\n"));
        assert_eq!(added(&format!("{OLD}\nrename item APPLE PEAR"), &has), "");
        let old = "game 2\n1 step Tale.Dawn\n2 step Tale.Noon after Dawn\n3 variable game.AT Tale 1\n\
            rename enum Tale Story\nrename step Story.Dawn Story.Morning";
        let things = Ids::parse(old).unwrap().things;
        let names = Vec::from_iter(things.iter().map(|it| (&*it.name, &*it.detail)));
        assert_eq!(
            names,
            [
                ("Story.Morning", ""),
                ("Story.Noon", "Morning"),
                ("game.AT", "Story")
            ]
        );
    }

    #[test]
    fn what_would_misread_a_save_is_refused() {
        let has = [variable("game.LIT", "f32", 2)];
        for (text, cause) in [
            (
                OLD.to_owned(),
                "saves have `game.LIT` as a `bool`, and it is now a `f32`",
            ),
            (
                OLD.replace("2 item APPLE", ""),
                "line 5: the number here should be 2",
            ),
            (
                format!("{OLD}\n3 item FIG"),
                "line 6: the number here should be 4",
            ),
            (format!("{OLD}\n<<<<<<< HEAD"), "line 6: this is not a line"),
            (
                format!("{OLD}\nrename item FIG PEAR"),
                "line 6: no item above is called `FIG`",
            ),
            (
                format!("{OLD}\nrename flag A B"),
                "line 6: `flag` is none of variable, step",
            ),
            (
                format!("{OLD}\nrename variable game.N game.LIT"),
                "line 6: `game.LIT` has a number already",
            ),
            (OLD.replace("game 1f", ""), "its `game` line is missing"),
        ] {
            let error = added(&text, &has);
            assert!(error.starts_with(cause), "{error}");
        }
    }
}
