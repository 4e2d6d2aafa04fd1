//! Draws the clusters of a map that are in view.

use core::ops::Range;

use diorama_engine::draw::{MAX_MODELS, PLAIN, Panned, Tint};
use diorama_engine::maths::Measure;
use diorama_formats::rdp;
use diorama_formats::scenery::{Cluster, Material, Part, Scenery};
use diorama_formats::{Malformed, Run};
use glam::{Affine3A, Vec3};
use zerocopy::big_endian::U16;

use crate::order::{Kind, Order};
use crate::shading::{tinted, veil};
use crate::space::Frustum;
use crate::{ClipSpace, Error, List, Look, Shot};

/// A map's scenery, posed and seen from one place.
pub(crate) struct Set<'a> {
    shot: &'a Shot<'a>,
    asset: &'a [u8],
    scenery: Scenery<'a>,
    /// The parts that have depth.
    middle: Range<usize>,
    /// For each model, the index of its pose plus one.
    pose_numbers: &'a [u16; MAX_MODELS],
    unmoved: Placement,
}

/// Where a model is, for the CPU and for the microcode.
struct Placement {
    /// From the scenery's cube to the world.
    cube: Affine3A,
    space: ClipSpace,
    frustum: Frustum,
    /// That of its pose, or zero for all that are in their places.
    number: u16,
}

/// A part that is in view.
struct Seen<'a> {
    part: &'a Part,
    material: &'a Material,
    placement: &'a Placement,
    tint: Tint,
    /// From the first that is in view.
    clusters: &'a [Cluster],
}

/// What the list has now.
#[derive(Default)]
struct Current {
    material: Option<U16>,
    pan: [u16; 2],
    placement: Option<u16>,
    /// The tint of the shading, which is for that placement, and whether it is lit and has two sides.
    shading: Option<(u32, u8, u8)>,
}

impl<'a> Set<'a> {
    /// The zeros of `pose_numbers` are lent, or they would be copied with it.
    pub(crate) fn new(
        asset: &'a [u8],
        shot: &'a Shot<'a>,
        pose_numbers: &'a mut [u16; MAX_MODELS],
    ) -> Result<Self, Error> {
        for (number, pose) in (1..).zip(&shot.picture.poses) {
            *pose_numbers
                .get_mut(usize::from(pose.model))
                .ok_or(Malformed)? = number;
        }
        let scenery = Scenery::read(asset)?;
        let middle = scenery.header.middle;
        let first = usize::from(middle.first.get());
        Ok(Self {
            shot,
            asset,
            scenery,
            middle: first..first + usize::from(middle.count.get()),
            pose_numbers,
            unmoved: Placement::new(&scenery, shot, &Affine3A::IDENTITY, 0),
        })
    }

    /// Draws the back layer and what is solid of the middle, and puts the rest of that in `order`.
    pub(crate) fn draw_solid(&self, order: &mut Order, list: &mut List) -> Result<(), Error> {
        self.draw_parts(0..self.middle.end, order, list)
    }

    pub(crate) fn draw_front(&self, order: &mut Order, list: &mut List) -> Result<(), Error> {
        self.draw_parts(self.middle.end..self.scenery.parts.len(), order, list)
    }

