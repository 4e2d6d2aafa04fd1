pub use diorama_evt as evt;
pub use diorama_macros::{evt, native};

pub struct World;

impl evt::Host for World {
    const TICK_RATE: u32 = 60;

    fn report(&mut self, _: &evt::Fault<'_>) {}
}

pub struct Here;

impl evt::Scope for Here {
    type Host = World;
}

impl evt::Private for Here {}

#[native]
pub fn turn(_: &mut World, _model: i32, _degrees: f32) {}
