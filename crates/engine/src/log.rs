//! What scripts say in one tick, and the faults that stop them.
//!
//! None of it is state: a report names a file, whose path depends on where the game was built.

use core::fmt::{Display, Write};

use heapless::String;

use crate::draw::NOTICE_BYTES;
use crate::{Fault, Refusal, TICK_RATE};

/// What each line of a fault's report begins with in the log.
pub const FAULT_PREFIX: &str = "diorama: fault: ";
/// Most bytes that scripts can log in one tick.
const LINE_BYTES: usize = 1024;
/// Most bytes of reports in one tick. The faults that do not fit are counted.
const REPORT_BYTES: usize = 3072;
/// Room for the line that gives that count.
const COUNT_BYTES: usize = 64;
/// How long a fault is shown.
const NOTICE_TICKS: u32 = 8 * TICK_RATE;

#[derive(Default)]
pub struct Log {
    /// This tick's lines.
    text: String<{ LINE_BYTES + REPORT_BYTES + COUNT_BYTES }>,
    /// How many of those bytes are reports. They never take the room of scripts' lines.
    reported: usize,
    /// The faults of this tick that had no room.
    unlisted: u32,
    notice: Option<Notice>,
}

/// The fault that is on the screen. It stays, as those that follow are often its effects.
struct Notice {
    fault: Fault,
    ticks_left: u32,
    later_faults: u32,
}

impl Log {
    pub fn begin_tick(&mut self) {
        self.text.clear();
        (self.reported, self.unlisted) = (0, 0);
        self.notice.take_if(|notice| {
            notice.ticks_left -= 1;
            notice.ticks_left == 0
        });
    }

    pub fn end_tick(&mut self) {
        if let count @ 1.. = self.unlisted {
            writeln!(self.text, "{FAULT_PREFIX}and {count} more in this tick")
                .expect("room is kept for this line");
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line(&mut self, line: impl Display) -> Result<(), Refusal> {
        let start = self.text.len();
        if writeln!(self.text, "{line}").is_ok() && self.text.len() - self.reported <= LINE_BYTES {
            return Ok(());
        }
        self.text.truncate(start);
        Err(Refusal::Full {
            table: "bytes of log",
            size: LINE_BYTES,
            advice: "log less in one tick",
        })
    }

    pub fn fault(&mut self, fault: Fault) {
        let start = self.text.len();
        let written = notice_of(&fault, 0)
            .lines()
            .try_for_each(|line| writeln!(self.text, "{FAULT_PREFIX}{line}"));
        let reported = self.reported + self.text.len() - start;
        if written.is_ok() && reported <= REPORT_BYTES {
            self.reported = reported;
        } else {
            self.text.truncate(start);
            self.unlisted += 1;
        }
        match &mut self.notice {
            Some(notice) => notice.later_faults += 1,
            None => {
                self.notice = Some(Notice {
                    fault,
                    ticks_left: NOTICE_TICKS,
                    later_faults: 0,
                })
            }
        }
    }

    /// Makes `shown` what to show over the picture. It is large, so it is written only if need be.
    pub fn show_notice(&self, shown: &mut Option<String<NOTICE_BYTES>>) {
        match &self.notice {
            Some(notice) => *shown = Some(notice_of(&notice.fault, notice.later_faults)),
            None => *shown = None,
        }
    }
}

fn notice_of(fault: &Fault, later_faults: u32) -> String<NOTICE_BYTES> {
    let mut text = String::new();
    // Only a map's name of great length would not fit.
    write!(text, "{fault}").ok();
    if later_faults > 0 {
        write!(text, "\n{later_faults} more in the log").ok();
    }
    text
}
