//! The player's character: where it is, and what it is doing.

mod action;
mod flight;
mod intent;
mod moves;
mod noise;

pub use action::{Action, Gait, Gear, Mount};
use glam::{Vec2, Vec3, Vec3Swizzles};
pub use intent::{Intent, RUN_SPEED};

use crate::collision::{Body, Footing, Terrain};
use crate::contacts::Blow;
use crate::figures::Puppet;
use crate::hash::hashed;
use crate::maths::{Measure, level, sqrt};
use crate::motion::Track;
use crate::{Animation, Bundle, Collider, PlayerSprite};

/// How fast a blow sends the player away, and upward.
const KNOCKBACK: (f32, f32) = (1.6, 4.5);
/// How long the card takes to turn over in a spin.
const WHIRL_TICKS: u32 = 5;

/// What the player does to the rest of the world.
pub(crate) enum Event {
    Blow(Blow),
    /// Spikes or lava have hurt it.
    Harm,
    /// It has leapt from a hazard, and found only another to land on.
    Stranded,
}

/// How a script, or an exit, moves a figure in one tick.
#[derive(Clone, Copy, Debug)]
pub enum Steer {
    /// By this much. A body keeps to the ground, as if the pad moved it.
    Stride(Vec3),
    /// To this place, whatever is there.
    Put(Vec3, Action),
}

/// The character that the pad moves.
#[derive(Clone, Debug, Default)]
pub struct Player {
    feet: Track,
    action: Action,
    /// What that was when it was last listened to.
    heard: Action,
    /// Ticks since the action began, and since the map did.
    ticks: u32,
    age: u32,
    /// In the air, a spin or a slide: its own speed as x and z. The rise in the last tick is y.
    momentum: Vec3,
    /// What is under the feet, however far.
    ground: Option<Footing>,
    /// The height of the last ground stood on.
    level: f32,
    /// Where to return after a hazard or a fall out of the map, and where if that has gone.
    safe_ground: Vec3,
    start: Vec3,
    /// The unit vector of its last stride, and whether it tried to make one in the last tick.
    heading: Vec2,
    is_striding: bool,
    /// The animation and the heading that it last gave its figure. A script may have replaced those.
    animation: Option<Animation>,
    has_turned: bool,
    /// How far above its feet it is seen.
    seat: Track,
}

hashed!(Player { feet, action, ticks, age, is_striding, animation, has_turned, seat }
    floats { momentum, level, safe_ground, start, heading } derived { ground, heard });

impl Player {
    /// Where the feet are. Those of a rider are the mount's.
    pub fn position(&self) -> Vec3 {
        self.feet.now
    }

    /// What the player is doing.
    pub fn action(&self) -> Action {
        self.action
    }

    /// What is under the feet, however far.
    pub fn ground(&self) -> Option<Footing> {
        self.ground
    }

    /// Whether the feet are on that, or on a mount.
    pub fn is_on_ground(&self) -> bool {
        self.action.is_on_ground()
    }

    /// Whether a mount holds the feet clear of it.
    pub(crate) fn is_flying(&self) -> bool {
        self.action == Action::Ride
            && (self.ground).is_none_or(|it| self.feet.now.y - it.height > 1.0)
    }

    /// The x and z of the unit vector that the player faces along.
    pub fn heading(&self) -> Vec2 {
        self.heading
    }

    /// How far the last tick moved the player.
    pub fn velocity(&self) -> Vec3 {
        self.feet.now - self.feet.before
    }

    /// A player standing on the ground under `point`, if there is any.
    pub(crate) fn standing_at(terrain: &Terrain, point: Vec3) -> Option<Self> {
        let ground = Body::PLAYER.column(terrain, point).ground?;
        let feet = point.with_y(ground.height);
        Some(Self {
            feet: Track::at(feet),
            ground: Some(ground),
            level: feet.y,
            safe_ground: feet,
            start: feet,
            heading: Vec2::X,
            ..Self::default()
        })
    }

    pub(crate) fn is_striding(&self) -> bool {
        self.is_striding
    }

    /// Where the feet left the ground, if a jump began in the last tick.
    pub(crate) fn jumped_from(&self) -> Option<Vec3> {
        (self.action == Action::Jump && self.ticks == 0).then_some(self.feet.before)
    }

    /// Where the head is, if a rise ended in the last tick.
    pub(crate) fn turned_back_at(&self) -> Option<Vec3> {
        (self.action == Action::Fall && self.ticks == 0 && self.momentum.y > 0.0)
            .then_some(self.feet.now + Vec3::Y * Body::PLAYER.height)
    }

    /// What the camera follows: the player, but not upward in a jump.
    pub(crate) fn subject(&self) -> Vec3 {
        // A bounce may leave the picture, and a jump does not.
        let lowest = self.level.max(self.feet.now.y - 80.0);
        self.feet.now.with_y(lowest.min(self.feet.now.y))
    }

    /// How far the last tick moved it, level.
    pub(crate) fn motion(&self) -> Vec2 {
        self.velocity().xz()
    }

    /// Turns toward the x and z of `way`, unless that is zero.
    pub(crate) fn turn(&mut self, way: Vec2) {
        if let Some(way) = way.unit() {
            (self.heading, self.has_turned) = (way, true);
        }
    }

    /// Moves at once by `offset`, or as far as there is open ground.
    pub(crate) fn shift(&mut self, terrain: &Terrain, offset: Vec2) {
        let steps = (offset.size() / RUN_SPEED) as u32;
        for _ in 0..steps {
            let moved = Body::PLAYER.walk(terrain, self.feet.now, None, offset / steps as f32);
            if !moved.stands || moved.ground.is_some_and(|it| it.surface.is_hazard()) {
                break;
            }
            (self.feet, self.ground) = (Track::at(moved.feet), moved.ground);
            self.level = moved.feet.y;
        }
    }

