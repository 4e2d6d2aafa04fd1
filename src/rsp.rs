//! Runs command lists on the RSP and the RDP, one after another, while the CPU goes on. The
//! mixer runs between two commands of a list, or alone.

use core::cell::RefCell;
use core::fmt;
use core::mem::offset_of;

use critical_section::{CriticalSection, Mutex};
use diorama_formats::microcode::{Job, RING_HALF_BYTES, SPILL_BYTES};
use heapless::Deque;

use crate::dma::{self, Aligned, Buffer};
use crate::harness::{self, Kind};
use crate::interrupt::{self, Source};
use crate::mmio::Register;
use crate::watchdog::{self, Part};
use crate::{audio, cpu, crash, video};

/// Most tasks that can be pending: one running, and one ready to.
pub const CAPACITY: usize = 2;

const DMEM: Register = Register::at(0xA400_0000);
const IMEM: Register = Register::at(0xA400_1000);
const SP_STATUS: Register = Register::at(0xA404_0010);
const SP_PC: Register = Register::at(0xA408_0000);
const DP_END: Register = Register::at(0xA410_0004);
const DP_CURRENT: Register = Register::at(0xA410_0008);
const DP_STATUS: Register = Register::at(0xA410_000C);

/// Set halt, and clear single step.
const SP_PREPARE: u32 = 1 << 1 | 1 << 5;
/// Clear halt and broke.
const SP_RESUME: u32 = 1 << 0 | 1 << 2;
const SP_QUIET_AT_BREAK: u32 = 1 << 7;
const SP_INTERRUPT_AT_BREAK: u32 = 1 << 8;
/// Set the signal that asks for the mixer, which clears it when it is done. Clear the next.
const SP_ASK_TO_MIX: u32 = 1 << 10 | 1 << 11;
/// Set the signal that has the mixer interrupt then. Usually nothing is waiting for it.
const SP_AWAIT_MIXER: u32 = 1 << 12;
const SP_HALTED: u32 = 1 << 0;
const SP_MIX_WANTED: u32 = 1 << 7;
/// Read from RDRAM, and clear freeze and flush.
const DP_PREPARE: u32 = 1 << 0 | 1 << 2 | 1 << 4;
const DP_FREEZE: u32 = 1 << 3;
/// Clear the counters of texture loads, of the pipeline and of commands.
#[cfg(debug_assertions)]
const DP_CLEAR_COUNTERS: u32 = 1 << 6 | 1 << 7 | 1 << 8;

static CODE: Aligned<[u8; diorama_ucode::CODE.len()]> =
    Aligned(*diorama_ucode::CODE.first_chunk().unwrap());

/// A list to run.
pub struct Task {
    /// Its address in RDRAM.
    pub list: u32,
    /// The frame that it draws, which is presented when it is done.
    pub frame: Option<video::Frame>,
    /// Whether to hand the runner every RDP command. The RSP waits meanwhile.
    pub publish: bool,
}

/// What the RSP was last started on, until the CPU has seen it end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    List,
    Mixer,
}

struct Queue {
    tasks: Deque<Task, CAPACITY>,
    rsp: Option<Work>,
    /// How many of the RSP and the RDP are still at work on the first task.
    working: u8,
    is_rdp_frozen: bool,
    started_at: u32,
    /// The counts that the last finished task took.
    took: u32,
}

static QUEUE: Mutex<RefCell<Queue>> = Mutex::new(RefCell::new(Queue {
    tasks: Deque::new(),
    rsp: None,
    working: 0,
    is_rdp_frozen: false,
    started_at: 0,
    took: 0,
}));

/// The word of the microcode's [`Job`] at `offset`.
const fn job(offset: usize) -> Register {
    DMEM.offset((diorama_ucode::JOB_ADDRESS + offset) / 4)
}

