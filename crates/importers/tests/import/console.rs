//! Reads assets as the RSP and the RDP would, with none of the importer's code.

use std::array::from_fn;
use std::rc::Rc;

use diorama_formats::mesh::{self, LANES, TriangleBlock, VertexBlock};
use diorama_formats::rdp::{self, mode, op};
use diorama_formats::scenery::{Cluster, Material, Scenery};
use diorama_rdp_validator::Validator;
use glam::{IVec2, Vec2, Vec3};
use zerocopy::FromBytes;
use zerocopy::big_endian::U64;

/// Texture memory and the registers that describe it.
pub struct Rdp {
    pub modes: u64,
    pub textured: bool,
    tmem: Vec<u8>,
    tiles: [u64; 8],
    last: IVec2,
}

fn field(word: u64, shift: u32, bits: u32) -> usize {
    (word >> shift & ((1 << bits) - 1)) as usize
}

fn from_16_bits(bytes: &[u8]) -> [u8; 4] {
    let colour = u16::from_be_bytes([bytes[0], bytes[1]]);
    let [red, green, blue] = [11, 6, 1].map(|shift| ((colour >> shift & 31) * 255 / 31) as u8);
    [red, green, blue, (colour & 1) as u8 * 255]
}

impl Rdp {
    pub fn new() -> Self {
        Self {
            modes: 0,
            textured: false,
            tmem: vec![0xAA; 4096],
            tiles: [0; 8],
            last: IVec2::ZERO,
        }
    }

    pub fn run(&mut self, asset: &[u8], commands: &[U64]) {
        let mut image: &[u8] = &[];
        for word in commands.iter().map(|word| word.get()) {
            let tile = field(word, 24, 3);
            let address = field(self.tiles[tile], 32, 9) * 8;
            match rdp::opcode(word) {
                op::SET_OTHER_MODES => self.modes = word,
                op::SET_TILE => self.tiles[tile] = word,
                op::SET_TEXTURE_IMAGE => {
                    assert_eq!(word % 16, 0, "a texture is misaligned");
                    image = &asset[field(word, 0, 24)..];
                }
                op::SET_TILE_SIZE => {
                    self.last = [14, 2].map(|shift| field(word, shift, 10) as i32).into();
                    self.textured = true;
                }
                op::LOAD_BLOCK => {
                    let length = (field(word, 12, 12) + 1) * 2;
                    self.tmem[address..][..length].copy_from_slice(&image[..length]);
                }
                op::LOAD_PALETTE => {
                    for entry in 0..=field(word, 14, 10) {
                        let copies = image[entry * 2..][..2].repeat(4);
                        self.tmem[address + entry * 8..][..8].copy_from_slice(&copies);
                    }
                }
                _ => {}
            }
        }
    }

    /// The texel that has most weight at these coordinates, in steps.
    pub fn sample(&self, steps: Vec2) -> [u8; 4] {
        let centre = if self.modes & mode::BILINEAR == 0 {
            0.0
        } else {
            0.5
        };
        self.texel((steps / 32.0 + centre).floor().as_ivec2())
    }

    pub fn texel(&self, place: IVec2) -> [u8; 4] {
        let tile = self.tiles[0];
        let [s, t] = from_fn(|axis| {
            let (bits, place) = (tile >> (10 * axis), place[axis]);
            let size = 1 << field(bits, 4, 4);
            let mirrored = field(bits, 8, 1) == 1 && place & size != 0;
            match field(bits, 9, 1) == 1 || size == 1 {
                true => place.clamp(0, self.last[axis]) as usize,
                false => (if mirrored { !place } else { place } & (size - 1)) as usize,
            }
        });
        let format = field(tile, 51, 5);
        let bits = (4 << (format & 3)).min(16);
        let at = (t * field(tile, 41, 9) * 8 + s * bits / 8) ^ (t % 2 * 4);
        let tmem = &self.tmem;
        let nibble = tmem[at] >> (4 - s % 2 * 4) & 15;
        let entry = |entry: u8| from_16_bits(&tmem[2048 + usize::from(entry) * 8..]);
        match (format, self.modes & mode::PALETTE != 0) {
            (0x02, false) => from_16_bits(&tmem[at..]),
            (0x03, false) => [tmem[at], tmem[at + 1], tmem[at + 2048], tmem[at + 2049]],
            (0x08, true) => entry(nibble),
            (0x09, true) => entry(tmem[at]),
            (0x10, false) => [nibble * 17; 4],
            (0x11, false) => [tmem[at]; 4],
            other => panic!("format and palette mode {other:?} disagree"),
        }
    }
}

