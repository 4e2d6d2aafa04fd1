//! Reading the cartridge: queues of DMA transfers, driven by their interrupt.

mod sram;
mod stuck;
pub mod urgent;

use core::cell::RefCell;
use core::mem::offset_of;

use critical_section::{CriticalSection, Mutex};
use diorama_formats::cartridge::Directory;
use heapless::Deque;
pub use sram::Sram;
pub(crate) use stuck::{answers, crash_if_reading, recover};

use crate::dma::{Buffer, Surrendered};
use crate::interrupt::{self, Counter};
use crate::mmio::Register;
use crate::watchdog::{self, Part};

const PI_MEMORY_ADDRESS: Register = Register::at(0xA460_0000);
const PI_CARTRIDGE_ADDRESS: Register = Register::at(0xA460_0004);
const PI_LENGTH_FROM_MEMORY: Register = Register::at(0xA460_0008);
const PI_LENGTH_TO_MEMORY: Register = Register::at(0xA460_000C);
const PI_STATUS: Register = Register::at(0xA460_0010);
const DMA_OR_IO_BUSY: u32 = 0b11;

const ROM_ON_BUS: u32 = 0x1000_0000;
const ROM_SIZE: u32 = 64 << 20;
const UNCACHED_ROM: u32 = 0xA000_0000 + ROM_ON_BUS;
const DIRECTORY: Register = Register::at(UNCACHED_ROM + Directory::OFFSET);

/// The most that one DMA moves: under a millisecond, the longest that others wait for the bus.
const PIECE: u32 = 4096;

/// Bytes of the ROM. One always starts at an even offset, as DMA needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    offset: u32,
    len: u32,
}

impl Extent {
    /// How many bytes.
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The `len` bytes that start `offset` bytes in.
    ///
    /// # Panics
    /// If `offset` is odd or the bytes are not all inside.
    #[track_caller]
    pub fn slice(self, offset: u32, len: u32) -> Self {
        assert!(
            offset.is_multiple_of(2),
            "the cartridge cannot be read from the odd offset {offset}"
        );
        assert!(
            offset <= self.len && len <= self.len - offset,
            "{len} bytes at {offset} are outside a cartridge extent of {}",
            self.len
        );
        Self {
            offset: self.offset + offset,
            len,
        }
    }

    /// As [`slice`](Self::slice), for numbers that may be damaged.
    pub fn get(self, offset: u32, len: u32) -> Option<Self> {
        let inside = offset <= self.len && len <= self.len - offset;
        let offset = self.offset.checked_add(offset)?;
        (inside && offset.is_multiple_of(2) && offset < ROM_SIZE).then_some(Self { offset, len })
    }

    /// The big-endian word `offset` bytes in, read without DMA, so in a handler too.
    ///
    /// # Panics
    /// If the word is not inside, or not at a multiple of 4 in the ROM.
    #[track_caller]
    pub fn word(self, offset: u32) -> u32 {
        read_word(Register::at(UNCACHED_ROM + self.slice(offset, 4).offset))
    }

    fn listed_at(field: usize) -> Self {
        let span = DIRECTORY.offset(field / 4);
        Self {
            offset: read_word(span),
            len: read_word(span.offset(1)),
        }
    }
}

/// The bytes that the build packed after the program.
pub fn payload() -> Extent {
    Extent::listed_at(offset_of!(Directory, payload))
}

/// The bytes that a tool added to this copy of the ROM. Empty on a player's cartridge.
pub fn attachment() -> Extent {
    Extent::listed_at(offset_of!(Directory, attachment))
}

/// The table from which a crash names functions and lines.
pub(crate) fn symbols() -> Extent {
    Extent::listed_at(offset_of!(Directory, symbols))
}

/// The rows of the menu of a `--dev` ROM.
#[cfg(debug_assertions)]
pub(crate) fn menu() -> Extent {
    Extent::listed_at(offset_of!(Directory, menu))
}

/// How the script machine reads a script's name, file and lines, for an error or a debugger.
// SAFETY: only `diorama-evt` declares this name, and with this type.
#[unsafe(no_mangle)]
fn __diorama_source_word(offset: usize) -> u32 {
    // On a stuck bus the extent is empty.
    let word = Extent::listed_at(offset_of!(Directory, sources)).get(offset as u32, 4);
    word.map_or(0, |word| word.word(0))
}

/// Reads `extent` into a new buffer, and waits for it.
#[track_caller]
pub fn load(extent: Extent) -> Buffer {
    read(extent, Buffer::new(extent.len())).wait()
}

/// Starts reading `extent` into the front of `buffer`, after the reads that are already queued.
/// The bytes after it may be overwritten too, up to the next multiple of 8.
///
/// # Panics
/// If the buffer is too short.
#[track_caller]
pub fn read(extent: Extent, buffer: Buffer) -> Transfer {
    read_to(Class::Bulk, extent, buffer, 0)
}

/// As [`read`], in any class, to the cache line that starts `at` bytes into `buffer`.
#[track_caller]
pub(crate) fn read_to(class: Class, extent: Extent, buffer: Buffer, at: usize) -> Transfer {
    assert!(
        at + extent.len() <= buffer.len(),
        "{} bytes of the cartridge do not fit a buffer of {}",
        extent.len(),
        buffer.len() - at
    );
    let buffer = buffer.surrender_part(at..at + extent.len());
    let request = Request {
        from: ROM_ON_BUS + extent.offset,
        to: buffer.physical() + at as u32,
        // An odd length loses bytes. The buffer owns whole cache lines, so the excess always fits.
        left: extent.len.next_multiple_of(8),
        way: Way::In,
    };
    Transfer::start(class, request, buffer)
}

