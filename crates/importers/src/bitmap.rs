//! Turns a PNG or an SVG into an [image](diorama_formats::image).

use std::path::Path;

use diorama_formats::image::{BORDER, Bitmap, MAX_SIZE, lightness};
use diorama_formats::rdp::{Format, rgba16};
use diorama_formats::store::Bundle;
use glam::UVec2;
use image::{Rgba, RgbaImage};

use crate::error::{Error, Problem, Result};
use crate::has_extension;
use crate::picture;
use crate::report::{Report, kibibytes};
use crate::svg::Svg;
use crate::texels::{self, Texels};

/// An image for the HUD, a message or an effect.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Image {
    /// The parts of its bundle.
    pub parts: Vec<Vec<u8>>,
    /// What it holds and costs.
    pub report: Report,
    size: [u16; 2],
    cell: [u8; 2],
    lightness: u8,
    is_solid: bool,
    has_solid_middle: bool,
}

impl Image {
    /// Whether `file` has the extension of an image.
    pub fn is_file(file: &Path) -> bool {
        has_extension(file, "png") || has_extension(file, "svg")
    }

    /// What the engine needs to draw it, once its parts are `bundle`.
    pub fn bitmap(&self, bundle: Bundle) -> Bitmap {
        Bitmap {
            bundle,
            size: self.size,
            cell: self.cell,
            lightness: self.lightness,
            is_solid: self.is_solid,
            has_solid_middle: self.has_solid_middle,
        }
    }
}

/// Imports a `.png` or `.svg` file at its own size.
pub fn import_image(file: &Path) -> Result<Image, Error> {
    let mut report = Report::default();
    let pixels = report.read(file).and_then(|bytes| {
        if has_extension(file, "svg") {
            Svg::parse(&bytes)?.render(1.0)
        } else {
            picture::decode(&bytes)
        }
    });
    let image = pixels.and_then(|pixels| convert(&pixels, report));
    image.map_err(|problem| problem.of(file))
}

fn convert(pixels: &RgbaImage, mut report: Report) -> Result<Image> {
    let size = UVec2::from(pixels.dimensions());
    let [most_x, most_y] = MAX_SIZE.map(u32::from);
    if size.x > most_x || size.y > most_y {
        return Err(Problem::new(
            format!(
                "the image is {}x{}, and the most is {most_x}x{most_y}",
                size.x, size.y
            ),
            "scale it down: one of its pixels is one of the screen's 320x240",
        ));
    }
    let pixels = picture::bleed(pixels);
    let (format, colours) = choose_format(&pixels);
    if format == Format::IntensityAlpha8 {
        report.reduced("it has 16 greys and 16 levels of alpha, so that it is one piece");
    }
    let package =
        |piece: &RgbaImage| Texels::new(piece, format, |pixel| texel(format, pixel)).package();
    let (cell, parts) = if fits(format, size) {
        (size, vec![package(&pixels)])
    } else {
        let cell = cell_size(format, size);
        (cell, pieces(&pixels, cell).iter().map(package).collect())
    };
    report.facts.extend([
        format!("{}x{} pixels, in {colours}", size.x, size.y),
        format!("pieces: {}, of {}x{}", parts.len(), cell.x, cell.y),
        format!("memory while it is shown: {}", kibibytes(&parts.concat())),
    ]);
    let Rgba([middle @ .., _]) = pixels[(size / 2).into()];
    Ok(Image {
        lightness: lightness(middle),
        is_solid: format == Format::Rgba16 && pixels.pixels().all(|pixel| pixel[3] > 0),
        has_solid_middle: has_solid_middle(&pixels),
        parts,
        report,
        size: size.as_u16vec2().into(),
        cell: cell.as_u8vec2().into(),
    })
}

/// The edges of a piece's texels are bytes.
fn fits(format: Format, size: UVec2) -> bool {
    size.max_element() <= u8::MAX.into() && texels::fits(format, size.into())
}

fn choose_format(pixels: &RgbaImage) -> (Format, &'static str) {
    let size = pixels.dimensions().into();
    let is_grey = |Rgba([red, green, blue, _]): &Rgba<u8>| red == green && green == blue;
    if pixels.pixels().all(is_grey) {
        if fits(Format::IntensityAlpha8, size) && !fits(Format::IntensityAlpha16, size) {
            (Format::IntensityAlpha8, "8-bit grey with soft alpha")
        } else {
            (Format::IntensityAlpha16, "16-bit grey with soft alpha")
        }
    } else if picture::has_soft_alpha(pixels) {
        (Format::Rgba32, "32-bit colour with soft alpha")
    } else {
        (Format::Rgba16, "16-bit colour")
    }
}

fn texel(format: Format, Rgba(pixel @ [grey, .., alpha]): Rgba<u8>) -> u32 {
    let nibble = |byte: u8| (u32::from(byte) + 8) / 17;
    match format {
        Format::IntensityAlpha8 => nibble(grey) << 4 | nibble(alpha),
        Format::IntensityAlpha16 => u16::from_be_bytes([grey, alpha]).into(),
        Format::Rgba16 => rgba16(pixel).into(),
        _ => u32::from_be_bytes(pixel),
    }
}

/// The cell of the grid that has the fewest pieces.
fn cell_size(format: Format, size: UVec2) -> UVec2 {
    let cells = (1..=size.x).filter_map(|columns| {
        let cell = |rows| UVec2::new(size.x.div_ceil(columns), size.y.div_ceil(rows));
        let mut cells = (1..=size.y).map(cell);
        cells.find(|cell| fits(format, cell + 2 * u32::from(BORDER)))
    });
    let count = |cell: &UVec2| size.x.div_ceil(cell.x) * size.y.div_ceil(cell.y);
    cells.min_by_key(count).unwrap_or(UVec2::ONE)
}

/// Each cell with its border. Beyond the image, its edge is drawn out.
fn pieces(pixels: &RgbaImage, cell: UVec2) -> Vec<RgbaImage> {
    let size = UVec2::from(pixels.dimensions());
    let border = UVec2::splat(BORDER.into());
    let mut pieces = Vec::new();
    for top in (0..size.y).step_by(cell.y as usize) {
        for left in (0..size.x).step_by(cell.x as usize) {
            let UVec2 { x, y } = cell + 2 * border;
            pieces.push(RgbaImage::from_fn(x, y, |x, y| {
                let place = UVec2::new(left + x, top + y).saturating_sub(border);
                pixels[place.min(size - 1).into()]
            }));
        }
    }
    pieces
}

fn has_solid_middle(pixels: &RgbaImage) -> bool {
    let is_middle = |at: u32, side: u32| at + 1 >= side / 3 && at <= side - side / 3;
    let (width, height) = pixels.dimensions();
    (pixels.enumerate_pixels())
        .all(|(x, y, pixel)| pixel[3] == u8::MAX || !(is_middle(x, width) && is_middle(y, height)))
}
