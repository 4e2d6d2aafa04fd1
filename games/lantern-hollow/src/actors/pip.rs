//! Pip.

use super::*;

parts! { BODY: Part::new(anim::pip::IDLE) }

pub static ROLE: Role =
    Role::new(msg::fight::PIP, PARTS).moves(&[moves::jump(msg::fight::JUMP, 1)]);
