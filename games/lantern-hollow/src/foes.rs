//! The enemies as they roam the world. A map gives each its place and its formation.

use diorama::prelude::*;

use crate::{anim, item, msg};

const WOODLAND_DROPS: Drops = Drops::NONE
    .items(30, &[(item::BUN, 2), (item::SNOOZE_CAP, 1)])
    .comforts();
const FACTORY_DROPS: Drops = Drops::NONE
    .items(35, &[(item::PEPPER_POT, 1), (item::CANDLE_WAX, 1)])
    .comforts();

/// It bounces after the player.
pub const SOOTLING: Character = Character::new(anim::sootling::IDLE)
    .walks(anim::sootling::WALK)
    .size(22.0, 22.0)
    .ai(Ai::HOP)
    .described_by(msg::foes::SOOTLING_AHEAD)
    .drops(WOODLAND_DROPS);

/// It charges in a straight line, and so can be sidestepped.
pub const CONKER: Character = Character::new(anim::conker::IDLE)
    .walks(anim::conker::WALK)
    .size(24.0, 27.0)
    .ai(Ai::TACKLE.chases_at(190.0, 30.0, 0.1))
    .is(Quirk::IgnoresStomp)
    .described_by(msg::foes::CONKER_AHEAD)
    .drops(WOODLAND_DROPS);

/// It dives at what it hears.
pub const FLITTERMOUSE: Character = Character::new(anim::flittermouse::IDLE)
    .walks(anim::flittermouse::WALK)
    .size(24.0, 22.0)
    .ai(Ai::FLY.listens())
    .described_by(msg::foes::FLITTERMOUSE_AHEAD)
    .drops(WOODLAND_DROPS);

/// It keeps its post, and gives chase at a snail's pace.
pub const WAXBACK: Character = Character::new(anim::waxback::IDLE)
    .walks(anim::waxback::WALK)
    .size(28.0, 26.0)
    .ai(Ai::GUARD.chases_at(55.0, 30.0, 0.1))
    .described_by(msg::foes::WAXBACK_AHEAD)
    .drops(WOODLAND_DROPS);

/// It drifts after the player without a sound, and blows pass through it.
pub const GLOOMER: Character = Character::new(anim::gloomer::IDLE)
    .walks(anim::gloomer::WALK)
    .size(24.0, 36.0)
    .ai(Ai::BASIC
        .calm()
        .strolls_at(25.0, 2.0, 1.0)
        .chases_at(80.0, 12.0, 0.1))
    .is(Quirk::IgnoresStomp)
    .is(Quirk::IgnoresHammer)
    .described_by(msg::foes::GLOOMER_AHEAD)
    .drops(WOODLAND_DROPS);

/// It runs up, and lashes out with its flame.
pub const DRIP: Character = Character::new(anim::drip::IDLE)
    .walks(anim::drip::WALK)
    .attacks(anim::drip::ATTACK)
    .size(22.0, 30.0)
    .ai(Ai::MELEE)
    .is(Quirk::IgnoresStomp)
    .described_by(msg::foes::DRIP_AHEAD)
    .drops(FACTORY_DROPS);
