//! One of Lord Snuffer's gloves. It guards him, and slaps.

use super::*;
use crate::combat::{hover, land_blow, withdraw};

parts! {
    BODY: Part::new(anim::glove::GUARD)
        .pose(Pose::Run, anim::glove::IDLE)
        .pose(Pose::Attack, anim::glove::ATTACK)
        .pose(Pose::Hurt, anim::glove::HURT)
        .is(Traits::FLYING),
}

pub static ROLE: Role = Role::new(msg::snuffer::GLOVE, PARTS)
    .described_by(msg::snuffer::ABOUT_GLOVE)
    .hp(3)
    .on_idle(&hover)
    .on_turn(&slap)
    .on_event(&react);

evt! {
    script slap(me: Fighter) {
        let (x, y, z) = at(target(me));
        show_view(View::Clash, me, 30.ticks());
        stock::run_to(me, x + 30.0, y - 22.0, z + 8.0).await;
        child thread {
            lerp angle in 0.0..50.0 over 24.ticks() ease SinOut { rotate_figure(body(me), angle); }
            lerp angle in 50.0..-50.0 over 6.ticks() { rotate_figure(body(me), angle); }
        }
        land_blow(me, 32.ticks()).await;
        play_sound_at(sound::SLAP, at(me));
        withdraw(me).await;
    }

    /// A beaten glove is knocked clean off the stage.
    script react(me: Fighter, event: Event) {
        if !(event in Event::Death..=Event::SpinSmashDeath) {
            stock::react(me, event).await;
            return;
        }
        let (x, y, z) = at(me);
        pose(me, Pose::Hurt);
        play_sound_at(Sound::FLEE, x, y, z);
        child thread { lerp angle in 0.0..720.0 over 40.ticks() { rotate_figure(body(me), angle); } }
        jump_to(body(me), x + 170.0, y + 130.0, z + 20.0, 30.0, 40.ticks());
    }
}
