//! A map's sky, light and fog.

use core::hash::{Hash, Hasher};

use zerocopy::{FromBytes, IntoBytes};

use crate::draw::{Colour, Fog, Light, SKY};
use crate::evt::Value;
use crate::hash;

/// A colour, written as `Rgb(0xRRGGBB)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoBytes, FromBytes)]
#[repr(transparent)]
pub struct Rgb(pub u32);

impl Value for Rgb {}

impl From<Rgb> for Colour {
    fn from(colour: Rgb) -> Self {
        let [_, channels @ ..] = colour.0.to_be_bytes();
        channels
    }
}

/// The default is a clear day.
#[derive(Clone, Debug)]
pub struct Atmosphere {
    pub sky: Colour,
    pub light: Light,
    pub fog: Option<Fog>,
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self {
            sky: SKY,
            light: Light::default(),
            fog: None,
        }
    }
}

impl Hash for Atmosphere {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { sky, light, fog } = self;
        (sky, light.sun, light.ambient, fog.map(|fog| fog.colour)).hash(state);
        hash::floats(state, light.direction.to_array());
        hash::floats(state, fog.iter().flat_map(|fog| [fog.start, fog.end]));
    }
}
