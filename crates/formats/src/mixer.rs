//! What the audio microcode reads and writes. The assembler gets these layouts from here.
//!
//! All of it lies in one [`Memory`], and every address counts from the start of that. The microcode
//! keeps nothing of a voice from one [`Work`] to the next.

use zerocopy::big_endian::{I16, I32, U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::adpcm::{self, Predictor};
use crate::sound::{BLOCK, FRAME, MAX_STEP, VOICES};

/// Samples that the microcode mixes at once.
pub const PASS: usize = 256;
/// Passes in a block.
pub const PASSES: usize = BLOCK / PASS;
/// The most frames that a voice can reach in a pass.
pub const PASS_FRAMES: usize = PASS * MAX_STEP as usize / FRAME + 1;
/// The voices, and a few more in which those that were taken fade out.
pub const SLOTS: usize = VOICES + 4;
/// Songs that can play at once: for each of two players, one that is coming and one that is going.
pub const DECKS: usize = 4;
/// Bytes of each reel that are in memory. They are whole frames of either kind, and whole events.
pub const WINDOW: usize = 2560;
/// Stages of the reverb.
pub const ECHOES: usize = 9;
/// Bytes in all of their delay lines.
pub const LINE_BYTES: usize = 20 * 1024;
/// Blocks of output: one that plays, one that is queued, and one that is being mixed.
pub const OUTPUTS: usize = 3;
/// The gain that leaves a sample as it is. The buses have one bit to spare.
pub const UNITY: i16 = 1 << 14;

/// One voice's part of a block.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(16))]
pub struct Span {
    /// Where its frames are. It is a multiple of 8.
    pub source: U32,
    /// Not zero if its frames are PCM.
    pub is_pcm: U16,
    /// How many samples of the block come before it. It is a multiple of 8.
    pub delay: U16,
    /// Where among its samples it would be without that delay, in 65,536ths. So it may be negative.
    pub position: I32,
    /// What each sample of output adds to that.
    pub step: U32,
    /// At the block's start, and at its end.
    pub levels: [Levels; 2],
}

/// How a voice is heard.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(8))]
pub struct Levels {
    /// In parts of [`UNITY`].
    pub gain: I16,
    /// The share of it that goes to the reverb, in 32,768ths.
    pub reverb: I16,
    /// Their sum goes from -1 on the left to 1 on the right, in 32,768ths.
    pub pans: [I16; 2],
}

impl Levels {
    /// A side has the first of these, plus the second times the pan's square, plus or minus half the
    /// pan. That is nearly a sine and a cosine, so a sound keeps its power as it crosses.
    pub const CURVE: [i16; 2] = [23170, -6786];
}

/// One stage of the reverb: a delay line that is read and then written at the same place.
///
/// With the weights in 32,768ths, and `send` the reverb's bus:
///
/// ```text
/// echo = line[n] damping[0] + line[n + 1] damping[1]
/// line[n] = send line[0] + echo line[1]
/// send = send onward[0] + echo onward[1]
/// left += echo heard[0]        right += echo heard[1]
/// ```
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(16))]
#[expect(missing_docs, reason = "the weights are in the formula")]
pub struct Echo {
    pub damping: [I16; 2],
    pub line: [I16; 2],
    pub onward: [I16; 2],
    pub heard: [I16; 2],
    /// Where the line is. This and the next two are multiples of 8.
    pub start: U32,
    /// Its bytes, which are more than a pass's.
    pub length: U32,
    /// The byte of it at which the next pass begins. The microcode moves it on, so the CPU writes to
    /// this cache line only once.
    pub cursor: U32,
    /// Zero.
    pub padding: U32,
}

/// One block: its spans are mixed, its echoes are run, and its samples are written.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(16))]
pub struct Work {
    /// Where they go, left and right in turn.
    pub output: U32,
    /// How many of `spans` there are.
    pub span_count: U16,
    /// How many of `echoes` there are.
    pub echo_count: U16,
    /// Zeros.
    pub padding: [U32; 2],
    /// The voices.
    pub spans: [Span; SLOTS],
    /// The reverb.
    pub echoes: [Echo; ECHOES],
}

/// A block for the audio interface. That misreads one which ends at a multiple of 8 KiB, and no
/// end of these is even a multiple of 16.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Output {
    before: [u8; 8],
    /// Left and right.
    pub samples: [[I16; 2]; BLOCK],
    after: [u8; 8],
}

/// All that the CPU, the cartridge, the RSP and the audio interface pass each other.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(16))]
pub struct Memory {
    /// A copy of [`adpcm::PREDICTORS`].
    pub predictors: [Predictor; adpcm::PREDICTORS.len()],
    /// What is mixed next.
    pub work: Work,
    /// The events of each deck.
    pub events: [[u8; WINDOW]; DECKS],
    /// The frames of each slot.
    pub frames: [[u8; WINDOW]; SLOTS],
    /// The reverb's delay lines.
    pub lines: [u8; LINE_BYTES],
    /// What is heard.
    pub outputs: [Output; OUTPUTS],
    /// What is heard when nothing plays.
    pub silence: Output,
}

/// The product of two fractions, rounded as the RSP rounds it.
#[inline]
pub fn multiply(first: i16, second: i16) -> i32 {
    (i32::from(first) * i32::from(second) + (1 << 14)) >> 15
}

/// The nearest value that a lane of the RSP can hold.
#[inline]
pub fn saturate(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
