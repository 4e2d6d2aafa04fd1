//! NPCs: figures with a body, a mind and scripts. They go with the map.

mod ai;
mod character;
mod follow;
mod meet;
mod memory;
mod mind;
mod scripts;
mod walker;

use alloc::vec::Vec;

pub use ai::{Ai, React, Roam, Travel};
use character::{Absence, OCCASIONS, Traits};
pub use character::{Character, Group, Occasion, Quirk};
use glam::{Vec2, Vec3, Vec3Swizzles};
use memory::Memory;
pub use mind::Mood;
use mind::{Deed, Look, Mind, Senses};
pub(crate) use scripts::serve;
use walker::Walker;

use crate::battle::{FirstStrike, Outcome};
use crate::collision::{Body, Flags};
use crate::contacts::Blow;
use crate::evt::{Caller, ScriptHandle, ScriptId, Ticks};
use crate::hash::hashed;
use crate::holds::Hold;
use crate::maths::{Measure, heading, lesser, level};
use crate::motion::Track;
use crate::natives::{GROUP_FRIENDLY, GROUP_HOSTILE, show_emote};
use crate::player::Steer;
use crate::slots::Handle;
use crate::tables::or_raise;
use crate::{Action, Fight, Figure, Game, Map, Message, Refusal, World};

/// How many numbers each keeps for scripts.
pub(crate) const VARIABLES: usize = 16;
/// How far under the map's lowest collider one has fallen out of it.
const ABYSS: f32 = 160.0;
/// An enemy whose distance from the middle of the picture is more than this share of its distance
/// from the eye is half a screen out of view.
const OUT_OF_VIEW: f32 = 0.6;
const EMOTE_TICKS: Ticks = Ticks(30);
/// A missile's speed, in units a second, and for how many ticks it flies.
const MISSILE: (f32, u16) = (180.0, 100);

pub(crate) type NpcScript = ScriptHandle<World, (Figure,)>;

/// What the enemies of one group share.
#[derive(Clone, Copy, Debug, Hash)]
struct Band {
    leader: Figure,
    fight: Fight,
    song: Option<crate::Song>,
    absence: Absence,
}

/// What a tick reads of every one lies together, for the cache.
#[repr(C, align(16))]
pub(crate) struct Npc {
    walker: Walker,
    figure: Figure,
    mind: Mind,
    pub has_ai: bool,
    /// Its interact or defeat script is running.
    is_engaged: bool,
    steer: Option<Steer>,
    /// A level unit vector, and whether its figure has yet to hear of it.
    heading: Vec2,
    has_turned: bool,
    look: Look,
    /// The one that it last gave its figure. A script may have replaced that.
    shown: Look,
    /// It has hidden its figure: it lurks, or is beyond the wall of a room.
    is_unseen: bool,
    /// Its init script has ended.
    is_ready: bool,
    /// A bit for each occasion whose script is to start.
    calls: u8,
    band: Option<Band>,
    /// The sine and the cosine of its sharpest turn.
    sharpest: Vec2,
    pub traits: Traits,
    /// Where it began, and the way that it faced.
    home: Vec3,
    post: Vec2,
    /// What scripts know its figure as.
    name: Figure,
    pub last_hit: FirstStrike,
    idle: Option<ScriptId>,
    /// The last of its other scripts.
    errand: Option<ScriptId>,
    scripts: [Option<NpcScript>; OCCASIONS],
    pub variables: [Variable; VARIABLES],
}

/// An array of plain numbers would hash in the machine's byte order.
#[derive(Clone, Copy, Default, Hash)]
pub(crate) struct Variable(pub i32);

hashed!(Npc {
    walker, figure, has_turned, mind, look, shown, has_ai, is_unseen, is_ready, is_engaged, calls, band, traits,
    name, last_hit, idle, errand, scripts, variables
} floats { heading, home, post } derived { steer, sharpest });

impl Npc {
    pub fn mood(&self) -> Mood {
        self.mind.mood
    }

    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    pub fn is_hostile(&self) -> bool {
        self.band.is_some()
    }

