//! Groups, layers, animations and textures that pan.

use diorama_formats::layout::Layout;
use diorama_formats::models::NONE;
use diorama_formats::rdp::mode;
use diorama_importers::Name;
use serde_json::{Value, json};

use crate::console::draw;
use crate::files::{Gltf, SQUARE, noise, png};

fn constants(names: &[Name]) -> Vec<&str> {
    names.iter().map(|name| name.constant.as_str()).collect()
}

/// A file whose `node` is a square, with an animation that slides it along x.
fn sliding(node: Value, times: &[f32], xs: &[f32]) -> Gltf {
    let mut file = Gltf::new();
    let square = file.fan(&SQUARE);
    let node = file.object(node, square);
    let input = file.floats(&Vec::from_iter(times.iter().map(|&time| [time])));
    file.json["accessors"][input]["type"] = "SCALAR".into();
    let output = file.floats(&Vec::from_iter(xs.iter().map(|&x| [x, 0.0, 0.0])));
    let animation = json!({
        "name": "Slide",
        "channels": [{"sampler": 0, "target": {"node": node, "path": "translation"}}],
        "samplers": [{"input": input, "output": output}],
    });
    file.add("animations", animation);
    file
}

#[test]
fn a_group_comes_just_before_all_that_is_in_it() {
    let mut file = Gltf::new();
    let square = file.fan(&SQUARE);
    let mesh = file.add("meshes", json!({"primitives": [square]}));
    let [bell, wall] =
        ["bell", "wall"].map(|name| file.add("nodes", json!({"name": name, "mesh": mesh})));
    let unnamed = file.add("nodes", json!({"children": [bell]}));
    let tower = file.add("nodes", json!({"name": "tower", "children": [unnamed]}));
    let door = file.add("nodes", json!({"name": "point.door"}));
    file.root(json!({"name": "church", "children": [wall, tower]}));
    file.root(json!({"name": "doors", "children": [door]}));
    file.root(json!({"name": "elm", "mesh": mesh}));
    let map = file.import().unwrap();

    assert_eq!(
        constants(&map.models),
        ["CHURCH", "TOWER", "BELL", "WALL", "ELM"]
    );
    let nodes = Layout::read(&map.layout).unwrap().models().unwrap().nodes;
    let links = Vec::from_iter(nodes.iter().map(|it| (it.parent.get(), it.end.get())));
    assert_eq!(links, [(NONE, 4), (0, 3), (1, 3), (0, 4), (NONE, 5)]);
    let drawn = Vec::from_iter(draw(&map.scenery).iter().map(|it| it.model));
    assert_eq!(drawn, [2, 2, 3, 3, 4, 4]);
}

#[test]
fn a_clip_starts_at_its_first_key_and_keeps_those_that_matter() {
    let times = [0.5, 1.0, 1.5, 2.0, 2.5, 3.0];
    let map = sliding(json!({}), &times, &[0.0, 0.0, 0.0, 4.0, 4.0, 4.0])
        .import()
        .unwrap();
    assert_eq!(
        [&map.models, &map.clips].map(|it| constants(it)),
        [["NODE_0"], ["SLIDE"]]
    );
    let tables = Layout::read(&map.layout).unwrap().models().unwrap();
    assert_eq!(tables.clips[0].ticks, 150.0);
    let keys = tables.tracks[0].channels[0].keys.of(tables.keys).unwrap();
    let keys = Vec::from_iter(keys.iter().map(|key| (key.time.get(), key.get().x)));
    assert_eq!(keys, [(0.0, 0.0), (60.0, 0.0), (90.0, 4.0)]);
}

#[test]
fn an_animation_that_cannot_play_is_refused_or_noted() {
    let door = json!({"name": "door"});
    for (file, cause) in [
        (
            sliding(door.clone(), &[1.0, 0.0], &[0.0, 1.0]),
            "out of order",
        ),
        (sliding(door.clone(), &[0.0, 1.0], &[0.0]), "lacks a value"),
        (
            sliding(door, &[0.0, 1e9], &[0.0, 1.0]),
            "beyond 3600 seconds",
        ),
        (
            sliding(json!({"scale": [1, 1, 0]}), &[0.0], &[0.0]),
            "scaled to nothing",
        ),
    ] {
        let refusal = file.refusal();
        assert!(
            refusal.contains(cause) && refusal.contains("\"Slide\""),
            "{refusal}"
        );
    }
    let map = sliding(json!({"name": "collider.lift"}), &[0.0], &[0.0])
        .import()
        .unwrap();
    assert!(map.clips.is_empty() && map.report.reductions[0].contains("colliders"));
}

#[test]
fn the_property_pan_keeps_a_large_image_whole_and_repeating() {
    let river = |extras: Value, sampler: Value| {
        let mut file = Gltf::new();
        let material = json!({"name": "river", "extras": extras});
        let material = file.textured(&png(128, 128, noise), sampler, material);
        let picture = file.picture(material, [0.0, 0.0, 0.25, 0.25]);
        file.object(json!({}), picture);
        file
    };
    assert!(
        river(json!({}), json!({}))
            .import()
            .unwrap()
            .materials
            .is_empty()
    );

    let map = river(json!({"pan": [0.5, -1]}), json!({}))
        .import()
        .unwrap();
    assert_eq!(constants(&map.materials), ["RIVER"]);
    assert_eq!(draw(&map.scenery)[0].material.wraps, 3);
    let drifts = Layout::read(&map.layout).unwrap().models().unwrap().drifts;
    assert_eq!(drifts[0].speed, [0.5, -1.0]);

    let clamped = json!({"wrapS": 33071, "wrapT": 33071});
    let refusal = river(json!({"pan": [1, 0]}), clamped).refusal();
    assert!(refusal.contains("no texture that repeats"), "{refusal}");
    let refusal = river(json!({"pan": "fast"}), json!({})).refusal();
    assert!(refusal.contains("array of two numbers"), "{refusal}");
}

#[test]
fn the_back_and_front_layers_are_painted_from_far_to_near_without_depth() {
    let mut file = Gltf::new();
    let floor = [[-9., 0., 9.], [9., 0., 9.], [9., 0., -9.], [-9., 0., -9.]];
    let floor = file.fan(&floor);
    file.object(json!({"name": "floor", "extras": {"layer": "back"}}), floor);
    let cards = [
        ("a_bush", "front", [0.0, 0.0, 3.0]),
        ("b_crate", "middle", [0.0, 0.0, 0.0]),
        ("c_poster", "back", [0.5, 0.5, -7.99]),
        // The floor and this each hide some of the other.
        ("d_sunken_wall", "back", [0.0, -0.02, -8.0]),
    ];
    for (name, layer, place) in cards {
        let square = file.fan(&SQUARE);
        let node = json!({"name": name, "translation": place, "extras": {"layer": layer}});
        file.object(node, square);
    }
    let map = file.import().unwrap();
    let names = constants(&map.models);
    let mut drawn = Vec::from_iter(draw(&map.scenery).iter().map(|it| {
        let depth = it.rdp.modes & (mode::TEST_DEPTH | mode::WRITE_DEPTH);
        (names[usize::from(it.model)], depth != 0)
    }));
    drawn.dedup();
    let wanted = ["FLOOR", "D_SUNKEN_WALL", "C_POSTER", "B_CRATE", "A_BUSH"];
    assert_eq!(drawn, wanted.map(|it| (it, it == "B_CRATE")));

    let square = file.fan(&SQUARE);
    file.object(json!({"extras": {"layer": "sky"}}), square);
    assert!(file.refusal().contains("`back`, `middle`, `front`"));
}
