//! `.schedule` keeps a block's meaning, and finds its cycles.

use crate::provenance::trace;
use crate::{assemble, lines, random, words};

fn scheduled(statements: &str) -> String {
    format!(
        ".discard v29\n.schedule\n{}\n.endschedule\n",
        lines(statements)
    )
}

fn cycles(statements: &str) -> u32 {
    assemble(&scheduled(statements)).sections[0].blocks[0].cycles
}

/// Whether the scheduler puts `second` before `first`, when much waits for `second`.
fn overtakes(first: &str, second: &str) -> bool {
    let slow_start = "lqv v1, 0x100 / vor v1, v1, v1 / vor v1, v1, v1";
    let slow_end = "vor v2, v2, v2 / vor v2, v2, v2 / vor v2, v2, v2";
    let order = words(&scheduled(&format!(
        "{slow_start} / {first} / {second} / {slow_end}"
    )));
    let place = |statements: &str| {
        let last = words(&format!(".discard v29\n{}", lines(statements))).pop();
        order.iter().position(|&word| Some(word) == last).unwrap()
    };
    place(second) < place(first)
}

#[test]
fn every_read_of_a_random_block_sees_the_same_write() {
    let mut reordered = 0;
    for seed in 0..90 {
        let count = if seed == 2 {
            400
        } else {
            6 + seed as usize / 2
        };
        let [before, block, after] = [(100, 4), (0, count), (200, 6)]
            .map(|(offset, count)| random::statements(seed + 3 * offset, count));
        let start = format!("{}vadd v0, v0, v0\n{before}", random::PROLOGUE);
        let source = words(&format!("{start}{block}{after}"));
        let result = words(&format!("{start}.schedule\n{block}.endschedule\n{after}"));
        assert!(trace(&source) == trace(&result), "seed {seed}:\n{block}");
        reordered += usize::from(source != result);
    }
    assert!(reordered > 80, "only {reordered} blocks were reordered");
}

#[test]
fn the_check_of_random_blocks_notices_a_wrong_order() {
    for (right, wrong) in [
        (
            "vmudh v1, v2, v2 / vmadh v3, v2, v2 / vor v4, v2, v2",
            [0, 2, 1],
        ),
        (
            "vaddc v1, v2, v2 / vadd v3, v2, v2 / vsub v4, v2, v2",
            [0, 2, 1],
        ),
        ("lsv v1[1], 0 / sb r1, 1 / nop", [1, 0, 2]),
    ] {
        let right = words(&lines(right));
        assert_ne!(trace(&right), trace(&wrong.map(|index| right[index])));
    }
}

#[test]
fn stores_pair_with_independent_maths() {
    let maths = ".for i in 0..8 / vmudn _, v(i), v16 / vmadh v(i), v(i), v17 / .endfor";
    let stores = ".for i in 0..16 / sqv v(8 + i % 8), 16 * i / .endfor";
    assert_eq!(cycles(&format!("{maths} / {stores}")), 16);
}

#[test]
fn accumulator_chains_fill_each_others_stalls() {
    let step = "vmudn _, v(i), v16 / vmadh v(i), v(i), v17";
    let block = format!(".for i in 0..3 / .for n in 0..4 / {step} / .endfor / .endfor");
    assert_eq!(cycles(&block), 24);
}

#[test]
fn independent_work_overtakes() {
    for (first, second) in [
        ("vadd v3, v1, v1", "vsub v2, v4, v4"),
        (
            "vlt _, v1, v1 / vmrg v3, v1, v1",
            "vge _, v4, v4 / vmrg v2, v4, v5",
        ),
        (
            "vadd v6, v1, v1 / vsubc v3, v1, v1 / vsub v5, v1, v1",
            "vadd v2, v4, v4 / vadd v2, v2, v4",
        ),
        ("sqv v1, 0(r1)", "lqv v2, 16(r1)"),
        ("sqv v1, 0(r1)", "lqv v2, 0(r2)"),
        ("vmov v3[0], v1[0]", "lsv v3[1], 0 / vor v2, v4, v3[1]"),
        ("vor v3, v1, v1 / .barrier", "lqv v2, 0(r2)"),
    ] {
        assert!(overtakes(first, second), "{first} / {second}");
    }
}

#[test]
fn dependent_work_waits() {
    for (first, second) in [
        ("sqv v1, 0(r1)", "lsv v2, 14(r1)"),
        ("sqv v1, 0(r1) / addiu r1, r1, -16", "lqv v2, 16(r1)"),
        ("sqv v1, 0(r1) / .barrier", "lqv v2, 0(r2)"),
        ("sqv v1, 0(r1) / mtc0 r3, dma_write", "lqv v2, 0(r2)"),
        ("vrcp v3[0], v1[0]", "vrcph v2[0], v4[0]"),
        ("vor v3, v1, v29", "vmudh _, v4, v4 / vsar v2, high"),
    ] {
        assert!(!overtakes(first, second), "{first} / {second}");
    }
}

#[test]
fn a_block_that_ends_with_a_clear_carry_still_does() {
    let block = "lqv v1, 0 / vaddc v2, v1, v1 / vmrg v3, v4, v4";
    assert_eq!(words(&scheduled(block)), words(&lines(block)));
}

#[test]
fn the_accumulator_survives_for_the_next_turn_of_a_loop() {
    let block = "lqv v1, 0 / vmudh v2, v1, v1 / vmudh v3, v4, v4";
    let order = |body: &str| {
        words(&lines(&format!(
            "top: / vsar v5, high / {body} / b top / nop"
        )))
    };
    assert_eq!(order(&scheduled(block)), order(block));
    assert_ne!(words(&scheduled(block)), words(&lines(block)));
}

#[test]
fn a_block_is_scheduled_the_same_each_time() {
    let source = scheduled(&random::statements(1, 60));
    assert_eq!(assemble(&source), assemble(&source));
}
