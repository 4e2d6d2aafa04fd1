//! Where scripts have put the models of a map.

use core::hash::Hash;

use glam::{Affine3A, EulerRot, Mat3, Vec3};
use heapless::Vec;
use zerocopy::{IntoBytes, TryFromBytes};

use crate::draw::{MAX_MODELS, Pose};
use crate::evt::Value;
use crate::motion::Track;
use crate::{Model, Refusal};

/// One of the world's axes. Y is up, and Z is toward the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoBytes, TryFromBytes)]
#[repr(u8)]
#[expect(missing_docs, reason = "the axes' own names")]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Value for Axis {}

/// How one model differs from the asset.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Placement {
    model: Model,
    pub hidden: bool,
    pub offset: Track,
    /// Degrees about each axis, each within a half turn of the one before.
    angles: Track,
}

impl Placement {
    pub fn rotate(&mut self, axis: Axis, degrees: f32) {
        let Track { before, now } = &mut self.angles;
        let axis = axis as usize;
        now[axis] = libm::remainderf(degrees, 360.0);
        // A picture between two ticks must take the short way round.
        before[axis] = now[axis] + libm::remainderf(before[axis] - now[axis], 360.0);
    }

    fn pose(&self, blend: f32) -> Pose {
        let transform = || {
            let [x, y, z] = self.angles.blend(blend).to_array().map(f32::to_radians);
            let rotation = match self.angles.now {
                Vec3::ZERO => Mat3::IDENTITY,
                _ => Mat3::from_euler(EulerRot::YXZ, y, x, z),
            };
            Affine3A::from_mat3_translation(rotation, self.offset.blend(blend))
        };
        Pose {
            model: self.model.0,
            transform: (!self.hidden).then(transform),
        }
    }
}

/// The models that scripts have touched, in order of index.
#[derive(Debug, Default, Hash)]
pub struct Models {
    count: usize,
    placements: Vec<Placement, MAX_MODELS>,
}

impl Models {
    /// Starts afresh, for a map of `count` models.
    pub fn reset(&mut self, count: usize) {
        self.count = count;
        self.placements.clear();
    }

    pub fn get(&mut self, model: Model) -> Result<&mut Placement, Refusal> {
        Refusal::unless_below(self.count, "model", model.0)?;
        let index = self.placements.partition_point(|it| it.model.0 < model.0);
        if self
            .placements
            .get(index)
            .is_none_or(|it| it.model != model)
        {
            let placement = Placement {
                model,
                ..Placement::default()
            };
            self.placements
                .insert(index, placement)
                .map_err(|_| Refusal::Full {
                    table: "models",
                    size: MAX_MODELS,
                    advice: "join those that move together",
                })?;
        }
        Ok(&mut self.placements[index])
    }

    pub fn begin_tick(&mut self) {
        for placement in &mut self.placements {
            placement.offset.begin_tick();
            placement.angles.begin_tick();
        }
    }

    pub fn poses(&self, blend: f32) -> impl Iterator<Item = Pose> {
        self.placements
            .iter()
            .map(move |placement| placement.pose(blend))
    }
}
