extern crate self as diorama;
mod common;
pub use common::*;

#[native]
fn position(_: &World) -> (f32, f32, f32) {
    (0.0, 0.0, 0.0)
}

evt! {
    script silent() {}

    script wrong_type() -> i32 {
        return 1.5;
    }

    script takes_what_is_not_given() {
        let answer = silent().await;
    }

    script too_few_names() {
        let (x, z) = position();
    }

    script tuple_in_one_name() {
        let all = position();
    }

    script not_awaited() {
        silent();
    }

    script awaits_a_native() {
        position().await;
    }

    script alias_of_a_tuple() -> Point {
        return position();
    }
}

type Point = (f32, f32, f32);

fn main() {}
