//! Unpacking files of the [archive](diorama_formats::archive) into memory.
//!
//! Three things go on at once: the next list of chunks is read, a few chunks are read into staging
//! buffers, and the oldest of those is checked and unpacked.

mod decompress;
mod prompt;

use alloc::collections::VecDeque;
use core::hint::assert_unchecked;
use core::ops::Range;
use core::ptr::NonNull;
use core::slice;

use diorama_formats::archive::{Chunk, LINE};
pub use diorama_formats::archive::{Damaged, File};
use heapless::{Deque, Vec};
use zerocopy::FromBytes;

use crate::cache::DATA_SIZE;
use crate::cartridge::{self, Class, Extent, Transfer};
use crate::dma::Buffer;
use crate::{cache, interrupt};
use decompress::decompress;
pub use prompt::Reader;

/// How many chunks are read ahead.
const STAGES: usize = 5;
/// How many chunks of a list are read at a time.
const PAGE: usize = 32;

/// The queue of files on their way in. They arrive in order.
pub struct Loader {
    payload: Extent,
    class: Class,
    /// Files whose lists have not all been asked for.
    waiting: VecDeque<Job>,
    /// The next page of a list, on its way.
    listing: Option<(Job, Transfer)>,
    /// The page whose chunks are being asked for, and how many have been.
    page: Option<(Job, Buffer, usize)>,
    /// How far into its file the next chunk to be asked for comes.
    at: usize,
    arriving: Deque<Arrival, STAGES>,
    spare_pages: Vec<Buffer, 2>,
    spare_stages: Vec<Buffer, STAGES>,
}

/// Which chunks of a file to unpack.
#[derive(Clone)]
pub(crate) enum Part {
    /// Those that have none of these bytes of the file.
    Outside(Range<usize>),
    /// The others.
    Touching(Range<usize>),
}

#[derive(Clone)]
struct Job {
    file: File,
    to: NonNull<u8>,
    part: Part,
    /// Indices in the file's list.
    chunks: Range<usize>,
}

struct Arrival {
    file: File,
    to: NonNull<u8>,
    at: usize,
    chunk: Chunk,
    /// Where in the staging buffer its bytes go.
    staged: usize,
    bytes: Transfer,
}

impl Loader {
    /// An empty queue, and its staging buffers. There should be one.
    pub fn new() -> Self {
        Self::of_class(Class::Bulk, STAGES)
    }

    fn of_class(class: Class, stages: usize) -> Self {
        let page = || Buffer::new(PAGE * size_of::<Chunk>());
        Self {
            payload: cartridge::payload(),
            class,
            waiting: VecDeque::new(),
            listing: None,
            page: None,
            at: 0,
            arriving: Deque::new(),
            spare_pages: Vec::from_array([page(), page()]),
            spare_stages: (0..stages).map(|_| Buffer::new(DATA_SIZE)).collect(),
        }
    }

    /// Adds `file` to the queue. Only the CPU writes to `to`, so it may be mapped by the TLB. The
    /// bytes are written back to RDRAM; the instruction cache is left to the caller.
    ///
    /// # Safety
    /// The [`File::room`] bytes at `to` are cached memory that nothing else uses until the queue
    /// is empty.
    ///
    /// # Panics
    /// Unless `to` is a multiple of 16.
    #[track_caller]
    pub unsafe fn queue(&mut self, file: File, to: NonNull<u8>) {
        // SAFETY: the caller vouches for the whole file.
        unsafe { self.queue_part(file, to, Part::Outside(0..0)) }
    }

    /// As [`queue`](Self::queue), for some of the file.
    ///
    /// # Safety
    /// The same, for the bytes of those chunks.
    #[track_caller]
    pub(crate) unsafe fn queue_part(&mut self, file: File, to: NonNull<u8>, part: Part) {
        assert!(
            to.addr().get().is_multiple_of(LINE),
            "a file cannot be loaded to {to:p}, which is inside a cache line"
        );
        let chunks = 0..file.chunks.into();
        if !chunks.is_empty() {
            self.waiting.push_back(Job {
                file,
                to,
                part,
                chunks,
            });
        }
    }

    /// Works for a millisecond at most, never waits, and says whether more is queued.
    ///
    /// Damage empties the queue. Nothing of the damaged chunk has been written.
    pub fn work(&mut self) -> Result<bool, Damaged> {
        self.step().inspect_err(|_| self.clear())?;
        let idle = self.waiting.is_empty()
            && self.listing.is_none()
            && self.page.is_none()
            && self.arriving.is_empty();
        Ok(!idle)
    }

    /// Works until the queue is empty.
    pub fn finish(&mut self) -> Result<(), Damaged> {
        interrupt::wait_for(|| match self.work() {
            Ok(true) => None,
            ended => Some(ended.map(drop)),
        })
    }

    fn step(&mut self) -> Result<(), Damaged> {
        self.read_ahead()?;
        if let Some(arrival) = self.arriving.pop_front_if(|it| it.bytes.is_done()) {
            let (stage, unpacked) = arrival.unpack();
            self.spare_stages.extend([stage]);
            unpacked?;
            self.read_ahead()?;
        }
        Ok(())
    }

