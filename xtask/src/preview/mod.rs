//! A picture of an asset, drawn by the emulated console with the renderer that games use, or its sound.

mod flat;
mod sound;
mod sprite;
mod text;

use anyhow::{Context, Result};
use diorama_engine::draw::{self, DrawList, Light, View};
use diorama_formats::mesh::CUBE_STEPS;
use diorama_formats::scenery::Scenery;
use diorama_formats::store::Store;
use diorama_formats::{SCREEN_HEIGHT, SCREEN_WIDTH};
use diorama_render::{Assets, NEAR, render};
use glam::Vec3;
use image::RgbImage;

use crate::rig::{Rig, TARGET};
pub use flat::image;
pub use sound::{AudioArgs, Audition};
pub use sprite::{Film, films};
pub use text::pages;

const SKY: draw::Colour = [112, 136, 168];
/// The usual lens.
const FIELD_OF_VIEW: f32 = 25_f32.to_radians();
/// The way from a map to the camera: in front, above, and a little to the right.
pub(crate) const VIEWPOINT: Vec3 = Vec3::new(0.35, 0.55, 1.0);
/// How much larger the picture is than what it shows.
const MARGIN: f32 = 1.08;
const ASPECT: f32 = SCREEN_WIDTH as f32 / SCREEN_HEIGHT as f32;

/// All of a map's scenery.
pub fn map(asset: &[u8]) -> Result<RgbImage> {
    let view = Some(whole_view(asset, VIEWPOINT)?);
    let picture = DrawList {
        view,
        ..DrawList::default()
    };
    let mut rig = Rig::new([asset]);
    rig.draw(|list| render(&picture, assets(Some(asset), &()), TARGET, list))?;
    let mut pictures = rig.run()?.pictures;
    pictures.pop().context("the console sent no picture")
}

/// The view from the direction `back` that just holds all of a map's scenery.
pub(crate) fn whole_view(asset: &[u8], back: Vec3) -> Result<View> {
    let scenery = Scenery::read(asset)?;
    let origin = Vec3::from(scenery.header.origin.map(f32::from));
    let step = scenery.header.side.get() / CUBE_STEPS;
    let corners = scenery.clusters.iter().flat_map(|cluster| {
        let [low, high] = [cluster.low, cluster.high].map(|corner| corner.map(u16::from));
        (0..8).map(move |bits: usize| {
            let steps = [0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis]);
            origin + Vec3::from(steps.map(f32::from)) * step
        })
    });
    Ok(frame(&corners.collect::<Vec<_>>(), back.normalize()))
}

/// The same, for `points`.
fn frame(points: &[Vec3], back: Vec3) -> View {
    let (low, high) = bounds(points);
    let target = low.midpoint(high);
    let radius = target.distance(high).max(0.01);
    // Something small needs a longer lens, or the near plane would cut it.
    let distance = (radius / (FIELD_OF_VIEW / 2.0).sin()).max(2.0 * NEAR + radius);
    let eye = target + back * distance;
    let right = Vec3::Y.cross(back).normalize();
    let up = back.cross(right);
    let slope = |point: &Vec3| {
        let ray = *point - eye;
        (ray.dot(right).abs() / ASPECT).max(ray.dot(up).abs()) / -ray.dot(back)
    };
    let widest = points
        .iter()
        .map(slope)
        .fold(radius / distance / 4.0, f32::max);
    View {
        field_of_view: 2.0 * (widest * MARGIN).atan(),
        ..view(eye, target)
    }
}

fn view(eye: Vec3, target: Vec3) -> View {
    View {
        eye,
        target,
        field_of_view: FIELD_OF_VIEW,
        sky: SKY,
        light: Light::default(),
        fog: None,
    }
}

fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    let bound =
        |pick: fn(Vec3, Vec3) -> Vec3| points.iter().copied().reduce(pick).unwrap_or_default();
    (bound(Vec3::min), bound(Vec3::max))
}

pub(crate) fn assets<'a>(scenery: Option<&'a [u8]>, store: &'a dyn Store) -> Assets<'a> {
    Assets { scenery, store }
}
