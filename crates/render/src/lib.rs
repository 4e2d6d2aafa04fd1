//! Turns a draw list into commands for Diorama's microcode.

#![no_std]
#![forbid(unsafe_code)]

mod backdrop;
mod cover;
mod cube;
mod effects;
mod flats;
mod list;
mod order;
mod packages;
mod scenery;
mod shading;
mod shapes;
mod space;
mod sprite;

use diorama_engine::draw::effects::Trouble;
use diorama_engine::draw::{Blot, Colour, DrawList, View};
use diorama_formats::rdp::{self, Format, mode, op};
use diorama_formats::store::Store;
use diorama_formats::{Malformed, SCREEN_HEIGHT, SCREEN_WIDTH};

pub use cube::STEPS_PER_UNIT;
pub use list::{List, Locate};
pub use shading::Look;
pub use space::{ClipSpace, NEAR};

use cube::WorldCube;
use effects::Effects;
use order::{Kind, MAX_ORDERED, Order};
use packages::Packages;
use scenery::Set;
use sprite::Sprites;

const SCREEN: [u16; 2] = [SCREEN_WIDTH, SCREEN_HEIGHT];

/// Why a picture cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The list has no room for another command.
    #[error("the picture needs more than the {0} bytes of the command list")]
    ListFull(usize),
    /// A transform does not fit the microcode's numbers.
    #[error("something in view is scaled too large, or the camera's lens is too narrow")]
    TooLarge,
    /// A maker's own code has drawn what cannot be drawn.
    #[error(transparent)]
    Canvas(#[from] Blot),
    /// An effect's particles cannot be drawn.
    #[error(transparent)]
    Effect(#[from] Trouble),
    /// There is too much to put in order.
    #[error("more than {MAX_ORDERED} sprites, effects and translucent things are in view")]
    Crowded,
    /// The picture shows a sprite that is not among the assets.
    #[error(
        "a figure has an animation or a palette that its sprite lacks; name it by its constant"
    )]
    NoSprite,
    /// The draw list has no room for another flat.
    #[error("the HUD, windows and text need more than {0} pieces; show fewer or smaller things")]
    FlatsFull(usize),
    /// An asset cannot be read.
    #[error(transparent)]
    Malformed(#[from] Malformed),
}

/// The assets that a picture is made of. They must be in RDRAM until it is drawn.
#[derive(Clone, Copy)]
pub struct Assets<'a> {
    /// The map's.
    pub scenery: Option<&'a [u8]>,
    /// All that is streamed.
    pub store: &'a dyn Store,
}

/// Where in RDRAM a picture goes. Both addresses are multiples of 64.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The framebuffer.
    pub colour: u32,
    /// The depth buffer.
    pub depth: u32,
}

/// What all that is drawn in the world needs.
pub(crate) struct Shot<'a> {
    pub picture: &'a DrawList,
    pub assets: Assets<'a>,
    pub packages: &'a Packages<'a>,
    pub view: &'a View,
    pub space: ClipSpace,
    pub cube: WorldCube,
}

/// Adds the commands that draw `picture` to `list`.
pub fn render(
    picture: &DrawList,
    assets: Assets,
    target: Target,
    list: &mut List,
) -> Result<(), Error> {
    let drawn = draw(picture, assets, target, list);
    assets.store.deliver();
    drawn
}

fn draw(picture: &DrawList, assets: Assets, target: Target, list: &mut List) -> Result<(), Error> {
    let packages = &Packages::new(assets.store, list);
    let Some(view) = &picture.view else {
        clear(target, picture.change.colour, list)?;
        return flats::draw(&picture.flats, packages, list);
    };
    let space = ClipSpace::new(view);
    let shot = Shot {
        picture,
        assets,
        packages,
        view,
        space,
        cube: WorldCube::new(view, &space),
    };
    clear_depth(target, list)?;
    backdrop::draw(&shot, list)?;
    // The backdrop is filled and copied, which not every scissor suits.
    let opening = cover::opening([&picture.curtain, &picture.change]);
    list.rdp(opening.map(|[first, end]| rdp::scissor(first, end)))?;
    let effects = Effects::new(&shot)?;
    draw_world(&shot, &effects, list)?;
    effects.draw_in_front(list)?;
    list.rdp(opening.map(|_| rdp::scissor([0; 2], SCREEN)))?;
    cover::draw(&picture.curtain, list)?;
    flats::draw(&picture.flats, packages, list)?;
    effects.draw_on_screen(list)?;
    cover::draw(&picture.change, list)
}

/// What is solid, then shadows, then all that can be seen through from far to near, then the front layer.
fn draw_world(shot: &Shot, effects: &Effects, list: &mut List) -> Result<(), Error> {
    let view = shot.view;
    if let Some(fog) = view.fog {
        list.rdp([rdp::colour(op::SET_FOG_COLOUR, with_alpha(fog.colour, 0))])?;
    }
    let mut order = Order::new(&shot.space);
    let pose_numbers = &mut [0; _];
    let set = (shot.assets.scenery)
        .map(|asset| Set::new(asset, shot, pose_numbers))
        .transpose()?;
    set.iter()
        .try_for_each(|set| set.draw_solid(&mut order, list))?;
    shapes::draw_solid(shot, &mut order, list)?;

    sprite::draw_shadows(shot, list)?;
    let mut sprites = Sprites::new(shot);
    sprites.draw_solid(&mut order, list)?;

    effects.order(&mut order)?;

    for (kind, mut indices) in order.far_to_near() {
        match kind {
            Kind::Part => indices.try_for_each(|index| {
                (set.iter()).try_for_each(|set| set.draw_translucent(index, list))
            })?,
            Kind::Sprite => indices.try_for_each(|index| sprites.draw_translucent(index, list))?,
            Kind::Particles => effects.draw(indices, list)?,
            Kind::Shape => indices.try_for_each(|index| shapes::draw(shot, index, list))?,
        }
    }
    (set.iter()).try_for_each(|set| set.draw_front(&mut order, list))
}

/// Makes `target` the place to draw, and fills it with `colour` at the greatest depth.
pub fn clear(target: Target, colour: Colour, list: &mut List) -> Result<(), Error> {
    clear_depth(target, list)?;
    backdrop::draw_sky([colour; 2], 0..SCREEN_HEIGHT, list)
}

/// The same, but it leaves the colours as they were.
fn clear_depth(target: Target, list: &mut List) -> Result<(), Error> {
    const FARTHEST: u64 = 0xFFFC_FFFC;
    let image = |address| rdp::image(op::SET_COLOUR_IMAGE, Format::Rgba16, SCREEN_WIDTH, address);
    list.rdp([
        rdp::scissor([0; 2], SCREEN),
        rdp::command(op::SET_OTHER_MODES, mode::FILL),
        image(target.depth),
        rdp::command(op::SET_FILL_COLOUR, FARTHEST),
        rdp::fill_rectangle([0; 2], SCREEN.map(|side| side - 1)),
        rdp::SYNC_PIPE,
        image(target.colour),
        rdp::command(op::SET_DEPTH_IMAGE, target.depth.into()),
        rdp::colour(op::SET_BLEND_COLOUR, with_alpha([0; 3], 128)),
        rdp::colour(op::SET_FOG_COLOUR, [0; 4]),
    ])
}

fn with_alpha([red, green, blue]: Colour, alpha: u8) -> [u8; 4] {
    [red, green, blue, alpha]
}
