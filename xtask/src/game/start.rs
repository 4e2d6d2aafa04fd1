//! Where a game starts.

use anyhow::{Context, Result, ensure};
use diorama_engine::{Destination, Entry, Fight, Kind, Map, Screen};

use super::Game;
use super::assets::{self, Assets};
use super::battles;
use super::code::Overlay;
use super::state::Preset;
use diorama_formats::dev::{Prelude, Slot, Snapshot};

/// The arguments that choose where a game starts. The default leaves it to `game.toml`.
#[derive(clap::Args, Clone, Debug, Default, PartialEq, Eq)]
pub struct Start {
    /// Starts on this map, at ENTRY, else at `start`, else at its first entry
    #[arg(long, value_name = "NAME[:ENTRY]")]
    pub map: Option<String>,
    /// Starts straight in this formation, and goes on to the map afterwards
    #[arg(long, value_name = "[AREA:]NAME")]
    pub battle: Option<String>,
    /// Starts with the flags, stats, items and party of presets/NAME.txt
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
}

/// Where a ROM starts.
#[derive(Clone)]
pub(super) struct Outset {
    pub place: Destination,
    pub fight: Option<Fight>,
    pub screen: Option<Screen>,
    pub prelude: Prelude,
    /// The text of its preset, if it has one.
    pub preset: String,
}

impl Start {
    /// At `MAP` or `MAP:ENTRY`.
    pub fn on(map: &str) -> Self {
        Self {
            map: Some(map.to_owned()),
            ..Self::default()
        }
    }

    /// In `FORMATION` or `AREA:FORMATION`.
    pub fn against(formation: &str) -> Self {
        Self {
            battle: Some(formation.to_owned()),
            ..Self::default()
        }
    }

    /// Whether it leaves all to `game.toml`.
    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }

    /// With what `other` says where it says nothing.
    pub fn or(self, other: &Self) -> Self {
        let other = other.clone();
        Self {
            map: self.map.or(other.map),
            battle: self.battle.or(other.battle),
            preset: self.preset.or(other.preset),
        }
    }

    pub(super) fn find(&self, game: &Game, usual: Outset) -> Result<Outset> {
        let preset = self.preset.as_deref().map(|it| Preset::read(game, it));
        let Preset {
            text,
            start,
            settings,
        } = preset.transpose()?.unwrap_or_default();
        let Self { map, battle, .. } = self.clone().or(&start);
        let place = map.map(|it| find(&game.assets, &it).context("--map"));
        let fight = battle.map(|it| battles::find(&game.overlays, &it).context("--battle"));
        Ok(Outset {
            place: place.unwrap_or(Ok(usual.place))?,
            screen: usual.screen.filter(|_| self.is_usual()),
            fight: fight.transpose()?,
            preset: text,
            prelude: Prelude {
                settings,
                ..usual.prelude
            },
        })
    }
}

impl Game {
    /// What its ROM does before the first map.
    pub(crate) fn prelude_mut(&mut self) -> &mut Prelude {
        &mut self.start.prelude
    }

    /// The text of the preset that it starts with, or none.
    pub(crate) fn preset(&self) -> &str {
        &self.start.preset
    }

    /// Has it start where an earlier build had got to, and in the same `battle` if it still has that.
    pub(crate) fn carry_on(&mut self, snapshot: Snapshot, battle: Option<&str>) {
        self.start.fight = battle.and_then(|it| battles::find(&self.overlays, it).ok());
        self.start.screen = None;
        self.start.prelude.settings.clear();
        self.start.prelude.snapshot = Some(snapshot);
    }

    /// The value for [`Slot::Place`] or [`Slot::Fight`], of what `--map` or `--battle` would take.
    pub(crate) fn find_start(&self, slot: Slot, wanted: &str) -> Result<i32> {
        Ok(match slot {
            Slot::Fight => battles::find(&self.overlays, wanted)?.0.cast_signed(),
            _ => zerocopy::transmute!(find(&self.assets, wanted)?),
        })
    }

    /// The overlays of which no two share an address: the pool's, and the map or battle that it starts in.
    pub(crate) fn first_overlays(&self) -> impl Iterator<Item = usize> {
        let first = match self.start.fight {
            Some(fight) => [fight.area().0, fight.stage().0],
            None => [self.start.place.map().0; 2],
        };
        let partner = self
            .start
            .prelude
            .settings
            .iter()
            .find(|it| it.0 == Slot::Partner);
        (0..self.overlays.len()).filter(move |&it| {
            self.overlays[it].kind.is_pooled()
                || first.contains(&(it as u16))
                || partner.is_some_and(|own| own.1 as usize == it && it != 0)
        })
    }
}

/// The screen that is called `wanted`.
pub(super) fn find_screen(overlays: &[Overlay], wanted: &str) -> Result<Screen> {
    let first = overlays.partition_point(|it| it.kind < Kind::Screen);
    let names = overlays[first..].iter().map(|it| &it.name);
    let index = assets::find("screen in src/screens or of the engine", names, wanted)?;
    Ok(Screen(first as u16 + index))
}

/// The destination that `MAP` or `MAP:ENTRY` stands for.
pub(super) fn find(assets: &Assets, wanted: &str) -> Result<Destination> {
    let (map, entry) = wanted
        .split_once(':')
        .map_or((wanted, None), |(map, entry)| (map, Some(entry)));
    let index = assets::find(
        "map in assets/maps",
        assets.maps.iter().map(|map| &map.name),
        map,
    )?;
    on_map(assets, index, entry)
}

/// That `entry` of the map that has this `index`, or else its usual one.
pub(super) fn on_map(assets: &Assets, index: u16, entry: Option<&str>) -> Result<Destination> {
    let map = &assets.maps[usize::from(index)];
    let (entries, map) = (&map.asset.entries, &map.name.text);
    ensure!(
        !entries.is_empty(),
        "the map {map:?} has no entry for the player\nhelp: add one to its glTF file, as docs/maps.md shows"
    );
    let find_entry = |name| assets::find(&format!("entry of {map}"), entries, name);
    let entry = entry.map_or_else(|| Ok(find_entry("start").unwrap_or(0)), find_entry)?;
    Ok(Destination::new(Map(index), Entry(entry)))
}
