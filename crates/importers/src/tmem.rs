//! Textures as TMEM holds them, and the RDP commands that put them there.
//!
//! Texels are stored already padded and interleaved, so one block load, the fastest kind, brings in
//! a texture of any format and width. Each load has its own tile, so one sync serves them all.

use diorama_formats::rdp::{self, Format, TMEM_BYTES, Wrap, op};
use image::{Rgba, RgbaImage};
use zerocopy::{Immutable, IntoBytes};

use crate::palette::Palette;
use crate::writer::Writer;

/// The longest side of a texture. With it, a mirrored repeat is well within a coordinate's range.
pub const MAX_SIDE: u32 = 256;
/// Waits for all that was drawn with the last texture.
pub const SYNCS: [u64; 2] = [rdp::SYNC_TILE, rdp::SYNC_LOAD];

const DRAWING_TILE: u8 = 0;
const PALETTE_TILE: u8 = 6;
const LOADING_TILE: u8 = 7;
const HALF: u32 = TMEM_BYTES / 2;

/// Bytes from one row to the next. A 32-bit texel has 16 bits in each half of TMEM.
fn row_bytes(format: Format, width: u32) -> u32 {
    (width * format.bits().min(16)).div_ceil(64) * 8
}

/// Whether a texture of this size fits.
pub fn fits(format: Format, [width, height]: [u32; 2]) -> bool {
    let halved = format.is_indexed() || format == Format::Rgba32;
    let room = if halved { HALF } else { TMEM_BYTES };
    width.max(height) <= MAX_SIDE && row_bytes(format, width) * height <= room
}

/// A texture that [`fits`].
#[derive(Clone, Debug)]
pub struct Texels {
    pub format: Format,
    pub size: [u32; 2],
    bytes: Vec<u8>,
}

impl Texels {
    /// `image` in `format`, with `texel` giving the bits of each pixel.
    pub fn new(image: &RgbaImage, format: Format, texel: impl Fn(Rgba<u8>) -> u32) -> Self {
        let mut bytes = rows(image, format, |pixel| texel(pixel) as u16);
        if format == Format::Rgba32 {
            let mut low_half = rows(image, format, |pixel| (texel(pixel) >> 16) as u16);
            low_half.resize(HALF as usize, 0);
            bytes.splice(..0, low_half);
        }
        Self {
            format,
            size: image.dimensions().into(),
            bytes,
        }
    }

    /// Adds the texels to an asset, and gives the commands that make them tile 0 after [`SYNCS`].
    pub fn load<H: IntoBytes + Immutable>(
        &self,
        asset: &mut Writer<H>,
        wrap: [Wrap; 2],
    ) -> [u64; 5] {
        let size = self.size.map(|side| side as u16);
        let row_bytes = row_bytes(self.format, self.size[0]);
        let wrap = [0, 1].map(|axis| wrap[axis].bits(size[axis]));
        [
            source(asset.block(&self.bytes)),
            rdp::set_tile(LOADING_TILE, Format::Rgba16, 0, 0, [0; 2]),
            rdp::load_block(LOADING_TILE, self.bytes.len() as u16 / 2),
            rdp::set_tile(DRAWING_TILE, self.format, 0, row_bytes, wrap),
            rdp::tile_area(
                op::SET_TILE_SIZE,
                DRAWING_TILE,
                [0; 2],
                size.map(|side| side - 1),
            ),
        ]
    }
}

/// Adds `palette` to an asset, and gives the commands that load it after [`SYNCS`].
pub fn load_palette<H: IntoBytes + Immutable>(
    palette: &Palette,
    asset: &mut Writer<H>,
) -> [u64; 3] {
    let colours = &palette.colours;
    let bytes: Vec<_> = colours.iter().flat_map(|c| c.to_be_bytes()).collect();
    let last = colours.len() as u16 - 1;
    [
        source(asset.block(&bytes)),
        rdp::set_tile(PALETTE_TILE, Format::Indexed4, HALF, 0, [0; 2]),
        rdp::tile_area(op::LOAD_PALETTE, PALETTE_TILE, [0; 2], [last, 0]),
    ]
}

/// All is loaded as 16-bit texels: a load from a 4-bit image would crash the RDP.
fn source(offset: u32) -> u64 {
    rdp::image(op::SET_TEXTURE_IMAGE, Format::Rgba16, 1, offset)
}

fn rows(image: &RgbaImage, format: Format, texel: impl Fn(Rgba<u8>) -> u16) -> Vec<u8> {
    let bits = format.bits().min(16);
    let row_words = row_bytes(format, image.width()) / 8;
    let mut words = vec![0_u64; (row_words * image.height()) as usize];
    for (x, y, &pixel) in image.enumerate_pixels() {
        // TMEM swaps the halves of each word in odd rows.
        let bit = (x * bits) ^ (y % 2 * 32);
        words[(y * row_words + bit / 64) as usize] |=
            u64::from(texel(pixel)) << (64 - bits - bit % 64);
    }
    words.into_iter().flat_map(u64::to_be_bytes).collect()
}
