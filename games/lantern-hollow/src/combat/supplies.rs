//! What items do in a battle.

use diorama::battle::prelude::*;
use diorama::evt::Shared;

use super::{lob, strike_each};
use crate::{effect, image, msg, sound};

/// A boost counts down before the player acts, so this is three turns of it.
const BOOST_TURNS: i32 = 4;

pub static FOOD: Move = Move::new(msg::items::BUN, image::BUN, &eat).aims(Aim::SELF);
pub static TEA: Move = Move::new(msg::items::NETTLE_TEA, image::NETTLE_TEA, &sip).aims(Aim::SELF);
pub static PEPPER: Move =
    Move::new(msg::items::PEPPER_POT, image::PEPPER_POT, &sniff).aims(Aim::SELF);
pub static WAX: Move =
    Move::new(msg::items::CANDLE_WAX, image::CANDLE_WAX, &polish).aims(Aim::SELF);

pub static FIRECRACKER: Move = Move::new(msg::items::FIRECRACKER, image::FIRECRACKER, &explode)
    .aims(Aim::ALL)
    .attack(Attack::new(3).of(Element::BLAST).unboosted());

pub static SNOOZE_CAP: Move = Move::new(msg::items::SNOOZE_CAP, image::SNOOZE_CAP, &lull).attack(
    Attack::new(0)
        .unboosted()
        .inflicts(Condition::SLEEP, 100, 3),
);

evt! {
    in Shared<Battle>;

    /// Shows the item over its user's head, and gives that sight.
    script hold_up(me: Fighter) -> Playing {
        let (_, _, icon, _) = about_item(used_item());
        let it = play_effect(effect::HELD, at(body_part(me)), icon);
        show_view(View::Lean, me, 20.ticks());
        pose(me, Pose::Cheer);
        play_sound(Sound::ITEM);
        wait(40.ticks());
        return it;
    }

    script eat(me: Fighter) {
        let (health, flowers) = potency(used_item());
        dismiss_effect(hold_up(me).await);
        play_effect(effect::sparkles::HEAL, at(me));
        if health > 0 { heal(me, health); } else { play_sound(Sound::HEAL); }
        add_stat(Stat::Fp, flowers);
        wait(50.ticks());
    }

    script sip(me: Fighter) {
        eat(me).await;
        afflict(me, Condition::POISON, 0);
        afflict(me, Condition::SHRINK, 0);
    }

    script sniff(me: Fighter) {
        dismiss_effect(hold_up(me).await);
        tint_effect(play_effect(effect::smoke::POOF, at(body_part(me))), Rgb(0xFF8060));
        show_emote(body(me), effect::emote::ANGER, 40.ticks());
        boost(me, Boost::Attack, 1, BOOST_TURNS);
        stock::flinch(me).await;
        wait(26.ticks());
    }

    script polish(me: Fighter) {
        dismiss_effect(hold_up(me).await);
        play_effect(effect::SPARKLES, at(body_part(me)));
        boost(me, Boost::Defence, 1, BOOST_TURNS);
        lerp gleam in 0.9..0.0 over 50.ticks() { flash_figure(body(me), Rgb(0xFFF0B0), gleam); }
    }

    script explode(me: Fighter) {
        let it = hold_up(me).await;
        show_view(View::Wide, me, 30.ticks());
        lob(it, me, 36.ticks()).await;
        play_effect(effect::explosion::LARGE, at(target(me)));
        play_sound(Sound::POUND);
        thread { shake_camera(24.ticks(), 4.0); }
        strike_each(me).await;
    }

    script lull(me: Fighter) {
        let it = hold_up(me).await;
        show_view(View::Clash, me, 30.ticks());
        lob(it, me, 44.ticks()).await;
        play_effect(effect::NOTES, at(target(me)));
        play_sound(sound::SNORE);
        strike_each(me).await;
    }
}
