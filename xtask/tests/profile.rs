//! The `profile` command, and `run`'s pictures of any tick.

use std::fs;
use std::path::Path;
use std::process::Output;

use diorama_cli::hamlet;

use crate::support::{assert_exit, diorama};

fn on_the_green(folder: &Path, arguments: &str) -> Output {
    let mut command = diorama(&Vec::from_iter(arguments.split(' ')));
    command
        .args(["--map=village_green", "--game"])
        .arg(hamlet());
    command.current_dir(folder).output().unwrap()
}

#[test]
fn each_tick_has_its_times_and_one_in_ten_the_model_of_the_rdp() {
    let folder = tempfile::tempdir().unwrap();
    let output = on_the_green(folder.path(), "profile --from=60 --frames=80 --csv=a.csv");
    assert_exit(&output, 0, &["  village_green ", "RDP, modelled: "]);
    let csv = fs::read_to_string(folder.path().join("a.csv")).unwrap();
    let rows = Vec::from_iter(csv.lines().skip(1));
    assert_eq!(rows.len(), 20);
    for (tick, row) in (60..).zip(rows) {
        let numbers = Vec::from_iter(row.split(',').flat_map(str::parse::<f64>));
        assert_eq!(numbers[0], f64::from(tick));
        assert!([1, 2, 3, 5].iter().all(|&it| numbers[it] > 0.0), "{row}");
        // The depth and the picture are each covered once, at the least.
        let pixels = numbers.get(7).map(|&it| it >= 2.0 * 320.0 * 240.0);
        assert_eq!(pixels, (tick % 10 == 0).then_some(true), "{row}");
    }
}

#[test]
fn busy_functions_are_named_and_join_those_that_were_known() {
    let folder = tempfile::tempdir().unwrap();
    let order = folder.path().join("hot.txt");
    fs::write(&order, "known\n").unwrap();
    let arguments = "profile --from=60 --frames=120 --functions --order=hot.txt";
    let output = on_the_green(folder.path(), arguments);
    assert_exit(&output, 0, &["<diorama::play::Session>::render"]);
    let order = fs::read_to_string(order).unwrap();
    assert!(order.contains("known\n") && order.contains("Session>::render\n"));
}

#[test]
fn pictures_are_taken_at_the_ticks_that_are_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let run = "run --headless --fast --frames=50 --shot=a.png";
    let output = on_the_green(folder.path(), &format!("{run} --at=7,20..41/20"));
    assert_exit(&output, 0, &[]);
    let files = folder.path().read_dir().unwrap().flatten();
    let mut names = Vec::from_iter(files.map(|it| it.file_name()));
    names.sort();
    assert_eq!(
        names,
        ["a.000007.png", "a.000020.png", "a.000040.png", "a.png"]
    );

    let output = on_the_green(folder.path(), &format!("{run} --at=50"));
    assert_exit(&output, 1, &["--at has tick 50, and the run's last is 49"]);
}
