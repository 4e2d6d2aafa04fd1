//! What a test runner and the kernel say to each other.
//!
//! The runner appends a plan to a copy of the ROM, as big-endian words: the number of ticks, the
//! payload's length in bytes, two words a tick (a pad's joybus reply, and [`Orders`]), and then the
//! payload. The kernel answers with blocks of memory, each after a [`BlockHeader`].

use zerocopy::big_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, TryFromBytes};

/// Bytes from the start of a plan to its first tick.
pub const PLAN_HEADER_SIZE: u32 = 8;
/// Bytes that a plan holds for each tick.
pub const TICK_SIZE: u32 = 8;
/// The byte before a [`BlockHeader`]. UTF-8 never has it, so a block may interrupt a line of the log.
pub const BLOCK_MARK: u8 = 0xFF;

/// What begins a line of the log that has [`Times`] in hex, where no runner listens.
pub const TIMES_PREFIX: &str = "diorama: times: ";

/// The CPU's counts from one [`Kind::Sample`] to the next. It is prime, so as to fall in with no loop.
pub const SAMPLE_COUNTS: u32 = 4001;

bitflags::bitflags! {
    /// What a plan asks of one tick.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Orders: u32 {
        /// Use the plan's pad, not the controller.
        const REPLAY = 1;
        /// Draw as usual.
        const DRAW = 1 << 1;
        /// Publish this tick's picture.
        const PICTURE = 1 << 2;
        /// Until the next tick, publish each picture as it reaches the television, with the CPU's
        /// count as [`Kind::Data`].
        const FILM = 1 << 3;
        /// Draw this tick however late, with no pause for the RDP's commands. Publish its
        /// [`Times`].
        const TIME = 1 << 4;
        /// The sound is being recorded: wait for the clock even without drawing. After the last
        /// tick, close the emulator, which completes the recording.
        const LISTEN = 1 << 5;
        /// Act as if no pad were plugged in, which ares cannot do. A replay still plays.
        const UNPLUG = 1 << 6;
        /// In the first tick: no runner listens, so publish nothing, and play on after the last.
        const ALONE = 1 << 7;
        /// Publish the RSP's list, as [`Kind::Data`].
        const LIST = 1 << 8;
        /// Publish the RDP's commands, though the tick is timed.
        const COMMANDS = 1 << 9;
        /// Stop the RDP for good. The RSP works as before, and the emulator is much faster. Publish
        /// each part and scenery that is loaded, for a model of it.
        const FREEZE = 1 << 10;
        /// Publish where the CPU is, about every [`SAMPLE_COUNTS`]. That takes PAL's clock away.
        const SAMPLE = 1 << 11;
    }
}

/// The CPU's counts that one tick and its picture took.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Times {
    /// The engine's tick.
    pub tick: U32,
    /// Filling the draw list.
    pub draw: U32,
    /// Making the RSP's list of that, and handing it over.
    pub render: U32,
    /// From the start of the RSP's task to its end.
    pub rsp: U32,
    /// The length of its list.
    pub list_bytes: U32,
    /// How many parts the tick and its picture have read from the cartridge.
    pub parts_read: U32,
    /// The index of the map.
    pub map: U16,
    /// 1 in a battle.
    pub is_battle: u8,
    /// 1 while a load has the picture wholly covered.
    pub is_covered: u8,
}

/// What sound has done. Each count wraps.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Meter {
    /// The blocks that the audio interface was given.
    pub blocks: U32,
    /// How many of those came too late, and left a gap.
    pub underruns: U32,
    /// The voices of each block, added up.
    pub voices: U32,
}

/// What a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoBytes, TryFromBytes, Immutable, KnownLayout)]
#[repr(u8)]
pub enum Kind {
    /// A whole 16-bit framebuffer.
    Picture,
    /// The next commands that the RDP was given.
    RdpCommands,
    /// Nothing: the commands so far make one list.
    RdpListEnd,
    /// The game's state after its last tick.
    Report,
    /// Bytes that only a test understands.
    Data,
    /// The CPU's count: another tick has begun.
    Tick,
    /// The CPU's counts from the kernel's entry to its first picture, as a word.
    Ready,
    /// The free bytes of the heap and of the overlays' pool after the last tick, as two words.
    FreeMemory,
    /// The [`Meter`] after the last tick.
    Sound,
    /// The next bytes of the save chip, after the last tick.
    Chip,
    /// The [`Times`] of the last tick that was timed.
    Times,
    /// The address in RDRAM of the next block.
    Address,
    /// Bytes that have been loaded there, which may be textures.
    Memory,
    /// The address of the instruction that the CPU is at.
    Sample,
    /// Nothing: the program has ended.
    Finished,
}

/// Announces a block.
#[derive(Clone, Copy, Debug, IntoBytes, TryFromBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct BlockHeader {
    /// What it holds.
    pub kind: Kind,
    /// Its size in bytes.
    pub len: U32,
}
