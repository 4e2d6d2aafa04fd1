//! From the world to a saved game, and back.

use alloc::rc::Rc;
use alloc::vec::Vec;

use diorama_formats::save::{Body, Position};
use glam::Vec3;
use zerocopy::transmute;

use super::ledger::{Ledger, id_of, places, value_of};
use crate::evt::{Host, Keeping, Variables};
use crate::exits::Journey;
use crate::hud::StatusBar;
use crate::items::Party;
use crate::message::{BLANK_BYTES, Wording};
use crate::player::Gear;
use crate::{Destination, Item, Kind, Language, Partner, Pocket, Refusal, Stat, World};

/// In the order of [`Body::stats`], which must not change.
pub(super) const STATS: [Stat; 10] = [
    Stat::Hp,
    Stat::MaxHp,
    Stat::Fp,
    Stat::MaxFp,
    Stat::BadgePoints,
    Stat::Level,
    Stat::StarPoints,
    Stat::StarPower,
    Stat::MaxStarPower,
    Stat::Coins,
];
/// The same for [`Body::pockets`].
const POCKETS: [Pocket; 5] = [
    Pocket::Bag,
    Pocket::Keys,
    Pocket::Badges,
    Pocket::Worn,
    Pocket::Storage,
];

/// A saved game than which none is larger, of a game that has so many `partners` and `flags`, and whose
/// other variables are at their largest as `numbers`.
pub fn largest_save(partners: usize, flags: usize, numbers: Vec<i32>) -> Body {
    let id = u16::MAX;
    Body {
        name: "W".repeat(BLANK_BYTES),
        ticks: u32::MAX,
        language: id,
        position: Some(Position {
            map: id,
            feet: Some([0.0; 3]),
        }),
        stats: [i16::MAX; STATS.len()].into(),
        pockets: POCKETS.map(|it| alloc::vec![id; it.size()]),
        partners: alloc::vec![(id, i32::MAX); partners],
        partner: id,
        flags: alloc::vec![0; flags.div_ceil(8)],
        numbers,
        numbered: Variables::NUMBERED_BYTES.map(|it| alloc::vec![0; it]),
        ..Body::default()
    }
}

impl Ledger {
    /// Where a saved game carries on, if that place is still there.
    pub(super) fn journey(&self, body: &Body) -> Option<Journey> {
        let Position { map, feet } = body.position?;
        Some(Journey {
            save_point: feet.map(Vec3::from).filter(|it| it.is_finite()),
            ..Journey::straight(transmute!(value_of(self.maps, map)?))
        })
    }

    /// Where any other does, and a new one begins.
    pub(super) fn beginning(&self) -> Journey {
        Journey::straight(transmute!(self.start))
    }
}

impl World {
    pub(crate) fn capture(&mut self) -> Body {
        let (ledger, point) = (&self.game.ledger, self.save_point);
        let is_on = |it: &&(u16, u32)| {
            let usual: Destination = transmute!(it.1);
            usual.map() == point.to.map()
        };
        let position = ledger.maps.iter().find(is_on).map(|it| Position {
            map: it.0,
            feet: point.save_point.map(Into::into),
        });
        let is_in_area = self.game.area(point.to.map()) == self.game.area(self.arrival.to.map());
        let variables = self.variables();
        // Those of this area mean nothing in the save point's.
        let word =
            |index| variables.word(index) * u32::from(is_in_area || !Keeping::Area.has(index));
        let mut flags = alloc::vec![0; places(ledger.flags).count().div_ceil(8)];
        for (at, place) in places(ledger.flags).enumerate() {
            flags[at / 8] |= u8::from(place.is_some_and(|it| word(it.0) != 0)) << (at % 8);
        }
        let numbers = places(ledger.numbers).map(|place| match place {
            Some((index, Some(names))) => id_of(names, word(index)).into(),
            Some((index, None)) => word(index).cast_signed(),
            None => 0,
        });
        let numbers = numbers.collect();
        let mut numbered = variables.numbered_bytes().map(|bytes| {
            let used = bytes
                .iter()
                .rposition(|it| *it != 0)
                .map_or(0, |last| last + 1);
            bytes[..used].to_vec()
        });
        if !is_in_area {
            numbered[2..].fill(Vec::new());
        }
        let item = |it: &Item| id_of(ledger.items, it.number());
        let partner = |overlay: u16| id_of(ledger.partners, overlay.into());
        Body {
            name: self.saves.name.as_str().into(),
            ticks: self.saves.ticks,
            options: self.saves.options,
            language: id_of(ledger.languages, self.wording.language().0.into()),
            // A game that has marked no point resumes at its start, wherever that is by then.
            position: position.filter(|it| it.feet.is_some() || point.to != ledger.beginning().to),
            stats: STATS
                .map(|it| (self.party.stat(it) - self.bonus(it)) as i16)
                .into(),
            shows_stats: self.party.is_shown,
            gear: (self.gear.hammer, self.gear.boots, self.gear.spins),
            pockets: POCKETS.map(|it| self.party.pocket(it).iter().map(item).collect()),
            partners: Vec::from_iter(self.party.partners.iter().map(|it| (partner(it.0.0), it.1))),
            partner: self.cast.kept.map_or(0, partner),
            flags,
            numbers,
            numbered,
        }
    }

