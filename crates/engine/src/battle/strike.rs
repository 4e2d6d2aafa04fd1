//! From one blow to its damage, its condition and its events.

use super::fighters::Boost;
use super::natives::condition_turns;
use super::show::Word;
use super::{
    Attack, Battle, Blow, Condition, Element, Event, Fighter, Hit, Perk, Style, Target, Touch,
    Traits,
};
use crate::evt::Ticks;
use crate::natives::play_effect;
use crate::{Refusal, Sound, Stat, rumble};

/// The HP at which the player is in danger.
const DANGER: i32 = 5;
/// The least damage that sounds heavy.
const HEAVY: i32 = 4;

impl Battle {
    /// What the badges that are worn do, if `id` is the player.
    pub(super) fn perks(&self, id: Fighter) -> impl Iterator<Item = Perk> {
        let perks = (id == Fighter::PLAYER).then(|| self.world.perks());
        perks.into_iter().flatten()
    }

    pub(super) fn target_of(&self, attacker: Fighter) -> Result<Target, Refusal> {
        let targets = &self.bout.fighters.get(attacker)?.targets;
        targets.first().copied().ok_or(Refusal::NoTarget)
    }

    /// Those of a part, with what its fighter's conditions add and take away.
    pub(super) fn traits(&self, target: Target) -> Result<Traits, Refusal> {
        let fighter = self.bout.fighters.get(target.fighter())?;
        let mut traits = self.bout.fighters.limb(target)?.part.traits;
        if fighter.has(Condition::STATIC) {
            traits |= Traits::ELECTRIFIED;
        }
        if fighter.has(Condition::TRANSPARENT) {
            traits |= Traits::ILLUSORY;
        }
        if fighter.has(Condition::FLIPPED) {
            traits -= Traits::SPIKY_TOP;
        }
        Ok(traits)
    }

    /// What the next blow of `attacker` would come to, short of its damage.
    pub(super) fn test(&mut self, attacker: Fighter) -> Result<Hit, Refusal> {
        let (target, attack) = (self.target_of(attacker)?, self.fighter(attacker)?.attack);
        let Ok(victim) = self.bout.fighters.get(target.fighter()) else {
            return Ok(Hit::Miss);
        };
        let (traits, part) = (self.traits(target)?, self.bout.fighters.limb(target)?.part);
        let spike = match attack.touch {
            Touch::Top => Traits::SPIKY_TOP,
            Touch::Front => Traits::SPIKY_FRONT,
            Touch::None | Touch::Tool => Traits::empty(),
        };
        let touches = |those| !spike.is_empty() && traits.intersects(those);
        let is_hidden = traits.contains(Traits::BURIED) && !attack.elements.has(Element::QUAKE);
        Ok(
            if victim.is_dying || is_hidden || traits.contains(Traits::ILLUSORY) {
                Hit::Miss
            } else if victim.has(Condition::STONE) {
                Hit::Immune
            } else if self.is_evaded(attacker, target.fighter())? {
                Hit::Lucky
            } else if touches(spike) {
                Hit::Spike
            } else if touches(Traits::FIERY | Traits::EXPLOSIVE) {
                Hit::Backfire
            } else if part.immunities.has(attack.elements) {
                Hit::Immune
            } else if touches(Traits::ELECTRIFIED) {
                Hit::Static
            } else {
                Hit::Hit
            },
        )
    }

    /// Each badge has its own roll, and a test and the blow that follows it share them.
    fn is_evaded(&mut self, attacker: Fighter, victim: Fighter) -> Result<bool, Refusal> {
        if let Some(is_evaded) = self.fighter(attacker)?.is_evaded {
            return Ok(is_evaded);
        }
        let is_in_danger = self.world.party.stat(Stat::Hp) <= DANGER;
        let chances = self.perks(victim).filter_map(|perk| match perk {
            Perk::Evade(percent) => Some(percent),
            Perk::EvadeInDanger(percent) if is_in_danger => Some(percent),
            _ => None,
        });
        let chances = alloc::vec::Vec::from_iter(chances.filter(|_| attacker.is_enemy()));
        let is_evaded = chances
            .iter()
            .any(|&percent| self.world.dice().u8(..100) < percent);
        Ok(*self.fighter(attacker)?.is_evaded.insert(is_evaded))
    }

