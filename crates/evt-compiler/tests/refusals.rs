//! Whatever the tokens, the compiler answers with code or an error.

use diorama_evt_compiler::compile;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn compile_body(body: &str) -> syn::Result<proc_macro2::TokenStream> {
    compile(format!("script main(mut a: i32, b: f32) {{ {body} }}").parse()?)
}

#[track_caller]
fn assert_refused(body: &str, phrase: &str) {
    let message = compile_body(body)
        .expect_err("it should be refused")
        .to_string();
    assert!(message.contains(phrase), "no {phrase:?} in {message:?}");
}

#[test]
fn mistakes_say_what_is_wrong() {
    for (body, phrase) in [
        ("b = 1.0;", "declare it as `mut b`"),
        ("c = 1;", "no local `c`"),
        ("thread { a += 1; }", "only a copy of `a`"),
        ("break;", "needs a loop"),
        ("loop { thread { continue; } }", "within the same thread"),
        ("wait();", "takes one duration"),
        ("wait(1.frames());", "expected `secs` or `ticks`"),
        ("wait(1.secs(2));", "takes no arguments"),
        ("a = 2147483648;", "does not fit an `i32`"),
        ("f(1e39);", "does not fit an `f32`"),
        ("f(1_u8);", "a literal must be"),
        ("a = a as u8;", "expected `i32` or `f32`"),
        ("f() g();", "expected `;`"),
        ("f((1, 2));", "unexpected token"),
        ("for i in 0..3 {}", "expected a call, an assignment"),
    ] {
        assert_refused(body, phrase);
    }
}

#[test]
fn each_limit_is_exact() {
    let numbered = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let limits: [(_, fn(_) -> _, _); 4] = [
        (14, |i| format!("let v{i} = 0;"), "16 locals"),
        (256, |i| format!("f{i}();"), "256 natives"),
        (256, |i| format!("f(\"{i}\");"), "256 scripts and strings"),
        (32767, |_| "a = 1000;".to_owned(), "passes 256 KiB"),
    ];
    for (most, line, phrase) in limits {
        assert!(compile_body(&numbered(most, line)).is_ok(), "{phrase}");
        assert_refused(&numbered(most + 1, line), phrase);
    }
    assert_refused(
        &format!("f({});", "a + 1, ".repeat(31)),
        "intermediate values",
    );
}

#[test]
fn deep_nesting_is_refused_and_does_not_overflow_the_stack() {
    let many = |text: &str| text.repeat(20_000);
    for body in [
        format!("a = {}1{};", many("("), many(")")),
        format!("{}{}", many("loop {"), many("}")),
        format!("a = {}a;", many("- ")),
        format!("a = a{};", many(" + a")),
        format!("a = a{};", many(" as f32")),
        format!("a = a{};", many(".secs()")),
    ] {
        assert_refused(&body, "nests more than 64 deep");
    }
    assert!(compile_body(&format!("{} {{}}", "if true {} else ".repeat(1000))).is_ok());
}

/// Single tokens, and phrases that carry a parse deep into the grammar.
fn tokens() -> impl Strategy<Value = String> {
    const PIECES: &str = "script in pub let mut if else loop while break continue return thread \
        spawn wait await as const self crate _ r#if a b f B é i32 f32 secs ticks true 0 -1 1.5 \
        99999999999 1e99 0x 1u7 \"s\" b\"s\" 'c' 'a ; , . : :: # $ ! - + * / % & | ^ && || = += == < > \
        a=a; a= let~a= f(a); f(a) if~a{} wait(a.secs()); spawn~f(B); f(f).await; thread{} loop{}";
    let pieces = PIECES
        .split_whitespace()
        .map(|piece| piece.replace('~', " "));
    select(pieces.collect::<Vec<_>>()).prop_recursive(4, 40, 6, |inner| {
        let brackets = select(&[
            ("", ""),
            ("(", ")"),
            ("f(", ");"),
            ("loop {", "}"),
            ("[", "]"),
        ]);
        (brackets, prop::collection::vec(inner, 0..6))
            .prop_map(|((open, close), inside)| format!("{open} {} {close}", inside.join(" ")))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_tokens_give_rust_or_an_error(text in tokens()) {
        let whole = text.parse().map_err(syn::Error::from).and_then(compile);
        let operand = compile_body(&format!("a = {text};"));
        for outcome in [whole, operand, compile_body(&text)] {
            match outcome {
                Ok(rust) => prop_assert!(rust.is_empty() || rust.to_string().contains("static")),
                Err(error) => prop_assert!(!error.to_string().is_empty()),
            }
        }
    }
}
