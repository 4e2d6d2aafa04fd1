//! Writes the files that tests import.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use diorama_importers::{Error, Map, import_map};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;
use zerocopy::{Immutable, IntoBytes};

/// A square metre that faces +Z, as a fan.
pub const SQUARE: [[f32; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]];
pub const FAN: u32 = 6;

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)));
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

/// A solid colour that has nothing to do with its neighbours'.
pub fn noise(x: u32, y: u32) -> [u8; 4] {
    let mixed = (x << 16 | y).wrapping_add(1).wrapping_mul(0x9E37_79B9);
    let [red, green, blue, _] = (mixed ^ mixed >> 15)
        .wrapping_mul(0x85EB_CA6B)
        .to_be_bytes();
    [red, green, blue, 255]
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, bytes).unwrap();
        file
    }
}

/// A glTF file in the making.
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
    pub folder: Folder,
}

impl Gltf {
    pub fn new() -> Self {
        Self {
            json: json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}),
            binary: Vec::new(),
            folder: Folder::new(),
        }
    }

    /// Adds `item` to one of the file's lists, and gives its index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let lists = self.json.as_object_mut().unwrap();
        let list = lists
            .entry(list)
            .or_insert(json!([]))
            .as_array_mut()
            .unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, data: &(impl IntoBytes + Immutable + ?Sized)) -> usize {
        let (offset, bytes) = (self.binary.len(), data.as_bytes());
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add(
            "bufferViews",
            json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}),
        )
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let (view, kind) = (self.view(items), format!("VEC{N}"));
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "type": kind, "count": items.len()}),
        )
    }

    pub fn indices(&mut self, items: &[u16]) -> usize {
        let view = self.view(items);
        self.add("accessors", json!({"bufferView": view, "componentType": 5123, "type": "SCALAR", "count": items.len()}))
    }

    pub fn fan(&mut self, corners: &[[f32; 3]]) -> Value {
        json!({"attributes": {"POSITION": self.floats(corners)}, "mode": FAN})
    }

    /// A [`SQUARE`] that shows the image from `[left, top]` to `[right, bottom]`.
    pub fn picture(&mut self, material: usize, [left, top, right, bottom]: [f32; 4]) -> Value {
        let mut primitive = self.fan(&SQUARE);
        let uvs = [[left, bottom], [right, bottom], [right, top], [left, top]];
        primitive["attributes"]["TEXCOORD_0"] = self.floats(&uvs).into();
        primitive["material"] = material.into();
        primitive
    }

    /// Adds `material`, with an embedded image as its texture.
    pub fn textured(&mut self, image: &[u8], sampler: Value, mut material: Value) -> usize {
        let view = self.view(image);
        let image = self.add("images", json!({"bufferView": view, "name": "art"}));
        let sampler = self.add("samplers", sampler);
        let texture = self.add("textures", json!({"source": image, "sampler": sampler}));
        material["pbrMetallicRoughness"]["baseColorTexture"]["index"] = texture.into();
        self.add("materials", material)
    }

    /// Adds `node` to the scene.
    pub fn root(&mut self, node: Value) -> usize {
        let index = self.add("nodes", node);
        let roots = self.json["scenes"][0]["nodes"].as_array_mut().unwrap();
        roots.push(index.into());
        index
    }

    /// Adds `node` to the scene, with `primitive` as its mesh.
    pub fn object(&mut self, mut node: Value, primitive: Value) -> usize {
        node["mesh"] = self
            .add("meshes", json!({"primitives": [primitive]}))
            .into();
        self.root(node)
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        let glb = gltf::Glb {
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: json.to_string().into_bytes().into(),
            bin: Some(self.binary.as_slice().into()),
        };
        glb.to_vec().unwrap()
    }

    pub fn import(&self) -> Result<Map, Error> {
        import_map(&self.folder.write("map.glb", self.glb()))
    }

    /// The message with which the file is refused.
    pub fn refusal(&self) -> String {
        self.import().unwrap_err().to_string()
    }
}
