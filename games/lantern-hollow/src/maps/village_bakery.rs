//! Crumb's bakery, where an errand begins that ends with the Professor in the lane.

use super::*;
use crate::game;
use crate::village::{self, hop, indoors, inspect, news};

static CRUMB: Character = village::CRUMB
    .at(npc::CRUMB)
    .on(Occasion::Interact, &talk_to_crumb);

evt! {
    pub script main() {
        indoors(msg::village::ABOUT_BAKERY).await;
        door_exit(collider::DOOR, model::DOOR, entry::DOOR, to::village_lane::BAKERY);
        when(Contact::PressesAAt, collider::OVEN, inspect_oven);
        let smoke = play_effect(effect::smoke::CHIMNEY, at(point::OVEN));
        tint_effect(smoke, Rgb(0x887080));
        play_ambience(sound::FIRE, 30, 1.secs());
        add_npc(&CRUMB);
    }

    script talk_to_crumb(crumb: Figure) {
        speak(crumb, news(msg::village_folk::CRUMB));
        if game::LOAF_DELIVERED {
            speak(crumb, msg::village_folk::LOAF_SOLD);
        } else if has_item(item::NIGHT_LOAF) {
            speak(crumb, msg::village_folk::LOAF_REMINDER);
        } else {
            show_emote(crumb, effect::emote::IDEA, 1.secs());
            hop(crumb).await;
            speak(crumb, msg::village_folk::LOAF_ERRAND);
            give_item(item::NIGHT_LOAF).await;
        }
    }

    script inspect_oven() {
        inspect(msg::village::OVEN).await;
    }
}