    /// It begins afresh.
    pub fn set_ai(&mut self, ai: Ai) -> Result<(), Refusal> {
        if ai.roam == Roam::Patrol && self.traits.path.is_none() {
            return Err(Refusal::NoPatrol);
        }
        (self.traits.ai, self.sharpest, self.has_ai) = (ai, heading(ai.turn), true);
        self.mind.begin(Mood::Lose, 0);
        Ok(())
    }

    pub fn set_quirk(&mut self, quirk: Quirk, has_it: bool) {
        self.traits.quirks =
            self.traits.quirks & !(quirk as u8) | if has_it { quirk as u8 } else { 0 };
    }

    pub fn stun(&mut self, ticks: u16) {
        self.mind.begin(Mood::Recover, ticks);
    }

    /// Turns toward the x and z of `way`, unless that is zero.
    pub fn turn(&mut self, way: Vec2) {
        if let Some(way) = way.unit() {
            (self.heading, self.has_turned) = (way, true);
        }
    }

    /// It takes the place of the AI in this tick.
    pub fn steer(&mut self, steer: Steer) {
        self.steer = Some(steer);
    }

    #[inline]
    fn body(&self) -> Body {
        body(&self.traits)
    }

    /// That of its idle script, and of its AI.
    fn group(&self) -> u8 {
        (if self.is_hostile() {
            GROUP_HOSTILE
        } else {
            GROUP_FRIENDLY
        }) as u8
    }

    #[inline(never)]
    fn obey(&mut self, senses: &Senses, steer: Steer) {
        match steer {
            Steer::Put(feet, _) => self.walker = Walker::at(senses.terrain, &self.body(), feet),
            Steer::Stride(stride) => {
                self.turn(stride.xz());
                match self.traits.has(Quirk::Ghostly) {
                    true => self.walker.float(senses.terrain, &self.body(), stride),
                    false => self.travel(senses, stride.xz(), None),
                }
                self.look = match Action::of_stride(stride.xz()) {
                    Action::Idle => Look::Idle,
                    Action::Walk => Look::Walk,
                    _ => Look::Run,
                };
            }
        }
    }
}

#[inline]
fn body(traits: &Traits) -> Body {
    let is_ghostly = traits.has(Quirk::Ghostly);
    Body {
        radius: traits.radius,
        height: traits.height,
        step: lesser(Body::PLAYER.step, traits.height / 2.0),
        stopped_by: if is_ghostly {
            Flags::empty()
        } else {
            Flags::STOPS_NPCS
        },
        swims: false,
    }
}

#[derive(Default, Hash)]
pub(crate) struct Npcs {
    all: Vec<Npc>,
    /// The figure of each, where it is quick to search.
    handles: Vec<Handle>,
    /// The idle scripts of those that have gone.
    orphans: Vec<ScriptId>,
    needs_serving: bool,
    /// Those that were near the player when they last moved. Only a blow reaches any other.
    near: Vec<u8>,
    /// The greatest radius that any has had on this map.
    widest: u16,
    /// Ticks until a battle can start.
    truce: u16,
    /// That of the last battle.
    pub outcome: Outcome,
    pub memory: Memory,
    pub follower: follow::Follower,
}

impl Npcs {
    /// Removes those of the last map.
    pub fn enter(&mut self, game: &Game, map: Map) {
        self.all.clear();
        self.all.reserve_exact(game.tables.npcs.into());
        self.handles.clear();
        self.orphans.clear();
        self.near.clear();
        (self.truce, self.widest, self.follower) = Default::default();
        self.memory.enter(game, map);
    }

    pub fn get(&mut self, index: usize) -> &mut Npc {
        &mut self.all[index]
    }

    pub fn resize(&mut self, index: usize, radius: f32, height: f32) {
        let traits = &mut self.all[index].traits;
        (traits.radius, traits.height) = (radius, height);
        self.widest = self.widest.max(radius as u16 + 1);
    }