/// Checks that `states` may follow one another in any frame, with a triangle drawn after each.
pub fn validate<'a>(states: impl Iterator<Item = &'a [U64]> + Clone) {
    let mut triangle = [0; 22];
    triangle[0] = rdp::command(op::TRIANGLE + 7, 0);
    let mut validator = Validator::new();
    validator.feed(&[
        rdp::image(op::SET_COLOUR_IMAGE, rdp::Format::Rgba16, 320, 0x20_0000),
        rdp::command(op::SET_DEPTH_IMAGE, 0x30_0000),
        rdp::scissor([0, 0], [320, 240]),
        rdp::colour(op::SET_FOG_COLOUR, [0; 4]),
        rdp::colour(op::SET_BLEND_COLOUR, [128; 4]),
    ]);
    for commands in states.clone().chain(states) {
        validator.feed(&commands.iter().map(|word| word.get()).collect::<Vec<_>>());
        validator.feed(&triangle);
    }
    validator.feed(&[rdp::SYNC_FULL]);
    validator.end_list();
    assert!(
        validator.findings().is_empty(),
        "{:?}",
        validator.findings()
    );
}

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub position: Vec3,
    pub texture: Vec2,
    pub colour: [u8; 4],
    pub normal: Vec3,
}

/// A triangle as it is drawn.
pub struct Drawn {
    pub model: u16,
    pub cluster: usize,
    pub material: Material,
    pub rdp: Rc<Rdp>,
    pub corners: [Corner; 3],
}

impl Drawn {
    pub fn positions(&self) -> [Vec3; 3] {
        self.corners.map(|corner| corner.position)
    }

    /// The unit vector out of its front.
    pub fn front(&self) -> Vec3 {
        let [a, b, c] = self.positions();
        (b - a).cross(c - a).normalize()
    }

    /// Its colour before lighting where the line along Z through `point` meets it, if it does.
    fn colour_at(&self, point: Vec2) -> Option<[u8; 4]> {
        let [a, b, c] = self.positions().map(|position| position.truncate() - point);
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = areas / areas.element_sum();
        let mix = |value: &dyn Fn(Corner) -> f32| weights.dot(self.corners.map(value).into());
        (weights.min_element() >= 0.0).then(|| {
            let steps = Vec2::new(mix(&|c| c.texture.x), mix(&|c| c.texture.y));
            let texel = if self.rdp.textured {
                self.rdp.sample(steps)
            } else {
                [255; 4]
            };
            from_fn(|i| (mix(&|c| c.colour[i].into()) * f32::from(texel[i]) / 255.0).round() as u8)
        })
    }
}

/// The colour of a square metre at the origin, from 0 to 1 right of and below its top left corner.
pub fn colour_of_square(triangles: &[Drawn], x: f32, y: f32) -> [u8; 4] {
    let point = Vec2::new(x, 1.0 - y) * diorama_formats::UNITS_PER_METRE;
    let mut colours = triangles
        .iter()
        .filter_map(|triangle| triangle.colour_at(point));
    colours.next().expect("a triangle covers the point")
}

#[track_caller]
pub fn assert_close(drawn: &[u8], wanted: &[u8], tolerance: u8) {
    let close = drawn
        .iter()
        .zip(wanted)
        .all(|(a, b)| a.abs_diff(*b) <= tolerance);
    assert!(close, "{drawn:?} is drawn for {wanted:?}");
}

