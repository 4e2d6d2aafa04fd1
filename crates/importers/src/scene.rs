//! A map as its file describes it, in world units, before anything is fitted to the console.

use std::collections::BTreeMap;

use diorama_formats::rdp::Wrap;
use glam::{Affine3A, Vec2, Vec3, Vec4};
use image::RgbaImage;

use crate::layout::{Collider, Spot, Territory, Zone};

/// Most triangles that a map draws, and most that it does not.
pub const MAX_TRIANGLES: usize = 50_000;
/// Most triangles of a file, before they are simplified.
pub const MAX_FILE_TRIANGLES: usize = 1_000_000;

#[derive(Default)]
pub struct Scene {
    /// Each comes just before all that is in it. Those of one group are sorted by name.
    pub models: Vec<Model>,
    pub clips: BTreeMap<String, Clip>,
    /// The name and the drift of each material, by [`Face::material`].
    pub materials: BTreeMap<usize, (String, Option<Vec2>)>,
    pub colliders: BTreeMap<String, Collider>,
    pub entries: BTreeMap<String, Spot>,
    pub points: BTreeMap<String, Spot>,
    pub npcs: BTreeMap<String, Spot>,
    pub paths: BTreeMap<String, Vec<Vec3>>,
    pub territories: BTreeMap<String, Territory>,
    /// Each with the ground that it covers.
    pub zones: BTreeMap<String, (Zone, Vec<[Vec3; 3]>)>,
    /// All that is drawn. Materials that differ only in colour share a style.
    pub faces: BTreeMap<Style, Vec<Face>>,
    /// Indexed by [`Sampler::image`].
    pub images: Vec<Image>,
}

/// A model, or a group of them.
pub struct Model {
    pub name: String,
    pub pivot: Vec3,
    pub parent: Option<usize>,
    /// Its property `pan`.
    pub drift: Option<Vec2>,
}

#[derive(Default)]
pub struct Clip {
    /// The times of its first key and its last.
    pub seconds: Option<(f32, f32)>,
    /// By model.
    pub tracks: BTreeMap<usize, Track>,
}

/// As in a [layout](diorama_formats::models::Track).
pub struct Track {
    pub frame: Affine3A,
    pub unpose: Affine3A,
    pub curves: [Curve; 3],
}

/// A [channel](diorama_formats::models::Channel), with its times in seconds.
pub struct Curve {
    pub kind: u16,
    pub keys: Vec<(f32, Vec4)>,
}

pub struct Image {
    pub name: String,
    pub pixels: RgbaImage,
}

/// How triangles are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Style {
    /// First, so that styles sort in drawing order.
    pub alpha: Alpha,
    pub sampler: Option<Sampler>,
    pub lit: bool,
    pub two_sided: bool,
}

/// What alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Texels with less than this are holes.
    CutOut(u8),
    /// Opacity.
    Translucent,
}

/// An image, and how it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sampler {
    pub image: usize,
    pub wrap: [Wrap; 2],
    pub smooth: bool,
    /// Whether it will slide, so that none of the image may be left out.
    pub pans: bool,
}

/// A triangle of a model, anticlockwise seen from the front.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub model: usize,
    /// What scripts may know its material by.
    pub material: Option<usize>,
    pub layer: Layer,
    pub corners: [Corner; 3],
}

/// An object's property `layer`. Only the middle has depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Layer {
    Back,
    Middle,
    Front,
}

impl Layer {
    pub const ALL: [Self; 3] = [Self::Back, Self::Middle, Self::Front];
}

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// Place in the image: 0 to 1 from its top left corner, or in texels once it is fitted.
    pub uv: Vec2,
    /// In sRGB, from 0 to 1.
    pub colour: Vec4,
}

/// The normal of a triangle, as long as twice its area.
pub fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
