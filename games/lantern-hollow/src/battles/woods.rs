//! The fights of the woods.

use super::*;

pub static SOOTLINGS: Formation = Formation::on(stage::WOODS, &[Foe::new(actor::SOOTLING, 1)]);
pub static CONKER: Formation = Formation::on(stage::WOODS, &[Foe::new(actor::SOOTLING, 1)]);
pub static CONKERS: Formation = Formation::on(stage::WOODS, &[Foe::new(actor::SOOTLING, 1)]);
pub static FLITTERMICE: Formation = Formation::on(stage::BROOK, &[Foe::new(actor::SOOTLING, 1)]);
pub static WAXBACKS: Formation = Formation::on(stage::BROOK, &[Foe::new(actor::SOOTLING, 1)]);
pub static GLOOMERS: Formation = Formation::on(stage::WOODS, &[Foe::new(actor::SOOTLING, 1)]);
pub static GATE_GUARDS: Formation = Formation::on(stage::WOODS, &[Foe::new(actor::SOOTLING, 1)]);
