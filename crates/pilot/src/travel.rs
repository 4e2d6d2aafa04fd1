//! Getting about: along a route on one map, and from map to map.

use std::collections::VecDeque;

use diorama_engine::collision::Body;
use diorama_engine::natives::{at, at_collider};
use diorama_engine::{Buttons, Collider, Contact, Figure, Map, Pad, Place, TICK_RATE};
use diorama_formats::goals::Spot;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::crossings::Passage;
use crate::hands::TILT;
use crate::route::{Gait, Survey};
use crate::{Pilot, Result, stuck};

/// How often it finds its way anew, after a battle, a fall or someone in its path.
const REPLANS: u32 = 30;
/// Within this of the end of a leg, it has arrived.
const NEAR: f32 = 3.0;

impl Pilot<'_> {
    pub(crate) fn feet(&mut self) -> Vec3 {
        self.look(|world| world.player().position())
    }

    pub(crate) fn is_on_ground(&mut self) -> bool {
        self.look(|world| world.player().is_on_ground())
    }

    pub(crate) fn locate(&mut self, spot: Spot) -> Result<Vec3> {
        let place = self.look(|world| match spot {
            Spot::Point(index) => at(world, Place::new(index)),
            Spot::Npc(index) => at(world, Figure::named(index as u8)),
            Spot::Collider(index) => at_collider(world, Collider(index)),
        });
        Ok(place?.into())
    }

    pub(crate) fn floor_under(&mut self, place: Vec3) -> Vec3 {
        let ground = self.look(|world| Body::PLAYER.column(world.terrain(), place).ground);
        ground.map_or(place, |it| place.with_y(it.height))
    }

    /// The x and z of the way to `place`, as a unit vector.
    pub(crate) fn toward(&mut self, place: Vec3) -> Vec2 {
        (place - self.feet()).xz().normalize_or_zero()
    }

    /// Waits until the player can begin something.
    pub(crate) fn land(&mut self) -> Result {
        for _ in 0..10 * TICK_RATE {
            if self.look(|world| world.player().action().is_at_ease()) {
                return Ok(());
            }
            self.idle()?;
        }
        stuck("the player does not come to rest")
    }

    /// Goes to within `range` of `goal` on this map, or else as near as it can.
    pub(crate) fn approach(&mut self, goal: Vec3, range: f32) -> Result {
        self.approach_by(goal, range, Self::open_crossings)
    }

    pub(crate) fn approach_by(
        &mut self,
        goal: Vec3,
        range: f32,
        crossings: fn(&mut Self) -> Result<Vec<Passage>>,
    ) -> Result {
        let map = self.map();
        for _ in 0..REPLANS {
            self.land()?;
            if self.map() != map {
                return stuck("the player has left the map");
            }
            let (crossings, start) = (crossings(self)?, self.feet());
            let ends = Vec::from_iter(crossings.iter().map(|it| it.0));
            let legs = self.look(|world| {
                let (terrain, crossings) = (world.terrain(), &ends[..]);
                Survey { terrain, crossings }.route(start, goal)
            });
            let Some(legs) = legs else {
                let [from, to] = [start, goal].map(|it| it.round());
                return stuck(format!("there is no way from {from} to {to}"));
            };
            let mut is_on_course = true;
            for (gait, end) in legs {
                is_on_course = match gait {
                    Gait::Crossing(index) => self.cross(crossings[index])?,
                    Gait::Jump => self.jump_to(end)?,
                    Gait::Walk | Gait::Drop => self.run_to(end, (goal, range))?,
                };
                if self.feet().distance(goal) < range && self.map() == map {
                    return Ok(());
                } else if !is_on_course {
                    break;
                }
            }
            if is_on_course {
                return Ok(());
            }
        }
        stuck(format!("it cannot get past {}", self.feet().round()))
    }

    /// Runs straight to `end`, or into the ball `enough`, and gives whether nothing came between.
    pub(crate) fn run_to(&mut self, end: Vec3, enough: (Vec3, f32)) -> Result<bool> {
        let (mut nearest, mut stalled) = (f32::MAX, 0);
        loop {
            let (feet, way) = (self.feet(), self.toward(end));
            let distance = feet.xz().distance(end.xz());
            if distance < NEAR || feet.distance(enough.0) < enough.1 {
                self.land()?;
                return Ok((self.feet().y - end.y).abs() < 20.0);
            }
            stalled = if distance < nearest - 0.2 {
                0
            } else {
                stalled + 1
            };
            nearest = nearest.min(distance);
            if stalled > 12 {
                return self.sidestep(way).map(|()| false);
            } else if self.steer(way, Buttons::empty())? {
                return Ok(false);
            }
        }
    }

    /// Gets round what no route knows of, such as an NPC.
    fn sidestep(&mut self, way: Vec2) -> Result {
        let side = if self.dice.bool() { 1.0 } else { -1.0 } * way.perp();
        for _ in 0..14 {
            if self.is_firm_ahead(side) {
                self.steer(side, Buttons::empty())?;
            }
        }
        Ok(())
    }

    pub(crate) fn is_firm_ahead(&mut self, way: Vec2) -> bool {
        let ahead = self.feet() + Vec3::new(way.x, 0.0, way.y) * 8.0;
        self.look(|world| {
            let (terrain, crossings) = (world.terrain(), &[][..]);
            Survey { terrain, crossings }.is_firm(ahead)
        })
    }

    fn jump_to(&mut self, end: Vec3) -> Result<bool> {
        let is_quiet = self.leap(|_| Ok(end))?;
        Ok(is_quiet && self.feet().distance(end) < 20.0)
    }

    /// Jumps, steers for what may be a moving `end` until it lands, and gives whether nothing came between.
    pub(crate) fn leap(&mut self, end: impl Fn(&mut Self) -> Result<Vec3>) -> Result<bool> {
        if self.pad.buttons.contains(Buttons::A) {
            self.idle()?;
        }
        for tick in 0..4 * TICK_RATE {
            let way = (end(self)? - self.feet()).xz() / (2.0 * NEAR);
            if self.steer(way, Buttons::A)? {
                return Ok(false);
            } else if tick > 2 && self.is_on_ground() {
                break;
            }
        }
        Ok(true)
    }

    /// Travels to `goal`, by the fewest maps.
    pub(crate) fn go(&mut self, goal: Map) -> Result {
        while self.map() != goal {
            let here = self.map();
            let mut reached = vec![goal];
            let mut open = VecDeque::from([goal]);
            let next = loop {
                let Some(map) = open.pop_front() else {
                    return stuck("no `route` joins this map to that");
                };
                if self.neighbours(map).any(|it| it == here) {
                    break map;
                }
                let new = Vec::from_iter(self.neighbours(map).filter(|it| !reached.contains(it)));
                reached.extend(&new);
                open.extend(new);
            };
            self.leave_for(next)?;
        }
        Ok(())
    }

    /// Goes to the next map, if there is one.
    pub(crate) fn step_outside(&mut self) -> Result {
        let here = self.map();
        let next = self.neighbours(here).next();
        next.map_or(Ok(()), |it| self.leave_for(it))
    }

    fn neighbours(&self, Map(map): Map) -> impl Iterator<Item = Map> {
        let pairs = self.goals.neighbours.iter();
        let both_ways = pairs.flat_map(|&(one, other)| [(one, other), (other, one)]);
        both_ways.filter(move |it| it.0 == map).map(|it| Map(it.1))
    }

    fn leave_for(&mut self, next: Map) -> Result {
        let (here, feet) = (self.map(), self.feet());
        let exits = self.look(|world| Vec::from_iter(world.ways_out().filter(|it| it.to == next)));
        let nearest = (exits.into_iter()).min_by_key(|it| it.entry.distance(feet) as u32);
        let Some(exit) = nearest else {
            return stuck("the exit to the next map is not bound");
        };
        for _ in 0..3 {
            let arrived = self.approach(exit.entry, 6.0);
            if self.map() != here {
                return Ok(());
            }
            arrived?;
            let beyond = exit.entry + Vec3::new(exit.outward.x, 0.0, exit.outward.y) * 400.0;
            match exit.contact {
                Contact::PressesAAt => drop(self.press_at(|_| Ok(beyond))?),
                Contact::PressesDownOn => {
                    let y = -TILT as i8;
                    self.pause(1)?;
                    self.hold(
                        Pad {
                            y,
                            ..Pad::default()
                        },
                        2,
                    )?;
                    self.attend()?;
                }
                _ => drop(self.run_to(beyond, (beyond, 0.0))?),
            }
            if self.map() != here {
                return Ok(());
            }
        }
        stuck("the exit to the next map does not let the player through")
    }
}
