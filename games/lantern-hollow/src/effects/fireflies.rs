//! Specks of light that drift over a wide patch of ground, until dismissed.

use super::*;

#[value]
pub enum Variation {
    Fireflies,
    Spores,
}

static SPECKS: Swarm = Swarm::stream(image::FX_TWINKLE, 24, 4.0)
    .spread(260.0, 30.0, 90.0)
    .travel(0.0, 40.0, 0.0)
    .scatter(24.0, 12.0, 10.0)
    .size(7.0, 5.0)
    .variety(0.4)
    .fade(1.0, 1.5);

pub fn draw(it: &mut Sight, variation: Variation) {
    it.play(&SPECKS)
        .offset(0.0, 35.0, 0.0)
        .tint(match variation {
            Variation::Fireflies => Rgb(0xF0FF90),
            Variation::Spores => Rgb(0xA0FFF0),
        });
}
