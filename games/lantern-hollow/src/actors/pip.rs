//! Pip, who has boots, a hammer and a song.

use super::*;
use crate::combat::strike_each;

parts! {
    BODY: Part::new(anim::pip::IDLE)
        .pose(Pose::Run, anim::pip::RUN)
        .pose(Pose::Jump, anim::pip::JUMP)
        .pose(Pose::Attack, anim::pip::HAMMER)
        .pose(Pose::Hurt, anim::pip::HURT)
        .pose(Pose::Cheer, anim::pip::CHEER),
}

pub static ROLE: Role = Role::new(msg::party::PIP, PARTS).on_event(&react).moves(&[
    moves::jump(msg::party::JUMP, 1).described_by(msg::party::ABOUT_JUMP),
    Move::new(msg::party::HAMMER, image::HAMMER, &hammer)
        .described_by(msg::party::ABOUT_HAMMER)
        .aims(Aim::HAMMERABLE.union(Aim::GROUND).union(Aim::FIRST))
        .attack(Attack::new(1).of(Element::SMASH).touching(Touch::Tool))
        .opens(FirstStrike::Hammer),
    Move::new(msg::items::HOBNAILS, image::HOBNAILS, &hobnails)
        .described_by(msg::party::ABOUT_HOBNAILS)
        .needs(item::HOBNAILS)
        .costs(2)
        .aims(Aim::JUMPABLE.union(Aim::TOPMOST))
        .attack(Attack::new(3).of(Element::JUMP).touching(Touch::Top)),
    Move::new(msg::items::THUMPER, image::THUMPER, &thumper)
        .described_by(msg::party::ABOUT_THUMPER)
        .needs(item::THUMPER)
        .costs(3)
        .aims(Aim::ALL.union(Aim::GROUND))
        .attack(Attack::new(2).of(Element::QUAKE).piercing()),
    Move::new(msg::party::SONG, image::MOVE_SONG, &sing)
        .described_by(msg::party::ABOUT_SONG)
        .star_power(1)
        .aims(Aim::ALL)
        .attack(lullaby(1)),
    Move::new(msg::party::FOCUS, image::STAR, &focus)
        .described_by(msg::party::ABOUT_FOCUS)
        .star_power(0)
        .aims(Aim::SELF),
]);

const NOTES: i32 = 4;
static SUNG_IN_TUNE: Attack = lullaby(2);

const fn lullaby(turns: u8) -> Attack {
    Attack::new(0)
        .unboosted()
        .inflicts(Condition::SLEEP, 100, turns)
}

evt! {
    script react(me: Fighter, event: Event) {
        if event in Event::Death..=Event::SpinSmashDeath {
            stock::flinch(me).await;
            set_animation(body(me), anim::pip::DOWN);
            wait(30.ticks());
        } else {
            stock::react(me, event).await;
        }
    }

    script hammer(me: Fighter) {
        show_view(View::Clash, me, 30.ticks());
        stock::run_to(me, at(before(target(me)))).await;
        set_animation(body(me), anim::pip::RAISE);
        if command::hold_and_release().await { add_power(me, 1); }
        bring_down(me, Sound::HAMMER, 2.0).await;
        strike(me);
        wait(18.ticks());
        stock::go_home(me).await;
    }

    script thumper(me: Fighter) {
        let (x, y, z) = at(home(me));
        stock::run_to(me, x + 30.0, y, z).await;
        set_animation(body(me), anim::pip::RAISE);
        if command::mash(Mash::AThenB, 2.5.secs()).await == 100 { add_power(me, 1); }
        bring_down(me, Sound::POUND, 6.0).await;
        thread {
            for step in 1..5 {
                play_effect(effect::dust::THUD, x + 45.0 * step as f32, y, z);
                wait(4.ticks());
            }
        }
        strike_each(me).await;
        stock::go_home(me).await;
    }

    /// Swings the raised hammer to the ground.
    script bring_down(me: Fighter, noise: Sound, tremor: f32) {
        let (x, y, z) = at(me);
        pose(me, Pose::Attack);
        wait(8.ticks());
        play_sound_at(noise, x, y, z);
        play_effect(effect::DUST, x + 24.0, y, z);
        thread { shake_camera(14.ticks(), tremor); }
    }

    /// Pip hangs over the target, spinning, and comes down with both heels.
    script hobnails(me: Fighter) {
        let (x, y, z) = at(target(me));
        show_view(View::Clash, me, 30.ticks());
        stock::run_to(me, x - 60.0, 0.0, z + 4.0).await;
        stock::leap_to(me, x, y + 36.0, z + 4.0, 22.0, 28.ticks()).await;
        set_animation(body(me), anim::pip::SPIN);
        play_sound_at(Sound::SPIN, at(me));
        child thread {
            wait(28.ticks());
            set_animation(body(me), anim::pip::FALL);
            walk_to(body(me), x, y, z + 4.0, 8.ticks());
        }
        if command::timed_press(36.ticks()).await { add_power(me, 1); }
        play_effect(effect::hit_stars::HEAVY, x, y, z);
        play_sound_at(Sound::POUND, x, y, z);
        thread { shake_camera(14.ticks(), 3.0); }
        strike(me);
        stock::go_home(me).await;
    }

    script sing(me: Fighter) {
        show_view(View::Close, me, 30.ticks());
        set_animation(body(me), anim::pip::LISTEN);
        let notes = command::sequence(NOTES).await;
        if notes == NOTES { prepare(me, &SUNG_IN_TUNE); }
        pose(me, Pose::Cheer);
        play_jingle(song::LULLABY);
        play_effect(effect::NOTES, at(body_part(me)));
        play_effect(effect::sparkles::HEAL, at(me));
        heal(me, 3 + notes);
        wait(50.ticks());
        show_view(View::Wide, me, 30.ticks());
        for index in 0..enemy_count() { play_effect(effect::NOTES, at(body_part(enemy(index)))); }
        wait(60.ticks());
        strike_each(me).await;
    }

    /// The FP that it gives is why no fight is lost for want of them.
    script focus(me: Fighter) {
        play_effect(effect::sparkles::HEAL, at(me));
        moves::focus(me).await;
        add_stat(Stat::Fp, 1);
    }
}
