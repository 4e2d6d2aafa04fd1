//! Natives for fighters and their parts. A fighter moves and speaks as its [`body()`] does.

use diorama_macros::native;

use crate::Sound;
use crate::battle::fighters::{Boost, NUMBERS};
use crate::battle::serve::Duty;
use crate::battle::{
    Battle, Condition, Event, Fighter, Foe, Mark, PartId, Phase, Pose, Target, Traits,
};
use crate::cast::LOAD_TICKS;
use crate::evt::{Caller, ScriptHandle, ScriptId, Status};
use crate::natives::{play_effect, position};
use crate::{Actor, Animation, Figure, Kind, Message, Refusal, Stat};

/// Adds an enemy, who first acts in the next round. It blocks until that one is here.
#[doc(alias = "SummonEnemy")]
#[native]
pub fn summon(
    battle: &mut Battle,
    caller: &Caller,
    has_begun: &mut bool,
    actor: Actor,
    x: f32,
    y: f32,
    z: f32,
) -> Result<Status<Fighter>, Refusal> {
    if !core::mem::replace(has_begun, true) {
        position(x, y, z)?;
        battle.summon(Foe::at(actor, x, y, z), Some(caller.id), LOAD_TICKS)?;
    }
    let answer = battle.bout.calls.answer(caller.id);
    Ok(answer.map_or(Status::Block, Status::Done))
}

/// Whether one of the four columns has no enemy at home on the ground, and the x, y and z of the first.
#[native]
pub fn free_column(battle: &Battle) -> (bool, f32, f32, f32) {
    let mut homes = (0..4).map(|column| Foe::new(Actor(0), column).home);
    let free = homes.find(|&home| {
        let mut enemies = battle.bout.fighters.enemies();
        enemies.all(|it| (it.home - home).truncate().length_squared() > 400.0)
    });
    let home = free.unwrap_or_default();
    (free.is_some(), home.x, home.y, home.z)
}

/// Starts the `main` script of an actor that is no fighter, and gives that once its overlay has loaded.
///
/// The overlay stays until that script or the battle ends.
#[native]
pub fn add_actor(
    battle: &mut Battle,
    caller: &Caller,
    actor: Actor,
) -> Result<Status<ScriptId>, Refusal> {
    let overlay = battle.world.game.require(Kind::Actor, actor.0)?;
    battle.cast.summon((overlay, Default::default()), caller.id)
}

/// Takes an enemy out of the battle as one who has run away. It leaves nothing, and its scripts end.
#[doc(alias = "RemoveActor")]
#[native]
pub fn dismiss(battle: &mut Battle, enemy: Fighter) -> Result<Status, Refusal> {
    battle
        .send_off(only_enemy(enemy)?)
        .map(|_| Status::Yield(()))
}

/// The same, in a puff of smoke, and it leaves its star points and its coins.
#[doc(alias("DropStarPoints", "RemoveActor"))]
#[native]
pub fn defeat(battle: &mut Battle, enemy: Fighter) -> Result<Status, Refusal> {
    battle
        .defeat(only_enemy(enemy)?)
        .map(|()| Status::Yield(()))
}

fn only_enemy(who: Fighter) -> Result<Fighter, Refusal> {
    who.is_enemy().then_some(who).ok_or(Refusal::NoEnemy)
}

/// Whether `who` is in the battle, and is not dying.
#[doc(alias = "ActorExists")]
#[native]
pub fn is_fighting(battle: &Battle, who: Fighter) -> bool {
    battle.bout.fighters.get(who).is_ok_and(|it| !it.is_dying)
}

/// Whether `who` is an enemy.
#[native]
pub fn is_enemy(_: &Battle, who: Fighter) -> bool {
    who.is_enemy()
}

/// Whether `who` is that kind of `actor`.
#[doc(alias = "GetOriginalActorType")]
#[native]
pub fn is_actor(battle: &Battle, who: Fighter, actor: Actor) -> bool {
    battle
        .bout
        .fighters
        .get(who)
        .is_ok_and(|it| it.actor == actor.0)
}

