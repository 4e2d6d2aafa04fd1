//! A glTF set: solid ground, hills, upright cards, and on a map the places of its people.

use fastrand::Rng;
use serde_json::json;
use zerocopy::IntoBytes;
use zerocopy::little_endian::{F32, U32};

use super::size::{FOES, FOLK};

/// They are called `card0` and so on.
pub const CARDS: usize = 8;
/// The hills' squares across, and away from the camera.
const HILLS: [usize; 2] = [24, 8];

/// The bytes of a `.glb` file.
pub fn glb(rng: &mut Rng, is_map: bool) -> Vec<u8> {
    // A square of two triangles that faces up, and then one that faces the camera.
    let square = [(0, 1), (1, 1), (1, 0), (0, 1), (1, 0), (0, 0)];
    let flat = square.map(|(x, z)| [x as f32 - 0.5, 0.0, z as f32 - 0.5]);
    let upright = flat.map(|[x, _, z]| [2.0 * x, 1.0 - 2.0 * z, 0.0]);
    let [across, away] = HILLS;
    let heights = Vec::from_iter((0..(across + 1) * (away + 1)).map(|_| rng.f32()));
    let cells = (0..across * away).map(|cell| (cell % across, cell / across));
    let hills = cells.flat_map(|(x, z)| square.map(|(right, near)| (x + right, z + near)));
    let hills = hills.map(|(x, z)| [x as f32, heights[z * (across + 1) + x], z as f32]);
    let shapes = [flat.to_vec(), upright.to_vec(), hills.collect()];
    let numbers = Vec::from_iter(shapes.iter().flatten().flatten().map(|&it| F32::new(it)));
    let binary = numbers.as_bytes();

    let mut nodes = vec![
        json!({ "name": "ground", "mesh": 0, "scale": [24, 1, 24], "extras": { "solid": is_map } }),
        json!({ "name": "hills", "mesh": 2, "translation": [-12, 0, -20] }),
    ];
    nodes.extend((0..CARDS).map(|card| {
        let at = [rng.f32() * 12.0 - 6.0, 0.0, -2.0 - rng.f32() * 8.0];
        json!({ "name": format!("card{card}"), "mesh": 1, "translation": at })
    }));
    if is_map {
        nodes.push(json!({ "name": "entry.start" }));
        // Nobody can wander up to the player, who stands still.
        for (kind, count, z) in [("folk", FOLK, -4), ("foe", FOES, -9)] {
            nodes.extend((0..count).map(|it| {
                let at = [3 * it as i32 - 4, 0, z];
                json!({ "name": format!("npc.{kind}{it}"), "translation": at })
            }));
        }
    }
    let mut offset = 0;
    let accessors = shapes.each_ref().map(|corners| {
        let bound = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| corners.iter().map(|it| it[axis]).reduce(pick))
        };
        let start = offset;
        offset += size_of_val(&**corners);
        json!({
            "bufferView": 0, "byteOffset": start, "count": corners.len(),
            "componentType": 5126, "type": "VEC3", "min": bound(f32::min), "max": bound(f32::max),
        })
    });
    let shapes = [0, 1, 2];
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
        "accessors": accessors,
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
