//! A conker, whose spikes call for the hammer. It uses them as a drill.

use super::*;
use crate::combat::advice::{Tip, is_news, remark};
use crate::combat::{land_blow, withdraw};

parts! {
    BODY: Part::new(anim::conker::IDLE)
        .pose(Pose::Run, anim::conker::WALK)
        .pose(Pose::Attack, anim::conker::ATTACK)
        .pose(Pose::Hurt, anim::conker::HURT)
        .is(Traits::SPIKY_TOP),
}

pub static ROLE: Role = Role::new(msg::foes::CONKER, PARTS)
    .described_by(msg::foes::ABOUT_CONKER)
    .hp(3)
    .worth(26, 3)
    .attack(Attack::new(2).touching(Touch::Top))
    .on_turn(&drop_in)
    .on_event(&react);

/// Upside down, it hangs so far below its feet.
const HEIGHT: f32 = 24.0;

evt! {
    script drop_in(me: Fighter) {
        let (x, y, z) = at(target(me));
        show_view(View::Clash, me, 30.ticks());
        stock::run_to(me, x + 60.0, 0.0, z + 4.0).await;
        child thread { lerp angle in 0.0..-180.0 over 30.ticks() { rotate_figure(body(me), angle); } }
        stock::leap_to(me, x, y + HEIGHT + 36.0, z + 4.0, 24.0, 30.ticks()).await;
        child thread {
            wait(22.ticks());
            walk_to(body(me), x, y + HEIGHT - 6.0, z + 4.0, 10.ticks());
        }
        land_blow(me, 32.ticks()).await;
        child thread { lerp angle in -180.0..0.0 over 20.ticks() { rotate_figure(body(me), angle); } }
        stock::leap_to(me, x + 50.0, 0.0, z + 4.0, 24.0, 24.ticks()).await;
        play_effect(effect::DUST, at(me));
        withdraw(me).await;
    }

    script react(me: Fighter, event: Event) {
        stock::react(me, event).await;
        if event == Event::SpikeTaunt && is_news(Tip::Spikes) {
            remark(msg::tips::SPIKES_MOTLEY, msg::tips::SPIKES_GLIM).await;
        }
    }
}
