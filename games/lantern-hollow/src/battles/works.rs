//! The fights of the works.

use super::*;

pub static DRIPS: Formation = Formation::on(stage::WORKS, &[Foe::new(actor::SOOTLING, 1)]);
pub static STOREKEEPERS: Formation = Formation::on(stage::WORKS, &[Foe::new(actor::SOOTLING, 1)]);
pub static VAT_CREW: Formation = Formation::on(stage::WORKS, &[Foe::new(actor::SOOTLING, 1)]);
pub static CELLAR_GLOOM: Formation = Formation::on(stage::WORKS, &[Foe::new(actor::SOOTLING, 1)]);
pub static SNUFFER: Formation = Formation::on(stage::LOFT, &[Foe::new(actor::SOOTLING, 1)]);
