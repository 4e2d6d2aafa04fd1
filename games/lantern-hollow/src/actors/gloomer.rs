//! A shadow, which blows pass through until Glim's flash has shown it.

use super::*;
use crate::combat::advice::{Tip, is_news, remark};
use crate::combat::{LIGHT, land_blow, lurk};

parts! {
    BODY: Part::new(anim::gloomer::IDLE)
        .pose(Pose::Run, anim::gloomer::WALK)
        .pose(Pose::Attack, anim::gloomer::ATTACK)
        .pose(Pose::Hurt, anim::gloomer::HURT)
        .against(LIGHT, -1)
        .is(Traits::ILLUSORY),
}

pub static ROLE: Role = Role::new(msg::foes::GLOOMER, PARTS)
    .described_by(msg::foes::ABOUT_GLOOMER)
    .hp(4)
    .worth(30, 3)
    .on_idle(&lurk)
    .on_turn(&loom)
    .on_event(&react)
    .on_phase(&phase);

/// Only one that has not been shown is so frightening.
static DREAD: Attack = Attack::new(2).inflicts(Condition::SHRINK, 40, 2);

evt! {
    /// It melts into the floor, slides over, and rears up.
    script loom(me: Fighter) {
        if has_traits(body_part(me), Traits::ILLUSORY) { prepare(me, &DREAD); }
        show_view(View::Clash, me, 40.ticks());
        slink_to(me, at(before(target(me)))).await;
        play_sound_with(sound::SWELL, 100, -7);
        child thread { lerp height in 0.1..1.6 over 34.ticks() ease QuadraticIn { scale_figure(body(me), 1.3, height); } }
        land_blow(me, 36.ticks()).await;
        wait(16.ticks());
        yield_turn(me);
        slink_to(me, at(home(me))).await;
        turn_figure(body(me), 270.0);
        lerp height in 0.1..1.0 over 12.ticks() { scale_figure(body(me), 1.0, height); }
    }

    script slink_to(me: Fighter, x: f32, y: f32, z: f32) {
        play_sound_at(sound::RUSTLE, at(me));
        lerp height in 1.0..0.1 over 12.ticks() { scale_figure(body(me), 1.3, height); }
        stock::run_to(me, x, y, z).await;
    }

    script react(me: Fighter, event: Event) {
        if !has_traits(body_part(me), Traits::ILLUSORY) {
            set_palette(body(me), palette::gloomer::SHOWN);
            fade_figure(body(me), 1.0);
        }
        stock::react(me, event).await;
    }

    script phase(me: Fighter, phase: Phase) {
        if phase == Phase::PlayerEnd && has_traits(body_part(me), Traits::ILLUSORY) && is_news(Tip::Shadows) {
            remark(msg::tips::SHADOWS_MOTLEY, msg::tips::SHADOWS_GLIM).await;
        }
    }
}
