//! The turns of a battle: it heals when it is hurt, follows its hints, and otherwise hits hardest.

use diorama_engine::battle::natives::{condition_turns, enemy, enemy_count, owner};
use diorama_engine::battle::sight::{Choice, Forecast};
use diorama_engine::battle::{Battle, Condition, Deed, Event, Fighter, Hit, Target, Traits};
use diorama_engine::natives::{is_partner_out, item_heals, partner_rank, stat};
use diorama_engine::{Buttons, Message, Partner, Question, Stat};
use diorama_formats::goals::{Hint, Occasion};

use crate::{Pilot, Result, stuck};

/// What to pick, and what to aim it at if that matters.
type Decision<'a> = (&'a Choice, Option<Target>);

impl Pilot<'_> {
    /// Does the next thing that a battle asks for, if any.
    pub(crate) fn fight(&mut self, question: Option<Question>) -> Result {
        let (is_only_a, hints) = (self.goals.manner.is_only_a, &self.goals.hints);
        let Some(battle) = self.console.engine().0.battle() else {
            return self.pause(1);
        };
        let chooser = battle.pointed().first().map(|&it| owner(battle, it));
        match (question, chooser) {
            _ if let Some(command) = battle.command() => self.command(&command),
            (None, None) => self.pause(1),
            _ if is_only_a => self.tap(Buttons::A),
            // A new level. Every second one goes on HP.
            (Some(Question::Menu { entries, .. }), None) => {
                let level = stat(battle, Stat::Level) as usize;
                let wanted = [0, 1, 0, 2][level % 4].min(entries.len() - 1);
                let mut order = (0..entries.len()).cycle().skip(wanted).take(entries.len());
                self.pick(order.find(|&it| entries[it].1).unwrap_or(0))
            }
            (
                Some(Question::Menu {
                    can_cancel: false, ..
                }),
                Some(who),
            ) => {
                let choices = battle.choices(who)?;
                let Some((choice, target)) = decide(battle, who, &choices, hints) else {
                    return stuck("the battle offers nothing to do");
                };
                choice.entries.iter().try_for_each(|&it| self.pick(it))?;
                match choice.deed {
                    Deed::Move => self.aim(target),
                    _ => Ok(()),
                }
            }
            // The first page is opening, or else random play has left another open.
            _ => self.tap(Buttons::B),
        }
    }

    fn aim(&mut self, target: Option<Target>) -> Result {
        self.pause(12)?;
        for _ in 0..u8::MAX {
            let pointed = self.engine().battle().map(|it| it.pointed().to_vec());
            if target
                .zip(pointed)
                .is_none_or(|(it, all)| all.contains(&it))
            {
                break;
            }
            self.tap(Buttons::RIGHT)?;
        }
        self.tap(Buttons::A)
    }
}

fn decide<'a>(
    battle: &mut Battle,
    who: Fighter,
    choices: &'a [Choice],
    hints: &[Hint],
) -> Option<Decision<'a>> {
    let choices = Vec::from_iter(choices.iter().filter(|it| it.is_enabled));
    let doing = |deed| Some((*choices.iter().find(|it| it.deed == deed)?, None));
    let lack = |battle: &mut Battle, now, most| stat(battle, most) - stat(battle, now);
    let is_hurt = 5 * stat(battle, Stat::Hp) <= 2 * stat(battle, Stat::MaxHp);
    let lacks = (
        lack(battle, Stat::Hp, Stat::MaxHp) * i32::from(is_hurt),
        lack(battle, Stat::Fp, Stat::MaxFp) * i32::from(stat(battle, Stat::Fp) < 2),
    );
    let hinted = (hints.iter()).find_map(|hint| follow(battle, who, &choices, hint, is_hurt));
    let mut remedy = || {
        let gains = choices.iter().filter_map(|&choice| {
            let (hp, fp) = item_heals(battle, choice.item?).ok()?;
            Some((hp.min(lacks.0) * 4 + fp.min(lacks.1), choice))
        });
        let best = gains.filter(|it| it.0 > 0).max_by_key(|it| it.0);
        best.map(|it| (it.1, None))
    };
    (hinted.or_else(|| is_hurt.then(&mut remedy)?))
        .or_else(|| hardest(&choices))
        .or_else(remedy)
        .or_else(|| doing(Deed::Defend))
}

/// The step toward the move of `hint`, if now is the time for it.
fn follow<'a>(
    battle: &mut Battle,
    who: Fighter,
    choices: &[&'a Choice],
    hint: &Hint,
    is_hurt: bool,
) -> Option<Decision<'a>> {
    let marks = |traits| matches!(hint.occasion, Occasion::Traits(it) if Traits::from_bits_retain(it) & traits != Traits::empty());
    let is_due = match hint.occasion {
        Occasion::Hurt => is_hurt,
        Occasion::Traits(_) => battle.enemy_traits().any(marks),
        Occasion::Condition(own) => (0..enemy_count(battle)).any(|index| {
            condition_turns(battle, enemy(battle, index), Condition::own(own))
                .is_ok_and(|it| it > 0)
        }),
    };
    let partner = hint.partner.map(Partner);
    if !is_due || partner.is_some_and(|it| partner_rank(battle, it) == 0) {
        return None;
    }
    let find = |wanted: &dyn Fn(&Choice) -> bool| choices.iter().copied().find(|it| wanted(it));
    let choice = match (partner, who == Fighter::PLAYER) {
        (None, false) => None,
        // The partner goes first, so that the player gains by it.
        (Some(_), true) => find(&|it| it.deed == Deed::Switch && !is_hurt),
        (Some(partner), false) if !is_partner_out(battle.world(), partner) => {
            find(&|it| it.newcomer == Some(partner))
        }
        _ => find(&|it| it.name == Message::new(hint.name.0, hint.name.1)),
    }?;
    let mut targets = choice.forecasts.iter();
    let target = targets.find(|it| marks(it.traits));
    Some((choice, target.map(|it| it.target)))
}

fn hardest<'a>(choices: &[&'a Choice]) -> Option<Decision<'a>> {
    let rated = choices.iter().flat_map(|&choice| {
        // FP are kept for the hints, and items for a crowd.
        let price = 6 * choice.cost + 20 * i32::from(choice.item.is_some());
        let all: i32 = choice.forecasts.iter().map(worth).sum();
        choice.forecasts.iter().map(move |it| {
            let worth = if choice.strikes_all { all } else { worth(it) };
            (worth - price, (choice, Some(it.target)))
        })
    });
    let useful = rated.filter(|it| it.0 > 0);
    useful.min_by_key(|it| -it.0).map(|it| it.1)
}

fn worth(blow: &Forecast) -> i32 {
    let upsets = matches!(blow.event, Event::Flip | Event::Fall | Event::ShellCrack);
    match blow.hit {
        // Of two alike, the weaker is the sooner silenced.
        Hit::Hit if blow.damage > 0 || upsets => {
            8 * blow.damage.min(blow.hp) + 6 * i32::from(upsets) + (5 - blow.hp).max(0)
        }
        Hit::Spike | Hit::Backfire | Hit::Static => -8,
        _ => 0,
    }
}
