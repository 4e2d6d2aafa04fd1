//! Draws the engine's pictures: the CPU writes one list while the RSP and the RDP run another.

use core::fmt::Write;

use diorama_engine::draw::DrawList;
pub use diorama_render::{Assets, Error};
use diorama_render::{List, Target, render};
use heapless::Deque;

use crate::dma::Uncached;
use crate::rsp::{self, Task};
use crate::screen::Screen;
use crate::{cpu, harness, interrupt, video};

const LIST_BYTES: usize = 64 * 1024;

/// Draws over a finished picture with the CPU.
pub type Painter<'a> = &'a mut dyn FnMut(&mut video::Pixels, u32);

/// The way to the screen. There should be one.
pub struct Graphics {
    /// The buffers of the latest lists, oldest first.
    lists: Deque<Uncached, { rsp::CAPACITY }>,
    frame: Option<video::Frame>,
    /// What is written over each picture that has no notice of its own.
    pub warning: Option<&'static str>,
    /// The length of the latest list.
    pub list_bytes: usize,
}

impl Graphics {
    /// Takes no memory until it draws.
    pub const fn new() -> Self {
        Self {
            lists: Deque::new(),
            frame: None,
            warning: None,
            list_bytes: 0,
        }
    }

    /// Whether [`draw`](Self::draw) would start at once.
    pub fn ready(&mut self) -> bool {
        self.frame = self.frame.take().or_else(video::acquire);
        self.frame.is_some() && rsp::pending() < rsp::CAPACITY
    }

    /// Starts to draw `picture`, which is shown when it is done. With a notice, or something to
    /// `paint` over it, this waits for that. That is told the CPU's count when its own work ended.
    ///
    /// The assets came by DMA, so RDRAM has them. Keep them until [`wait_idle`](Self::wait_idle).
    pub fn draw(
        &mut self,
        picture: &DrawList,
        assets: Assets,
        paint: Option<Painter>,
    ) -> Result<(), Error> {
        let frame = interrupt::wait_for(|| self.ready().then(|| self.frame.take()).flatten());
        let oldest = self
            .lists
            .is_full()
            .then(|| self.lists.pop_front())
            .flatten();
        let mut buffer = oldest.unwrap_or_else(|| Uncached::new(LIST_BYTES));
        // SAFETY: tasks end in order, and fewer are pending than there were lists.
        let words = unsafe { buffer.words() };
        let mut list = List::on_console(words);
        let target = Target {
            colour: frame.physical(),
            depth: video::depth(),
        };
        render(picture, assets, target, &mut list)?;
        self.list_bytes = list.finish()?;

        let fault = (picture.notice.as_deref()).map(|text| ("A script has stopped.\n", text));
        let notice = fault.or(self.warning.map(|heading| (heading, "")));
        let mut frame = Some(frame);
        let task = Task {
            list: buffer.physical(),
            frame: frame.take_if(|_| notice.is_none() && paint.is_none()),
            publish: harness::note_list(buffer.physical(), self.list_bytes),
        };
        // SAFETY: the renderer draws only to `target`, and `lists` keeps the list for long enough.
        unsafe { rsp::submit(task) };
        self.lists.extend([buffer]);
        if let Some(mut frame) = frame {
            let submitted = cpu::count();
            // The CPU may write to the frame only once the RDP has finished with it.
            self.wait_idle();
            if let Some((heading, text)) = notice {
                // A report that is longer than the screen is whole in the log.
                let _ = Screen::panel(frame.pixels(), heading).write_str(text);
            }
            if let Some(paint) = paint {
                paint(frame.pixels(), submitted);
            }
            frame.present();
        }
        Ok(())
    }

    /// Waits until every picture is finished.
    pub fn wait_idle(&self) {
        interrupt::wait_until(|| rsp::pending() == 0);
    }
}

impl Default for Graphics {
    fn default() -> Self {
        Self::new()
    }
}
