//! Lord Snuffer, in three acts: behind his gloves, in the dark, and red hot.
//!
//! Each act binds its own scripts, and the loss of all his HP begins the next.

use super::*;
use crate::combat::advice::{Tip, is_news, remark};
use crate::combat::{WOUND_UP, land_blow, lurk, spit_fire, sway, withdraw};

parts! {
    BODY: Part::new(anim::snuffer::IDLE)
        .pose(Pose::Attack, anim::snuffer::ATTACK)
        .pose(Pose::Hurt, anim::snuffer::HURT)
        .aimed_at(0, -8)
        .defence(99),
}

pub static ROLE: Role = Role::new(msg::snuffer::NAME, PARTS)
    .described_by(msg::snuffer::ABOUT)
    .hp(HP_OF_AN_ACT)
    .worth(0, 20)
    .attack(Attack::new(2).touching(Touch::Front))
    .frailty(0)
    .on_idle(&shelter)
    .on_turn(&bow)
    .on_event(&react_behind_gloves);

const HP_OF_AN_ACT: u16 = 8;
const NIGHT: Rgb = Rgb(0x0C0828);
const RED_HOT: Rgb = Rgb(0xFF3810);

/// Which of his numbers counts his turns, since the act began or the light changed.
const TURNS: i32 = 0;
/// Which is 1 while the lights are out.
const IS_DARK: i32 = 1;

static AMBUSH: Attack = Attack::new(3);
static SPARKS: Attack = Attack::new(3).of(Element::FIRE);
/// Defending and blocking each take 1 from every toll, so both together stop all three.
static TOLL: Attack = Attack::new(2).touching(Touch::Top);

