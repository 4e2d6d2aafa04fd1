//! Textures that maps take by name from `textures`.

use diorama_importers::{Error, Map, import_map};
use diorama_packer::{Contents, pack};
use serde_json::json;

use crate::files::{Folder, Gltf, noise, png};

const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

fn art(seed: u32) -> Vec<u8> {
    png(64, 32, |x, y| noise(x, y + 100 * seed))
}

/// A map of squares, each with the art of a seed and the names of its image and its material.
fn squares(materials: &[(u32, &str, &str)]) -> Gltf {
    let mut file = Gltf::new();
    for (index, &(seed, image, name)) in materials.iter().enumerate() {
        let material = file.textured(&art(seed), json!({}), json!({"name": name}));
        file.json["images"][index]["name"] = image.into();
        let picture = file.picture(material, WHOLE);
        file.object(json!({"name": name}), picture);
    }
    file
}

fn import(assets: &Folder, file: &Gltf) -> Result<Map, Error> {
    import_map(&assets.write("maps/map.glb", file.glb()))
}

fn textures(map: &Map) -> Vec<&[u8]> {
    let edges = map.cuts.windows(2);
    edges.map(|edge| &map.scenery[edge[0]..edge[1]]).collect()
}

/// What the art of `seed` becomes.
fn texels(seed: u32) -> Vec<u8> {
    textures(&squares(&[(seed, "a", "a")]).import().unwrap()).concat()
}

#[test]
fn the_images_name_counts_and_then_the_materials() {
    let assets = Folder::new();
    assets.write("textures/old bark.PNG", art(1));
    assets.write("textures/moss.png", art(2));
    assets.write("textures/._moss.png", "a file manager's");
    for (image, material, seed) in [
        ("Old_Bark", "moss", 1),
        ("../art/old bark.jpg", "tree", 1),
        ("untitled", "Moss", 2),
        ("untitled", "tree", 0),
    ] {
        let map = import(&assets, &squares(&[(0, image, material)])).unwrap();
        assert!(textures(&map) == [texels(seed)], "{image}, {material}");
    }
}

#[test]
fn a_material_needs_no_image_of_its_own() {
    let assets = Folder::new();
    let pooled = assets.write("textures/moss.png", art(2));
    let mut file = Gltf::new();
    let green = json!({"baseColorFactor": [0.1, 0.8, 0.1, 1.0]});
    let material = file.add(
        "materials",
        json!({"name": "moss", "pbrMetallicRoughness": green}),
    );
    let picture = file.picture(material, WHOLE);
    file.object(json!({"name": "moss"}), picture);
    let map = import(&assets, &file).unwrap();
    assert!(map.scenery == squares(&[(2, "a", "moss")]).import().unwrap().scenery);
    assert!(map.report.files.contains(&pooled));

    let mut missing = squares(&[(0, "", "tree")]);
    missing.json["images"][0] = json!({"uri": "gone/moss.png"});
    assert!(textures(&import(&assets, &missing).unwrap()) == [texels(2)]);
}

#[test]
fn a_bad_pool_is_named() {
    let assets = Folder::new();
    let refusal = || {
        import(&assets, &squares(&[(0, "moss", "tree")]))
            .unwrap_err()
            .to_string()
    };
    assets.write("textures/moss.png", "not a picture");
    assert!(refusal().contains("moss.png"), "{}", refusal());
    assets.write("textures/moss!.png", art(1));
    assert!(refusal().contains("would both be MOSS"), "{}", refusal());
}

#[test]
fn equal_textures_are_in_the_rom_once() {
    let assets = Folder::new();
    assets.write("textures/moss.png", art(2));
    let maps = [
        squares(&[(0, "moss", "a")]),
        squares(&[(3, "stone", "a"), (4, "b", "moss")]),
        squares(&[(5, "sand", "a"), (3, "rock", "b"), (2, "copy", "c")]),
    ]
    .map(|file| import(&assets, &file).unwrap());
    let contents = Contents {
        maps: Vec::from_iter(maps.iter().map(|map| diorama_packer::Map {
            layout: &map.layout,
            scenery: &map.scenery,
            cuts: &map.cuts,
        })),
        ..Contents::default()
    };
    let payload = pack(&contents, &[]).payload;
    // Noise does not compress, so it is there as it is.
    for (seed, users) in [(2, 3), (3, 2), (5, 1)] {
        let texture = texels(seed);
        let uses = |map: &&Map| textures(map).contains(&texture.as_slice());
        assert_eq!(maps.iter().filter(uses).count(), users);
        let places = payload.windows(texture.len());
        assert_eq!(places.filter(|place| *place == texture).count(), 1);
    }
}
