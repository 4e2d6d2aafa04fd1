//! A sootling.

use super::*;

parts! { BODY: Part::new(anim::pip::IDLE) }

pub static ROLE: Role = Role::new(msg::fight::SOOTLING, PARTS).hp(1);
