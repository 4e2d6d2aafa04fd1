//! Imports a [sprite](diorama_formats::sprite) from a PNG and the TOML file beside it.

mod pieces;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use diorama_formats::layout::float;
use diorama_formats::mesh::STEPS_PER_TEXEL;
use diorama_formats::rdp::{self, Format, Source, Wrap, mode, op};
use diorama_formats::sprite::{Animation, Frame, Header, Piece};
use diorama_formats::tmem;
use glam::{IVec2, UVec2};
use image::{RgbaImage, imageops};
use zerocopy::big_endian::U64;

use self::pieces::{BORDER, Trimmed};
use self::sheet::Sheet;
use crate::error::{Error, Problem, Result};
use crate::names::{Name, identify};
use crate::palette::Palette;
use crate::picture;
use crate::report::{Report, kibibytes};
use crate::texels::{Texels, load_palette};
use crate::writer::{Writer, append};

/// The finest scale that is kept. The RDP's filter would skip pixels of a finer one.
const MAX_PIXELS_PER_UNIT: f32 = 2.0;

/// A sprite, ready for the ROM.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Sprite {
    /// The [asset](diorama_formats::sprite).
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Its animations, sorted, and in the order of their table.
    pub animations: Vec<Name>,
    /// What became of it.
    pub report: Report,
}

/// Imports a `.png` file, as the `.toml` file of the same name describes it, if there is one.
pub fn import_sprite(file: &Path) -> Result<Sprite, Error> {
    let mut report = Report::default();
    let image = report.read(file).and_then(|bytes| picture::decode(&bytes));
    let image = image.map_err(|problem| problem.of(file))?;

    let description = file.with_extension("toml");
    let (sheet, animations) =
        describe(&description, &image, &mut report).map_err(|problem| problem.of(&description))?;
    report.list("animations", &animations);

    let frames = Frames::cut(&image, &sheet, &mut report);
    let bytes = write(&sheet, &frames, &mut report).map_err(|problem| problem.of(file))?;
    Ok(Sprite {
        bytes,
        animations,
        report,
    })
}

fn describe(file: &Path, image: &RgbaImage, report: &mut Report) -> Result<(Sheet, Vec<Name>)> {
    let text = if file.exists() {
        report.read(file)?
    } else {
        Vec::new()
    };
    let sheet = Sheet::parse(&text, image.dimensions().into())?;
    let names = identify("animations", sheet.animations.keys())?;
    Ok((sheet, names))
}

/// The frames that are used, at the scale that they are stored.
struct Frames {
    size: UVec2,
    feet: IVec2,
    /// By number. A frame that is all clear is absent.
    visible: BTreeMap<u32, Trimmed>,
}

impl Frames {
    fn cut(image: &RgbaImage, sheet: &Sheet, report: &mut Report) -> Self {
        let source = sheet.frame;
        let scale = (MAX_PIXELS_PER_UNIT * sheet.height / source.y as f32).min(1.0);
        let size = (source.as_vec2() * scale)
            .round()
            .as_uvec2()
            .max(UVec2::ONE);
        if size != source {
            report.reduced(format!(
                "frames were scaled from {}x{} to {}x{}, as the screen cannot show more",
                source.x, source.y, size.x, size.y,
            ));
        }
        let columns = image.width() / source.x;
        let used: BTreeSet<_> = sheet
            .animations
            .values()
            .flatten()
            .map(|step| step.frame)
            .collect();
        let visible = used.into_iter().filter_map(|number| {
            let corner = UVec2::new(number % columns, number / columns) * source;
            let frame =
                imageops::crop_imm(image, corner.x, corner.y, source.x, source.y).to_image();
            if picture::has_soft_alpha(&frame) {
                report.reduced("pixels that were partly transparent are now clear or solid");
            }
            let mut frame = picture::resize(&frame, size.into());
            picture::harden_alpha(&mut frame);
            Some((number, Trimmed::new(&frame)?))
        });
        Self {
            size,
            feet: (sheet.feet * scale).round().as_ivec2(),
            visible: visible.collect(),
        }
    }

    /// 16 colours if they lose nothing, or else 256.
    fn palette(&self) -> (Format, Palette) {
        let pixels = || {
            self.visible
                .values()
                .flat_map(|frame| frame.pixels.pixels())
        };
        let palette = Palette::new(pixels(), 256);
        let format = if palette.colours.len() <= 16 {
            Format::Indexed4
        } else {
            Format::Indexed8
        };
        (format, palette)
    }
}

fn write(sheet: &Sheet, source: &Frames, report: &mut Report) -> Result<Vec<u8>> {
    if source.visible.is_empty() {
        return Err(Problem::new(
            "nothing in it would show",
            "draw the sprite with pixels that are at least half opaque",
        ));
    }
    let (format, palette) = source.palette();
    if palette.error > 0.0 {
        report.reduced(format!(
            "its colours were reduced to {}",
            palette.colours.len()
        ));
    }
    let mut writer = Writer::new();
    let mut commands = Vec::new();
    let mut add_commands = |words: &[&[u64]]| {
        append(
            "commands",
            &mut commands,
            words.concat().into_iter().map(U64::new),
        )
    };
    let state = [
        rdp::SYNC_PIPE,
        rdp::command(op::SET_OTHER_MODES, mode::CUT_OUT | mode::PALETTE),
        rdp::combiner(Source::ShadedTexel, Source::Texel),
    ];
    let setup = add_commands(&[&state, &tmem::SYNCS, &load_palette(&palette, &mut writer)])?;

    // A piece's edge lies half a texel before the centre of its first pixel.
    let edge = BORDER as i16 * STEPS_PER_TEXEL - STEPS_PER_TEXEL / 2;
    let mut pieces = Vec::new();
    let mut runs = BTreeMap::new();
    for (&number, frame) in &source.visible {
        let mut records = Vec::new();
        for piece in frame.pieces(format) {
            let texels = Texels::new(&piece.pixels, format, |pixel| palette.entry(pixel).into());
            let corner = piece.corner.as_ivec2() - source.feet;
            records.push(Piece {
                commands: add_commands(&[
                    &tmem::SYNCS,
                    &texels.load(&mut writer, [Wrap::Clamp; 2]),
                ])?,
                corner: corner.as_i16vec2().to_array().map(Into::into),
                size: piece.size.as_u16vec2().to_array().map(Into::into),
                texture: [edge.into(); 2],
            });
        }
        runs.insert(number, append("pieces", &mut pieces, records)?);
    }

    let (mut animations, mut frames) = (Vec::new(), Vec::new());
    for steps in sheet.animations.values() {
        let steps = steps.iter().map(|step| Frame {
            until: step.until.into(),
            pieces: runs.get(&step.frame).copied().unwrap_or_default(),
        });
        animations.push(Animation {
            frames: append("frames", &mut frames, steps)?,
        });
    }
    let header = Header {
        units_per_pixel: float(sheet.height / source.size.y as f32),
        setup,
        animations: writer.table(&animations),
        frames: writer.table(&frames),
        pieces: writer.table(&pieces),
        commands: writer.table(&commands),
    };
    let bytes = writer.finish(&header);
    let [width, height] = source.size.to_array();
    report.facts.extend([
        format!(
            "frames: {} of {width}x{height}, {:.1} units high",
            runs.len(),
            sheet.height
        ),
        format!(
            "pieces: {}; colours: {}",
            pieces.len(),
            palette.colours.len()
        ),
        format!("size: {}", kibibytes(&bytes)),
    ]);
    Ok(bytes)
}
