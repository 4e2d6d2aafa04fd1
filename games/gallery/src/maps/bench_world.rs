//! 64 enemies who chase the player, 30 entities, 100 items and 64 triggers, on 5,008 collision triangles.
//! The entry `crowd` has effects, a HUD, a message, music and every script in place of items and triggers.

use diorama::evt::Local;

use super::*;

/// They never catch the player, who never gets away.
const FOE: Character = Character::new(anim::snail::CRAWL)
    .ai(Ai::BASIC
        .sees(2000.0, 0.0)
        .pursues(2000.0, 0.0)
        .sees_through_walls())
    .is(Quirk::IgnoresTouch)
    .is(Quirk::Restless);

static MEMBERS: [Character; 64] = {
    let (mut foes, mut index) = ([FOE; 64], 0);
    while index < foes.len() {
        foes[index] = FOE.at(Local::<Here, _>::new(Figure::named(index as u8)));
        index += 1;
    }
    foes
};

static FOES: Group = Group::new(&MEMBERS).fights(battle::SCUFFLE.on(stage::SET));

/// With the entities' and the rest, they are all 128: one more is a fault.
const BUSY_SCRIPTS: i32 = 95;

/// The map's names are numbered in order, and the pillars are its first colliders.
#[native]
fn numbered(_: &World, index: i32) -> (Figure, Place, Collider) {
    (
        Figure::named(index as u8),
        Place::new(index as u16),
        Collider(index as u16),
    )
}

evt! {
    pub script main() {
        add_npcs(&FOES);
        for index in 0..30 {
            let (_, point, _) = numbered(index);
            add_entity(entity::BRICK, point);
        }
        if entered_by(entry::CROWD) { spawn crowd(); } else { litter().await; }
        thread { loop { walk_at(PLAYER, 0.0, 0.0, 20.0, 120.0); walk_at(PLAYER, 0.0, 0.0, -20.0, 120.0); } }
        thread {
            wait(100.ticks());
            for index in 0..64 {
                let (foe, _, _) = numbered(index);
                if npc_mood(foe) != Mood::Chase { return; }
            }
            log("all chase");
        }
    }

    script litter() {
        for index in 0..100 {
            let (_, _, pillar) = numbered(index);
            if index < 64 { when(Contact::Touches, pillar, felt); }
            let x = (index % 10) as f32 * 90.0 - 420.0;
            let z = (index / 10) as f32 * 70.0 - 330.0;
            drop_item(Item::COIN, x, 8.0, z, Flag::NONE);
        }
    }

    script felt() {}

    script crowd() {
        set_camera(900.0, 40.0, 0.0);
        play_music(song::BATTLE);
        show_status_bar(Showing::Always);
        for index in 0..16 { add_hud(hud::COIN_SPIN, 25.0 + 18.0 * index as f32, 224.0); }
        // By then the enemies' alarm is over, and the script that checks them has left its place.
        wait(110.ticks());
        for index in 0..BUSY_SCRIPTS {
            let x = (index % 8) as f32 * 40.0 - 140.0;
            let z = (index / 8) as f32 * 30.0 - 75.0;
            if index >= 48 {
                spawn count();
            } else if index % 2 == 0 {
                spawn bob(play_effect(effect::sparkles::GLITTER, x, 40.0, z), x, z);
            } else {
                spawn bob(play_effect(effect::smoke::STEAM, x, 40.0, z), x, z);
            }
        }
        show_message(msg::bench::SPEECH);
    }

    script bob(it: Playing, x: f32, z: f32) {
        loop { lerp y in 40.0..60.0 over 1.secs() { move_effect(it, x, y, z); } }
    }

    script count() {
        let mut total = 0;
        loop {
            total = (total + 7) % 1000;
            wait(1.ticks());
        }
    }
}
