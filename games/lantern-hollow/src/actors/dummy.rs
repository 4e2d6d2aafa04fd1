//! Gran's straw dummy. It takes any amount, and never hits back.

use super::*;

parts! {
    BODY: Part::new(anim::dummy::IDLE).pose(Pose::Hurt, anim::dummy::HURT).is(Traits::NO_HAMMER),
    CONKER: Part::new(anim::conker::IDLE).offset(0, 36, 1).is(Traits::UNTARGETABLE),
}

pub static ROLE: Role = Role::new(msg::lesson::DUMMY, PARTS)
    .hp(99)
    .hides_health()
    .frailty(0)
    .on_init(&hide_conker)
    .on_turn(&stand_there);

evt! {
    script hide_conker(me: Fighter) {
        show_figure(figure_of(part_of(me, part::CONKER)), false);
    }

    /// From now on it is for the hammer, and not for jumping on.
    pub script wear_conker(me: Fighter) {
        show_figure(figure_of(part_of(me, part::CONKER)), true);
        set_traits(body_part(me), Traits::NO_HAMMER, false);
        set_traits(body_part(me), Traits::SPIKY_TOP, true);
        play_effect(effect::smoke::POOF, at(body_part(me)));
        play_sound_at(sound::SQUEAK, at(me));
    }

    script stand_there(me: Fighter) {
        yield_turn(me);
    }
}
