//! Light and fog in the microcode's numbers.

use diorama_engine::draw::{Colour, Fog, Light};
use diorama_formats::microcode::{FOG_STEPS, FULL_LIGHT, Shading};
use zerocopy::big_endian::U16;

use crate::NEAR;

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
            let steps = ((fog.end - fog.start) * steps_per_unit).max(1.0);
            let density = (f32::from(u8::MAX) * 65536.0 / steps) as u32;
            shading.fog_start = ((fog.start * steps_per_unit) as i16).into();
            shading.fog_density = [density >> 16, density].map(|half| (half as u16).into());
        }
        shading
    }
}

fn brightness([red, green, blue]: Colour) -> [U16; 4] {
    // 255 becomes `FULL_LIGHT`.
    [red, green, blue, 0].map(|channel| (u16::from(channel) + u16::from(channel >> 7)).into())
}
