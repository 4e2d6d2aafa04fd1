//! Natives for what is seen: models, sky, light, fog and the camera.

use diorama_formats::layout::MAX_EXTENT;
use diorama_macros::native;
use glam::Vec3;

use super::{angle, length};
use crate::camera::direction;
use crate::draw::Fog;
use crate::{Axis, Model, Refusal, Rgb, World};

/// Puts `model` this far from where the map has it. It stays until it is moved again.
#[doc(alias = "TranslateModel")]
#[native]
pub fn move_model(world: &mut World, model: Model, x: f32, y: f32, z: f32) -> Result<(), Refusal> {
    let offset = Vec3::new(length("x", x)?, length("y", y)?, length("z", z)?);
    world.models.get(model)?.offset.now = offset;
    Ok(())
}

/// Sets the angle of `model` about `axis`, through its own origin, anticlockwise.
///
/// Each axis keeps its angle. Z is applied first, then X, then Y.
#[doc(alias = "RotateModel")]
#[native]
pub fn rotate_model(
    world: &mut World,
    model: Model,
    degrees: f32,
    axis: Axis,
) -> Result<(), Refusal> {
    let degrees = angle("degrees", degrees)?;
    world.models.get(model)?.rotate(axis, degrees);
    Ok(())
}

/// Shows or hides `model`. Its collider, if it has one, stays.
#[doc(alias = "EnableModel")]
#[native]
pub fn show_model(world: &mut World, model: Model, shown: bool) -> Result<(), Refusal> {
    world.models.get(model)?.hidden = !shown;
    Ok(())
}

/// Sets the colour behind everything.
#[native]
pub fn set_sky(world: &mut World, colour: Rgb) {
    world.atmosphere.sky = colour.into();
}

/// Sets what the sun adds to a surface that faces it, and what every surface gets.
#[native]
pub fn set_light(world: &mut World, sun: Rgb, ambient: Rgb) {
    let light = &mut world.atmosphere.light;
    (light.sun, light.ambient) = (sun.into(), ambient.into());
}

/// Puts the sun `pitch` above the horizon, and `yaw` round from +Z toward +X.
#[native]
pub fn set_sun(world: &mut World, pitch: f32, yaw: f32) -> Result<(), Refusal> {
    world.atmosphere.light.direction = direction(angle("pitch", pitch)?, angle("yaw", yaw)?);
    Ok(())
}

/// Fills the air with fog, from none at `start` to solid at `end`, both measured from the camera.
#[doc(alias = "EnableWorldFog")]
#[native]
pub fn set_fog(world: &mut World, colour: Rgb, start: f32, end: f32) -> Result<(), Refusal> {
    let start = Refusal::unless_in(0.0..=MAX_EXTENT, "start", start)?;
    let end = Refusal::unless_in(start + 1.0..=2.0 * MAX_EXTENT, "end", end)?;
    world.atmosphere.fog = Some(Fog {
        colour: colour.into(),
        start,
        end,
    });
    Ok(())
}

/// Removes the fog.
#[native]
pub fn clear_fog(world: &mut World) {
    world.atmosphere.fog = None;
}

/// Puts the camera `boom` away from the player, `pitch` above level, and `yaw` round from +Z
/// toward +X. Each map starts with 450, 15 and 0.
#[doc(alias("SetCamDistance", "SetCamPitch"))]
#[native]
pub fn set_camera(world: &mut World, boom: f32, pitch: f32, yaw: f32) -> Result<(), Refusal> {
    let boom = Refusal::unless_in(64.0..=MAX_EXTENT, "boom", boom)?;
    let pitch = Refusal::unless_in(-85.0..=85.0, "pitch", pitch)?;
    world.camera.set_boom(boom, pitch, angle("yaw", yaw)?);
    Ok(())
}
