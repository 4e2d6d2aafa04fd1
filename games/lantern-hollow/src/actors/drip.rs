//! A candle stub, which burns what touches it and mends its friends until it is blown out.

use super::*;
use crate::combat::advice::{Tip, is_news, remark};
use crate::combat::{SWING, spit_fire};

parts! {
    BODY: Part::new(anim::drip::IDLE)
        .pose(Pose::Run, anim::drip::WALK)
        .pose(Pose::Attack, anim::drip::ATTACK)
        .pose(Pose::Hurt, anim::drip::HURT)
        .is(Traits::FIERY),
}

pub static ROLE: Role = Role::new(msg::foes::DRIP, PARTS)
    .described_by(msg::foes::ABOUT_DRIP)
    .hp(4)
    .worth(30, 4)
    .on_turn(&turn)
    .on_event(&react);

/// Which of its numbers counts its mendings.
const MENDINGS: i32 = 0;
/// It has only so much wax, or two of them could keep a fight going for ever.
const MOST_MENDINGS: i32 = 2;

static HOT_WAX: Attack = Attack::new(2).of(Element::FIRE);

evt! {
    script turn(me: Fighter) {
        let patient = find_patient(me).await;
        if patient != Fighter::NONE && fighter_number(me, MENDINGS) < MOST_MENDINGS {
            mend(me, patient).await;
        } else {
            prepare(me, &HOT_WAX);
            spit_fire(me, 0.5).await;
        }
    }

    script find_patient(me: Fighter) -> Fighter {
        for index in 0..enemy_count() {
            let other = enemy(index);
            let (health, most) = hp(other);
            if other != me && is_fighting(other) && health < most { return other; }
        }
        return Fighter::NONE;
    }

    script mend(me: Fighter, patient: Fighter) {
        set_fighter_number(me, MENDINGS, fighter_number(me, MENDINGS) + 1);
        show_view(View::Lean, me, 20.ticks());
        set_animation(body(me), anim::drip::MEND);
        play_sound_at(sound::BUBBLING, at(me));
        wait(SWING);
        play_effect(effect::sparkles::HEAL, at(patient));
        heal(patient, 2);
        wait(50.ticks());
        warn().await;
    }

    script react(me: Fighter, event: Event) {
        if !has_traits(body_part(me), Traits::FIERY) {
            set_idle(body_part(me), anim::drip::OUT);
            set_pose(body_part(me), Pose::Run, anim::drip::OUT);
            set_pose(body_part(me), Pose::Attack, anim::drip::OUT);
            set_pose(body_part(me), Pose::Hurt, anim::drip::OUT);
            bind_turn(me, stock::lunge);
        }
        stock::react(me, event).await;
        if event == Event::BurnTaunt { warn().await; }
    }

    script warn() {
        if is_news(Tip::Flames) { remark(msg::tips::FLAMES_MOTLEY, msg::tips::FLAMES_GLIM).await; }
    }
}
