//! Items that lie about on a map.

use alloc::vec::Vec;

use glam::{Vec2, Vec3, Vec3Swizzles};
use zerocopy::{FromBytes, IntoBytes};

use super::{Item, Pocket};
use crate::collision::{Body, Flags, Terrain};
use crate::evt::{Flag, List, Value};
use crate::hash::hashed;
use crate::maths::{heading, level};
use crate::motion::Track;
use crate::slots::{self, Handle, Slots};
use crate::tables::or_raise;
use crate::{Canvas, Game, Paint, Refusal, Sound, World};

const BODY: Body = Body {
    radius: 7.0,
    height: 16.0,
    step: 6.0,
    stopped_by: Flags::STOPS_NPCS,
    swims: false,
};
/// How near the player's axis one is picked up.
const REACH: f32 = 20.0;
const GRAVITY: f32 = 0.5;
/// The least and the most that a toss rises in its first tick, and how fast it goes aside.
const TOSS: (f32, f32, f32) = (6.0, 8.0, 0.6);
/// What a bounce keeps of its speed, and the least speed that is one.
const REBOUND: (f32, f32) = (0.8, 1.5);
/// The age from which a tossed one can be picked up, that from which it blinks, and that at which it goes.
const LIFE: (u16, u16, u16) = (30, 270, 360);
/// How long one takes to pop out of a block and be collected.
const POP_TICKS: u16 = 24;
/// How often one at rest feels whether its floor is still there.
const SETTLE_TICKS: u32 = 32;

/// An item that lies on this map. It is harmless once that has gone, as is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Pickup(pub(crate) Handle);

impl Value for Pickup {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Motion {
    /// It stays where it is put.
    Fixed,
    /// The same, and it cannot be picked up.
    Shown,
    Falling,
    /// It falls from a toss, and may not last.
    Tossed,
    /// It rises a little, and is then the player's.
    Popped,
    Resting,
}

/// What a tick reads of one at rest comes first, for the cache.
#[repr(C)]
pub(crate) struct Lying {
    motion: Motion,
    is_fleeting: bool,
    /// It is [ripe](LIFE) from the start unless it was tossed.
    age: u16,
    feet: Track,
    velocity: Vec3,
    item: Item,
    flag: Flag,
    /// Where it began. One that must not be lost goes back there.
    origin: Vec3,
}

hashed!(Lying { feet, item, flag, motion, is_fleeting, age } floats { velocity, origin });

impl slots::Item for Lying {
    const PLURAL: &str = "pickups";
    const ADVICE: &str = or_raise!("place fewer", pickups);
}

impl Lying {
    /// Whether it is still there.
    #[inline]
    fn tick(&mut self, terrain: &Terrain, beat: u32) -> bool {
        if self.is_fleeting || self.age < LIFE.0 {
            self.age += 1;
        }
        match self.motion {
            Motion::Fixed | Motion::Shown => {}
            Motion::Resting if terrain.is_calm() || !beat.is_multiple_of(SETTLE_TICKS) => {}
            _ => return self.fall(terrain),
        }
        !self.is_fleeting || self.age < LIFE.2
    }

    #[inline(never)]
    fn fall(&mut self, terrain: &Terrain) -> bool {
        self.feet.begin_tick();
        self.velocity.y = (self.velocity.y - GRAVITY).max(-10.0);
        if self.motion == Motion::Popped {
            // It may have to wait until the player is free.
            self.feet.now += self.velocity * f32::from(u8::from(self.age < POP_TICKS));
            return true;
        }
        let moved = BODY.fly(terrain, self.feet.now, self.velocity);
        (self.feet.now, self.motion) = (moved.feet, Motion::Falling);
        if moved.has_bumped {
            self.velocity.y = 0.0;
        } else if moved.stands {
            self.velocity = self.velocity.with_y(-self.velocity.y) * REBOUND.0;
            if self.velocity.y < REBOUND.1 {
                (self.velocity, self.motion, self.feet) =
                    (Vec3::ZERO, Motion::Resting, Track::at(moved.feet));
            }
        }
        let is_in_hazard = moved.stands && moved.ground.is_some_and(|it| it.surface.is_hazard());
        if is_in_hazard || moved.feet.y < terrain.bottom() - 100.0 {
            (self.feet, self.velocity, self.motion) =
                (Track::at(self.origin), Vec3::ZERO, Motion::Fixed);
            return !self.is_fleeting;
        }
        !self.is_fleeting || self.age < LIFE.2
    }

