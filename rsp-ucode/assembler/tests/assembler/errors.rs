//! Each mistake gives an error at its line.

use diorama_rsp_asm::Assembler;
use oorandom::Rand32;

use crate::{lines, try_assemble};

/// Checks that the only error is on `line`, and says `words`.
fn fails(source: &str, line: usize, words: &str) {
    let errors = try_assemble(&lines(source)).expect_err(source);
    let [error] = &errors.0[..] else {
        panic!("{source}\n{errors}");
    };
    let found = (&*error.location.file, error.location.line);
    assert!(
        found == ("test.s", line) && error.message.contains(words),
        "{source}\n{errors}"
    );
}

#[test]
fn mistakes_in_one_line() {
    for (source, words) in [
        ("frob r1", "`frob` is not an instruction"),
        (".frob", "not a directive"),
        ("5", "expected a label, an instruction or a directive"),
        ("addu r1, r2", "expected `,`, but the line ends"),
        ("nop r1", "expected the end of the line, found `r1`"),
        ("addu r1, r2, r32", "`r32` is not a register"),
        ("addu r1, r2, v3", "expected a scalar register"),
        ("vadd v1, r2, v3", "expected a vector register"),
        ("vadd v1, v2[0], v3", "only the last operand"),
        ("vadd v1, v2, v3[8]", "from 0 to 7"),
        ("vadd v1, v2, v3[2q]", "from 0 to 1"),
        ("vadd v1, v2, v3[2b]", "byte element"),
        ("vadd v(32), v2, v3", "from 0 to 31"),
        ("vadd _, v2, v3", "`.discard v29`"),
        ("lqv _, 0", "only a vector operation's result"),
        ("vrcp v1, v2[0]", "single lanes"),
        ("lsv v1[1h], 0", "takes a lane"),
        ("lqv v1, 8(r1)", "multiple of 16"),
        ("lsv v1, 128(r1)", "from -128 to 126"),
        ("addiu r1, r1, 0x8000", "from -32768 to 32767"),
        ("andi r1, r1, ~7", "from 0 to 65535"),
        ("addiu r1, r1, r2", "`r2` is a register"),
        ("sll r1, r1, 32", "from 0 to 31"),
        ("li r1, 1 << 32", "to 4294967295"),
        ("li r1, nowhere", "`nowhere` is not defined"),
        ("li r1, 1/0", "no 64-bit result"),
        ("li r1, 1 << 63", "no 64-bit result"),
        ("li r1, 99999999999999999999", "not a number"),
        ("li r1, $5", "has no meaning"),
        ("mfc0 r1, status", "one of dma_dmem"),
        ("j 6 / nop", "multiple of 4"),
        ("j 0x1000 / nop", "from 0 to 4092"),
        ("jr ra", "without this delay slot"),
        (".const A = later / later:", "not defined above"),
        (".reg r5 = r6", "`r5` is a register"),
        (".assert later == 4, \"too short\" / later:", "too short"),
        (".assert 1, \"open", "closing quote"),
        (".align 12", "power of two"),
        (".word 1", "after `.data`"),
        (".code main at 8", "has an address already"),
        (".code other at 2", "multiple of 4"),
        (".include \"missing.s\"", "cannot read missing.s"),
        (".if 1", "no `.endif`"),
        (".else", "no `.if`"),
        (".endfor", "not a `.for`"),
        (
            ".macro nop / .endmacro",
            "an instruction or a macro already",
        ),
        (".macro m a, a / .endmacro", "two parameters"),
    ] {
        fails(source, 1, words);
    }
}

#[test]
fn mistakes_that_depend_on_earlier_lines() {
    for (source, line, words) in [
        ("x: / x:", 2, "already defined"),
        (".x: / .x:", 2, "already defined"),
        (".const A = 1 / .const A = 1", 2, "already defined"),
        (
            ".scope / .const A = 1 / .endscope / li r1, A",
            4,
            "not defined",
        ),
        (".x: / next: / li r1, .x", 3, "`.x` is not defined"),
        ("jr ra / jr ra / nop", 2, "delay slot"),
        ("jr ra / frob / jr ra / nop", 2, "not an instruction"),
        ("jr ra / li r1, 0x12345", 2, "two instructions"),
        (
            "jr ra / .schedule / nop / .endschedule / nop",
            2,
            "delay slot",
        ),
        (".schedule / x: / .endschedule", 2, "cannot hold a label"),
        (".schedule / b 0 / .endschedule", 2, "cannot hold a branch"),
        (".data / nop", 2, "outside any code section"),
        (".data / .byte 256", 2, "from -128 to 255"),
        (".data / .space -1", 2, "the size is -1"),
        (
            ".macro m a / .endmacro / m 1, 2",
            3,
            "takes (a), but is given 2",
        ),
    ] {
        fails(source, line, words);
    }
}