    /// Replaces a script. A new idle script starts at once.
    pub fn bind(&mut self, index: usize, occasion: Occasion, script: Option<NpcScript>) {
        self.all[index].scripts[occasion as usize] = script;
        if occasion == Occasion::Idle {
            self.orphans.extend(self.all[index].idle.take());
            self.call(index, occasion);
        }
    }

    /// Whether `blow` would hit any.
    pub fn would_feel(&self, blow: &Blow) -> bool {
        self.all
            .iter()
            .any(|npc| !npc.is_lurking() && npc.feels(blow))
    }

    /// The feet of each that is seen and has a description, with that.
    pub fn descriptions(&self) -> impl Iterator<Item = (Vec3, Message)> {
        let seen = self
            .all
            .iter()
            .filter(|npc| !npc.is_unseen && npc.name != Figure::PARTNER);
        seen.filter_map(|npc| Some((npc.walker.feet, npc.traits.description?)))
    }

    fn call(&mut self, index: usize, occasion: Occasion) {
        self.all[index].calls |= 1 << occasion as u8;
        self.needs_serving = true;
    }
}

impl World {
    /// Its place in the table, until the end of the tick, if `figure` is an NPC's.
    pub(crate) fn npc_index(&self, figure: Figure) -> Option<usize> {
        self.scene.figures.get(figure).ok()?;
        let handle = self.scene.figures.handle(figure);
        self.npcs.handles.iter().position(|&other| other == handle)
    }

    /// Adds the members of `group`, unless they are still away after a defeat.
    pub(crate) fn add_group(&mut self, caller: &Caller, group: &Group) -> Result<(), Refusal> {
        let leader = group.figures().next().unwrap_or_default();
        let is_away = match group.absence {
            Absence::Flag(flag) => self.is_set(flag),
            _ => self.npcs.memory.has(leader),
        };
        let mut band = None;
        if let Some(fight) = group.fight {
            band = Some(Band {
                leader,
                fight: fight.check(self.game)?,
                song: group.song,
                absence: group.absence,
            });
        }
        for member in group.members.iter().filter(|_| !is_away) {
            let (index, _) = self.add_character(caller, member, None)?;
            self.npcs.all[index].band = band;
        }
        Ok(())
    }

    /// Adds an NPC at `feet`, or else at its named place. It gives its index and its figure.
    pub(crate) fn add_character(
        &mut self,
        caller: &Caller,
        character: &Character,
        feet: Option<Vec3>,
    ) -> Result<(usize, Figure), Refusal> {
        let (name, layout) = (character.name, self.terrain.layout());
        if name.is_some_and(|name| self.scene.figures.get(name).is_ok()) {
            return Err(Refusal::NpcTwice);
        }
        let traits = character.traits;
        for territory in [traits.territory, traits.watch].into_iter().flatten() {
            territory.shape(layout)?;
        }
        match traits.path {
            Some(path) => drop(path.line(layout)?),
            None if traits.ai.roam == Roam::Patrol => return Err(Refusal::NoPatrol),
            None => {}
        }
        let spot = name.and_then(|name| name.spot(layout));
        let feet = feet
            .or(spot.map(|it| it.position.get()))
            .ok_or(Refusal::NpcNowhere)?;
        let index = self.add_body(traits, feet, spot.map_or(Vec2::X, |it| it.front.get().xz()))?;
        let npc = &mut self.npcs.all[index];
        npc.scripts = character
            .scripts
            .map(|script| Some(caller.keep_script(script?)));
        npc.name = name.unwrap_or(npc.figure);
        self.scene.figures.christen(npc.name, npc.figure);
        let name = npc.name;
        if npc.scripts[Occasion::Init as usize].is_some() {
            npc.is_ready = false;
            self.npcs.call(index, Occasion::Init);
        } else {
            self.npcs.call(index, Occasion::Idle);
        }
        Ok((index, name))
    }

