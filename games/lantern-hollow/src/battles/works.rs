//! The fights of the Wickworks.

use super::*;

pub static DRIPS: Formation = Formation::on(
    stage::WORKS,
    &[Foe::new(actor::DRIP, 1), Foe::new(actor::DRIP, 2)],
);

pub static STOREKEEPERS: Formation = Formation::on(
    stage::WORKS,
    &[
        Foe::new(actor::WAXBACK, 0),
        Foe::new(actor::SOOTLING, 1),
        Foe::new(actor::DRIP, 2),
    ],
);

pub static VAT_CREW: Formation = Formation::on(
    stage::WORKS,
    &[
        Foe::new(actor::CONKER, 0),
        Foe::new(actor::DRIP, 1),
        Foe::new(actor::FLITTERMOUSE, 2).row(1),
    ],
);

pub static CELLAR_GLOOM: Formation = Formation::on(
    stage::WORKS,
    &[
        Foe::new(actor::GLOOMER, 0),
        Foe::new(actor::FLITTERMOUSE, 1).row(1),
        Foe::new(actor::GLOOMER, 2),
    ],
);

/// One glove is low enough for the hammer, and the other is not.
pub static SNUFFER: Formation = Formation::on(
    stage::LOFT,
    &[
        Foe::at(actor::GLOVE, 20.0, 14.0, 10.0),
        Foe::at(actor::GLOVE, 48.0, 52.0, 6.0),
        Foe::at(actor::SNUFFER, 95.0, 0.0, -10.0),
    ],
)
.music(song::BOSS)
.no_escape();
