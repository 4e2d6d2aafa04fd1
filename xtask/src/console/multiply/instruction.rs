//! As much of the VR4300's instruction set as the multiply check needs.

/// An instruction word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Instruction(pub u32);

/// How an instruction leaves the straight path, after its delay slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transfer {
    /// To an address relative to its own, if a condition holds.
    Branch(u32),
    /// To an address that it holds.
    Jump(u32),
    /// To the address in a register.
    Indirect,
}

impl Instruction {
    pub const NOP: Self = Self(0);

    pub fn jump(target: u32) -> Self {
        Self(2 << 26 | target >> 2 & 0x03FF_FFFF)
    }

    /// This branch, going `words` on from its delay slot.
    pub fn with_offset(self, words: u16) -> Self {
        Self(self.0 & !0xFFFF | u32::from(words))
    }

    /// How many of the instructions after this one must not [`clash`](Self::clashes_with) with it.
    pub fn shadow(self) -> usize {
        if self.reads_product() {
            2
        } else {
            self.is_float_multiply().into()
        }
    }

    /// Whether `later` is unsafe in this one's shadow.
    pub fn clashes_with(self, later: Self) -> bool {
        if self.reads_product() {
            later.writes_product()
        } else {
            later.is_multiply()
        }
    }

    /// Whether it would do the same if it ran before the `jump` in whose delay slot it is.
    pub fn can_precede(self, jump: Self) -> bool {
        const RETURN_ADDRESS: u32 = 31;

        let written = self.0 >> 11 & 31;
        let is_jump_register = jump.0 >> 26 == 0 && written == jump.0 >> 21 & 31;
        self.is_float_multiply()
            || self.reads_product() && !is_jump_register && written != RETURN_ADDRESS
    }

    /// `mfhi` or `mflo`.
    fn reads_product(self) -> bool {
        self.0 & 0xFC00_003D == 0x10
    }

    /// `mthi`, `mtlo`, or any integer multiply or divide.
    fn writes_product(self) -> bool {
        self.0 & 0xFC00_003D == 0x11 || self.0 & 0xFC00_0038 == 0x18
    }

    /// `mul.s` or `mul.d`.
    fn is_float_multiply(self) -> bool {
        self.0 & 0xFFC0_003F == 0x4600_0002
    }

    /// One of those, or `mult`, `multu`, `dmult` or `dmultu`.
    fn is_multiply(self) -> bool {
        self.is_float_multiply() || self.0 & 0xFC00_003A == 0x18
    }

    /// Where it goes, if it is at `address` and has a delay slot.
    pub fn transfer(self, address: u32) -> Option<Transfer> {
        let slot = address + 4;
        let word = self.0;
        let branch = Transfer::Branch(slot.wrapping_add_signed(4 * i32::from(word as i16)));
        match (word >> 26, word >> 21 & 31, word >> 16 & 31, word & 63) {
            (0, _, _, 8 | 9) => Some(Transfer::Indirect),
            (2 | 3, ..) => Some(Transfer::Jump(
                slot & 0xF000_0000 | (word & 0x03FF_FFFF) << 2,
            )),
            (1, _, 0..=3 | 16..=19, _) | (4..=7 | 20..=23, ..) | (17, 8, ..) => Some(branch),
            _ => None,
        }
    }
}
