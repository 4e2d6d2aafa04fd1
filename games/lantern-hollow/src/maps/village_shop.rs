//! Mr Oddment's shop.

use super::*;
use crate::village::{self, indoors, news};

static ODDMENT: Character = village::ODDMENT.at(npc::ODDMENT);

static SHOP: Shop = Shop::new(
    npc::ODDMENT,
    &[
        Stall::new(collider::STALL_1, point::STALL_1, item::BUN, 4),
        Stall::new(collider::STALL_2, point::STALL_2, item::HONEY_DROP, 5),
        Stall::new(collider::STALL_3, point::STALL_3, item::HOT_PIE, 9),
        Stall::new(collider::STALL_4, point::STALL_4, item::FIRECRACKER, 8),
        Stall::new(collider::STALL_5, point::STALL_5, item::SECOND_WIND, 20),
        Stall::new(collider::STALL_6, point::STALL_6, item::STEADY_HAND, 15),
    ],
);

evt! {
    pub script main() {
        indoors(msg::village::ABOUT_SHOP).await;
        door_exit(collider::DOOR, model::DOOR, entry::DOOR, to::village_lane::SHOP);
        add_npc(&ODDMENT);
        open_shop(&SHOP);
        spawn greet_customer();
    }

    /// At his till he talks only business, so he gives his news as Pip comes in.
    script greet_customer() {
        lock_input();
        walk_to(PLAYER, at(point::MAT), 0.4.secs());
        speak_to(npc::ODDMENT, PLAYER, news(msg::village_folk::ODDMENT));
    }
}
