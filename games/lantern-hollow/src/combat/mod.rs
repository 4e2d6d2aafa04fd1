//! What the fighters in `actors` share.

pub mod advice;
pub mod supplies;

use diorama::battle::prelude::*;
use diorama::evt::Shared;

use crate::{effect, image};

/// Glim's flash, which stings a shadow.
pub const LIGHT: Element = Element::own(0);

/// A warning that an enemy's next turn is one to defend against.
pub const WOUND_UP: Condition = Condition::own(0);
pub const CONDITIONS: &[Affliction] = &[Affliction::new(image::SHIELD).apart()];

/// A sprite's attack lands so long after it begins.
pub const SWING: Ticks = Ticks(16);

/// Swings between `-reach` and `reach`, once in `period` ticks.
#[native]
pub fn sway(_: &Battle, tick: i32, reach: f32, period: f32) -> f32 {
    reach * sin(tick as f32 / period * core::f32::consts::TAU)
}

evt! {
    in Shared<Battle>;

    /// Ends an enemy's attack: the blow lands after `time`, and the player can block it.
    pub script land_blow(me: Fighter, time: Ticks) {
        child thread {
            wait(time - SWING);
            pose(me, Pose::Attack);
        }
        command::block(time).await;
        strike(me);
    }

    /// Lets the next enemy begin, and goes home.
    pub script withdraw(me: Fighter) {
        wait(14.ticks());
        rest(me);
        yield_turn(me);
        stock::go_home(me).await;
    }

    /// Strikes each target in turn, from the nearest.
    pub script strike_each(me: Fighter) {
        strike(me);
        while next_target(me) {
            wait(5.ticks());
            strike(me);
        }
        wait(24.ticks());
    }

    /// Throws an effect from the top of `me` to the top of its target.
    pub script lob(it: Playing, me: Fighter, time: Ticks) {
        let (x, y, z) = at(body_part(me));
        let (to_x, to_y, _) = at(target(me));
        play_sound_at(Sound::SPIN, x, y, z);
        lerp share in 0.0..1.0 over time {
            let arc = 180.0 * share * (1.0 - share);
            move_effect(it, x + (to_x - x) * share, y + (to_y - y) * share + arc, z + 8.0);
        }
        remove_effect(it);
    }

    /// Spits something molten at the player, from where it stands.
    pub script spit_fire(me: Fighter, size: f32) {
        pose(me, Pose::Attack);
        wait(SWING);
        let blob = play_effect(effect::FIRE, at(body_part(me)), size);
        spawn lob(blob, me, 44.ticks());
        command::block(44.ticks()).await;
        play_effect(effect::EXPLOSION, at(target(me)));
        strike(me);
        wait(24.ticks());
    }

    /// The idling of one who flies.
    pub script hover(me: Fighter) {
        let mut tick = random(59);
        while has_traits(body_part(me), Traits::FLYING) {
            let (x, y, z) = at(home(me));
            tick += 1;
            move_figure(body(me), x, y + sway(tick, 3.0, 60.0), z);
            wait(1.ticks());
        }
    }

    /// The idling of one who is hardly there until a light shows it.
    pub script lurk(me: Fighter) {
        let mut tick = random(89);
        loop {
            tick += 1;
            if has_traits(body_part(me), Traits::ILLUSORY) { fade_figure(body(me), 0.55 + sway(tick, 0.2, 90.0)); }
            wait(1.ticks());
        }
    }
}
