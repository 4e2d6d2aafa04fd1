//! What the build and the engine say of a maker's mistakes in the world.

use diorama_engine::Tables;

use crate::support::HamletCopy;

pub const YARD: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2, 3, 4]}],
    "nodes": [
        {"name": "floor", "mesh": 0, "scale": [9, 1, 9], "extras": {"solid": true}},
        {"name": "trigger.gateway", "mesh": 0, "translation": [7, 0, 0]},
        {"name": "entry.start", "translation": [0, 0, 0]},
        {"name": "point.corner", "translation": [-7, 0, -7]},
        {"name": "territory.lawn", "translation": [-4, 0, 4]}
    ],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1]}],
    "bufferViews": [{"buffer": 0, "byteLength": 72}],
    "buffers": [{"byteLength": 72, "uri": "data:application/octet-stream;base64,AACAvwAAAAAAAIC/AACAvwAAAAAAAIA/AACAPwAAAAAAAIA/AACAvwAAAAAAAIC/AACAPwAAAAAAAIA/AACAPwAAAAAAAIC/"}]
}"#;
const SIM: [&str; 3] = ["sim", "--frames=80", "--map=yard"];

fn with_yard(main: &str, rest: &str) -> HamletCopy {
    let game = HamletCopy::new();
    game.write("assets/maps/yard.gltf", YARD);
    let code = format!("use super::*;\nevt! {{ pub script main() {{ {main} }} }}\n{rest}");
    game.write("src/maps/yard.rs", &code);
    game
}

#[test]
fn a_misspelt_name_is_refused_with_the_nearest() {
    with_yard(
        "walk_exit(collider::GATEWY, entry::START, to::woods_path::WETS);",
        "",
    )
    .fails(
        &SIM,
        &[
            "yard.rs:2",
            "`GATEWY`",
            "`WETS`",
            "similar name",
            "`GATEWAY`",
            "`WEST`",
        ],
    );
}

#[test]
fn an_entry_with_no_floor_is_refused() {
    let game = with_yard("", "");
    game.edit("assets/maps/yard.gltf", "[0, 0, 0]", "[20, 0, 0]");
    game.fails(&["build"], &["yard.gltf", "start", "help: "]);
}

#[test]
fn another_geometry_has_the_entries_of_its_map() {
    let game = with_yard("", "");
    game.write(
        "assets/maps/yard.night.gltf",
        &YARD.replace("entry.start", "entry.west"),
    );
    game.fails(
        &["build"],
        &["yard.night.gltf: it has other entries", "these: start"],
    );
}

#[test]
fn a_size_that_no_table_can_have_is_refused() {
    for (line, cause) in [
        (
            "npc = 3",
            "no table is called \"npc\"\nhelp: choose among npcs, ",
        ),
        ("npcs = 0", "`npcs` is 0\nhelp: make it from 1 to 120"),
        ("menus = 70000", "`menus` is 70000"),
    ] {
        let game = HamletCopy::new();
        game.edit(
            "game.toml",
            "[player]",
            &format!("[tables]\n{line}\n[player]"),
        );
        game.fails(&["build"], &["game.toml: `tables`", cause]);
    }
}

#[test]
fn each_table_can_be_resized_and_names_itself_when_full() {
    let mut tables = Tables::USUAL;
    let (mut settings, mut main, mut reports) = ("[tables]\n".to_owned(), String::new(), vec![]);
    let fillable = (tables.each()).filter(|it| !["actors", "cache_kib"].contains(&it.0));
    for (turn, (key, _, size)) in fillable.enumerate() {
        let (name, add) = match key {
            "npcs" => ("NPCs", "spawn_npc(&DOLL, at(point::CORNER))"),
            "entities" => (
                "entities' blocks",
                "add_block(point::CORNER, Form::Box, image::COIN, 9.0, 9.0, 9.0)",
            ),
            "pickups" => (key, "place_item(Item::COIN, at(point::CORNER), Flag::NONE)"),
            "triggers" => (key, "when_above(collider::GATEWAY, main)"),
            "push_grids" => (
                "grids of push blocks",
                "add_push_grid(territory::LAWN, image::COIN)",
            ),
            "rooms" => (key, "add_room(&HUT)"),
            "effects" => (key, "play_effect(effect::emote::IDEA, at(point::CORNER))"),
            "hud_elements" => ("HUD elements", "add_hud(hud::COIN, 0.0, 0.0)"),
            "windows" => (key, "open_window(image::WINDOW_PAPER, 0.0, 0.0, 9.0, 9.0)"),
            "menus" => (key, "add_menu(image::WINDOW_PAPER, 0.0, 0.0, 1)"),
            "callbacks" => (key, "add_idler()"),
            "lamps" => (key, "add_lamp(Rgb::WHITE, at(point::CORNER), 9.0)"),
            _ => panic!("nothing here fills `{key}`"),
        };
        // One shrinks, and the rest grow.
        let size = if key == "rooms" { 2 } else { *size + 3 };
        settings += &format!("{key} = {size}\n");
        main += &format!(
            "thread {{ wait({turn}.ticks()); finally {{ unbind(collider::GATEWAY); }}
                for _ in 0..{size} {{ {add}; }} log(\"{key} fit\"); {add}; }}"
        );
        reports.extend([
            format!("{key} fit\n"),
            format!("the table of {size} {name} is full; "),
            format!("or raise `{key}` under `[tables]` in game.toml"),
        ]);
    }
    let game = with_yard(
        &main,
        "static DOLL: Character = Character::new(anim::pip::IDLE);
        static HUT: Room = Room::new(territory::LAWN, collider::GATEWAY, model::FLOOR);
        #[derive(State)] struct Idler;
        impl Callback for Idler {}
        #[native] fn add_idler(world: &mut World, caller: &Caller) -> Result<CallbackId, Refusal> {
            add_callback(world, caller, Idler)
        }",
    );
    game.edit("game.toml", "[player]", &(settings + "[player]"));
    let arguments = ["sim", "--frames=400", "--map=yard"];
    game.fails(
        &arguments,
        &Vec::from_iter(reports.iter().map(String::as_str)),
    );
}
