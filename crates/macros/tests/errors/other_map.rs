extern crate self as diorama;
mod common;
pub use common::*;

struct Woods;

impl evt::Scope for Woods {
    type Host = World;
}

const STUMP: evt::Local<Woods, i32> = evt::Local::new(3);

evt! {
    in Woods;
    script rustle() {}
}

evt! {
    script borrows_a_name() {
        turn(STUMP, 90.0);
    }

    script borrows_a_script() {
        spawn rustle();
    }
}

fn main() {}
