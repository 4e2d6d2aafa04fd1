extern crate self as diorama;
mod common;
pub use common::*;

#[native]
fn strike(_: &mut Battle, _damage: i32) {}

evt! {
    in Arena;
    script attack() {
        turn(1, 90.0);
    }
}

evt! {
    script ambush() {
        strike(3);
    }
}

fn main() {}
