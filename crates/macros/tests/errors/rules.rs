extern crate self as diorama;
mod common;
pub use common::*;

evt! {
    script count() {
        let steps = 0;
        steps += 1;
    }
}

#[native]
fn no_host(_volume: f32) {}

#[native]
fn hoard(_: &mut World, _text: &'static str) {}

fn main() {}
