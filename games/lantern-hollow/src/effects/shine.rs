//! A glow-worm's light.

use super::*;

#[value]
pub enum Variation {
    /// A steady halo, until it is dismissed.
    Glow,
    /// All of it at once.
    Flash,
}

const LIME: Rgb = Rgb(0xE8FF90);

static HALO: Swarm = Swarm::card(image::FX_HALO, 76.0);
static MOTES: Swarm = Swarm::stream(image::FX_TWINKLE, 5, 1.2)
    .spread(22.0, 10.0, 10.0)
    .travel(0.0, 18.0, 0.0)
    .size(9.0, 6.0)
    .colour(Rgb::WHITE, LIME);
static GLARE: Swarm = Swarm::burst(image::FX_HALO, 1, 0.4)
    .size(60.0, 190.0)
    .drag(1.0)
    .fade(0.0, 0.3);
static RAYS: Swarm = Swarm::burst(image::FX_TWINKLE, 14, 0.7)
    .halo(8.0, 110.0)
    .drag(1.0)
    .size(22.0, 14.0)
    .colour(Rgb::WHITE, LIME);

pub fn draw(it: &mut Sight, variation: Variation) {
    match variation {
        Variation::Glow => {
            let size = (it.age() * 5.0).min(1.0) * it.stays(0.2) + 0.05 * sin(it.age() * 5.0);
            it.show(&HALO, 0)
                .scale(size.max(0.0))
                .tint(LIME)
                .opacity(0.6);
            it.play(&MOTES);
        }
        Variation::Flash => {
            it.in_front();
            it.play(&GLARE);
            it.play(&RAYS);
        }
    }
}