pub(crate) fn init() {
    SP_STATUS.write(SP_PREPARE);
    DP_STATUS.write(DP_PREPARE);
    copy(&CODE.0[..diorama_ucode::QUEUE_BYTES], IMEM);
    copy(
        diorama_ucode::DATA,
        DMEM.offset(diorama_ucode::DATA_ADDRESS / 4),
    );
    // The microcode keeps these for good.
    let lend = |len| Buffer::new(len).surrender().physical();
    job(offset_of!(Job, ring)).write(lend(2 * RING_HALF_BYTES));
    job(offset_of!(Job, spill)).write(lend(SPILL_BYTES));
    job(offset_of!(Job, code)).write(dma::constant(&CODE));
    interrupt::set_handler(Source::Sp, |cs| {
        QUEUE.borrow_ref_mut(cs).on_interrupt();
        audio::advance(cs);
    });
    interrupt::set_handler(Source::Dp, |cs| {
        let mut queue = QUEUE.borrow_ref_mut(cs);
        queue.finish_part();
        queue.dispatch();
    });
}

fn copy(bytes: &[u8], to: Register) {
    for (index, word) in bytes.as_chunks().0.iter().enumerate() {
        to.offset(index).write(u32::from_be_bytes(*word));
    }
}

/// Runs `task` after those that are pending, first waiting for room if it must.
///
/// # Safety
/// The list ends with a full sync, and draws only to memory that is the RDP's. It and all that it
/// names are in RDRAM, and stay unchanged while it is [`pending`].
pub unsafe fn submit(task: Task) {
    interrupt::wait_until(|| pending() < CAPACITY);
    critical_section::with(|cs| {
        let mut queue = QUEUE.borrow_ref_mut(cs);
        if queue.tasks.push_back(task).is_ok() {
            queue.dispatch();
        }
    });
}

/// Gives the mixer its [`Memory`](diorama_formats::mixer::Memory), once the RSP is idle.
pub fn lend_to_mixer(physical: u32) {
    interrupt::wait_until(|| pending() == 0 && !is_mixing());
    job(offset_of!(Job, mixer)).write(physical);
}

/// Has the RSP do the work of the memory that it was [lent](lend_to_mixer), as soon as it can.
///
/// # Safety
/// That work is in RDRAM and names only its own bytes, and the CPU leaves it alone while the RSP
/// [`is_mixing`].
pub unsafe fn mix(cs: CriticalSection<'_>) {
    let mut queue = QUEUE.borrow_ref_mut(cs);
    queue.see_mixer_off();
    SP_STATUS.write(SP_ASK_TO_MIX);
    queue.dispatch();
}

/// Whether the last [`mix`] is not finished.
pub fn is_mixing() -> bool {
    SP_STATUS.read() & SP_MIX_WANTED != 0
}

/// Whether the last [`mix`] is finished. If it is not, the RSP will interrupt when it is.
pub(crate) fn has_mixed() -> bool {
    SP_STATUS.write(SP_AWAIT_MIXER);
    !is_mixing()
}

/// How many tasks are not finished.
pub fn pending() -> usize {
    critical_section::with(|cs| QUEUE.borrow_ref(cs).tasks.len())
}

/// For the watchdog, long after the last list began.
pub(crate) fn crash_if_drawing(cs: CriticalSection<'_>) {
    let queue = QUEUE.borrow_ref(cs);
    let Some(Task { list, .. }) = queue.tasks.front().filter(|_| queue.working > 0) else {
        return;
    };
    let (current, end, status) = (DP_CURRENT.read(), DP_END.read(), DP_STATUS.read());
    // An RSP whose commands are not taken can only wait.
    if queue.rsp != Some(Work::List) || current != end {
        crash::stuck(format_args!(
            "the RDP is stuck in the list at {list:06x}\n\
             command {current:06x} of {end:06x}, status {status:x}"
        ));
    }
    let mixer = if is_mixing() { " or the mixer" } else { "" };
    crash_in(format_args!("the list at {list:06x}{mixer}"))
}

/// For the watchdog, long after the mixer last began alone.
pub(crate) fn crash_if_mixing(cs: CriticalSection<'_>) {
    if QUEUE.borrow_ref(cs).rsp == Some(Work::Mixer) && is_mixing() {
        crash_in(format_args!("the mixer"))
    }
}

