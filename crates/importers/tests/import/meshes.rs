//! Geometry: how it is read, and how it is cut into clusters.

use std::collections::{BTreeMap, BTreeSet};

use diorama_formats::mesh::LANES;
use diorama_formats::scenery::Scenery;
use glam::Vec3;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::console::{Drawn, draw};
use crate::files::{FAN, Gltf, SQUARE, noise, png};
use crate::seeded;

fn drawn(file: &Gltf) -> Vec<Drawn> {
    draw(&file.import().unwrap().scenery)
}

/// A triangle's corners in whole units, starting from the lowest but in the same turn.
fn key(corners: [Vec3; 3]) -> [[i32; 3]; 3] {
    let corners = corners.map(|corner| corner.round().as_ivec3().to_array());
    let turns = [0, 1, 2].map(|first| [0, 1, 2].map(|step| corners[(first + step) % 3]));
    turns.into_iter().min().unwrap()
}

/// An indexed mesh of `side` by `side` vertices, a fifth of a metre apart.
fn grid(file: &mut Gltf, side: u16) -> Value {
    let place = |n: u16| [f32::from(n % side) / 5.0, f32::from(n / side) / 5.0, 0.0];
    let places: Vec<_> = (0..side * side).map(place).collect();
    let cells = (0..side * (side - 1)).filter(|n| n % side < side - 1);
    let indices: Vec<_> = cells
        .flat_map(|n| [n, n + 1, n + side, n + 1, n + side + 1, n + side])
        .collect();
    json!({"attributes": {"POSITION": file.floats(&places)}, "indices": file.indices(&indices)})
}

#[test]
fn lists_strips_and_fans_cover_the_same_square() {
    for (mode, order) in [
        (4, &[0, 1, 2, 0, 2, 3][..]),
        (5, &[0, 1, 3, 2]),
        (FAN, &[0, 1, 2, 3]),
    ] {
        let mut file = Gltf::new();
        let attributes = json!({"POSITION": file.floats(&SQUARE)});
        let indices = file.indices(order);
        file.object(
            json!({}),
            json!({"attributes": attributes, "indices": indices, "mode": mode}),
        );
        let triangles = drawn(&file);
        assert_eq!(triangles.len(), 2);
        for triangle in triangles {
            assert_eq!(
                (triangle.front(), triangle.corners[0].normal),
                (Vec3::Z, Vec3::Z)
            );
        }
    }
}

#[test]
fn a_mirrored_parent_keeps_faces_and_normals_outward() {
    let mut file = Gltf::new();
    let mut square = file.fan(&SQUARE);
    square["attributes"]["NORMAL"] = file.floats(&[[0.6, 0.0, 0.8]; 4]).into();
    let mesh = file.add("meshes", json!({"primitives": [square]}));
    let child = file.add("nodes", json!({"mesh": mesh, "translation": [1, 0, 0]}));
    file.root(
        json!({"children": [child], "matrix": [-3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 2, 1]}),
    );
    for triangle in drawn(&file) {
        assert_eq!(triangle.front(), Vec3::Z);
        for corner in triangle.corners {
            assert!([-75.0, -150.0].contains(&corner.position.x.round()));
            assert_eq!(corner.position.z, 50.0);
            assert!(
                corner
                    .normal
                    .abs_diff_eq(Vec3::new(-0.2, 0.0, 0.8).normalize(), 0.01)
            );
        }
    }
}

#[test]
fn sparse_interleaved_and_normalised_data_are_read() {
    let mut file = Gltf::new();
    let (indices, values) = (file.view(&[1_u8, 2]), file.view(&[SQUARE[1], SQUARE[2]]));
    let positions = file.add(
        "accessors",
        json!({
            "componentType": 5126, "type": "VEC3", "count": 3,
            "sparse": {
                "count": 2,
                "indices": {"bufferView": indices, "componentType": 5121},
                "values": {"bufferView": values},
            },
        }),
    );
    let view = file.view(&[[9_u16, 9, 65535, 14146, 0, 9]; 3]);
    file.json["bufferViews"][view]["byteStride"] = 12.into();
    let colours = file.add(
        "accessors",
        json!({
            "bufferView": view, "byteOffset": 4, "normalized": true,
            "componentType": 5123, "type": "VEC3", "count": 3,
        }),
    );
    let material = file.add(
        "materials",
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 0.5]}}),
    );
    let attributes = json!({"POSITION": positions, "COLOR_0": colours});
    file.object(
        json!({}),
        json!({"attributes": attributes, "material": material}),
    );

    let triangle = &drawn(&file)[0];
    assert_eq!(
        key(triangle.positions()),
        [[0, 0, 0], [25, 0, 0], [25, 25, 0]]
    );
    assert_eq!(
        triangle.corners.map(|corner| corner.colour),
        [[188, 128, 0, 255]; 3]
    );
}

