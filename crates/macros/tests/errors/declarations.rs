extern crate self as diorama;
mod common;
pub use common::*;

evt::variables! {
    game { OPEN: bool }
    map { LIT: bool }
}

mod again {
    use super::*;

    evt::variables! {
        game { COINS: i32 }
        map { DARK: bool }
    }
}

evt::variables! {
    area { TOO_MANY: [bool; 513] }
}

#[value]
enum Loot {
    Coins(i32),
}

fn main() {}
