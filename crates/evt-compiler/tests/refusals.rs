//! Whatever the tokens, the compiler answers with code or an error.

use diorama_evt_compiler::compile;
use fastrand::Rng;
use proc_macro2::{Group, TokenStream, TokenTree};

fn compile_body(body: &str) -> syn::Result<TokenStream> {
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
        ("f((1 2));", "unexpected token"),
        ("a + 1;", "expected a call, an assignment"),
        ("for i in 0..3 { i = 1; }", "declare it as `mut i`"),
        ("for i in a {}", "the name of an array"),
        ("let c = [0; 2]; f(c[2]);", "outside an array of 2"),
        ("let c = [0; 2]; f(c);", "use one of its items"),
        ("TABLE[a] = 1;", "cannot change"),
        ("return 1;", "no result to give"),
        ("loop { finally {} }", "directly in a script"),
        ("finally { f().await; }", "cannot wait"),
        ("finally { return; }", "runs to its end"),
        ("lerp v in b over 1.secs() {}", "expected a range"),
        ("lerp v in 0.0..b over 1.secs() ease Fast {}", "`CosInOut`"),
        ("Wait(1);", "has no parameters"),
    ] {
        assert_refused(body, phrase);
    }
}

#[test]
fn rust_that_scripts_lack_is_named_at_its_token() {
    for (before, rest, phrase) in [
        ("let x = ", "if true { 1 } else { 2 };", "give no value"),
        ("a = ", "match a { _ => 1 };", "give no value"),
        ("", "{ f(); }", "no bare blocks"),
        ("", "'a: loop {}", "no loop labels"),
        ("let (x, y) = (1", ", 2);", "one `let`"),
        ("for i in (0", "..3).rev() {}", "with `while`"),
        ("match a { 1 ", "if b > 0.0 => {} }", "no `match` guards"),
        ("match a { ", "n => {} }", "cannot bind"),
        ("match 1 { 0 | ", "a => {} }", "cannot bind"),
        ("f(); ", "1", "write `return`"),
        ("wait(", "30);", "`30.ticks()` or `0.5.secs()`"),
        ("} script f(a: ", "[i32; 2]) {", "cannot take an array"),
    ] {
        let error = compile_body(&format!("{before}\n{rest}")).unwrap_err();
        assert!(error.to_string().contains(phrase), "{rest}: {error}");
        let start = error.span().start();
        assert_eq!((start.line, start.column), (2, 0), "{rest}");
    }
}

#[test]
fn a_local_array_cannot_change_while_a_for_goes_through_it() {
    let with_array = |body| format!("let mut c = [1, 2, 3]; {body}");
    for body in [
        "for x in c { c[2] = 99; }",
        "for x in c { for y in c {} c[a] += 1; }",
    ] {
        assert_refused(&with_array(body), "write `for i in 0..c.len()`");
    }
    for body in [
        "for x in c {} c[2] = 99;",
        "for x in c { let mut c = [x]; c[0] = 99; }",
        "for i in 0..c.len() { c[i] = 99; }",
    ] {
        compile_body(&with_array(body)).unwrap();
    }
}

#[test]
fn each_limit_is_exact() {
    let numbered = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let limits: [(_, fn(_) -> _, _); 4] = [
        (58, |i| format!("let v{i} = 0;"), "room for 60 locals"),
        (256, |i| format!("f{i}();"), "256 natives"),
        (
            256,
            |i| format!("f(\"{i}\");"),
            "256 scripts, strings and tables",
        ),
        (16382, |_| "a = 1000;".to_owned(), "passes 128 KiB"),
    ];
    for (most, line, phrase) in limits {
        assert!(compile_body(&numbered(most, line)).is_ok(), "{phrase}");
        assert_refused(&numbered(most + 1, line), phrase);
    }
    assert_refused(
        &format!("f({});", "a + 1, ".repeat(59)),
        "intermediate values",
    );
    assert_refused(&format!("f({});", "1, ".repeat(201)), "200 arguments");
    assert_refused(&format!("a = {};", "9".repeat(1_000_000)), "200 characters");
}

#[test]
fn deep_nesting_is_refused_and_does_not_overflow_the_stack() {
    let many = |text: &str| text.repeat(20_000);
    for body in [
        format!("a = {}1{};", many("("), many(")")),
        format!("a = {}1{};", many("T["), many("]")),
        format!("{}{}", many("loop {"), many("}")),
        format!("a = {}a;", many("- ")),
        format!("a = a{};", many(" + a")),
        format!("a = a{};", many(" as f32")),
        format!("a = a{};", many(".secs()")),
        format!("a = a{};", many("[0]")),
        format!("a{};", many(".await")),
        format!("a = a{};", many(" in 1")),
        // No one chain is too long, but each begins with another.
        (0..30).fold("a".into(), |inner, _| {
            format!("f({inner}{})", " + a".repeat(30))
        }),
    ] {
        assert_refused(&body, "nests more than 64 deep");
    }
}

#[test]
fn what_is_within_the_limits_compiles() {
    let deepest = format!("{}a{}", "f(".repeat(32), ")".repeat(32)) + &" + a".repeat(32);
    for body in [
        format!("{} {{}}", "if true {} else ".repeat(1000)),
        format!("match a {{ {} 0 => {{}} }}", "1..a | ".repeat(1000)),
        "match a { 0 => if true {} 1 => loop {}, _ => f() }".into(),
        "f(a in 0..!true as i32, a in 0.. != true);".into(),
        format!("{} a = {deepest}; {}", "loop {".repeat(31), "}".repeat(31)),
    ] {
        compile_body(&body).unwrap();
    }
}

