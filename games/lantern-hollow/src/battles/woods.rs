//! The fights of the woods. Each brings in one kind of enemy, and the last mixes them.

use super::*;

/// A sootling that butts for so many `turns` before it swells.
const fn sootling(column: usize, turns: i32) -> Foe {
    Foe::new(actor::SOOTLING, column).numbers([turns, 0, 0, 0])
}

pub static SOOTLINGS: Formation = Formation::on(stage::WOODS, &[sootling(1, 1), sootling(2, 0)]);

pub static CONKERS: Formation = Formation::on(
    stage::WOODS,
    &[Foe::new(actor::CONKER, 1), Foe::new(actor::CONKER, 2)],
);

pub static FLITTERMICE: Formation = Formation::on(
    stage::BROOK,
    &[
        Foe::new(actor::FLITTERMOUSE, 1).row(1),
        Foe::new(actor::FLITTERMOUSE, 2).row(1),
    ],
);

pub static WAXBACKS: Formation = Formation::on(
    stage::BROOK,
    &[Foe::new(actor::WAXBACK, 1), Foe::new(actor::WAXBACK, 2)],
);

pub static GLOOMERS: Formation = Formation::on(
    stage::WOODS,
    &[Foe::new(actor::GLOOMER, 1), Foe::new(actor::GLOOMER, 2)],
)
.no_escape();

pub static GATE_GUARDS: Formation = Formation::on(
    stage::WOODS,
    &[
        Foe::new(actor::CONKER, 0),
        Foe::new(actor::WAXBACK, 1),
        Foe::new(actor::FLITTERMOUSE, 2).row(1),
    ],
)
.no_escape();
