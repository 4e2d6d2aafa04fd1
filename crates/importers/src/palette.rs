//! Reduces images to a palette of the RDP's 16-bit colours.

use diorama_formats::rdp::rgba16;
use glam::IVec3;
use image::Rgba;
use quantette::deps::palette::Srgb;
use quantette::{PaletteSize, Pipeline};

use crate::error::{Problem, Result};

/// All that [`rgba16`] can give.
const COLOURS: usize = 1 << 16;

/// Colours that stand in for those of some pixels.
#[derive(Clone, Debug)]
pub struct Palette {
    /// Its entries, as [`rgba16`].
    pub colours: Vec<u16>,
    /// How far solid pixels are from their entries: the root mean square, in 255ths of a channel.
    pub error: f32,
    /// By colour.
    entries: Vec<u8>,
}

impl Palette {
    /// At most `size` colours for `pixels`, which are each clear or solid.
    ///
    /// Clear pixels have colours too, for [`bleed`](crate::picture::bleed)'s reason.
    pub fn new<'a>(pixels: impl Iterator<Item = &'a Rgba<u8>>, size: usize) -> Self {
        let pixels = pixels.map(|pixel| rgba16(pixel.0));
        let (solid, clear): (Vec<_>, Vec<_>) = pixels.partition(|colour| colour & 1 == 1);
        let spare = size.saturating_sub(distinct(&solid).len());
        let mut colours = reduce(&clear, if spare > 0 { spare } else { size / 8 });
        colours.extend(reduce(&solid, size - colours.len()));

        let (mut entries, mut total) = (vec![0; COLOURS], 0.0);
        for (pixels, alpha) in [(&clear, 0), (&solid, 1)] {
            let alike = colours.iter().enumerate().filter(|it| it.1 & 1 == alpha);
            let alike = Vec::from_iter(alike.map(|(entry, &it)| (entry as u8, point(it))));
            for (colour, count) in distinct(pixels) {
                let own = point(colour);
                let misses = (alike.iter()).map(|&(entry, it)| (own.distance_squared(it), entry));
                let (miss, entry) = misses.min_by_key(|it| it.0).unwrap_or_default();
                entries[usize::from(colour)] = entry;
                total += f64::from(alpha) * f64::from(miss) * count as f64;
            }
        }
        Self {
            error: (total / (3 * solid.len().max(1)) as f64).sqrt() as f32,
            colours,
            entries,
        }
    }

    /// The entry for one of the pixels that the palette was made for.
    pub fn entry(&self, pixel: Rgba<u8>) -> u8 {
        self.entries[usize::from(rgba16(pixel.0))]
    }
}

/// Each colour in order, with how many pixels have it.
fn distinct(pixels: &[u16]) -> Vec<(u16, usize)> {
    let mut sorted = pixels.to_vec();
    sorted.sort_unstable();
    Vec::from_iter(sorted.chunk_by(u16::eq).map(|run| (run[0], run.len())))
}

/// The red, green and blue of an entry.
pub fn channels(colour: u16) -> [u8; 3] {
    [11, 6, 1].map(|shift| ((colour >> shift & 31) * 255 / 31) as u8)
}

/// Reads `#rrggbb`.
pub fn parse_colour(text: &str) -> Result<[u8; 3]> {
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, colour @ ..] = number.map(u32::to_be_bytes).ok_or_else(|| {
        Problem::new(
            format!("{text:?} is not a colour"),
            "write it as \"#rrggbb\"",
        )
    })?;
    Ok(colour)
}

fn point(colour: u16) -> IVec3 {
    channels(colour).map(i32::from).into()
}

/// At most `size` colours for `pixels`, which all have the same alpha.
fn reduce(pixels: &[u16], size: usize) -> Vec<u16> {
    let exact = distinct(pixels);
    if exact.len() <= size {
        return exact.into_iter().map(|it| it.0).collect();
    }
    let alpha = (pixels[0] & 1) as u8 * 255;
    let pixels: Vec<Srgb<u8>> = pixels.iter().map(|&pixel| channels(pixel).into()).collect();
    let palette = Pipeline::new()
        .palette_size(PaletteSize::from_usize_clamped(size))
        .input_slice(&pixels)
        .expect("there are some pixels, and no more than an image holds")
        .output_srgb8_palette();
    let colours = palette.iter();
    colours
        .map(|c| rgba16([c.red, c.green, c.blue, alpha]))
        .collect()
}
