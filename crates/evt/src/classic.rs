//! The variables of the classic commands, which are numbered and hold an integer or a float.

use core::hash::{Hash, Hasher};
use core::ops::Range;

use heapless::Vec;

use crate::bytecode::{Place, frame};
use crate::script::{Item, Link, Program};
use crate::thread::Registers;
use crate::{Cause, Data, Keeping, List, Overlays, Resident};

/// Words that all of a machine's classic arrays share.
pub(crate) const CELLS: usize = 1024;
/// Arrays and scripts that a machine's classic commands can point to.
pub(crate) const POINTERS: usize = 256;
/// The first pointer's value. It is far from any number that a script would hold by chance.
const FIRST_POINTER: u32 = 0x8000_0000;
/// How far apart pointers are. Adding four to one moves it a word along its array.
const SPACING: u32 = 1 << 16;

/// An integer or a float, and which.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Cell {
    pub word: u32,
    pub is_float: bool,
}

impl Cell {
    pub const fn integer(word: u32) -> Self {
        Self {
            word,
            is_float: false,
        }
    }

    pub fn as_integer(self) -> u32 {
        if self.is_float {
            f32::from_bits(self.word) as i32 as u32
        } else {
            self.word
        }
    }

    pub fn as_float(self) -> u32 {
        if self.is_float {
            self.word
        } else {
            (self.word as i32 as f32).to_bits()
        }
    }

    fn is_set(self) -> bool {
        self.as_float() << 1 != 0
    }
}

/// The numbered variables that outlast a script.
#[derive(Hash)]
pub(crate) struct Numbered {
    game: (
        [u8; Place::GameByte.count() as usize],
        [u8; Place::GameFlag.count() as usize / 8],
    ),
    area: (
        [u8; Place::AreaByte.count() as usize],
        [u8; Place::AreaFlag.count() as usize / 8],
    ),
    /// For each list, words as a script's frame has them: values, which are floats, and flags.
    maps: [MapFrame; 2],
}

#[derive(Clone, Copy)]
struct MapFrame([u32; frame::ARRAY as usize]);

impl Hash for MapFrame {
    fn hash<S: Hasher>(&self, state: &mut S) {
        self.0.iter().for_each(|word| word.hash(state));
    }
}

impl Numbered {
    pub const ZEROED: Self = Self {
        game: ([0; _], [0; _]),
        area: ([0; _], [0; _]),
        maps: [MapFrame([0; _]); 2],
    };

    pub fn clear(&mut self, keeping: Keeping) {
        match keeping {
            Keeping::Game => self.game = Self::ZEROED.game,
            Keeping::Area => self.area = Self::ZEROED.area,
            Keeping::Map(list) => self.maps[list as usize].0.fill(0),
        }
    }
}

