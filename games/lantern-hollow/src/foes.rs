//! The enemies, as they roam the world.

use diorama::prelude::*;

use crate::anim;

pub const SOOTLING: Character = Character::new(anim::pip::IDLE).ai(Ai::BASIC);
pub const CONKER: Character = Character::new(anim::pip::IDLE).ai(Ai::BASIC);
pub const FLITTERMOUSE: Character = Character::new(anim::pip::IDLE).ai(Ai::BASIC);
pub const WAXBACK: Character = Character::new(anim::pip::IDLE).ai(Ai::BASIC);
pub const GLOOMER: Character = Character::new(anim::pip::IDLE).ai(Ai::BASIC);
pub const DRIP: Character = Character::new(anim::pip::IDLE).ai(Ai::BASIC);