    /// Puts an NPC somewhere else at once, which becomes its place.
    pub(crate) fn place_npc(&mut self, index: usize, feet: Vec3) -> Result<(), Refusal> {
        let npc = &mut self.npcs.all[index];
        (npc.walker, npc.home, npc.steer) =
            (Walker::at(&self.terrain, &npc.body(), feet), feet, None);
        self.scene
            .figures
            .movable(npc.figure)
            .map(|it| it.move_to(Track::at(feet)))
    }

    /// One tick of every NPC's mind and body.
    #[inline(never)]
    pub(crate) fn move_npcs(&mut self) {
        // All stand still on the way into a battle.
        let frozen = if self.encounter.is_some_and(|it| !it.is_over) {
            u8::MAX
        } else {
            self.holds.frozen()
        };
        let (player, range) = (
            self.player.position(),
            meet::RANGE + f32::from(self.npcs.widest),
        );
        self.npcs.near.clear();
        let mut index = 0;
        while let Some(npc) = self.npcs.all.get_mut(index) {
            let Ok(puppet) = self.scene.figures.bodied(npc.figure) else {
                self.forget_npc(index);
                continue;
            };
            let is_free = frozen == 0 && npc.has_ai && !npc.is_engaged && npc.steer.is_none();
            if is_free && npc.carry_on() {
                puppet.step_to(npc.walker.feet);
            } else if let Some(deed) = self.move_npc(index, frozen) {
                self.do_deed(index, deed);
            }
            let apart = self.npcs.all[index].walker.toward(player).abs();
            if apart.x < range && apart.y < range {
                self.npcs.near.push(index as u8);
            }
            index += 1;
        }
    }

    /// A tick in which one has something to decide, or is moved by a script, or stands still.
    #[inline(never)]
    fn move_npc(&mut self, index: usize, frozen: u8) -> Option<Deed> {
        let beat = self.ticks().wrapping_add(index as u32);
        let npc = &mut self.npcs.all[index];
        let puppet = self.scene.figures.bodied(npc.figure).ok()?;
        let mut senses = Senses {
            terrain: &self.terrain,
            player: (!self.holds.has(Hold::Hidden)).then_some(&self.player),
            dice: &mut self.dice.0,
            beat,
        };
        let (eye, right) = (self.camera.eye_and_target(1.0).0.xz(), self.camera.right());
        let offset = npc.walker.feet.xz() - eye;
        let is_far = npc.is_hostile()
            && offset.dot(right).abs() > offset.perp_dot(right) * OUT_OF_VIEW
            && !(npc.traits.has(Quirk::Restless) || npc.mind.mood == Mood::Missile);
        let is_free = npc.has_ai && npc.is_ready && !npc.is_engaged && npc.group() & frozen == 0;
        let mut deed = None;
        if let Some(steer) = npc.steer.take() {
            npc.obey(&senses, steer);
        } else if is_free && !is_far {
            deed = if npc.carry_on() {
                None
            } else {
                npc.think(&mut senses)
            };
        } else if !(npc.is_lurking() || is_far || npc.mind.mood == Mood::Missile) {
            npc.look = Look::Idle;
            npc.travel(&senses, Vec2::ZERO, None);
        }
        if npc.walker.feet.y < self.terrain.bottom() - ABYSS {
            deed = Some(Deed::Appear(npc.home));
        }
        let is_veiled = self.rooms.veils(npc.walker.feet) && npc.name != Figure::PARTNER;
        let is_unseen = is_veiled || npc.is_lurking();
        if core::mem::replace(&mut npc.is_unseen, is_unseen) != is_unseen {
            puppet.is_hidden = is_unseen;
        }
        if core::mem::replace(&mut npc.shown, npc.look) != npc.look {
            puppet.play(npc.traits.animations[npc.look as usize]);
        }
        if core::mem::take(&mut npc.has_turned) {
            puppet.face(npc.heading);
        }
        if puppet.position() != npc.walker.feet {
            puppet.move_to(Track {
                now: npc.walker.feet,
                ..puppet.feet
            });
            puppet.stand_over(match npc.traits.has(Quirk::Ghostly) {
                true => Body::PLAYER.column(&self.terrain, npc.walker.feet).ground,
                false => npc.walker.ground,
            });
            if npc.walker.stands {
                puppet.step_to(npc.walker.feet);
            }
        }
        deed
    }

