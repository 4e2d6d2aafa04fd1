//! Where scripts and clips have put the models of a map, and how they look.

mod clips;
mod pans;

use alloc::vec::Vec;
use core::array::from_fn;
use core::hash::{Hash, Hasher};

use diorama_formats::Malformed;
use diorama_formats::layout::Layout;
use diorama_formats::models::{Models as Tables, Node};
use glam::{Affine3A, EulerRot, Mat3, Vec3};
use zerocopy::{IntoBytes, TryFromBytes};

use crate::draw::{DrawList, MAX_MODELS, PLAIN, Pose, Tint, product};
use crate::evt::Value;
use crate::hash::hashed;
use crate::{Model, Refusal, hash};
use clips::Clips;
use pans::Pans;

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
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    model: Model,
    pub hidden: bool,
    pub tint: Tint,
    pub offset: Vec3,
    /// Radians about each axis.
    pub angles: Vec3,
    pub scale: Vec3,
    /// The track that last posed it, and the time in that.
    keyed: Option<(u16, f32)>,
    /// Whether all that is in it has a placement too.
    has_members: bool,
    /// Whether it has been changed since the last tick, and whether it or a group changed in that.
    is_stale: bool,
    is_fresh: bool,
    /// Whether either of its movements is any.
    is_moved: bool,
    /// With what its groups add: its tint, which is clear if it is hidden.
    shown: Tint,
    /// Likewise, what moved it a tick ago and what moves it. These are smaller than `Affine3A`s.
    movements: [[f32; 12]; 2],
}

impl Placement {
    fn new(model: Model) -> Self {
        Self {
            model,
            hidden: false,
            tint: PLAIN,
            offset: Vec3::ZERO,
            angles: Vec3::ZERO,
            scale: Vec3::ONE,
            keyed: None,
            has_members: false,
            is_stale: true,
            is_fresh: false,
            is_moved: false,
            shown: PLAIN,
            movements: [Affine3A::IDENTITY.to_cols_array(); 2],
        }
    }

    /// What moves it within its group: its clip, and then its script.
    fn own_movement(&self, node: &Node, tables: &Tables) -> Result<Affine3A, Malformed> {
        let keyed = (self
            .keyed
            .map(|(track, time)| clips::movement(tables, track, time)))
        .transpose()?;
        let pivot = keyed.map_or(node.pivot.get(), |it| it.transform_point3(node.pivot.get()));
        let Vec3 { x, y, z } = self.angles;
        let scale = Mat3::from_diagonal(self.scale);
        let shape = match self.angles {
            Vec3::ZERO => scale,
            _ => Mat3::from_euler(EulerRot::YXZ, y, x, z) * scale,
        };
        let scripted =
            Affine3A::from_mat3_translation(shape, self.offset + (pivot - shape * pivot));
        Ok(keyed.map_or(scripted, |keyed| scripted * keyed))
    }

    fn pose(&self, blend: f32) -> Pose {
        let [before, now] = &self.movements;
        let transform = || match self.is_fresh && blend < 1.0 {
            true => {
                Affine3A::from_cols_array(&from_fn(|i| before[i] + (now[i] - before[i]) * blend))
            }
            false => Affine3A::from_cols_array(now),
        };
        Pose {
            model: self.model.0,
            tint: self.shown,
            movement: (self.is_moved && self.shown[3] > 0).then(transform),
        }
    }
}

impl Hash for Placement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.model, self.hidden, self.tint).hash(state);
        self.keyed.map(|(track, _)| track).hash(state);
        let vectors = [self.offset, self.angles, self.scale].map(<[f32; 3]>::from);
        hash::floats(state, vectors.into_iter().flatten());
        hash::floats(state, self.keyed.map(|(_, time)| time));
    }
}

/// The models of a map or a stage.
#[derive(Debug)]
pub struct Models {
    /// Where the asset has the origin of each.
    pivots: Vec<Vec3>,
    /// Those that have been touched, in order of index, so each comes after its group.
    placements: Vec<Placement>,
    pub clips: Clips,
    pub pans: Pans,
}

hashed!(Models { placements, clips, pans } floats {} derived { pivots });

impl Default for Models {
    fn default() -> Self {
        Self {
            pivots: Vec::with_capacity(MAX_MODELS),
            placements: Vec::with_capacity(MAX_MODELS),
            clips: Clips::default(),
            pans: Pans::default(),
        }
    }
}

