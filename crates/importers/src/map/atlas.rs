//! Finds the parts of a large image that faces use, so that only those take texture memory.

use diorama_formats::rdp::{Format, Wrap};
use glam::{IVec2, UVec2, Vec2, Vec4};
use image::{Rgba, RgbaImage};

use crate::scene::{Alpha, Face};
use crate::texels;

/// Most times that an image is cut in two, one cut within another.
const MAX_CUTS: u32 = 4;
/// How far a face may stray into a neighbouring cell and not count as using it, in pixels.
const SLACK: f32 = 0.05;
/// How far vertex colours may be from the image that they replace: one step of a 16-bit colour.
const BAKING_ERROR: f32 = 1.0 / 31.0;
/// Most probes along a face's edge when it is compared with the image.
const MAX_PROBES: f32 = 48.0;

/// An image as a material sees it: wrapped without end, and with alpha as its mode has it.
pub struct Atlas<'a> {
    image: &'a RgbaImage,
    wrap: [Wrap; 2],
    alpha: Alpha,
}

/// A rectangle of an atlas, in pixels.
pub struct Window {
    pub first: IVec2,
    pub size: UVec2,
    pub wrap: [Wrap; 2],
}

impl<'a> Atlas<'a> {
    pub fn new(image: &'a RgbaImage, wrap: [Wrap; 2], alpha: Alpha) -> Self {
        Self { image, wrap, alpha }
    }

    pub fn whole(&self) -> Window {
        Window {
            first: IVec2::ZERO,
            size: self.image.dimensions().into(),
            wrap: self.wrap,
        }
    }

    pub fn size(&self) -> Vec2 {
        self.whole().size.as_vec2()
    }

    pub fn crop(&self, window: &Window) -> RgbaImage {
        RgbaImage::from_fn(window.size.x, window.size.y, |x, y| {
            self.pixel(window.first + UVec2::new(x, y).as_ivec2())
        })
    }

    /// Moves the image into the colours of `face`, if it is one colour or an even ramp there.
    pub fn bake(&self, face: &mut Face) -> bool {
        let places = self.places(face);
        let (low, high) = self.reach(face);
        if (high - low).cmpgt(self.size()).any() {
            return false;
        }
        let centre = places.iter().sum::<Vec2>() / 3.0;
        let colour_at = |place: Vec2| {
            let inside = place + (centre - place).clamp(Vec2::splat(-SLACK), Vec2::splat(SLACK));
            Vec4::from(self.pixel(inside.floor().as_ivec2()).0.map(f32::from)) / 255.0
        };
        let colours = places.map(colour_at);
        let steps = (high - low).max_element().clamp(1.0, MAX_PROBES) as u32;
        let mut probes =
            (0..=steps).flat_map(|i| (0..=steps - i).map(move |j| [i, j, steps - i - j]));
        let has_holes = matches!(self.alpha, Alpha::CutOut(_)) && colours[0].w == 0.0;
        let is_ramp = !has_holes
            && probes.all(|weights| {
                let [a, b, c] = weights.map(|weight| weight as f32 / steps as f32);
                let ramp = colours[0] * a + colours[1] * b + colours[2] * c;
                ramp.abs_diff_eq(
                    colour_at(places[0] * a + places[1] * b + places[2] * c),
                    BAKING_ERROR,
                )
            });
        if is_ramp {
            for (corner, colour) in face.corners.iter_mut().zip(colours) {
                corner.colour *= colour;
                corner.uv = Vec2::ZERO;
            }
        }
        is_ramp
    }

    /// Groups `faces` by the window that they use. No face is cut, and no window has a border, so
    /// one cell of an atlas never bleeds into another.
    pub fn tiles(&self, faces: Vec<Face>) -> Vec<(Window, Vec<Face>)> {
        let mut tiles = Vec::new();
        let mut pending = vec![(faces, 0)];
        while let Some((faces, cuts)) = pending.pop() {
            let Some(window) = self.window(&faces) else {
                continue;
            };
            let may_cut = cuts < MAX_CUTS && !window.fits(Format::Rgba16);
            match may_cut.then(|| self.gap(&faces, &window)).flatten() {
                None => tiles.push((window, faces)),
                Some((axis, line)) => {
                    let before = |face: &Face| self.reach(face).0[axis] < line;
                    let (before, after) = faces.into_iter().partition(before);
                    pending.extend([(after, cuts + 1), (before, cuts + 1)]);
                }
            }
        }
        tiles
    }

    fn pixel(&self, place: IVec2) -> Rgba<u8> {
        let fold = |place: i32, size: u32, wrap| {
            let size = size as i32;
            let folded = match wrap {
                Wrap::Clamp => place.clamp(0, size - 1),
                Wrap::Mirror if place.div_euclid(size) % 2 != 0 => (-1 - place).rem_euclid(size),
                Wrap::Repeat | Wrap::Mirror => place.rem_euclid(size),
            };
            folded as u32
        };
        let x = fold(place.x, self.image.width(), self.wrap[0]);
        let y = fold(place.y, self.image.height(), self.wrap[1]);
        let mut pixel = self.image[(x, y)];
        pixel[3] = match self.alpha {
            Alpha::Translucent => pixel[3],
            Alpha::CutOut(least) if pixel[3] < least => 0,
            Alpha::CutOut(_) | Alpha::Opaque => 255,
        };
        pixel
    }

    fn places(&self, face: &Face) -> [Vec2; 3] {
        face.corners.map(|corner| corner.uv * self.size())
    }

    /// The first pixel that `face` touches, and the one past its last.
    fn reach(&self, face: &Face) -> (Vec2, Vec2) {
        let [a, b, c] = self.places(face);
        let low = (a.min(b).min(c) + SLACK).floor();
        (low, (a.max(b).max(c) - SLACK).ceil().max(low + 1.0))
    }

    /// The window around `faces`. On an axis where they go all the way round, it is the image.
    fn window(&self, faces: &[Face]) -> Option<Window> {
        let reaches = faces.iter().map(|face| self.reach(face));
        let (low, high) = reaches.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let mut window = self.whole();
        for axis in 0..2 {
            // One repeat is clamped rather than resampled to a power of two.
            let (used, size) = ((high[axis] - low[axis]) as u32, window.size[axis]);
            if used < size || (used == size && !size.is_power_of_two()) {
                window.first[axis] = low[axis] as i32;
                window.size[axis] = used;
                window.wrap[axis] = Wrap::Clamp;
            }
        }
        Some(window)
    }

    /// The axis and place of a line that parts `faces` and crosses none: the most central one.
    fn gap(&self, faces: &[Face], window: &Window) -> Option<(usize, f32)> {
        let mut reaches: Vec<_> = faces.iter().map(|face| self.reach(face)).collect();
        let mut gaps = Vec::new();
        for axis in 0..2 {
            reaches.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
            let (start, size) = (window.first[axis] as f32, window.size[axis] as f32);
            let mut covered = reaches[0].1[axis];
            let mut lines = Vec::new();
            for (low, high) in &reaches {
                lines.extend((low[axis] >= covered).then_some(low[axis]));
                covered = covered.max(high[axis]);
            }
            // Faces on different repeats use the same pixels, so parting them would save nothing.
            if covered - reaches[0].0[axis] <= size {
                let nearest_edge = |line: f32| (line - start).min(start + size - line);
                gaps.extend(
                    lines
                        .into_iter()
                        .map(|line| (nearest_edge(line), axis, line)),
                );
            }
        }
        let best = gaps.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, axis, line)| (axis, line))
    }
}

impl Window {
    pub fn fits(&self, format: Format) -> bool {
        texels::fits(format, self.size.into())
    }
}
