//! Reads a file of goals, and turns its names into a build's numbers.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use diorama_engine::battle::Traits;
use diorama_formats::dev::Slot;
use diorama_formats::goals::{Crossing, Goal, Goals, Hint, Means, Occasion, Spot, Step, Test};
use diorama_importers::Name;

use crate::game::state::{Glossary, equation};
use crate::game::{Game, assets};
use crate::{input, text};

/// How each kind of line is written.
const FORMS: [&str; 18] = [
    "route MAP MAP...",
    "cross MAP POINT POINT by ability|shine|ride|spring NAME [if NAME = VALUE]",
    "prefer msg::FILE::MOVE [of PARTNER] when TRAIT|Condition::own(N)|hurt",
    "until NAME = VALUE",
    "go MAP",
    "walk PLACE",
    "talk NPC",
    "use PLACE",
    "hit PLACE",
    "save PLACE",
    "fight NPC",
    "push PLACE PLACE",
    "ability PARTNER PLACE",
    "shine PARTNER",
    "wear ITEM",
    "press BUTTON",
    "answer NUMBER",
    "offer ITEM",
];

struct Reader<'a> {
    game: &'a Game,
    glossary: Glossary,
    goals: Goals,
    /// The last that the present goal has gone to.
    map: Option<u16>,
}

pub fn parse(game: &Game, path: &Path, text: &str) -> Result<Goals> {
    let mut reader = Reader {
        game,
        glossary: Glossary::new(game, None),
        goals: Goals::default(),
        map: None,
    };
    for (number, line) in text::lines(text) {
        (reader.read(number, line)).with_context(|| format!("{}:{number}", path.display()))?;
    }
    ensure!(
        !reader.goals.goals.is_empty(),
        "{}: it has no goal\nhelp: add a line such as `until game::DONE = true`, and its steps",
        path.display()
    );
    Ok(reader.goals)
}

