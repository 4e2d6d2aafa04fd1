//! What the build says of a maker's mistakes in battles.

use crate::support::{HamletCopy, assert_exit, diorama};
use crate::world::YARD;

const AREA: &str = "src/battles/lane.rs";
const IMP: &str = "src/actors/imp.rs";
const STAGE: &str = "src/stages/yard.rs";
const EMPTY: &str = "use super::*;\nevt! { pub script main() {} }";
const SIM: [&str; 3] = ["sim", "--frames=80", "--battle=duel"];
const RULES: &str = "pub static RULES: Rules = Rules::new(actor::IMP);";

/// The hamlet, with the least that a fight needs.
fn with_fight() -> HamletCopy {
    let game = HamletCopy::new();
    let lib = format!("diorama::game!();\n{RULES}");
    game.edit("src/lib.rs", "diorama::game!();", &lib);
    game.write("assets/stages/yard.gltf", YARD);
    game.write("assets/messages/names.txt", "== imp\nImp\n");
    game.write(STAGE, EMPTY);
    game.write(
        IMP,
        "use super::*;
        parts! { BODY: Part::new(anim::pip::IDLE) }
        pub static ROLE: Role = Role::new(msg::names::IMP, PARTS);",
    );
    game.write(
        AREA,
        "use super::*;
        pub static DUEL: Formation = Formation::on(stage::YARD, &[Foe::new(actor::IMP, 0)]);",
    );
    game
}

#[test]
fn a_formation_needs_a_stage_and_rules() {
    let game = with_fight();
    game.edit(AREA, "stage::YARD", "stage::YART");
    game.fails(
        &["build"],
        &["lane.rs: the formation `DUEL`", "YART", "yard"],
    );
    game.edit("src/lib.rs", RULES, "");
    game.fails(
        &["build"],
        &["lane.rs: a game with formations needs rules", "help: "],
    );
}

/// These share one game, as its first build is slow.
#[test]
fn a_fight_is_checked_as_it_is_built_and_as_it_starts() {
    let game = with_fight();
    it_has_as_many_enemies_as_its_table(&game);
    nothing_compiles_out_of_its_place(&game);
}

fn it_has_as_many_enemies_as_its_table(game: &HamletCopy) {
    game.edit(AREA, "0)]", "0); 30]");
    game.fails(&SIM, &["the table of 24 enemies is full", "raise `actors`"]);
    game.edit("game.toml", "[player]", "[tables]\nactors = 30\n[player]");
    let output = diorama(&SIM).arg("--game").arg(game.0.path()).output();
    assert_exit(&output.unwrap(), 0, &["BATTLE"]);
    let misspelt = ["sim", "--frames=1", "--battle=dual"];
    game.fails(
        &misspelt,
        &["no formation is called \"dual\"", "one of lane:duel"],
    );
}

fn nothing_compiles_out_of_its_place(game: &HamletCopy) {
    let court = YARD.replace("point.corner", "npc.guard");
    game.write("assets/maps/court.gltf", &court.replace("floor", "paving"));
    game.write("src/maps/court.rs", EMPTY);
    for (file, lines, phrases) in [
        (
            "src/maps/woods_path.rs",
            "show_figure(npc::GUARD, false); enable_collider(collider::GATEWAY, false);",
            &["`GUARD` in module `npc`", "`GATEWAY` in module `collider`"][..],
        ),
        (
            "src/maps/court.rs",
            "let it: diorama::battle::Fighter = npc::GUARD;",
            &[
                "court.rs:3",
                "expected `Type<Fighter>`, found `Type<Figure>`",
            ],
        ),
        (
            STAGE,
            "show_model(model::PAVING, false);",
            &["yard.rs:3", "`PAVING` in module `model`"],
        ),
        (
            IMP,
            "diorama::prelude::lock_input();",
            &[
                "imp.rs:4",
                "lock_input` does not act on a `diorama::Battle`",
            ],
        ),
    ] {
        let before = std::fs::read_to_string(game.path(file)).unwrap();
        game.write(
            file,
            &format!("{before}\nevt! {{ script wrong() {{ {lines} }} }}"),
        );
        game.fails(&SIM, phrases);
        game.write(file, &before);
    }
}
