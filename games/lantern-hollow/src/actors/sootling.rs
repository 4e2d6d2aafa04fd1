//! A ball of soot, which butts until its fuse has burned down, swells for a turn, and bursts.

use super::*;
use crate::combat::advice::{Tip, is_news, remark};
use crate::combat::{WOUND_UP, land_blow, sway, withdraw};

parts! {
    BODY: Part::new(anim::sootling::IDLE)
        .pose(Pose::Run, anim::sootling::WALK)
        .pose(Pose::Attack, anim::sootling::ATTACK)
        .pose(Pose::Hurt, anim::sootling::HURT),
}

pub static ROLE: Role = Role::new(msg::foes::SOOTLING, PARTS)
    .described_by(msg::foes::ABOUT_SOOTLING)
    .hp(3)
    .worth(22, 2)
    .on_turn(&turn);

/// Which of its numbers is the turns before it swells. A formation sets that.
const FUSE: i32 = 0;

static BURST: Attack = Attack::new(3).inflicts(Condition::POISON, 50, 2);

evt! {
    script turn(me: Fighter) {
        let fuse = fighter_number(me, FUSE);
        set_fighter_number(me, FUSE, fuse - 1);
        match fuse {
            1.. => butt(me).await,
            0 => swell(me).await,
            _ => burst(me).await,
        }
    }

    /// Two small hops, and a big one.
    script butt(me: Fighter) {
        let (x, y, z) = at(before(target(me)));
        show_view(View::Clash, me, 30.ticks());
        stock::run_to(me, x + 20.0, y, z).await;
        for _ in 0..2 { stock::leap_to(me, at(me), 7.0, 12.ticks()).await; }
        child thread { stock::leap_to(me, x - 18.0, y + 20.0, z, 30.0, 30.ticks()).await; }
        land_blow(me, 30.ticks()).await;
        stock::leap_to(me, x + 14.0, y, z, 14.0, 16.ticks()).await;
        withdraw(me).await;
    }

    script swell(me: Fighter) {
        show_view(View::Lean, me, 20.ticks());
        play_sound_at(sound::SWELL, at(me));
        set_idle(body_part(me), anim::sootling::SWELL);
        pose(me, Pose::Idle);
        afflict(me, WOUND_UP, 1);
        show_caption(msg::foes::SWELLING);
        wait(60.ticks());
        if is_news(Tip::Swelling) { remark(msg::tips::SWELLING_MOTLEY, msg::tips::SWELLING_GLIM).await; }
    }

    script burst(me: Fighter) {
        prepare(me, &BURST);
        show_view(View::Clash, me, 30.ticks());
        walk_at(body(me), at(before(target(me))), 120.0);
        play_sound_at(sound::SWELL, at(me));
        child thread {
            for tick in 0..50 {
                let size = 1.0 + tick as f32 / 70.0;
                scale_figure(body(me), size + sway(tick, 0.08, 8.0), size);
                wait(1.ticks());
            }
        }
        command::block(50.ticks()).await;
        tint_effect(play_effect(effect::explosion::LARGE, at(body_part(me))), Rgb(0x908098));
        play_sound(Sound::POUND);
        thread { shake_camera(20.ticks(), 4.0); }
        strike(me);
        defeat(me);
    }
}
