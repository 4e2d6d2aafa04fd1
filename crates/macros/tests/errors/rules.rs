extern crate self as diorama;
mod common;
pub use common::*;

evt! {
    script count() {
        let steps = 0;
        steps += 1;
    }
}

evt! {
    script missing(open: bool) -> i32 {
        if open {
            return 1;
        }
    }
}

evt! {
    script lingers() {
        finally {
            wait(1.secs());
        }
    }
}

evt! {
    script constant() {
        Story::Start = Story::End;
    }
}

evt::variables! {
    global { OPEN: bool }
}

#[native]
fn no_host(_volume: f32) {}

fn main() {}
