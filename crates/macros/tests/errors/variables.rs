extern crate self as diorama;
mod common;
use common::{Here, World};
pub use common::{evt, value};

#[value]
pub enum Story {
    Start,
    End,
}

evt::variables! {
    game { STORY: Story, OPEN: bool, SCORES: [u8; 3] }
}

mod woods {
    use super::*;

    pub struct Here;
    impl evt::Private for Here {}

    impl evt::Scope for Here {
        type Host = World;
    }

    evt::variables! {
        map { LIT: bool }
    }
}

evt! {
    script of_another_map() {
        woods::map::LIT = true;
    }

    script number_for_a_step() {
        game::STORY = 1;
    }

    script fraction_in_a_byte() {
        game::SCORES[0] = 0.5;
    }

    script unordered() {
        if game::OPEN < true {}
    }

    script misspelt() {
        game::OPNE = true;
    }
}

fn main() {}
