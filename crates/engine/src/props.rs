//! The solid, visible blocks of which entities are made.

use alloc::vec::Vec;

use glam::Vec3;
use zerocopy::{IntoBytes, TryFromBytes};

use crate::collision::Block;
use crate::draw::Prism;
use crate::evt::{ScriptId, Value};
use crate::hash::hashed;
use crate::holds::Hold;
use crate::maths::level;
use crate::tables::or_raise;
use crate::{Canvas, Collider, Image, Paint, Place, Refusal, World};

/// How long a bump lifts a block's picture, and how far.
pub const BUMP: (u8, f32) = (12, 8.0);

/// How a block's image is put on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoBytes, TryFromBytes)]
#[repr(u8)]
pub enum Form {
    /// Three square frames: its front and back, its sides, and its top and bottom.
    Box,
    /// Two: each of eight sides, and its top.
    Round,
    /// One, upright through its middle.
    Card,
}

impl Value for Form {}

/// When a block is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoBytes, TryFromBytes)]
#[repr(u8)]
pub enum Visibility {
    /// Always.
    Shown,
    /// Never.
    Hidden,
    /// Faintly, in a partner's light.
    Secret,
}

impl Value for Visibility {}

pub(crate) struct Prop {
    pub collider: Collider,
    /// It goes when this script ends. Without one it lasts as long as the map.
    owner: Option<ScriptId>,
    /// The point that it began at.
    pub place: Option<Place>,
    pub image: Image,
    form: Form,
    pub visibility: Visibility,
    /// Whether a press of A at it is a contact.
    pub prompts: bool,
    /// The ticks that are left of a bump.
    pub bump: u8,
    /// The tick in which it last told of a contact.
    pub told: Option<u32>,
    /// Where its base was a tick ago, if it has moved.
    pub before: Option<Vec3>,
}

hashed!(Prop { collider, owner, image, form, visibility, prompts, bump, told, place } floats {} derived { before });

#[derive(Default, Hash)]
pub(crate) struct Props(pub Vec<Prop>);

impl Props {
    pub fn get(&mut self, block: Collider) -> Result<&mut Prop, Refusal> {
        let found = self.0.iter_mut().find(|prop| prop.collider == block);
        found.ok_or(Refusal::Gone { table: "blocks" })
    }

    pub fn begin_tick(&mut self) {
        for prop in &mut self.0 {
            // To write each would have the cache write each back.
            if prop.before.is_some() || prop.bump > 0 {
                (prop.before, prop.bump) = (None, prop.bump.saturating_sub(1));
            }
        }
    }
}

impl World {
    pub(crate) fn add_prop(
        &mut self,
        entity: Option<(ScriptId, Place)>,
        block: Block,
        form: Form,
        image: Image,
    ) -> Result<Collider, Refusal> {
        let (owner, place) = entity.unzip();
        let size = self.game.tables.entities.into();
        if owner.is_some() && self.props.0.iter().filter(|it| it.owner.is_some()).count() >= size {
            return Err(Refusal::Full {
                table: "entities' blocks",
                size,
                advice: or_raise!("have fewer", entities),
            });
        }
        let image = self.local_image(image)?;
        let collider = self.terrain.add_block(block)?;
        self.props.0.push(Prop {
            collider,
            owner,
            image,
            form,
            visibility: Visibility::Shown,
            prompts: false,
            bump: 0,
            told: None,
            place,
            before: None,
        });
        Ok(collider)
    }

    /// `image`, or this area's own in its place.
    pub(crate) fn local_image(&self, image: Image) -> Result<Image, Refusal> {
        self.game.image(image)?;
        let area = self.game.area(self.arrival.to.map());
        let own = self
            .game
            .area_images
            .iter()
            .find(|it| Some(it.0) == area && it.1 == image);
        Ok(own.map_or(image, |it| it.2))
    }

    /// Moves or reshapes a block, as one step of a motion.
    pub(crate) fn move_prop(
        &mut self,
        collider: Collider,
        change: impl FnOnce(&mut Block),
    ) -> Result<(), Refusal> {
        let mut block = self
            .terrain
            .block(collider)
            .ok_or(Refusal::Gone { table: "blocks" })?;
        self.props.get(collider)?.before.get_or_insert(block.base);
        change(&mut block);
        self.terrain.set_block(collider, block)
    }

    /// Removes those that are `chosen` by their collider and their owner, and the triggers on them.
    pub(crate) fn remove_props(&mut self, chosen: impl Fn(Collider, Option<ScriptId>) -> bool) {
        self.props.0.retain(|prop| {
            let is_gone = chosen(prop.collider, prop.owner);
            if is_gone {
                self.terrain.remove_block(prop.collider);
                self.triggers.unbind(prop.collider);
            }
            !is_gone
        });
    }

    #[inline(never)]
    pub(crate) fn draw_props(&self, canvas: &mut Canvas) {
        if self.props.0.is_empty() {
            return;
        }
        let (is_lit, could_show) = (self.holds.has(Hold::Light), canvas.sight());
        for prop in &self.props.0 {
            let paint = match prop.visibility {
                Visibility::Shown => Paint::image(prop.image).cut_out(),
                Visibility::Secret if is_lit => Paint::image(prop.image).opacity(0.5),
                _ => continue,
            };
            let Some(mut block) = self.terrain.block(prop.collider) else {
                continue;
            };
            block.base = prop
                .before
                .map_or(block.base, |it| it.lerp(block.base, canvas.blend()));
            if prop.bump > 0 {
                let bump = f32::from(prop.bump) / f32::from(BUMP.0);
                block.base.y += 4.0 * BUMP.1 * bump * (1.0 - bump);
            }
            if could_show(block.base, block.size.max_element())
                && canvas.has_room_for(6)
                && !self.rooms.veils(block.base)
            {
                let centre = block.base.with_y(block.base.y + block.size.y / 2.0);
                let prism = Prism {
                    front: block.front,
                    size: block.size,
                    is_round: prop.form == Form::Round,
                };
                match prop.form {
                    Form::Card => canvas.panel(centre, level(prism.across()), prism.up(), paint),
                    Form::Box | Form::Round => canvas.prism(centre, prism, paint),
                }
            }
        }
    }
}