    /// Forgets all that a game remembers, and goes to the start. The player's own settings stay.
    pub(super) fn forget(&mut self) {
        for keeping in [Keeping::Game, Keeping::Area] {
            self.variables().clear(keeping);
        }
        (self.party, self.gear) = (Party::default(), Gear::new(&self.game.player));
        (self.status_bar, self.cast.kept) = (StatusBar::new(), None);
        self.npcs.memory = Default::default();
        Rc::make_mut(&mut self.wording).blanks_mut().clear();
        self.saves.ticks = 0;
        self.restart_at(self.game.ledger.beginning());
    }

    /// It follows [`forget`](Self::forget).
    pub(super) fn recall(&mut self, body: &Body) -> Result<(), Refusal> {
        let ledger = &self.game.ledger;
        self.saves.name = body.name.as_str().try_into().unwrap_or_default();
        (self.saves.ticks, self.saves.options) = (body.ticks, body.options);
        let language = Language(value_of(ledger.languages, body.language).unwrap_or(0) as u16);
        self.wording = Rc::new(Wording::new(language));
        self.recall_variables(body);
        match ledger.journey(body) {
            Some(journey) => self.restart_at(journey),
            None if body.position.is_some() => self.variables().clear(Keeping::Area),
            None => {}
        }
        (self.gear.hammer, self.gear.boots, self.gear.spins) = body.gear;
        let partner = |id| value_of(ledger.partners, id).map(|it| it as u16);
        let joined = body
            .partners
            .iter()
            .filter_map(|it| Some((Partner(partner(it.0)?), it.1)));
        self.party.partners = joined.collect();
        self.cast.kept =
            partner(body.partner).filter(|it| self.game.kind(*it) == Some(Kind::Partner));
        self.recall_items(body);
        // Each most comes before what it limits.
        for (&stat, &value) in STATS.iter().zip(&body.stats).rev() {
            self.set_stat(stat, i32::from(value) + self.bonus(stat))?;
        }
        self.party.is_shown = body.shows_stats;
        self.show_stats()
    }

    fn recall_variables(&mut self, body: &Body) {
        let (ledger, variables) = (&self.game.ledger, self.variables());
        let bits = body
            .flags
            .iter()
            .flat_map(|byte| (0..8).map(move |bit| i32::from(byte >> bit & 1)));
        let numbers = places(ledger.numbers).zip(body.numbers.iter().copied());
        for (place, saved) in places(ledger.flags).zip(bits).chain(numbers) {
            if let Some((index, names)) = place {
                let named = |names| value_of(names, saved as u16).unwrap_or(0);
                variables.set_word(index, names.map_or(saved.cast_unsigned(), named));
            }
        }
        for (bytes, saved) in variables.numbered_bytes().into_iter().zip(&body.numbered) {
            (bytes.iter_mut().zip(saved)).for_each(|(byte, saved)| *byte = *saved);
        }
    }

    fn recall_items(&mut self, body: &Body) {
        for (&saved_in, ids) in POCKETS.iter().zip(&body.pockets) {
            for number in ids
                .iter()
                .filter_map(|&id| value_of(self.game.ledger.items, id))
            {
                let item: Item = transmute!(number as u16);
                // An item may have become another kind since.
                let pocket = match (saved_in, self.game.ware(item).map(|it| it.pocket)) {
                    (Pocket::Worn, Ok(Pocket::Badges)) | (Pocket::Storage, Ok(Pocket::Bag)) => {
                        saved_in
                    }
                    (Pocket::Worn, _) | (_, Err(_)) => continue,
                    (_, Ok(own)) => own,
                };
                self.party.cram(pocket, item);
            }
        }
    }

    fn restart_at(&mut self, journey: Journey) {
        (self.arrival, self.save_point, self.departure) = (journey, journey, Some(journey));
    }
}
