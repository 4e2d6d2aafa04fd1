//! Draws the clusters of a map that are in view.

use diorama_engine::draw::{MAX_MODELS, Pose, View};
use diorama_formats::Malformed;
use diorama_formats::mesh::CUBE_STEPS;
use diorama_formats::microcode::Transform;
use diorama_formats::scenery::{Cluster, Material, Part, Scenery};
use glam::{Affine3A, Vec3};
use zerocopy::big_endian::{F32, U16};

use crate::space::Frustum;
use crate::{ClipSpace, Error, List, Look};

/// A map's scenery, posed and seen from one place.
pub(crate) struct Set<'a> {
    asset: &'a [u8],
    scenery: Scenery<'a>,
    poses: &'a [Pose],
    /// For each model, the index of its pose plus one.
    pose_numbers: [u16; MAX_MODELS],
    view: &'a View,
    space: &'a ClipSpace,
}

/// Where a model is, for the CPU and for the microcode.
struct Placement {
    frustum: Frustum,
    /// It is no error until something of the model is in view.
    transform: Result<Transform, Error>,
    mirrored: bool,
}

impl<'a> Set<'a> {
    pub(crate) fn new(
        asset: &'a [u8],
        poses: &'a [Pose],
        view: &'a View,
        space: &'a ClipSpace,
    ) -> Result<Self, Error> {
        let mut pose_numbers = [0; MAX_MODELS];
        for (number, pose) in (1..).zip(poses) {
            *pose_numbers
                .get_mut(usize::from(pose.model))
                .ok_or(Malformed)? = number;
        }
        Ok(Self {
            asset,
            scenery: Scenery::read(asset)?,
            poses,
            pose_numbers,
            view,
            space,
        })
    }

    pub(crate) fn draw_solid(&self, list: &mut List) -> Result<(), Error> {
        self.draw(false, list)
    }

    pub(crate) fn draw_translucent(&self, list: &mut List) -> Result<(), Error> {
        self.draw(true, list)
    }

    fn draw(&self, translucent: bool, list: &mut List) -> Result<(), Error> {
        let mut unposed = None;
        // What the list has now: a material's index, and a pose's number.
        let (mut current_material, mut current_pose) = (None, None);
        for part in self.scenery.parts {
            let material = item(self.scenery.materials, part.material)?;
            if (material.translucent != 0) != translucent {
                continue;
            }
            let pose_number = *item(&self.pose_numbers, part.model)?;
            let placement = match pose_number
                .checked_sub(1)
                .map(|index| self.poses[usize::from(index)].transform)
            {
                None => unposed.get_or_insert_with(|| self.place(&Affine3A::IDENTITY)),
                Some(Some(pose)) => &self.place(&self.about_pivot(part, &pose)?),
                Some(None) => continue,
            };

            let clusters = part.clusters.of(self.scenery.clusters)?.iter();
            let mut visible = clusters
                .filter(|cluster| placement.shows(cluster))
                .peekable();
            if visible.peek().is_none() {
                continue;
            }
            if current_material.replace(part.material) != Some(part.material) {
                list.asset_commands(material.commands.of(self.scenery.commands)?, self.asset)?;
            }
            if current_pose.replace(pose_number) != Some(pose_number) {
                list.transform(&placement.transform?)?;
            }
            list.shading(self.look(material, placement).into())?;
            visible.try_for_each(|cluster| list.cluster(cluster, self.asset))?;
        }
        Ok(())
    }

    fn about_pivot(&self, part: &Part, pose: &Affine3A) -> Result<Affine3A, Malformed> {
        let pivot = point(item(self.scenery.models, part.model)?.pivot);
        Ok(Affine3A::from_translation(pivot) * *pose * Affine3A::from_translation(-pivot))
    }

    fn place(&self, movement: &Affine3A) -> Placement {
        let header = self.scenery.header;
        let cube = Affine3A::from_translation(point(header.origin))
            * Affine3A::from_scale(Vec3::splat(header.side.get()));
        let space = self.space.after(&(*movement * cube));
        let sun = movement.matrix3.transpose() * self.view.light.direction;
        Placement {
            frustum: space.frustum(),
            transform: space.transform(sun.normalize_or_zero()),
            mirrored: movement.matrix3.determinant() < 0.0,
        }
    }

    fn look(&self, material: &Material, placement: &Placement) -> Look {
        Look {
            light: (material.lit != 0).then_some(self.view.light),
            fog: self.view.fog,
            translucent: material.translucent != 0,
            two_sided: material.two_sided != 0,
            mirrored: placement.mirrored,
        }
    }
}

impl Placement {
    fn shows(&self, cluster: &Cluster) -> bool {
        let corner =
            |steps: [U16; 3]| Vec3::from(steps.map(|step| f32::from(step.get()))) / CUBE_STEPS;
        self.frustum
            .touches(corner(cluster.low), corner(cluster.high))
    }
}

fn item<T>(items: &[T], index: U16) -> Result<&T, Malformed> {
    items.get(usize::from(index.get())).ok_or(Malformed)
}

fn point(coordinates: [F32; 3]) -> Vec3 {
    coordinates.map(F32::get).into()
}
