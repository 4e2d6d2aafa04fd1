extern crate self as diorama;
mod common;
pub use common::*;

evt! {
    script argument(angle: i32) {
        turn(1, angle);
    }

    script count() {
        turn(1);
    }

    script mixed(speed: f32) {
        turn(1, speed * 2);
    }

    script duration(count: i32) {
        wait(count);
    }

    script misspelt(angle: f32) {
        turn(1, angel);
    }

    script backwards() {
        wait((-1.5).secs());
    }

    script truncated() {
        let mut steps = 1;
        Set(steps, Float(2.5));
        Add(steps, Float(2.5));
    }

    script operators(speed: f32) {
        turn(1 << speed, !speed);
        wait(1.secs() * 2.ticks());
    }
}

#[native]
fn hoard(_: &mut World, _text: &'static str) {}

fn main() {}