    #[inline]
    fn is_within(&self, feet: Vec3, reach: f32) -> bool {
        let offset = self.feet.now - feet;
        offset.xz().length_squared() < reach * reach
            && (-BODY.height..Body::PLAYER.height).contains(&offset.y)
            && self.motion != Motion::Shown
            && self.age >= LIFE.0
    }
}

#[derive(Hash)]
pub(crate) struct Pickups {
    all: Slots<Lying>,
    /// Those that the player has thrown down, and has yet to be clear of.
    spurned: Vec<Handle>,
}

impl Pickups {
    pub fn new(game: &Game) -> Self {
        Self {
            all: Slots::new(List::World, game.tables.pickups),
            spurned: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.all.retain(|_, _| false);
    }

    pub fn has(&self, pickup: Pickup) -> bool {
        self.all.get(pickup.0).is_some()
    }

    pub fn remove(&mut self, pickup: Pickup) {
        self.all.remove(pickup.0);
    }

    /// Keeps the player from picking it up until the two have been apart.
    pub fn spurn(&mut self, pickup: Pickup) {
        self.spurned.push(pickup.0);
    }

    /// Lets the player pick up the spurned ones that are now out of reach of its `feet`.
    #[cold]
    fn forgive(&mut self, feet: Vec3) {
        self.spurned.retain(|&it| {
            let offset = self.all.get(it).map(|it| it.feet.now - feet);
            offset.is_some_and(|it| it.xz().length_squared() < REACH * REACH)
        });
    }

    pub fn place(&mut self, pickup: Pickup, feet: Vec3) {
        if let Ok(lying) = self.all.get_mut(pickup.0) {
            lying.feet = Track::at(feet);
        }
    }

    /// Takes those within `reach` of `from` to `to`, and says whether there were any.
    pub fn sweep(&mut self, from: Vec3, reach: f32, to: Vec3) -> bool {
        let mut has_found = false;
        self.all.retain(|_, lying| {
            if lying.is_within(from, reach) {
                (lying.feet, lying.motion, has_found) = (Track::at(to), Motion::Fixed, true);
            }
            true
        });
        has_found
    }
}

impl World {
    /// Adds one, unless `flag` says that it has been picked up.
    pub(crate) fn add_pickup(
        &mut self,
        item: Item,
        feet: Vec3,
        motion: Motion,
        flag: Flag,
    ) -> Result<Pickup, Refusal> {
        self.game.icon(item)?;
        if self.is_set(flag) {
            return Ok(Pickup::default());
        }
        let velocity = match motion {
            Motion::Tossed => {
                let (way, rise) = (heading(self.dice().f32() * 360.0), self.dice().f32());
                level(way * TOSS.2).with_y(TOSS.0 + (TOSS.1 - TOSS.0) * rise)
            }
            Motion::Popped => Vec3::Y * TOSS.0,
            _ => Vec3::ZERO,
        };
        let is_precious = self
            .game
            .ware(item)
            .is_ok_and(|it| it.pocket != Pocket::Bag);
        let lying = Lying {
            feet: Track::at(feet),
            velocity,
            item,
            flag,
            motion,
            is_fleeting: motion == Motion::Tossed && flag == Flag::NONE && !is_precious,
            age: if velocity == Vec3::ZERO { LIFE.0 } else { 0 },
            origin: feet,
        };
        self.pickups.all.add(lying).map(Pickup)
    }

    /// Moves them, and gives the player those that it touches.
    pub(crate) fn tick_pickups(&mut self) -> Result<(), Refusal> {
        if self.holds.frozen() & 0x02 != 0 {
            return Ok(());
        }
        let (feet, terrain) = (self.player.position(), &self.terrain);
        let mut has_hands = self.has_pad() && self.errands.is_empty();
        let (mut taken, mut beat) = (heapless::Vec::<_, 8>::new(), self.ticks());
        if !self.pickups.spurned.is_empty() {
            self.pickups.forgive(feet);
        }
        let Pickups { all, spurned } = &mut self.pickups;
        all.retain(|handle, lying| {
            beat = beat.wrapping_add(1);
            let is_reached = match lying.motion {
                Motion::Popped => lying.age >= POP_TICKS,
                _ => lying.is_within(feet, REACH),
            };
            if is_reached
                && !spurned.contains(&handle)
                && (lying.item.token().is_some() || core::mem::take(&mut has_hands))
                && taken.push((lying.item, lying.flag)).is_ok()
            {
                return false;
            }
            lying.tick(terrain, beat)
        });
        for (item, flag) in taken {
            self.set_flag(flag, true);
            match item.token() {
                Some((stat, _)) => {
                    self.cue(self.sound_of(item));
                    self.add_stat(stat, 1)?;
                }
                None => self.run_own(crate::scripts::give_item.code(), (item,)),
            }
        }
        Ok(())
    }

    /// That of getting `item`.
    pub(crate) fn sound_of(&self, item: Item) -> Sound {
        match self.game.ware(item).map(|it| it.pocket) {
            Ok(Pocket::Bag) => Sound::ITEM,
            Ok(_) => Sound::KEY_ITEM,
            Err(_) if item == Item::COIN => Sound::COIN,
            Err(_) => Sound::HEART,
        }
    }

    pub(crate) fn draw_pickups(&self, canvas: &mut Canvas) {
        if self.pickups.all.iter().next().is_none() {
            return;
        }
        let (right, up) = canvas.view().sides();
        let (size, could_show) = (Vec2::splat(BODY.height), canvas.sight());
        for (_, lying) in self.pickups.all.iter() {
            let blinks = lying.is_fleeting && lying.age > LIFE.1 && lying.age % 8 < 3;
            let centre = lying.feet.blend(canvas.blend()) + Vec3::Y * (size.y / 2.0);
            if let Ok(icon) = self.game.icon(lying.item)
                && !(blinks || self.rooms.veils(lying.feet.now))
                && could_show(centre, size.x)
                && canvas.has_room_for(1)
            {
                let frame = if lying.item == Item::COIN {
                    (self.seconds() * 10.0) as i32 as u16
                } else {
                    0
                };
                canvas.panel(
                    centre,
                    right * size.x,
                    up * size.y,
                    Paint::image(icon).frame(frame).cut_out(),
                );
            }
        }
    }
}
