//! Writes a list of commands for the microcode.

use diorama_formats::mesh::{LANES, TriangleBlock, Vertex, VertexBlock};
use diorama_formats::microcode::{
    Card, Command, MAX_RDP_BYTES, Op, Particles, RUN_BYTES, Rectangle, Shading, Transform,
};
use diorama_formats::rdp::{self, op};
use diorama_formats::scenery::Cluster;
use zerocopy::big_endian::U64;
use zerocopy::{Immutable, IntoBytes};

use crate::Error;

/// Gives the address in RDRAM of bytes that the RSP or the RDP will read.
pub type Locate<'a> = &'a dyn Fn(*const [u8]) -> u32;

/// The buffer is only written, and in whole words: on the console each store is a transfer to RDRAM.
type Word = u64;
const WORD: usize = size_of::<Word>();

/// The console needs no function: there the low bits of a pointer are its address in RDRAM.
#[derive(Clone, Copy)]
pub(crate) struct Locator<'a>(Option<Locate<'a>>);

impl Locator<'_> {
    #[inline(always)]
    pub(crate) fn locate(self, bytes: *const [u8]) -> u32 {
        match self.0 {
            None => bytes.expose_provenance() as u32 & 0x1FFF_FFFF,
            Some(locate) => locate(bytes),
        }
    }
}

/// A list that is being written.
pub struct List<'a> {
    words: &'a mut [Word],
    len: usize,
    /// The index of the last command, if more RDP commands can join it.
    open: Option<usize>,
    /// As words, which are much quicker to compare.
    shading: Option<[Word; 4]>,
    style: Option<(u64, u64)>,
    /// Whether the transform is that of the world's cube.
    in_world: bool,
    pub(crate) locator: Locator<'a>,
}

impl<'a> List<'a> {
    /// An empty list in `words`.
    pub fn new(words: &'a mut [Word], locate: Locate<'a>) -> Self {
        Self {
            locator: Locator(Some(locate)),
            ..Self::on_console(words)
        }
    }

    /// The same, where the low bits of a pointer are its address in RDRAM.
    pub fn on_console(words: &'a mut [Word]) -> Self {
        Self {
            words,
            len: 0,
            open: None,
            shading: None,
            style: None,
            in_world: false,
            locator: Locator(None),
        }
    }

    /// Where the RSP finds `bytes`.
    #[inline(always)]
    pub fn locate(&self, bytes: &[u8]) -> u32 {
        self.locator.locate(bytes)
    }

    /// Ends the list with a full sync, and gives how many of its bytes the RSP may read.
    pub fn finish(mut self) -> Result<usize, Error> {
        self.rdp([rdp::SYNC_FULL])?;
        self.push(&header(Op::End, 0))?;
        self.push(&[0_u8; RUN_BYTES])?;
        Ok(self.len * WORD)
    }

    /// Sets the RDP's [modes](rdp::mode) and [combiner](rdp::combiner), unless it has them.
    #[inline]
    pub fn style(&mut self, modes: u64, combiner: u64) -> Result<(), Error> {
        match self.style == Some((modes, combiner)) {
            true => Ok(()),
            false => self.restyle(modes, combiner),
        }
    }

    #[inline(never)]
    fn restyle(&mut self, modes: u64, combiner: u64) -> Result<(), Error> {
        let other_modes = rdp::command(op::SET_OTHER_MODES, modes);
        self.rdp([rdp::SYNC_PIPE, other_modes, combiner])?;
        self.style = Some((modes, combiner));
        Ok(())
    }

