//! A wind that blows to the right, and the dust of a moth's wings.

use super::*;

#[value]
pub enum Variation {
    /// It crosses a stage.
    Gale,
    /// It sifts down.
    WingDust,
}

static CURLS: Swarm = Swarm::burst(image::FX_CURL, 14, 0.6)
    .stagger(0.04)
    .spread(6.0, 20.0, 10.0)
    .travel(260.0, 10.0, 0.0)
    .scatter(20.0, 22.0, 0.0)
    .size(22.0, 38.0)
    .colour(Rgb::WHITE, Rgb(0xC0E8FF))
    .fade(0.08, 0.15);
static DUST: Swarm = Swarm::burst(image::FX_TWINKLE, 6, 0.7)
    .stagger(0.05)
    .spread(14.0, 6.0, 4.0)
    .fall(26.0)
    .size(11.0, 6.0)
    .colour(Rgb(0xFFF0E0), Rgb(0xD0A8FF));

pub fn draw(it: &mut Sight, variation: Variation) {
    it.play(match variation {
        Variation::Gale => &CURLS,
        Variation::WingDust => &DUST,
    });
}
