//! The ways across a map that need a partner, a platform or a spring.

use diorama_engine::natives::{about_ally, count_allies, is_partner_out, is_shining, partner_rank};
use diorama_engine::{Action, Buttons, Collider, Partner, TICK_RATE};
use diorama_formats::goals::{Means, Spot};
use glam::{Vec3, Vec3Swizzles};

use crate::{Pilot, Result, stuck};

/// The page of the pause menu that has the partners.
const PARTY: usize = 3;

/// The ends of a crossing, and how it is made.
pub type Passage = ([Vec3; 2], Means);

impl Pilot<'_> {
    /// Those of this map that can be made now.
    pub(crate) fn open_crossings(&mut self) -> Result<Vec<Passage>> {
        let (map, mut open) = (self.map(), Vec::new());
        for crossing in self.goals.crossings.iter().filter(|it| it.map == map.0) {
            let has_means = match crossing.means {
                Means::Ability(it) | Means::Shine(it) => {
                    self.look(|world| partner_rank(world, Partner(it))) > 0
                }
                Means::Ride(_) | Means::Spring(_) => true,
            };
            if has_means && crossing.test.as_ref().is_none_or(|it| self.holds(it)) {
                let [from, to] = crossing.ends;
                open.push(([self.locate(from)?, self.locate(to)?], crossing.means));
            }
        }
        Ok(open)
    }

    /// Gives whether it has arrived.
    pub(crate) fn cross(&mut self, ([from, to], means): Passage) -> Result<bool> {
        if !self.run_to(from, (from, 0.0))? {
            return Ok(false);
        }
        match means {
            Means::Ability(partner) => self.use_ability(Partner(partner), to)?,
            Means::Shine(partner) => {
                self.shine(Partner(partner))?;
                // What the light shows is then ground like any other.
                self.approach_by(to, 4.0, |_| Ok(Vec::new()))?;
            }
            Means::Ride(platform) => self.ride(platform, to)?,
            Means::Spring(spring) => self.bounce(spring, to)?,
        }
        self.land()?;
        Ok(self.feet().distance(to) < 20.0)
    }

    fn bring_out(&mut self, partner: Partner) -> Result {
        for _ in 0..3 {
            if self.look(|world| is_partner_out(world, partner)) {
                return Ok(());
            }
            let ally = self.look(|world| {
                let mut allies = (0..count_allies(world)).flat_map(|it| about_ally(world, it));
                allies.find(|it| it.0 == partner)
            });
            let Some((_, name)) = ally else { break };
            self.pick_in_pause(PARTY, name)?;
            // Its script has to load and start.
            (0..20).try_for_each(|_| self.idle().map(drop))?;
        }
        stuck("that partner cannot be brought out")
    }

    pub(crate) fn use_ability(&mut self, partner: Partner, facing: Vec3) -> Result {
        self.bring_out(partner)?;
        let way = self.toward(facing);
        self.idle()?;
        self.steer(way, Buttons::empty())?;
        self.press(Buttons::C_DOWN)
    }

    pub(crate) fn shine(&mut self, partner: Partner) -> Result {
        self.bring_out(partner)?;
        if !self.look(|world| is_shining(world)) {
            self.press(Buttons::C_DOWN)?;
            // What it shows may take a moment to appear.
            (0..30).try_for_each(|_| self.idle().map(drop))?;
        }
        Ok(())
    }

    fn ride(&mut self, platform: Spot, to: Vec3) -> Result {
        let (Spot::Collider(index), dock) = (platform, self.feet()) else {
            return stuck("only a collider can be ridden");
        };
        let is_aboard = |pilot: &mut Self| {
            let ground = pilot.look(|world| world.player().ground());
            ground.is_some_and(|it| it.collider == Collider(index))
        };
        self.await_arrival(platform, dock, to)?;
        self.hop(|pilot| pilot.locate(platform))?;
        if is_aboard(self) {
            self.await_arrival(platform, to, dock)?;
            self.hop(|_| Ok(to))?;
        }
        Ok(())
    }

    /// Waits until `platform` is nearer to `here` than to `there`, and comes no nearer.
    fn await_arrival(&mut self, platform: Spot, here: Vec3, there: Vec3) -> Result {
        let (mut last, mut has_come) = (None, false);
        for _ in 0..60 * TICK_RATE {
            let place = self.locate(platform)?;
            let distance = place.distance(here);
            let gain = last.replace(distance).map(|it| it - distance);
            has_come |= gain.is_some_and(|it| it > 0.2);
            if has_come && gain < Some(0.2) && distance < place.distance(there) {
                return Ok(());
            }
            self.idle()?;
        }
        stuck("the platform does not come")
    }

    /// Runs to a `place` that may move, with a jump at a gap or a step.
    fn hop(&mut self, place: impl Fn(&mut Self) -> Result<Vec3>) -> Result {
        let mut last = Vec3::MAX;
        for _ in 0..3 * TICK_RATE {
            let (end, feet) = (place(self)?, self.feet());
            let way = self.toward(end);
            if feet.xz().distance(end.xz()) < 5.0 {
                break;
            } else if !self.is_firm_ahead(way) || feet == last {
                self.leap(&place)?;
            } else {
                self.steer(way, Buttons::empty())?;
            }
            last = feet;
        }
        Ok(())
    }

    fn bounce(&mut self, spring: Spot, to: Vec3) -> Result {
        let spring = self.locate(spring)?;
        self.run_to(spring, (spring, 32.0))?;
        let mut is_launched = false;
        for tick in 0..4 * TICK_RATE {
            is_launched |= self.look(|world| world.player().action()) == Action::Bounce;
            let feet = self.feet();
            if is_launched && self.is_on_ground() {
                break;
            }
            // It keeps the speed with which it leaves the spring.
            let is_on_spring = tick > 2 && self.is_on_ground();
            let aim = if is_launched || is_on_spring {
                to
            } else {
                spring
            };
            let jump = match tick {
                1..14 => Buttons::A,
                _ => Buttons::empty(),
            };
            self.steer((aim - feet).xz() / 6.0, jump)?;
        }
        self.run_to(to, (to, 0.0)).map(drop)
    }
}