/// Between them, these use all of the grammar and every kind of classic command.
const VALID: [&str; 3] = [
    r#"in Here;
    /// Documented.
    pub script f(mut a: i32, b: f32) -> (i32, f32) {
        let (x, mut y): (i32, f32) = f(1, -b).await;
        let mut items = [0; 4];
        let pair = [a, const { 1 + 2 }];
        finally { g("text", f, [a, 2]); }
        for i in 0..=items.len() { items[i] += TABLE[pair[1]]; continue; }
        for _ in game::LIST { game::LIST[x] = area::N; map::M += 1; }
        match a { 1 | 2 | 3 | 4 => a = 0, 5..=6 => {} any MASK => return (1, b), _ => g() }
        a <<= !a >> 1;
        return (a % 2, y as i32 as f32);
    }"#,
    "script g(a: bool) {
        let t = spawn g(!a);
        let u = child thread { loop { wait(1.ticks()); break; } };
        thread { kill(t); set_time_scale(0.5); }
        while a && is_running(u) || 3 & 1 == 0 { t.await; children.await; }
        if 1 in ..5 | 7.. { breakpoint(); } else if a != false { return; } else {}
        lerp v in 0.0..80.0 over 0.5.secs() ease CosInOut { turn(v * 2.0, Story::Begun); }
    }",
    r#"data d = [1, Float(2), h, K];
    script h() {
        Label(0); Set(LVar0, Float(1.5)); AddF(MapVar(1), LVar0); SetConst(LFlag1, 1);
        Call(native, LVar0, 2, >LVar1, >GameByte(3)); UseBuf(d); BufRead2(LVar0, LVar1);
        BufPeek(LVar2, 1); MallocArray(2, LVar3); let mut n = 0; Add(n, ArrayVar(0));
        Loop(LVar0); IfFlag(LVar0, 1); BreakLoop; Else; Goto(LVar1); EndIf; EndLoop;
        Switch(LVar0); CaseOrEq(1); CaseOrEq(2); Wait(1); EndCaseGroup; CaseRange(3, 4);
        BreakSwitch; CaseDefault; Thread; WaitSecs(1); EndThread; EndSwitch;
        ExecGetTID(h, LVar4); ExecWait(h); DebugLog("a"); DebugPrintVar(n); Goto(0); Jump(h);
        Return; End;
    }"#,
];

/// Every token and group at every level, and some that no valid program has.
fn pieces() -> Vec<TokenTree> {
    const ODD: &str =
        r#"self crate super r#if é 99999999999 1e99 1u7 0x7f b"s" c"s" 'c' 'a # $ ? @"#;
    let mut pieces = Vec::from_iter((VALID.concat() + ODD).parse::<TokenStream>().unwrap());
    let mut opened = 0;
    while let Some(piece) = pieces.get(opened) {
        if let TokenTree::Group(group) = piece {
            pieces.extend(group.stream());
        }
        opened += 1;
    }
    pieces
}

/// Makes one change, at any level.
fn mutate(tokens: TokenStream, pieces: &[TokenTree], rng: &mut Rng) -> TokenStream {
    let mut tokens = Vec::from_iter(tokens);
    let at = rng.usize(..=tokens.len());
    let end = tokens.len().min(at + rng.usize(..4));
    let inner = (at..tokens.len()).find_map(|index| match &tokens[index] {
        TokenTree::Group(group) => Some((index, group.clone())),
        _ => None,
    });
    match (inner, rng.usize(..10)) {
        (Some((index, group)), 3..) => {
            tokens[index] =
                Group::new(group.delimiter(), mutate(group.stream(), pieces, rng)).into();
        }
        (_, choice) => {
            let from = rng.usize(..pieces.len() - 3);
            let count = if choice % 2 == 0 {
                end - at
            } else {
                rng.usize(..4)
            };
            tokens.splice(at..end, pieces[from..from + count].iter().cloned());
        }
    }
    tokens.into_iter().collect()
}

/// Whether the tokens compile. If not, the error must say why.
fn compiles(tokens: TokenStream) -> bool {
    compile(tokens)
        .inspect_err(|error| assert!(!error.to_string().is_empty()))
        .is_ok()
}

#[test]
fn changed_programs_give_rust_or_an_error() {
    let (pieces, mut rng) = (pieces(), Rng::with_seed(1));
    for text in VALID {
        let valid: TokenStream = text.parse().unwrap();
        compile(valid.clone()).unwrap();
        let survives = |_: &_| {
            let changes = 0..rng.usize(1..4);
            compiles(changes.fold(valid.clone(), |tokens, _| mutate(tokens, &pieces, &mut rng)))
        };
        let survivors = (0..2000).filter(survives).count();
        assert!((50..1000).contains(&survivors), "{survivors} compile");
    }
}

#[test]
fn random_tokens_give_rust_or_an_error() {
    let (pieces, mut rng) = (pieces(), Rng::with_seed(2));
    let mut survivors = 0;
    for _ in 0..3000 {
        let tokens: TokenStream = (0..rng.usize(..8))
            .filter_map(|_| rng.choice(&pieces).cloned())
            .collect();
        let fragment = Group::new(proc_macro2::Delimiter::None, tokens.clone());
        let places = [
            quote::quote!(script f() { #tokens }),
            quote::quote!(script f() { let a = #tokens; }),
            quote::quote!(script f() { Set(LVar0, #fragment); }),
            tokens,
        ];
        survivors += places.into_iter().map(compiles).filter(|&it| it).count();
    }
    assert!(survivors > 100, "{survivors} compile");
}
