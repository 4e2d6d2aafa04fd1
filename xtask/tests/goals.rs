//! Files of goals, on the hamlet.

use std::fs;
use std::process::Output;

use diorama_cli::hamlet;

use crate::support::{assert_exit, diorama};

fn pursue(goals: impl AsRef<[u8]>) -> Output {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my.goals"), goals).unwrap();
    let mut command = diorama(&["sim", "--goals=my.goals", "--game"]);
    command.arg(hamlet()).current_dir(&folder).output().unwrap()
}

#[test]
fn goals_as_an_editor_saves_them_lead_from_power_on_to_another_map() {
    let goals = "\u{feff}ROUTE village_green woods_path\r\n\r\n\
                 until log = woods path  # there\r\n\tGo Woods_Path \r\n";
    assert_exit(&pursue(goals), 0, &["woods path", "on woods_path"]);
}

#[test]
fn each_mistake_has_its_line_and_cause() {
    for (goals, cause) in [
        ("", "my.goals: it has no goal"),
        ("go woods_path", "my.goals:1: this step is of no goal"),
        (
            "until log = x\nwalk A",
            "my.goals:2: this step is on no map",
        ),
        ("until log = x\nfly", "my.goals:2: `fly` begins no line"),
        ("until log = x\npush A", "help: write `push PLACE PLACE`"),
        (
            "until log = x\ngo woods_path\ntalk NOBODY",
            "my.goals:3: woods_path has no npc `NOBODY`",
        ),
        ("until coins = 0", "not something that a game reaches"),
        (
            "until log = x\ngo woods_path",
            "my.goals:2: no `route` joins this map to that",
        ),
        (
            "until coins = 5",
            "my.goals:1: its steps did not bring this goal about",
        ),
    ] {
        assert_exit(&pursue(goals), 1, &[cause]);
    }
}