#[test]
fn a_grid_is_cut_with_few_repeated_vertices() {
    let mut file = Gltf::new();
    let mesh = grid(&mut file, 57);
    file.object(json!({}), mesh);
    let map = file.import().unwrap();
    let triangles = draw(&map.scenery).len();
    assert_eq!(triangles, 56 * 56 * 2);
    let clusters = Scenery::read(&map.scenery).unwrap().clusters.iter();
    let lanes: usize = clusters
        .map(|c| usize::from(c.vertex_blocks.get()) * LANES)
        .sum();
    // Patches of eight by eight vertices, the best there are, have 0.65 for each triangle.
    assert!(lanes * 100 <= triangles * 72, "{lanes} for {triangles}");
}

#[test]
fn a_block_of_triangles_faces_one_way() {
    let mut file = Gltf::new();
    let sides = (0..32).flat_map(|n| if n % 2 == 0 { [0, 1, 2] } else { [0, 2, 1] });
    let mut mesh = file.fan(&SQUARE);
    mesh["indices"] = file.indices(&sides.collect::<Vec<_>>()).into();
    mesh["mode"] = 4.into();
    file.object(json!({}), mesh);
    for block in drawn(&file).chunks(LANES) {
        assert!(
            block
                .iter()
                .all(|triangle| triangle.front() == block[0].front())
        );
    }
}

#[test]
fn far_things_are_in_different_clusters() {
    let mut file = Gltf::new();
    for x in [0, 40] {
        let square = file.fan(&SQUARE);
        file.object(json!({"name": "tufts", "translation": [x, 0, 0]}), square);
    }
    let clusters: Vec<_> = drawn(&file)
        .iter()
        .map(|triangle| triangle.cluster)
        .collect();
    assert_eq!(clusters, [0, 0, 1, 1]);
}

#[test]
fn subdivision_leaves_no_vertex_in_the_middle_of_an_edge() {
    let mut file = Gltf::new();
    let material = file.textured(&png(32, 32, noise), json!({}), json!({}));
    let front = file.picture(material, [0.0, 0.0, 200.0, 90.0]);
    file.object(json!({"name": "front", "scale": [64, 64, 1]}), front);
    let [a, b, c, d] = SQUARE;
    let back = file.fan(&[b, a, d, c]);
    file.object(json!({"name": "back", "scale": [64, 64, 1]}), back);

    let triangles = drawn(&file);
    assert!(triangles.len() > 50);
    // The two squares close a surface, in which each edge is crossed once each way.
    let mut crossings = BTreeMap::<_, i32>::new();
    for [a, b, c] in triangles.iter().map(|triangle| key(triangle.positions())) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *crossings.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    assert_eq!(crossings.into_values().collect::<BTreeSet<_>>(), [0].into());
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn each_triangle_is_drawn_once_and_translucent_ones_in_order(
        places in prop::collection::btree_set(prop::array::uniform3(-40_i8..40), 150),
        picks in prop::collection::vec(prop::array::uniform3(0_u16..150), 1..900),
        translucent: bool,
    ) {
        let places: Vec<_> = places.into_iter().map(|place| place.map(f32::from)).collect();
        let mut file = Gltf::new();
        let mode = if translucent { "BLEND" } else { "OPAQUE" };
        let mesh = json!({
            "attributes": {"POSITION": file.floats(&places)},
            "indices": file.indices(picks.as_flattened()),
            "material": file.add("materials", json!({"alphaMode": mode})),
        });
        file.object(json!({}), mesh);

        let place = |index: u16| Vec3::from(places[usize::from(index)]) * 25.0;
        let whole = picks.iter().filter(|[a, b, c]| a != b && b != c && c != a);
        let mut wanted: Vec<_> = whole.map(|pick| key(pick.map(place))).collect();
        let mut found: Vec<_> = drawn(&file).iter().map(|drawn| key(drawn.positions())).collect();
        if !translucent {
            wanted.sort();
            found.sort();
        }
        prop_assert_eq!(found, wanted);
    }
}
