//! What each thing costs, in cycles. docs/profiling.md has the sources.

use diorama_formats::rdp::{mode, op};

/// Of the RDP's clock, in a millisecond.
pub const MILLISECOND: f64 = 62_500.0;
/// The pixels that go to and from memory together.
pub const SEGMENT: usize = 8;
/// Each row of a primitive. It is what a plain full screen takes beyond its pixels, over 240.
pub const SPAN: f64 = 15.0;
/// Each row of a triangle that is above the scissor.
pub const SKIPPED_ROW: f64 = 1.0;
/// Each 8 bytes that are filled, copied, loaded or read as commands. It is assumed, as half of the
/// best rate that the manual gives.
pub const WORD: f64 = 2.0;

/// The fixed stall of a command.
pub fn sync(opcode: u8) -> f64 {
    match opcode {
        op::SYNC_LOAD => 25.0,
        op::SYNC_TILE => 33.0,
        op::SYNC_PIPE | op::SYNC_FULL => 50.0,
        _ => 0.0,
    }
}

/// The milliseconds that a console took to fill 320 by 240 pixels: by whether the picture is read,
/// and then in one cycle and in two. The video interface reads the colour's bank, and depth has another.
type Measured = [[f64; 2]; 2];

const NO_DEPTH: Measured = [[1.309, 2.543], [2.881, 2.822]];
const HIDDEN: Measured = [[1.708, 2.838], [2.898, 3.096]];
const TESTED_AND_WRITTEN: Measured = [[4.144, 4.057], [5.436, 5.329]];
/// These were measured with the video interface off.
const DARK_TESTED_AND_WRITTEN: Measured = [[3.611, 3.434], [4.494, 4.445]];
const DARK_TESTED: Measured = [[2.805, 2.928], [3.726, 3.452]];
const DARK_WRITTEN: Measured = [[2.226, 2.591], [3.551, 3.434]];

/// The costs of drawing in one or two cycles.
#[derive(Clone, Copy, Default)]
pub struct Rates {
    pub pixel: f64,
    /// The wait for memory of a segment in which no pixel passes the tests of depth and alpha.
    pub hidden: f64,
    /// That of any other.
    pub shown: f64,
}

impl Rates {
    pub fn of(modes: u64) -> Self {
        let has = |bits: u64| modes & bits != 0;
        let extra_cycle = usize::from(has(1 << 52));
        let pick = |it: Measured| it[usize::from(has(mode::READ_IMAGE))][extra_cycle];
        let video = pick(TESTED_AND_WRITTEN) / pick(DARK_TESTED_AND_WRITTEN);
        let shown = match (has(mode::TEST_DEPTH), has(mode::WRITE_DEPTH)) {
            (false, false) => pick(NO_DEPTH),
            (false, true) => pick(DARK_WRITTEN) * video,
            (true, false) => pick(DARK_TESTED) * video,
            (true, true) => pick(TESTED_AND_WRITTEN),
        };
        let pixel = (1 + extra_cycle) as f64;
        let wait = |screen: f64| {
            let row = screen * MILLISECOND / 240.0 - SPAN - 320.0 * pixel;
            row / (320 / SEGMENT) as f64
        };
        Self {
            pixel,
            hidden: wait(pick(HIDDEN)),
            shown: wait(shown),
        }
    }
}
