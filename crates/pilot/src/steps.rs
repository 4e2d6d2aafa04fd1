//! What each step of a goal does.

use diorama_engine::natives::{about_item, can_interact, is_npc_here};
use diorama_engine::{Buttons, Figure, Item, Map, Partner, TICK_RATE};
use diorama_formats::dev::Slot;
use diorama_formats::goals::{Spot, Step};
use glam::{Vec3, Vec3Swizzles};
use zerocopy::transmute;

use crate::{Pilot, Result, Stop, stuck};

/// The page of the pause menu that has the badges.
const BADGES: usize = 0;
/// From the middle of the player to that of a block which it leans on.
const PUSHING_DISTANCE: f32 = 25.5;
/// From the player to what its hammer hits best.
const HAMMER_DISTANCE: f32 = 36.0;

impl Pilot<'_> {
    /// Takes `step` on `map`, which is the last that a step has named.
    pub(crate) fn take(&mut self, step: Step, map: &mut Map) -> Result {
        if let Step::Go(next) = step {
            *map = Map(next);
        }
        self.go(*map)?;
        match step {
            Step::Go(_) => {}
            Step::Walk(spot) => {
                let place = self.locate(spot)?;
                self.approach(place, 4.0)?;
            }
            Step::Use(spot) => self.interact(spot)?,
            Step::Hit(spot) => self.hit(spot)?,
            Step::Save(spot) => {
                self.hit(spot)?;
                self.saves += 1;
                if Some(self.saves) == self.goals.manner.most_saves {
                    return Err(Stop::Off);
                }
            }
            Step::Fight(spot) => self.attack(spot)?,
            Step::Push(from, to) => self.push(from, to)?,
            Step::Ability(partner, spot) => {
                let place = self.locate(spot)?;
                self.use_ability(Partner(partner), place)?;
            }
            Step::Shine(partner) => self.shine(Partner(partner))?,
            Step::Wear(badge) => self.wear(badge)?,
            Step::Press(buttons) => self.press(Buttons::from_bits_truncate(buttons))?,
            Step::Answer(option) => self.answer = Some(option.into()),
            Step::Offer(item) => self.offer = Some(transmute!(item)),
        }
        Ok(())
    }

    pub(crate) fn press(&mut self, buttons: Buttons) -> Result {
        self.land()?;
        self.tap(buttons)?;
        self.attend()?;
        self.land()
    }

    /// Whether `spot` is an NPC that is not on the map.
    fn is_gone(&mut self, spot: Spot) -> bool {
        matches!(spot, Spot::Npc(it) if !self.look(|world| is_npc_here(world, Figure::named(it as u8))))
    }

    fn interact(&mut self, spot: Spot) -> Result {
        for _ in 0..4 {
            if self.is_gone(spot) {
                return Ok(());
            }
            let place = self.locate(spot)?;
            // What is fixed may have neighbours, as the stalls of a shop have.
            let is_npc = matches!(spot, Spot::Npc(_));
            self.approach(place, if is_npc { 45.0 } else { 25.0 })?;
            if self.is_gone(spot) || self.press_at(|pilot| pilot.locate(spot))? {
                return Ok(());
            }
            // It may be a chest that is open already.
            if !is_npc && self.feet().distance(place) < 45.0 {
                return Ok(());
            }
        }
        stuck("nothing there takes a press of A")
    }

    /// Walks at `place` until A would do something, presses it, and gives whether it has.
    pub(crate) fn press_at(&mut self, place: impl Fn(&mut Self) -> Result<Vec3>) -> Result<bool> {
        let map = self.map();
        for tick in 0..TICK_RATE {
            // The prompt is of the way that the player faced a tick ago.
            if tick > 1 && self.look(|world| can_interact(world)) {
                self.tap(Buttons::A)?;
                return self.attend();
            }
            let place = place(self)?;
            let way = self.toward(place);
            if self.steer(way, Buttons::empty())? || self.map() != map {
                break;
            }
        }
        Ok(false)
    }

    fn hit(&mut self, spot: Spot) -> Result {
        let block = self.locate(spot)?;
        // In front of it, as its own underside is ground too.
        let floor = block.with_y(self.floor_under(block + Vec3::Z * 20.0).y);
        if block.y - floor.y > 35.0 {
            self.approach(floor, 4.0)?;
            self.leap(|_| Ok(block))?;
            self.attend()?;
            self.land()
        } else {
            self.approach(block, HAMMER_DISTANCE)?;
            self.swing_at(block)
        }
    }

    fn swing_at(&mut self, place: Vec3) -> Result {
        let way = self.toward(place);
        self.steer(way, Buttons::empty())?;
        self.press(Buttons::B)
    }

    fn attack(&mut self, spot: Spot) -> Result {
        for _ in 0..200 {
            if self.is_gone(spot) {
                return Ok(());
            }
            let enemy = self.locate(spot)?;
            let (floor, feet) = (self.floor_under(enemy), self.feet());
            match feet.distance(floor) {
                far @ 60.0.. => self.approach(floor, far - 40.0)?,
                _ if enemy.y - floor.y > 20.0 => drop(self.leap(|_| Ok(enemy))?),
                ..HAMMER_DISTANCE => self.swing_at(enemy)?,
                _ => drop(self.run_to(floor, (floor, feet.distance(floor) - 6.0))?),
            }
        }
        stuck("that enemy cannot be caught")
    }

    fn push(&mut self, from: Spot, to: Spot) -> Result {
        let (from, to) = (self.locate(from)?, self.locate(to)?);
        let way = (to - from).with_y(0.0).normalize_or_zero();
        self.approach(from - way * (PUSHING_DISTANCE + 3.0), 3.0)?;
        let mut stalled = 0;
        while (to - self.feet()).dot(way) > PUSHING_DISTANCE + 12.0 {
            let has_moved = self.steer(way.xz(), Buttons::empty())?;
            stalled = if has_moved { 0 } else { stalled + 1 };
            if stalled > TICK_RATE {
                return stuck("the block does not move");
            }
        }
        Ok(())
    }

    fn wear(&mut self, badge: u16) -> Result {
        let [held, worn] =
            [Slot::Held, Slot::Worn].map(|slot| self.look(|it| it.read(slot(badge))));
        if held > 0 && worn == 0 {
            let badge: Item = transmute!(badge);
            let name = self.look(|world| about_item(world, badge))?.0;
            self.pick_in_pause(BADGES, name)?;
        }
        Ok(())
    }
}
