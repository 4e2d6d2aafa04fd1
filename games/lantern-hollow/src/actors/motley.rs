//! Motley, who reaches anything, blows out flames and reviews the enemy.

use super::*;
use crate::combat::{SWING, hover};

parts! {
    BODY: Part::new(anim::motley::IDLE)
        .pose(Pose::Run, anim::motley::WALK)
        .pose(Pose::Attack, anim::motley::ATTACK)
        .pose(Pose::Hurt, anim::motley::HURT)
        .pose(Pose::Cheer, anim::motley::CHEER)
        .when(Condition::KNOCKED_OUT, anim::motley::HURT)
        .is(Traits::FLYING),
}

pub static ROLE: Role = Role::new(msg::party::MOTLEY, PARTS)
    .on_idle(&hover)
    .moves(&[
        Move::new(msg::party::FLAP, image::MOVE_FLAP, &flap)
            .described_by(msg::party::ABOUT_FLAP)
            .attack(Attack::new(1).touching(Touch::Front)),
        Move::new(msg::party::GUST, image::MOVE_GUST, &gust)
            .described_by(msg::party::ABOUT_GUST)
            .costs(2)
            .aims(Aim::ALL)
            .attack(Attack::new(1).piercing()),
        Move::new(msg::party::REVIEW, image::FACE_MOTLEY, &review)
            .described_by(msg::party::ABOUT_REVIEW),
    ]);

evt! {
    /// He takes the stage from above, and swoops.
    script flap(me: Fighter) {
        let (x, y, z) = at(target(me));
        show_view(View::Clash, me, 30.ticks());
        play_sound_at(sound::WINGS, at(me));
        stock::run_to(me, x - 64.0, y + 10.0, z + 8.0).await;
        child thread {
            walk_to(body(me), x - 76.0, y + 18.0, z + 8.0, 22.ticks());
            pose(me, Pose::Attack);
            walk_to(body(me), x - 18.0, y - 22.0, z + 8.0, SWING);
        }
        if command::timed_press(38.ticks()).await { add_power(me, 1); }
        play_effect(effect::gust::WING_DUST, x, y, z + 8.0);
        play_sound_at(sound::SLAP, x, y, z);
        strike(me);
        wait(14.ticks());
        stock::go_home(me).await;
    }

    script gust(me: Fighter) {
        let (x, _, z) = at(home(PLAYER));
        stock::run_to(me, x + 30.0, 16.0, z + 12.0).await;
        play_sound_at(sound::WINGS, at(me));
        set_animation_rate(body(me), 3.0);
        if command::mash(Mash::A, 2.5.secs()).await == 100 { add_power(me, 1); }
        set_animation_rate(body(me), 1.0);
        set_animation(body(me), anim::motley::GUST);
        wait(SWING);
        play_sound(sound::GUST);
        play_effect(effect::gust::GALE, x + 40.0, 34.0, z + 20.0);
        loop {
            wait(10.ticks());
            blow_out(target(me)).await;
            strike(me);
            if !next_target(me) { break; }
        }
        wait(24.ticks());
        stock::go_home(me).await;
    }

    script blow_out(part: Target) {
        if !has_traits(part, Traits::FIERY) { return; }
        set_traits(part, Traits::FIERY, false);
        play_effect(effect::smoke::POOF, at(part));
        play_sound_at(sound::SNUFF, at(part));
    }

    script review(me: Fighter) {
        let spotlight = play_effect(effect::sparkles::GLITTER, at(target(me)));
        play_sound(sound::PAPER);
        show_emote(body(me), effect::emote::IDEA, 24.ticks());
        wait(30.ticks());
        moves::describe(me).await;
        dismiss_effect(spotlight);
    }
}
