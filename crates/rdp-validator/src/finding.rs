//! What the validator reports.

use std::fmt;

use diorama_formats::rdp::{op, opcode};

/// A way to go wrong. [`Rule::explain`] gives each one's cause and fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`explain` documents each")]
pub enum Rule {
    UnknownCommand,
    Truncated,
    AfterFullSync,
    NoFullSync,
    NoPipeSync,
    NoTileSync,
    NoLoadSync,
    /// The command reads what the command with this opcode sets, and none has come.
    Unset(u8),
    NoShade,
    NoTextureCoordinates,
    NoDepth,
    TexelsNotLoaded,
    PaletteNotLoaded,
    PaletteMode,
    ScissorBeyondImage,
    ImageBeyondMemory,
    ImageAlignment,
    TextureAlignment,
    FillFourBit,
    FillReadsImage,
    FillUsesDepth,
    FillScissor,
    CopyThirtyTwoBit,
    CopyScissor,
    LoadFourBit,
    LoadMisaligned,
    LoadTooLong,
    LoadBeyondTmem,
    PaletteBackwards,
    PaletteInLowerHalf,
    TwoCycleAlphaCompare,
    TwoCycleShadeAlpha,
    TwoCycleTexel,
}

impl Rule {
    /// The cause, and the fix.
    pub fn explain(self) -> (&'static str, &'static str) {
        match self {
            Self::UnknownCommand => (
                "the RDP has no such command",
                "check the length of the command before it",
            ),
            Self::Truncated => ("the list ends inside this command", "send all of its words"),
            Self::AfterFullSync => (
                "a command that follows a full sync can hang the RDP",
                "end the list at the full sync, and start the next after its interrupt",
            ),
            Self::NoFullSync => (
                "the list ends without a full sync, so no interrupt says that it is done",
                "end it with one",
            ),
            Self::NoPipeSync => (
                "earlier drawing may still be using what this changes",
                "send a pipe sync first",
            ),
            Self::NoTileSync => (
                "earlier drawing or loading may still be using this tile",
                "send a tile sync first, or use another tile",
            ),
            Self::NoLoadSync => (
                "earlier drawing may still be reading TMEM",
                "send a load sync first",
            ),
            Self::Unset(_) => (
                "it reads state that was never set",
                "send this command first",
            ),
            Self::NoShade => (
                "the combiner or blender reads a shade that this shape lacks",
                "draw a shaded triangle, or use the primitive colour",
            ),
            Self::NoTextureCoordinates => (
                "the mode reads a texture, but this shape has no texture coordinates",
                "draw a textured shape, or change the mode",
            ),
            Self::NoDepth => (
                "the mode uses each pixel's depth, which this shape lacks",
                "turn depth off, or use the primitive depth",
            ),
            Self::TexelsNotLoaded => (
                "its tile covers TMEM that was never loaded",
                "load the texture, or correct the tile's address, row length or size",
            ),
            Self::PaletteNotLoaded => (
                "its tile's palette was never loaded, or texels have replaced it",
                "load the palette",
            ),
            Self::PaletteMode => (
                "the palette mode does not suit its tile's format",
                "turn that mode on for indexed textures, and off for others",
            ),
            Self::ScissorBeyondImage => (
                "the scissor lets it draw beyond the right edge of the colour image",
                "narrow the scissor; fill and copy modes include its right edge",
            ),
            Self::ImageBeyondMemory => (
                "the image that it uses ends beyond a stock console's 4 MiB",
                "check the image's physical address and the scissor's height",
            ),
            Self::ImageAlignment => (
                "the image is not at a multiple of 64 bytes",
                "align its buffer",
            ),
            Self::TextureAlignment => (
                "the texture is not at a multiple of 8 bytes",
                "align its buffer",
            ),
            Self::FillFourBit => (
                "filling a 4-bit image crashes the RDP",
                "describe the image as 8-bit and half as wide",
            ),
            Self::FillReadsImage => (
                "fill mode with image read crashes the RDP",
                "clear that bit of the modes",
            ),
            Self::FillUsesDepth => (
                "fill mode with depth compare or per-pixel depth write crashes the RDP",
                "clear those bits of the modes",
            ),
            Self::FillScissor => (
                "fill mode needs the scissor's left edge at a multiple of 4",
                "move the edge, or draw in one-cycle mode",
            ),
            Self::CopyThirtyTwoBit => (
                "copy mode with a 32-bit image crashes the RDP",
                "draw in one-cycle mode",
            ),
            Self::CopyScissor => (
                "copy mode crashes the RDP unless the scissor's left edge is 0",
                "move the edge, or draw in one-cycle mode",
            ),
            Self::LoadFourBit => (
                "a tile or palette load from a 4-bit image crashes the RDP",
                "describe the image as a wider format",
            ),
            Self::LoadMisaligned => (
                "long rows from 1 to 7 bytes past a multiple of 16 crash the RDP",
                "align the texture to 8 bytes",
            ),
            Self::LoadTooLong => (
                "a block load of over 2048 texels loads nothing",
                "describe the image as 16-bit, or split the load",
            ),
            Self::LoadBeyondTmem => (
                "the load runs past the end of TMEM and wraps round",
                "load less, or to a lower address",
            ),
            Self::PaletteBackwards => (
                "a palette load that ends before it starts crashes the RDP",
                "give the first index, then the last",
            ),
            Self::PaletteInLowerHalf => (
                "palettes are read only from the upper half of TMEM",
                "give the loading tile an address of 2048 or more",
            ),
            Self::TwoCycleAlphaCompare => (
                "in two-cycle mode, alpha compare can be a pixel off",
                "draw in one-cycle mode, or cut out by coverage",
            ),
            Self::TwoCycleShadeAlpha => (
                "the blender's second cycle reads the shade alpha of a neighbouring pixel",
                "use shade alpha in the first cycle",
            ),
            Self::TwoCycleTexel => (
                "the combiner's second cycle reads the first texture one texel ahead",
                "read that texture in the first cycle",
            ),
        }
    }
}

