//! The arrays and scripts that classic commands point to.

use core::hash::{Hash, Hasher};
use core::ops::Range;

use heapless::Vec;

use super::{Cell, Numbered, Slot};
use crate::bytecode::{Place, frame};
use crate::script::{Item, Link, Program};
use crate::thread::Registers;
use crate::{Cause, Data, List, Overlays, Resident};

/// Words that all of a machine's classic arrays share.
pub(crate) const CELLS: usize = 1024;
/// Arrays and scripts that a machine's classic commands can point to.
pub(crate) const POINTERS: usize = 256;
/// The first pointer's value. It is far from any number that a script would hold by chance.
const FIRST_POINTER: u32 = 0x8000_0000;
/// How far apart pointers are. Adding four to one moves it a word along its array.
const SPACING: u32 = 1 << 16;

/// Indices of pointers, each at most once.
type Indices = Vec<u8, POINTERS>;

enum Pointer<H: 'static> {
    Free,
    Script(Resident<Program<H>>),
    /// Its cells, and the data that they began as.
    Array(Range<u16>, Option<Resident<Data<H>>>),
}

/// What a machine's classic commands point to. Scripts and data last as long as their overlay.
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
        self.add_array(len as usize, None).map(pointer_to)
    }

    /// The pointer to what `referrer` links to. Data is copied when it is first pointed to.
    pub fn address(
        &mut self,
        link: Link<H>,
        referrer: Resident<Program<H>>,
        overlays: &Overlays,
    ) -> Result<u32, Cause> {
        let (mut added, cells) = (Indices::new(), self.cells.len());
        let pointer = self.intern(link, referrer, &mut added);
        let filled = self.fill(&mut added, referrer, overlays).and(pointer);
        if filled.is_err() {
            // Or the next script to name this data would find it half copied.
            self.cells.truncate(cells);
            for index in added {
                self.pointers[usize::from(index)] = Pointer::Free;
            }
        }
        filled
    }

    /// Frees each allocated array that neither `roots` nor data leads to, and says whether there
    /// was one. A word counts if it looks like a pointer, whatever its type.
    pub fn reclaim(&mut self, roots: impl Iterator<Item = u32>, overlays: &Overlays) -> bool {
        let mut is_reached = [false; POINTERS];
        let mut reached = Indices::new();
        let mut reach = |word: u32, reached: &mut Indices| {
            let (index, _) = split(word);
            if index < self.pointers.len() && !core::mem::replace(&mut is_reached[index], true) {
                reached.extend([index as u8]);
            }
        };
        roots.for_each(|word| reach(word, &mut reached));
        for (index, pointer) in self.pointers.iter().enumerate() {
            let can_be_named = match pointer {
                Pointer::Script(script) => script.get(overlays).is_some(),
                Pointer::Array(_, data) => data.is_some_and(|data| data.get(overlays).is_some()),
                Pointer::Free => true,
            };
            if can_be_named {
                reach(pointer_to(index), &mut reached);
            }
        }
        while let Some(index) = reached.pop() {
            if let Pointer::Array(cells, _) = &self.pointers[usize::from(index)] {
                for at in cells.clone() {
                    reach(self.cells[usize::from(at)].word, &mut reached);
                }
            }
        }
        let mut has_freed = false;
        for (pointer, _) in self
            .pointers
            .iter_mut()
            .zip(is_reached)
            .filter(|(_, it)| !it)
        {
            (*pointer, has_freed) = (Pointer::Free, true);
        }
        self.close_gaps();
        has_freed
    }

    /// Moves the arrays together. Pointers name entries, not cells, so they stay right.
    fn close_gaps(&mut self) {
        let mut arrays = Vec::<&mut Range<u16>, POINTERS>::new();
        for pointer in &mut self.pointers {
            if let Pointer::Array(cells, _) = pointer {
                let place = arrays.partition_point(|other| other.start < cells.start);
                arrays.extend([cells]);
                arrays[place..].rotate_right(1);
            }
        }
        let mut end = 0;
        for cells in arrays {
            self.cells
                .copy_within(cells.start.into()..usize::from(cells.end), end.into());
            *cells = end..end + cells.len() as u16;
            end = cells.end;
        }
        self.cells.truncate(end.into());
    }

    /// Copies the data that has been `added`. It may point to more data, which joins the list.
    fn fill(
        &mut self,
        added: &mut Indices,
        referrer: Resident<Program<H>>,
        overlays: &Overlays,
    ) -> Result<(), Cause> {
        let mut filled = 0;
        while let Some(&index) = added.get(filled) {
            filled += 1;
            let Pointer::Array(cells, Some(data)) = &self.pointers[usize::from(index)] else {
                continue;
            };
            let items = data.get(overlays).ok_or(Cause::OverlayGone)?.0;
            for (at, item) in cells.clone().zip(items) {
                self.cells[usize::from(at)] = match *item {
                    Item::Number { word, is_float } => Cell { word, is_float },
                    Item::Link(link) => Cell::integer(self.intern(link, referrer, added)?),
                };
            }
        }
        Ok(())
    }

    fn intern(
        &mut self,
        link: Link<H>,
        referrer: Resident<Program<H>>,
        added: &mut Indices,
    ) -> Result<u32, Cause> {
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
        let index = match (known, link) {
            (Some(index), _) => return Ok(pointer_to(index)),
            (_, Link::Script(script)) => self.add(Pointer::Script(referrer.beside(script))),
            (_, Link::Data(data)) => self.add_array(data.0.len(), Some(referrer.beside(data))),
            _ => Err(Cause::Corrupt),
        }?;
        added.extend([index as u8]);
        Ok(pointer_to(index))
    }

    fn add_array(&mut self, len: usize, data: Option<Resident<Data<H>>>) -> Result<usize, Cause> {
        let start = self.cells.len();
        self.cells
            .resize(start.saturating_add(len), Cell::integer(0))
            .map_err(|_| Cause::ArraysFull)?;
        self.add(Pointer::Array(start as u16..self.cells.len() as u16, data))
            .inspect_err(|_| self.cells.truncate(start))
    }

    /// Puts `pointer` in the lowest free entry, and gives its index.
    fn add(&mut self, pointer: Pointer<H>) -> Result<usize, Cause> {
        if let Some(index) = self
            .pointers
            .iter()
            .position(|it| matches!(it, Pointer::Free))
        {
            self.pointers[index] = pointer;
            return Ok(index);
        }
        self.pointers
            .push(pointer)
            .map_err(|_| Cause::PointersFull)?;
        Ok(self.pointers.len() - 1)
    }

    /// What `pointer` points into, and how many words along.
    fn pointer(&self, pointer: u32) -> Option<(&Pointer<H>, i32)> {
        let (index, bytes) = split(pointer);
        let found = self.pointers.get(index).filter(|_| bytes % 4 == 0);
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

fn pointer_to(index: usize) -> u32 {
    FIRST_POINTER + index as u32 * SPACING
}

/// The index of the entry that `pointer` is nearest to, and how many bytes past its start.
fn split(pointer: u32) -> (usize, i16) {
    let bytes = pointer as i16;
    let first = pointer.wrapping_sub(bytes as u32);
    (
        (first.wrapping_sub(FIRST_POINTER) / SPACING) as usize,
        bytes,
    )
}

impl<H> Hash for Memory<H> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        (self.pointers.len(), &*self.cells).hash(state);
    }
}
