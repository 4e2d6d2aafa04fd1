//! A snail under a wax seal, which is armour until a jump flips it.

use super::*;
use crate::combat::advice::{Tip, is_news, remark};
use crate::combat::{land_blow, withdraw};

parts! {
    BODY: Part::new(anim::waxback::IDLE)
        .pose(Pose::Run, anim::waxback::WALK)
        .pose(Pose::Attack, anim::waxback::ATTACK)
        .when(Condition::FLIPPED, anim::waxback::FLIPPED)
        .defence(2)
        .is(Traits::FLIPPABLE),
}

pub static ROLE: Role = Role::new(msg::foes::WAXBACK, PARTS)
    .described_by(msg::foes::ABOUT_WAXBACK)
    .hp(3)
    .worth(28, 3)
    .attack(Attack::new(2).touching(Touch::Front))
    .on_turn(&stamp)
    .on_event(&react);

evt! {
    /// It creeps for as long as it likes, and then is suddenly very quick.
    script stamp(me: Fighter) {
        let (x, y, z) = at(before(target(me)));
        let (from_x, _, _) = at(me);
        show_view(View::Clash, me, 40.ticks());
        pose(me, Pose::Run);
        walk_to(body(me), from_x - 12.0, y, z + 12.0, (30 + random(40)).ticks());
        show_emote(body(me), effect::emote::ANGER, 16.ticks());
        child thread {
            lerp squash in 0.0..0.3 over 20.ticks() { scale_figure(body(me), 1.0 - squash, 1.0 + squash / 2.0); }
            scale_figure(body(me), 1.2, 0.9);
            play_sound_at(Sound::SPIN, at(me));
            play_effect(effect::DUST, at(me));
            walk_to(body(me), x - 10.0, y, z, 16.ticks());
        }
        land_blow(me, 36.ticks()).await;
        withdraw(me).await;
    }

    script react(me: Fighter, event: Event) {
        let mut flinch = anim::waxback::HURT;
        if event == Event::Flip || condition_turns(me, Condition::FLIPPED) > 0 { flinch = anim::waxback::FLIPPED; }
        set_pose(body_part(me), Pose::Hurt, flinch);
        stock::react(me, event).await;
        if event == Event::Immune && condition_turns(me, Condition::FLIPPED) == 0 && is_news(Tip::Armour) {
            remark(msg::tips::ARMOUR_MOTLEY, msg::tips::ARMOUR_GLIM).await;
        }
    }
}
