//! Draws what has been printed, with its effects. A shadow, an outline and a stipple are in the glyphs.

use diorama_formats::message::{Effects, LINE, Mark, What};
use diorama_formats::microcode::STEPS_PER_PIXEL;
use glam::I16Vec2;

use super::printer::Printer;
use crate::draw::{Area, Flats, PLAIN, Tint};
use crate::{Bundle, Game, Image};

const DARK_INK: Tint = [0x30, 0x22, 0x2C, 0xFF];
const LIGHT_INK: Tint = [0xFF, 0xFB, 0xEF, 0xFF];
/// How long a glyph takes to rise or to grow.
const ARRIVAL_TICKS: u16 = 8;
/// A glyph's own size.
const ONE: i16 = 64;

/// The effects that need more than a place and a colour.
const RARE: Effects = Effects::NOISE_OUTLINE
    .union(Effects::STATIC)
    .union(Effects::BLUR)
    .union(Effects::DITHER_FADE)
    .union(Effects::RISING)
    .union(Effects::GROWING)
    .union(Effects::SIZE_JITTER)
    .union(Effects::SIZE_WAVE);

/// From -127 to 127, in a period of 32.
pub const fn sine(phase: u32) -> i16 {
    const HALF: [i8; 16] = [
        0, 25, 49, 71, 90, 106, 117, 125, 127, 125, 117, 106, 90, 71, 49, 25,
    ];
    let value = HALF[phase as usize % 16] as i16;
    if phase & 16 == 0 { value } else { -value }
}

/// One glyph on its way to the screen.
#[derive(Clone, Copy)]
struct Stroke {
    sheet: (Bundle, u8),
    from: [u8; 2],
    size: [u8; 2],
    /// In pixels.
    corner: [i16; 2],
    colour: Tint,
}

impl Stroke {
    #[inline(always)]
    fn draw(self, flats: &mut Flats) {
        let size = [self.size[0].into(), self.size[1].into()];
        self.stretch(Area::pixels(self.corner, size), flats);
    }

    #[inline(always)]
    fn stretch(self, area: Area, flats: &mut Flats) {
        let Self { from, size, .. } = self;
        let to = [from[0] + size[0], from[1] + size[1]];
        flats.piece(self.sheet, [from, to], area, self.colour);
    }
}

/// `origin` is the pixel of the top left corner of the text.
pub fn draw(printer: &Printer, origin: I16Vec2, game: &Game, flats: &mut Flats) {
    let (layout, scroll, clock) = (&printer.layout, printer.scroll, printer.clock);
    let shape = layout.style.shape();
    let is_gone = |top: i16| top + shape.height <= scroll;
    let first = layout.pages.iter().find(|page| !is_gone(page.top));
    let first = first.map_or(0, |page| usize::from(page.first));
    let (end, slack) = match layout.pages.get(printer.viewed + 1) {
        _ if printer.is_scrolling() => (printer.printed, LINE),
        Some(next) => (printer.printed.min(next.first.into()), 0),
        None => (printer.printed, 0),
    };
    let baselines = scroll - slack + 1..=scroll + layout.size.1 + 2 * slack;
    let ink = if shape.is_dark { LIGHT_INK } else { DARK_INK };
    let rainbow = &RAINBOWS[usize::from(shape.is_dark)];
    let marks = layout.marks.get(first..end).unwrap_or_default();
    for run in marks.chunk_by(|a, b| a.look == b.look) {
        let look = layout.look(&run[0]);
        let effects = look.effects;
        let colour = if look.colour == 0 {
            ink
        } else {
            look.colour.to_be_bytes()
        };
        for mark in run.iter().filter(|mark| baselines.contains(&mark.baseline)) {
            let mut corner = [origin.x + mark.x, origin.y - scroll + mark.y];
            // Waves run along the line, whatever the widths of its letters.
            let along = u32::from(mark.x.cast_unsigned());
            if effects.contains(Effects::WAVE) {
                corner[1] += (sine(clock.wrapping_sub(along / 2).wrapping_mul(3) / 4) + 32) >> 6;
            }
            if effects.contains(Effects::SHAKE) {
                let bits = noise(mark, clock / 3);
                corner = [
                    corner[0] + (bits & 1) as i16,
                    corner[1] + (bits % 3) as i16 - 1,
                ];
            }
            let What::Glyph { sheet, from, size } = mark.what else {
                icon(mark, corner, clock, game, flats);
                continue;
            };
            let mut stroke = Stroke {
                sheet: (game.text.glyphs, sheet),
                from,
                size,
                corner,
                colour,
            };
            if effects.contains(Effects::RAINBOW) {
                stroke.colour = rainbow[(along / 6).wrapping_sub(clock / 3) as usize % 16];
            }
            if effects.intersects(RARE) {
                rare(stroke, effects, mark, clock, flats);
            } else {
                stroke.draw(flats);
            }
        }
    }
}

