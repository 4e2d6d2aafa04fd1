//! Large images of which faces use only parts.

use diorama_importers::Map;
use serde_json::json;

use crate::console::{assert_close, colour_of_square, draw};
use crate::files::{Gltf, noise, png};

/// A row of squares, one for each of these cells of an atlas of eight by eight.
fn row_of_cells(image: &[u8], cells: &[(u32, u32)]) -> Map {
    let mut file = Gltf::new();
    let material = file.textured(image, json!({}), json!({}));
    for (place, &(x, y)) in cells.iter().enumerate() {
        let picture = file.picture(material, [x, y, x + 1, y + 1].map(|edge| edge as f32 / 8.0));
        file.object(json!({"translation": [place, 0, 0]}), picture);
    }
    file.import().unwrap()
}

#[test]
fn plain_cells_and_ramps_become_vertex_colours() {
    let ramps = |x: u32, y: u32| {
        let [red, green, ..] = noise(x / 32, y / 32);
        [red, green, 100 + (y % 32) as u8 * 4, 255]
    };
    let cells = [(0, 0), (1, 0), (7, 7)];
    let map = row_of_cells(&png(256, 256, ramps), &cells);
    assert_eq!(
        map.report.reductions,
        ["image \"art\" (256x256) became vertex colours on 6 triangles where it is plain"]
    );
    let drawn = draw(&map.scenery);
    assert!(drawn.iter().all(|triangle| !triangle.rdp.textured));
    for (place, (x, y)) in cells.into_iter().enumerate() {
        for (u, v) in [(0.01, 0.02), (0.99, 0.5), (0.5, 0.99)] {
            let wanted = ramps(x * 32, y * 32 + (v * 32.0) as u32);
            assert_close(&colour_of_square(&drawn, place as f32 + u, v), &wanted, 3);
        }
    }
}

#[test]
fn detailed_cells_keep_every_pixel_in_textures_of_their_own() {
    let cells = [(0, 0), (1, 0), (2, 0), (5, 3), (7, 7)];
    let map = row_of_cells(&png(256, 256, noise), &cells);
    assert_eq!(map.report.reductions, [""; 0]);
    let drawn = draw(&map.scenery);
    for (place, (x, y)) in cells.into_iter().enumerate() {
        for (right, down) in [(0, 0), (31, 0), (13, 20), (31, 31)] {
            let (u, v) = ((right as f32 + 0.5) / 32.0, (down as f32 + 0.5) / 32.0);
            let wanted = noise(x * 32 + right, y * 32 + down);
            assert_close(&colour_of_square(&drawn, place as f32 + u, v), &wanted, 5);
        }
    }
}