    #[inline(never)]
    fn draw_parts(
        &self,
        indices: Range<usize>,
        order: &mut Order,
        list: &mut List,
    ) -> Result<(), Error> {
        let mut current = Current::default();
        let parts = self.scenery.parts.get(indices.clone()).ok_or(Malformed)?;
        for (index, part) in indices.zip(parts) {
            self.if_seen(part, |seen| {
                let is_solid = seen.is_solid();
                if !is_solid && self.middle.contains(&index) {
                    return order.add(Kind::Part, index, seen.centre());
                }
                // What is veiled has a shading and modes of its own.
                current.shading.take_if(|_| !is_solid);
                self.draw(seen, &mut current, list)?;
                if !is_solid {
                    (current.material, current.shading) = (None, None);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn draw_translucent(&self, index: usize, list: &mut List) -> Result<(), Error> {
        let part = &self.scenery.parts[index];
        self.if_seen(part, |seen| self.draw(seen, &mut Current::default(), list))
    }

    /// Calls `action` if any of `part` is in view.
    #[inline(always)]
    fn if_seen(
        &self,
        part: &Part,
        action: impl FnOnce(&Seen) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let number = *item(self.pose_numbers, part.model)?;
        let pose = (number.checked_sub(1)).map(|it| &self.shot.picture.poses[usize::from(it)]);
        let tint = pose.map_or(PLAIN, |it| it.tint);
        let placement = match pose.and_then(|it| it.movement.as_ref()) {
            _ if tint[3] == 0 => return Ok(()),
            Some(movement) => &Placement::new(&self.scenery, self.shot, movement, number),
            None => &self.unmoved,
        };
        let clusters = part.clusters.of(self.scenery.clusters)?;
        let Some(first) = clusters.iter().position(|it| placement.shows(it)) else {
            return Ok(());
        };
        action(&Seen {
            part,
            material: item(self.scenery.materials, part.material)?,
            placement,
            tint,
            clusters: &clusters[first..],
        })
    }

    fn draw(&self, seen: &Seen, current: &mut Current, list: &mut List) -> Result<(), Error> {
        let Seen {
            part,
            material,
            placement,
            ..
        } = *seen;
        if current.material.replace(part.material) != Some(part.material) {
            self.send(material.commands, list)?;
            current.pan = [0; 2];
        }
        let may_pan = material.wraps != 0 && !self.shot.picture.pans.is_empty();
        let pan = if may_pan {
            self.pan(part, material)
        } else {
            [0; 2]
        };
        if core::mem::replace(&mut current.pan, pan) != pan {
            list.rdp([
                rdp::SYNC_TILE,
                rdp::pan_tile(pan, material.size.map(U16::get)),
            ])?;
        }
        if current.placement.replace(placement.number) != Some(placement.number) {
            placement.enter(self.shot, list)?;
            current.shading = None;
        }
        let tint = u32::from_ne_bytes(seen.tint);
        let shading = (tint, material.lit, material.two_sided);
        if current.shading.replace(shading) != Some(shading) {
            self.shade(seen, list)?;
        }
        for (number, cluster) in seen.clusters.iter().enumerate() {
            if number == 0 || placement.shows(cluster) {
                list.cluster(cluster, self.asset)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn shade(&self, seen: &Seen, list: &mut List) -> Result<(), Error> {
        let (view, material) = (self.shot.view, seen.material);
        let look = Look {
            light: (material.lit != 0).then_some(view.light),
            fog: view.fog,
            translucent: !seen.is_solid(),
            two_sided: material.two_sided != 0,
            mirrored: seen.placement.cube.matrix3.determinant() < 0.0,
        };
        let mut shading = look.into();
        if seen.tint != PLAIN {
            tinted(&mut shading, seen.tint);
        }
        if look.translucent && (material.translucent == 0 || view.fog.is_some()) {
            self.send(material.veiled, list)?;
            veil(self.shot, seen.centre(), &mut shading, list)?;
        }
        list.shading(shading)
    }

    fn send(&self, commands: Run, list: &mut List) -> Result<(), Error> {
        list.material(commands.of(self.scenery.commands)?)
    }

    /// How far the texture of `part` has slid, in quarters of a texel.
    #[inline(never)]
    fn pan(&self, part: &Part, material: &Material) -> [u16; 2] {
        let targets = [
            Panned::Model(part.model.get()),
            Panned::Material(part.name.get()),
        ];
        let pans = self.shot.picture.pans.iter();
        let pans = pans.filter(|pan| targets.contains(&pan.target));
        pans.fold([0; 2], |sum, pan| {
            [0, 1].map(|axis| {
                // Two repeats. The size of an axis that wraps is a power of two.
                let period = 8 * u32::from(material.size[axis].get());
                let quarters = (u32::from(pan.offset[axis]) * period) >> u16::BITS;
                let wraps = u16::from(material.wraps >> axis & 1);
                wraps * ((sum[axis] + quarters as u16) & (period as u16 - 1))
            })
        })
    }
}

impl Placement {
    #[inline(never)]
    fn new(scenery: &Scenery, shot: &Shot, movement: &Affine3A, number: u16) -> Self {
        let origin = Vec3::from(scenery.header.origin.map(f32::from));
        let cube = Affine3A {
            matrix3: movement.matrix3 * scenery.header.side.get(),
            translation: movement.transform_point3a(origin.into()),
        };
        let space = shot.space.after(&cube);
        Self {
            cube,
            space,
            frustum: space.frustum(),
            number,
        }
    }

    /// Makes it the transform of what follows.
    #[inline(never)]
    fn enter(&self, shot: &Shot, list: &mut List) -> Result<(), Error> {
        let sun = self.cube.matrix3.transpose() * shot.view.light.direction;
        list.transform(&self.space.transform(sun.unit().unwrap_or_default())?)
    }

    #[inline(never)]
    fn shows(&self, cluster: &Cluster) -> bool {
        (self.frustum).touches(fraction(cluster.low), fraction(cluster.high))
    }
}

impl Seen<'_> {
    fn is_solid(&self) -> bool {
        self.material.translucent == 0 && self.tint[3] == u8::MAX
    }

    fn centre(&self) -> Vec3 {
        (self.placement.cube).transform_point3(fraction(self.part.centre))
    }
}

#[inline(always)]
fn fraction(steps: [U16; 3]) -> Vec3 {
    // Below a 1, the bits of a float are a fraction already.
    let float = |it: U16| f32::from_bits(1.0_f32.to_bits() | u32::from(it.get()) << 7) - 1.0;
    Vec3::new(float(steps[0]), float(steps[1]), float(steps[2]))
}

fn item<T>(items: &[T], index: U16) -> Result<&T, Malformed> {
    items.get(usize::from(index.get())).ok_or(Malformed)
}