impl Reader<'_> {
    fn read(&mut self, number: u32, line: &str) -> Result<()> {
        let mut words = line.split_whitespace();
        let verb = words.next().unwrap_or_default().to_lowercase();
        match (&*verb, &*Vec::from_iter(words)) {
            ("route", maps @ [_, _, ..]) => {
                for pair in maps.windows(2) {
                    let pair = (self.map(pair[0])?, self.map(pair[1])?);
                    self.goals.neighbours.push(pair);
                }
            }
            ("cross", &[map, from, to, "by", means, name, ref test @ ..]) => {
                self.cross(self.map(map)?, [from, to], (means, name), test)?;
            }
            ("prefer", &[name, "when", occasion]) => self.prefer(name, None, occasion)?,
            ("prefer", &[name, "of", partner, "when", occasion]) => {
                self.prefer(name, Some(self.partner(partner)?), occasion)?;
            }
            ("until", test) => {
                self.map = None;
                self.goals.goals.push(Goal {
                    line: number,
                    test: self.test(test)?,
                    steps: Vec::new(),
                });
            }
            (verb, rest) => {
                let step = self.step(verb, rest)?;
                let goal = self.goals.goals.last_mut();
                let goal = goal.context(
                    "this step is of no goal\nhelp: put a line `until NAME = VALUE` above it",
                )?;
                goal.steps.push((number, step));
            }
        }
        Ok(())
    }

    fn step(&mut self, verb: &str, words: &[&str]) -> Result<Step> {
        let spot = |kind, name| {
            let map = self.map.context(
                "this step is on no map\nhelp: put `go MAP` before it, in the same goal",
            )?;
            self.spot(map, kind, name)
        };
        Ok(match (verb, words) {
            ("go", [map]) => Step::Go(*self.map.insert(self.map(map)?)),
            ("walk", [place]) => Step::Walk(spot("point", place)?),
            ("talk", [npc]) => Step::Use(spot("npc", npc)?),
            ("use", [place]) => Step::Use(spot("point", place)?),
            ("hit", [place]) => Step::Hit(spot("point", place)?),
            ("save", [place]) => Step::Save(spot("point", place)?),
            ("fight", [npc]) => Step::Fight(spot("npc", npc)?),
            ("push", [from, to]) => Step::Push(spot("point", from)?, spot("point", to)?),
            ("ability", [partner, place]) => {
                Step::Ability(self.partner(partner)?, spot("point", place)?)
            }
            ("shine", [partner]) => Step::Shine(self.partner(partner)?),
            ("wear", [item]) => Step::Wear(self.value("Item", item)?),
            ("offer", [item]) => Step::Offer(self.value("Item", item)?),
            ("press", [button]) => Step::Press(input::parse_button(button)?.bits()),
            ("answer", [option]) if let Ok(option) = option.parse() => Step::Answer(option),
            _ => match FORMS.iter().find(|it| it.split(' ').next() == Some(verb)) {
                Some(form) => bail!("this is not how `{verb}` is written\nhelp: write `{form}`"),
                None => bail!(
                    "`{verb:.40}` begins no line of a file of goals\nhelp: write one of\n  {}",
                    FORMS.join("\n  ")
                ),
            },
        })
    }

    fn cross(
        &mut self,
        map: u16,
        ends: [&str; 2],
        (means, name): (&str, &str),
        test: &[&str],
    ) -> Result<()> {
        let [from, to] = [
            self.spot(map, "point", ends[0])?,
            self.spot(map, "point", ends[1])?,
        ];
        let means = match &*means.to_lowercase() {
            "ability" => Means::Ability(self.partner(name)?),
            "shine" => Means::Shine(self.partner(name)?),
            "ride" => Means::Ride(self.spot(map, "collider", name)?),
            "spring" => Means::Spring(self.spot(map, "point", name)?),
            _ => bail!(
                "`{means:.40}` is no means of crossing\nhelp: write `{}`",
                FORMS[1]
            ),
        };
        let test = match test {
            [] => None,
            ["if", test @ ..] => Some(self.test(test)?),
            _ => bail!(
                "this line has more than a crossing\nhelp: write `{}`",
                FORMS[1]
            ),
        };
        let ways = if matches!(means, Means::Spring(_)) {
            1
        } else {
            2
        };
        for &ends in &[[from, to], [to, from]][..ways] {
            let test = test.clone();
            self.goals.crossings.push(Crossing {
                map,
                ends,
                means,
                test,
            });
        }
        Ok(())
    }

    fn prefer(&mut self, name: &str, partner: Option<u16>, occasion: &str) -> Result<()> {
        let mut path = name.rsplit("::");
        let found = (path.next().zip(path.next()))
            .and_then(|(name, file)| self.game.assets.text.find(file, name));
        let name = found.with_context(|| format!("the game has no message `{name:.60}`\nhelp: give the one that names the move, as `msg::FILE::NAME`"))?;
        let wanted = bare(occasion).to_ascii_uppercase();
        let own = wanted
            .strip_prefix("OWN(")
            .and_then(|it| it.strip_suffix(')')?.parse().ok());
        let occasion = match (Traits::from_name(&wanted), own) {
            (Some(traits), _) => Occasion::Traits(traits.bits()),
            (_, Some(own @ 0..16)) => Occasion::Condition(own),
            _ if wanted == "HURT" => Occasion::Hurt,
            _ => bail!(
                "`{occasion:.40}` is no occasion for a move\nhelp: choose `hurt`, a condition such as `Condition::own(0)`, or one of {}",
                Vec::from_iter(Traits::all().iter_names().map(|it| it.0)).join(", ")
            ),
        };
        self.goals.hints.push(Hint {
            name,
            partner,
            occasion,
        });
        Ok(())
    }

    fn test(&self, words: &[&str]) -> Result<Test> {
        let line = words.join(" ");
        let (name, value) = equation(&line)?;
        if name.eq_ignore_ascii_case("log") {
            return Ok(Test::Logged(value.to_owned()));
        }
        let (term, least) = self.glossary.setting(name, value)?;
        ensure!(
            least > 0 && !matches!(term.slot, Slot::Place | Slot::Fight | Slot::Partner),
            "`{name} = {value}` is not something that a game reaches and keeps\nhelp: give a flag that is set, a stage of the story, or a count"
        );
        Ok(Test::Reached(term.slot, least))
    }

    fn map(&self, name: &str) -> Result<u16> {
        self.value("Map", name)
    }

    fn partner(&self, name: &str) -> Result<u16> {
        self.value("Partner", name)
    }

    fn value(&self, rust_type: &str, name: &str) -> Result<u16> {
        Ok(self.glossary.values_of(rust_type).parse(name)? as u16)
    }

    /// The spot `KIND::NAME`, or else that of the `usual` kind.
    fn spot(&self, map: u16, usual: &str, text: &str) -> Result<Spot> {
        let assets::Map {
            asset, name: map, ..
        } = &self.game.assets.maps[usize::from(map)];
        let kind = text
            .split_once("::")
            .map_or(usual, |it| it.0)
            .to_lowercase();
        let (names, spot): (&[Name], fn(u16) -> Spot) = match &*kind {
            "point" => (&asset.points, Spot::Point),
            "npc" => (&asset.npcs, Spot::Npc),
            "collider" => (&asset.colliders, Spot::Collider),
            _ => bail!(
                "`{text:.60}` is no place\nhelp: give a point's name, `npc::NAME` or `collider::NAME`"
            ),
        };
        let index = names
            .iter()
            .position(|it| it.constant.eq_ignore_ascii_case(bare(text)));
        index.map(|it| spot(it as u16)).with_context(|| {
            let known = Vec::from_iter(names.iter().map(|it| &*it.constant)).join(", ");
            format!(
                "{} has no {kind} `{:.60}`\nhelp: it has {known}",
                map.module,
                bare(text)
            )
        })
    }
}

/// Without its path.
fn bare(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}
