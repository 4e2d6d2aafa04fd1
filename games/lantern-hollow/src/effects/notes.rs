//! A tune, drifting upward.

use super::*;

static NOTES: Swarm = Swarm::burst(image::FX_NOTE, 7, 1.1)
    .stagger(0.1)
    .spread(14.0, 4.0, 4.0)
    .travel(0.0, 34.0, 0.0)
    .scatter(26.0, 8.0, 0.0)
    .size(12.0, 16.0)
    .colour(Rgb(0xFFE070), Rgb(0xFFA0C8))
    .fade(0.1, 0.3);

pub fn draw(it: &mut Sight) {
    it.play(&NOTES);
}
