//! Expressions, names, macros and sections.

use diorama_rsp_asm::Assembler;

use crate::{assemble, lines, words};

fn same(source: &str, plain: &str) {
    assert_eq!(words(&lines(source)), words(&lines(plain)), "{source}");
}

#[test]
fn expressions_follow_rusts_precedence() {
    for (expression, value) in [
        ("1 + 2 * 3 - 4", 3),
        ("10 - 3 - 2", 5),
        ("(1 + 2) * -3", -9),
        ("-7 / 2 + -7 % 2", -4),
        ("1 << 2 + 1", 8),
        ("-16 >> 2", -4),
        ("0b1100 & 0xA | 1_0 ^ 3", 9),
        ("6 & 3 == 2", 1),
        ("~5 + !0 + !7", -5),
        ("(1 < 2) + (2 <= 2) + (1 > 2) + (1 >= 2) + (1 != 2)", 3),
        ("0 && 1 || 2 && 3", 1),
        ("0x1b", 27),
    ] {
        let program = assemble(&format!(".const X = {expression}"));
        assert_eq!(program.symbols["X"], value, "{expression}");
    }
}

#[test]
fn local_labels_belong_to_their_global_label() {
    same(
        "one: / .x: b .y / .y: nop / two: b .x / .x: nop",
        "b 4 / nop / b 12 / nop",
    );
}

#[test]
fn local_labels_belong_to_their_macro_call_or_loop_turn() {
    let skip = ".macro skip to / b .out / nop / .out: j to / nop / .endmacro";
    same(
        &format!("{skip} / skip .out / skip .out / .out:"),
        "b 8 / nop / j 32 / nop / b 24 / nop / j 32 / nop",
    );
    same(
        ".top: / .for i in 0..2 / .here: li r1, .here / li r2, .top / .endfor",
        "li r1, 0 / li r2, 0 / li r1, 8 / li r2, 0",
    );
}

#[test]
fn scopes_hide_and_restore_names() {
    same(
        ".reg x = r1 / .const N = 1 / .scope / .reg x = r2 / .const N = N + 1 / li x, N / inner: \
         / .endscope / li x, N / li x, inner",
        "li r2, 2 / li r1, 1 / li r1, 4",
    );
}

#[test]
fn a_name_can_be_an_element() {
    same(
        ".reg all = v31, ONE = all[1] / vadd v1, all, ONE / lsv ONE, 2 / vmov ONE, all[1 + 2]",
        "vadd v1, v31, v31[1] / lsv v31[2b], 2 / vmov v31[1], v31[3]",
    );
}

#[test]
fn macro_arguments_are_registers_elements_addresses_or_whole_expressions() {
    same(
        ".macro m op, a, b, at / op a, a, a[1h] / li r1, b * 2 / lqv a[0b], at / b 0 / nop / .endmacro \
         / m vadd, v(1 + 1), 1 + 2, 8 + 8(r3)",
        "vadd v2, v2, v2[1h] / li r1, 6 / lqv v2, 16(r3) / b 0 / nop",
    );
}

#[test]
fn loops_and_conditions_nest() {
    same(
        ".for i in 1..4 / .const TWICE = 2 * i / .if i == 2 / nop / .else / mtc2 r(i), v(TWICE)[i] \
         / .endif / .endfor / .for i in 3..3 / break / .endfor",
        "mtc2 r1, v2[1] / nop / mtc2 r3, v6[3]",
    );
}

#[test]
fn discarded_results_go_to_the_discard_register() {
    same(
        ".discard v29 / vmudh _, v1, v2 / vrcph _, v1[3]",
        "vmudh v29, v1, v2 / vrcph v29[0], v1[3]",
    );
}

#[test]
fn the_data_image_ends_at_the_last_initialised_byte() {
    let program = assemble(&lines(
        ".data / .byte -1 / .align 4 / .half end, 0x1234 / .space 1 / .word -2 / .space 99 / end:",
    ));
    assert_eq!(program.dmem, b"\xFF\0\0\0\0\x70\x12\x34\0\xFF\xFF\xFF\xFE");
    assert_eq!(program.symbols["end"], 0x70);
}

#[test]
fn overlays_share_addresses() {
    let program = assemble(&lines(
        "break / .data / .code main / .align 16 / end: / .code a at end / x: nop / .code b at end / j x / nop",
    ));
    let sections = program.sections.iter();
    let shapes: Vec<_> = sections
        .map(|s| (&*s.name, s.address, s.bytes.len()))
        .collect();
    assert_eq!(shapes, [("main", 0, 16), ("a", 16, 4), ("b", 16, 8)]);
    assert_eq!(program.sections[2].bytes[..4], [8, 0, 0, 4]);
}

#[test]
fn files_are_found_beside_their_includer_however_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [root, first, second] = ["main.s", "a b/é.s", "a b/two.s"].map(|f| folder.path().join(f));
    std::fs::create_dir(folder.path().join("a b")).unwrap();
    std::fs::write(
        &root,
        "\u{feff}.code main\r\n.include \"a b/é.s\" ; why\r\n",
    )
    .unwrap();
    std::fs::write(&first, ".include \"two.s\"\n\t.include \"two.s\"").unwrap();
    std::fs::write(&second, b"li r1, Vertex.x ; caf\xE9").unwrap();
    let program = Assembler::new()
        .define("Vertex.x", 6_usize)
        .assemble(&root)
        .unwrap();
    assert_eq!(program.sections[0].bytes, [0x24, 1, 0, 6].repeat(2));
    assert_eq!(program.files, [root, first, second]);
}
