//! Gran, who teaches the jump, the hammer and the block. Nobody fails her lesson, as she has not the time.

use super::*;
use crate::combat::land_blow;

parts! {
    BODY: Part::new(anim::gran::IDLE)
        .pose(Pose::Run, anim::gran::WALK)
        .pose(Pose::Attack, anim::gran::ATTACK)
        .pose(Pose::Cheer, anim::gran::CHEER)
        .is(Traits::UNTARGETABLE),
}

pub static ROLE: Role = Role::new(msg::lesson::GRAN, PARTS)
    .bystander()
    .hides_health()
    .on_phase(&begin)
    .on_turn(&mark_jump);

const TRIES: i32 = 3;
/// What a well-timed blow takes from the dummy.
const FULL_MARKS: i32 = 2;

/// Which of her numbers counts the misses at one exercise.
const MISSES: i32 = 0;
/// Which is the dummy's HP as the round began.
const STRAW: i32 = 1;

evt! {
    script begin(me: Fighter, phase: Phase) {
        if phase != Phase::PlayerBegin { return; }
        let (straw, _) = hp(enemy(0));
        set_fighter_number(me, STRAW, straw);
        heal_fully();
        if round_number() == 1 { speak(body(me), msg::lesson::JUMP); }
    }

    script mark_jump(me: Fighter) {
        if !mark(me, was_well_timed(me).await, msg::lesson::JUMP_PASSED, msg::lesson::JUMP_AGAIN).await { return; }
        pose(me, Pose::Attack);
        wait(16.ticks());
        actor::dummy::wear_conker(enemy(0)).await;
        wait(30.ticks());
        rest(me);
        speak(body(me), msg::lesson::HAMMER);
        bind_turn(me, mark_hammer);
    }

    script mark_hammer(me: Fighter) {
        if !mark(me, was_well_timed(me).await, msg::lesson::HAMMER_PASSED, msg::lesson::HAMMER_AGAIN).await { return; }
        speak(body(me), msg::lesson::BLOCK);
        show_view(View::Clash, me, 40.ticks());
        stock::run_to(me, at(before(target(me)))).await;
        while !mark(me, is_whack_blocked(me).await, msg::lesson::BLOCK_PASSED, msg::lesson::BLOCK_AGAIN).await {}
        heal_fully();
        end_battle(Outcome::Won);
    }

    script was_well_timed(me: Fighter) -> bool {
        let (straw, _) = hp(enemy(0));
        return fighter_number(me, STRAW) - straw >= FULL_MARKS;
    }

    script is_whack_blocked(me: Fighter) -> bool {
        let had = stat(Stat::Hp);
        wait(20.ticks());
        land_blow(me, 50.ticks()).await;
        wait(30.ticks());
        rest(me);
        return stat(Stat::Hp) == had;
    }

    /// Says how a try went, and gives whether to move on.
    script mark(me: Fighter, has_passed: bool, praise: Message, hint: Message) -> bool {
        let misses = fighter_number(me, MISSES) + 1;
        if !has_passed && misses < TRIES {
            set_fighter_number(me, MISSES, misses);
            speak(body(me), hint);
            return false;
        }
        set_fighter_number(me, MISSES, 0);
        if has_passed { speak(body(me), praise); } else { speak(body(me), msg::lesson::NEAR_ENOUGH); }
        return true;
    }
}
