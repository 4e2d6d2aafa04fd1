//! A small glTF map: solid ground, an entry, and some upright cards.

use fastrand::Rng;
use serde_json::json;
use zerocopy::IntoBytes;
use zerocopy::little_endian::{F32, U32};

/// They are called `card0` and so on.
pub const CARDS: usize = 8;

/// The bytes of a `.glb` file.
pub fn glb(rng: &mut Rng) -> Vec<u8> {
    // A square of two triangles that faces up, and then one that faces the camera.
    let square = [(-1, 1), (1, 1), (1, -1), (-1, 1), (1, -1), (-1, -1)];
    let flat = square.map(|(x, z)| [x, 0, z]);
    let upright = square.map(|(x, z)| [x, 1 - z, 0]);
    let corners = [flat, upright].map(|shape| shape.map(|at| at.map(|n| F32::new(n as f32))));
    let binary = corners.as_bytes();

    let mut nodes = vec![
        json!({ "name": "ground", "mesh": 0, "scale": [12, 1, 12], "extras": { "solid": true } }),
        json!({ "name": "entry.start" }),
    ];
    nodes.extend((0..CARDS).map(|card| {
        let at = [rng.f32() * 12.0 - 6.0, 0.0, -2.0 - rng.f32() * 8.0];
        json!({ "name": format!("card{card}"), "mesh": 1, "translation": at })
    }));
    let shapes = [0, 1];
    let accessors = [([-1, 0, -1], [1, 0, 1]), ([-1, 0, 0], [1, 2, 0])];
    let document = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes,
        "meshes": shapes.map(|shape| json!({
            "primitives": [{ "attributes": { "POSITION": shape }, "material": shape }],
        })),
        "materials": shapes.map(|_| json!({
            "pbrMetallicRoughness": { "baseColorFactor": [rng.f32(), rng.f32(), rng.f32(), 1.0] },
        })),
        "accessors": shapes.map(|shape| json!({
            "bufferView": 0, "byteOffset": shape * binary.len() / 2, "count": square.len(),
            "componentType": 5126, "type": "VEC3", "min": accessors[shape].0, "max": accessors[shape].1,
        })),
        "bufferViews": [{ "buffer": 0, "byteLength": binary.len(), "byteStride": 12 }],
        "buffers": [{ "byteLength": binary.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    let word = |number: usize| U32::new(number as u32).to_bytes();
    let chunk = |kind: &[u8], bytes: &[u8]| [&word(bytes.len()), kind, bytes].concat();
    let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", binary)].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
}
