//! Moves an upright cylinder among a map's triangles.
//!
//! Three rules give floors, slopes, steps, walls and ceilings, from either side of a triangle:
//!
//! - The feet rest on the highest surface under the axis that is no more than a step above them.
//! - The head stops at the lowest surface over the axis.
//! - Whatever lies between step and head height is kept a radius away from the axis.

mod slide;
mod triangle;

use diorama_formats::layout::{Collider, Facing, Layout, Triangle};
use glam::{Vec2, Vec3, Vec3Swizzles};

use slide::{Limit, Obstacle, Obstacles};
use triangle::Gap;

/// How far a body that overlaps a wall, as after stepping off a ledge, leaves it in one tick.
const EASE: f32 = 1.5;
/// The gap kept under a ceiling, so that rounding never turns it into a wall.
const HEAD_GAP: f32 = 0.25;
/// How far above the feet a trigger may lie and still be under them.
const TRIGGER_REACH: f32 = 2.0;

/// The size of something that moves. Its position is the middle of its feet.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub radius: f32,
    pub height: f32,
    /// The highest rise that it walks onto. One equal to the radius climbs slopes of 45 degrees.
    pub step: f32,
}

/// Where a vertical line meets a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub height: f32,
    /// The unit normal of its upper side.
    pub normal: Vec3,
}

impl Surface {
    pub fn is_floor(&self) -> bool {
        Facing::of(self.normal) == Facing::Floor
    }
}

/// What is straight under and over a body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Column {
    pub ground: Option<Surface>,
    /// The greatest height that a ceiling leaves for the feet.
    pub limit: Option<f32>,
}

/// The outcome of [`Body::slide`].
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub feet: Vec3,
    pub column: Column,
    /// Walls press on it from opposite sides.
    pub wedged: bool,
}

/// A triangle beside a body.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub collider: u16,
    /// The unit vector from the body to it.
    pub toward: Vec2,
    /// How far it is from the body's side.
    pub gap: f32,
}

impl Body {
    /// Moves level, as nearly by `wish` as the walls allow. No speed is enough to pass one.
    pub fn slide(&self, layout: &Layout, feet: Vec3, wish: Vec2) -> Slide {
        let top_speed = wish.length() + EASE;
        let (motion, wedged) = self
            .obstacles(layout, feet, top_speed)
            .allow(wish, top_speed);
        let moved = feet + Vec3::new(motion.x, 0.0, motion.y);
        let column = self.column(layout, moved);
        // A step up must leave room for the head.
        if let (Some(ground), Some(limit)) = (column.ground, column.limit)
            && ground.height > limit.max(feet.y)
        {
            let column = self.column(layout, feet);
            return Slide {
                feet,
                column,
                wedged,
            };
        }
        Slide {
            feet: moved,
            column,
            wedged,
        }
    }

    /// Looks down and up from step height.
    pub fn column(&self, layout: &Layout, feet: Vec3) -> Column {
        let mut column = Column::default();
        let solids = near(layout, feet, 0.0).filter(|triangle| is_solid(layout, triangle));
        for surface in solids.filter_map(|solid| triangle::surface_at(solid, feet.xz())) {
            if surface.height > feet.y + self.step {
                let limit = surface.height - self.height;
                column.limit = Some(column.limit.map_or(limit, |other| other.min(limit)));
            } else if column
                .ground
                .is_none_or(|other| surface.height > other.height)
            {
                column.ground = Some(surface);
            }
        }
        column
    }

    /// What is within `reach` of its side, solid or not.
    pub fn walls<'a>(
        self,
        layout: &Layout<'a>,
        feet: Vec3,
        reach: f32,
    ) -> impl Iterator<Item = Wall> + use<'a> {
        let (reach, (low, high)) = (self.radius + reach, self.side(feet));
        near(layout, feet, reach).filter_map(move |triangle| {
            let [Gap { away, width }, _] = triangle::gaps(triangle, feet.xz(), low, high, reach)?;
            Some(Wall {
                collider: triangle.collider.get(),
                toward: -away,
                gap: width - self.radius,
            })
        })
    }

    /// The heights between which it meets walls.
    fn side(&self, feet: Vec3) -> (f32, f32) {
        (feet.y + self.step, feet.y + self.height - HEAD_GAP)
    }

    /// What each triangle within reach demands of the next motion.
    fn obstacles(&self, layout: &Layout, feet: Vec3, top_speed: f32) -> Obstacles {
        let reach = self.radius + top_speed;
        let (low, high) = self.side(feet);
        let limit = |Gap { away, width }| Limit {
            away,
            least: (self.radius - width).min(EASE),
        };
        let mut obstacles = Obstacles::default();
        for triangle in near(layout, feet, reach).filter(|triangle| is_solid(layout, triangle)) {
            if let Some(gaps) = triangle::gaps(triangle, feet.xz(), low, high, reach) {
                let [nearest, face] = gaps.map(limit);
                obstacles.add(Obstacle { nearest, face });
            }
        }
        obstacles
    }
}

/// The colliders that `feet` are on or above, with no ground between.
pub fn colliders_under<'a>(
    layout: &Layout<'a>,
    feet: Vec3,
    ground: Option<Surface>,
) -> impl Iterator<Item = u16> + use<'a> {
    let lowest = ground.map_or(f32::MIN, |ground| ground.height - TRIGGER_REACH);
    colliders_between(layout, feet, lowest)
}

/// The colliders that have a floor or a ceiling at `point`.
pub fn colliders_at<'a>(layout: &Layout<'a>, point: Vec3) -> impl Iterator<Item = u16> + use<'a> {
    colliders_between(layout, point, point.y - TRIGGER_REACH)
}

fn colliders_between<'a>(
    layout: &Layout<'a>,
    point: Vec3,
    lowest: f32,
) -> impl Iterator<Item = u16> + use<'a> {
    let heights = lowest..=point.y + TRIGGER_REACH;
    near(layout, point, 0.0)
        .filter(move |triangle| {
            triangle::surface_at(triangle, point.xz())
                .is_some_and(|at| heights.contains(&at.height))
        })
        .map(|triangle| triangle.collider.get())
}

fn near<'a>(
    layout: &Layout<'a>,
    point: Vec3,
    reach: f32,
) -> impl Iterator<Item = &'a Triangle> + use<'a> {
    let (layout, reach) = (*layout, reach + triangle::SEAM);
    let facings = Facing::ALL.into_iter();
    facings.flat_map(move |facing| layout.near(facing, point - reach, point + reach))
}

fn is_solid(layout: &Layout, triangle: &Triangle) -> bool {
    let collider = layout.colliders.get(usize::from(triangle.collider.get()));
    collider.is_some_and(|collider| collider.flags.get() & Collider::SOLID != 0)
}
