//! What the workloads act on, and their natives.

use core::fmt::Arguments;

use diorama::evt::{Fault, Host, Private, Scope, Variables};
use diorama::log;
use diorama::prelude::native;

pub struct Bench {
    pub frame: u32,
    pub total: u32,
    places: [(f32, f32, f32); 65],
    variables: Variables,
}

pub struct Here;

impl Scope for Here {
    type Host = Bench;
}

impl Private for Here {}

impl Host for Bench {
    const TICK_RATE: u32 = 30;

    fn variables(&mut self) -> &mut Variables {
        &mut self.variables
    }

    fn report(&mut self, fault: &Fault<'_>) {
        panic!("{fault}");
    }

    fn print(&mut self, line: Arguments<'_>) {
        log::line(line);
    }
}

impl Bench {
    pub fn new() -> Self {
        let places = core::array::from_fn(|k| (k as f32, 2.0 * k as f32, -(k as f32)));
        Self {
            frame: 0,
            total: 0,
            places,
            variables: Variables::new(),
        }
    }

    pub fn hash_of_places(&self, copies: i32) -> u32 {
        let places = self.places[1..=copies as usize].iter();
        hash(places.flat_map(|&(x, y, z)| [x, y, z].map(fixed)))
    }

    fn add(&mut self, value: u32) {
        self.total = self.total.wrapping_add(value);
    }
}

fn hash(values: impl IntoIterator<Item = i32>) -> u32 {
    values.into_iter().fold(0, |hash: u32, value| {
        hash.wrapping_mul(31).wrapping_add_signed(value)
    })
}

fn fixed(value: f32) -> i32 {
    (1024.0 * value) as i32
}

macro_rules! sums {
    ($($name:ident $count:literal),*) => {$(
        #[native]
        pub fn $name(bench: &mut Bench, values: [i32; $count]) {
            bench.add(hash(values));
        }
    )*};
}
sums!(sum_1 1, sum_2 2, sum_4 4, sum_5 5, sum_6 6, sum_8 8);

#[native]
pub fn sum_floats(bench: &mut Bench, values: [f32; 5]) {
    bench.add(hash(values.map(fixed)));
}

#[native]
pub fn acc(bench: &mut Bench, a: i32, b: i32, c: i32, d: i32) {
    bench.add(a.wrapping_add(b).wrapping_add(c).wrapping_add(d) as u32);
}

#[native]
pub fn stamp(bench: &mut Bench, value: i32) {
    bench.add(bench.frame.wrapping_mul(value as u32));
}

#[native]
pub fn get_pos(bench: &Bench, id: i32) -> (f32, f32, f32) {
    bench.places[id as usize]
}

#[native]
pub fn set_pos(bench: &mut Bench, id: i32, x: f32, y: f32, z: f32) {
    bench.places[id as usize] = (x, y, z);
}
