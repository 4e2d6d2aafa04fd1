//! The RDP commands that put a texture in TMEM.
//!
//! Texels are stored as TMEM holds them: rows padded to a word, and the halves of each word swapped
//! in odd rows. So one block load, the fastest kind, brings in a texture of any format and width.
//! Each load has its own tile, so one sync serves them all.

use crate::rdp::{self, Format, TMEM_BYTES, Wrap, op};

/// Waits for all that was drawn with the last texture.
pub const SYNCS: [u64; 2] = [rdp::SYNC_TILE, rdp::SYNC_LOAD];
/// Where a palette starts, and the second half of each 32-bit texel.
pub const HALF: u32 = TMEM_BYTES / 2;

const DRAWING_TILE: u8 = 0;
const PALETTE_TILE: u8 = 6;
const LOADING_TILE: u8 = 7;

/// Bytes from one row to the next. A 32-bit texel has 16 bits in each half of TMEM.
pub fn row_bytes(format: Format, width: u32) -> u32 {
    (width * format.bits().min(16)).div_ceil(64) * 8
}

/// Makes the `len` bytes at `address` the texture of tile 0, after [`SYNCS`].
pub fn load(address: u32, len: usize, format: Format, size: [u16; 2], wrap: [Wrap; 2]) -> [u64; 5] {
    let wrap = [0, 1].map(|axis| wrap[axis].bits(size[axis]));
    [
        source(address),
        rdp::set_tile(LOADING_TILE, Format::Rgba16, 0, 0, [0; 2]),
        rdp::load_block(LOADING_TILE, len as u16 / 2),
        rdp::set_tile(
            DRAWING_TILE,
            format,
            0,
            row_bytes(format, size[0].into()),
            wrap,
        ),
        rdp::tile_area(
            op::SET_TILE_SIZE,
            DRAWING_TILE,
            [0; 2],
            size.map(|side| side - 1),
        ),
    ]
}

/// Loads the palette of `colours` entries at `address`, after [`SYNCS`].
pub fn load_palette(address: u32, colours: u16) -> [u64; 3] {
    [
        source(address),
        rdp::set_tile(PALETTE_TILE, Format::Indexed4, HALF, 0, [0; 2]),
        rdp::tile_area(op::LOAD_PALETTE, PALETTE_TILE, [0; 2], [colours - 1, 0]),
    ]
}

/// All is loaded as 16-bit texels: a load from a 4-bit image would crash the RDP.
fn source(address: u32) -> u64 {
    rdp::image(op::SET_TEXTURE_IMAGE, Format::Rgba16, 1, address)
}