/// A read that is queued or under way. Dropping it waits for the end.
#[must_use]
pub struct Transfer {
    class: Class,
    ticket: u32,
    buffer: Option<Surrendered>,
}

impl Transfer {
    #[track_caller]
    fn start(class: Class, request: Request, buffer: Surrendered) -> Self {
        let ticket = if request.left == 0 {
            class.finished().get()
        } else {
            interrupt::wait_for(|| critical_section::with(|cs| enqueue(cs, class, request)))
        };
        Self {
            class,
            ticket,
            buffer: Some(buffer),
        }
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        self.class.finished().get().wrapping_sub(self.ticket) as i32 >= 0
    }

    /// The buffer, once it is filled.
    pub fn wait(mut self) -> Buffer {
        self.finish().expect("a transfer is finished only once")
    }

    fn finish(&mut self) -> Option<Buffer> {
        let buffer = self.buffer.take()?;
        interrupt::wait_until(|| self.is_done());
        // SAFETY: the request has left the queue, so its last piece has arrived.
        Some(unsafe { buffer.reclaim() })
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        self.finish();
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Request {
    /// On the bus, and in memory. With [`Way::Out`] the bytes go from the second to the first.
    from: u32,
    to: u32,
    left: u32,
    way: Way,
}

#[derive(Clone, Copy)]
enum Way {
    In,
    Out,
}

impl Request {
    fn start_piece(&mut self, cs: CriticalSection<'_>) {
        let len = self.left.min(PIECE);
        wait_for_bus(cs);
        watchdog::watch(Part::Cartridge);
        PI_MEMORY_ADDRESS.write(self.to);
        PI_CARTRIDGE_ADDRESS.write(self.from);
        match self.way {
            Way::In => PI_LENGTH_TO_MEMORY.write(len - 1),
            Way::Out => PI_LENGTH_FROM_MEMORY.write(len - 1),
        }
        self.from += len;
        self.to += len;
        self.left -= len;
    }
}

/// Each class has a queue, and the bus goes to the first that is not empty, unless sound wants it.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    /// What a picture or a tick is waiting for.
    Prompt,
    Bulk,
}

impl Class {
    const ALL: [Self; 2] = [Self::Prompt, Self::Bulk];

    /// How many requests have left its queue.
    fn finished(self) -> &'static Counter {
        static FINISHED: [Counter; Class::ALL.len()] = [const { Counter::new() }; _];
        &FINISHED[self as usize]
    }
}

struct Bus {
    queues: [Deque<Request, 16>; Class::ALL.len()],
    /// The class whose first request has a piece under way.
    serving: Option<Class>,
    urgent: urgent::Chain,
}

static BUS: Mutex<RefCell<Bus>> = Mutex::new(RefCell::new(Bus {
    queues: [const { Deque::new() }; _],
    serving: None,
    urgent: urgent::Chain::new(),
}));

impl Bus {
    /// Starts the next piece, unless one is under way.
    fn serve(&mut self, cs: CriticalSection<'_>) {
        if self.serving.is_some() || self.urgent.serve(cs) {
            return;
        }
        self.serving = Class::ALL.into_iter().find(|&class| {
            let first = self.queues[class as usize].front_mut();
            first.map(|request| request.start_piece(cs)).is_some()
        });
    }
}

/// Gives the class's count once the request is done, or `None` if its queue is full.
fn enqueue(cs: CriticalSection<'_>, class: Class, request: Request) -> Option<u32> {
    let mut bus = BUS.borrow_ref_mut(cs);
    bus.queues[class as usize].push_back(request).ok()?;
    bus.serve(cs);
    let queued = bus.queues[class as usize].len();
    Some(class.finished().get().wrapping_add(queued as u32))
}

pub(crate) fn on_transfer(cs: CriticalSection<'_>) {
    let mut bus = BUS.borrow_ref_mut(cs);
    let were_urgent = bus.urgent.finish();
    if let Some(class) = bus.serving.take() {
        let done = bus.queues[class as usize].pop_front_if(|request| request.left == 0);
        class.finished().add(cs, done.is_some().into());
        // However long a load is, the game that waits for it is not stuck.
        if matches!(class, Class::Bulk) {
            watchdog::watch(Part::Game);
        }
    }
    bus.serve(cs);
    drop(bus);
    if were_urgent {
        crate::audio::advance(cs);
    }
}

/// Reads a word on the cartridge bus, between two pieces of any transfer.
pub(crate) fn read_word(register: Register) -> u32 {
    critical_section::with(|cs| if wait_for_bus(cs) { register.read() } else { 0 })
}

/// Writes a word on the cartridge bus, between two pieces of any transfer.
pub(crate) fn write_word(register: Register, value: u32) {
    critical_section::with(|cs| {
        if wait_for_bus(cs) {
            register.write(value);
        }
    });
}

/// The bus stays free only for as long as no handler can start something on it.
/// It gives false only after a crash.
fn wait_for_bus(_: CriticalSection<'_>) -> bool {
    stuck::is_free() || stuck::wait()
}