    #[cold]
    #[inline(never)]
    fn forget_npc(&mut self, index: usize) {
        self.npcs.orphans.extend(self.npcs.all.remove(index).idle);
        self.npcs.handles.remove(index);
    }

    #[cold]
    #[inline(never)]
    fn do_deed(&mut self, index: usize, deed: Deed) {
        let done = self.try_deed(index, deed);
        self.report_refusal(done);
    }

    fn try_deed(&mut self, index: usize, deed: Deed) -> Result<(), Refusal> {
        let (npc, emotes) = (&self.npcs.all[index], self.game.emotes);
        let (figure, feet) = (npc.figure, npc.walker.feet);
        match deed {
            Deed::Notice | Deed::Lose => {
                if deed == Deed::Notice {
                    crate::audio::cue_at(self, crate::Sound::ALERT, feet);
                }
                if let Some(emote) = if deed == Deed::Notice {
                    emotes.notice
                } else {
                    emotes.lose
                } {
                    show_emote(self, figure, emote, EMOTE_TICKS)?;
                }
            }
            Deed::Vanish => self.scene.figures.remove(figure)?,
            Deed::Appear(feet) => {
                let home = npc.home;
                self.place_npc(index, feet)?;
                self.npcs.all[index].home = home;
            }
            Deed::Shoot => {
                let (look, band, way) = (npc.traits.missile, npc.band, npc.heading);
                let feet =
                    npc.walker.feet + level(way * npc.traits.radius.min(12.0) / 2.0).with_y(10.0);
                let ai = Ai::NONE.chases_at(MISSILE.0, 0.0, 0.0);
                let missile = Character::new(look.unwrap_or(npc.traits.animations[0]))
                    .size(10.0, 10.0)
                    .ai(ai);
                let index = self.add_body(missile.is(Quirk::Passable).traits, feet, way)?;
                let missile = &mut self.npcs.all[index];
                missile.band = band;
                missile.mind.begin(Mood::Missile, MISSILE.1);
                if look.is_none() {
                    self.scene.figures.get_mut(missile.figure)?.bend().scale = Vec2::splat(0.35);
                }
            }
        }
        Ok(())
    }

    fn add_body(&mut self, traits: Traits, feet: Vec3, front: Vec2) -> Result<usize, Refusal> {
        let index = self.npcs.all.len();
        let size = self.game.tables.npcs.into();
        if index == size {
            return Err(Refusal::Full {
                table: "NPCs",
                size,
                advice: or_raise!("remove those that are no longer needed", npcs),
            });
        }
        let figure = self.scene.figures.add(traits.animations[0], feet)?;
        let npc = Npc {
            walker: Walker::at(&self.terrain, &body(&traits), feet),
            figure,
            heading: front,
            has_turned: false,
            mind: Mind::new(Mood::Roam, 0),
            look: Look::Idle,
            shown: Look::Idle,
            has_ai: true,
            is_unseen: traits.ai.roam == Roam::Lurk,
            is_ready: true,
            is_engaged: false,
            calls: 0,
            steer: None,
            band: None,
            sharpest: heading(traits.ai.turn),
            traits,
            home: feet,
            post: front,
            name: figure,
            last_hit: FirstStrike::None,
            idle: None,
            errand: None,
            scripts: [None; OCCASIONS],
            variables: Default::default(),
        };
        let puppet = self.scene.figures.get_mut(figure)?;
        puppet.face(front);
        puppet.is_hidden = npc.is_unseen;
        self.npcs.handles.push(self.scene.figures.handle(figure));
        self.npcs.all.push(npc);
        self.npcs.resize(index, traits.radius, traits.height);
        Ok(index)
    }
}
