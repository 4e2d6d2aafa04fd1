//! An item's `icon`, held over a head until it is dismissed.

use super::*;

const SIZE: f32 = 22.0;

pub fn draw(it: &mut Sight, icon: Image) {
    let size = SIZE * (it.age() * 8.0).min(1.0) * it.stays(0.15);
    let centre = it.position() + Vec3::Y * SIZE * 0.6;
    if let Some(mut canvas) = it.canvas() {
        canvas.card(centre, Vec2::splat(size), Paint::image(icon));
    }
}