/// How many enemies there are.
#[native]
pub fn enemy_count(battle: &Battle) -> i32 {
    battle.bout.fighters.enemies().count() as i32
}

/// The one that is so far among them, from 0, or [`Fighter::NONE`].
#[native]
pub fn enemy(battle: &Battle, index: i32) -> Fighter {
    let found = battle.bout.fighters.enemies().nth(index as u32 as usize);
    found.map_or(Fighter::NONE, |it| it.id)
}

/// The figure of its first part. The other parts follow that.
#[doc(alias(
    "GetActorPos",
    "SetActorPos",
    "SetActorYaw",
    "SetActorRotation",
    "SetActorScale"
))]
#[native]
pub fn body(battle: &mut Battle, who: Fighter) -> Result<Figure, Refusal> {
    Ok(battle.fighter(who)?.body())
}

/// One of its parts.
#[native]
pub fn part_of(battle: &Battle, who: Fighter, part: PartId) -> Result<Target, Refusal> {
    let target = who.part(part);
    battle.bout.fighters.limb(target).map(|_| target)
}

/// Its first part.
#[native]
pub fn body_part(battle: &Battle, who: Fighter) -> Result<Target, Refusal> {
    part_of(battle, who, PartId(0))
}

/// Whose part it is.
#[native]
pub fn owner(_: &Battle, part: Target) -> Fighter {
    part.fighter()
}

/// The figure of a part.
#[doc(alias = "SetAnimation")]
#[native]
pub fn figure_of(battle: &Battle, part: Target) -> Result<Figure, Refusal> {
    Ok(battle.bout.fighters.limb(part)?.figure)
}

/// Where `who` stands between turns: `at(home(me))`.
#[doc(alias("SetGoalToHome", "GetHomePos"))]
#[native]
pub fn home(_: &Battle, who: Fighter) -> Mark {
    who.home()
}

/// Moves its home, by which moves are aimed at it too.
#[doc(alias = "SetHomePos")]
#[native]
pub fn set_home(battle: &mut Battle, who: Fighter, x: f32, y: f32, z: f32) -> Result<(), Refusal> {
    battle.fighter(who)?.home = position(x, y, z)?;
    Ok(())
}

/// Where an attacker stands to reach `part`: `at(before(target(me)))`.
#[doc(alias("SetGoalToTarget", "AddGoalPos", "SetGoalPos", "GetGoalPos"))]
#[native]
pub fn before(_: &Battle, part: Target) -> Mark {
    part.before()
}

/// Has each part play its animation for `pose`.
#[doc(alias = "UseIdleAnimation")]
#[native]
pub fn pose(battle: &mut Battle, who: Fighter, pose: Pose) -> Result<(), Refusal> {
    battle.pose(who, pose)
}

/// Has `who` idle upright, facing the other side. That also comes after each of its turns and events.
#[native]
pub fn rest(battle: &mut Battle, who: Fighter) -> Result<(), Refusal> {
    battle.rest(who)
}

/// Replaces what a part idles with.
#[doc(alias = "SetIdleAnimations")]
#[native]
pub fn set_idle(battle: &mut Battle, part: Target, animation: Animation) -> Result<(), Refusal> {
    battle.bout.fighters.limb_mut(part)?.part.idle = animation;
    Ok(())
}

/// Replaces what a part plays in a `pose`.
#[native]
pub fn set_pose(
    battle: &mut Battle,
    part: Target,
    pose: Pose,
    animation: Animation,
) -> Result<(), Refusal> {
    let part = &mut battle.bout.fighters.limb_mut(part)?.part;
    let mut places = part.poses.0.iter_mut();
    match places.find(|it| it.is_none_or(|it| it.0 == pose)) {
        Some(place) if pose != Pose::Idle => *place = Some((pose, animation)),
        _ => part.idle = animation,
    }
    Ok(())
}

