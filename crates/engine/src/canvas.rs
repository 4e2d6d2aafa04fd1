//! Where a maker's own code draws.

use diorama_formats::mesh::{MAX_TRIANGLES, MAX_VERTICES, STEPS_PER_TEXEL};
use glam::{Vec2, Vec3};

use crate::draw::MAX_SHAPES;
use crate::draw::{
    Area, Bitmap, Blot, DrawList, Flat, Flats, Form, MeshVertex, PLAIN, Prism, Shape, Tint, View,
    product,
};
use crate::maths::{Measure, greater};
use crate::scene::Moment;
use crate::{Bundle, Image, Rgb};

/// What a shape is filled with.
#[derive(Clone, Copy, Debug)]
pub struct Paint {
    tint: Tint,
    image: Option<Image>,
    frame: Option<u16>,
    is_solid: bool,
}

impl Paint {
    /// A solid colour.
    pub const fn colour(colour: Rgb) -> Self {
        Self {
            tint: colour.with_alpha(u8::MAX),
            image: None,
            frame: None,
            is_solid: true,
        }
    }

    /// An image, which is blended by its alpha.
    pub const fn image(image: Image) -> Self {
        Self {
            tint: PLAIN,
            image: Some(image),
            frame: None,
            is_solid: false,
        }
    }

    /// The same, with just one of the image's square frames. They count round and round.
    pub const fn frame(mut self, frame: u16) -> Self {
        self.frame = Some(frame);
        self
    }

    /// The same, with the image multiplied by `colour`.
    pub const fn tint(mut self, colour: Rgb) -> Self {
        self.tint = colour.with_alpha(self.tint[3]);
        self
    }

    /// The same, seen through: 0 is clear, and 1 opaque.
    pub const fn opacity(mut self, opacity: f32) -> Self {
        (self.tint[3], self.is_solid) = (byte(opacity), false);
        self
    }

    /// The same, but solid, with holes where the image is less than half opaque.
    pub const fn cut_out(mut self) -> Self {
        self.is_solid = true;
        self
    }

    #[inline(always)]
    fn card(
        &self,
        centre: Vec3,
        sides: [Vec3; 2],
        texture: Option<(Bundle, u8)>,
        texels: [[u8; 2]; 2],
    ) -> Shape {
        Shape {
            centre,
            texture,
            is_solid: self.is_solid,
            form: Form::Card {
                sides,
                texels,
                colour: self.tint,
            },
        }
    }

    /// The corners of the pixels of `bitmap` that it shows.
    #[inline(always)]
    fn window(&self, bitmap: &Bitmap) -> [[u16; 2]; 2] {
        let Some(frame) = self.frame else {
            return [[0; 2], bitmap.size];
        };
        let [width, height] = bitmap.frame_size();
        // A division takes the console 37 cycles.
        let frames = bitmap.frames();
        let left = if frame < frames {
            frame
        } else {
            frame % frames
        } * width;
        [[left, 0], [left + width, height]]
    }
}

/// A corner of a [mesh](Canvas::mesh).
#[derive(Clone, Copy, Debug)]
pub struct Point {
    position: Vec3,
    place: Vec2,
    tint: Tint,
}

impl Point {
    /// A white, opaque point in the world.
    pub const fn at(position: Vec3) -> Self {
        Self {
            position,
            place: Vec2::ZERO,
            tint: PLAIN,
        }
    }

    /// The same, at a place in the image: from 0 to 1 right of and below its top left corner.
    pub const fn uv(mut self, u: f32, v: f32) -> Self {
        self.place = Vec2::new(u, v);
        self
    }

    /// The same, with a colour that multiplies the paint.
    pub const fn colour(mut self, colour: Rgb) -> Self {
        self.tint = colour.with_alpha(self.tint[3]);
        self
    }

    /// The same, with an opacity from 0 to 1 that multiplies the paint's.
    pub const fn opacity(mut self, opacity: f32) -> Self {
        self.tint[3] = byte(opacity);
        self
    }
}

/// A fraction as a colour channel.
pub(crate) const fn byte(fraction: f32) -> u8 {
    (fraction.clamp(0.0, 1.0) * 255.0 + 0.5) as u8
}