    fn read_ahead(&mut self) -> Result<(), Damaged> {
        if self.page.is_none()
            && let Some((job, list)) = self.listing.take_if(|(_, list)| list.is_done())
        {
            if job.chunks.start == 0 {
                self.at = 0;
            }
            self.page = Some((job, list.wait(), 0));
        }
        if self.listing.is_none() {
            self.read_list()?;
        }
        self.read_chunks()
    }

    fn read_list(&mut self) -> Result<(), Damaged> {
        let Some(rest) = self.waiting.front_mut() else {
            return Ok(());
        };
        let mut job = rest.clone();
        job.chunks.end = job.chunks.end.min(job.chunks.start + PAGE);
        rest.chunks.start = job.chunks.end;
        self.waiting.pop_front_if(|rest| rest.chunks.is_empty());

        let [skipped, len] = [job.chunks.start, job.chunks.len()].map(|n| n * size_of::<Chunk>());
        let list = self
            .payload
            .get(job.file.list.get() + skipped as u32, len as u32);
        let list = list.ok_or(job.bad_list())?;
        let buffer = self.spare_pages.pop().expect("one page at most is in use");
        self.listing = Some((job, cartridge::read_to(self.class, list, buffer, 0)));
        Ok(())
    }

    fn read_chunks(&mut self) -> Result<(), Damaged> {
        let Some((job, list, asked)) = &mut self.page else {
            return Ok(());
        };
        let list = <[Chunk]>::ref_from_bytes(list).expect("a page is whole chunks");
        for &chunk in &list[*asked..job.chunks.len()] {
            if self.spare_stages.is_empty() {
                return Ok(());
            }
            let place = chunk.place(&job.file, self.at).ok_or(job.bad_list())?;
            (self.at, *asked) = (place.end, *asked + 1);
            if job.part.has(&place) {
                let stored = self.payload.get(chunk.offset.get(), chunk.stored.into());
                let stored = stored.ok_or(job.bad_list())?;
                let stage = self.spare_stages.pop().expect("there is one");
                let staged = staging_place(&stage, stored.len(), job.to.addr().get() + place.end);
                self.arriving.extend([Arrival {
                    file: job.file,
                    to: job.to,
                    at: place.start,
                    chunk,
                    staged,
                    bytes: cartridge::read_to(self.class, stored, stage, staged),
                }]);
            }
        }
        self.spare_pages.extend(self.page.take().map(|page| page.1));
        Ok(())
    }

    #[cold]
    fn clear(&mut self) {
        self.waiting.clear();
        self.spare_pages.extend(self.page.take().map(|page| page.1));
        self.spare_pages
            .extend(self.listing.take().map(|(_, list)| list.wait()));
        while let Some(arrival) = self.arriving.pop_front() {
            self.spare_stages.extend([arrival.bytes.wait()]);
        }
    }
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

/// Where in `stage` to put `len` bytes that unpack to just before the address `end`.
///
/// The data cache is direct-mapped, and as large as a stage. If the bytes follow their output in it,
/// neither evicts the other.
fn staging_place(stage: &[u8], len: usize, end: usize) -> usize {
    let following = end.wrapping_sub(stage.as_ptr().addr()) % DATA_SIZE;
    if following + len <= stage.len() {
        following
    } else {
        0
    }
}

impl Part {
    fn has(&self, chunk: &Range<usize>) -> bool {
        let touches =
            |bytes: &Range<usize>| chunk.start.max(bytes.start) < chunk.end.min(bytes.end);
        match self {
            Self::Outside(bytes) => !touches(bytes),
            Self::Touching(bytes) => touches(bytes),
        }
    }
}

impl Job {
    fn bad_list(&self) -> Damaged {
        Damaged {
            offset: self.file.list.get(),
        }
    }
}

impl Arrival {
    /// Checks the chunk and writes it to its place. Gives back its staging buffer either way.
    fn unpack(self) -> (Buffer, Result<(), Damaged>) {
        let (chunk, stage) = (self.chunk, self.bytes.wait());
        let stored = &stage[self.staged..][..chunk.stored.into()];
        // SAFETY: buffers and places start on cache lines. Knowing that halves the checksum's loads.
        unsafe { assert_unchecked(stored.as_ptr().addr().is_multiple_of(LINE)) };
        let unpacked = chunk.verify(&self.file, self.at, stored).and_then(|()| {
            // SAFETY: the place is whole lines of the room that the caller of `queue` vouched for.
            let to = unsafe {
                let to =
                    slice::from_raw_parts_mut(self.to.add(self.at).as_ptr(), chunk.length.into());
                cache::claim(to);
                to
            };
            let unpacked = decompress(stored, to);
            cache::evict(NonNull::from(to));
            unpacked.or(Err(chunk.damaged()))
        });
        (stage, unpacked)
    }
}