/// Whether a part has all of `traits`.
#[native]
pub fn has_traits(battle: &Battle, part: Target, traits: Traits) -> Result<bool, Refusal> {
    Ok(battle
        .bout
        .fighters
        .limb(part)?
        .part
        .traits
        .contains(traits))
}

/// Gives a part some traits, or takes them away.
#[doc(alias("SetPartFlagBits", "SetPartEventBits", "SetActorFlagBits"))]
#[native]
pub fn set_traits(
    battle: &mut Battle,
    part: Target,
    traits: Traits,
    has_them: bool,
) -> Result<(), Refusal> {
    battle
        .bout
        .fighters
        .limb_mut(part)?
        .part
        .traits
        .set(traits, has_them);
    Ok(())
}

/// The same for each part of `who`.
#[native]
pub fn set_all_traits(
    battle: &mut Battle,
    who: Fighter,
    traits: Traits,
    has_them: bool,
) -> Result<(), Refusal> {
    let limbs = battle.fighter(who)?.limbs.iter_mut();
    limbs.for_each(|limb| limb.part.traits.set(traits, has_them));
    Ok(())
}

/// Replaces a part's normal defence.
#[doc(alias = "SetDefenseTable")]
#[native]
pub fn set_defence(battle: &mut Battle, part: Target, defence: i32) -> Result<(), Refusal> {
    Refusal::unless_in(-99.0..=99.0, "defence", defence as f32)?;
    battle.bout.fighters.limb_mut(part)?.part.defence = defence as i8;
    Ok(())
}

/// Its HP, and the most that it can have. A partner has none.
#[doc(alias("GetActorHP", "GetEnemyMaxHP"))]
#[native]
pub fn hp(battle: &Battle, who: Fighter) -> Result<(i32, i32), Refusal> {
    let fighter = battle.bout.fighters.get(who)?;
    let most = match who {
        Fighter::PLAYER => battle.world.party.stat(Stat::MaxHp),
        _ => fighter.facts.hp.into(),
    };
    Ok(battle.hp(fighter).map_or((0, 0), |hp| (hp, most)))
}

/// Gives it HP, and shows that. In the handler of its death, that keeps it in the battle.
#[doc(alias("HealActor", "SetEnemyHP"))]
#[native]
pub fn heal(battle: &mut Battle, who: Fighter, amount: i32) -> Result<(), Refusal> {
    Refusal::unless_in(0.0..=9999.0, "amount", amount as f32)?;
    let (now, point) = (hp(battle, who)?.0, battle.aim_point(who.part(PartId(0)))?);
    if let Some(number) = battle.world.game.battle.healed {
        play_effect(battle, number, point.x, point.y, point.z, (amount,))?;
    }
    battle.cue_on(Sound::HEAL, who);
    battle.set_hp(who, now + amount)
}

/// The turns for which it will have `condition`, or 0.
#[doc(alias = "GetStatusFlags")]
#[native]
pub fn condition_turns(
    battle: &mut Battle,
    who: Fighter,
    condition: Condition,
) -> Result<i32, Refusal> {
    let found = battle
        .fighter(who)?
        .conditions
        .iter()
        .find(|it| it.0 == condition);
    Ok(found.map_or(0, |it| it.1.into()))
}

/// Gives it `condition` without fail, for up to 9 `turns`. With none it is cured.
#[doc(alias("InflictStatus", "RemovePlayerBuffs"))]
#[native]
pub fn afflict(
    battle: &mut Battle,
    who: Fighter,
    condition: Condition,
    turns: i32,
) -> Result<(), Refusal> {
    condition.affliction(battle.rules()?)?;
    battle.afflict(who, condition, turns)
}

/// Whether no condition keeps it from acting.
#[native]
pub fn can_act(battle: &Battle, who: Fighter) -> Result<bool, Refusal> {
    Ok(is_fighting(battle, who) && !battle.bout.fighters.get(who)?.is_disabled(battle.rules()?))
}

