//! Light and fog in the microcode's numbers.

use diorama_engine::draw::{Colour, Fog, Light, Tint};
use diorama_engine::maths::greater;
use diorama_formats::microcode::{FOG_STEPS, FULL_LIGHT, Shading};
use diorama_formats::rdp::{self, op};
use glam::Vec3;
use zerocopy::big_endian::U16;

use crate::cube::round;
use crate::{Error, List, NEAR, Shot, with_alpha};

/// How the microcode treats what is drawn next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// Without it, vertex colours show as they are.
    pub light: Option<Light>,
    /// The fog, unless `translucent` claims shade alpha.
    pub fog: Option<Fog>,
    /// Whether shade alpha is the vertices' own.
    pub translucent: bool,
    /// Whether backs are drawn too.
    pub two_sided: bool,
    /// Whether the transform swaps fronts and backs.
    pub mirrored: bool,
}

impl From<Look> for Shading {
    fn from(look: Look) -> Self {
        let (ambient, sun) = look
            .light
            .map_or(([u8::MAX; 3], [0; 3]), |light| (light.ambient, light.sun));
        let front = if look.mirrored { 1 } else { -1 };
        let other = if look.two_sided { -front } else { front };
        let mut shading = Self {
            ambient: brightness(ambient),
            sun: brightness(sun),
            windings: [front, other, 0, 0].map(Into::into),
            ..Self::default()
        };
        if look.translucent {
            shading.vertex_alpha = FULL_LIGHT.into();
        } else if let Some(fog) = look.fog {
            let steps_per_unit = f32::from(FOG_STEPS) / NEAR;
            let steps = greater((fog.end - fog.start) * steps_per_unit, 1.0);
            let density = (f32::from(u8::MAX) * 65536.0 / steps) as u32;
            shading.fog_start = ((fog.start * steps_per_unit) as i16).into();
            shading.fog_density = [density >> 16, density].map(|half| (half as u16).into());
        }
        shading
    }
}

/// Multiplies what `shading` gives by `tint`.
pub(crate) fn tinted(shading: &mut Shading, tint: Tint) {
    let scale = |light: &mut U16, by: u8| {
        light.set(((u32::from(light.get()) * (u32::from(by) + 1)) >> 8) as u16)
    };
    for lights in [&mut shading.ambient, &mut shading.sun] {
        lights
            .iter_mut()
            .zip(tint)
            .for_each(|(light, by)| scale(light, by));
    }
    scale(&mut shading.vertex_alpha, tint[3]);
}

/// Gives something translucent the fog of one `point`, as its shade alpha cannot carry any: takes that
/// much from its light, and puts it in the primitive colour for a [hazy](rdp::Source::hazy) combiner.
pub(crate) fn veil(
    shot: &Shot,
    point: Vec3,
    shading: &mut Shading,
    list: &mut List,
) -> Result<(), Error> {
    let haze = shot.view.fog.map_or([0; 3], |fog| {
        let depth = shot.space.depth_row().dot(point.extend(1.0)) * NEAR;
        let share = ((depth - fog.start) / (fog.end - fog.start)).clamp(0.0, 1.0);
        let share = round(share * 255.0) as u8;
        tinted(shading, with_alpha([!share; 3], u8::MAX));
        (fog.colour).map(|channel| ((u16::from(channel) * (u16::from(share) + 1)) >> 8) as u8)
    });
    list.rdp([rdp::colour(op::SET_PRIMITIVE_COLOUR, with_alpha(haze, 0))])
}

fn brightness([red, green, blue]: Colour) -> [U16; 4] {
    // 255 becomes `FULL_LIGHT`.
    [red, green, blue, 0].map(|channel| (u16::from(channel) + u16::from(channel >> 7)).into())
}