/// All the triangles of a scenery asset, in drawing order. Checks each limit of its format.
pub fn draw(asset: &[u8]) -> Vec<Drawn> {
    let scenery = Scenery::read(asset).unwrap();
    assert!(
        scenery
            .materials
            .is_sorted_by_key(|material| material.translucent)
    );
    // As the microcode passes them on, if the asset is at address zero.
    let sent = |material: &Material| {
        let commands = material.commands.of(scenery.commands).unwrap();
        let start = (commands.as_ptr().addr() - asset.as_ptr().addr()) as u32;
        Vec::from_iter(commands.iter().map(|word| match word.get() {
            it if rdp::opcode(it) == op::SET_TEXTURE_IMAGE => {
                U64::new(it >> 32 << 32 | u64::from(start.wrapping_add(it as u32)))
            }
            _ => *word,
        }))
    };
    let states = Vec::from_iter(scenery.materials.iter().map(sent));
    validate(states.iter().map(Vec::as_slice));
    let mut drawn = Vec::new();
    for part in scenery.parts {
        let material = scenery.materials[usize::from(part.material.get())];
        let mut rdp = Rdp::new();
        rdp.run(asset, &sent(&material));
        let rdp = Rc::new(rdp);
        for (number, cluster) in part
            .clusters
            .of(scenery.clusters)
            .unwrap()
            .iter()
            .enumerate()
        {
            drawn.extend(triangles(asset, &scenery, cluster).map(|corners| Drawn {
                model: part.model.get(),
                cluster: usize::from(part.clusters.first.get()) + number,
                material,
                rdp: rdp.clone(),
                corners,
            }));
        }
    }
    drawn
}

fn triangles(
    asset: &[u8],
    scenery: &Scenery<'_>,
    cluster: &Cluster,
) -> impl Iterator<Item = [Corner; 3]> {
    assert_eq!(cluster.offset.get() % 8, 0);
    let bytes = &asset[cluster.offset.get() as usize..];
    let count = usize::from(cluster.triangle_blocks.get());
    assert!(count * LANES <= mesh::MAX_TRIANGLES);
    let (triangles, bytes) = <[TriangleBlock]>::ref_from_prefix_with_elems(bytes, count).unwrap();
    let count = usize::from(cluster.vertex_blocks.get());
    assert!(count * LANES <= mesh::MAX_VERTICES);
    let (vertices, _) = <[VertexBlock]>::ref_from_prefix_with_elems(bytes, count).unwrap();

    let origin = Vec3::from(scenery.header.origin.map(|value| value.get()));
    let step = scenery.header.side.get() / 65536.0;
    let corner = move |index: u8| {
        let index = usize::from(index / TriangleBlock::INDEX_SCALE);
        let (block, lane) = (&vertices[index / LANES], index % LANES);
        let position = block.position.map(|row| row[lane].get());
        let texture = block.texture.map(|row| row[lane].get());
        assert!(
            (0..3).all(|i| (cluster.low[i].get()..=cluster.high[i].get()).contains(&position[i]))
        );
        assert!(
            texture
                .iter()
                .all(|steps| steps.abs() <= mesh::MAX_TEXTURE_COORDINATE)
        );
        Corner {
            position: origin + Vec3::from(position.map(f32::from)) * step,
            texture: texture.map(f32::from).into(),
            colour: block.colour.map(|row| row[lane]),
            normal: Vec3::from(block.normal.map(|row| f32::from(row[lane]))) / 127.0,
        }
    };
    let lanes =
        |block: &TriangleBlock| from_fn::<_, LANES, _>(|lane| block.corners.map(|row| row[lane]));
    let used = triangles
        .iter()
        .flat_map(lanes)
        .filter(|&indices| indices != [0; 3]);
    used.map(move |indices| indices.map(corner))
}