/// Adds `amount` to one of its boosts, which then lasts for so many `turns`.
#[doc(alias("BoostAttack", "BoostDefense", "WeakenActor"))]
#[native]
pub fn boost(
    battle: &mut Battle,
    who: Fighter,
    boost: Boost,
    amount: i32,
    turns: i32,
) -> Result<(), Refusal> {
    Refusal::unless_in(1.0..=99.0, "turns", turns as f32)?;
    battle.cue_on(
        if amount < 0 {
            Sound::AILMENT
        } else {
            Sound::CHARGE
        },
        who,
    );
    let own = &mut battle.fighter(who)?.boosts[boost as usize];
    *own = (
        amount.saturating_add(own.0.into()).clamp(-99, 99) as i16,
        turns as u8,
    );
    Ok(())
}

/// One of the 16 numbers that it keeps for scripts.
#[doc(alias = "GetActorVar")]
#[native]
pub fn fighter_number(battle: &mut Battle, who: Fighter, index: i32) -> Result<i32, Refusal> {
    number(battle, who, index).copied()
}

/// Changes one.
#[doc(alias = "SetActorVar")]
#[native]
pub fn set_fighter_number(
    battle: &mut Battle,
    who: Fighter,
    index: i32,
    value: i32,
) -> Result<(), Refusal> {
    number(battle, who, index).map(|number| *number = value)
}

fn number(battle: &mut Battle, who: Fighter, index: i32) -> Result<&mut i32, Refusal> {
    Refusal::unless_in(0.0..=(NUMBERS - 1) as f32, "index", index as f32)?;
    Ok(&mut battle.fighter(who)?.numbers[index as usize].0)
}

/// Whether it has a description, and that, or else its name.
#[native]
pub fn description_of(battle: &mut Battle, who: Fighter) -> Result<(bool, Message), Refusal> {
    let facts = &battle.fighter(who)?.facts;
    Ok((
        facts.description.is_some(),
        facts.description.unwrap_or(facts.name),
    ))
}

/// Replaces the script of its turn.
#[doc(alias = "BindTakeTurn")]
#[native]
pub fn bind_turn(
    battle: &mut Battle,
    who: Fighter,
    script: ScriptHandle<Battle, (Fighter,)>,
) -> Result<(), Refusal> {
    battle.fighter(who).map(|it| it.scripts.turn = script)
}

/// Replaces the handler of its events.
#[doc(alias("BindHandleEvent", "GetLastEvent"))]
#[native]
pub fn bind_event(
    battle: &mut Battle,
    who: Fighter,
    script: ScriptHandle<Battle, (Fighter, Event)>,
) -> Result<(), Refusal> {
    battle.fighter(who).map(|it| it.scripts.event = script)
}

/// Replaces the script that hears of phases.
#[doc(alias("BindHandlePhase", "GetBattlePhase"))]
#[native]
pub fn bind_phase(
    battle: &mut Battle,
    who: Fighter,
    script: ScriptHandle<Battle, (Fighter, Phase)>,
) -> Result<(), Refusal> {
    battle
        .fighter(who)
        .map(|it| it.scripts.phase = Some(script))
}

/// Pauses its idle script or resumes it, so that a scene can move it. That takes a tick, if it has one.
#[doc(alias = "EnableIdleScript")]
#[native]
pub fn pause_idle(battle: &mut Battle, who: Fighter, is_paused: bool) -> Result<Status, Refusal> {
    // A partner who has yet to come arrives paused.
    if who != Fighter::PARTNER {
        battle.fighter(who)?;
    }
    let calls = &mut battle.bout.calls;
    calls.still(who, is_paused);
    Ok(if calls.has_idle(who) {
        Status::Yield(())
    } else {
        Status::Done(())
    })
}

/// Ends its idle script, and starts this one.
#[doc(alias = "BindIdle")]
#[native]
pub fn bind_idle(
    battle: &mut Battle,
    who: Fighter,
    script: ScriptHandle<Battle, (Fighter,)>,
) -> Result<(), Refusal> {
    battle.fighter(who)?;
    battle.bout.calls.cut(who, |duty| duty == Duty::Idle);
    battle.bout.calls.add(who, Duty::Idle, script, (who,));
    Ok(())
}
