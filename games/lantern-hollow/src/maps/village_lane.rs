//! The lane west of the green: the shop, the inn and the bakery, then the pond and the telescope.

use super::*;
use crate::game;
use crate::village::{self, LAMPLIGHT, hop, inspect, news, outdoors};

static FOLK: Group = Group::new(&[
    village::ANGLER
        .at(npc::ANGLER)
        .on(Occasion::Interact, &talk_to_angler),
    village::PROFESSOR
        .at(npc::PROFESSOR)
        .on(Occasion::Interact, &talk_to_professor),
]);

variables! {
    map {
        /// The toffee apple is out of the tree.
        HAS_FALLEN: bool,
    }
}

evt! {
    pub script main() {
        outdoors().await;
        describe_map(msg::village::ABOUT_LANE);
        walk_exit(collider::EAST_EXIT, entry::EAST, to::village_green::WEST);
        door_exit(collider::SHOP_DOOR, model::SHOP_DOOR, entry::SHOP, to::village_shop::DOOR);
        door_exit(collider::INN_DOOR, model::INN_DOOR, entry::INN, to::village_inn::DOOR);
        door_exit(collider::BAKERY_DOOR, model::BAKERY_DOOR, entry::BAKERY, to::village_bakery::DOOR);
        when(Contact::PressesAAt, collider::TELESCOPE, inspect_telescope);
        when(Contact::Hammers, collider::APPLE_TREE, shake_tree);
        add_entity(entity::SIGN, point::SIGNPOST, msg::village::POND_SIGN);
        describe_entity(point::SIGNPOST, msg::village::ABOUT_POND_SIGN);
        add_npcs(&FOLK);

        // The inn's lamp stands in for those of the whole street.
        add_lamp(LAMPLIGHT, at_model(model::INN_DOOR), 380.0);
        add_lamp(LAMPLIGHT, at(npc::PROFESSOR), 140.0);
        let smoke = play_effect(effect::smoke::CHIMNEY, at(point::CHIMNEY));
        tint_effect(smoke, Rgb(0x605870));
    }

    script talk_to_angler(angler: Figure) {
        speak(angler, news(msg::village_folk::ANGLER));
    }

    script talk_to_professor(professor: Figure) {
        if !has_item(item::NIGHT_LOAF) {
            speak(professor, news(msg::village_folk::PROFESSOR));
            return;
        }
        play_sound(sound::ALERT);
        show_emote(professor, effect::emote::SURPRISE, 1.secs());
        hop(professor).await;
        speak_with(professor, anim::professor::TALK, anim::professor::CHEER, msg::village_folk::METEORITE);
        remove_item(item::NIGHT_LOAF);
        game::LOAF_DELIVERED = true;
        give_item(item::DEEP_BREATH).await;
        speak_with(professor, anim::professor::TALK, anim::professor::IDLE, msg::village_folk::WEAR_IT);
    }

    script shake_tree() {
        play_sound_at(sound::RUSTLE, at(point::BOUGH));
        if !map::HAS_FALLEN {
            map::HAS_FALLEN = true;
            drop_item(item::TOFFEE_APPLE, at(point::BOUGH), &game::WINDFALL_TAKEN);
        }
        lerp lean in 5.0..0.0 over 0.6.secs() ease FastOvershoot {
            rotate_model(model::APPLE_TREE, lean, Axis::Z);
        }
    }

    script inspect_telescope() {
        inspect(msg::village::TELESCOPE).await;
    }
}
