//! Splits an emulator's output into lines of text and the kernel's blocks.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Context, Result, anyhow};
use diorama_formats::harness::{BLOCK_MARK, BlockHeader, Kind};
use zerocopy::TryFromBytes;

/// Bytes on a row of ares's hex dump.
const ROW: usize = 16;

/// One piece of output.
#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    Line(String),
    Block(Kind, Vec<u8>),
}

/// The events of an emulator's output, in order.
pub struct Stream<R> {
    output: BufReader<R>,
    /// A block may come in the middle of a line.
    line: Vec<u8>,
    /// The block being read, its full length, and what has come of it.
    block: Option<(Kind, usize, Vec<u8>)>,
}

impl<R: Read> Stream<R> {
    pub fn new(output: R) -> Self {
        Self {
            output: BufReader::with_capacity(1 << 16, output),
            line: Vec::new(),
            block: None,
        }
    }

    /// Reads on another thread, so that the receiver can give up waiting.
    pub fn in_background(self) -> Receiver<Result<Event>>
    where
        R: Send + 'static,
    {
        let (sender, receiver) = sync_channel(64);
        std::thread::spawn(move || {
            self.into_iter()
                .try_for_each(|event| sender.send(event))
                .ok()
        });
        receiver
    }

    fn read_event(&mut self) -> Result<Option<Event>> {
        loop {
            if let Some((kind, _, bytes)) =
                self.block.take_if(|(_, len, bytes)| bytes.len() >= *len)
            {
                return Ok(Some(Event::Block(kind, bytes)));
            }
            if let Some((_, len, bytes)) = &mut self.block {
                let mut row = String::new();
                if self.output.read_line(&mut row)? == 0 {
                    return Ok(None);
                }
                // Reading the block may itself draw a warning.
                if read_row(&row, ROW.min(*len - bytes.len()), bytes).is_none() {
                    return Ok(Some(Event::Line(row.trim_end().to_owned())));
                }
                continue;
            }
            match self.output.by_ref().bytes().next().transpose()? {
                None if self.line.is_empty() => return Ok(None),
                None | Some(b'\n') => {
                    let line = std::mem::take(&mut self.line);
                    return Ok(Some(Event::Line(
                        String::from_utf8_lossy(&line).into_owned(),
                    )));
                }
                Some(BLOCK_MARK) => self
                    .read_header()
                    .context("the console sent a broken block")?,
                Some(byte) => self.line.push(byte),
            }
        }
    }

    fn read_header(&mut self) -> Result<()> {
        let mut bytes = [0; size_of::<BlockHeader>()];
        self.output.read_exact(&mut bytes)?;
        let header = BlockHeader::try_read_from_bytes(&bytes)
            .map_err(|_| anyhow!("its header is {bytes:02x?}"))?;
        self.block = Some((header.kind, header.len.get() as usize, Vec::new()));
        Ok(())
    }
}

impl<R: Read> Iterator for Stream<R> {
    type Item = Result<Event>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_event().transpose()
    }
}

/// Appends the first `count` bytes of a row such as `ffffffff80001800 0000: 00 01 ...`, which has a
/// second space after its eighth byte.
fn read_row(row: &str, count: usize, bytes: &mut Vec<u8>) -> Option<()> {
    let (_, cells) = row.strip_prefix("ffffffff")?.split_once(": ")?;
    let cells = cells.as_bytes();
    for index in 0..count {
        let at = index * 3 + index / 8;
        let digit = |at: usize| char::from(*cells.get(at)?).to_digit(16);
        bytes.push((digit(at)? << 4 | digit(at + 1)?) as u8);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_interrupt_lines_and_warnings_interrupt_blocks() {
        let output = b"hel\xff\x04\0\0\0\x12[unusual] stale\n\
            ffffffff80001800 0000: 00 01 02 03 04 05 06 07  08 09 0a 0b 0c 0d 0e 0f  |................|\n\
            ffffffff80001810 0010: 10 11                                             |..              |\n\
            \xff\x05\0\0\0\0lo\nend";
        let events: Result<Vec<_>> = Stream::new(&output[..]).collect();
        assert_eq!(
            events.unwrap(),
            [
                Event::Line("[unusual] stale".into()),
                Event::Block(Kind::Data, (0..18).collect()),
                Event::Block(Kind::Tick, Vec::new()),
                Event::Line("hello".into()),
                Event::Line("end".into()),
            ]
        );
    }
}
