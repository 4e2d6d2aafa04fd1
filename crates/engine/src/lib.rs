//! Diorama's game logic, the same on the host and on the console.
//!
//! An [`Engine`] touches no hardware. [`Engine::tick`] takes the pad and gives requests, and
//! [`Engine::draw`] gives a [draw list](draw::DrawList). A game's scripts act on the [`World`]
//! through the [`natives`].

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(target_arch = "mips64", feature(core_float_math))]

extern crate alloc;
// The macros write paths as a game sees them.
extern crate self as diorama;

mod atmosphere;
mod audio;
pub mod battle;
mod callbacks;
mod camera;
mod canvas;
mod cast;
pub mod collision;
mod contacts;
#[cfg(debug_assertions)]
pub mod dev;
pub mod draw;
pub mod effects;
mod engine;
mod errands;
mod exits;
mod fault;
mod figures;
mod game;
mod hash;
mod holds;
mod hud;
mod image;
mod items;
mod log;
pub mod maths;
mod message;
mod models;
mod motion;
pub mod natives;
mod npcs;
mod pad;
mod places;
mod player;
mod props;
mod pushing;
mod report;
mod residence;
mod rooms;
mod rumble;
pub mod saves;
mod scene;
mod screens;
pub mod scripts;
mod slots;
mod state;
mod tables;
mod triggers;
mod wipes;
mod world;

pub use atmosphere::Rgb;
pub use audio::{Deck, Looping, Song, Sound};
pub use battle::Battle;
pub use battle::{Fight, FirstStrike, Outcome};
pub use callbacks::{Callback, CallbackId, add_callback};
pub use camera::{Framing, Shake};
pub use canvas::{Canvas, Paint, Point};
pub use collision::Surface;
pub use contacts::{Contact, Force};
pub use diorama_evt as evt;
pub use diorama_formats::overlay::Kind;
pub use diorama_formats::store::{Bundle, Store};
pub use effects::Effect;
#[cfg(not(target_arch = "mips64"))]
pub use engine::sight::{Question, WayOut};
pub use engine::{Engine, Loaded, Requests};
pub use fault::{Fault, Refusal};
pub use figures::{Animation, Figure, Lamp, Notify, Palette};
pub use game::Emotes;
pub use game::{
    Actor, BattleArea, Clip, Collider, Contents, Destination, Entity, Entry, Game, Geometry,
    Header, Map, Material, Model, Partner, PlayerSprite, Stage,
};
pub use hud::{CANCELLED, HudElement, HudFlags, HudScript, Menu, Showing, Window};
pub use image::Image;
pub use items::{Catalogue, Drops, Item, Phrase, Pickup, Pocket, Stat, Ware};
pub use log::FAULT_PREFIX;
pub use message::{Blank, Language, Message, MessageError, Text};
pub use models::Axis;
pub use npcs::{Ai, Character, Group, Mood, Occasion, Quirk, React, Roam, Travel};
pub use pad::{Button, Buttons, Pad};
pub use places::{Located, Path, Place, Territory};
pub use player::{Action, Gait, Player};
pub use props::{Form, Visibility};
pub use pushing::{Occupant, PushGrid};
pub use report::Report;
pub use residence::Request;
pub use rooms::{Room, RoomEvent};
pub use scene::Theatre;
pub use screens::{Mode, Screen};
pub use tables::Tables;
pub use triggers::Trigger;
pub use world::World;

/// Ticks in a second, on every console.
pub const TICK_RATE: u32 = 60;

/// What both preludes have.
mod common {
    pub use diorama_macros::{State, evt, native, value};
    pub use glam::{Vec2, Vec3};
    pub use libm::{cosf as cos, sinf as sin};

    pub use crate::draw::{Area, Wipe};
    pub use crate::effects::{Effect, Layer, Playing};
    pub use crate::evt::{Caller, Flag, ScriptId, Static, Status, Ticks, variables};
    pub use crate::figures::{Animation, Figure, Lamp, Notify, Palette};
    pub use crate::hud::{CANCELLED, HudElement, HudFlags, HudScript, Menu, Showing, Window};
    pub use crate::maths::Measure;
    pub use crate::natives::both::*;
    pub use crate::{Axis, Clip, Material, Model};
    pub use crate::{Blank, Language, Message};
    pub use crate::{
        Button, FirstStrike, Framing, Item, Outcome, Path, Place, Pocket, Shake, Stat, Territory,
        Ware, items,
    };
    pub use crate::{Callback, CallbackId, Canvas, Paint, Point, add_callback};
    pub use crate::{Deck, Looping, Song, Sound};
    pub use crate::{Image, Refusal, Rgb, Theatre};
}

/// What the file of a map, a partner, an effect or an entity needs.
pub mod prelude {
    pub use crate::battle::{Ally, Element, Perk, Rules};
    pub use crate::common::*;
    pub use crate::natives::*;
    pub use crate::saves::FileState;
    pub use crate::scripts::{
        Shop, Stall, ability, give_item, offer_key, open_shop, pick_item, pick_key,
    };
    pub use crate::{
        Ai, Character, Force, Gait, Group, Mood, Occasion, Quirk, React, Roam, Surface, Travel,
    };
    pub use crate::{Drops, Form, Occupant, Pickup, PushGrid, Room, RoomEvent, Visibility};

    /// The player's figure.
    pub const PLAYER: Figure = Figure::PLAYER;
    /// The partner's figure, while one is out.
    pub const PARTNER: Figure = Figure::PARTNER;
    pub use crate::{
        Action, BattleArea, Collider, Contact, Destination, Entity, Entry, Fight, Geometry,
        Partner, Screen, Stage, Trigger, World,
    };
}
