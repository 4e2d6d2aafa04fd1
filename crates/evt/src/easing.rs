//! The curves that a `lerp` can follow.

use core::f32::consts::{FRAC_PI_2, PI};

use libm::{cosf, fabsf, sinf};
use zerocopy::{IntoBytes, TryFromBytes};

/// How a value gets from its start to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoBytes, TryFromBytes)]
#[repr(u8)]
pub enum Easing {
    /// At an even pace.
    Linear,
    /// Starts slowly.
    QuadraticIn,
    /// Starts more slowly.
    CubicIn,
    /// Starts most slowly.
    QuarticIn,
    /// Ends slowly.
    QuadraticOut,
    /// Ends more slowly.
    CubicOut,
    /// Ends most slowly.
    QuarticOut,
    /// Swings past the end twice, and settles.
    SlowOvershoot,
    /// The same, with most of the swing early on.
    FastOvershoot,
    /// Bounces off the end, and settles.
    Bounce,
    /// Starts and ends slowly.
    CosInOut,
    /// Ends gently.
    SinOut,
    /// Starts gently.
    CosIn,
}

impl crate::Value for Easing {}

impl Easing {
    /// How much of the way is done after `time`, which goes from 0 to 1.
    pub fn progress(self, time: f32) -> f32 {
        let left = 1.0 - time;
        let swing = |phase: f32| left * left * cosf(4.0 * PI * phase);
        match self {
            Self::Linear => time,
            Self::QuadraticIn => time * time,
            Self::CubicIn => time * time * time,
            Self::QuarticIn => time * time * time * time,
            Self::QuadraticOut => 1.0 - left * left,
            Self::CubicOut => 1.0 - left * left * left,
            Self::QuarticOut => 1.0 - left * left * left * left,
            Self::SlowOvershoot => 1.0 - swing(time * time),
            Self::FastOvershoot => 1.0 - swing(time),
            Self::Bounce => 1.0 - fabsf(swing(time * time)),
            Self::CosInOut => (1.0 - cosf(PI * time)) / 2.0,
            Self::SinOut => sinf(FRAC_PI_2 * time),
            Self::CosIn => 1.0 - cosf(FRAC_PI_2 * time),
        }
    }

    /// The value after `elapsed` of `length` ticks. It is exactly `to` at the end.
    pub(crate) fn between(self, from: f32, to: f32, elapsed: u32, length: u32) -> f32 {
        if elapsed >= length {
            return to;
        }
        from + (to - from) * self.progress(elapsed as f32 / length as f32)
    }
}
