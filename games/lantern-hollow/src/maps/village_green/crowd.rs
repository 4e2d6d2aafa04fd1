//! The villagers as an audience.

use super::*;

/// Those who come out for the opening and the finale.
static CROWD: Group = Group::new(&[
    village::GRAN.at(npc::GRAN),
    village::ODDMENT.at(npc::ODDMENT),
    village::DORMER.at(npc::DORMER),
    village::CRUMB.at(npc::CRUMB),
    village::ANGLER.at(npc::ANGLER),
    village::PROFESSOR.at(npc::PROFESSOR),
]);

/// All who cheer and panic, and how each of them does it.
const REVELLERS: [Figure; 8] = [
    npc::ODDMENT.get(),
    npc::CRUMB.get(),
    npc::ANGLER.get(),
    npc::NIP.get(),
    npc::PROFESSOR.get(),
    npc::TUCK.get(),
    npc::MAYOR.get(),
    npc::GRAN.get(),
];
const CHEERS: [Animation; REVELLERS.len()] = [
    anim::oddment::CHEER,
    anim::crumb::CHEER,
    anim::angler::CHEER,
    anim::twin::CHEER,
    anim::professor::CHEER,
    anim::twin::CHEER,
    anim::mayor::CHEER,
    anim::gran::CHEER,
];

evt! {
    pub script gather_crowd() {
        add_npcs(&CROWD);
        place_figure(npc::CONSTABLE, at(point::BEAT));
        enable_npc_ai(npc::NIP, false);
        enable_npc_ai(npc::TUCK, false);
    }

    /// The crowd cheers, for as long as this script lasts.
    pub script cheer() {
        play_sound(sound::CHEER);
        for i in 0..REVELLERS.len() {
            child thread {
                let before = animation_of(REVELLERS[i]);
                finally { set_animation(REVELLERS[i], before); }
                set_animation(REVELLERS[i], CHEERS[i]);
                loop { wait(1.secs()); }
            }
            wait(3.ticks());
        }
        children.await;
    }

    /// The crowd jumps out of its skin, one after another.
    pub script startle(emote: Effect) {
        play_sound(sound::ALERT);
        for who in REVELLERS {
            show_emote(who, emote, 1.secs());
            spawn hop(who);
            wait(4.ticks());
        }
        wait(0.7.secs());
    }
}