static RAINBOWS: [[Tint; 16]; 2] = [rainbow(100, 120), rainbow(185, 70)];

/// Each channel is a wave about `middle`, a third of a turn after the last.
const fn rainbow(middle: i16, swing: i16) -> [Tint; 16] {
    let (mut hues, mut index) = ([[u8::MAX; 4]; 16], 0);
    while index < 3 * hues.len() {
        let (hue, channel) = (index / 3, index % 3);
        let level = middle + sine(2 * hue as u32 + [0, 11, 21][channel]) * swing / 127;
        hues[hue][channel] = if level < 0 { 0 } else { level as u8 };
        index += 1;
    }
    hues
}

/// Sixteen bits that differ for each mark and moment.
fn noise(mark: &Mark, moment: u32) -> u32 {
    let place = u32::from(mark.x.cast_unsigned()) << 16 | u32::from(mark.y.cast_unsigned());
    let mixed = (place ^ moment.wrapping_mul(0x9E37_79B9)).wrapping_mul(0x85EB_CA6B);
    (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35) >> 16
}

fn age(mark: &Mark, clock: u32) -> u16 {
    (clock as u16).wrapping_sub(mark.printed)
}

#[inline(always)]
fn icon(mark: &Mark, corner: [i16; 2], clock: u32, game: &Game, flats: &mut Flats) {
    if let What::Icon {
        image, frame, of, ..
    } = mark.what
        && frame == of.frame(age(mark, clock).into())
        && let Ok(image) = game.image(Image(image))
    {
        flats.stamp(image, corner, PLAIN);
    }
}

#[inline(never)]
fn rare(mut stroke: Stroke, effects: Effects, mark: &Mark, clock: u32, flats: &mut Flats) {
    let (bits, along) = (noise(mark, clock / 3), u32::from(mark.x.cast_unsigned()));
    let early = ARRIVAL_TICKS.saturating_sub(age(mark, clock)).cast_signed();
    let mut scale = ONE;
    let fade = |alpha: &mut u8, share: i16| *alpha = (i16::from(*alpha) * share / ONE) as u8;
    if effects.contains(Effects::RISING) {
        stroke.corner[1] += early * early / 8;
        fade(&mut stroke.colour[3], ONE - early * 7);
    }
    if effects.contains(Effects::GROWING) {
        // It overshoots, and settles.
        scale += [0, 8, 16, 20, 14, 0, -16, -32, -48][early as usize];
    }
    if effects.contains(Effects::SIZE_JITTER) && bits % 4 == 0 {
        scale += (bits >> 4) as i16 % 32 - 8;
    }
    if effects.contains(Effects::SIZE_WAVE) {
        scale += (sine(clock.wrapping_sub(along / 2).wrapping_mul(3) / 4) + 32) / 8;
    }
    if effects.contains(Effects::DITHER_FADE) {
        fade(
            &mut stroke.colour[3],
            48 + sine(clock / 4 + along / 12) * 16 / 127,
        );
    }
    if effects.contains(Effects::NOISE_OUTLINE) {
        let glow = (bits >> 8) as u8 / 2;
        stroke.colour = [0x80 + glow, 0x78 + glow, 0xD0 + glow / 3, stroke.colour[3]];
    }

    if effects.contains(Effects::STATIC) {
        // It tears along a row, and each half slips and dims.
        let tear = (bits >> 4) as u8 % stroke.size[1];
        for (rows, bits) in [(0..tear, bits >> 8), (tear..stroke.size[1], bits >> 12)] {
            let mut half = stroke;
            (half.from[1], half.size[1]) = (stroke.from[1] + rows.start, rows.len() as u8);
            half.corner[0] += i16::from(bits % 4 == 0);
            half.corner[1] += i16::from(rows.start);
            fade(&mut half.colour[3], ONE - (bits >> 2 & 3) as i16 * 13);
            if !rows.is_empty() {
                half.draw(flats);
            }
        }
        return;
    }
    // It keeps its middle.
    let own = stroke.size.map(|side| i16::from(side) * STEPS_PER_PIXEL);
    let size = own.map(|side| (i32::from(side) * i32::from(scale.max(8)) / i32::from(ONE)) as i16);
    let corner =
        [0, 1].map(|axis| stroke.corner[axis] * STEPS_PER_PIXEL + (own[axis] - size[axis]) / 2);
    if effects.contains(Effects::BLUR) {
        fade(&mut stroke.colour[3], ONE * 5 / 8);
        let [x, y] = [0, 8].map(|turn| sine(clock / 2 + turn) / 32);
        for side in [-1, 1] {
            let corner = [corner[0] + x * side, corner[1] + y * side];
            stroke.stretch(Area { corner, size }, flats);
        }
    } else {
        stroke.stretch(Area { corner, size }, flats);
    }
}