impl Models {
    /// Starts afresh, for a new map or stage.
    pub fn reset(&mut self, layout: &Layout) -> Result<(), Malformed> {
        let tables = layout.models()?;
        self.pivots.clear();
        (self.pivots).extend(
            tables
                .nodes
                .iter()
                .take(MAX_MODELS)
                .map(|it| it.pivot.get()),
        );
        self.placements.clear();
        self.clips.reset(&tables);
        self.pans.reset(&tables)
    }

    /// The placement of `model`, to change.
    pub fn get(&mut self, model: Model) -> Result<&mut Placement, Refusal> {
        Refusal::unless_below(self.pivots.len(), "model", model.0)?;
        Ok(touch(&mut self.placements, model))
    }

    /// Where the last tick has left the origin of `model`.
    pub fn origin(&self, model: Model) -> Result<Vec3, Refusal> {
        Refusal::unless_below(self.pivots.len(), "model", model.0)?;
        let pivot = self.pivots[usize::from(model.0)];
        Ok(find(&self.placements, model).map_or(pivot, |index| {
            Affine3A::from_cols_array(&self.placements[index].movements[1]).transform_point3(pivot)
        }))
    }

    /// Comes after all that changes models.
    pub fn tick(&mut self, layout: &Layout) -> Result<(), Malformed> {
        self.pans.tick();
        if self.placements.is_empty() && self.clips.is_untouched() {
            return Ok(());
        }
        let (tables, placements) = (layout.models()?, &mut self.placements);
        self.clips.tick(&tables, |model, keyed| {
            touch(placements, model).keyed = Some(keyed);
        })?;
        let mut index = 0;
        while let Some(placement) = placements.get_mut(index) {
            let model = placement.model.0;
            let node = tables.nodes.get(usize::from(model)).ok_or(Malformed)?;
            if !core::mem::replace(&mut placement.has_members, true) {
                for member in model + 1..node.end.get() {
                    touch(placements, Model(member)).has_members = true;
                }
            }
            let (earlier, rest) = placements.split_at_mut(index);
            let group = find(earlier, Model(node.parent.get())).ok();
            settle(&mut rest[0], group.map(|it| &earlier[it]), node, &tables)?;
            index += 1;
        }
        Ok(())
    }

    /// Those that may have moved in the last [`tick`](Self::tick), with what takes each from its place.
    pub fn moved(&self) -> impl Iterator<Item = (Model, Affine3A)> {
        let fresh = self.placements.iter().filter(|it| it.is_fresh);
        fresh.map(|it| (it.model, Affine3A::from_cols_array(&it.movements[1])))
    }

    pub fn draw(&self, blend: f32, list: &mut DrawList) {
        let changed = (self.placements.iter()).filter(|it| it.is_moved || it.shown != PLAIN);
        list.poses.extend(changed.map(|it| it.pose(blend)));
        list.pans.extend(self.pans.all(blend));
    }
}

fn find(placements: &[Placement], model: Model) -> Result<usize, usize> {
    placements.binary_search_by_key(&model.0, |it| it.model.0)
}

fn touch(placements: &mut Vec<Placement>, model: Model) -> &mut Placement {
    let index = find(placements, model).unwrap_or_else(|index| {
        placements.insert(index, Placement::new(model));
        index
    });
    placements[index].is_stale = true;
    &mut placements[index]
}

/// Works out again what is seen of a model, if it or its `group` has changed.
fn settle(
    placement: &mut Placement,
    group: Option<&Placement>,
    node: &Node,
    tables: &Tables,
) -> Result<(), Malformed> {
    let is_fresh = placement.is_stale || group.is_some_and(|group| group.is_fresh);
    if !(is_fresh || placement.is_fresh) {
        return Ok(());
    }
    (placement.is_stale, placement.is_fresh) = (false, is_fresh);
    if is_fresh {
        let mut movement = placement.own_movement(node, tables)?;
        placement.shown = if placement.hidden {
            [0; 4]
        } else {
            placement.tint
        };
        if let Some(group) = group {
            movement = Affine3A::from_cols_array(&group.movements[1]) * movement;
            placement.shown = product(placement.shown, group.shown);
        }
        placement.movements = [placement.movements[1], movement.to_cols_array()];
        placement.is_moved = placement.movements != [Affine3A::IDENTITY.to_cols_array(); 2];
    }
    Ok(())
}