/// The first command of its kind to break a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What it broke.
    pub rule: Rule,
    /// Its list, counted from 0.
    pub list: usize,
    /// Its place among that list's commands, counted from 0.
    pub index: usize,
    /// Its first word.
    pub word: u64,
    /// How many more times such a command broke the rule.
    pub repeats: usize,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (cause, fix) = self.rule.explain();
        let Self {
            list, index, word, ..
        } = *self;
        let command = name(opcode(word)).unwrap_or("unknown");
        write!(
            f,
            "list {list}, command {index} ({command}, {word:#018x}): {cause}"
        )?;
        if self.repeats > 0 {
            write!(f, " (and {} more like it)", self.repeats)?;
        }
        write!(f, "\nhelp: {fix}")?;
        if let Rule::Unset(setter) = self.rule {
            write!(f, ": {}", name(setter).unwrap_or_default())?;
        }
        Ok(())
    }
}

/// A command's name, if the RDP has it.
pub(crate) fn name(opcode: u8) -> Option<&'static str> {
    Some(match opcode {
        0 => "no operation",
        op::TRIANGLE..=0x0F => "triangle",
        op::TEXTURE_RECTANGLE => "texture rectangle",
        op::TEXTURE_RECTANGLE_FLIP => "flipped texture rectangle",
        op::SYNC_LOAD => "load sync",
        op::SYNC_PIPE => "pipe sync",
        op::SYNC_TILE => "tile sync",
        op::SYNC_FULL => "full sync",
        op::SET_KEY_GB => "set green and blue key",
        op::SET_KEY_R => "set red key",
        op::SET_CONVERT => "set convert",
        op::SET_SCISSOR => "set scissor",
        op::SET_PRIMITIVE_DEPTH => "set primitive depth",
        op::SET_OTHER_MODES => "set other modes",
        op::LOAD_PALETTE => "load palette",
        op::SET_TILE_SIZE => "set tile size",
        op::LOAD_BLOCK => "load block",
        op::LOAD_TILE => "load tile",
        op::SET_TILE => "set tile",
        op::FILL_RECTANGLE => "fill rectangle",
        op::SET_FILL_COLOUR => "set fill colour",
        op::SET_FOG_COLOUR => "set fog colour",
        op::SET_BLEND_COLOUR => "set blend colour",
        op::SET_PRIMITIVE_COLOUR => "set primitive colour",
        op::SET_ENVIRONMENT_COLOUR => "set environment colour",
        op::SET_COMBINER => "set combiner",
        op::SET_TEXTURE_IMAGE => "set texture image",
        op::SET_DEPTH_IMAGE => "set depth image",
        op::SET_COLOUR_IMAGE => "set colour image",
        _ => return None,
    })
}