#[test]
fn overflow_names_the_first_line_that_does_not_fit() {
    let code = ".code late at 4088 / nop / nop";
    let data = ".data / .space 4094 / .half 1";
    assert!(try_assemble(&lines(&format!("{code} / {data}"))).is_ok());
    fails(
        &format!("{code} / nop / nop / nop"),
        4,
        "`late` is 12 bytes too long",
    );
    fails(
        &format!("{data} / .byte 1 / .word 2"),
        4,
        "data is 5 bytes too long",
    );
}

#[test]
fn one_run_reports_each_mistake_once_with_its_macro_calls() {
    let source = "\
.macro inner n
    .for i in 0..8
        lqv v1, n ; load
    .endfor
.endmacro
.macro outer
    inner 4
.endmacro
frob
outer";
    let expected = "\
test.s:9: error: `frob` is not an instruction, nor a macro defined above
    frob
test.s:3: error: the offset is 4, but must be a multiple of 16
    lqv v1, n ; load
  in the macro called at test.s:7
  in the macro called at test.s:10
";
    assert_eq!(try_assemble(source).unwrap_err().to_string(), expected);
}

#[test]
fn a_missing_root_and_a_huge_constant_are_errors() {
    let error = Assembler::new()
        .assemble("missing.s")
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("missing.s: error: cannot read"),
        "{error}"
    );
    let error = Assembler::new()
        .define("N", u64::MAX)
        .assemble("x.s")
        .unwrap_err()
        .to_string();
    assert!(error.contains("`N` does not fit"), "{error}");
}

#[test]
fn runaway_sources_stop() {
    fails(".include \"test.s\"", 1, "nest over 64 deep");
    fails(".macro m / m / m / .endmacro / m", 2, "nest over 64 deep");
    fails(".for i in 0..1 << 60 / .endfor", 1, "expands to over");
    fails(
        &format!("li r1, {}1", "(".repeat(500)),
        1,
        "nests over 64 deep",
    );
    fails(
        &format!("li r1, {}1", "1+".repeat(5000)),
        1,
        "more than 1024 tokens",
    );
    for source in [
        ".macro m a / m a + a / .endmacro / m 1",
        &".scope\n".repeat(100_000),
    ] {
        assert!(try_assemble(&lines(source)).is_err());
    }
    assert!(try_assemble(&format!("li r1, {}1", "1+".repeat(500))).is_ok());
}

#[test]
fn jumbled_sources_never_panic() {
    let statements: Vec<_> =
        "x: / .y: / b .y / j x / nop / break / li r1, x / lqv v1[2], 16(r1) / m 1 \
        / vadd _, v1, v2[0q] / .discard v3 / .data / .code main / .code far at 4092 / .align 64 \
        / .half x / .space 4000 / .barrier / .const a = 1 / .schedule\nnop\nvnop\n.endschedule \
        / .macro m a\nli r1, a\n.endmacro / .for a in 0..3\n.y:\n.endfor / .if 0\n.else\n.endif"
            .split(" / ")
            .collect();
    let mut random = Rand32::new(1);
    let mut below = |end: usize| random.rand_range(0..end as u32) as usize;
    let mut accepted = 0;
    for _ in 0..3000 {
        let chosen: Vec<_> = (0..=below(6))
            .map(|_| statements[below(statements.len())])
            .collect();
        let mut source = chosen.join("\n");
        for _ in 0..below(3) {
            let marks = b" \n,:.()[]-_\"09a";
            source.insert(below(source.len()), marks[below(marks.len())].into());
        }
        accepted += usize::from(try_assemble(&source).is_ok());
    }
    assert!((100..2900).contains(&accepted), "{accepted} were accepted");
}
