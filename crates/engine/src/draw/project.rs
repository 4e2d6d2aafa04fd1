//! From the world to the screen.

use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use glam::{Vec2, Vec3};

use super::View;
use crate::maths::Measure;

/// A [`View`], made ready to project many points.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    eye: Vec3,
    forward: Vec3,
    /// These two are as long as the pixels that one unit covers at a depth of one.
    right: Vec3,
    down: Vec3,
}

impl View {
    /// The pixel at which `point` is seen, which may be off the screen. Nothing behind the camera has one.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        self.projection().project(point)
    }

    /// The ways in the world that are right and up on the screen.
    pub fn sides(&self) -> (Vec3, Vec3) {
        let [right, up, _] = self.axes();
        (right, up)
    }

    fn axes(&self) -> [Vec3; 3] {
        let forward = (self.target - self.eye).unit().unwrap_or(Vec3::NEG_Z);
        let right = forward.cross(Vec3::Y).unit().unwrap_or(Vec3::X);
        [right, right.cross(forward), forward]
    }

    /// What projects many points more quickly.
    pub fn projection(&self) -> Projection {
        let [right, up, forward] = self.axes();
        let lens = f32::from(SCREEN_HEIGHT / 2) / libm::tanf(self.field_of_view / 2.0);
        Projection {
            eye: self.eye,
            forward,
            right: right * lens,
            down: -up * lens,
        }
    }
}

impl Projection {
    /// See [`View::project`].
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let centre = Vec2::new(SCREEN_WIDTH.into(), SCREEN_HEIGHT.into()) / 2.0;
        let across = Vec2::new(offset.dot(self.right), offset.dot(self.down));
        (depth >= 1.0).then(|| centre + across * depth.recip())
    }
}