fn crash_in(work: fmt::Arguments<'_>) -> ! {
    let status = SP_STATUS.read();
    // Its program counter reads as noise while it runs.
    SP_STATUS.write(SP_PREPARE);
    crash::stuck(format_args!(
        "the RSP is stuck in {work}\nmicrocode {:03x}, status {status:x}",
        SP_PC.read()
    ))
}

/// The CPU's counts from the start of the last finished task to its end.
pub fn last_duration() -> u32 {
    critical_section::with(|cs| QUEUE.borrow_ref(cs).took)
}

/// The RDP's own counts since the last call, in cycles of 62.5 MHz: with commands waiting, with its
/// pipeline busy, and loading textures. They hold a quarter of a second.
#[cfg(debug_assertions)]
pub(crate) fn take_rdp_counters() -> [u32; 3] {
    let counters = [2, 3, 4].map(|it| DP_STATUS.offset(it).read() & 0xFF_FFFF);
    DP_STATUS.write(DP_CLEAR_COUNTERS);
    counters
}

/// Has no list drawn from now on, and none wait for the RDP. Only an emulator's takes commands so.
pub(crate) fn freeze_rdp() {
    critical_section::with(|cs| QUEUE.borrow_ref_mut(cs).is_rdp_frozen = true);
    DP_STATUS.write(DP_FREEZE);
}

impl Queue {
    /// Starts an idle RSP on the next list, which sees to sound first, or else on sound.
    fn dispatch(&mut self) {
        if self.working == 0 && !self.tasks.is_empty() {
            self.see_mixer_off();
        }
        let task = self.tasks.front().filter(|_| self.working == 0);
        let (work, entry, at_break) = match task {
            _ if self.rsp.is_some() => return,
            Some(task) => {
                job(offset_of!(Job, list)).write(task.list);
                job(offset_of!(Job, pause)).write(task.publish.into());
                self.working = if self.is_rdp_frozen { 1 } else { 2 };
                watchdog::watch(Part::List);
                (Work::List, 0, SP_INTERRUPT_AT_BREAK)
            }
            None if is_mixing() => {
                watchdog::watch(Part::Mixer);
                (Work::Mixer, diorama_ucode::MIXER_ENTRY, SP_QUIET_AT_BREAK)
            }
            None => return,
        };
        self.rsp = Some(work);
        SP_PC.write(entry as u32);
        SP_STATUS.write(SP_RESUME | at_break);
        if work == Work::List {
            self.started_at = cpu::count();
        }
    }

    /// Notes that the RSP is idle if it ran the mixer alone, and that has finished.
    fn see_mixer_off(&mut self) {
        if self.rsp == Some(Work::Mixer) && has_mixed() {
            // It is a few instructions from its `break`.
            if !watchdog::spin_until(|| SP_STATUS.read() & SP_HALTED != 0) {
                crash::fault(format_args!("the RSP is stuck at the end of the mixer"));
            }
            self.rsp = None;
        }
    }

    /// A list has halted, or the mixer has finished.
    fn on_interrupt(&mut self) {
        if self.rsp == Some(Work::List) && SP_STATUS.read() & SP_HALTED != 0 {
            let ended = job(offset_of!(Job, ended)).read() != 0;
            if job(offset_of!(Job, pause)).read() != 0 {
                publish_commands(ended);
            }
            if !ended {
                return SP_STATUS.write(SP_RESUME);
            }
            self.rsp = None;
            self.finish_part();
        }
        self.dispatch();
    }

    /// The next task waits for the RDP too, which must get nothing new during a full sync.
    fn finish_part(&mut self) {
        self.working -= 1;
        if self.working == 0 {
            self.took = cpu::count().wrapping_sub(self.started_at);
            if let Some(frame) = self.tasks.pop_front().and_then(|task| task.frame) {
                frame.present();
            }
        }
    }
}

fn publish_commands(has_ended: bool) {
    let emitted = job(offset_of!(Job, emitted));
    let (start, end) = (emitted.read(), emitted.offset(1).read());
    harness::publish_rdram(Kind::RdpCommands, start, (end - start) as usize);
    if has_ended {
        harness::publish(Kind::RdpListEnd, &[]);
    }
}