    /// Is pushed level by `offset`, as far as walls and ledges allow.
    pub(crate) fn nudge(&mut self, terrain: &Terrain, offset: Vec2) {
        let moved = match self.is_on_ground() {
            true => Body::PLAYER.walk(terrain, self.feet.now, None, offset),
            false => Body::PLAYER.fly(terrain, self.feet.now, level(offset)),
        };
        if moved.stands == self.is_on_ground() {
            (self.feet.now, self.ground) = (moved.feet, moved.ground);
        }
    }

    pub(crate) fn end_pose(&mut self, pose: Action) {
        if self.action == pose {
            self.begin(Action::Idle);
        }
    }

    /// Goes to `point` at once, and stands or falls from there.
    pub(crate) fn place(&mut self, terrain: &Terrain, point: Vec3) {
        self.put(terrain, point, Action::Idle);
        self.feet = Track::at(point);
    }

    pub(crate) fn return_to_safe_ground(&mut self, terrain: &Terrain) {
        let standing_at = |point| Self::standing_at(terrain, point);
        let is_safe = |it: &Self| it.ground.is_some_and(|it| !it.surface.is_hazard());
        let found = standing_at(self.safe_ground).filter(is_safe);
        let point =
            (found.or_else(|| standing_at(self.start))).map_or(self.start, |it| it.feet.now);
        self.place(terrain, point);
        self.safe_ground = point;
    }

    pub(crate) fn set_safe_ground(&mut self, point: Vec3) {
        self.safe_ground = point;
    }

    /// Throws it up by about `height`. It keeps its speed, and the stick still steers it.
    pub(crate) fn bounce(&mut self, height: f32) {
        self.take_off(Action::Bounce, self.motion().at_most(RUN_SPEED));
        self.momentum.y = sqrt(2.0 * flight::GRAVITY * height) + flight::GRAVITY / 2.0;
    }

    /// Sends it flying away from `source`, unless it is flying so already. It says whether it did.
    pub(crate) fn knock_back(&mut self, source: Vec3) -> bool {
        if matches!(self.action, Action::Hurt | Action::Escape) {
            return false;
        }
        let away = (self.feet.now - source)
            .xz()
            .unit()
            .unwrap_or(-self.heading);
        self.turn(-away);
        self.take_off(Action::Hurt, away * KNOCKBACK.0);
        self.momentum.y = KNOCKBACK.1;
        true
    }

    /// Begins `action` as if the pad had asked for it in the last tick.
    pub(crate) fn start(&mut self, action: Action) {
        self.take_off(action, Vec2::ZERO);
        if matches!(action, Action::Jump | Action::Hop) {
            // Nothing holds A for it.
            self.bounce(if action == Action::Jump { 38.0 } else { 16.0 });
        }
    }

    fn begin(&mut self, action: Action) {
        if self.action != action {
            (self.action, self.ticks) = (action, 0);
        }
    }

    fn take_off(&mut self, action: Action, stride: Vec2) {
        self.begin(action);
        self.momentum = level(stride);
    }

    pub(crate) fn begin_tick(&mut self) {
        self.feet.begin_tick();
        self.seat.begin_tick();
    }

    /// One tick of moving by itself.
    pub(crate) fn tick(
        &mut self,
        terrain: &Terrain,
        intent: &Intent,
        gear: Gear,
        mount: Option<Mount>,
    ) -> Option<Event> {
        self.count_tick(intent.stride != Vec2::ZERO);
        let seat = mount.map_or(0.0, |mount| mount.seat);
        self.seat.now.y += (seat - self.seat.now.y).clamp(-3.0, 3.0);
        match mount {
            Some(mount) => {
                self.ride(terrain, intent, mount);
                None
            }
            None => self.act(terrain, intent, gear),
        }
    }

    /// One tick of being moved.
    pub(crate) fn put(&mut self, terrain: &Terrain, feet: Vec3, action: Action) {
        self.count_tick(false);
        self.take_off(action, Vec2::ZERO);
        (self.feet.now, self.ground) = (feet, Body::PLAYER.column(terrain, feet).ground);
        if action.is_on_ground() {
            self.level = feet.y;
        }
    }

    /// Makes `figure` show where the player is, and what it is doing. `right` is the camera's.
    pub(crate) fn pose(&mut self, look: &PlayerSprite, right: Vec2, figure: &mut Puppet) {
        let animation = Animation::new(Bundle(look.sprite), look.animations[self.action as usize]);
        if self.animation.replace(animation) != Some(animation) {
            figure.play(animation);
        }
        if matches!(self.action, Action::Spin | Action::Twirl) {
            let is_left = (self.ticks / WHIRL_TICKS).is_multiple_of(2);
            figure.face(if is_left { -right } else { right });
            self.has_turned = true;
        } else if core::mem::take(&mut self.has_turned) {
            figure.face(self.heading);
        }
        figure.move_to(Track {
            before: self.feet.before + self.seat.before,
            now: self.feet.now + self.seat.now,
        });
        figure.stand_over(self.ground);
    }

    fn count_tick(&mut self, is_striding: bool) {
        (self.ticks, self.age) = (self.ticks.wrapping_add(1), self.age.wrapping_add(1));
        self.is_striding = is_striding;
    }

    /// What it stands on.
    fn floor(&self) -> Option<Collider> {
        let ground = self.ground.filter(|it| it.height == self.feet.now.y);
        ground.map(|it| it.collider)
    }
}