evt! {
    // The first act: nothing gets past his gloves.

    script shelter(me: Fighter) {
        while enemy_count() > 1 { wait(1.ticks()); }
        set_defence(body_part(me), 0);
        show_emote(body(me), effect::emote::WORRY, 1.5.secs());
    }

    /// He bows, from a great height, on to Pip.
    script bow(me: Fighter) {
        let (x, y, z) = at(before(target(me)));
        show_view(View::Lean, PLAYER, 40.ticks());
        hop_to(me, x + 34.0, y, z - 10.0).await;
        child thread {
            lerp lean in 0.0..16.0 over 30.ticks() ease SinOut { rotate_figure(body(me), lean); }
            lerp lean in 16.0..-58.0 over 10.ticks() ease QuadraticIn { rotate_figure(body(me), lean); }
        }
        land_blow(me, 40.ticks()).await;
        play_sound_with(sound::BELL_SLAM, 70, 5);
        lerp lean in -58.0..0.0 over 24.ticks() ease CosInOut { rotate_figure(body(me), lean); }
        withdraw(me).await;
    }

    script react_behind_gloves(me: Fighter, event: Event) {
        if event in Event::Death..=Event::SpinSmashDeath {
            rally(me, msg::snuffer::SECOND_ACT).await;
            bind_idle(me, lurk);
            bind_turn(me, prowl);
            bind_event(me, react_in_the_dark);
            snuff_the_lights(me).await;
            remark(msg::tips::DARK_MOTLEY, msg::tips::DARK_GLIM).await;
            return;
        }
        stock::react(me, event).await;
        if event == Event::Immune && enemy_count() > 1 && is_news(Tip::Gloves) {
            remark(msg::tips::GLOVES_MOTLEY, msg::tips::GLOVES_GLIM).await;
        }
    }

    // The second act: only a flash shows him, and not for long.

    script prowl(me: Fighter) {
        let turns = count_turn(me).await;
        if has_traits(body_part(me), Traits::ILLUSORY) {
            ambush(me, turns).await;
        } else if turns == 0 {
            bow(me).await;
        } else {
            speak(body(me), msg::snuffer::LIGHTS_OUT);
            snuff_the_lights(me).await;
        }
    }

    script snuff_the_lights(me: Fighter) {
        set_fighter_number(me, TURNS, 0);
        show_view(View::Wide, me, 20.ticks());
        stock::leap_to(me, at(home(me)), 40.0, 30.ticks()).await;
        play_sound(sound::SNUFF);
        play_effect(effect::dust::THUD, at(me));
        set_traits(body_part(me), Traits::ILLUSORY, true);
        set_fighter_number(me, IS_DARK, 1);
        fade_to(NIGHT, 0.6, 20.ticks());
    }

    /// The longer he is left in the dark, the harder he hits.
    script ambush(me: Fighter, turns: i32) {
        let (x, y, z) = at(before(target(me)));
        prepare(me, &AMBUSH);
        add_power(me, turns);
        lerp opacity in 0.5..0.0 over 16.ticks() { fade_figure(body(me), opacity); }
        show_caption(msg::snuffer::TIPTOE);
        for _ in 0..3 + random(2) {
            play_sound(Sound::STEP_HARD);
            wait(18.ticks());
        }
        place_figure(body(me), x + 34.0, y, z - 10.0);
        child thread {
            lerp share in 0.0..1.0 over 32.ticks() ease QuadraticIn {
                fade_figure(body(me), 0.4 + 0.6 * share);
                rotate_figure(body(me), -58.0 * share);
            }
        }
        land_blow(me, 32.ticks()).await;
        play_sound(sound::BELL_SLAM);
        lerp opacity in 1.0..0.0 over 24.ticks() { fade_figure(body(me), opacity); }
        place_figure(body(me), at(home(me)));
    }

    script react_in_the_dark(me: Fighter, event: Event) {
        if event in Event::Death..=Event::SpinSmashDeath {
            rally(me, msg::snuffer::THIRD_ACT).await;
            bind_idle(me, smoulder);
            bind_turn(me, rage);
            bind_event(me, react_in_a_rage);
            heat_up(me).await;
            remark(msg::tips::HEAT_MOTLEY, msg::tips::HEAT_GLIM).await;
            play_effect(effect::sparkles::HEAL, at(PARTNER));
            play_sound(Sound::HEAL);
            add_stat(Stat::Fp, 4);
        } else if fighter_number(me, IS_DARK) == 1 && !has_traits(body_part(me), Traits::ILLUSORY) {
            set_fighter_number(me, IS_DARK, 0);
            set_fighter_number(me, TURNS, 0);
            fade_figure(body(me), 1.0);
            show_emote(body(me), effect::emote::SURPRISE, 40.ticks());
            child thread { fade_in(12.ticks()); }
            stock::flinch(me).await;
        } else {
            stock::react(me, event).await;
        }
    }

    // The third act: he is too hot to touch until a gust cools him, and he tolls.

    script rage(me: Fighter) {
        let is_hot = has_traits(body_part(me), Traits::FIERY);
        match count_turn(me).await % 3 {
            0 => {
                if is_hot {
                    prepare(me, &SPARKS);
                    spit_fire(me, 0.9).await;
                } else {
                    bow(me).await;
                }
            }
            1 => wind_up(me).await,
            _ => {
                toll(me).await;
                if !is_hot { heat_up(me).await; }
            }
        }
    }

    script heat_up(me: Fighter) {
        set_traits(body_part(me), Traits::FIERY, true);
        set_defence(body_part(me), 1);
        set_idle(body_part(me), anim::snuffer::ANGRY);
        pose(me, Pose::Idle);
        play_sound(sound::KINDLE);
        thread { shake_camera(40.ticks(), 3.0); }
        lerp glow in 0.0..0.5 over 40.ticks() { flash_figure(body(me), RED_HOT, glow); }
        play_effect(effect::EXPLOSION, at(body_part(me)));
    }

    script smoulder(me: Fighter) {
        let mut tick = 0;
        loop {
            tick += 1;
            if has_traits(body_part(me), Traits::FIERY) {
                flash_figure(body(me), RED_HOT, 0.42 + sway(tick, 0.12, 40.0));
                if tick % 50 == 0 { scale_effect(play_effect(effect::smoke::POOF, at(body_part(me))), 0.5); }
            }
            wait(1.ticks());
        }
    }

    script wind_up(me: Fighter) {
        show_view(View::Lean, me, 20.ticks());
        play_sound_with(sound::SWELL, 100, -12);
        lerp squash in 0.0..0.2 over 30.ticks() { scale_figure(body(me), 1.0 + squash, 1.0 - squash); }
        speak(body(me), msg::snuffer::WIND_UP);
        afflict(me, WOUND_UP, 1);
        remark(msg::tips::TOLL_MOTLEY, msg::tips::TOLL_GLIM).await;
    }

    script toll(me: Fighter) {
        let (x, y, z) = at(target(me));
        prepare(me, &TOLL);
        play_sound_at(Sound::SPRING, at(me));
        jump_to(body(me), x, y + 50.0, z + 6.0, 30.0, 36.ticks());
        for stroke in 0..3 {
            child thread { jump_to(body(me), x, y - 14.0, z + 6.0, 44.0, 42.ticks()); }
            land_blow(me, 42.ticks()).await;
            play_sound_with(sound::BELL_SLAM, 100, -2 * stroke);
            play_effect(effect::dust::THUD, at(PLAYER));
            thread { shake_camera(16.ticks(), 5.0); }
            if !is_fighting(PLAYER) { break; }
        }
        jump_to(body(me), at(home(me)), 50.0, 40.ticks());
        play_effect(effect::dust::THUD, at(me));
    }

    script react_in_a_rage(me: Fighter, event: Event) {
        if !has_traits(body_part(me), Traits::FIERY) {
            set_defence(body_part(me), 0);
            set_idle(body_part(me), anim::snuffer::DENTED);
        }
        if event in Event::Death..=Event::SpinSmashDeath {
            fade_out_music(Deck::Main, 1.secs());
            reel(me, msg::snuffer::BEATEN).await;
            play_sound_with(sound::BELL_SLAM, 100, -9);
        }
        stock::react(me, event).await;
    }

    // What the acts share.

    script hop_to(me: Fighter, x: f32, y: f32, z: f32) {
        let (from_x, _, _) = at(me);
        for hop in 1..3 {
            jump_to(body(me), from_x + (x - from_x) * hop as f32 / 2.0, y, z, 14.0, 18.ticks());
            play_sound_with(sound::BELL_SLAM, 35, 9);
            play_effect(effect::DUST, at(me));
        }
    }

    /// Rings like a bell, and has something to say about it.
    script reel(me: Fighter, words: Message) {
        play_sound(sound::BELL_SLAM);
        pose(me, Pose::Hurt);
        for tick in 0..70 {
            rotate_figure(body(me), sway(tick, (70 - tick) as f32 / 5.0, 14.0));
            wait(1.ticks());
        }
        hide_caption();
        rest(me);
        show_view(View::Lean, me, 20.ticks());
        speak(body(me), words);
    }

    script rally(me: Fighter, words: Message) {
        reel(me, words).await;
        heal(me, const { HP_OF_AN_ACT as i32 });
        set_fighter_number(me, TURNS, 0);
        wait(30.ticks());
    }

    /// Gives how many turns came before this one.
    script count_turn(me: Fighter) -> i32 {
        let turns = fighter_number(me, TURNS);
        set_fighter_number(me, TURNS, turns + 1);
        return turns;
    }
}
