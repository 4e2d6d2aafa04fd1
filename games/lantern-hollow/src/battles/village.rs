//! The village's one fight, which `actors/gran.rs` conducts.

use super::*;

pub static LESSON: Formation = Formation::on(
    stage::PARLOUR,
    &[
        Foe::at(actor::DUMMY, 25.0, 0.0, -10.0),
        Foe::new(actor::GRAN, 2),
    ],
)
.no_escape();