    /// Passes commands to the RDP.
    pub fn rdp(&mut self, commands: impl IntoIterator<Item = u64>) -> Result<(), Error> {
        self.style = None;
        let (full, words) = (Error::ListFull(size_of_val(self.words)), &mut *self.words);
        let header = |count: usize| zerocopy::transmute!(header(Op::Rdp, count * WORD));
        // In locals, they are not stored anew for each word.
        let (mut open, mut len) = self
            .open
            .map_or((self.len, self.len + 1), |it| (it, self.len));
        for command in commands {
            if (len - open) * WORD > MAX_RDP_BYTES {
                words[open] = header(len - open - 1);
                (open, len) = (len, len + 1);
            }
            *words.get_mut(len).ok_or(full)? = command.to_be();
            len += 1;
        }
        if len > open + 1 {
            words[open] = header(len - open - 1);
            (self.open, self.len) = (Some(open), len);
        }
        Ok(())
    }

    /// Has the RSP pass on a [material's commands](diorama_formats::scenery::Material::commands).
    pub fn material(&mut self, commands: &[U64]) -> Result<(), Error> {
        self.style = None;
        let command = Command {
            address: self.locate(commands.as_bytes()).into(),
            ..header(Op::Material, size_of_val(commands))
        };
        self.push(&command).map(drop)
    }

    /// Sets the transform of what follows.
    #[inline(always)]
    pub fn transform(&mut self, transform: &Transform) -> Result<(), Error> {
        self.in_world = false;
        self.command(Op::Transform, transform)
    }

    /// Sets the transform of the world's cube, unless that was the last.
    #[inline]
    pub(crate) fn world_transform(&mut self, transform: &Transform) -> Result<(), Error> {
        if !self.in_world {
            self.transform(transform)?;
            self.in_world = true;
        }
        Ok(())
    }

    /// Sets the shading of what follows.
    pub fn shading(&mut self, shading: Shading) -> Result<(), Error> {
        let words: [Word; 4] = zerocopy::transmute!(shading);
        // Comparing the arrays would call a routine that goes byte by byte.
        if (self.shading.replace(words)).is_some_and(|last| last.iter().eq(&words)) {
            return Ok(());
        }
        self.command(Op::Shading, &shading)
    }

    /// Draws a cluster of `asset`.
    pub fn cluster(&mut self, cluster: &Cluster, asset: &[u8]) -> Result<(), Error> {
        let size = usize::from(cluster.triangle_blocks.get()) * size_of::<TriangleBlock>();
        let command = Command {
            vertex_blocks: cluster.vertex_blocks.get() as u8,
            address: (self.locate(asset) + cluster.offset.get()).into(),
            ..header(Op::Cluster, size)
        };
        self.push(&command).map(drop)
    }

    /// Draws a mesh that fits one cluster, and is made for this picture.
    pub fn mesh(&mut self, vertices: &[Vertex], triangles: &[[u8; 3]]) -> Result<(), Error> {
        if triangles.is_empty() {
            return Ok(());
        }
        let (vertices, triangles) = (vertices.chunks(LANES), triangles.chunks(LANES));
        let size = triangles.len() * size_of::<TriangleBlock>();
        let vertex_blocks = vertices.len();
        let start = self.push(&header(
            Op::Skip,
            size + vertex_blocks * size_of::<VertexBlock>(),
        ))?;
        for block in triangles {
            self.push(&TriangleBlock::new(block))?;
        }
        for block in vertices {
            self.push(&VertexBlock::new(block))?;
        }
        let command = Command {
            vertex_blocks: vertex_blocks as u8,
            address: self.locate(self.words[start + 1..].as_bytes()).into(),
            ..header(Op::Cluster, size)
        };
        self.push(&command).map(drop)
    }

    /// Loads a [package](diorama_formats::tmem::package): a texture or a palette.
    pub fn load(&mut self, package: &[u8]) -> Result<(), Error> {
        self.textured(Op::Load, Some(package), &())
    }

    /// Draws a card with the texture in `package`, or with the last.
    #[inline]
    pub fn card(&mut self, card: &Card, package: Option<&[u8]>) -> Result<(), Error> {
        self.textured(Op::Card, package, card)
    }

