//! Glim, who gets under armour, shows up shadows and mends Pip.

use super::*;
use crate::combat::{LIGHT, SWING};

parts! {
    BODY: Part::new(anim::glim::IDLE)
        .pose(Pose::Run, anim::glim::WALK)
        .pose(Pose::Attack, anim::glim::ATTACK)
        .pose(Pose::Hurt, anim::glim::HURT)
        .pose(Pose::Cheer, anim::glim::CHEER)
        .when(Condition::KNOCKED_OUT, anim::glim::COWER),
}

pub static ROLE: Role = Role::new(msg::party::GLIM, PARTS).moves(&[
    Move::new(msg::party::NUDGE, image::MOVE_NUDGE, &nudge)
        .described_by(msg::party::ABOUT_NUDGE)
        .attack(Attack::new(1).touching(Touch::Front).piercing()),
    // It is free, as nothing else can end a fight with a shadow.
    Move::new(msg::party::FLASH, image::MOVE_FLASH, &flash)
        .described_by(msg::party::ABOUT_FLASH)
        .aims(Aim::ALL)
        .attack(FLASH),
    Move::new(msg::party::GLOW, image::MOVE_GLOW, &glow)
        .described_by(msg::party::ABOUT_GLOW)
        .costs(3)
        .aims(Aim::FRIEND.union(Aim::ALL)),
]);

const FLASH: Attack = Attack::new(0).of(LIGHT);
static DAZZLE: Attack = FLASH.inflicts(Condition::DIZZY, 40, 1);

evt! {
    /// Glim curls up like a spring, eyes shut, and lets go.
    script nudge(me: Fighter) {
        let (x, y, z) = at(before(target(me)));
        show_view(View::Clash, me, 30.ticks());
        stock::run_to(me, x - 24.0, 0.0, z + 4.0).await;
        set_animation(body(me), anim::glim::COWER);
        if command::hold_and_release().await { add_power(me, 1); }
        pose(me, Pose::Attack);
        play_sound_at(Sound::SPRING, at(me));
        play_effect(effect::DUST, at(me));
        jump_to(body(me), x + 14.0, y + 4.0, z + 4.0, 10.0, SWING);
        strike(me);
        stock::go_home(me).await;
    }

    script flash(me: Fighter) {
        let (x, y, z) = at(home(PLAYER));
        stock::run_to(me, x + 36.0, y, z + 12.0).await;
        set_animation(body(me), anim::glim::GLOW);
        play_sound_at(sound::GLOW, at(me));
        let halo = play_effect(effect::shine::GLOW, x + 36.0, 12.0, z + 12.0);
        finally { dismiss_effect(halo); }
        if command::sustain(2.secs()).await >= 50 { prepare(me, &DAZZLE); }
        set_animation(body(me), anim::glim::FLASH);
        wait(SWING);
        play_sound(sound::FLASH);
        play_effect(effect::shine::FLASH, at(body_part(me)));
        loop {
            set_traits(target(me), Traits::ILLUSORY, false);
            strike(me);
            if !next_target(me) { break; }
        }
        wait(30.ticks());
        stock::go_home(me).await;
    }

    script glow(me: Fighter) {
        let (x, _, z) = at(me);
        show_view(View::Lean, me, 20.ticks());
        set_animation(body(me), anim::glim::GLOW);
        let halo = play_effect(effect::shine::GLOW, x, 12.0, z);
        finally { dismiss_effect(halo); }
        let warmth = 3 + command::sequence(3).await;
        play_sound(sound::GLOW);
        play_effect(effect::sparkles::HEAL, at(PLAYER));
        wait(20.ticks());
        heal(PLAYER, warmth);
        wait(40.ticks());
    }
}
