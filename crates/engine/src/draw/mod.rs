//! What the engine wants on the screen. The renderer makes a picture of it.

mod cover;
pub mod effects;
mod flats;
mod kept;
mod prism;
mod project;
mod shapes;
mod sprite;

pub use cover::{Cover, Wipe};
pub use diorama_formats::image::Bitmap;
pub use diorama_formats::models::MAX_MODELS;
use diorama_formats::models::MAX_PANS;
pub use flats::{Area, Flat, Flats, MAX_FLATS, PLAIN, Tint};
use glam::{Affine3A, Vec3};
use heapless::{String, Vec};
pub(crate) use kept::Kept;
pub use prism::{Facet, Prism};
pub use project::Projection;
pub use shapes::{Blot, Form, MAX_MESH_ITEMS, MAX_SHAPES, MeshVertex, Shape, Shapes};
pub use sprite::{Bend, FLIP_TICKS, MAX_SPRITES, SLOPE_STEPS, Shadow, Sprite};

/// Most bytes of a [notice](DrawList::notice).
pub const NOTICE_BYTES: usize = 1200;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// The sky of a map that sets none.
pub const SKY: Colour = [0x8E, 0xC8, 0xF0];

/// One picture.
// One instruction reaches only the first 32 KiB, so what has most items comes first, or is boxed.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct DrawList {
    /// The particles.
    pub effects: effects::Swarms,
    /// The characters.
    pub sprites: Vec<Sprite, MAX_SPRITES>,
    /// Their shadows.
    pub shadows: Vec<Shadow, MAX_SPRITES>,
    /// What some of them have besides.
    pub bends: Vec<Bend, MAX_SPRITES>,
    /// The HUD, windows and text.
    pub flats: Flats,
    /// The view of the loaded map. Without one the picture has the colour of `change`.
    pub view: Option<View>,
    /// Whether the loaded map's scenery is left out, as on a title screen.
    pub is_bare: bool,
    /// The models that are hidden or away from their place. The rest are drawn as imported.
    pub poses: Vec<Pose, MAX_MODELS>,
    /// The textures that have slid.
    pub pans: Vec<Pan, MAX_PANS>,
    /// What is behind the scene.
    pub backdrop: Backdrop,
    /// What a maker's own code has drawn in it.
    pub shapes: alloc::boxed::Box<Shapes>,
    /// The fade or wipe of a script, which lies under the flats.
    pub curtain: Cover,
    /// That between maps and battles, which lies over them.
    pub change: Cover,
    /// The report of a script's fault, to show over all else.
    pub notice: Option<String<NOTICE_BYTES>>,
}

impl DrawList {
    /// Removes all that there is to see.
    pub fn clear(&mut self) {
        (self.view, self.is_bare) = (None, false);
        self.flats.clear();
        self.effects.clear();
        self.poses.clear();
        self.pans.clear();
        self.shapes.clear();
        self.curtain.amount = 0.0;
        self.sprites.clear();
        self.bends.clear();
        self.shadows.clear();
    }
}

/// The camera and the air that it looks through.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Where the camera is. Y is up.
    pub eye: Vec3,
    /// What it looks at.
    pub target: Vec3,
    /// The angle from the top of the picture to the bottom, in radians.
    pub field_of_view: f32,
    /// The colour behind everything, at the top of the screen.
    pub sky: Colour,
    /// The light on lit materials.
    pub light: Light,
    /// The fog on all but the sky and the background.
    pub fog: Option<Fog>,
}

/// One sun, and light from all sides.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// Unit vector toward the sun.
    pub direction: Vec3,
    /// What the sun adds to a surface that faces it.
    pub sun: Colour,
    /// What every surface gets.
    pub ambient: Colour,
}

/// Daylight from over the camera's left shoulder.
impl Default for Light {
    fn default() -> Self {
        Self {
            direction: Vec3::new(-0.36, 0.8, 0.48),
            sun: [0x78, 0x70, 0x60],
            ambient: [0x90, 0x98, 0xA8],
        }
    }
}

/// Fog that thickens evenly with depth.
#[derive(Clone, Copy, Debug)]
pub struct Fog {
    /// Its colour.
    pub colour: Colour,
    /// The depth at which it begins.
    pub start: f32,
    /// The depth at which it hides everything.
    pub end: f32,
}

/// A change to one model of the map.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// Its index in the scenery.
    pub model: u16,
    /// What multiplies its colour and its opacity. A clear one hides it.
    pub tint: Tint,
    /// What moves it from its place in the world, if anything does.
    pub movement: Option<Affine3A>,
}

/// What both tints do together.
pub(crate) fn product(first: Tint, second: Tint) -> Tint {
    core::array::from_fn(|it| ((u16::from(first[it]) * (u16::from(second[it]) + 1)) >> 8) as u8)
}

/// What has its textures slid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Panned {
    /// The model with this index.
    Model(u16),
    /// The material with this constant.
    Material(u16),
}

/// How far some textures have slid.
#[derive(Clone, Copy, Debug)]
pub struct Pan {
    /// Whose they are.
    pub target: Panned,
    /// To the right of the image and down it, in 32768ths of a repeat.
    pub offset: [u16; 2],
}

/// What is behind a scene, besides the colour of its sky.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backdrop {
    /// The colour of the sky at the bottom of the screen, if it may be another.
    pub low_sky: Option<Colour>,
    /// The image over the sky.
    pub background: Option<Background>,
}

/// An image that repeats to the right.
#[derive(Clone, Copy, Debug)]
pub struct Background {
    /// The image.
    pub bitmap: Bitmap,
    /// The pixel of its top left corner, which is not right of the screen's edge.
    pub corner: [i16; 2],
}