    /// Draws a rectangle with the texture in `package`, or with the last.
    #[inline]
    pub fn rectangle(
        &mut self,
        rectangle: &Rectangle,
        package: Option<&[u8]>,
    ) -> Result<(), Error> {
        self.textured(Op::Rectangle, package, rectangle)
    }

    /// Draws particles with the texture in `package`.
    #[inline]
    pub fn particles(&mut self, particles: &Particles, package: &[u8]) -> Result<(), Error> {
        self.textured(Op::Particles, Some(package), particles)
    }

    /// Adds a command for each address of a package, or zero, and the words of its payload.
    #[inline(always)]
    pub(crate) fn run<const WORDS: usize>(
        &mut self,
        op: Op,
        items: impl IntoIterator<Item = Result<(u32, [Word; WORDS]), Error>>,
    ) -> Result<(), Error> {
        let (full, capacity) = (Error::ListFull(size_of_val(self.words)), self.words.len());
        let mut room = &mut self.words[self.len..];
        for item in items {
            let (address, words) = item?;
            let command = Command {
                address: address.into(),
                ..header(op, WORDS * WORD)
            };
            let (taken, rest) = room.split_at_mut_checked(1 + WORDS).ok_or(full)?;
            store(taken, &command);
            taken[1..].copy_from_slice(&words);
            room = rest;
        }
        (self.len, self.open) = (capacity - room.len(), None);
        Ok(())
    }

    #[inline(always)]
    fn textured<T: IntoBytes + Immutable>(
        &mut self,
        op: Op,
        package: Option<&[u8]>,
        payload: &T,
    ) -> Result<(), Error> {
        let command = Command {
            address: package.map_or(0, |it| self.locate(it)).into(),
            ..header(op, size_of::<T>())
        };
        self.push_with(command, payload)
    }

    /// Puts `data` in the list, where the RSP will pass over it, and gives its address.
    pub(crate) fn data<T: IntoBytes + Immutable>(&mut self, data: &T) -> Result<u32, Error> {
        self.command(Op::Skip, data)?;
        let start = self.len - size_of::<T>() / WORD;
        Ok(self.locate(self.words[start..].as_bytes()))
    }

    #[inline(always)]
    fn command<T: IntoBytes + Immutable>(&mut self, op: Op, payload: &T) -> Result<(), Error> {
        self.push_with(header(op, size_of::<T>()), payload)
    }

    #[inline(always)]
    fn push_with<T: IntoBytes + Immutable>(
        &mut self,
        command: Command,
        payload: &T,
    ) -> Result<(), Error> {
        let (first, rest) = self.take(1 + size_of::<T>() / WORD)?.split_at_mut(1);
        store(first, &command);
        store(rest, payload);
        Ok(())
    }

    /// Adds `value`, and gives the index of its first word.
    #[inline]
    fn push<T: IntoBytes + Immutable>(&mut self, value: &T) -> Result<usize, Error> {
        let start = self.len;
        store(self.take(size_of::<T>() / WORD)?, value);
        Ok(start)
    }

    /// Adds `count` words, which are yet to be written.
    #[inline(always)]
    fn take(&mut self, count: usize) -> Result<&mut [Word], Error> {
        let full = Error::ListFull(size_of_val(self.words));
        let room = self.words.get_mut(self.len..self.len + count).ok_or(full)?;
        (self.len, self.open) = (self.len + count, None);
        Ok(room)
    }
}

#[inline(always)]
fn store<T: IntoBytes + Immutable>(room: &mut [Word], value: &T) {
    const { assert!(size_of::<T>().is_multiple_of(WORD)) };
    for (word, bytes) in room.iter_mut().zip(value.as_bytes().as_chunks().0) {
        *word = Word::from_ne_bytes(*bytes);
    }
}

#[inline(always)]
fn header(op: Op, size: usize) -> Command {
    Command {
        op: op as u8,
        size: (size as u16).into(),
        ..Command::default()
    }
}
