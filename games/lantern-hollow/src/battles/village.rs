//! The fights of the village.

use super::*;

pub static LESSON: Formation = Formation::on(stage::PARLOUR, &[Foe::new(actor::SOOTLING, 1)]);