    /// Deals the blow that `attacker` has prepared. Only one that `is_last` can kill or afflict.
    pub(super) fn strike(&mut self, attacker: Fighter, is_last: bool) -> Result<Hit, Refusal> {
        let (hit, target) = (self.test(attacker)?, self.target_of(attacker)?);
        let (victim, attack) = (target.fighter(), self.fighter(attacker)?.attack);
        self.fighter(attacker)?.is_evaded = None;
        let is_blocked = self.bout.round.has_blocked && !victim.is_enemy();
        let is_nice = self.bout.round.was_nice && !attacker.is_enemy();
        self.bout.round.has_blocked = false;
        let nothing = if is_last {
            Event::Immune
        } else {
            Event::ZeroDamage
        };
        match hit {
            Hit::Miss | Hit::Lucky => self.cue_on(Sound::MISS, attacker),
            _ if is_blocked || hit == Hit::Immune => self.cue_on(Sound::GUARD, victim),
            _ => {}
        }
        let (own, others) = match hit {
            Hit::Miss => return self.remark(Word::Miss, target).map(|()| hit),
            Hit::Lucky => {
                self.remark(Word::Lucky, target)?;
                (None, Event::Lucky)
            }
            Hit::Spike => (Some(Event::SpikeContact), Event::SpikeTaunt),
            Hit::Backfire => (Some(Event::BurnContact), Event::BurnTaunt),
            Hit::Immune => (None, nothing),
            _ => {
                let damage = self.damage(attacker, target, is_blocked)?;
                self.wound(target, damage)?;
                let is_infected = is_last && !is_blocked && self.infect(victim, &attack)?;
                let event = match damage {
                    _ if is_last && self.is_spent(victim)? => death(&attack),
                    0 if is_blocked => Event::Block,
                    _ if is_last => self.event_of(target, &attack, damage > 0 || is_infected)?,
                    0 => nothing,
                    _ => Event::HitCombo,
                };
                self.send(victim, event)?;
                if hit == Hit::Static {
                    self.backfire(attacker, Event::ShockHit)?;
                }
                return Ok(match (hit, damage, is_nice) {
                    (Hit::Static, ..) => hit,
                    (_, 0, false) => Hit::NoDamage,
                    (_, 0, true) => Hit::NiceNoDamage,
                    (.., false) => Hit::Hit,
                    (.., true) => Hit::Nice,
                });
            }
        };
        self.send(victim, others)?;
        own.map_or(Ok(()), |event| self.backfire(attacker, event))?;
        Ok(hit)
    }

    pub(super) fn damage(
        &mut self,
        attacker: Fighter,
        target: Target,
        is_blocked: bool,
    ) -> Result<i32, Refusal> {
        let (rules, fighters) = (self.rules()?, &self.bout.fighters);
        let (dealer, victim) = (fighters.get(attacker)?, fighters.get(target.fighter())?);
        let attack = dealer.attack;
        let boost =
            |fighter: &super::Combatant, boost: Boost| i32::from(fighter.boosts[boost as usize].0);
        let mut blow = Blow {
            is_on_party: !victim.id.is_enemy(),
            elements: attack.elements,
            power: attack.power.into(),
            boost: boost(dealer, Boost::Attack) + boost(dealer, Boost::Charge),
            is_shrunk: dealer.has(Condition::SHRINK) && attack.is_boosted,
            pierces: attack.pierces,
            defence: fighters.limb(target)?.part.defence_against(attack.elements),
            defence_boost: boost(victim, Boost::Defence),
            is_defending: victim.is_defending,
            is_last_stand: false,
            blocked: is_blocked.into(),
        };
        if victim.has(Condition::FLIPPED) {
            blow.defence = blow.defence.min(0);
        }
        for perk in self.perks(attacker) {
            match perk {
                Perk::Attack(more) => blow.boost += i32::from(more),
                Perk::AttackWith(its, more) if its.has(attack.elements) => {
                    blow.boost += i32::from(more)
                }
                _ => {}
            }
        }
        blow.boost *= i32::from(attack.is_boosted);
        for perk in self.perks(victim.id) {
            match perk {
                Perk::Defence(more) => blow.defence_boost += i32::from(more),
                Perk::LastStand => blow.is_last_stand = self.world.party.stat(Stat::Hp) <= DANGER,
                Perk::Dodge => blow.blocked += i32::from(is_blocked),
                _ => {}
            }
        }
        for (fighter, is_target) in [(dealer, false), (victim, true)] {
            for perk in self.perks(fighter.id) {
                if let Perk::Alters(hook) = perk {
                    hook(&mut blow);
                }
            }
            let hooks = fighter.afflictions(rules).filter_map(|it| it.alters);
            hooks.for_each(|hook| hook(&mut blow, is_target));
        }
        let is_spared = is_blocked && victim.id == Fighter::PARTNER;
        self.fighter(attacker)?.has_spent_charge |= attack.is_boosted;
        Ok(if is_spared {
            0
        } else {
            (rules.damage)(&blow).max(0)
        })
    }