/// One classic variable.
pub(crate) enum Slot<'a> {
    /// A word, the word that says whether it is a float, and its bit there.
    Tagged(&'a mut u32, &'a mut u32, u16),
    Cell(&'a mut Cell),
    Byte(&'a mut u8),
    WordBit(&'a mut u32, u16),
    ByteBit(&'a mut u8, u16),
}

impl<'a> Slot<'a> {
    fn variable(frame: &'a mut [u32], index: u16) -> Self {
        let (values, rest) = frame.split_at_mut(frame::FLOATS.into());
        Self::Tagged(&mut values[usize::from(index)], &mut rest[0], index)
    }

    fn flag(frame: &'a mut [u32], index: u16) -> Self {
        Self::WordBit(
            &mut frame[usize::from(frame::FLAGS) + usize::from(index / 32)],
            index % 32,
        )
    }

    pub fn get(self) -> Cell {
        match self {
            Self::Tagged(word, floats, bit) => Cell {
                word: *word,
                is_float: *floats >> bit & 1 != 0,
            },
            Self::Cell(cell) => *cell,
            Self::Byte(byte) => Cell::integer(*byte as i8 as u32),
            Self::WordBit(word, bit) => Cell::integer(*word >> bit & 1),
            Self::ByteBit(byte, bit) => Cell::integer(u32::from(*byte >> bit & 1)),
        }
    }

    pub fn put(self, value: Cell) {
        let with_bit = |word: u32, bit: u16, set: bool| word & !(1 << bit) | u32::from(set) << bit;
        match self {
            Self::Tagged(word, floats, bit) => {
                (*word, *floats) = (value.word, with_bit(*floats, bit, value.is_float))
            }
            Self::Cell(cell) => *cell = value,
            Self::Byte(byte) => *byte = value.as_integer() as u8,
            Self::WordBit(word, bit) => *word = with_bit(*word, bit, value.is_set()),
            Self::ByteBit(byte, bit) => *byte = with_bit((*byte).into(), bit, value.is_set()) as u8,
        }
    }
}

enum Pointer<H: 'static> {
    Script(Resident<Program<H>>),
    /// Its cells, and the data that they began as.
    Array(Range<u16>, Option<Resident<Data<H>>>),
}

/// What a machine's classic commands point to. It all lasts until the machine is cleared.
pub(crate) struct Memory<H: 'static> {
    pointers: Vec<Pointer<H>, POINTERS>,
    cells: Vec<Cell, CELLS>,
}

impl<H> Memory<H> {
    pub const fn new() -> Self {
        Self {
            pointers: Vec::new(),
            cells: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.pointers.clear();
        self.cells.clear();
    }

    /// The variable that an instruction's `n` names.
    pub fn slot<'a>(
        &'a mut self,
        n: u16,
        registers: &'a mut Registers,
        numbered: &'a mut Numbered,
        list: List,
    ) -> Result<Slot<'a>, Cause> {
        let (kind, index) = Place::decode(n).ok_or(Cause::Corrupt)?;
        let (own, map) = (&mut registers.0, &mut numbered.maps[list as usize].0);
        let at = usize::from(index);
        Ok(match kind {
            Place::LocalVar => Slot::variable(own, index),
            Place::LocalFlag => Slot::flag(own, index),
            Place::MapVar => Slot::variable(map, index),
            Place::MapFlag => Slot::flag(map, index),
            Place::AreaByte => Slot::Byte(&mut numbered.area.0[at]),
            Place::AreaFlag => Slot::ByteBit(&mut numbered.area.1[at / 8], index % 8),
            Place::GameByte => Slot::Byte(&mut numbered.game.0[at]),
            Place::GameFlag => Slot::ByteBit(&mut numbered.game.1[at / 8], index % 8),
            Place::ArrayVar => Slot::Cell(self.cell(own[usize::from(frame::ARRAY)], index.into())?),
            Place::Buffer => Slot::Cell(self.cell(own[usize::from(frame::BUFFER)], own[at])?),
            Place::ArrayFlag => {
                let cell = self.cell(own[usize::from(frame::FLAG_ARRAY)], (index / 32).into())?;
                *cell = Cell::integer(cell.as_integer());
                Slot::WordBit(&mut cell.word, index % 32)
            }
        })
    }

    /// The script that `pointer` points to.
    pub fn script(&self, pointer: u32) -> Result<Resident<Program<H>>, Cause> {
        match self.pointer(pointer) {
            Some((Pointer::Script(script), 0)) => Ok(*script),
            _ => Err(Cause::NotAScript),
        }
    }

    /// A pointer to `len` new zeros.
    pub fn allocate(&mut self, len: u32) -> Result<u32, Cause> {
        self.add_array(len as usize, None)
    }

    /// The pointer to what `referrer` links to. Data is copied when it is first pointed to.
    pub fn address(
        &mut self,
        link: Link<H>,
        referrer: Resident<Program<H>>,
        overlays: &Overlays,
    ) -> Result<u32, Cause> {
        let mut unfilled = self.pointers.len();
        let pointer = self.intern(link, referrer)?;
        // Data may point to more data, which joins the end of the table.
        while let Some(entry) = self.pointers.get(unfilled) {
            unfilled += 1;
            let Pointer::Array(cells, Some(data)) = entry else {
                continue;
            };
            let items = data.get(overlays).ok_or(Cause::OverlayGone)?.0;
            for (at, item) in cells.clone().zip(items) {
                self.cells[usize::from(at)] = match *item {
                    Item::Number { word, is_float } => Cell { word, is_float },
                    Item::Link(link) => Cell::integer(self.intern(link, referrer)?),
                };
            }
        }
        Ok(pointer)
    }

    fn intern(&mut self, link: Link<H>, referrer: Resident<Program<H>>) -> Result<u32, Cause> {
        let link = link.resolved();
        let known = self
            .pointers
            .iter()
            .position(|pointer| match (pointer, link) {
                (Pointer::Script(known), Link::Script(script)) => *known == referrer.beside(script),
                (Pointer::Array(_, known), Link::Data(data)) => {
                    *known == Some(referrer.beside(data))
                }
                _ => false,
            });
        match (known, link) {
            (Some(index), _) => Ok(FIRST_POINTER + index as u32 * SPACING),
            (_, Link::Script(script)) => self.add(Pointer::Script(referrer.beside(script))),
            (_, Link::Data(data)) => self.add_array(data.0.len(), Some(referrer.beside(data))),
            _ => Err(Cause::Corrupt),
        }
    }

    fn add_array(&mut self, len: usize, data: Option<Resident<Data<H>>>) -> Result<u32, Cause> {
        let start = self.cells.len();
        self.cells
            .resize(start.saturating_add(len), Cell::integer(0))
            .map_err(|_| Cause::ArraysFull)?;
        self.add(Pointer::Array(start as u16..self.cells.len() as u16, data))
    }

    fn add(&mut self, pointer: Pointer<H>) -> Result<u32, Cause> {
        self.pointers
            .push(pointer)
            .map_err(|_| Cause::PointersFull)?;
        Ok(FIRST_POINTER + (self.pointers.len() as u32 - 1) * SPACING)
    }

    /// What `pointer` points into, and how many words along.
    fn pointer(&self, pointer: u32) -> Option<(&Pointer<H>, i32)> {
        let bytes = pointer as i16;
        let first = pointer.wrapping_sub(bytes as u32);
        let index = first.wrapping_sub(FIRST_POINTER) / SPACING;
        let found = self.pointers.get(index as usize).filter(|_| bytes % 4 == 0);
        Some((found?, i32::from(bytes / 4)))
    }

    fn cell(&mut self, array: u32, index: u32) -> Result<&mut Cell, Cause> {
        let Some((Pointer::Array(cells, _), along)) = self.pointer(array) else {
            return Err(Cause::NotAnArray);
        };
        let index = index.wrapping_add_signed(along);
        let outside = Cause::OutOfBounds {
            index: index as i32,
            len: cells.len() as u16,
        };
        let at = cells.clone().nth(index as usize).ok_or(outside)?;
        Ok(&mut self.cells[usize::from(at)])
    }
}

impl<H> Hash for Memory<H> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        (self.pointers.len(), &*self.cells).hash(state);
    }
}
