//! The RDP's registers, and which of them earlier commands may still be using.

use std::mem::take;

use diorama_formats::rdp::op;

use crate::finding::{Rule, name};
use crate::tmem::Tmem;
use crate::word::Word;

/// The memory of a console without the Expansion Pak.
const RDRAM_BYTES: u32 = 4 << 20;

#[derive(Clone, Copy, Default)]
pub struct Tile {
    pub descriptor: Option<Word>,
    pub area: Option<Word>,
    pub busy: bool,
}

/// The syncs that have not come since the last drawing.
#[derive(Default)]
pub struct Owed {
    pub pipe: bool,
    pub tile: bool,
    pub load: bool,
}

pub struct State {
    /// The latest command of each opcode.
    latest: [Option<Word>; 64],
    previous: Option<Word>,
    pub tiles: [Tile; 8],
    pub tmem: Tmem,
    pub owed: Owed,
    /// Whether anything has been drawn with a texture since the last load sync.
    pub tmem_busy: bool,
    /// The rules that the present command breaks.
    broken: Vec<Rule>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            latest: [None; 64],
            previous: None,
            tiles: Default::default(),
            tmem: Tmem::default(),
            owed: Owed::default(),
            tmem_busy: false,
            broken: Vec::new(),
        }
    }
}

impl State {
    /// Follows one command, and gives the rules that it breaks.
    pub fn apply(&mut self, word: Word) -> Vec<Rule> {
        let opcode = word.opcode();
        let previous = self.previous.replace(word);
        match opcode {
            // Most commands are one more triangle of the same kind, with nothing new to check.
            op::TRIANGLE..=0x0F
                if previous
                    .is_some_and(|p| p.bits(48, 3) == word.bits(48, 3) && p.opcode() == opcode) => {
            }
            op::TRIANGLE..=0x0F
            | op::TEXTURE_RECTANGLE
            | op::TEXTURE_RECTANGLE_FLIP
            | op::FILL_RECTANGLE => self.draw(word),
            op::LOAD_BLOCK | op::LOAD_TILE | op::LOAD_PALETTE => self.load(word),
            op::SYNC_PIPE | op::SYNC_TILE | op::SYNC_LOAD => self.sync(opcode),
            op::SYNC_FULL => {
                for sync in [op::SYNC_PIPE, op::SYNC_TILE, op::SYNC_LOAD] {
                    self.sync(sync);
                }
            }
            op::SET_TILE => self.change_tile(word).descriptor = Some(word),
            op::SET_TILE_SIZE => self.change_tile(word).area = Some(word),
            op::SET_COLOUR_IMAGE | op::SET_DEPTH_IMAGE => {
                self.change_pipe();
                self.forbid(!word.address().is_multiple_of(64), Rule::ImageAlignment);
            }
            op::SET_TEXTURE_IMAGE => {
                // Syncs are fixed waits, and these two together are longer than a pipe sync.
                if self.owed.tile || self.owed.load {
                    self.change_pipe();
                }
                self.forbid(!word.address().is_multiple_of(8), Rule::TextureAlignment);
                self.check_end(word.address() + 1);
            }
            // These travel down the pipeline with each shape.
            0 | op::SET_SCISSOR | op::SET_PRIMITIVE_COLOUR | op::SET_PRIMITIVE_DEPTH => {}
            _ if name(opcode).is_some() => self.change_pipe(),
            _ => self.forbid(true, Rule::UnknownCommand),
        }
        self.latest[usize::from(opcode)] = Some(word);
        take(&mut self.broken)
    }

    pub fn forbid(&mut self, broken: bool, rule: Rule) {
        if broken && !self.broken.contains(&rule) {
            self.broken.push(rule);
        }
    }

    pub fn check_end(&mut self, address: u32) {
        self.forbid(address > RDRAM_BYTES, Rule::ImageBeyondMemory);
    }

    /// The latest command with this opcode, which must have come.
    pub fn need(&mut self, opcode: u8) -> Option<Word> {
        self.expect(self.latest[usize::from(opcode)], opcode)
    }

    /// `setting`, which a command with this opcode must have set.
    pub fn expect(&mut self, setting: Option<Word>, opcode: u8) -> Option<Word> {
        self.forbid(setting.is_none(), Rule::Unset(opcode));
        setting
    }

    fn sync(&mut self, opcode: u8) {
        match opcode {
            op::SYNC_PIPE => self.owed.pipe = false,
            op::SYNC_LOAD => (self.owed.load, self.tmem_busy) = (false, false),
            _ => {
                self.owed.tile = false;
                self.tiles.iter_mut().for_each(|tile| tile.busy = false);
            }
        }
    }

    // A missing sync is reported once, at the command that it belongs before.
    fn change_pipe(&mut self) {
        let busy = take(&mut self.owed.pipe);
        self.forbid(busy, Rule::NoPipeSync);
    }

    fn change_tile(&mut self, word: Word) -> &mut Tile {
        let busy = take(&mut self.tiles[word.tile()].busy);
        self.forbid(busy, Rule::NoTileSync);
        &mut self.tiles[word.tile()]
    }

    fn load(&mut self, load: Word) {
        let busy = take(&mut self.tmem_busy);
        self.forbid(busy, Rule::NoLoadSync);
        // Every load sets its tile's size too.
        let tile = self.change_tile(load);
        (tile.area, tile.busy) = (Some(load), true);
        let descriptor = tile.descriptor;
        let descriptor = self.expect(descriptor, op::SET_TILE);
        if let (Some(image), Some(descriptor)) = (self.need(op::SET_TEXTURE_IMAGE), descriptor) {
            self.transfer(load, image, descriptor);
        }
    }
}
