//! A bat, which drinks HP for as long as it flies. A jump grounds it, and then it only nips.

use super::*;
use crate::combat::advice::{Tip, is_news, remark};
use crate::combat::{hover, land_blow, withdraw};

parts! {
    BODY: Part::new(anim::flittermouse::IDLE)
        .pose(Pose::Attack, anim::flittermouse::ATTACK)
        .pose(Pose::Hurt, anim::flittermouse::HURT)
        .is(Traits::FLYING.union(Traits::GROUNDABLE)),
}

pub static ROLE: Role = Role::new(msg::foes::FLITTERMOUSE, PARTS)
    .described_by(msg::foes::ABOUT_FLITTERMOUSE)
    .hp(3)
    .worth(26, 3)
    .on_idle(&hover)
    .on_turn(&drink)
    .on_event(&react);

static BITE: Attack = Attack::new(2).touching(Touch::Front);

evt! {
    script drink(me: Fighter) {
        let (x, y, z) = at(target(me));
        let had = stat(Stat::Hp);
        prepare(me, &BITE);
        show_view(View::Clash, me, 30.ticks());
        play_sound_at(sound::WINGS, at(me));
        stock::run_to(me, x + 50.0, y + 10.0, z + 6.0).await;
        play_sound_at(sound::SQUEAK, at(me));
        child thread {
            jump_to(body(me), x + 70.0, y + 20.0, z + 6.0, 12.0, 24.ticks());
            walk_to(body(me), x + 14.0, y - 22.0, z + 6.0, 14.ticks());
        }
        land_blow(me, 38.ticks()).await;
        let drunk = had - stat(Stat::Hp);
        if drunk > 0 {
            wait(14.ticks());
            stock::go_home(me).await;
            heal(me, drunk);
            show_emote(body(me), effect::emote::LOVE, 30.ticks());
            wait(30.ticks());
            if is_news(Tip::Draining) { remark(msg::tips::DRAINING_MOTLEY, msg::tips::DRAINING_GLIM).await; }
        } else {
            withdraw(me).await;
        }
    }

    script react(me: Fighter, event: Event) {
        if event == Event::Fall {
            play_sound_at(sound::SQUEAK, at(me));
            set_idle(body_part(me), anim::flittermouse::GROUNDED);
            bind_turn(me, stock::lunge);
        }
        stock::react(me, event).await;
    }
}