    /// Takes `damage` from the fighter of `target`, and shows that. A partner is knocked out instead.
    fn wound(&mut self, target: Target, damage: i32) -> Result<(), Refusal> {
        let (id, kit) = (target.fighter(), self.world.game.battle);
        let (fighter, point) = (self.bout.fighters.get(id)?, self.aim_point(target)?);
        let hp = self.hp(fighter);
        let (sound, felt) = match damage {
            ..=0 => (Sound::GUARD, Ticks(0)),
            1..HEAVY => (Sound::HIT, rumble::LIGHT),
            _ => (Sound::HIT_HARD, rumble::HEAVY),
        };
        self.cue_on(sound, id);
        self.world.sheet.rumble.run_for(felt);
        match hp {
            Some(hp) => self.set_hp(id, hp.saturating_sub(damage))?,
            None if damage > 0 => {
                let left = condition_turns(self, id, Condition::KNOCKED_OUT)?;
                self.afflict(id, Condition::KNOCKED_OUT, left.saturating_add(damage))?;
            }
            None => {}
        }
        if let Some(number) = if id.is_enemy() { kit.dealt } else { kit.taken } {
            let x = point.x - 14.0 * id.facing();
            play_effect(self, number, x, point.y, point.z, (damage,))?;
        }
        if let Some(stars) = kit.stars.filter(|_| damage > 0) {
            play_effect(self, stars, point.x, point.y - 8.0, point.z, ())?;
        }
        Ok(())
    }

    /// Deals `damage` that no defence lessens, with `event` if it is survived.
    pub(super) fn hurt(&mut self, id: Fighter, damage: i32, event: Event) -> Result<(), Refusal> {
        self.wound(id.part(Default::default()), damage)?;
        let event = match event {
            _ if !self.is_spent(id)? => event,
            Event::BurnContact => Event::BurnDeath,
            Event::ShockHit => Event::ShockDeath,
            _ => Event::Death,
        };
        self.send(id, event)
    }

    fn backfire(&mut self, attacker: Fighter, event: Event) -> Result<(), Refusal> {
        self.hurt(attacker, 1, event)
    }

    fn is_spent(&self, id: Fighter) -> Result<bool, Refusal> {
        Ok(self.hp(self.bout.fighters.get(id)?) == Some(0))
    }

    /// Rolls for the condition of `attack`, if it has one, and gives whether that has taken hold.
    fn infect(&mut self, id: Fighter, attack: &Attack) -> Result<bool, Refusal> {
        let Some((condition, percent, turns)) = attack.condition else {
            return Ok(false);
        };
        let facts = self.fighter(id)?.facts;
        let own = facts.frailties.iter().find(|it| it.0 == condition);
        let (_, frailty, more_turns) = own.unwrap_or((condition, facts.frailty, 0));
        let turns = i32::from(turns) + i32::from(more_turns);
        let chance = u16::from(percent) * u16::from(frailty);
        let takes_hold = turns > 0 && self.world.dice().u16(..10_000) < chance;
        if takes_hold {
            self.afflict(id, condition, turns)?;
        }
        Ok(takes_hold)
    }

    /// That of a last blow which `target` has survived. It `is_felt` by its damage or its condition.
    pub(super) fn event_of(
        &self,
        target: Target,
        attack: &Attack,
        is_felt: bool,
    ) -> Result<Event, Refusal> {
        let (traits, has) = (self.traits(target)?, |those| attack.elements.has(those));
        Ok(match attack.style {
            _ if traits.contains(Traits::EXPLOSIVE) && has(Element::FIRE.and(Element::BLAST)) => {
                Event::Explode
            }
            Style::Crack if traits.contains(Traits::SHELLED) => Event::ShellCrack,
            _ if traits.contains(Traits::GROUNDABLE) && has(Element::JUMP) => Event::Fall,
            _ if traits.contains(Traits::FLIPPABLE) && has(Element::JUMP.and(Element::QUAKE)) => {
                Event::Flip
            }
            _ if !is_felt => Event::Immune,
            Style::SpinSmash => Event::SpinSmashHit,
            Style::PowerBounce => Event::PowerBounceHit,
            _ if has(Element::FIRE) => Event::BurnHit,
            _ => Event::Hit,
        })
    }
}

fn death(attack: &Attack) -> Event {
    match attack.style {
        Style::SpinSmash => Event::SpinSmashDeath,
        _ if attack.elements.has(Element::FIRE) => Event::BurnDeath,
        _ if attack.elements.has(Element::SHOCK) => Event::ShockDeath,
        _ => Event::Death,
    }
}
