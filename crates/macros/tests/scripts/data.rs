//! Tables, arrays, results and `lerp`.

use diorama_evt::{Easing, Local, Status};
use diorama_macros::{evt, native};

use crate::stage::*;

const PRIMES: [i32; 4] = [2, 3, 5, 70000];

#[test]
fn constant_tables_are_indexed_and_looped_over() {
    const HEIGHTS: [f32; 2] = [0.5, -1.5];
    const OWN: [Local<Here, i32>; 2] = [Local::new(8), Local::new(9)];
    const NONE: [i32; 0] = [];
    evt! {
        script main() {
            for prime in PRIMES { if prime == 3 { continue; } log(prime); }
            log(PRIMES[PRIMES[0]] + PRIMES.len());
            for height in HEIGHTS { log((height * 2.0) as i32); }
            log(OWN[1]);
            for item in NONE { log(item); }
        }
    }
    assert_eq!(values(&main), [2, 5, 70000, 9, 1, -3, 9]);
}

#[test]
fn an_index_is_checked() {
    evt! {
        script table() { log(PRIMES[4]); }
        script local() { let mut a = [0; 4]; let i = 4; a[i] = 1; }
    }
    for script in [&table, &local] {
        assert_eq!(cause(&play(script)), "index 4 is outside an array of 4");
    }
}

#[test]
fn a_native_takes_an_array_and_gives_a_tuple() {
    #[native]
    fn ends(_: &Stage, items: [i32; 3]) -> Status<(i32, f32, bool)> {
        Status::Yield((items[0], items[2] as f32, true))
    }
    evt! {
        script main() {
            let a = 4;
            let (first, mut last, fine) = ends([a, 5, a + 2]);
            last += 0.5;
            log(first); log((last * 2.0) as i32); log_bool(fine);
        }
    }
    assert_eq!(trace(&main), [(2, 4), (2, 13), (2, 1)]);
}

#[test]
fn scripts_give_results() {
    evt! {
        script main() {
            log(factorial(4).await + factorial(3).await);
            let (whole, _, rest) = relay(2.75).await;
            log(whole); log((rest * 4.0) as i32);
            factorial(1).await;
        }
        script factorial(n: i32) -> i32 {
            if n < 2 { return 1; }
            return n * factorial(n - 1).await;
        }
        script relay(x: f32) -> (i32, bool, f32) { return split(x).await; }
        script split(x: f32) -> (i32, bool, f32) { return (x as i32, x < 0.0, x % 1.0); }
    }
    assert_eq!(values(&main), [30, 2, 3]);
}

#[test]
fn a_result_that_never_comes_faults_whoever_needs_it() {
    evt! {
        script main() { log(inverse(0).await); }
        script inverse(n: i32) -> i32 { return 1 / n; }
    }
    let stage = play(&main);
    assert_eq!((stage.trace.len(), stage.faults.len()), (0, 2));
    assert!(
        stage.faults[1]
            .ends_with("`main`: the script that it awaited was stopped before it gave a result")
    );
}

#[test]
fn a_lerp_has_a_pass_at_each_end_and_one_a_tick() {
    evt! {
        script main() {
            lerp x in 10.0..40.0 over 3.ticks() { log(x as i32); }
            lerp x in 1.0..2.0 over 0.ticks() { log(x as i32); }
            lerp x in 0.0..-4.0 over 4.ticks() {
                if x == -1.0 { continue; } else if x == -3.0 { break; }
                log(x as i32);
            }
            log(9);
        }
    }
    let expected = [
        (1, 10),
        (2, 20),
        (3, 30),
        (4, 40),
        (4, 2),
        (4, 0),
        (6, -2),
        (7, 9),
    ];
    assert_eq!(trace(&main), expected);
}

#[test]
fn each_easing_follows_its_curve() {
    macro_rules! check {
        ($($easing:ident $third:literal)*) => {$({
            evt! {
                script main() { lerp x in 0.0..1000.0 over 3.ticks() ease $easing { log((x + 0.5) as i32); } }
            }
            let late = (Easing::$easing.progress(2.0 / 3.0) * 1000.0).round() as i32;
            assert_eq!(values(&main), [0, $third, late, 1000], stringify!($easing));
        })*};
    }
    check! {
        Linear 333 QuadraticIn 111 CubicIn 37 QuarticIn 12 QuadraticOut 556 CubicOut 704
        QuarticOut 802 SlowOvershoot 923 FastOvershoot 1222 Bounce 923 CosInOut 250 SinOut 500
        CosIn 134
    }
}