/// One picture, to draw on in world units. Shapes have two sides, take fog but no light, and are
/// sorted with sprites and particles.
pub struct Canvas<'a> {
    pub(crate) moment: &'a Moment<'a>,
    pub(crate) list: &'a mut DrawList,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(moment: &'a Moment<'a>, list: &'a mut DrawList) -> Self {
        Self { moment, list }
    }

    /// The camera.
    pub fn view(&self) -> &View {
        self.moment.view
    }

    /// How far the picture is from the last tick but one to the last. It is less than 1 only on PAL.
    pub fn blend(&self) -> f32 {
        self.moment.blend
    }

    /// What tells whether something within a radius of a centre may be in view.
    pub(crate) fn sight(&self) -> impl Fn(Vec3, f32) -> bool + use<> {
        let (eye, way) = (self.view().eye, self.view().target - self.view().eye);
        let forward = way / greater(way.size(), 1.0);
        move |centre, radius| {
            // The cone through the corners of the picture, and a little more.
            let offset = centre - eye;
            let depth = offset.dot(forward);
            let reach = depth * 0.4 + 2.0 * radius;
            reach > 0.0 && offset.length_squared() - depth * depth < reach * reach
        }
    }

    pub(crate) fn has_room_for(&self, cards: usize) -> bool {
        self.list.shapes.items.len() + cards <= MAX_SHAPES
    }

    /// Draws a rectangle that faces the camera.
    pub fn card(&mut self, centre: Vec3, size: Vec2, paint: Paint) {
        let (right, up) = self.view().sides();
        self.panel(centre, right * size.x, up * size.y, paint);
    }

    /// Draws a band between two points, which turns its face to the camera.
    pub fn line(&mut self, from: Vec3, to: Vec3, width: f32, paint: Paint) {
        let (centre, along) = (from.midpoint(to), to - from);
        let side = along.cross(centre - self.view().eye).normalize_or_zero();
        self.panel(centre, along, side * width, paint);
    }

    /// Draws a parallelogram whose sides are `across` and `up`.
    #[inline(never)]
    pub fn panel(&mut self, centre: Vec3, across: Vec3, up: Vec3, paint: Paint) {
        let sides = [across, -up];
        let Some(bitmap) = self.bitmap(paint) else {
            return self.add(paint.card(centre, sides, None, [[0; 2]; 2]));
        };
        let window @ [from, to] = paint.window(bitmap);
        if bitmap.is_whole() {
            let texels = [[from[0] as u8, from[1] as u8], [to[0] as u8, to[1] as u8]];
            self.add(paint.card(centre, sides, Some((bitmap.bundle, 0)), texels));
        } else {
            self.add_pieces(centre, sides, paint, bitmap, window);
        }
    }

    #[inline(never)]
    fn add_pieces(
        &mut self,
        centre: Vec3,
        [across, down]: [Vec3; 2],
        paint: Paint,
        bitmap: &Bitmap,
        window: [[u16; 2]; 2],
    ) {
        let pixels = |[x, y]: [u16; 2]| Vec2::new(x.into(), y.into());
        let [first, last] = window.map(pixels);
        for piece in bitmap.pieces(window) {
            let size = pixels(piece.size) / (last - first);
            let place = (pixels(piece.corner) - first) / (last - first) + size / 2.0 - 0.5;
            self.add(paint.card(
                centre + across * place.x + down * place.y,
                [across * size.x, down * size.y],
                Some((bitmap.bundle, piece.part)),
                piece.texels,
            ));
        }
    }

    /// Draws a block with the frames of an image. The usual kind is one shape, and not one for each face.
    #[inline]
    pub(crate) fn prism(&mut self, centre: Vec3, prism: Prism, paint: Paint) {
        let whole = self.bitmap(paint).filter(|it| it.is_whole());
        let Some(bitmap) = whole.filter(|_| paint.is_solid) else {
            return self.add_facets(centre, prism, paint);
        };
        let left = |frame| paint.frame(frame).window(bitmap)[0][0] as u8;
        let [width, height] = bitmap.frame_size();
        self.add(Shape {
            centre,
            texture: Some((bitmap.bundle, 0)),
            is_solid: true,
            form: Form::Prism {
                prism,
                lefts: [left(0), left(1), left(2)],
                frame: [width as u8, height as u8],
            },
        });
    }

    #[inline(never)]
    fn add_facets(&mut self, centre: Vec3, prism: Prism, paint: Paint) {
        prism.facets(centre, self.view().eye, |facet| {
            let grey = Rgb(u32::from(facet.light) * 0x01_0101);
            let paint = paint.frame(facet.frame.into()).tint(grey);
            self.panel(facet.centre, facet.across, facet.up, paint);
        });
    }

    /// Draws up to 128 triangles, whose corners are indices of up to 64 `points`.
    pub fn mesh(&mut self, points: &[Point], triangles: &[[u8; 3]], paint: Paint) {
        if let Err(blot) = self.try_mesh(points, triangles, paint) {
            self.list.shapes.blot = Some(blot);
        }
    }

    /// Covers a part of the screen, under the HUD.
    pub fn flat(&mut self, area: Area, paint: Paint) {
        match self.bitmap(paint) {
            Some(bitmap) => (self.flats()).crop(bitmap, paint.window(bitmap), area, paint.tint),
            None => self.flats().push(Flat::Fill(area, paint.tint)),
        }
    }

    /// All that is drawn over the scene, for clips, turns and frames.
    pub fn flats(&mut self) -> &mut Flats {
        &mut self.list.flats
    }

    fn try_mesh(
        &mut self,
        points: &[Point],
        corners: &[[u8; 3]],
        paint: Paint,
    ) -> Result<(), Blot> {
        let is_point = |&corner: &u8| usize::from(corner) < points.len();
        if points.len() > MAX_VERTICES
            || corners.len() > MAX_TRIANGLES
            || !corners.as_flattened().iter().all(is_point)
        {
            return Err(Blot::BadMesh);
        }
        let bitmap = self.bitmap(paint);
        if bitmap.is_some_and(|bitmap| !bitmap.is_whole()) {
            return Err(Blot::LargeImage);
        }
        // The filter has texel centres on whole numbers.
        let steps =
            |[s, t]: [u16; 2]| (Vec2::new(s.into(), t.into()) - 0.5) * f32::from(STEPS_PER_TEXEL);
        let window = bitmap.map(|bitmap| paint.window(bitmap).map(steps));

        let shapes = &mut self.list.shapes;
        let (first_vertex, first_triangle) = (shapes.vertices.len(), shapes.triangles.len());
        let (mut low, mut high, mut is_solid) = (Vec3::MAX, Vec3::MIN, paint.is_solid);
        for point in points {
            (low, high) = (low.min(point.position), high.max(point.position));
            is_solid &= point.tint[3] == u8::MAX;
            let texture = window.map_or([0; 2], |[from, to]| {
                let place = point.place.clamp(Vec2::ZERO, Vec2::ONE);
                (from + (to - from) * place).as_i16vec2().into()
            });
            let vertex = MeshVertex {
                position: point.position,
                texture,
                colour: product(point.tint, paint.tint),
            };
            shapes.vertices.push(vertex).map_err(|_| Blot::Full)?;
        }
        (shapes.triangles.extend_from_slice(corners)).map_err(|_| Blot::Full)?;
        if !corners.is_empty() {
            let form = Form::Mesh {
                radius: low.distance(high) / 2.0,
                vertices: first_vertex..shapes.vertices.len(),
                triangles: first_triangle..shapes.triangles.len(),
            };
            self.add(Shape {
                centre: low.midpoint(high),
                texture: bitmap.map(|bitmap| (bitmap.bundle, 0)),
                is_solid,
                form,
            });
        }
        Ok(())
    }

    fn bitmap(&mut self, paint: Paint) -> Option<&'static Bitmap> {
        let image = paint.image?;
        let bitmap = self.moment.game.image(image).ok();
        if bitmap.is_none() {
            self.list.shapes.blot = Some(Blot::NoImage(image.0));
        }
        bitmap
    }

    #[inline(always)]
    fn add(&mut self, shape: Shape) {
        if self.list.shapes.items.push(shape).is_err() {
            self.list.shapes.blot = Some(Blot::Full);
        }
    }
}
