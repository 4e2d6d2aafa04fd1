//! What a player sees of a battle, for a program that plays on the host.

use alloc::vec::Vec;

use super::options::Effect;
use super::{Aim, Attack, Battle, Deed, Event, Fighter, Hit, Page, Target, Traits};
use crate::{Image, Item, Message, Partner, Refusal};

/// An action command's prompt.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// The buttons that are not done with.
    pub buttons: Vec<Image>,
    /// How full its meter is, and where its goal begins and ends, in percent.
    pub meter: (u8, u8, u8),
}

/// Something that the menu of a turn lets the player do.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The entry to pick on each page.
    pub entries: Vec<usize>,
    /// That of the last.
    pub name: Message,
    /// What it does.
    pub deed: Deed,
    /// Whether it can be picked.
    pub is_enabled: bool,
    /// Its price in FP or in bars.
    pub cost: i32,
    /// What it uses up.
    pub item: Option<Item>,
    /// Who comes, in a swap.
    pub newcomer: Option<Partner>,
    /// Whether it strikes all of its targets.
    pub strikes_all: bool,
    /// What its declared attack would do to each enemy part that it can be aimed at.
    pub forecasts: Vec<Forecast>,
}

/// What one blow would do.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// To what.
    pub target: Target,
    /// Those that it has.
    pub traits: Traits,
    /// Its fighter's.
    pub hp: i32,
    /// Whether it would land.
    pub hit: Hit,
    /// If so, what it would take.
    pub damage: i32,
    /// And what it would set off.
    pub event: Event,
}

impl Battle {
    /// The prompt that is shown.
    pub fn command(&self) -> Option<Command> {
        let prompt = &self.bout.display.prompt;
        Some(Command {
            buttons: prompt.buttons.get(prompt.done.into()..)?.to_vec(),
            meter: prompt.meter?,
        })
    }

    /// What the cursor is over, while the player's side chooses: the chooser, and then the targets.
    pub fn pointed(&self) -> &[Target] {
        &self.bout.display.pointed
    }

    /// The traits of each part of each enemy.
    pub fn enemy_traits(&self) -> impl Iterator<Item = Traits> {
        let enemies = self.bout.fighters.enemies().filter(|it| !it.is_dying);
        enemies.flat_map(|it| it.limbs.iter().map(|limb| limb.part.traits))
    }

    /// All that `who` is offered, on every page.
    pub fn choices(&mut self, who: Fighter) -> Result<Vec<Choice>, Refusal> {
        let (mut pages, mut choices) = (Vec::from([(Page::Top, Vec::new())]), Vec::new());
        while let Some((page, way_there)) = pages.pop() {
            for (index, offer) in self.offers(who, page)?.into_iter().enumerate() {
                let mut choice = Choice {
                    entries: [&way_there[..], &[index]].concat(),
                    name: offer.name,
                    deed: Deed::Move,
                    is_enabled: self.is_enabled(who, &offer),
                    cost: offer.cost.unwrap_or(0),
                    item: None,
                    newcomer: None,
                    strikes_all: false,
                    forecasts: Vec::new(),
                };
                match offer.effect {
                    Effect::Open(next) => {
                        pages.push((next, choice.entries));
                        continue;
                    }
                    Effect::Other(deed) => choice.deed = deed,
                    Effect::Swap(ally) => {
                        choice.deed = Deed::Swap;
                        choice.newcomer = Some(self.rules()?.allies[ally].partner);
                    }
                    Effect::Move(plan) => {
                        choice.item = plan.item;
                        choice.strikes_all = plan.terms.aim.contains(Aim::ALL);
                        let targets = self.targets(who, plan.terms.aim).into_iter();
                        for target in targets.filter(|it| it.fighter().is_enemy()) {
                            let forecast = self.forecast(who, plan.terms.attack, target);
                            choice.forecasts.push(forecast?);
                        }
                    }
                }
                choices.push(choice);
            }
        }
        Ok(choices)
    }

    /// Asks the rules as a blow does, and then puts back all that asking has changed.
    fn forecast(&mut self, who: Fighter, attack: Attack, at: Target) -> Result<Forecast, Refusal> {
        let it = self.fighter(who)?;
        let targets = core::mem::replace(&mut it.targets, [at].into());
        let before = (it.attack, targets, it.is_evaded, it.has_spent_charge);
        it.attack = attack;
        let (hit, damage) = (self.test(who), self.damage(who, at, false));
        let it = self.fighter(who)?;
        (it.attack, it.targets, it.is_evaded, it.has_spent_charge) = before;
        Ok(Forecast {
            target: at,
            traits: self.traits(at)?,
            hp: self.fighter(at.fighter())?.hp,
            hit: hit?,
            damage: damage?,
            event: self.event_of(at, &attack, true)?,
        })
    }
}
