//! What a partner says when a fight is going wrong.

use diorama::battle::prelude::*;
use diorama::evt::{Cause, Shared};

use crate::{actor, game};

/// Something that a player needs telling only once.
#[value]
pub enum Tip {
    Swelling,
    Spikes,
    Draining,
    Armour,
    Shadows,
    Flames,
    Gloves,
}

/// Whether a partner is here to give `tip`, and has not before. It then counts as given.
#[native]
pub fn is_news(battle: &mut Battle, tip: Tip) -> Result<bool, Cause> {
    let given = game::TIPS_GIVEN.item(tip as usize);
    match given.filter(|&it| battle.world().get(it) == Some(false)) {
        Some(it) if is_fighting(battle, PARTNER) => battle.world_mut().set(it, true).map(|()| true),
        _ => Ok(false),
    }
}

evt! {
    in Shared<Battle>;

    /// Has whichever partner is out say its own line.
    pub script remark(motleys: Message, glims: Message) {
        hide_caption();
        show_view(View::Wide, PLAYER, 20.ticks());
        wait(30.ticks());
        if is_actor(PARTNER, actor::MOTLEY) { speak(body(PARTNER), motleys); }
        if is_actor(PARTNER, actor::GLIM) { speak(body(PARTNER), glims); }
    }
}
